/** What a click on a cell or a button does, for each tool. `step` is 1, or -1 for backwards. */

import { plannedMove } from "./answers";
import { withAim, withToggled, withValue, withWiring } from "./edits";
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
      if (rules.wiring) return store.say("this puzzle's buttons are below its cells");
      return clickButton(store, place, step);
    case "buttons":
      if (!button?.fits) return store.say(`the stamp does not fit at ${cell.name}`);
      return store.change(withToggled(view, "fixed", place));
    case "target": {
      // The aims go round the states, and then "any".
      const aims = [...rules.symbols.keys(), "any" as const];
      const shown = cell.aim ?? "any";
      const aim = aims.at((aims.indexOf(shown) + step) % aims.length) ?? "any";
      return store.change(withAim(view, place, aim));
    }
    case "wiring":
      return stepWiring(store, place, step);
  }
}

/** Makes the selected button turn a cell one step further. Steps stay as clicked, at any modulus. */
function stepWiring(store: Store, place: number, step: number): void {
  const { view } = store;
  const { selected } = view.sheet;
  const { wiring } = view.rules;
  const old = wiring?.buttons[selected]?.steps;
  if (!wiring || !old) return;
  const steps = old.with(place, (old[place] ?? 0) + step);
  store.change(withWiring(view, withButton(wiring, selected, { steps })));
}

function tick(store: Store, slot: number, name: string): void {
  const { best } = store.answers;
  const move = plannedMove(best, store.view, slot);
  if (move) store.move(move);
  else if (!best) store.say("there is no answer to tick yet");
  else if (best.status === "unsolvable") store.say("there is no solution, so nothing to tick");
  else store.say(`${name} needs no press`);
}

export function clickButton(store: Store, slot: number, step: number): void {
  const { sheet, rules } = store.view;
  const button = rules.buttons[slot];
  if (!button) return;
  if (!button.exists) return store.say(`${button.name} has no button`);

  switch (sheet.tool) {
    case "press":
      return store.move([slot, step]);
    case "set":
    case "tick":
      return tick(store, slot, button.name);
    default:
      store.pick("wiring", slot);
  }
}
