/** The `douse` command that asks the same question as the page. */

import { KEYS } from "./protocol";
import type { View } from "./sheet";

/** Linux refuses an argument of 128 KiB, and a character takes up to three bytes. */
const MAX_LENGTH: number = 40_000;

/** A word for a POSIX shell. */
function quoted(text: string): string {
  return /^[\w,./+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flag(key: string, value: string): string {
  // Any flag but `--states` would take `@…` for a file's name.
  const text = key !== "states" && value.startsWith("@") ? ` ${value}` : value;
  return `--${key}${text.startsWith("-") ? "=" : " "}${quoted(text)}`;
}

export function commandFor({ sheet, rules, position }: View): string {
  const flags = KEYS.flatMap((key) => {
    const value = rules.flags[key];
    if (key === "wrap" || key === "stops") return value === "true" ? [`--${key}`] : [];
    return value === undefined ? [] : [flag(key, value)];
  });
  const asked = sheet.closest ? "--closest --show" : "--show";
  const line = ["douse solve", ...flags, flag("board", position.text), asked].join(" ");
  if (line.length <= MAX_LENGTH) return line;
  const level = JSON.stringify({ ...rules.flags, board: position.text });
  return `douse solve ${asked} <<'END'\n${level}\nEND\n`;
}
