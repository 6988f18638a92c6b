/** The modes, their tools, and the buttons that act on the whole board. */

import { byId, part, setEnabled, setText } from "../dom";
import { withBoard, withoutPattern } from "../edits";
import { ask, freshSeed } from "../engine";
import { hasPlates } from "../lock";
import { type Mode, TOOLS, type Tool, type View, hasDirection, toolsOf } from "../sheet";
import type { Store } from "../store";

const MODES: Mode[] = ["set", "solve", "play", "edit"];
const EDITING_TOOLS: Tool[] = ["wiring", "holes", "buttons", "target"];

/** What comes next while a puzzle is entered: each button's wiring, then the board, and then the answer. */
function onward({ sheet: { tool, selected }, rules }: View): {
  text: string;
  tool: Tool;
  selected: number;
} {
  if (tool !== "wiring") return { text: "Solve", tool: "tick", selected };
  if (selected + 1 >= rules.buttons.length) return { text: "Set board", tool: "set", selected: 0 };
  return { text: hasPlates(rules) ? "Next plate" : "Next button", tool, selected: selected + 1 };
}

/** Clears the target pattern, or else the board, which is then ready to be set. */
function clear(store: Store): void {
  const { view } = store;
  if (view.sheet.tool === "target") return store.change(withoutPattern(view));
  const board = view.rules.cells.map(({ aim }) => (view.rules.stops ? (aim ?? 0) : 0));
  store.change({ ...withBoard(view, board), tool: "set" });
}

export function mountToolbar(store: Store): void {
  const radio = (id: string): HTMLInputElement => byId(id, HTMLInputElement);
  const backwards = byId("backwards", HTMLInputElement);

  for (const mode of MODES) {
    radio(`mode-${mode}`).onchange = () =>
      store.act(() => store.pick(toolsOf(mode, store.view.rules)[0]));
  }
  for (const tool of EDITING_TOOLS)
    radio(`tool-${tool}`).onchange = () => store.act(() => store.pick(tool));
  backwards.onchange = () => store.act(() => (store.switches.backwards = backwards.checked));
  part("undo").onclick = () => store.act(() => store.undo());
  part("redo").onclick = () => store.act(() => store.redo());
  // The blue button's place goes to that of the next mode, which the second click of a double click must not press.
  let hasChangedMode = false;
  part("moves").addEventListener(
    "click",
    (event) => {
      if (hasChangedMode && event.detail > 1) event.stopPropagation();
      else hasChangedMode = false;
    },
    true,
  );
  part("onward").onclick = () => {
    const { tool, selected } = onward(store.view);
    hasChangedMode = tool !== store.view.sheet.tool;
    store.act(() => store.pick(tool, selected));
  };
  part("clear").onclick = () => store.act(() => clear(store));
  part("shuffle").onclick = () =>
    store.act(() => {
      const { view } = store;
      store.change(
        withBoard(view, ask("shuffle", { settings: view.sheet.settings, seed: freshSeed() })),
      );
    });

  store.watch(() => {
    const { sheet, rules } = store.view;
    const mode = TOOLS[sheet.tool];
    document.body.dataset.mode = mode;
    radio(`mode-${mode}`).checked = true;
    for (const tool of EDITING_TOOLS) {
      const input = radio(`tool-${tool}`);
      input.checked = tool === sheet.tool;
      input.parentElement?.toggleAttribute("hidden", !toolsOf(mode, rules).includes(tool));
    }
    backwards.checked = store.switches.backwards;
    backwards.parentElement?.toggleAttribute("hidden", !hasDirection(store.view));
    setEnabled(part("undo"), store.history.canUndo);
    setEnabled(part("redo"), store.history.future.length > 0);
    part("clear").hidden = !["set", "tick", "target"].includes(sheet.tool);
    setText(part("onward"), onward(store.view).text);
    setText(part("name"), sheet.name ?? "");
  });
}
