/** Puts the engine, the scripts and the style into one HTML file. `build` runs it last. */

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const OUTPUT = "dist/douse.html";
const MAX_BYTES = 1 << 20;

function bundle(entry: string, constants: Record<string, string> = {}): string {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]),
  );
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: ["chrome111", "firefox115", "safari16.4"],
    define,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** How a content security policy names an inline script or style. */
function allowed(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

const script = bundle("src/main.ts", {
  GZIPPED_ENGINE: gzipSync(readFileSync("generated/engine_bg.wasm"), { level: 9 }).toString(
    "base64",
  ),
  WORKER_SOURCE: bundle("src/worker.ts"),
});
const style = bundle("style/index.css");
// The browser itself then holds the page to sending nothing, and to running only this script.
const policy = [
  "default-src 'none'",
  `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
  `style-src ${allowed(style)}`,
  "worker-src blob:",
  "img-src data:",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

const page = readFileSync("index.html", "utf8")
  .replace(
    "<!-- policy -->",
    () => `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
  )
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script>${script}</script>`);

const bytes = Buffer.byteLength(page);
if (bytes >= MAX_BYTES) throw new Error(`the page has ${bytes} bytes, past its limit of 1 MiB`);
mkdirSync("dist", { recursive: true });
writeFileSync(OUTPUT, page);
console.log(`web/${OUTPUT}: ${Math.round(bytes / 1024)} KiB`);
