/** Playing: new levels and hints. */

import { byId, part, setEnabled, setText } from "../dom";
import { withBoard } from "../edits";
import { freshSeed } from "../engine";
import type { Store } from "../store";

function makeLevel(store: Store, par: number): void {
  const { settings } = store.view.sheet;
  store.levelWorker.run("level", { settings, par, seed: freshSeed() }).then(
    (board) => store.act(() => store.change({ ...withBoard(store.view, board), par })),
    (error: unknown) => store.fail(error),
  );
}

export function mountGame(store: Store): void {
  const par = byId("par", HTMLInputElement);
  par.oninput = () => (store.switches.par = par.value);
  // The second click of a double click asks for nothing more.
  part("make").onclick = (event) => void (event.detail > 1 && event.preventDefault());
  part("level").onsubmit = (event) => {
    event.preventDefault();
    if (!store.levelWorker.busy) store.act(() => makeLevel(store, par.valueAsNumber));
  };
  part("hint").onclick = () => store.act(() => store.hints++);
  part("restart").onclick = () => store.act(() => store.change({ ...store.view.sheet, moves: [] }));

  store.watch(() => {
    const { busy } = store.levelWorker;
    if (par.value !== store.switches.par) par.value = store.switches.par;
    setText(part("make"), busy ? "Making it…" : "New level");
    setEnabled(part("make"), !busy);
    setEnabled(part("restart"), store.view.sheet.moves.length > 0);
  });
}
