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

/**
 * For each cell of a wiring after its cells are renamed, the index that it had, or -1 if it is new. The first
 * `shown` of the `old` names were on show. Those that are left out come last, so that they can be brought back.
 */
export function newOrder(
  old: readonly string[],
  shown: number,
  names: readonly string[],
): number[] {
  const order = names.map((name) => old.indexOf(name));
  const gone = [...old.keys()].filter((index) => index < shown && !order.includes(index));
  const added = [...order.keys()].filter((index) => order[index] === -1);
  // As many new names as old ones is a renaming. Otherwise a name is renamed only if it stays in its place.
  added.forEach(
    (to, nth) =>
      (order[to] = added.length === gone.length ? (gone[nth] ?? -1) : gone.includes(to) ? to : -1),
  );
  return [...order, ...[...old.keys()].filter((index) => !order.includes(index))];
}

/** Names with commas between them, or else with spaces. A wiring's text has `_` for a name's space. */
export function cellNames(text: string): string[] {
  const names = text.split(text.includes(",") ? "," : /\s/).map((name) => name.trim());
  return names.filter(Boolean).map((name) => name.replace(/\s+/g, "_"));
}
