/** Changes to the table of a wiring. */

import type { Wiring } from "./protocol";

/** A, B, …, Z, then A1, B1 and so on. */
function letter(index: number): string {
  return String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || "");
}

/** The names cut to a length, or made up to it with unused ones. */
function fitted(names: string[], length: number, nth: (index: number) => string): string[] {
  const kept = new Set(names.slice(0, length));
  for (let index = kept.size; kept.size < length; index++) kept.add(nth(index));
  return [...kept];
}

/** A wiring with so many cells and buttons. A new button turns the cell of its own number. */
export function resized(wiring: Wiring, cells: number, buttons: number): Wiring {
  const names = wiring.buttons.map((button) => button.name);
  return {
    cells: fitted(wiring.cells, cells, letter),
    buttons: fitted(names, buttons, (index) => String(index + 1)).map((name, slot) => {
      const steps = wiring.buttons[slot]?.steps;
      const step = (cell: number): number => (steps ? (steps[cell] ?? 0) : Number(cell === slot));
      return { name, steps: Array.from({ length: cells }, (_, cell) => step(cell)) };
    }),
  };
}

export function withButton(
  wiring: Wiring,
  slot: number,
  change: Partial<Wiring["buttons"][number]>,
): Wiring {
  const buttons = wiring.buttons.map((old, at) => (at === slot ? { ...old, ...change } : old));
  return { ...wiring, buttons };
}
