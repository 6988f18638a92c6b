/**
 * Opens a copy of the page, and prints its version and its count for the all-on 5×5 board. Writes the notices that it
 * shows to a second path.
 */

import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { Visit, launch } from "./browser";

const browser = await launch();
const visit = new Visit(await browser.newPage({ offline: true }));
await visit.page.goto(pathToFileURL(process.argv[2] ?? "").href);
await visit.page.locator("body:not(.loading)").waitFor();
await visit.paste("11111\n".repeat(5));
const [, version] = /douse (\S+),/.exec(await visit.page.innerText("footer")) ?? [];
console.log(`${version} ${parseInt(await visit.verdict())}`);
await visit.page.locator("footer summary").click();
writeFileSync(process.argv[3] ?? "", await visit.page.locator("#notices:visible").innerText());
await browser.close();
