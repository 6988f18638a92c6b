/** What a link does not hold, kept in the browser's tab so that reloading loses nothing. */

import { History, type Step } from "./history";
import type { Sheet } from "./sheet";

/** Change it whenever `Stored` does. */
const KEY: string = "douse session 2";

/** The controls that Undo leaves alone. */
export interface Switches {
  /** Whether a plain click turns backwards. It is cleared when the mode changes. */
  backwards: boolean;
  /** The par for new levels, as it was typed. */
  par: string;
}

export interface Session {
  /** The address when the page was left, unless it did not open. It may lag behind the history. */
  address: string | null;
  history: History;
  switches: Switches;
}

/** A step, with only those parts of its sheet that differ from the step next to it. */
type Change = Omit<Step, "sheet"> & { sheet: Partial<Sheet> };

interface Stored extends Omit<Session, "history"> {
  present: Step;
  /** Both lists start with the step that is next to the present. */
  past: Change[];
  future: Change[];
}

function packed(steps: Step[], present: Step, most: number): Change[] {
  const nearest = steps.slice(Math.max(0, steps.length - most)).reverse();
  return nearest.map(({ sheet, found }, index) => {
    const neighbour = (nearest[index - 1] ?? present).sheet;
    const differs = ([key, part]: [string, unknown]): boolean =>
      part !== neighbour[key as keyof Sheet];
    return { sheet: Object.fromEntries(Object.entries(sheet).filter(differs)), found };
  });
}

function unpacked(changes: Change[], present: Step): Step[] {
  let { sheet } = present;
  const step = (change: Change): Step => ({
    sheet: (sheet = { ...sheet, ...change.sheet }),
    found: change.found,
  });
  return changes.map(step).reverse();
}

/** Saves as many steps as the browser has room for, which is none if it forbids storage. */
export function save({ history, ...rest }: Session): void {
  const { present } = history;
  for (let most = history.steps.length; most > 0; most >>= 1) {
    const past = packed(history.past, present, most - 1);
    const future = packed(history.future, present, most - 1);
    const stored: Stored = { ...rest, present, past, future };
    try {
      return sessionStorage.setItem(KEY, JSON.stringify(stored));
    } catch {
      // Half as many may fit.
    }
  }
}

export function load(): Session | null {
  try {
    const { present, past, future, ...rest } = JSON.parse(
      sessionStorage.getItem(KEY) ?? "",
    ) as Stored;
    const history = new History(present, unpacked(past, present), unpacked(future, present));
    return { ...rest, history };
  } catch {
    return null;
  }
}
