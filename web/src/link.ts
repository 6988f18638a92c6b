/**
 * A sheet in the page's address, as `#VERSION.DATA.CHECK`. Users keep these, so every version must
 * open for ever; docs/page.md describes the format.
 */

import { KEYS, type Move, type Settings } from "./protocol";
import { type Linked, TOOLS, type Tool } from "./sheet";

const VERSION: number = 1;

/** The 32-bit FNV-1a hash. With it, a link that was cut or mistyped opens no other puzzle. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (const char of text) hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function toLink(sheet: Linked): string {
  const { settings, board, moves, par, name, columns, closest } = sheet;
  // A link shares a game or a question, and not the tool that was last used on it.
  const tool = sheet.tool === "press" ? "press" : "set";
  return encoded({ settings, board, moves, tool, par, name, columns, ...(closest && { closest }) });
}

export function encoded(fields: object): string {
  const bytes = new TextEncoder().encode(JSON.stringify(fields));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${VERSION}.${data}.${checksum(data)}`;
}

/** Reads a link, or throws what is wrong with it. The engine has yet to check its puzzle. */
export function fromLink(link: string): Linked {
  // What follows the check, such as a sentence's full stop, is no part of the link.
  const [, version, data = "", check] = /^#(\d+)\.([\w-]*)\.?([\da-f]{8})?/.exec(link) ?? [];
  if (Number(version) > VERSION) throw new Error("it was made by a later version of this page");
  if (Number(version) !== VERSION || check !== checksum(data)) {
    throw new Error("it is damaged, perhaps cut short when it was copied");
  }
  const base64 = data.replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  return toLinked(JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
}

function toLinked(value: unknown): Linked {
  const fields: Record<string, unknown> = { closest: false, ...(isObject(value) ? value : {}) };
  function take<T>(key: keyof Linked, isValid: (field: unknown) => field is T): T {
    const field = fields[key];
    if (!isValid(field)) throw new Error(`its “${key}” is not valid`);
    return field;
  }
  return {
    settings: take("settings", isSettings),
    board: take("board", listOf(isCount)),
    moves: take("moves", listOf(isMove)),
    tool: take("tool", isTool),
    par: take("par", (par) => par === null || isCount(par)),
    name: take("name", (name) => name === null || typeof name === "string"),
    columns: take("columns", isWidth),
    closest: take("closest", (closest) => typeof closest === "boolean"),
  };
}

function listOf<T>(isItem: (item: unknown) => item is T): (list: unknown) => list is T[] {
  return (list): list is T[] => Array.isArray(list) && list.every(isItem);
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

function isWidth(value: unknown): value is number | null {
  return value === null || (isCount(value) && value > 0);
}

function isMove(value: unknown): value is Move {
  return Array.isArray(value) && value.length === 2 && value.every(Number.isSafeInteger);
}

function isTool(value: unknown): value is Tool {
  return typeof value === "string" && Object.hasOwn(TOOLS, value);
}

function isSettings(value: unknown): value is Settings {
  const isSetting = ([key, text]: [string, unknown]): boolean =>
    KEYS.some((known) => known === key) && typeof text === "string";
  return isObject(value) && Object.entries(value).every(isSetting);
}
