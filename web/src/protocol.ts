/** What the page may ask the engine. `../engine/src/lib.rs` has the same types in Rust. */

/** The flags that lay out a board and say which cells a press turns. */
export const LAYOUT_KEYS = [
  "size",
  "rule",
  "reach",
  "stencil",
  "stamp",
  "wiring",
  "matrix",
  "equations",
  "graph",
  "wrap",
] as const;

/** The command's puzzle flags, without their dashes. */
export const KEYS = [
  ...LAYOUT_KEYS,
  "mod",
  "turns",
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
export type Engine = "naive" | "sweep" | "direct";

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
  target: "value" | "uniform" | "board";
  /** A cell's `aim` is null if any value will do. */
  cells: { name: string; exists: boolean; aim: number | null }[];
  /** A button `fits` if it would exist but for `pressable`. Either all have a `cost`, or none. */
  buttons: { name: string; exists: boolean; fits: boolean; cost: number | null }[];
  wiring: Wiring | null;
  /** The settings in an unambiguous form, for “Copy command”. */
  flags: Settings;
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
  /** The places that a closest board leaves off their target. */
  wrong: number[];
  /** A weight for each cell. Empty if there is no witness. */
  witness: number[];
  reason: string | null;
}

export interface Pasted {
  settings: Settings;
  board: number[];
  columns: number | null;
  name: string | null;
  /** What the page left out of its rules to read it. The engine does not set this. */
  dropped?: string;
  /** Whether it carried its own puzzle, as a JSON object does. */
  record: boolean;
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
  reach: [{ settings: Settings; slot: number }, [place: number, steps: number][]];
  play: [{ settings: Settings; board: readonly number[]; moves: readonly Move[] }, Position];
  quickSearch: [Question, Answer];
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
