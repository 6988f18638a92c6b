/** Which rules a pasted text is read under. The reading itself is the library's. */

import { NO_MASKS, patched } from "./edits";
import { ask } from "./engine";
import type { Pasted, Settings, Typing } from "./protocol";
import type { View } from "./sheet";

type Attempt = Pasted[] | Error;

/** The boards in a text. Unless `view` is null, those that bring no rules of their own take its. */
export function readBoards(text: string, typing: Typing, view: View | null): Pasted[] {
  const read = (settings: Settings): Attempt => {
    try {
      return ask("read", { settings: { ...settings, ...typing }, text });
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
  const noTarget = rules.target === "board" ? { target: "" } : {};
  const loose = read(patched(sheet.settings, { size: "", ...NO_MASKS, ...noTarget }));
  if (whole instanceof Error) return loose;
  if (loose instanceof Error) return whole;
  const fits = ({ settings }: Pasted): boolean =>
    ask("describe", { settings }).rows.join() === rules.rows.join();
  return loose.every(fits) ? whole : loose;
}
