/** Links, which are a stored format. */

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { toLink } from "../src/link";
import type { Sheet } from "../src/sheet";
import { launch, visit } from "./browser";

const browser = await launch();
after(() => browser.close());

/** As version 1 wrote it. Never change it. */
const VERSION_1 =
  "#1.eyJzZXR0aW5ncyI6eyJ3aXJpbmciOiJhOiBBIC1COyBiOiBCIEM7IGM6IEMgRCIsInR1cm5zIjoiYm90aCIsInN0YXRlcyI6Ik5FU1ciLCJ0YXJnZXQiOiJFP05OIn0sImJvYXJkIjpbMSwyLDIsMF0sIm1vdmVzIjpbWzAsLTFdXSwidG9vbCI6InByZXNzIiwicGFyIjozLCJuYW1lIjoiQ2zDqSDwn5SRIiwiY29sdW1ucyI6Mn0.bcb345b6";

const SHEET: Sheet = {
  settings: { size: "2x2" },
  board: [1, 1, 1, 0],
  moves: [],
  tool: "set",
  par: null,
  name: null,
  columns: null,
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
  }));

test("reloading loses nothing", () =>
  visit(browser, async (page) => {
    await page.click("Hexagon");
    await page.fill("mod", "3");
    await page.choose("Play");
    await page.cell(5).click();
    await page.cell(9).click();
    const before = [await page.verdict(), await page.labels(), await page.command()];
    await page.page.reload();
    await page.cell(0).waitFor();
    assert.deepEqual([await page.verdict(), await page.labels(), await page.command()], before);
    await page.click("Undo");
    assert.equal(await page.text("headline"), "1 move");
    await page.click("Copy link");
    await page.page.locator("#message", { hasText: "link is copied" }).waitFor();
    const copied = await page.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(new URL(copied).hash, await page.link);
  }));

test("the address catches up after very many edits", () =>
  visit(browser, async (page) => {
    await page.open(toLink(SHEET));
    await page.cell(3).evaluate((key: HTMLElement) => {
      for (let click = 0; click < 301; click++) key.click();
    });
    const expected = toLink({ ...SHEET, board: [1, 1, 1, 1] });
    await page.page.waitForFunction((link) => location.hash === link, expected);
    assert.equal(await page.verdict(), "4 presses; Proved the fewest");
  }));

test("a damaged link gets a message and a usable page", () =>
  visit(browser, async (page) => {
    const link = toLink(SHEET);
    const altered = (change: object): string => toLink({ ...SHEET, ...change });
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
      assert.match(await page.text("message"), /^This link does not open: /, text);
      assert.match(await page.text("message"), cause);
      assert.equal(await page.link, text);
      await page.click("Tick next");
      assert.equal(await page.verdict(), "6 presses; Proved the fewest");
    }
  }));
