/** What the user has made, and what the engine says of it. */

import { ask } from "./engine";
import type { Move, Position, Rules, Settings } from "./protocol";

/** What a click on the board does, and the mode that offers it. */
export const TOOLS = {
  set: "solve",
  tick: "solve",
  press: "play",
  wiring: "edit",
  holes: "edit",
  buttons: "edit",
  target: "edit",
} as const;

export type Tool = keyof typeof TOOLS;
export type Mode = (typeof TOOLS)[Tool];

/** Everything that a link holds. An edit makes a new one. */
export interface Sheet {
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
}

/** A sheet that the engine has accepted. */
export interface View {
  readonly sheet: Sheet;
  readonly rules: Rules;
  /** After the moves. */
  readonly position: Position;
}

export function newSheet(settings: Settings, board: readonly number[]): Sheet {
  return { settings, board, moves: [], tool: "set", par: null, name: null, columns: null };
}

/** The tools that a mode has for a puzzle. */
export function toolsOf(mode: Mode, rules: Rules): [Tool, ...Tool[]] {
  if (mode === "solve") return ["set", "tick"];
  if (mode === "play") return ["press"];
  return rules.wiring ? ["wiring", "target"] : ["holes", "buttons", "target"];
}

/** Has the engine check a sheet, and throws its refusal. The view before saves some work. */
export function look(sheet: Sheet, before?: View): View {
  const { settings, board, moves, tool } = sheet;
  const rules = before?.sheet.settings === settings ? before.rules : ask("describe", { settings });
  const tools = toolsOf(TOOLS[tool], rules);
  return {
    sheet: tools.includes(tool) ? sheet : { ...sheet, tool: tools[0] },
    rules,
    position: ask("play", { settings, board, moves }),
  };
}

/** Whether the cells are lights, and not dials. */
export function hasLights(rules: Rules): boolean {
  return rules.symbols.join() === "0,1";
}

/** A value after some steps, forwards or backwards. */
export function turned(value: number, steps: number, rules: Rules): number {
  const modulus = rules.symbols.length;
  return (((value + steps) % modulus) + modulus) % modulus;
}

/** Splits a list with an item for each place into rows of these lengths. */
export function inRows<T>(items: readonly T[], lengths: readonly number[]): T[][] {
  let end = 0;
  return lengths.map((length) => items.slice(end, (end += length)));
}
