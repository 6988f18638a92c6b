/** Properties of any run of actions, on seeded random ones. `DOUSE_SEED` picks other runs. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { fromLink } from "../src/link";
import { type Visit, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

const SEED = Number(process.env.DOUSE_SEED ?? 1);
const RUNS = 2;
const ACTIONS = 60;

const TYPED: Record<string, string[]> = {
  rule: ["plus", "x", "rowcol", "hex", "ring", "stencil", "stamp", "wiring"],
  rows: ["1", "2", "4", "5", "0"],
  columns: ["2", "3", "5"],
  side: ["2", "3"],
  lamps: ["4", "7"],
  "cell-count": ["1", "3", "5"],
  "button-count": ["1", "3", "5"],
  mod: ["2", "3", "4"],
  turns: ["up", "both", "any"],
  target: ["0", "1", "uniform", "board"],
  stencil: ["010/121/010"],
  "cell-names": ["up, down, left"],
  states: ["", "NESW", "red,green,blue"],
  costs: ["", "3 1 2 0"],
};
/** These put back what they hid when they are put back. */
const REVERSIBLE = Object.keys(TYPED).slice(0, 10);
const CLICKED = [
  ...Array<string>(8).fill("#board .key"),
  ...Array<string>(4).fill(".choices label"),
  "#strip .key",
  "#moves :is(#next, #closest, #onward)",
  "#moves :is(#next, #closest, #onward)",
  "#restart, #clear, #shuffle",
  "#wrap, #backwards",
  "#stops, #back, #more-plates",
  ".exhibit:not(:first-child)",
];
const PASTED = ["110/101/011", '{"board":"11_/011","costs":"1 5 0/2 2 7"}', "2x2:edb7,c"];

/** A draw below a bound, from a linear congruential generator. */
function generator(seed: number): (bound: number) => number {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/** Sets a control if it is on show and has the value, and returns what it had. */
function set({ page }: Visit, id: string, text: string): Promise<string | null> {
  return page.locator(`#${id}`).evaluate((control: HTMLInputElement, text) => {
    const { value } = control;
    if (!control.offsetParent || value === text) return null;
    control.value = text;
    if (control.value === text) control.dispatchEvent(new Event("change"));
    else control.value = value;
    return value;
  }, text);
}

async function act(page: Visit, draw: (bound: number) => number): Promise<string> {
  const pick = (items: string[]): string => items[draw(items.length)] ?? "";
  const kind = draw(30);
  if (kind === 0) {
    await page.paste(pick(PASTED));
    await page.page.keyboard.press("Escape");
    return "paste";
  }
  if (kind < 10) {
    const id = pick(Object.keys(TYPED));
    const text = pick(TYPED[id] ?? []);
    await set(page, id, text);
    return `${id}=${text}`;
  }
  const selector = pick(CLICKED);
  await page.page.locator(selector).evaluateAll((all: HTMLElement[], nth) => {
    const shown = all.filter((element) => element.offsetParent);
    shown[nth % shown.length]?.click();
  }, draw(1000));
  return selector;
}

/** All that the page shows of the puzzle and of its answer. */
async function seen(page: Visit): Promise<{ verdict: string; fields: unknown; labels: string[] }> {
  // Undo leaves the mode alone, so every state is seen in Solve.
  const mode = await page.page.evaluate(() => {
    document
      .querySelectorAll<HTMLElement>(".refusal:not([hidden]) button, #dismiss")
      .forEach((button) => button.click());
    const ids = [...document.querySelectorAll(".choices :checked")].map(({ id }) => id);
    document.getElementById("mode-solve")?.click();
    return ids;
  });
  const verdict = await page.verdict();
  const fields = await page.page
    .locator("#rules :is(input, select):not(#button-name)")
    .evaluateAll((all: HTMLInputElement[]) => all.map(({ value, checked }) => checked || value));
  const labels = await page.labels();
  await page.page.evaluate(
    (ids) => ids.forEach((id) => document.getElementById(id)?.click()),
    mode,
  );
  return { verdict, fields, labels };
}

/** As `seen`, but for the marks, which may be those of another least solution. */
async function drawn(page: Visit): Promise<object> {
  const { verdict, fields, labels } = await seen(page);
  const unmarked = labels.map((label) => label.replace(/, (press|turn|back|forward) .*/, ""));
  return { least: verdict.split(";")[0], fields, unmarked };
}

async function question(page: Visit): Promise<string> {
  return JSON.stringify({ ...fromLink(await page.link), tool: null });
}

/** The headline must be the command's answer for the board on show, and the marks must add up to it. */
async function assertOwnAnswer(page: Visit, what: string): Promise<void> {
  if (
    !(await page.page.isVisible("#next")) ||
    (await page.page.locator(".refusal:visible").count()) > 0
  )
    return;
  const verdict = await page.verdict();
  const command = (await page.command()).replace(/--show$/, "--json");
  const { status, count, cost } = JSON.parse(shell(command)) as Record<string, number | string>;
  if (status === "unsolvable") return assert.match(verdict, /^No solution/, what);
  const [least = "0"] = /\d+/.exec(verdict.split(";")[0]?.replace(/.*costing/, "") ?? "") ?? [];
  assert.equal(Number(least), cost ?? count, `${what}: ${verdict}`);
  if (cost !== undefined || command.includes("--stops")) return;
  const amounts = await page.page.locator(".marked .badge").allTextContents();
  const steps = amounts.reduce((sum, text) => sum + Number(text.replace(/[+−]/, "")), 0);
  assert.equal(command.includes("--turns any") ? amounts.length : steps, count, what);
}

for (let seed = SEED * RUNS; seed < (SEED + 1) * RUNS; seed++) {
  test(`run ${seed}: each answer is its board's, and Undo restores each state`, () =>
    visit(browser, async (page) => {
      const draw = generator(seed);
      await page.click("5×5");
      const states: object[] = [];
      const done: string[] = [];
      for (let action = 0; action < ACTIONS; action++) {
        const [state, asked] = [await seen(page), await question(page)];
        done.push(await act(page, draw));
        if (asked !== (await question(page))) states.push(state);
        if (draw(20) === 0) await page.reload();
        await assertOwnAnswer(page, done.join("; "));
      }

      const last = await seen(page);
      await page.reload();
      for (const state of states.toReversed()) {
        await page.page.keyboard.press("Control+z");
        assert.deepEqual(await seen(page), state, done.join("; "));
      }
      for (let step = 0; step < states.length; step++) await page.page.keyboard.press("Control+y");
      assert.deepEqual(await seen(page), last);
    }));

  test(`run ${seed}: putting a setting back brings back all that it hid`, () =>
    visit(browser, async (page) => {
      const draw = generator(~seed);
      await page.click("5×5");
      const done: string[] = [];
      for (let action = 0; action < ACTIONS; action++) {
        done.push(await act(page, draw));
        // The closest board is not asked for after an edit.
        if (fromLink(await page.link).closest) continue;
        await page.page.locator("#mode-solve").evaluate((radio: HTMLElement) => radio.click());
        const id = REVERSIBLE[draw(REVERSIBLE.length)] ?? "";
        const texts = TYPED[id] ?? [];
        const before = await drawn(page);
        const old = await set(page, id, texts[draw(texts.length)] ?? "");
        if (old === null) continue;
        await set(page, id, old);
        await page.page.locator("#mode-solve").evaluate((radio: HTMLElement) => radio.click());
        assert.deepEqual(await drawn(page), before, `${id} after ${done.join("; ")}`);
      }
    }));
}
