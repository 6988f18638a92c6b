/** The page's answers, against the command's. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { HARD, PUZZLES, type Visit, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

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
    assert.equal(exhibits.length, 9);
    // The last is a lock, which has tests of its own.
    for (const exhibit of exhibits.slice(0, -1)) {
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
    await page.choose("Solve");
    await page.cell(1).click();
    assert.match(
      await page.text("message"),
      /^r1c2 needs no press; to change the cells, choose Set board/,
    );
    await page.cell(0).click();
    assert.match(await page.verdict(), /^Solved/);
    await page.click("Undo");
    assert.equal((await page.labels())[0], "r1c1, on, press once");
  }));

test("an unsolvable board offers the command's closest board, which can be ticked off", () =>
  visit(browser, async (page) => {
    const levels = [
      { board: "1100/1001/1000/1010" },
      { board: "012/210", rule: "block", mod: 3, target: "uniform" },
      { board: "1100/1001/1000/1010", rule: "plus", costs: "1 9 9 1/1 1 1 1/1 1 1 1/1 9 9 1" },
    ];
    for (const level of levels.map((level) => JSON.stringify(level))) {
      await page.paste(level);
      await page.cell(0).click();
      assert.match(await page.text("message"), /^There is no solution, so nothing to tick/);
      await page.click("Closest board");
      const { left, count } = JSON.parse(shell("douse solve --closest --json", level)) as Record<
        string,
        number
      >;
      const wrong = new RegExp(`Proved the closest: ${left} cells? stays? wrong`);
      assert.match(await page.verdict(), wrong);
      assert.equal(parseInt(await page.verdict()) || 0, count);
      assert.equal(await page.page.locator(".fault").count(), left);
      assert.match(shell(await page.command()), new RegExp(`Closest: ${left} `));
      for (let move = 0; move < (count ?? 0); move++) await page.click("Tick next");
      assert.match(await page.verdict(), /^As close as it gets/);
      assert.match(await page.verdict(), wrong);
    }
  }));

test("costs are honoured, and follow their buttons", () =>
  visit(browser, async (page) => {
    const costs = "1 9 9 1 / 1 1 1 1 / 1 1 1 1 / 1 9 9 1";
    await page.paste(JSON.stringify({ board: "1111/1111/1111/1111", costs }));
    assert.equal(await page.verdict(), "Cost 6; Proved the cheapest: 6 presses");
    await page.fill("rows", "2");
    await page.fill("rows", "4");
    assert.equal(await page.page.inputValue("#costs"), costs);
    await page.click("Tick next");
    assert.equal(await page.verdict(), "Cost 5; Proved the cheapest: 5 presses");
    assert.match(shell(await page.command()), /a cost of 5,/);
    await page.fill("costs", "");
    assert.match(await page.verdict(), /Proved the fewest/);
  }));

test("a command too long for an argument reads its puzzle from standard input", () =>
  visit(browser, async (page) => {
    const row = (button: number): number[] =>
      Array.from({ length: 300 }, (_, cell) => Number(cell >= button));
    await page.paste(
      JSON.stringify({ matrix: Array.from({ length: 300 }, (_, at) => row(at)), board: row(7) }),
    );
    assert.equal(await page.verdict(), "1 press; Proved the fewest");
    const command = await page.command();
    assert.ok(command.length > 128 * 1024);
    assert.match(shell("sh", command), /Minimum: 1 press/);
  }));

test("every press can be listed", () =>
  visit(browser, async (page) => {
    await page.paste(`${"1".repeat(10)}\n`.repeat(10));
    await page.click("Show 4 more");
    assert.equal(await page.page.locator("#presses li").count(), 44);
  }));

test("a long search shows bounds, keeps its best when stopped, and never outlives an edit", () =>
  visit(browser, async (page) => {
    await page.paste(HARD);
    await page.click("Shuffle");
    await page.choose("Solve");
    await page.page.locator("#note", { hasText: /^Searching: at least \d\d/ }).waitFor();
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

test("the engines are timed, and agree", () =>
  visit(browser, async (page) => {
    await page.click("Time it");
    await page.page
      .locator("#speed-note", { hasText: "same answers, on one thread. They used simd128" })
      .waitFor();
    for (const id of ["time-sliced", "time-direct"])
      assert.match(await page.text(id), /^[\d.]+ [nµ]s$/);
  }));
