/**
 * The page's two main types. A `Sheet` is the document: a puzzle, a board and the moves made on it.
 * A `View` is a sheet together with what the engine has computed from it.
 */

import { BLANK, type Drawing } from "./drawing";
import { ask } from "./engine";
import { hasPlates, hasTracks } from "./lock";
import type { Move, Position, Rules, Settings } from "./protocol";

/** What a click on the board does, and the mode that offers it. */
export const TOOLS = {
  set: "set",
  tick: "solve",
  press: "play",
  wiring: "edit",
  holes: "edit",
  buttons: "edit",
  target: "edit",
} as const;

export type Tool = keyof typeof TOOLS;
export type Mode = (typeof TOOLS)[Tool];

/** Everything that a link holds. */
export interface Linked {
  readonly settings: Settings;
  /** Before the moves. */
  readonly board: readonly number[];
  readonly moves: readonly Move[];
  readonly tool: Tool;
  /** The minimum of `board`, if it was made as a level. */
  readonly par: number | null;
  readonly name: string | null;
  /** The width at which a wiring's cells are drawn as a rectangle. */
  readonly columns: number | null;
  /** Whether the closest board is asked for. */
  readonly closest: boolean;
}

/** An edit makes a new one. Undo brings back all of it but the tool. */
export interface Sheet extends Linked {
  readonly drawing: Drawing;
  /** The button of a wiring that is being edited. */
  readonly selected: number;
}

/** A sheet that the engine has accepted. */
export interface View {
  readonly sheet: Sheet;
  readonly rules: Rules;
  /** After the moves. */
  readonly position: Position;
}

export function newSheet(settings: Settings, board: readonly number[]): Sheet {
  const unused = { moves: [], par: null, name: null, columns: null, closest: false };
  return { settings, board, ...unused, tool: "tick", drawing: BLANK, selected: 0 };
}

/** Whether a game has begun and is not over. */
export function isMidGame({ sheet, position }: View): boolean {
  return (sheet.moves.length > 0 || sheet.par !== null) && !position.solved;
}

/** The tools that a mode has for a puzzle. */
export function toolsOf(mode: Mode, rules: Rules): [Tool, ...Tool[]] {
  if (mode === "set") return ["set"];
  if (mode === "solve") return ["tick"];
  if (mode === "play") return ["press"];
  return rules.wiring ? ["wiring", "target"] : ["holes", "buttons", "target"];
}

/** Computes a sheet's view, or throws the engine's error. It reuses the rules of `before` if it can. */
export function viewOf(sheet: Sheet, before?: View): View {
  const { settings, board, moves, tool } = sheet;
  const rules = before?.sheet.settings === settings ? before.rules : ask("describe", { settings });
  const tools = toolsOf(TOOLS[tool], rules);
  const selected = Math.min(sheet.selected, rules.buttons.length - 1);
  return {
    sheet: { ...sheet, tool: tools.includes(tool) ? tool : tools[0], selected },
    rules,
    position: ask("play", { settings, board, moves }),
  };
}

/** A sheet as it is first shown: a game in Play, a board with nothing to solve in Set board, and any other with its answer. */
export function opened(sheet: Sheet): Sheet {
  if (sheet.tool === "press") return sheet;
  const isBlank = viewOf(sheet).position.solved && sheet.moves.length === 0;
  return { ...sheet, tool: isBlank ? "set" : "tick" };
}

/** Whether a click backwards differs from a plain one. */
export function hasDirection({ sheet: { tool }, rules }: View): boolean {
  if (hasTracks(rules)) return tool === "press" && rules.turns !== "up" && !hasPlates(rules);
  if (tool === "wiring" || tool === "target") return true;
  const turns = tool === "set" || (tool === "press" && rules.turns !== "up");
  return turns && (rules.symbols.length > 2 || (rules.stops && tool === "press"));
}

/** A value after some steps, forwards or backwards. */
export function turned(value: number, steps: number, rules: Rules): number {
  const modulus = rules.symbols.length;
  return (((value + steps) % modulus) + modulus) % modulus;
}
