/** The page's answers, against the command's. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { type Visit, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

const PUZZLES = [
  "--size 10",
  "--size 5",
  "--size 19",
  "--size 1x7 --mod 3",
  "--size 7x1 --mod 3 --target 1/2/0/1/2/0/1",
  "--preset safe",
  "--preset alien-tiles",
  "--size 5 --rule x",
  "--size 4x6 --rule block --mod 4 --turns both",
  "--size 6 --rule knight --wrap",
  "--size 3 --rule hex --mod 3 --turns any",
  "--size 12 --rule ring --reach 2 --mod 5",
  "--size 4 --stencil 010/121/010 --mod 12 --target 11",
  "--size 3 --rule block --states red,green,blue --target uniform",
  "--size 3 --states @-x --target ' @?-/???/x@@'",
  "--shape 0110/1111/1111/0110 --pressable 0110/1011/1111/0110 --target 1",
  "--wiring 'a: A -B; b: B 2*C; c: C' --mod 8 --turns both",
  "--matrix '-1 1 0; 0 2 1' --mod 5",
  "--graph '1 2; 2 3; 3 4; 4 1; 4 5'",
];

interface Printed {
  count: number | null;
  presses: unknown[] | null;
}

/** The page must show the command's count, and the same presses. */
async function assertShows(page: Visit, { count, presses }: Printed, what: string): Promise<void> {
  const expected =
    count === null ? /^No solution/ : count ? new RegExp(`^${count} .*Proved`) : /^Solved/;
  assert.match(await page.verdict(), expected, what);
  const badges = await page.page.locator(".marked .badge").allTextContents();
  const amounts = badges.map((text) => Number(text.replace("−", "-")));
  assert.deepEqual(amounts, (presses ?? []).flat().filter(Boolean), what);
}

test("seeded puzzles of every rule get the command's answers, as does the copied command", () =>
  visit(browser, async (page) => {
    for (const flags of PUZZLES) {
      const generate = `douse generate ${flags} --seed 1 --json`;
      const boards = shell(`${generate} --random --count 2; ${generate} --par 2..9 --count 2`);
      for (const board of boards.trim().split("\n")) {
        const printed = JSON.parse(shell("douse solve --json", board)) as Printed;
        await page.paste(board);
        assert.equal(await page.text("paste-error"), "", board);
        await assertShows(page, printed, board);
        const command = await page.command();
        const again = JSON.parse(shell(command.replace(/--show$/, "--json"))) as Printed;
        assert.deepEqual([again.count, again.presses], [printed.count, printed.presses], command);
      }
    }
  }));

test("each puzzle of the gallery is solved by ticking off its presses", () =>
  visit(browser, async (page) => {
    const exhibits = await page.page.locator(".exhibit").all();
    assert.equal(exhibits.length, 8);
    for (const exhibit of exhibits) {
      await exhibit.click();
      const count = parseInt(await page.verdict());
      assert.match(shell(await page.command()), new RegExp(`Minimum: ${count} `));
      for (let left = count; left > 0; left--) {
        assert.match(await page.verdict(), new RegExp(`^${left} .*Proved the fewest`));
        await page.click("Tick next");
      }
      assert.match(await page.verdict(), /^Solved/);
    }
  }));

test("clicks set cells and tick presses, and an unsolvable board says why", () =>
  visit(browser, async (page) => {
    await page.click("5×5");
    await page.click("Clear");
    await page.cell(0).click();
    assert.equal(await page.verdict(), "No solution; Proved");
    assert.match(await page.text("reason"), /even number of the marked cells.*it is 1 now, but 0/);
    assert.equal((await page.labels())[0], "r1c1, on, marked");

    await page.cell(1).click();
    await page.cell(5).click();
    assert.equal(await page.verdict(), "1 press; Proved the fewest");
    await page.choose("Tick presses");
    await page.cell(1).click();
    assert.equal(await page.text("message"), "r1c2 needs no press.");
    await page.cell(0).click();
    assert.match(await page.verdict(), /^Solved/);
    await page.click("Undo");
    assert.equal((await page.labels())[0], "r1c1, on, press once");
  }));

test("a long search shows bounds, keeps its best when stopped, and never outlives an edit", () =>
  visit(browser, async (page) => {
    const hard = shell("douse generate --size 17 --rule rowcol --mod 16 --par 0 --json");
    await page.paste(hard);
    await page.click("Shuffle");
    await page.page.locator("#note", { hasText: /^Searching: at least [1-9]/ }).waitFor();
    await page.click("Stop");
    const stopped = await page.verdict();
    const [, best] = /^At most ([\d,]+) presses; Not proved: at least \d+$/.exec(stopped) ?? [];
    const badges = await page.page.locator(".marked .badge").allTextContents();
    const total = badges.reduce((sum, text) => sum + Number(text), 0);
    assert.equal(total.toLocaleString("en"), best, stopped);

    await page.click("Search again");
    await page.click("Clear");
    await page.cell(0).click();
    assert.equal(await page.verdict(), "No solution; Proved");
    await page.page.waitForTimeout(500);
    assert.equal(await page.verdict(), "No solution; Proved");
    assert.equal(await page.page.locator(".marked").count(), 0);
  }));

test("a level has its par, and hints lead a shortest way from wherever the player is", () =>
  visit(browser, async (page) => {
    for (const puzzle of ["5×5", "The safe", "Linked dials"]) {
      await page.click(puzzle);
      await page.choose("Play");
      await page.page.fill("#par", "7");
      await page.click("New level");
      await page.page.locator("#note", { hasText: "Par 7" }).waitFor();
      assert.equal(await page.page.locator(".marked").count(), 0);
      assert.match(shell(await page.command()), /Minimum: 7 /);

      const buttons = page.page.locator(puzzle === "Linked dials" ? "#strip .key" : "#board .key");
      for (const slot of [0, 1, 2]) await buttons.nth(slot).click();
      await page.click("Undo");
      assert.equal(await page.verdict(), "2 moves; Par 7");
      const left = Number(/Minimum: (\d+)/.exec(shell(await page.command()))?.[1]);
      for (let move = 0; move < left; move++) {
        await page.click("Hint");
        const isBack = (await page.text("hint-text")).includes(": back ");
        await page.page.locator(".marked").click({ modifiers: isBack ? ["Shift"] : [] });
      }
      assert.equal(await page.verdict(), `Solved in ${2 + left} moves; Par 7`);
    }
    await page.page.fill("#par", "99");
    await page.click("New level");
    await page.page.locator("#message", { hasText: "No board has par 99" }).waitFor();
  }));

test("the three engines are timed, and agree", () =>
  visit(browser, async (page) => {
    await page.click("Time it");
    await page.page
      .locator("#speed-note", { hasText: "same answers, on one thread, with simd128" })
      .waitFor();
    assert.match(await page.text("time-direct"), /^[\d.]+ [nµ]s$/);
  }));
