/** What a click on a cell or a button does, for each tool. `step` is 1, or -1 for backwards. */

import { plannedMove } from "./answers";
import { withAim, withToggled, withValue, withWiring } from "./edits";
import { ask } from "./engine";
import { hasPlates, plateName } from "./lock";
import type { Move } from "./protocol";
import { turned } from "./sheet";
import type { Store } from "./store";
import { withButton } from "./wirings";

export function clickCell(store: Store, place: number, step: number): void {
  const { view } = store;
  const { sheet, rules, position } = view;
  const [cell, button] = [rules.cells[place], rules.buttons[place]];
  if (!cell) return;
  const presses = sheet.tool === "tick" || sheet.tool === "press";
  if (sheet.tool === "holes") return store.change(withToggled(view, "holes", place));
  // A stamp's button may be at a hole.
  const isOfButton = (presses || sheet.tool === "buttons") && button?.fits;
  if (!cell.exists && !isOfButton) return store.say(`${cell.name} is a hole`);

  switch (sheet.tool) {
    case "set":
      return store.change(withValue(view, place, turned(position.board[place] ?? 0, step, rules)));
    case "tick":
    case "press":
      if (rules.wiring)
        return store.say(
          "this puzzle's buttons are below its cells; to change a cell, choose Set board",
        );
      return clickButton(store, place, step);
    case "buttons":
      if (!button?.fits) return store.say(`the stamp does not fit at ${cell.name}`);
      return store.change(withToggled(view, "fixed", place));
    case "target": {
      // The aims go round the states, and then "any".
      const aims = [...rules.symbols.keys(), "any" as const];
      const shown = cell.aim ?? "any";
      const aim = aims.at((aims.indexOf(shown) + step) % aims.length) ?? "any";
      return store.changeAim(() => withAim(view, place, aim));
    }
    case "wiring":
      return setLink(
        store,
        place,
        (rules.wiring?.buttons[sheet.selected]?.steps[place] ?? 0) + step,
      );
  }
}

/** Sets how far the selected button turns a cell. Steps stay as clicked, at any modulus. */
export function setLink(store: Store, place: number, turn: number): void {
  const { view } = store;
  const { selected } = view.sheet;
  const { wiring } = view.rules;
  const old = wiring?.buttons[selected]?.steps;
  if (!wiring || !old) return;
  const steps = old.with(place, turn);
  store.change(withWiring(view, withButton(wiring, selected, { steps })));
}

function tick(store: Store, slot: number, name: string, step: number): void {
  const {
    view,
    answers: { best },
  } = store;
  const move = plannedMove(best, view, slot);
  // A plate has an arrow for each direction.
  if (move && (!hasPlates(view.rules) || move[1] * step > 0)) return store.move(move);
  let why =
    view.rules.stops && best?.moves.length ? "that is not the next step" : `${name} needs no press`;
  if (!best) why = "there is no answer to tick yet";
  if (best?.status === "unsolvable") why = "there is no solution, so nothing to tick";
  store.say(`${why}; to change the cells, choose Set board`);
}

/** Plays one step. The engine words a refusal by that step, and not by the run that it would join. */
function play(store: Store, move: Move): void {
  const { sheet, rules, position } = store.view;
  const [slot, step] = move;
  try {
    if (rules.stops)
      ask("play", { settings: sheet.settings, board: position.board, moves: [move] });
  } catch (cause) {
    if (!hasPlates(rules) || (step < 0 && rules.turns === "up")) throw cause;
    const plate = plateName(rules.buttons[slot]?.name ?? "");
    throw new Error(
      `${plate} cannot go ${step < 0 ? "left" : "right"}: that would take a pin past its stop`,
      { cause },
    );
  }
  store.move(move);
}

export function clickButton(store: Store, slot: number, step: number): void {
  const { sheet, rules } = store.view;
  const button = rules.buttons[slot];
  if (!button) return;
  if (!button.exists) return store.say(`${button.name} has no button`);

  switch (sheet.tool) {
    case "press":
      return play(store, [slot, step]);
    case "tick":
      return tick(store, slot, button.name, step);
    default:
      store.pick("wiring", slot);
  }
}
