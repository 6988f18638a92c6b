/** Opens the built page in Chromium, from `file://`, and runs the command beside it. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import {
  type Browser,
  type BrowserContextOptions,
  type Locator,
  type Page,
  chromium,
} from "playwright-core";

/** The flags of a puzzle of every kind. */
export const PUZZLES: string[] = [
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
  "--equations '-1 0; 1 2; 0 1' --mod 5",
  "--graph '1 2; 2 3; 3 4; 4 1; 4 5'",
  "--size 4x5 --stamp 01/11 --mod 3",
];

/** A puzzle whose boards take far more than a minute to prove. */
export const HARD: string = JSON.stringify({
  rule: "rowcol",
  mod: 16,
  board: Array(17).fill(Array(17).fill(0)),
});

/** As version 1 wrote it. Never change it. */
export const VERSION_1: string =
  "#1.eyJzZXR0aW5ncyI6eyJ3aXJpbmciOiJhOiBBIC1COyBiOiBCIEM7IGM6IEMgRCIsInR1cm5zIjoiYm90aCIsInN0YXRlcyI6Ik5FU1ciLCJ0YXJnZXQiOiJFP05OIn0sImJvYXJkIjpbMSwyLDIsMF0sIm1vdmVzIjpbWzAsLTFdXSwidG9vbCI6InByZXNzIiwicGFyIjozLCJuYW1lIjoiQ2zDqSDwn5SRIiwiY29sdW1ucyI6Mn0.bcb345b6";

export const ADDRESS: string = pathToFileURL(resolve("dist/douse.html")).href;
const DOUSE: string = resolve(process.env.DOUSE ?? "../target/debug/douse");

/** The path of a program, from a variable of the environment or else from the PATH. */
export function program(name: string, variable: string): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const path = process.env[variable] ?? onPath.find((path) => existsSync(path));
  assert(path, `put ${name} on the PATH, or name it in ${variable}`);
  return path;
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: program("chromium", "CHROMIUM") });
}

/** Runs a line of shell with `douse` on the PATH. */
export function shell(script: string, input: string = ""): string {
  const env = { ...process.env, PATH: dirname(DOUSE) + delimiter + process.env.PATH };
  return execFileSync("sh", ["-c", script], { env, input, encoding: "utf8", stdio: "pipe" });
}

/** The page, with the steps that tests share. */
export class Visit {
  constructor(readonly page: Page) {}

  async open(link: string = ""): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(ADDRESS + link);
    await this.page.locator("body:not(.loading)").waitFor();
  }

  /** Opens a link in another tab, which knows nothing of this one's history. */
  async inNewTab(link: string): Promise<Visit> {
    const other = new Visit(await this.page.context().newPage());
    await other.open(link);
    return other;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.page.locator("body:not(.loading)").waitFor();
  }

  get link(): Promise<string> {
    return this.page.evaluate(() => location.hash);
  }

  cell(place: number): Locator {
    return this.page.locator("#board .key").nth(place);
  }

  /** What a screen reader says of each cell, and then of each button. */
  labels(): Promise<string[]> {
    return this.page
      .locator(".key")
      .evaluateAll((keys) => keys.map((key) => key.getAttribute("aria-label") ?? ""));
  }

  async text(id: string): Promise<string> {
    return (await this.page.locator(`#${id}`).textContent()) ?? "";
  }

  /** The headline and its note, once no search is running. */
  async verdict(): Promise<string> {
    await this.page.locator("#stop").waitFor({ state: "hidden" });
    return `${await this.text("headline")}; ${await this.text("note")}`;
  }

  /** Clicks the button whose name starts so. */
  async click(name: string): Promise<void> {
    await this.page.locator("button:visible", { hasText: new RegExp(`^\\s*${name}`) }).click();
  }

  async choose(name: string): Promise<void> {
    await this.page.locator(".choices label:visible", { hasText: name }).click();
  }

  async fill(id: string, text: string): Promise<void> {
    await this.page.fill(`#${id}`, text);
    await this.page.press(`#${id}`, "Tab");
  }

  /** Pastes onto the page itself, as Ctrl-V does. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => {
      (document.activeElement as HTMLElement).blur();
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  }

  /** Whether the middle of an element is on the screen, with nothing over it. */
  isInSight(selector: string): Promise<boolean> {
    return this.page.locator(selector).evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  }

  async command(): Promise<string> {
    await this.page.evaluate(() => {
      document.getElementById("dismiss")?.click();
      document.getElementById("copy-command")?.click();
    });
    await this.page.locator("#message", { hasText: "copied" }).waitFor();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** Runs some steps on a fresh page, which must raise no error and send no request. */
export async function visit(
  browser: Browser,
  steps: (visit: Visit) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ offline: true, permissions, ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  page.on(
    "request",
    (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()),
  );
  try {
    const opened = new Visit(page);
    await opened.open();
    await steps(opened);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}
