/** The page by keyboard, by screen reader and on a phone. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import axe from "axe-core";

import { type Visit, launch, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

async function assertAccessible({ page }: Visit, what: string): Promise<void> {
  await page.evaluate(axe.source);
  // A badge such as "1" is a symbol, which its cell's name says in words: "press once".
  const options = { preload: false, rules: { "label-content-name-mismatch": { enabled: false } } };
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
  assert.deepEqual(faults, [], what);
  const spill = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(spill <= 0, `${what} is ${spill} pixels too wide`);
}

for (const [colorScheme, width] of [
  ["light", 360],
  ["dark", 1280],
] as const) {
  test(`no fault that axe can find, ${colorScheme} and ${width} pixels wide`, () =>
    visit(
      browser,
      async (page) => {
        await assertAccessible(page, "the first board");
        await page.click("Ring");
        await page.choose("Play");
        await page.click("Hint");
        await assertAccessible(page, "a hint");
        await page.click("Linked dials");
        await page.choose("Edit puzzle");
        await page.fill("mod", "1");
        await assertAccessible(page, "a wiring");
        await page.paste("nonsense");
        await assertAccessible(page, "the dialog");
      },
      { colorScheme, viewport: { width, height: 800 } },
    ));
}

test("a board is set and solved by keyboard alone, and its answer is announced", () =>
  visit(browser, async (page) => {
    await page.paste("000/000/000");
    const press = async (keys: string): Promise<void> => {
      for (const key of keys.split(" ")) await page.page.keyboard.press(key);
    };
    const focused = (): Promise<string | null | undefined> =>
      page.page.evaluate(() => document.activeElement?.ariaLabel);
    await press("Tab Tab Tab Tab Tab");
    assert.equal(await focused(), "r1c1, off");
    await press("End ArrowDown Space ArrowDown Enter ArrowLeft Enter ArrowRight");
    assert.equal(await focused(), "r3c3, on, press once");
    assert.equal(await page.text("spoken"), "1 press. Proved the fewest");
    await press("Tab ArrowRight Shift+Tab Enter");
    assert.equal(await focused(), "r3c3, off");
    assert.equal(await page.text("spoken"), "Solved. Nothing to press");
  }));
