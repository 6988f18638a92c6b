/**
 * Everything that the user has drawn, whether or not the present puzzle shows it.
 *
 * A smaller size, a hole, fewer states or another rule can each hide something. The drawing keeps
 * it, by coordinates that do not depend on the size, so that it comes back when the edit is reversed.
 */

import type { Form, Rules, Settings, Wiring } from "./protocol";
import { NO_BUTTONS } from "./wirings";

/** A value for each cell or button, keyed by the strings that `addresses` gives. */
export type Layer<T> = Readonly<Record<string, T>>;

export interface Drawing {
  readonly values: Layer<number>;
  readonly holes: Layer<boolean>;
  /** The cells whose buttons were taken away. */
  readonly fixed: Layer<boolean>;
  readonly aims: Layer<number | "any">;
  readonly costs: Layer<number>;
  readonly target: Rules["target"];
  /** The last value that every cell had to reach. */
  readonly aim: number;
  /** The last settings of each form of board. */
  readonly forms: Partial<Record<Form, Settings>>;
  /** The last stencil and stamp. */
  readonly patterns: Settings;
  readonly wiring: Wiring;
  readonly stateNames: readonly string[];
}

export const BLANK: Drawing = {
  values: {},
  holes: {},
  fixed: {},
  aims: {},
  costs: {},
  target: "value",
  aim: 0,
  forms: {},
  patterns: {},
  wiring: NO_BUTTONS,
  stateNames: [],
};

/** Splits a list with an item for each place into rows of these lengths. */
export function inRows<T>(items: readonly T[], lengths: readonly number[]): T[][] {
  let end = 0;
  return lengths.map((length) => items.slice(end, (end += length)));
}

/**
 * For each place, a name that no change of size alters. A hexagon's are axial coordinates from its
 * centre, so that its cells keep their neighbours.
 */
export function addresses({ form, rows }: Rules): string[] {
  const radius = form === "hex" ? (rows.length - 1) / 2 : 0;
  return rows.flatMap((length, row) => {
    const first = -Math.min(row, radius);
    return Array.from({ length }, (_, column) => `${form} ${row - radius},${first + column}`);
  });
}

export function buttonAddresses(rules: Rules): string[] {
  return rules.wiring ? rules.buttons.map((_, slot) => `wiring ${slot}`) : addresses(rules);
}

/** Copies a layer without its entries for one form of board. */
export function erased<T>(layer: Layer<T>, form: Form): Layer<T> {
  return Object.fromEntries(Object.entries(layer).filter(([at]) => !at.startsWith(form)));
}
