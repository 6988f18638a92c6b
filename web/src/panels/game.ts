/** Playing: new levels and hints. */

import { plannedMove } from "../answers";
import { byId, part, setEnabled, setText } from "../dom";
import { withBoard } from "../edits";
import type { Store } from "../store";
import { amountText, movesText } from "../words";

function hintText({ view, answers }: Store): string {
  const { best, searching } = answers;
  if (best?.reason) return `This board has no solution. ${best.reason}`;
  if (view.position.solved) return "The board is solved.";
  if (best?.status !== "minimum") {
    return searching ? "Looking for a shortest way…" : "No hint: no way was proved shortest.";
  }
  const [slot, amount] = plannedMove(best, view) ?? [0, 0];
  const move = `${view.rules.buttons[slot]?.name}: ${amountText(amount, view.rules)}`;
  return `${move}. The shortest way from here takes ${movesText(best.count, view.rules)}.`;
}

function makeLevel(store: Store, par: number): void {
  const { settings } = store.view.sheet;
  const seed = Math.floor(Math.random() * 2 ** 32);
  store.maker.run("level", { settings, par, seed }).then(
    (board) => store.act(() => store.change({ ...withBoard(store.view, board), par })),
    (error: unknown) => store.fail(error),
  );
}

export function mountGame(store: Store): void {
  const par = byId("par", HTMLInputElement);
  part("level").onsubmit = (event) => {
    event.preventDefault();
    store.act(() => (store.maker.busy ? store.maker.stop() : makeLevel(store, par.valueAsNumber)));
  };
  part("hint").onclick = () => store.act(() => (store.hinted = true));
  part("restart").onclick = () => store.act(() => store.change({ ...store.view.sheet, moves: [] }));

  store.watch(() => {
    setText(part("make"), store.maker.busy ? "Stop making it" : "New level");
    setText(part("hint-text"), store.hinted ? hintText(store) : "");
    setEnabled(part("restart"), store.view.sheet.moves.length > 0);
  });
}
