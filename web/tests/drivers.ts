/** The least that it takes to drive each browser with a real mouse and real keys. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { type KeyInput, launch } from "puppeteer-core";

import { program } from "./browser";

export interface Driver {
  version: string;
  open(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** The value of an expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  click(x: number, y: number): Promise<unknown>;
  /** Types a letter, a digit, a space or Enter. */
  press(key: string, modifier?: "Control" | "Shift"): Promise<unknown>;
  close(): Promise<unknown>;
}

async function puppeteer(name: "chrome" | "firefox", executablePath: string): Promise<Driver> {
  // Chromium's sandbox does not start for root, which CI may be.
  const args = name === "chrome" ? ["--no-sandbox"] : [];
  const browser = await launch({ browser: name, executablePath, args });
  const page = await browser.newPage();
  await page.setViewport({ width: 1200, height: 900 });
  return {
    version: await browser.version(),
    open: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (expression) => page.evaluate(expression),
    click: (x, y) => page.mouse.click(x, y),
    async press(key, modifier) {
      if (modifier) await page.keyboard.down(modifier);
      await page.keyboard.press(key as KeyInput);
      if (modifier) await page.keyboard.up(modifier);
    },
    close: () => browser.close(),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK's own browser, where Debian puts it. */
function miniBrowser(): string {
  const paths = readdirSync("/usr/lib").flatMap((machine) =>
    ["4.1", "4.0"].map((api) => `/usr/lib/${machine}/webkit2gtk-${api}/MiniBrowser`),
  );
  const path = process.env.MINIBROWSER ?? paths.find((path) => existsSync(path));
  assert(path, "install webkit2gtk-driver, or name its MiniBrowser in MINIBROWSER");
  return path;
}

/** It speaks plain WebDriver, and needs a display. */
async function webkit(): Promise<Driver> {
  const port = await freePort();
  const command = ["-a", program("WebKitWebDriver", "WEBKIT_DRIVER"), `--port=${port}`];
  const server = spawn(program("xvfb-run", "XVFB_RUN"), command, {
    detached: true,
    stdio: "ignore",
  });
  const stop = (): unknown => server.pid && process.kill(-server.pid);

  async function send(
    path: string,
    body?: object,
    method = body ? "POST" : "GET",
  ): Promise<unknown> {
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = (await reply.json()) as { value: unknown };
    assert(reply.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  }

  try {
    for (let tries = 0; tries < 300 && !(await send("/status").catch(() => null)); tries++)
      await sleep(100);
    const options = { binary: miniBrowser(), args: ["--automation"] };
    const asked = { capabilities: { alwaysMatch: { "webkitgtk:browserOptions": options } } };
    const { sessionId, capabilities } = (await send("/session", asked)) as {
      sessionId: string;
      capabilities: { browserVersion: string };
    };
    const session = `/session/${sessionId}`;
    const perform = (type: string, actions: object[]): Promise<unknown> =>
      send(`${session}/actions`, { actions: [{ type, id: type, actions }] });
    return {
      version: capabilities.browserVersion,
      open: (url) => send(`${session}/url`, { url }),
      reload: () => send(`${session}/refresh`, {}),
      evaluate: (expression) =>
        send(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      click: (x, y) =>
        perform("pointer", [
          { type: "pointerMove", x: Math.round(x), y: Math.round(y) },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ]),
      press(key, modifier) {
        const codes: Record<string, string> = {
          Control: "\ue009",
          Shift: "\ue008",
          Enter: "\ue006",
        };
        const keys = (modifier ? [modifier, key] : [key]).map((name) => codes[name] ?? name);
        return perform("key", [
          ...keys.map((value) => ({ type: "keyDown", value })),
          ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
        ]);
      },
      close: () => send(session, undefined, "DELETE").finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

export const DRIVERS: Record<string, () => Promise<Driver>> = {
  Chromium: () => puppeteer("chrome", program("chromium", "CHROMIUM")),
  Firefox: () => puppeteer("firefox", program("firefox-esr", "FIREFOX")),
  WebKit: webkit,
};
