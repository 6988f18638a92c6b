/** Decides which of the page's rules apply to a pasted text. The library does the parsing. */

import { ask } from "./engine";
import type { Key, Pasted, Rules, Settings, TextOptions } from "./protocol";
import { without } from "./settings";
import type { View } from "./sheet";

const OWN_OUTLINE: string =
  "the board has an outline of its own, so the page's holes, missing buttons, target pattern and costs were left out";
const OWN_FORM: string =
  "the text is a grid, so a press now reaches a cell and its four neighbours";

type Attempt = Pasted[] | Error;
type Read = (settings: Settings) => Attempt;

/**
 * Reads the boards in a text. A level that says what a press does keeps its own rules. Any other takes
 * those of `view`, if there is one, as the command's flags would be taken.
 */
export function readBoards(text: string, textOptions: TextOptions, view: View | null): Pasted[] {
  const read: Read = (settings) => {
    try {
      return ask("read", { settings: { ...settings, ...textOptions }, text });
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error));
    }
  };
  const alone = read({});
  const levels = alone instanceof Error ? [] : alone;
  const areWhole = levels.length > 0 && levels.every((board) => board.hasOwnRules);
  const boards = !view || areWhole ? alone : underRules(view, read);
  if (boards instanceof Error) throw boards;
  return boards.map((board, index) => (board.hasOwnRules && levels[index]) || board);
}

function rulesOf({ settings }: Pasted): Rules {
  return ask("describe", { settings });
}

function outline({ rows, cells }: Rules): string {
  return JSON.stringify([rows, cells.map((cell) => cell.exists)]);
}

function noted(boards: Pasted[], note: string): Pasted[] {
  return boards.map((board) => ({ ...board, note }));
}

/** A board always brings its own size and holes. If they are the page's, it takes all the page's rules. */
function underRules({ sheet: { settings }, rules }: View, read: Read): Attempt {
  const whole = read(settings);
  if (rules.wiring) return whole;
  const sized: Key[] = ["shape", "pressable", "costs"];
  if (rules.target === "board") sized.push("target");
  const loose = read(without(settings, ["size", ...sized]));

  // A ring would take the rows of a grid as one long row, and a hexagon would refuse them.
  if (rules.form === "ring" || (rules.form === "hex" && loose instanceof Error)) {
    const grid = read(without(settings, ["size", "rule", "reach", ...sized]));
    const isGrid = ({ rows }: Rules): boolean => rows.length > 1 && (rows[0] ?? 0) > 1;
    if (!(grid instanceof Error) && grid.map(rulesOf).every(isGrid)) return noted(grid, OWN_FORM);
  }

  // A board on one line shows no size, so it has the page's.
  const own =
    loose instanceof Error ? read({ ...without(settings, sized), size: rules.size }) : loose;
  if (own instanceof Error)
    return whole instanceof Error && loose instanceof Error ? miscounted(loose, rules) : whole;
  if (!(whole instanceof Error) && own.every((board) => outline(rulesOf(board)) === outline(rules)))
    return whole;
  return noted(own, sized.some((key) => settings[key]) ? OWN_OUTLINE : "");
}

/** One line of nearly as many cells as the page's board is that board mistyped, and not a board of one row. */
function miscounted(error: Error, { cells }: Rules): Error {
  const typed = Number(/“Rows: 1” and “Columns: (\d+)”/.exec(error.message)?.[1]);
  if (!(Math.abs(typed - cells.length) <= Math.max(1, cells.length / 10))) return error;
  return new Error(
    `the text has ${typed} cells, but the page's board has ${cells.length}; look for a missing or an extra one`,
  );
}
