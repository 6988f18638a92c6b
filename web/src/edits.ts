/**
 * Changes to a puzzle that keep what was drawn on it.
 *
 * The board, the holes, the buttons and the target each depend on the size and the states. So they
 * are lifted off as a drawing, the other settings are changed, and the drawing is laid back on.
 */

import { ask } from "./engine";
import type { Key, Rules, Settings, Wiring } from "./protocol";
import { type Sheet, type View, inRows } from "./sheet";

export interface Cell {
  value: number;
  exists: boolean;
  pressable: boolean;
  aim: number | null;
}

interface Drawing {
  rows: Cell[][];
  /** The value that every cell must reach, or another kind of target. */
  target: number | "uniform" | "board";
}

/** New values of settings. An empty one is removed. */
export type Patch = Partial<Record<Key, string>>;

export const NO_WIRING: Patch = { wiring: "", matrix: "", graph: "" };
export const NO_MASKS: Patch = { shape: "", pressable: "" };

export function patched(settings: Settings, patch: Patch): Settings {
  return Object.fromEntries(Object.entries({ ...settings, ...patch }).filter(([, text]) => text));
}

export function targetOf({ target, cells }: Rules): Drawing["target"] {
  return target === "value" ? (cells.find((cell) => cell.exists)?.aim ?? 0) : target;
}

function lift({ rules, position }: View): Drawing {
  const target = targetOf(rules);
  const cells = rules.cells.map(({ exists, aim }, place) => ({
    value: position.board[place] ?? 0,
    exists,
    pressable: !exists || rules.wiring !== null || rules.buttons[place]?.exists === true,
    aim: exists && target !== "uniform" ? aim : usualAim(target),
  }));
  return { rows: inRows(cells, rules.rows), target };
}

function usualAim(target: Drawing["target"]): number {
  return typeof target === "number" ? target : 0;
}

/** The text of a mask, or none if it would hold only ones. */
function mask(rows: Cell[][], has: (cell: Cell) => boolean): string {
  const text = rows.map((row) => row.map((cell) => Number(has(cell))).join("")).join("/");
  return text.includes("0") ? text : "";
}

function targetText({ rows, target }: Drawing, rules: Rules): string {
  const symbol = (value: number): string => rules.symbols[value % rules.symbols.length] ?? "";
  if (target === "uniform") return target;
  if (target !== "board") {
    // The point keeps a number from being read as a digit for each cell.
    return target === 0 ? "" : symbol(target).replace(/^\d\d+$/, "$&.");
  }
  const aims = rows.map((row) =>
    row.map(({ exists, aim }) => (!exists ? "_" : aim === null ? "?" : symbol(aim))).join(", "),
  );
  const lists = aims.map((row) => `[${row}]`).join(", ");
  return rules.form === "grid" || rules.form === "hex" ? `[${lists}]` : lists;
}

/** Lays a drawing on the puzzle, from the top left. */
function lay({ sheet }: View, drawing: Drawing, patch: Patch = {}): Sheet {
  const bare = patched(sheet.settings, { ...patch, ...NO_MASKS, target: "" });
  const rules = ask("describe", { settings: bare });
  const blank: Cell = { value: 0, exists: true, pressable: true, aim: usualAim(drawing.target) };
  const rows = rules.rows.map((length, row) =>
    Array.from({ length }, (_, column) => drawing.rows[row]?.[column] ?? blank),
  );
  const settings = patched(bare, {
    shape: mask(rows, (cell) => cell.exists),
    pressable: rows.flat().some((cell) => cell.exists && !cell.pressable)
      ? mask(rows, (cell) => cell.exists && cell.pressable)
      : "",
    target: targetText({ ...drawing, rows }, rules),
  });
  const board = rows.flat().map((cell) => (cell.exists ? cell.value % rules.symbols.length : 0));
  const columns = board.length === sheet.board.length ? sheet.columns : null;
  return { ...sheet, settings, board, moves: [], par: null, name: null, columns };
}

/** Changes settings other than the masks and the target. */
export function withSettings(view: View, patch: Patch): Sheet {
  return lay(view, lift(view), patch);
}

/** Changes to another form of board, on which the old cells would mean nothing. */
export function withForm(view: View, patch: Patch): Sheet {
  const { target } = lift(view);
  const none: Patch = { ...NO_WIRING, size: "", rule: "", reach: "", stencil: "", wrap: "" };
  const drawing: Drawing = { rows: [], target: target === "board" ? 0 : target };
  return { ...lay(view, drawing, { ...none, ...patch }), columns: null };
}

export function withTarget(view: View, target: Drawing["target"]): Sheet {
  return lay(view, { ...lift(view), target });
}

/** Changes one cell. Giving it an aim makes the target a board. */
export function withCell(view: View, place: number, change: Partial<Cell>): Sheet {
  const { rows, target } = lift(view);
  const cells = rows.flat().map((cell, at) => (at === place ? { ...cell, ...change } : cell));
  return lay(view, {
    rows: inRows(cells, view.rules.rows),
    target: "aim" in change ? "board" : target,
  });
}

export function withWiring(view: View, wiring: Wiring): Sheet {
  return withSettings(view, { ...NO_WIRING, size: "", wiring: ask("wire", { wiring }) });
}

/** Starts afresh from another board of the same puzzle. */
export function withBoard({ sheet }: View, board: readonly number[]): Sheet {
  return { ...sheet, board, moves: [], par: null, name: null };
}
