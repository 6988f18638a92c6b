/**
 * The page beside the native engines, in one run. It needs `web/build`, Chromium, and a release build of
 * the command, named in DOUSE.
 */

import { launch, shell, visit } from "../tests/browser";

const CLICKS: number = 200;

interface Case {
  puzzle: string;
  engine: string;
  backend: string | null;
  ns_per_board: number;
}

const native: Case[] = shell("douse bench --json")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line) as Case)
  .filter(({ puzzle }) => puzzle === "lights-10x10");

const browser = await launch();
await visit(browser, async (visitor) => {
  const { page } = visitor;
  await visitor.click("Time it");
  await page.locator("#speed-note", { hasText: "same answers" }).waitFor();
  console.log(
    "| 10×10 engine | the page | native backend | its time | ratio |\n|---|---|---|---|---|",
  );
  for (const [id, name] of Object.entries({
    naive: "naive",
    sweep: "sweep",
    sliced: "sliced",
    direct: "batch",
  })) {
    const own = Number(await page.locator(`#time-${id}`).getAttribute("data-nanoseconds"));
    for (const { backend, ns_per_board: time } of native.filter(({ engine }) => engine === name)) {
      const times = `${own.toFixed(1)} ns | ${backend ?? "-"} | ${time.toFixed(1)} ns`;
      console.log(`| ${name} | ${times} | ${(own / time).toFixed(1)}× |`);
    }
  }

  // From a click to the new answer, laid out.
  await visitor.choose("Set board");
  const times = await page.locator("#board .key").evaluateAll((keys: HTMLElement[], clicks) => {
    const timed = Array.from({ length: clicks }, (_, click) => {
      const start = performance.now();
      keys[(click * 37) % keys.length]?.click();
      document.body.getBoundingClientRect();
      return performance.now() - start;
    });
    return timed.sort((a, b) => a - b);
  }, CLICKS);
  const [median, slowest] = [times[CLICKS / 2], times.at(-1)].map((time) => time?.toFixed(1));
  console.log(
    `\nA click's answer takes ${median} ms, and at worst ${slowest} ms; a frame is 16.7 ms.`,
  );
});
await browser.close();
