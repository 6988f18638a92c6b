/** Playing: new levels and hints. */

import { plannedMove } from "../answers";
import { byId, part, setEnabled, setText } from "../dom";
import { withBoard } from "../edits";
import { hasCosts, hasDirection } from "../sheet";
import type { Store } from "../store";
import { amountText, answerText, placeText } from "../words";

/** How to click so that a button turns by an amount, unless that goes without saying. */
function howTo(amount: number, { view, switches }: Store): string {
  if (!hasDirection(view) || amount < 0 === switches.backwards) return "";
  return `, with Shift or with Backwards ${switches.backwards ? "unticked" : "ticked"}`;
}

function hintText(store: Store): string {
  const { view, answers } = store;
  const { best, searching } = answers;
  if (view.position.solved) return "The board is solved.";
  if (searching) return "Looking for the best way… Stop takes the best so far.";
  if (!best) return "No hint: the search was stopped.";
  if (best.status === "unsolvable") return "This board has no solution. The reason is below it.";
  const move = plannedMove(best, view);
  if (!move) return "No move brings it closer.";

  const [slot, amount] = move;
  const { rules } = view;
  const name = placeText(rules.buttons[slot]?.name ?? "", rules);
  const least = hasCosts(rules) ? "cheapest" : "shortest";
  const way = best.status === "minimum" ? `${least} way from here` : "best way found";
  const what = `${name}: ${amountText(amount, rules)}${howTo(amount, store)}`;
  return `${what}. The ${way} takes ${answerText(best, rules)}.`;
}

function makeLevel(store: Store, par: number): void {
  const { settings } = store.view.sheet;
  const seed = Math.floor(Math.random() * 2 ** 32);
  store.levelWorker.run("level", { settings, par, seed }).then(
    (board) => store.act(() => store.change({ ...withBoard(store.view, board), par })),
    (error: unknown) => store.fail(error),
  );
}

export function mountGame(store: Store): void {
  const par = byId("par", HTMLInputElement);
  /** A click does what the button's label said, even if the level has arrived since it was drawn. */
  let saysStop = false;
  par.oninput = () => (store.switches.par = par.value);
  part("level").onsubmit = (event) => {
    event.preventDefault();
    store.act(() => (saysStop ? store.levelWorker.stop() : makeLevel(store, par.valueAsNumber)));
  };
  part("hint").onclick = () => store.act(() => (store.hinted = true));
  part("restart").onclick = () => store.act(() => store.change({ ...store.view.sheet, moves: [] }));

  store.watch(() => {
    const isHinting = store.hinted && store.view.sheet.tool === "press";
    saysStop = store.levelWorker.busy;
    if (par.value !== store.switches.par) par.value = store.switches.par;
    setText(part("make"), saysStop ? "Stop making it" : "New level");
    setText(part("hint-text"), isHinting ? hintText(store) : "");
    part("advice").hidden = isHinting;
    setEnabled(part("restart"), store.view.sheet.moves.length > 0);
  });
}
