/** The main jobs of the page and of the module, in each browser. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ADDRESS, HARD, VERSION_1 } from "./browser";
import { DRIVERS, type Driver } from "./drivers";

const PATIENCE_MS = 60_000;

/** Browsers load no module from `file://`. */
const server = createServer(({ url }, response) => {
  const isModule = url === "/douse.mjs";
  response.setHeader("content-type", isModule ? "text/javascript" : "text/html");
  response.end(
    isModule
      ? readFileSync("dist/douse.mjs")
      : `<p id="count"></p><script type="module">
          import { solve } from "./douse.mjs";
          count.textContent = (await solve("333/300/300", { preset: "safe" })).count;
        </script>`,
  );
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());

class User {
  constructor(readonly driver: Driver) {}

  /** Waits until an expression's text matches, and returns it. */
  async expect(expression: string, pattern: RegExp): Promise<string> {
    for (const end = Date.now() + PATIENCE_MS; ; await sleep(50)) {
      const text = String(await this.driver.evaluate(expression));
      if (pattern.test(text)) return text;
      if (Date.now() > end) assert.match(text, pattern, `${expression} is ${text}`);
    }
  }

  sees(id: string, pattern: RegExp): Promise<string> {
    return this.expect(
      `document.getElementById("${id}")?.innerText.replace(/\\s+/g, " ")`,
      pattern,
    );
  }

  async click(selector: string): Promise<void> {
    const box = await this.driver.evaluate(`((element) => {
      element.scrollIntoView({ block: "center" });
      return element.getBoundingClientRect().toJSON();
    })(document.querySelector(${JSON.stringify(selector)}))`);
    const { x, y, width, height } = box as DOMRect;
    await this.driver.click(x + width / 2, y + height / 2);
  }

  /** Types over a field, and stays in it. */
  async type(id: string, text: string): Promise<void> {
    await this.driver.evaluate(
      `((field) => { field.focus(); field.select(); })(document.getElementById("${id}"))`,
    );
    for (const key of text) await this.driver.press(key);
  }

  async paste(text: string): Promise<void> {
    await this.click("#open-paste");
    await this.driver.evaluate(
      `document.getElementById("paste-text").value = ${JSON.stringify(text)}`,
    );
    await this.click("#paste-load");
  }
}

const JOBS: Record<string, (user: User) => Promise<unknown>> = {
  async "the first board is solved, and ticked off"(user) {
    await user.driver.open(ADDRESS);
    await user.sees("verdict", /^7 presses Proved the fewest/);
    await user.click("#next");
    await user.click(".marked");
    await user.sees("verdict", /^5 presses/);
  },

  async "Shift+Enter and Shift+Space turn backwards"(user) {
    await user.click(".exhibit:nth-child(2)");
    await user.click("#clear");
    await user.driver.evaluate(`document.querySelector(".key").focus()`);
    for (const [key, modifier, value] of [
      ["Enter", "Shift", 3],
      [" ", "Shift", 2],
      ["Enter", undefined, 3],
    ] as const) {
      await user.driver.press(key, modifier);
      await user.expect(
        `document.activeElement.getAttribute("aria-label")`,
        new RegExp(`^r1c1, ${value}`),
      );
    }
  },

  async "a lock is stepped through"(user) {
    await user.click(".exhibit:nth-child(9)");
    await user.click("#next");
    await user.sees("advice", /^Step 2 of 4/);
    await user.click(".exhibit:nth-child(1)");
  },

  async "a pasted board is unsolvable, and has a closest board"(user) {
    await user.paste("1100/1001/1000/1010");
    await user.sees("verdict", /^No solution/);
    await user.click("#closest");
    await user.sees("verdict", /^4 presses Proved the closest: 1 cell/);
  },

  async "a click after typing lands, and Ctrl+Z takes back both after a reload"(user) {
    await user.paste("000/000/000");
    await user.type("columns", "7");
    await user.click('[aria-label^="r2c1"]');
    await user.expect(`document.querySelector(".lit")?.getAttribute("aria-label")`, /^r2c1, on/);
    await user.driver.reload();
    await user.sees("verdict", /Proved/);
    for (const cells of [/^21$/, /^9$/]) {
      await user.driver.press("z", "Control");
      await user.sees("verdict", /^Solved/);
      await user.expect(`document.querySelectorAll("[role=gridcell]").length`, cells);
    }
  },

  async "the answer and the address keep up with very many edits"(user) {
    const link = await user.expect("location.hash", /^#1/);
    await user.driver.evaluate(`((key) => {
      for (let click = 0; click < 121; click++) key.click();
    })(document.querySelector(".key"))`);
    await user.sees("verdict", /^5 presses/);
    await user.click(".key");
    await user.sees("verdict", /^Solved/);
    await user.expect(`location.hash === "${link}"`, /true/);
  },

  async "a stopped search keeps its answer through a reload"(user) {
    await user.paste(HARD);
    await user.click("#shuffle");
    await user.sees("verdict", /Searching: at least \d\d/);
    await user.click("#stop");
    const stopped = await user.sees("verdict", /Not proved/);
    await user.driver.reload();
    assert.equal(await user.sees("verdict", /At most/), stopped);
  },

  async "a level is made, and played by its hints"(user) {
    await user.click(".exhibit:nth-child(3)");
    await user.click("label:has(#mode-play)");
    await user.click("#make");
    await user.sees("verdict", /Par 5/);
    for (let move = 0; move < 5; move++) {
      await user.click("#hint");
      await user.click(".marked");
    }
    await user.sees("verdict", /^Solved in 5 moves/);
  },

  async "a link of version 1 opens"(user) {
    await user.driver.open("about:blank");
    await user.driver.open(ADDRESS + VERSION_1);
    await user.sees("verdict", /^1 move Par 3/);
  },

  async "the module solves"(user) {
    await user.driver.open(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await user.sees("count", /^1$/);
  },
};

for (const [name, start] of Object.entries(DRIVERS)) {
  test(name, async (context) => {
    const driver = await start();
    context.diagnostic(driver.version);
    try {
      for (const [job, run] of Object.entries(JOBS)) {
        await context.test(job, async () => void (await run(new User(driver))));
      }
    } finally {
      await driver.close();
    }
  });
}
