/** Decides which of the page's rules apply to a pasted text. The library does the parsing. */

import { ask } from "./engine";
import type { Key, Pasted, Settings, TextOptions } from "./protocol";
import { without } from "./settings";
import type { View } from "./sheet";

const DROPPED: string =
  "the board has an outline of its own, so the page's holes, missing buttons, target pattern and costs were left out";

type Attempt = Pasted[] | Error;

/** Reads the boards in a text. Those with no rules of their own take the rules of `view`, if any. */
export function readBoards(text: string, textOptions: TextOptions, view: View | null): Pasted[] {
  const read = (settings: Settings): Attempt => {
    try {
      return ask("read", { settings: { ...settings, ...textOptions }, text });
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error));
    }
  };
  const alone = read({});
  const hasOwnRules = !(alone instanceof Error) && alone.every((board) => board.record);
  const boards = !view || hasOwnRules ? alone : underRules(view, read);
  if (boards instanceof Error) throw boards;
  return boards;
}

/** A board of the page's size takes all its rules. One of another size brings its own outline. */
function underRules({ sheet, rules }: View, read: (settings: Settings) => Attempt): Attempt {
  const whole = read(sheet.settings);
  if (rules.wiring) return whole;
  const sized: Key[] = ["shape", "pressable", "costs"];
  if (rules.target === "board") sized.push("target");
  const loose = read(without(sheet.settings, ["size", ...sized]));
  if (loose instanceof Error) return whole instanceof Error ? loose : whole;
  const fits = ({ settings }: Pasted): boolean =>
    ask("describe", { settings }).rows.join() === rules.rows.join();
  if (!(whole instanceof Error) && loose.every(fits)) return whole;
  const dropped = sized.some((key) => sheet.settings[key]) ? DROPPED : "";
  return loose.map((board) => ({ ...board, dropped }));
}
