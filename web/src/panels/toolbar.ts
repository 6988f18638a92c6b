/** The modes, their tools, and the buttons that act on the whole board. */

import { byId, part, setEnabled, setText } from "../dom";
import { commonAim } from "../drawing-sync";
import { withBoard } from "../edits";
import { ask } from "../engine";
import type { Move, Rules } from "../protocol";
import {
  type Mode,
  TOOLS,
  type Tool,
  type View,
  hasDirection,
  hasLights,
  isMidGame,
  toolsOf,
} from "../sheet";
import type { Store } from "../store";
import { stateText } from "../words";

const MODES: Mode[] = ["solve", "play", "edit"];

const ADVICE: Record<Tool, string> = {
  set: "Click cells to copy your board.",
  tick: "Click each one as you press it in your game.",
  press: "Click a button to press it.",
  wiring: "Pick a button, then click each cell once for every step that it moved.",
  holes: "Click a cell to remove it, or a hole to fill it.",
  buttons: "Click a cell to take its button away, or to give it back.",
  target: "Click a cell to change what it must become; ? is any value.",
};

function aimText(rules: Rules): string {
  const { target } = rules;
  if (target === "uniform") return "Aim: make all the cells alike.";
  if (target === "board") return "Aim: the small value at each cell's lower left.";
  const what = hasLights(rules) ? "light" : "cell to";
  return `Aim: turn every ${what} ${stateText(commonAim(rules), rules)}.`;
}

/** What the marks on the board mean. */
function legend({ answers: { best } }: Store): string {
  if (best?.status === "unsolvable") return "The red dashed cells show why; see below.";
  return best?.count ? "A blue ring marks each button to press, and says how often." : "";
}

function adviceText(store: Store): string {
  const { sheet, rules } = store.view;
  const mode = TOOLS[sheet.tool];
  const marks = mode === "solve" ? legend(store) : "";
  const use = sheet.tool === "tick" && !store.answers.best?.count ? "" : ADVICE[sheet.tool];
  return [marks, use, mode === "edit" ? "" : aimText(rules)].filter(Boolean).join(" ");
}

/** Mid-game, a click on the answer's marks must go on with the game, and not edit its board. */
function firstTool(mode: Mode, view: View): Tool {
  return mode === "solve" && isMidGame(view) ? "tick" : toolsOf(mode, view.rules)[0];
}

/** A solvable board: the target, after random presses. */
function shuffled({ sheet, rules }: View): number[] {
  const moves = rules.buttons.flatMap(({ exists }, slot): Move[] =>
    exists ? [[slot, Math.floor(Math.random() * rules.symbols.length)]] : [],
  );
  const board = rules.cells.map(({ aim }) => aim ?? 0);
  return ask("play", { settings: sheet.settings, board, moves }).board;
}

export function mountToolbar(store: Store): void {
  const radio = (id: string): HTMLInputElement => byId(id, HTMLInputElement);
  const tools = Object.keys(TOOLS).filter((tool) => tool !== "press") as Tool[];
  const backwards = byId("backwards", HTMLInputElement);
  const setBoard = (board: readonly number[]): void => store.change(withBoard(store.view, board));

  for (const mode of MODES) {
    radio(`mode-${mode}`).onchange = () => store.act(() => store.pick(firstTool(mode, store.view)));
  }
  for (const tool of tools)
    radio(`tool-${tool}`).onchange = () => store.act(() => store.pick(tool));
  backwards.onchange = () => store.act(() => (store.switches.backwards = backwards.checked));
  part("undo").onclick = () => store.act(() => store.undo());
  part("redo").onclick = () => store.act(() => store.redo());
  part("clear").onclick = () => store.act(() => setBoard(store.view.rules.cells.map(() => 0)));
  part("shuffle").onclick = () => store.act(() => setBoard(shuffled(store.view)));

  store.watch(() => {
    const { sheet, rules } = store.view;
    const mode = TOOLS[sheet.tool];
    document.body.dataset.mode = mode;
    radio(`mode-${mode}`).checked = true;
    for (const tool of tools) {
      const input = radio(`tool-${tool}`);
      input.checked = tool === sheet.tool;
      input.parentElement?.toggleAttribute("hidden", !toolsOf(mode, rules).includes(tool));
    }
    backwards.checked = store.switches.backwards;
    backwards.parentElement?.toggleAttribute("hidden", !hasDirection(store.view));
    setEnabled(part("undo"), store.history.canUndo);
    setEnabled(part("redo"), store.history.future.length > 0);
    setText(part("advice"), adviceText(store));
    setText(part("name"), sheet.name ?? "");
  });
}
