/** What a newcomer runs into. There is a group of tests for each kind of fault. */

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { HARD, type Visit, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };
const UNSOLVABLE = '{"rule":"plus","board":"1100/1001/1000/1010"}';

function mode(page: Visit): Promise<string | undefined> {
  return page.page.evaluate(() => document.body.dataset.mode);
}

function focused(page: Visit): Promise<string> {
  return page.page.evaluate(
    () => document.activeElement?.id || document.activeElement?.className || "body",
  );
}

async function stopHardSearch(page: Visit): Promise<string> {
  await page.paste(HARD);
  await page.click("Shuffle");
  await page.choose("Solve");
  await page.page.locator("#note", { hasText: /^Searching: at least \d\d/ }).waitFor();
  await page.click("Stop");
  return page.verdict();
}

describe("the page solves the puzzle that was meant", () => {
  test("JSON with no rules takes the page's, and a level keeps its own", () =>
    visit(browser, async (page) => {
      await page.click("The safe");
      await page.paste('{"name":"L2","board":[[1,1,1],[1,0,0],[1,0,0]]}');
      assert.equal(await page.verdict(), "3 presses; Proved the fewest");
      await page.click("Torus");
      await page.paste('{"board":"1101/1000/0000/1000"}');
      assert.equal(await page.verdict(), "1 press; Proved the fewest");
      await page.paste('{"rule":"plus","board":"1100/1000/0000/0000"}');
      assert.deepEqual(
        [await page.page.isChecked("#wrap"), parseInt(await page.verdict())],
        [false, 1],
      );
    }));

  test("a paste brings its own outline, and numbers round a table are no cells", () =>
    visit(browser, async (page) => {
      await page.paste("| |1|2|3|\n|-|-|-|-|\n|1|1|1|0|\n|2|1|0|0|\n|3|0|0|0|");
      assert.deepEqual([parseInt(await page.verdict()), (await page.labels()).length], [1, 9]);
      for (const text of ["110/100/000", "110100000"]) {
        await page.paste("110/100/00_");
        await page.paste(text);
        assert.equal(await page.page.locator(".hole").count(), 0, text);
      }
      for (const puzzle of ["Ring", "Hexagon"]) {
        await page.click(puzzle);
        await page.paste("11000\n10000\n00000\n00000\n00000");
        assert.deepEqual(
          [await page.page.inputValue("#rule"), parseInt(await page.verdict())],
          ["plus", 1],
        );
        assert.match(await page.text("message"), /is a grid/);
      }
    }));

  test("the wiring's instructions lead to the answer", () =>
    visit(browser, async (page) => {
      await page.page.selectOption("#rule", "wiring");
      assert.match(await page.text("advice"), /set States.*Tick Backwards/);
      for (const next of ["Next button", "Next button", "Next button", "Set board", "Solve"])
        await page.click(next);
      assert.equal(await mode(page), "solve");
    }));

  test("a cell's steps, value and aim follow its name", () =>
    visit(browser, async (page) => {
      await page.click("Linked dials");
      await page.page.selectOption("#target", "board");
      await page.cell(2).click();
      await page.choose("Solve");
      const [verdict, labels] = [await page.verdict(), await page.labels()];
      await page.fill("cell-names", "inner, outer, middle");
      assert.deepEqual([await page.verdict(), (await page.labels())[0]], [verdict, labels[2]]);
      await page.fill("cell-names", "inner, middle");
      assert.match(await page.command(), /lever 1: -middle; lever 2: 2\*inner middle;/);
      await page.fill("cell-names", "outer, middle, inner");
      assert.deepEqual(await page.labels(), labels);
      await page.fill("cell-names", "outer, mid, inner");
      assert.equal(await page.verdict(), verdict);
    }));

  test("nothing is copied while a value is refused", () =>
    visit(browser, async (page) => {
      await page.fill("costs", "1 2 x");
      for (const button of ["Copy link", "Copy command"]) {
        await page.click(button);
        assert.match(await page.text("message"), /^Nothing was copied/);
        assert.match(await page.text("costs-error"), /^“Costs of the buttons” was not changed/);
      }
    }));
});

describe("an action does what it looks like", () => {
  test("a ring is pressed by a click, and is drawn only where it is", () =>
    visit(browser, async (page) => {
      await page.page.locator(".marked").first().click();
      assert.match(await page.verdict(), /^6 presses/);
      await page.choose("Set board");
      assert.equal(await page.page.locator(".marked").count(), 0);
      assert.match(await page.text("advice"), /^A click switches one cell/);
      for (let left = 6; left > 0; left--)
        for (const key of ["h", "Enter"]) await page.page.keyboard.press(key);
      assert.match(await page.verdict(), /^Solved/);
      await page.click("Clear");
      await page.cell(0).click();
      assert.match((await page.labels())[0] ?? "", /^r1c1, on/);
    }));

  test("Undo and Redo keep the mode, and Backwards and a link's tool do not outlast theirs", () =>
    visit(browser, async (page) => {
      await page.click("The safe");
      await page.choose("Play");
      for (const button of ["Undo", "Redo"]) {
        await page.click(button);
        assert.deepEqual(
          [await mode(page), await page.page.locator(".marked").count()],
          ["play", 0],
        );
      }
      await page.choose("Edit puzzle");
      await page.choose("Target");
      await page.page.check("#backwards");
      const link = await page.link;
      await page.choose("Set board");
      assert.ok(!(await page.page.isChecked("#backwards")));
      assert.equal(await mode(await page.inNewTab(link)), "solve");
    }));

  test("a double click makes one level, and the wheel edits nothing", () =>
    visit(browser, async (page) => {
      await page.choose("Play");
      await page.page.dblclick("#make", { delay: 150 });
      await page.page.locator("#note", { hasText: "Par 5" }).waitFor();
      await page.page.locator("#make", { hasText: "New level" }).waitFor();
      await page.click("Undo");
      assert.equal(await page.text("note"), "");
      await page.page.click("#rows", { position: { x: 9, y: 9 } });
      await page.page.mouse.wheel(0, 100);
      await page.page.locator("#rows:not(:focus)").waitFor();
      assert.equal(await page.page.inputValue("#rows"), "10");
    }));
});

describe("no work is lost", () => {
  test("Stop keeps the best of a search for the closest board", () =>
    visit(browser, async (page) => {
      await page.paste(shell("douse generate --size 20 --rule block --random --seed 1 --json"));
      await page.click("Closest board");
      await page.page.locator("#headline", { hasText: /^At most [12]?\d cells wrong/ }).waitFor();
      await page.click("Stop");
      assert.match(await page.verdict(), /^At most [12]?\d cells wrong; Not proved: \d+ presses/);
    }));

  test("a refused value stays until it is mended or discarded", () =>
    visit(browser, async (page) => {
      await page.paste("11/10");
      await page.fill("costs", "1 2 / 3 4 / 5 6");
      await page.cell(0).click();
      await page.fill("rows", "3");
      assert.equal(await page.page.inputValue("#costs"), "1 2 / 3 4 / 5 6");
      await page.page.press("#costs", "Enter");
      assert.equal(await page.page.locator(".cost").count(), 6);
      await page.fill("costs", "oops");
      await page.click("Discard it");
      assert.equal(await page.page.inputValue("#costs"), "1 2 / 3 4 / 5 6");
    }));

  test("a stopped search's answer comes back with its puzzle", () =>
    visit(browser, async (page) => {
      const stopped = await stopHardSearch(page);
      await page.fill("rows", "3");
      await page.fill("rows", "17");
      assert.equal(`${await page.text("headline")}; ${await page.text("note")}`, stopped);
    }));

  test("a drawn target outlasts a plain one, and what a size hides outlasts Back", () =>
    visit(browser, async (page) => {
      await page.page.selectOption("#target", "board");
      for (const place of [0, 99]) await page.cell(place).click();
      const drawn = await page.labels();
      for (const target of ["0", "uniform"]) {
        await page.page.selectOption("#target", target);
        await page.cell(5).click();
        assert.deepEqual(await page.labels(), drawn);
      }
      await page.choose("Solve");
      const [whole, link] = [await page.labels(), await page.link];
      await page.fill("rows", "2");
      await page.page.evaluate((link) => (location.hash = link), link);
      await page.cell(99).waitFor();
      await page.page.goBack();
      await page.cell(99).waitFor({ state: "detached" });
      await page.fill("rows", "10");
      assert.deepEqual(await page.labels(), whole);
    }));
});

describe("the words are true", () => {
  test("a closest board is not called a solution, and a game has its cost", () =>
    visit(browser, async (page) => {
      await page.paste(UNSOLVABLE.replace("}", `,"costs":"${"7 ".repeat(16)}"}`));
      await page.click("Closest board");
      assert.match(
        await page.verdict(),
        /^4 presses; Proved the closest: 1 cell stays wrong, at a cost of 28/,
      );
      assert.match(await page.text("advice"), /✕ marks a cell that stays wrong/);
      await page.choose("Play");
      await page.click("Hint");
      assert.match(
        await page.text("hint-text"),
        /There is no solution: .* can only leave 1 cell wrong/,
      );
      await page.page.locator(".marked").click();
      assert.equal(await page.verdict(), "1 move; Cost 7");
    }));

  test("the end of the time limit is announced", () =>
    visit(browser, async (page) => {
      // The worker's clock runs a hundred times as fast.
      await page.page.addInitScript(`{
        const Plain = Blob;
        const hurry = "{ const now = performance.now.bind(performance); performance.now = () => 100 * now(); }";
        window.Blob = function (parts, options) { return new Plain(options ? [hurry, ...parts] : parts, options); };
      }`);
      await page.open();
      await page.paste(HARD);
      await page.click("Shuffle");
      await page.page.locator("#reason", { hasText: /up to 60 seconds.*douse command/ }).waitFor();
    }));

  test("no text points to what is not drawn", () =>
    visit(browser, async (page) => {
      await page.paste(UNSOLVABLE);
      assert.match(await page.text("reason"), /dashed in red/);
      await page.choose("Edit puzzle");
      assert.equal(await page.text("reason"), "");
      await page.page.selectOption("#target", "uniform");
      await page.choose("Target");
      assert.equal(await page.cell(0).textContent(), "=");
      await page.choose("Solve");
      assert.doesNotMatch(
        (await page.text("advice")) + (await page.text("reason")),
        /marked|dashed/,
      );

      await page.paste('{"stamp":"11/11","board":"110/110"}');
      assert.match(await page.text("advice"), /top left corner/);
      await page.fill("stamp", "1111");
      assert.match(await page.text("reason"), /^There are no buttons/);
    }));

  test("a refusal speaks of what was typed", () =>
    visit(browser, async (page) => {
      await page.paste("0".repeat(99));
      assert.match(await page.text("paste-error"), /has 99 cells, but the page's board has 100/);
      await page.click("Cancel");
      await page.click("Paste text");
      assert.equal(await page.text("paste-error"), "");
      await page.click("Cancel");
      await page.click("Linked dials");
      for (const name of ["King's", "Left (big)", "A;B"]) {
        await page.fill("cell-names", `outer, ${name}`);
        assert.ok(
          (await page.text("cell-names-error")).includes(
            `“${name.replace(" ", "_")}” cannot be a name`,
          ),
        );
      }
    }));
});

describe("everything can be read", () => {
  /** The texts of the elements that are cut off, or that are wider than their key. */
  const clipped = (page: Visit, selector: string): Promise<(string | null)[]> =>
    page.page
      .locator(selector)
      .evaluateAll((all) =>
        all
          .filter(
            (one) =>
              one.scrollWidth > Math.min(one.clientWidth, one.parentElement?.clientWidth ?? 0) + 1,
          )
          .map((one) => one.textContent),
      );

  test("costs, colours, long names and menus", () =>
    visit(
      browser,
      async (page) => {
        await page.fill("costs", "12500 ".repeat(100));
        assert.deepEqual(await clipped(page, ".cost"), []);
        await page.click("Linked dials");
        await page.fill("states", "red,green,blue");
        await page.fill("cell-names", "northern_tower_of_the_left, northern_tower_of_the_right");
        await page.click("Clear");
        const style = await page
          .cell(0)
          .evaluate((key) => [
            getComputedStyle(key).backgroundColor,
            getComputedStyle(key, "::before").content,
          ]);
        assert.deepEqual(style, ["rgb(255, 0, 0)", "none"]);
        assert.deepEqual(await clipped(page, ".caption, .text"), []);
        assert.ok(((await page.page.locator("#turns").boundingBox())?.width ?? 0) > 250);
      },
      PHONE,
    ));

  test("on a phone, an error and its field, and a hint and its text, are in sight together", () =>
    visit(
      browser,
      async (page) => {
        await page.fill("costs", "oops");
        for (const id of ["#costs", "#costs-error"]) assert.ok(await page.isInSight(id), id);
        const buttons = Array.from({ length: 60 }, (_, cell) => [cell]);
        await page.paste(
          JSON.stringify({ buttons, board: buttons.map(([cell]) => Number(cell === 59)) }),
        );
        await page.choose("Play");
        for (let again = 0; again < 2; again++) {
          await page.click("Hint");
          for (const id of [".marked", "#hint-text"]) assert.ok(await page.isInSight(id), id);
        }
      },
      PHONE,
    ));

  test("on its side, it shows a whole 10×10 board", () =>
    visit(
      browser,
      async (page) => {
        for (const id of ['[aria-label^="r1c1,"]', '[aria-label^="r10c10"]', "#next"])
          assert.ok(await page.isInSight(id), id);
      },
      { viewport: { width: 640, height: 360 } },
    ));
});

describe("the keyboard keeps its place", () => {
  test("after a control is hidden or replaced", () =>
    visit(browser, async (page) => {
      await stopHardSearch(page);
      assert.equal(await focused(page), "search");
      await page.page.keyboard.press("Enter");
      assert.equal(await focused(page), "stop");
      await page.paste(UNSOLVABLE);
      await page.page.press("#closest", "Enter");
      await page.verdict();
      assert.notEqual(await focused(page), "body");
      await page.click("5×5");
      await page.cell(3).focus();
      await page.page.keyboard.press("Control+z");
      assert.match(await focused(page), /^key/);
    }));

  test("H gives a hint after Enter in Par", () =>
    visit(browser, async (page) => {
      await page.choose("Play");
      await page.page.fill("#par", "3");
      await page.page.press("#par", "Enter");
      await page.page.locator("#note", { hasText: "Par 3" }).waitFor();
      await page.page.keyboard.press("h");
      assert.match(await focused(page), /marked/);
    }));
});
