/**
 * Prints the notices of everything that a Cargo package links: `notices.ts PACKAGE TARGET`. The page and the module get
 * theirs from `build`, and the other release files from `.ci/release`.
 *
 * `cargo tree` picks the crates. `cargo metadata` alone would add those that other members' features turn on.
 */

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

interface Crate {
  name: string;
  version: string;
  license: string;
  source: string | null;
  manifest_path: string;
}

const [root = "", target = ""] = process.argv.slice(2);
const credits: string[] = [];
/** Each text's number. Most crates share their texts, and the page has little room. */
const numbers = new Map<string, number>();
const sections: string[] = [];

function run(command: string): string {
  const [program = "", ...words] = command.split(" ");
  return execFileSync(program, words, { encoding: "utf8", maxBuffer: Infinity }).trim();
}

function credit(what: string, texts: string[]): void {
  const cited = texts.map((text) => {
    const words = text.trim().replace(/\s+/g, " ");
    if (!numbers.has(words)) {
      numbers.set(words, numbers.size + 1);
      sections.push(`======== [${numbers.size}]\n\n${text.replaceAll("\r", "").trim()}`);
    }
    return ` [${numbers.get(words)}]`;
  });
  credits.push(what + cited.join(""));
}

function creditCrates(): void {
  const tree = `cargo tree --locked --edges normal,no-proc-macro --prefix none --package ${root}`;
  const lines = run(`${tree} --target ${target}`).split("\n");
  const linked = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  const metadata = run(`cargo metadata --locked --format-version 1 --filter-platform ${target}`);
  for (const crate of (JSON.parse(metadata) as { packages: Crate[] }).packages) {
    if (crate.source === null || !linked.has(`${crate.name} v${crate.version}`)) continue;
    const folder = dirname(crate.manifest_path);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((file) => file.isFile() && /^((un)?licen[cs]e|copy|notice)/i.test(file.name))
      .map((file) => readFileSync(join(folder, file.name), "utf8"));
    if (texts.length === 0) throw new Error(`${crate.name} comes with no licence file`);
    credit(`${crate.name} ${crate.version}, ${crate.license}`, texts);
  }
}

function plain(html: string): string {
  return html
    .replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCodePoint(Number(code)))
    .replace(/^[ \t]+/gm, "")
    .replace(/\n{3,}/g, "\n\n");
}

/** From the toolchain's own report, which covers every target. Some distributions leave it out. */
function creditStandardLibrary(): void {
  const docs = join(run("rustc --print sysroot"), "share/doc/rust");
  const report = join(docs, "COPYRIGHT-library.html");
  const what = "The Rust standard library, MIT OR Apache-2.0";
  if (!existsSync(report)) {
    credit(what, []);
    return;
  }
  const [own = "", ...crates] = readFileSync(report, "utf8").split("<h3>📦 ");
  const licences = ["MIT", "Unicode-3.0"].map((name) => join(docs, `licenses/${name}.txt`));
  credit(what, [plain(own), ...licences.map((file) => readFileSync(file, "utf8"))]);
  const built = readdirSync(run(`rustc --print target-libdir --target ${target}`));
  for (const html of crates) {
    const [, name = "", version] = /^(.+?)-(\d+\.[^<]*)/.exec(html) ?? [];
    // Only Rust's test harness and its macros use these.
    if (name === "getopts" || name === "rustc-literal-escaper") continue;
    if (!built.some((file) => file.startsWith(`lib${name.replaceAll("-", "_")}-`))) continue;
    const texts = (html.match(/<pre>.*?<\/pre>/gs) ?? []).map(plain);
    credit(`${name} ${version}, in the standard library`, texts);
  }
}

creditCrates();
creditStandardLibrary();
const heading =
  "This build of douse includes the software below. Each number is a notice further down.";
console.log([heading, credits.join("\n"), ...sections].join("\n\n"));
