/** Describing a puzzle: by the form, by clicks, and by pasting. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, shell, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

test("holes, buttons, targets and the board survive changes of size and states", () =>
  visit(browser, async (page) => {
    await page.paste("110\n100\n001");
    await page.choose("Edit puzzle");
    await page.cell(2).click();
    await page.choose("Buttons");
    await page.cell(4).click();
    await page.choose("Target");
    await page.cell(6).click();
    await page.cell(7).click({ button: "right" });
    await page.fill("columns", "4");
    await page.fill("states", "red,green,blue");
    await page.page.selectOption("#turns", "both");
    await page.page.check("#wrap");
    await page.choose("Solve");
    const expected = shell(
      "douse solve --shape 1101/1111/1111 --pressable 1101/1011/1111 --target 00_0/0000/1?00" +
        " --mod 3 --turns both --wrap --board 11_0/1000/0010 --json",
    );
    assert.equal(shell((await page.command()).replace("--show", "--json")), expected);
    const labels = await page.labels();
    assert.equal(labels[2], "r1c3, hole");
    assert.match(labels[5] ?? "", /^r2c2, red, aim red, .*no button$/);
  }));

test("every rule can follow every other", () =>
  visit(browser, async (page) => {
    const rules = [
      "x",
      "hex",
      "rowcol",
      "wiring",
      "stencil",
      "stamp",
      "ring",
      "knight",
      "block",
      "plus",
    ];
    await page.page.check("#wrap");
    await page.page.selectOption("#target", "board");
    for (const rule of [...rules, ...rules.toReversed().slice(1)]) {
      await page.page.selectOption("#rule", rule);
      assert.equal(await page.text("message"), "", rule);
      assert.equal(await page.page.inputValue("#rule"), rule);
      await page.choose("Solve");
      await page.click("Shuffle");
      assert.match(await page.verdict(), /Proved the fewest|^Solved/, rule);
    }
  }));

test("a game's wiring is made by picking a button and marking what moved", () =>
  visit(browser, async (page) => {
    await page.page.selectOption("#rule", "wiring");
    await page.fill("cell-names", "outer middle inner");
    await page.fill("button-count", "3");
    await page.cell(0).click();
    await page.cell(1).click({ modifiers: ["Shift"] });
    await page.page.locator("#strip .key").nth(1).click();
    await page.fill("button-name", "big lever");
    await page.cell(1).click();
    await page.cell(2).dblclick();
    await page.page.locator("#strip .key").nth(2).click();
    await page.cell(2).click();
    await page.fill("mod", "8");
    await page.page.selectOption("#turns", "both");
    await page.paste("6 5 7");
    assert.equal(
      await page.command(),
      "douse solve --wiring 'cells: outer middle inner; 1: outer -middle; big lever: middle 2*inner; 3: inner'" +
        " --mod 8 --turns both --board 657 --show",
    );
    assert.equal(await page.verdict(), "6 moves; Proved the fewest");
    assert.equal((await page.labels())[4], "button big lever, back 3 times");
  }));

test("cell names are parted by commas if there are any", () =>
  visit(browser, async (page) => {
    await page.page.selectOption("#rule", "wiring");
    await page.fill("cell-names", "Red Lion, Blue Owl");
    assert.deepEqual(await page.page.locator(".caption").allTextContents(), [
      "Red_Lion",
      "Blue_Owl",
    ]);
  }));

test("a larger hexagon keeps its cells' neighbours", () =>
  visit(browser, async (page) => {
    await page.click("Hexagon");
    for (const place of [5, 18, 25, 31]) {
      await page.click("Clear");
      await page.choose("Play");
      await page.cell(place).click();
      await page.choose("Solve");
      await page.fill("side", "6");
      assert.equal(await page.verdict(), "1 press; Proved the fewest");
      await page.fill("side", "4");
    }
  }));

test("a refused value changes nothing, and its message names the control or the command", () =>
  visit(browser, async (page) => {
    const refusals = [
      ["rows", "500", /up to 4096 cells; the douse command takes far more/],
      ["rows", "0", /not a whole number from 1/],
      ["mod", "1", /2 to 255/],
      ["states", "aa", /“State names”|twice|distinct|differ/],
      ["states", "N E S W", /with commas, as in “State names: N,E,S,W”/],
    ] as const;
    const before = await page.labels();
    for (const [id, text, cause] of refusals) {
      await page.fill(id, text);
      assert.match(await page.text(`${id}-error`), cause);
      assert.doesNotMatch(await page.text(`${id}-error`), /--/);
      assert.equal(await page.page.inputValue(`#${id}`), text);
      assert.deepEqual(await page.labels(), before);
    }
  }));

test("pasted text is read as the command reads it", () =>
  visit(browser, async (page) => {
    const texts = [
      "Level 3\r\nO O #\r\nO # #\r\n# # #\r\n",
      "| a | b |\n|---|---|\n| 1 | 1 |\n| 1 | 0 |",
      "[[1, 1, 0], [1, 0, null], [0, 0, 0]]",
      "intro 1 1100/1000/0000/0000",
      '{"mod": 4, "buttons": [[0,1],[1,2],[0,2]], "board": [2,2,2]}',
      "2x2:edb7,c",
    ];
    for (const text of texts) {
      await page.click("10×10");
      await page.paste(text);
      assert.equal(await page.text("paste-error"), "", text);
      assert.equal(parseInt(await page.verdict()), Number(shell("douse solve", text)), text);
    }

    await page.click("The safe");
    await page.paste("333/300/300");
    assert.equal(await page.verdict(), "1 press; Proved the fewest");
  }));

test("the dialog asks for what a text leaves open", () =>
  visit(browser, async (page) => {
    await page.paste("XXO\nXOO\nOOO");
    assert.match(await page.text("paste-error"), /line 1: .*which is lit.*“Lit symbols: X”/i);
    await page.page.fill("#paste-on", "X");
    await page.click("Load");
    assert.equal(await page.verdict(), "1 press; Proved the fewest");

    // Ctrl+V shows no options, so it uses none.
    await page.click("Paste text");
    await page.page.uncheck("#paste-rules");
    await page.click("Cancel");
    await page.click("The safe");
    await page.paste("111/100/100");
    assert.equal(await page.verdict(), "3 presses; Proved the fewest");

    await page.click("5×5");
    await page.paste("easy 1 110/100/000\nhard 2 110/101/011");
    await page.page.selectOption("#paste-choice", "2. hard");
    await page.click("Load");
    assert.deepEqual([await page.text("name"), parseInt(await page.verdict())], ["hard", 2]);

    await page.click("Paste text");
    await page.page.fill("#paste-text", "1 2\n2 3\n3 4");
    await page.page.selectOption("#paste-kind", "graph");
    await page.click("Load");
    await page.page.selectOption("#target", "1");
    assert.equal(await page.verdict(), "2 presses; Proved the fewest");
    await page.choose("Edit puzzle");
    await page.cell(3).click();
    assert.match(await page.command(), /--wiring 'cells: 1 2 3 4; 1: 1 2 4; 2: 1 2 3;/);
  }));

test("a new wiring is refused if it has two meanings, and so is a board in a doubtful order", () =>
  visit(browser, async (page) => {
    const load = async (kind: string, text: string): Promise<string> => {
      await page.click("Paste text");
      await page.page.fill("#paste-text", text);
      await page.page.selectOption("#paste-kind", kind);
      await page.click("Load");
      if (await page.page.isHidden("#paste")) return page.page.inputValue("#cell-names");
      const error = await page.text("paste-error");
      await page.click("Cancel");
      return error;
    };
    assert.match(await load("wiring", "[[1,2],[2,3]]"), /a JSON level whose board has 3 cells/);
    assert.match(await load("graph", "top low\nleft right"), /header/);
    assert.equal(await load("graph", "u v\n1 2\n2 3"), "1, 2, 3");
    await page.reload();
    assert.equal(await page.page.inputValue("#cell-names"), "1, 2, 3");
    assert.equal(await load("equations", "1 0; 1 1; 0 1"), "#0, #1, #2");
    assert.match(await page.command(), /--equations '1 0; 1 1; 0 1'/);
    assert.equal(await load("wiring", "a: top middle; b: bottom"), "bottom, middle, top");
    assert.match(await load("boards", "100"), /cells: top middle bottom/);
  }));

test("a message names the page's own controls", () =>
  visit(browser, async (page) => {
    const texts = [
      ["101", /“Rows: 1” and “Columns: 3”/],
      ["333/300/300", /“The safe” under “Puzzles”/],
      ["0 1\n1 1 1\n0 1 0", /row 2 has 3 cells, but the first row has 2\b.*make them equal/],
    ] as const;
    for (const [text, remedy] of texts) {
      await page.paste(text);
      assert.match(await page.text("paste-error"), remedy);
      await page.click("Cancel");
    }
  }));

test("names stay text, on the page and in the copied command", () =>
  visit(browser, async (page) => {
    const name = "<img src=x onerror=alert(1)></script><b>'$(false)`false`";
    await page.paste(JSON.stringify({ name, board: "11/10" }));
    assert.equal(await page.text("name"), name);
    await page.click("Linked dials");
    await page.fill("button-name", "<i>'$HOME`x`");
    assert.equal((await page.page.locator("#strip .text").allTextContents())[0], "<i>'$HOME`x`");
    assert.ok(shell(await page.command()).includes("<i>'$HOME`x`: back 2 times"));
    await page.paste(`${name}\n12<b>`);
    assert.match(await page.text("paste-error"), /</);
    assert.equal(await page.page.locator("img, b, i").count(), 0);
  }));
