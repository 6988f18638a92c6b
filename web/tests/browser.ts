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

export const ADDRESS: string = pathToFileURL(resolve("dist/douse.html")).href;
const DOUSE: string = resolve(process.env.DOUSE ?? "../target/debug/douse");

export function launch(): Promise<Browser> {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert(executablePath, "put chromium on the PATH, or name it in CHROMIUM");
  return chromium.launch({ executablePath });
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
    await this.page.locator("#board .key").first().waitFor();
  }

  get link(): Promise<string> {
    return this.page.evaluate(() => location.hash);
  }

  cell(place: number): Locator {
    return this.page.locator("#board .key").nth(place);
  }

  /** What a screen reader says of each cell, and then of each button. */
  labels(): Promise<string[]> {
    return this.page.locator(".key").evaluateAll((keys) => keys.map((key) => key.ariaLabel ?? ""));
  }

  async text(id: string): Promise<string> {
    return (await this.page.locator(`#${id}`).textContent()) ?? "";
  }

  /** The headline and its note, once no search is running. */
  async verdict(): Promise<string> {
    await this.page.waitForFunction(
      () => document.getElementById("search")?.textContent !== "Stop",
    );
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
