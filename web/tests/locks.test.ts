/** Locks with end stops, against the command. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { type Visit, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

const MATRIX = [
  [1, 0, -1, 0, 0, 1],
  [0, 1, 0, 1, 0, 0],
  [0, -1, 1, 0, 0, 0],
  [0, 0, 0, 1, -1, 0],
  [0, 0, 0, 0, 1, 0],
  [0, 1, 0, 0, -1, 1],
];
const BOARD = "263517";

function pins(page: Visit): Promise<string> {
  return page.page
    .locator(".pin")
    .allTextContents()
    .then((holes) => holes.join(" "));
}

test("on a phone, six plates are entered by taps alone, and their steps are the command's", () =>
  visit(
    browser,
    async (page) => {
      /** Nothing needs scrolling once the lock is open. */
      const tap = async (selector: string): Promise<void> => {
        assert.ok(await page.isInSight(selector), selector);
        await page.page.tap(selector);
      };
      await page.click("Plates");
      await tap("#own-lock");
      await tap("#more-plates");
      for (const [own, row] of MATRIX.entries()) {
        for (const [plate, steps] of row.entries()) {
          if (plate !== own && steps)
            await tap(`[aria-label^="plate ${plate + 1}, ${steps > 0 ? "same" : "opposite"}"]`);
        }
        await tap("#onward");
      }
      for (const [plate, hole] of [...BOARD].entries())
        await tap(`[aria-label^="plate ${plate + 1}, hole ${hole}"]`);
      await tap("#onward");

      const level = JSON.stringify({ preset: "plates", matrix: MATRIX, board: BOARD });
      const { count, moves } = JSON.parse(shell("douse solve --json", level)) as {
        count: number;
        moves: number[][];
      };
      assert.equal(
        await page.verdict(),
        `${count} moves; Proved the fewest, in ${moves.length} steps`,
      );
      assert.match(shell(await page.command()), new RegExp(`Minimum: ${count} moves`));
      await page.click("Close");
      const steps = await page.page.locator("#steps li").allTextContents();
      for (const [index, [plate = 0, amount = 0]] of moves.entries()) {
        const step = `Plate ${plate + 1}: ${amount < 0 ? "left" : "right"} ${Math.abs(amount)}`;
        assert.equal(await page.page.locator("#steps [aria-current]").textContent(), steps[index]);
        assert.match(
          (await page.page.locator(".marked").getAttribute("aria-label")) ?? "",
          new RegExp(`^move plate ${plate + 1} `),
        );
        await tap(index % 2 ? "#next" : ".marked");
        assert.equal(steps[index], `${step} ${await pins(page)}`);
      }
      assert.match(await page.verdict(), /^Solved/);
      for (let back = 0; back < moves.length; back++) await tap("#back");
      assert.deepEqual(
        [await pins(page), await page.page.locator("#steps li").allTextContents()],
        [[...BOARD].join(" "), steps],
      );
    },
    { viewport: { width: 360, height: 640 }, hasTouch: true },
  ));

test("Play refuses a move that hits a stop, hints come in order, and a link carries it all", () =>
  visit(browser, async (page) => {
    await page.click("Plates");
    const count = parseInt(await page.verdict());
    await page.choose("Play");
    await page.page.click('[aria-label^="move plate 1 left"]');
    assert.match(await page.text("message"), /^Plate 1 cannot go left: .* past its stop/);
    assert.equal(await page.verdict(), "0 moves; ");
    for (let move = 0; move < count; move++) {
      if (move === 2) {
        const other = await page.inNewTab(await page.link);
        assert.deepEqual(
          [await other.verdict(), await pins(other)],
          ["2 moves; ", await pins(page)],
        );
        await other.page.close();
      }
      if (!(await page.text("hint-text"))) await page.click("Hint");
      await page.page.locator(".marked").click();
    }
    assert.equal(await page.verdict(), `Solved in ${count} moves; `);
    await page.click("New level");
    await page.page.locator("#note", { hasText: "Par 5" }).waitFor();
    assert.match(shell(await page.command()), /Minimum: 5 moves/);
  }));

test("plates stay plates when they are renamed, reordered or added under Rules", () =>
  visit(browser, async (page) => {
    await page.click("Plates");
    const verdict = await page.verdict();
    for (const names of ["Top, 2, 3, 4, 5", "5, 4, 3, 2, Top"]) {
      await page.fill("cell-names", names);
      assert.deepEqual(
        [await page.verdict(), await page.page.locator(".arrow").count()],
        [verdict, 10],
      );
    }
    await page.fill("cell-count", "6");
    assert.deepEqual([await page.verdict(), await pins(page)], [verdict, "7 2 5 6 1 4"]);
    await page.fill("mod", "5");
    assert.match(await page.text("message"), /past the last state/);

    await page.click("Plates");
    await page.choose("Set board");
    await page.page.dblclick("#onward");
    assert.match(await page.text("advice"), /^Step 1 of/);
  }));

test("the Stops switch and pasted locks get the command's answers", () =>
  visit(browser, async (page) => {
    const assertSame = async (): Promise<void> => {
      const printed = shell((await page.command()).replace("--show", "")).trim();
      assert.match(
        await page.verdict(),
        printed === "-1" ? /^No solution/ : new RegExp(`^(Cost )?${printed}\\b|^Solved`),
      );
    };
    for (const puzzle of ["The safe", "Linked dials", "Ring"]) {
      await page.click(puzzle);
      await page.page.check("#stops");
      assert.match(await page.command(), / --stops /);
      await assertSame();
      await page.click("Shuffle");
      await assertSame();
    }
    for (const rules of [{ turns: "any" }, { costs: [5, 1, 9] }, { target: "4?4" }]) {
      await page.paste(
        JSON.stringify({
          preset: "plates",
          matrix: "1 1 -1; 0 1 -1; -1 0 1",
          board: "271",
          ...rules,
        }),
      );
      await assertSame();
    }
    await page.paste('{"preset":"plates","matrix":[[1,1],[1,-1]],"board":"34"}');
    assert.match(await page.text("reason"), /^No whole numbers of turns fit/);
    assert.ok(await page.page.isHidden("#closest"));
  }));
