/** Puzzles with end stops: which of them are drawn as plates, and their steps in words. */

import type { Move, Rules } from "./protocol";
import { amountText } from "./words";

/** With more states than this, the holes of a track would be too small to tap. */
const MAX_HOLES: number = 12;

/** Whether each dial is drawn as a track, with a pin in one of its holes. */
export function hasTracks({ stops, wiring, symbols }: Rules): boolean {
  return stops && wiring !== null && symbols.length <= MAX_HOLES;
}

/** Whether each track is a plate: it has a button of its own name, which moves it by one hole. */
export function hasPlates(rules: Rules): boolean {
  const { cells = [], buttons = [] } = rules.wiring ?? {};
  const isOwn = (name: string, at: number): boolean =>
    buttons[at]?.name === name && buttons[at].steps[at] === 1;
  return hasTracks(rules) && cells.length === buttons.length && cells.every(isOwn);
}

/** "plate 3", or a name that is a word as it is. */
export function plateName(name: string): string {
  return /^\d+$/.test(name) ? `plate ${name}` : name;
}

/** "plate 3: left 2", where left is the way that its pin goes; or "lever: back 2 times". */
export function stepText([slot, amount]: Move, rules: Rules): string {
  const name = rules.buttons[slot]?.name ?? "";
  if (!hasPlates(rules)) return `${name}: ${amountText(amount, rules)}`;
  return `${plateName(name)}: ${amount < 0 ? "left" : "right"} ${Math.abs(amount)}`;
}
