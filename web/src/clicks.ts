/** What a click on a cell or a button does, for each tool. `step` is 1, or -1 for backwards. */

import { plannedMove } from "./answers";
import { withBoard, withCell, withWiring } from "./edits";
import { turned } from "./sheet";
import type { Store } from "./store";
import { withButton } from "./wirings";

export function clickCell(store: Store, place: number, step: number): void {
  const { view } = store;
  const { sheet, rules, position } = view;
  const cell = rules.cells[place];
  if (!cell) return;
  if (sheet.tool === "holes") return store.change(withCell(view, place, { exists: !cell.exists }));
  if (!cell.exists) return store.say(`${cell.name} is a hole`);

  switch (sheet.tool) {
    case "set": {
      const value = turned(position.board[place] ?? 0, step, rules);
      return store.change(withBoard(view, position.board.with(place, value)));
    }
    case "tick":
    case "press":
      if (rules.wiring) return store.say("this puzzle's buttons are below its cells");
      return clickButton(store, place, step);
    case "buttons":
      return store.change(withCell(view, place, { pressable: !rules.buttons[place]?.exists }));
    case "target": {
      // The aims go round the states, and then "any".
      const aims = [...rules.symbols.keys(), null];
      const aim = aims.at((aims.indexOf(cell.aim) + step) % aims.length) ?? null;
      return store.change(withCell(view, place, { aim }));
    }
    case "wiring":
      return stepWiring(store, place, step);
  }
}

/** Makes the selected button turn a cell one step further. Past half way, that counts backwards. */
function stepWiring(store: Store, place: number, step: number): void {
  const { view, selected } = store;
  const { wiring, symbols } = view.rules;
  const old = wiring?.buttons[selected]?.steps;
  if (!wiring || !old) return;
  const forwards = turned(old[place] ?? 0, step, view.rules);
  const steps = old.with(
    place,
    forwards > symbols.length / 2 ? forwards - symbols.length : forwards,
  );
  store.change(withWiring(view, withButton(wiring, selected, { steps })));
}

export function clickButton(store: Store, slot: number, step: number): void {
  const { sheet, rules } = store.view;
  const button = rules.buttons[slot];
  if (!button) return;
  if (!button.exists) return store.say(`${button.name} has no button`);

  switch (sheet.tool) {
    case "press":
      return store.move([slot, rules.turns === "up" ? 1 : step]);
    case "set":
    case "tick": {
      const move = plannedMove(store.answers.best, store.view, slot);
      return move ? store.move(move) : store.say(`${button.name} needs no press`);
    }
    default:
      store.selected = slot;
      store.pick("wiring");
  }
}
