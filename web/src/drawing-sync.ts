/**
 * Copies between a puzzle and its `Drawing`, in both directions.
 *
 * Every edit captures the puzzle on show into the drawing, which also keeps what is hidden. It then
 * applies the drawing to the new settings. Only what is applied is ever solved.
 */

import { type Drawing, type Layer, addresses, buttonAddresses, inRows } from "./drawing";
import { ask } from "./engine";
import type { Rules, Settings } from "./protocol";
import { FORM_KEYS, only, patched, without } from "./settings";
import type { Sheet, View } from "./sheet";
import { NO_BUTTONS, overlaid } from "./wirings";

/**
 * Copies a layer with the value of `seen` at each address. Where that is undefined, the puzzle hides
 * the value, so the old one stays. Values equal to `usual` are not stored.
 */
function updatedLayer<T>(
  layer: Layer<T>,
  at: string[],
  usual: T | undefined,
  seen: (index: number, old: T | undefined) => T | undefined,
): Layer<T> {
  const result = { ...layer };
  at.forEach((address, index) => {
    const value = seen(index, layer[address]) ?? layer[address];
    if (value === undefined || value === usual) delete result[address];
    else result[address] = value;
  });
  return result;
}

/** The sheet's drawing, brought up to date with all that the puzzle shows. */
export function captureDrawing({ sheet: { drawing, settings }, rules, position }: View): Drawing {
  const { cells, buttons, symbols, target } = rules;
  const at = addresses(rules);
  /** A value past the last state is shown mod M. It is kept until the user changes that cell. */
  const unreduced = (seen: number, old?: number | "any"): number =>
    typeof old === "number" && old % symbols.length === seen ? old : seen;
  const own = { ...only(settings, FORM_KEYS), ...(!rules.wiring && { size: rules.size }) };
  const names = settings.states ? symbols : [];

  return {
    values: updatedLayer(drawing.values, at, 0, (place, old) =>
      cells[place]?.exists ? unreduced(position.board[place] ?? 0, old) : undefined,
    ),
    holes: updatedLayer(drawing.holes, at, false, (place) => !cells[place]?.exists),
    fixed: updatedLayer(drawing.fixed, at, false, (place) =>
      !rules.wiring && buttons[place]?.fits ? !buttons[place].exists : undefined,
    ),
    aims: updatedLayer(drawing.aims, at, undefined, (place, old) => {
      const cell = cells[place];
      if (target !== "board" || !cell?.exists) return undefined;
      return cell.aim === null ? "any" : unreduced(cell.aim, old);
    }),
    costs: updatedLayer(
      drawing.costs,
      buttonAddresses(rules),
      1,
      (slot) => buttons[slot]?.cost ?? undefined,
    ),
    target,
    aim: target === "value" ? unreduced(commonAim(rules), drawing.aim) : drawing.aim,
    forms: { ...drawing.forms, [rules.form]: own },
    patterns: { ...drawing.patterns, ...only(settings, ["stencil", "stamp"]) },
    wiring: overlaid(rules.wiring ?? NO_BUTTONS, drawing.wiring),
    stateNames: [...names, ...drawing.stateNames.slice(names.length)],
  };
}

/** The value that every cell must reach, if the target is one. */
export function commonAim({ cells }: Rules): number {
  return cells.find((cell) => cell.exists)?.aim ?? 0;
}

/** The text of a mask, or none if it would hold only ones. */
function mask(lacks: Layer<boolean>, at: string[], rules: Rules): string {
  const digits = at.map((address) => (lacks[address] ? 0 : 1));
  const rows = inRows(digits, rules.rows).map((row) => row.join(""));
  return digits.includes(0) ? rows.join("/") : "";
}

function targetText({ target, aim, aims, holes }: Drawing, at: string[], rules: Rules): string {
  const symbol = (value: number): string => rules.symbols[value % rules.symbols.length] ?? "";
  if (target === "uniform") return target;
  if (target === "value") {
    // A final point keeps a number from being read as a digit for each cell.
    return symbol(aim) === symbol(0) ? "" : symbol(aim).replace(/^\d\d+$/, "$&.");
  }
  const words = at.map((address) => {
    const own = aims[address] ?? aim;
    return holes[address] ? "_" : own === "any" ? "?" : symbol(own);
  });
  const lists = inRows(words, rules.rows).map((row) => `[${row.join(", ")}]`);
  return rules.form === "grid" || rules.form === "hex" ? `[${lists.join(", ")}]` : lists.join();
}

/** A cost for each button, as the setting has them. */
export function costsText(costs: readonly (number | null)[], rules: Rules): string {
  const rows = rules.wiring ? [costs] : inRows(costs, rules.rows);
  return rows.map((row) => row.join(" ")).join(" / ");
}

/** Makes a sheet from settings, with the board, masks, target and costs taken from a drawing. */
export function applyDrawing(sheet: Sheet, drawing: Drawing, settings: Settings): Sheet {
  const bare = without(settings, ["shape", "pressable", "target", "costs"]);
  const rules = ask("describe", { settings: bare });
  const at = addresses(rules);
  const costs = buttonAddresses(rules).map((address) => drawing.costs[address] ?? 1);
  const value = (address: string): number => (drawing.values[address] ?? 0) % rules.symbols.length;
  return {
    ...sheet,
    settings: patched(bare, {
      shape: mask(drawing.holes, at, rules),
      pressable: mask(drawing.fixed, at, rules),
      target: targetText(drawing, at, rules),
      costs: settings.costs && costsText(costs, rules),
    }),
    board: at.map((address) => (drawing.holes[address] ? 0 : value(address))),
    moves: [],
    par: null,
    closest: false,
    drawing,
  };
}
