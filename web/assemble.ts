/** Writes the page and the module, each as one file with the engine in it. `build` runs it last. */

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { type Format, buildSync } from "esbuild";
import typescript from "typescript";

import { version } from "./package.json";

function bundle(
  entry: string,
  constants: Record<string, string> = {},
  format: Format = "iife",
): string {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]),
  );
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entry],
    bundle: true,
    format,
    minify: true,
    target: ["chrome111", "firefox115", "safari16.4", "node20"],
    define,
    write: false,
    metafile: true,
  });
  const outside = Object.keys(metafile.inputs).find((path) => path.includes("node_modules/"));
  if (outside) throw new Error(`${outside} is bundled, but notices.ts credits no npm package`);
  return outputFiles.map((file) => file.text).join("");
}

/** How a content security policy names an inline script or style. */
function allowed(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

function write(name: string, text: string): void {
  writeFileSync(`dist/${name}`, text);
  console.log(`web/dist/${name}: ${Math.round(Buffer.byteLength(text) / 1024)} KiB`);
}

const engine = gzipSync(readFileSync("generated/engine_bg.wasm"), { level: 9 });
const GZIPPED_ENGINE = engine.toString("base64");
const script = bundle("src/main.ts", { GZIPPED_ENGINE, WORKER_SOURCE: bundle("src/worker.ts") });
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

const notices = readFileSync("generated/notices.txt", "utf8");
const page = readFileSync("index.html", "utf8")
  .replace(
    "<!-- policy -->",
    () => `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
  )
  .replace("<!-- version -->", version)
  .replace("<!-- notices -->", () => notices.replaceAll("&", "&amp;").replaceAll("<", "&lt;"))
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script>${script}</script>`);

const bytes = Buffer.byteLength(page);
mkdirSync("dist", { recursive: true });
write("douse.html", page.replace("<!-- size -->", `${Math.round(bytes / 1024)} KiB`));

const MODULE = "module/douse.ts";
write("douse.mjs", bundle(MODULE, { GZIPPED_ENGINE, PACKAGE_VERSION: version }, "esm"));
write("douse.d.mts", typescript.transpileDeclaration(readFileSync(MODULE, "utf8"), {}).outputText);
write("LICENSE-THIRD-PARTY", notices);
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${name}`, `dist/${name}`);
