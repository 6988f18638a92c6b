/** Links, which are a stored format. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { encoded, toLink } from "../src/link";
import type { Linked } from "../src/sheet";
import { HARD, VERSION_1, launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

const SHEET: Linked = {
  settings: { size: "2x2" },
  board: [1, 1, 1, 0],
  moves: [],
  tool: "set",
  par: null,
  name: null,
  columns: null,
  closest: false,
};

test("a link of version 1 opens whole", () =>
  visit(browser, async (page) => {
    await page.open(VERSION_1);
    assert.deepEqual([await page.verdict(), await page.text("name")], ["1 move; Par 3", "Clé 🔑"]);
    assert.equal(
      await page.command(),
      "douse solve --wiring 'a: A -B; b: B C; c: C D' --turns both --states NESW --target 'E?NN' --board NWSN --show",
    );
    assert.equal(await page.page.locator("#board .row").count(), 2);
    await page.click("Undo");
    assert.equal(await page.verdict(), "0 moves; Par 3");

    for (const end of [".", ").", "%29", ">,"]) {
      await page.open(VERSION_1 + end);
      assert.equal(await page.verdict(), "1 move; Par 3", end);
    }
  }));

test("a link that names any tool of the first page opens on its answer", () =>
  visit(browser, async (page) => {
    for (const tool of ["set", "tick", "holes", "buttons", "target", "wiring"]) {
      await page.open(encoded({ ...SHEET, tool, name: tool }));
      assert.deepEqual(
        [await page.verdict(), (await page.labels())[0]],
        ["1 press; Proved the fewest", "r1c1, on, press once"],
      );
    }
  }));

test("a stored text with two meanings keeps the one that the first page gave it", () =>
  visit(browser, async (page) => {
    const words = "a: top middle; b: middle bottom; c: bottom";
    const stored: [Linked["settings"], board: number[], count: number][] = [
      [{ wiring: words }, [1, 0, 0], 1],
      [{ wiring: words, target: "[0, 0, 1]" }, [0, 0, 0], 3],
      [{ wiring: "[[1,2],[2,3]]" }, [0, 1, 0, 1], 2],
      [{ graph: "top middle\nmiddle bottom\nbottom floor" }, [1, 1, 0, 0], 1],
      [{ graph: "top low\nleft right" }, [0, 1, 0, 1], 1],
      [{ graph: "u v\n1 2" }, [0, 0, 1, 1], 1],
      [{ graph: "3 2\n1 2\n1 3" }, [1, 0, 1], 1],
      [{ graph: "a None; None b" }, [1, 0, 1], 1],
      [{ matrix: "0,1,2\n1,1,0\n0,1,1", mod: "3" }, [0, 2, 1], 1],
    ];
    for (const [settings, board, count] of stored) {
      await page.open(toLink({ ...SHEET, settings, board }));
      const text = JSON.stringify(settings);
      assert.equal(parseInt(await page.verdict()), count, text);
      assert.equal(parseInt(shell((await page.command()).replace("--show", ""))), count, text);
    }
  }));

test("reloading loses nothing", () =>
  visit(browser, async (page) => {
    await page.click("Hexagon");
    await page.fill("mod", "3");
    await page.page.selectOption("#turns", "both");
    await page.choose("Play");
    await page.page.check("#backwards");
    await page.page.fill("#par", "9");
    await page.cell(5).click();
    await page.cell(9).click();
    const before = [await page.verdict(), await page.labels(), await page.command()];
    await page.reload();
    assert.equal(await page.page.inputValue("#par"), "9");
    assert.ok(await page.page.isChecked("#backwards"));
    assert.deepEqual([await page.verdict(), await page.labels(), await page.command()], before);
    await page.click("Undo");
    assert.equal(await page.text("headline"), "1 move");
    await page.click("Copy link");
    await page.page.locator("#message", { hasText: "link is copied" }).waitFor();
    const copied = await page.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(new URL(copied).hash, await page.link);
  }));

test("a stopped search's answer outlives ticks, edits and a reload", () =>
  visit(browser, async (page) => {
    await page.paste(HARD);
    await page.click("Shuffle");
    await page.choose("Solve");
    await page.page.locator("#note", { hasText: /^Searching: at least \d\d/ }).waitFor();
    await page.click("Stop");
    const stopped = [await page.verdict(), await page.labels()];
    const repeat = (id: string): Promise<void> =>
      page.page.locator(id).evaluate((button: HTMLElement) => {
        for (let click = 0; click < 100; click++) button.click();
      });
    await repeat("#next");
    await page.click("Clear");
    await page.reload();
    await page.click("Undo");
    await repeat("#undo");
    await page.choose("Solve");
    assert.deepEqual([await page.verdict(), await page.labels()], stopped);
    await page.reload();
    assert.deepEqual([await page.verdict(), await page.labels()], stopped);
  }));

test("Backwards does what its box shows, after the browser's Back too", () =>
  visit(browser, async (page) => {
    await page.click("The safe");
    await page.click("Clear");
    await page.page.check("#backwards");
    await page.page.goto("about:blank");
    await page.page.goBack();
    await page.cell(0).click();
    assert.ok(await page.page.isChecked("#backwards"));
    assert.match((await page.labels())[0] ?? "", /^r1c1, 3/);
  }));

test("a browser that refuses the address and storage still gets each board's own answer", () =>
  visit(browser, async (page) => {
    await page.open(toLink(SHEET));
    await page.choose("Set board");
    await page.page.evaluate(`
      history.replaceState = Storage.prototype.setItem = () => { throw new Error("refused"); }; 0`);
    await page.cell(3).click();
    assert.deepEqual(
      [await page.verdict(), await page.text("message")],
      ["4 presses; Proved the fewest", ""],
    );
    await page.page.evaluate("delete history.replaceState");
    const expected = toLink({ ...SHEET, board: [1, 1, 1, 1] });
    await page.page.waitForFunction((link) => location.hash === link, expected);
    await page.reload();
    assert.equal(await page.verdict(), "4 presses; Proved the fewest");
  }));

test("the address catches up after very many edits", () =>
  visit(browser, async (page) => {
    await page.open(toLink(SHEET));
    await page.choose("Set board");
    await page.cell(3).evaluate((key: HTMLElement) => {
      for (let click = 0; click < 301; click++) key.click();
    });
    const expected = toLink({ ...SHEET, board: [1, 1, 1, 1] });
    await page.page.waitForFunction((link) => location.hash === link, expected);
    assert.equal(await page.verdict(), "4 presses; Proved the fewest");
  }));

test("a damaged link gets its cause in place of any answer, and a usable page", () =>
  visit(browser, async (page) => {
    const link = toLink(SHEET);
    const altered = (change: object): string => encoded({ ...SHEET, ...change });
    const damaged: [string, RegExp][] = [
      [link.slice(0, 40), /damaged/],
      [link.slice(0, -1), /damaged/],
      [link.replace("eyJ", "eyK"), /damaged/],
      ["#%E0%A4%A", /damaged/],
      [link.replace("#1.", "#2."), /later version/],
      [altered({ board: [1, 1, 1] }), /3 cells/],
      [altered({ board: [1, 1, 1, 2] }), /mod 2/],
      [altered({ board: [1, 1, 1, 256] }), /256/],
      [altered({ moves: [[4, 1]] }), /no button 4/],
      [altered({ tool: "constructor" }), /“tool”/],
      [altered({ columns: 0 }), /“columns”/],
      [altered({ settings: { size: "2x2", colour: "red" } }), /“settings”/],
      [altered({ settings: { size: "100000" } }), /the douse command/],
    ];
    for (const [text, cause] of damaged) {
      await page.open(text);
      assert.match(await page.text("link-fault"), cause, text);
      assert.ok(await page.page.isHidden("#headline"));
      assert.equal(await page.link, text);
      await page.click("Go on without it");
      await page.click("10×10");
      await page.click("Tick next");
      assert.equal(await page.verdict(), "6 presses; Proved the fewest");
    }
  }));
