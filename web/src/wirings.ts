/** Changes to the table of a wiring. */

import type { Wiring } from "./protocol";

export const NO_BUTTONS: Wiring = { cells: [], buttons: [] };

/** A, B, …, Z, then A1, B1 and so on. */
function letter(index: number): string {
  return String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || "");
}

/** Returns `length` distinct names. A missing or repeated one is replaced by the next free `nth`. */
export function distinctNames(
  names: readonly string[],
  length: number,
  nth: (index: number) => string,
): string[] {
  const used = new Set<string>();
  for (let index = 0; index < length; index++) {
    let name = names[index] ?? nth(index);
    for (let next = index; used.has(name); next++) name = nth(next);
    used.add(name);
  }
  return [...used];
}

/** A wiring with so many cells and buttons. A new button turns nothing. */
export function resized(wiring: Wiring, cells: number, buttons: number): Wiring {
  const names = wiring.buttons.map((button) => button.name);
  return {
    cells: distinctNames(wiring.cells, cells, letter),
    buttons: distinctNames(names, buttons, (index) => String(index + 1)).map((name, slot) => ({
      name,
      steps: Array.from({ length: cells }, (_, cell) => wiring.buttons[slot]?.steps[cell] ?? 0),
    })),
  };
}

/** Extends `top` with the cells and buttons of `below` that lie beyond its size. */
export function overlaid(top: Wiring, below: Wiring): Wiring {
  const over = <T>(upper: T[], lower: T[] = []): T[] => [...upper, ...lower.slice(upper.length)];
  const buttons = top.buttons.map(({ name, steps }, slot) => ({
    name,
    steps: over(steps, below.buttons[slot]?.steps),
  }));
  return { cells: over(top.cells, below.cells), buttons: over(buttons, below.buttons) };
}

export function withButton(
  wiring: Wiring,
  slot: number,
  change: Partial<Wiring["buttons"][number]>,
): Wiring {
  const buttons = wiring.buttons.map((old, at) => (at === slot ? { ...old, ...change } : old));
  return { ...wiring, buttons };
}

/** Names with commas between them, or else with spaces. A wiring's text has `_` for a name's space. */
export function cellNames(text: string): string[] {
  const names = text.split(text.includes(",") ? "," : /\s/).map((name) => name.trim());
  return names.filter(Boolean).map((name) => name.replace(/\s+/g, "_"));
}
