/**
 * The fewest presses that solve a toggle puzzle such as Lights Out, proved.
 *
 * ```js
 * import { solve } from "douse";
 * (await solve("010/111/010")).count; // 1
 * ```
 *
 * @module
 */

import { Game } from "../generated/engine.js";
import { start } from "../src/engine";

/** A state's number or name, or null for a hole. */
export type Cell = number | string | boolean | null;
/** Rows for a grid or a hexagon, and one flat list for a ring or a wiring. */
export type Shaped<T> = T[] | T[][];
/** Text in any form that the command reads, or cells. Typed arrays will do for lists. */
export type Board = string | ArrayLike<Cell> | readonly ArrayLike<Cell>[];

/** Some steps of one button in one direction. Buttons count from 0, along the rows. */
export type Run = [button: number, amount: number];

/** The rules of a puzzle: the keys of the command's JSON. */
export interface Settings {
  preset?: "safe" | "lights-out" | "mini" | "lights-out-2000" | "alien-tiles" | "plates";
  size?: number | string | readonly [rows: number, columns: number];
  rule?: "plus" | "x" | "block" | "rowcol" | "knight" | "hex" | "ring";
  reach?: number;
  stencil?: Board;
  stamp?: Board;
  wiring?: string;
  buttons?: readonly ArrayLike<number>[];
  /** A row for each button, and a column for each cell. */
  matrix?: string | readonly ArrayLike<number>[];
  /** The matrix A of Ax = b: a row for each cell, and a column for each button. */
  equations?: string | readonly ArrayLike<number>[];
  graph?: string | readonly (readonly [number | string, number | string])[];
  wrap?: boolean;
  mod?: number;
  turns?: "up" | "both" | "any";
  /** Dials do not wrap round, so the answer has its `moves` in order. */
  stops?: boolean;
  costs?: Board;
  states?: string | readonly string[];
  on?: string;
  shape?: Board;
  pressable?: Board;
  target?: number | Board;
  "ignore-keys"?: string | readonly string[];
}

/** A board with its rules, as `douse generate --json` writes it. Its keys override any others. */
export interface Level extends Settings {
  board: Board;
  name?: string;
  par?: number;
  presses?: Shaped<number>;
  /** With `stops`, the solution that it claims. */
  moves?: readonly Readonly<Run>[];
}

/** How to search. */
export interface Search {
  /** In seconds; 60 unless it is given, and 0 for no limit. When it runs out, the status is `bound`. */
  timeLimit?: number;
  /** Leave the fewest cells off their target, and then take the fewest moves. */
  closest?: boolean;
}

export interface Options extends Settings, Search {
  /** @deprecated It is never called. Input with two meanings is an error. */
  onNote?: (note: string) => void;
}

/** A count is the least only if the status is `minimum`. */
export type Status = "minimum" | "bound" | "unsolvable";

/** What `douse solve --json` prints. */
export interface Answer {
  name?: string;
  status: Status;
  /** Under `closest`, the cells that stay wrong. */
  left?: number;
  count: number | null;
  /** If the buttons have costs. */
  cost?: number | null;
  lower_bound?: number;
  left_lower_bound?: number;
  /** The value that every cell ends at, if the target is `uniform`. */
  target?: number | null;
  presses: Shaped<number> | null;
  /** The weights of the cells that prove a board unsolvable. */
  witness?: Shaped<number> | null;
  /** With `stops`, the solution in order. `presses` is then each button's net amount. */
  moves?: Run[] | null;
  /** With `stops`, why there is no solution. */
  reason?: "no_whole_turns" | "hits_a_stop";
  /** With `stops`, it is there only if the runs are not proved fewest. */
  fewest_runs?: false;
}

export interface Check {
  check: "ok" | "unsolvable" | "wrong_par" | "wrong_presses" | "unproved";
  name: string | null;
  /** As the level states it. */
  par: number | null;
  status: Status;
  /** The best that was found. If the buttons have costs, there is `cost` in its place. */
  count?: number | null;
  cost?: number | null;
}

export interface Move {
  /** From 0, along the rows. */
  button: number;
  /** Such as `r2c3`. */
  name: string;
  /** It is negative for a turn backwards. */
  amount: number;
}

export interface Hint {
  status: Status;
  /** The moves that the best way takes, with this one. */
  count: number | null;
  /** Null if the board is solved, or cannot be. */
  move: Move | null;
}

/** A puzzle that `prepare` has made ready. Each call takes a board of it, and returns at once. */
export interface Puzzle {
  solve(board: Board, search?: Search): Answer;
  /** A move on a shortest way from a board. */
  hint(board: Board, search?: Search): Hint;
  /** The board after a button has turned, by one step unless an amount is given. It throws at a stop. */
  press(board: Board, button: number, amount?: number): Shaped<Cell>;
  isSolved(board: Board): boolean;
}

/** Whatever douse refuses. The message names the cause, and the place if there is one. */
export class DouseError extends Error {
  override name: string = "DouseError";
}

/** `assemble.ts` fills it in. */
declare const PACKAGE_VERSION: string;

/** The version of douse, such as "1.2.3". */
export const VERSION: string = PACKAGE_VERSION;

const DEFAULT_SECONDS: number = 60;

let started: Promise<unknown> | undefined;

/** Does some work, and throws any fault in it as a `DouseError`. */
function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof DouseError || !(cause instanceof Error)) throw cause;
    const isTrap = cause instanceof WebAssembly.RuntimeError;
    throw new DouseError(isTrap ? "the engine ran out of memory" : cause.message, { cause });
  }
}

/** As `JSON.stringify`, which alone would write `NaN` or a gap in a row as null, and so as a hole. */
function toJson(whole: unknown): string {
  return JSON.stringify(whole, function (this: unknown, key: string, value: unknown): unknown {
    // `value` has been through `toJSON`, which makes an object of a Node `Buffer`.
    const given = (this as Record<string, unknown>)[key];
    if (ArrayBuffer.isView(given)) return Array.from(given as Uint8Array);
    if (typeof value === "bigint") return Number(value);
    const isLost =
      typeof value === "number"
        ? !Number.isFinite(value)
        : value === undefined
          ? Array.isArray(this)
          : typeof value === "function" || typeof value === "symbol";
    const place = Array.isArray(this) ? `item ${key} of a list` : `\`${key}\``;
    if (isLost)
      throw new DouseError(`${place} is ${typeof value === "number" ? value : typeof value}`);
    return value;
  });
}

function isList(value: unknown): value is Exclude<Board, string> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function isLevel(value: unknown): value is Level {
  return typeof value === "object" && value !== null && "board" in value;
}

/** A board or a level, as text for the engine's reader. */
function textOf(input: Board | Level): string {
  if (typeof input === "string") return input;
  if (isLevel(input)) return toJson(input);
  if (isList(input)) return toJson({ board: input });
  throw new DouseError("expected text, an array of cells, or a level with a `board`");
}

function searchOf(search: Search): [seconds: number, closest: boolean] {
  const { timeLimit = DEFAULT_SECONDS, closest = false, ...others } = search;
  const [other] = Object.keys(others);
  if (other) throw new DouseError(`\`${other}\` is no option of a search; give it to \`prepare\``);
  if (typeof timeLimit !== "number" || !(timeLimit >= 0)) {
    throw new DouseError("`timeLimit` is a number of seconds, such as 0.5, or 0 for no limit");
  }
  if (typeof closest !== "boolean") throw new DouseError("`closest` is true or false");
  return [timeLimit, closest];
}

/** Starts the engine, reads the input and the settings into a game, and calls `use` with it. */
async function withGame<T>(
  input: [Board | Level] | [],
  options: Options,
  use: (game: Game, search: Search) => T,
): Promise<T> {
  await (started ??= start());
  const { timeLimit, closest, ...settings } = options;
  delete settings.onNote;
  const game = guarded(() => new Game(toJson(settings), input.map(textOf)[0]));
  return guarded(() => use(game, { timeLimit, closest }));
}

/** Gets one reply from a game, and then frees the game. */
function replyAndFree<T>(game: Game, reply: () => string): T {
  const json = reply();
  game.free();
  return JSON.parse(json) as T;
}

/** Finds the fewest presses for one board. Unless the settings give a size, the board does. */
export function solve(input: Board | Level, options: Options = {}): Promise<Answer> {
  return withGame([input], options, (game, search) =>
    replyAndFree(game, () => game.solve(...searchOf(search))),
  );
}

/** Checks that a level is solvable, and that its `par` and `presses`, if it has them, are right. */
export function check(level: Level | string, options: Options = {}): Promise<Check> {
  return withGame([level], options, (game, search) => {
    const [seconds, closest] = searchOf(search);
    if (closest) throw new DouseError("a level is not checked under `closest`");
    return replyAndFree(game, () => game.check(seconds));
  });
}

function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isInteger(value) && value >= least && value < 2 ** 31) return value;
  throw new DouseError(`\`${name}\` cannot be ${String(value)}`);
}

/**
 * Prepares the puzzle of some settings, a level or a board, for many boards. The options of a search that
 * are given here hold for every call that does not give its own.
 */
export function prepare(rules: Board | Level | Options, options: Options = {}): Promise<Puzzle> {
  const isInput = typeof rules === "string" || isList(rules) || isLevel(rules);
  const all: Options = isInput ? options : { ...options, ...rules };
  return withGame(isInput ? [rules] : [], all, (game, usual) => {
    if (all.on ?? (isLevel(rules) && rules.on)) {
      throw new DouseError("a prepared puzzle takes no `on`; name both symbols in `states`");
    }
    searchOf(usual);
    function onBoard<T>(board: Board, work: () => T): T {
      return guarded(() => {
        if (typeof board !== "string" && !isList(board)) {
          throw new DouseError("expected text or an array of cells; of a level, give its `board`");
        }
        game.set(typeof board === "string" ? board : toJson(board));
        return work();
      });
    }
    const asked = (search?: Search): [number, boolean] => searchOf({ ...usual, ...search });
    return {
      solve: (board, search) =>
        onBoard(board, () => JSON.parse(game.solve(...asked(search))) as Answer),
      hint: (board, search) =>
        onBoard(board, () => JSON.parse(game.hint(...asked(search))) as Hint),
      press: (board, button, amount = 1) =>
        onBoard(board, () => {
          const turn = [
            wholeNumber("button", button, 0),
            wholeNumber("amount", amount, -(2 ** 31)),
          ] as const;
          return (JSON.parse(game.press(...turn)) as { board: Shaped<Cell> }).board;
        }),
      isSolved: (board) => onBoard(board, () => game.is_solved()),
    };
  });
}
