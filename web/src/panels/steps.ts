/** The answer of a puzzle with stops, as numbered steps; and the controls for entering a lock. */

import { plannedMove } from "../answers";
import { make, part, setEnabled, setText } from "../dom";
import { withPlates, withoutLinks } from "../edits";
import { ask } from "../engine";
import { hasPlates, stepText } from "../lock";
import type { Store } from "../store";
import { counted, sentence } from "../words";

/** Only this many steps on each side of the present one are listed. */
const MAX_LISTED: number = 200;

/** The steps that have been taken, and then the rest of the answer, each with the dials after it. */
function items({ view: { sheet, rules }, answers }: Store): HTMLLIElement[] {
  const { settings, board } = sheet;
  const done = sheet.moves.length;
  const moves = [...sheet.moves, ...(answers.best?.moves ?? []).slice(0, MAX_LISTED)];
  const trail = ask("trail", { settings, board, moves });
  const first = Math.max(0, done - MAX_LISTED);
  return moves.slice(first).map((move, offset) => {
    const index = first + offset;
    const dials = (trail[index] ?? []).map((value, place) =>
      rules.cells[place]?.exists ? rules.symbols[value] : "_",
    );
    const text = sentence(stepText(move, rules)).slice(0, -1);
    const item = make(
      "li",
      index < done ? "done" : "",
      make("span", "", text),
      " ",
      make("span", "dials", dials.join(" ")),
    );
    item.value = index + 1;
    if (index === done) item.setAttribute("aria-current", "step");
    return item;
  });
}

export function mountSteps(store: Store): void {
  const resize = (more: number): void => {
    const plates = store.view.rules.cells.length + more;
    if (plates > 0) store.change(withPlates(store.view, plates));
  };
  part("back").onclick = () =>
    store.act(() =>
      store.change({ ...store.view.sheet, moves: store.view.sheet.moves.slice(0, -1) }),
    );
  part("fewer-plates").onclick = () => store.act(() => resize(-1));
  part("more-plates").onclick = () => store.act(() => resize(1));
  part("own-lock").onclick = () =>
    store.act(() => store.change({ ...withoutLinks(store.view), tool: "wiring", selected: 0 }));

  store.watch(() => {
    const { view, answers } = store;
    const { sheet, rules } = view;
    const isStepping = rules.stops && sheet.tool === "tick";
    document.body.classList.toggle("stepping", isStepping);
    setEnabled(part("back"), sheet.moves.length > 0);
    part("order").hidden =
      !isStepping || (sheet.moves.length === 0 && !plannedMove(answers.best, view));
    part("steps").replaceChildren(...(isStepping ? items(store) : []));

    part("own-lock").hidden = !hasPlates(rules) || sheet.tool !== "tick";
    part("plates").hidden = !hasPlates(rules) || (sheet.tool !== "wiring" && sheet.tool !== "set");
    setText(part("plate-count"), counted(rules.cells.length, "plate", "plates"));
  });
}
