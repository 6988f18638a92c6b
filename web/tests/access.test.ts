/** The page by keyboard, by screen reader and on a phone. */

import assert from "node:assert/strict";
import { statSync } from "node:fs";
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
        await page.click("Plates");
        for (const mode of ["Solve", "Set board", "Edit puzzle"]) {
          await page.choose(mode);
          await assertAccessible(page, `a lock in ${mode}`);
        }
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
      page.page.evaluate(() => document.activeElement?.getAttribute("aria-label"));
    await press("Tab Tab Tab Tab Tab Tab Tab Tab");
    assert.equal(await focused(), "r1c1, off");
    await press("End ArrowDown Space ArrowDown Enter ArrowLeft Enter ArrowRight");
    assert.equal(await focused(), "r3c3, on");
    assert.equal(await page.text("spoken"), "1 press. Proved the fewest");
    await press("Home h Enter");
    assert.equal(await focused(), "r3c3, off");
    assert.equal(await page.text("spoken"), "Solved. Nothing to press");
    await press("Control+z");
    assert.equal(await page.text("spoken"), "1 press. Proved the fewest");
    assert.equal(await focused(), "r3c3, on, press once");
    await press("Control+Shift+z");
    assert.equal(await page.text("spoken"), "Solved. Nothing to press");
  }));

test("on a phone, a hint, Hint and Undo are all in sight, and no advice is cut off", () =>
  visit(
    browser,
    async (page) => {
      const assertFits = async (): Promise<void> => {
        const spill = await page.page
          .locator("#guide")
          .evaluate((guide) => guide.scrollHeight - guide.clientHeight);
        assert.ok(spill <= 1, await page.text("guide"));
      };
      await assertFits();
      await page.paste(
        `${"0".repeat(19)}\n`.repeat(17) + `${"0".repeat(18)}1\n${"0".repeat(17)}11`,
      );
      await page.choose("Play");
      await page.click("Hint");
      assert.match(await page.text("hint-text"), /^r19c19 \(row 19, column 19\): press once/);
      for (const id of [".marked", "#hint", "#undo"]) assert.ok(await page.isInSight(id), id);
      await page.click("Copy link");
      await page.page.locator("#message", { hasText: "copied" }).waitFor();
      for (const id of ["#hint", "#undo"]) assert.ok(await page.isInSight(id), id);

      await page.click("Linked dials");
      await page.click("Hint");
      assert.match(await page.text("hint-text"), /back once, with Shift or with Backwards ticked/);
      await assertFits();
      await page.choose("Solve");
      await page.page.selectOption("#target", "board");
      await page.choose("Solve");
      await assertFits();
    },
    { viewport: { width: 360, height: 640 }, hasTouch: true },
  ));

test("the click that leaves a field lands on what it pointed at, and leaves the error on show", () =>
  visit(browser, async (page) => {
    const typeAndClick = async (id: string, text: string, selector: string): Promise<void> => {
      await page.page.fill(`#${id}`, text);
      await page.page.locator(selector).click({ delay: 50 });
    };
    await page.paste("000/000/000");
    await typeAndClick("columns", "9", '[aria-label^="r2c1"]');
    assert.deepEqual(
      (await page.labels())
        .filter((label) => label.includes(", on"))
        .map((label) => label.slice(0, 4)),
      ["r2c1"],
    );

    await typeAndClick("rows", "0", '[aria-label^="r1c1"]');
    assert.match(await page.text("rows-error"), /^“Rows” was not changed/);
    assert.match((await page.labels())[0] ?? "", /^r1c1, on/);
    await page.click("Discard it");
    assert.equal(await page.page.inputValue("#rows"), "3");

    await page.page.selectOption("#rule", "wiring");
    await typeAndClick("button-name", "a lever with a very long name", '[aria-label^="button 2"]');
    await typeAndClick("button-name", "crank", '[aria-label^="C,"]');
    assert.match(await page.command(), /; a lever with a very long name:; crank: C; 3:;/);
  }));

test("the page is under 1.5 MiB, and says its size", () =>
  visit(browser, async ({ page }) => {
    const kibibytes = statSync("dist/douse.html").size / 1024;
    const [, said] = /one file of (\d+) KiB/.exec(await page.innerText("footer")) ?? [];
    assert.ok(kibibytes < 1536 && Math.abs(Number(said) - kibibytes) < 1, `${said}, ${kibibytes}`);
  }));
