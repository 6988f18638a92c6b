/** What the page may ask the engine. `../engine/src/lib.rs` has the same types in Rust. */

/** The flags that each say which cells a press turns. */
export const PRESS_KEYS = [
  "rule",
  "stencil",
  "stamp",
  "wiring",
  "matrix",
  "equations",
  "graph",
] as const;

/** Those, and the others that lay out a board. */
export const LAYOUT_KEYS = ["size", ...PRESS_KEYS, "reach", "wrap"] as const;

/** The command's puzzle flags, without their dashes. */
export const KEYS = [
  ...LAYOUT_KEYS,
  "mod",
  "turns",
  "stops",
  "costs",
  "states",
  "shape",
  "pressable",
  "target",
] as const;

export type Key = (typeof KEYS)[number];
export type Settings = Readonly<Partial<Record<Key, string>>>;
/** Flags that describe a text, and not its puzzle. */
export type TextOptions = Readonly<Partial<Record<"on" | "ignore-keys", string>>>;
export type Move = readonly [slot: number, amount: number];
export type Engine = "naive" | "sweep" | "sliced" | "direct";

export interface Wiring {
  cells: string[];
  /** Each has a number of steps for every cell. */
  buttons: { name: string; steps: number[] }[];
}

export type Form = "grid" | "hex" | "ring" | "wiring";

export interface Rules {
  form: Form;
  /** The value of the setting `size`. */
  size: string;
  /** The number of places in each row. */
  rows: number[];
  /** One for each state. */
  symbols: string[];
  turns: "up" | "both" | "any";
  stops: boolean;
  target: "value" | "uniform" | "board";
  /** A cell's `aim` is null if any value will do. */
  cells: { name: string; exists: boolean; aim: number | null }[];
  /** A button `fits` if it would exist but for `pressable`. Either all have a `cost`, or none. */
  buttons: { name: string; exists: boolean; fits: boolean; cost: number | null }[];
  wiring: Wiring | null;
  /** The settings in an unambiguous form, for “Copy command”. */
  flags: Settings;
  /** The same for any two spellings of one puzzle. */
  canonical: string;
}

export function hasCosts(rules: Rules): boolean {
  return typeof rules.buttons[0]?.cost === "number";
}

/** Whether the cells are lights, and not dials. */
export function hasLights(rules: Rules): boolean {
  return rules.symbols.join() === "0,1";
}

export interface Position {
  board: number[];
  solved: boolean;
  /** The board as the command reads it. */
  text: string;
}

export interface Answer {
  status: "minimum" | "bound" | "unsolvable";
  count: number;
  /** Without costs, it is the count. */
  cost: number;
  /** A proved lower bound on the cost. */
  lowerBound: number;
  /** Signed, for each button. Empty if there is no solution. */
  presses: number[];
  /** With stops, the solution in order. */
  moves: Move[];
  /** The places that a closest board leaves off their target. */
  wrong: number[];
  /** A weight for each cell. Empty if there is no witness. */
  witness: number[];
  /** Why there is no solution, or why there is no proof. */
  reason: string | null;
}

export interface Pasted {
  settings: Settings;
  board: number[];
  columns: number | null;
  name: string | null;
  /** What the page left out of its rules to read it. The engine does not set this. */
  note?: string;
  /** Whether it says what a press does, and so is a whole puzzle. */
  hasOwnRules: boolean;
}

export interface Timing {
  /** The time for one board. */
  nanoseconds: number;
  backend: string;
  /** The first answers, which must be the same for every engine. */
  counts: (number | null)[];
}

export interface Question {
  settings: Settings;
  board: readonly number[];
  closest: boolean;
}

/** Each kind of request, and its reply. */
interface Calls {
  describe: [{ settings: Settings }, Rules];
  reach: [{ settings: Settings; slot: number }, number[]];
  play: [{ settings: Settings; board: readonly number[]; moves: readonly Move[] }, Position];
  trail: [{ settings: Settings; board: readonly number[]; moves: readonly Move[] }, number[][]];
  shuffle: [{ settings: Settings; seed: number }, number[]];
  quickSearch: [Question, Answer | null];
  search: [Question, Answer];
  level: [{ settings: Settings; par: number; seed: number }, number[]];
  read: [{ settings: Settings & TextOptions; text: string }, Pasted[]];
  validateSettings: [{ settings: Settings }, Settings];
  wiringText: [{ wiring: Wiring }, string];
  time: [{ engine: Engine }, Timing];
}

export type Kind = keyof Calls;
export type Request<K extends Kind> = Calls[K][0];
export type Reply<K extends Kind> = Calls[K][1];

export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
}

/** A string is the best answer so far, in JSON. */
export type FromWorker = string | { reply: string } | { refusal: string };
