/** The dialog for pasted text. Pasting anywhere on the page uses it too. */

import { byId, part, setText } from "../dom";
import { withBoard, withNewWiring } from "../edits";
import { ask } from "../engine";
import { readBoards } from "../paste-rules";
import { LAYOUT_KEYS, type Pasted, type TextOptions } from "../protocol";
import { only } from "../settings";
import { newSheet } from "../sheet";
import type { Store } from "../store";
import { errorMessage, sentence } from "../words";

export function mountPaste(store: Store): void {
  const dialog = byId("paste", HTMLDialogElement);
  const text = byId("paste-text", HTMLTextAreaElement);
  const kind = byId("paste-kind", HTMLSelectElement);
  const choice = byId("paste-choice", HTMLSelectElement);
  const input = (id: string): HTMLInputElement => byId(id, HTMLInputElement);

  /** Forgets what was said of the text, since it or its options have changed. */
  function reset(): void {
    choice.replaceChildren();
    part("paste-choices").hidden = true;
    part("paste-options").hidden = kind.value !== "boards";
    setText(part("paste-error"), "");
  }

  function boards(): Pasted[] {
    const given = { on: input("paste-on").value, "ignore-keys": input("paste-keys").value };
    const textOptions: TextOptions = Object.fromEntries(
      Object.entries(given).filter(([, value]) => value),
    );
    return readBoards(text.value, textOptions, input("paste-rules").checked ? store.view : null);
  }

  /** Loads the text. False if it has several boards, of which the user has yet to pick one. */
  function load(): boolean {
    if (kind.value !== "boards") {
      if (!text.value.trim()) throw new Error("the text is empty");
      const states = only(store.view.sheet.settings, ["mod", "states"]);
      const own = ask("validateSettings", { settings: { ...states, [kind.value]: text.value } });
      store.change({ ...withNewWiring(store.view, only(own, LAYOUT_KEYS)), tool: "set" });
      return true;
    }
    const all = boards();
    const picked = all[all.length > 1 ? choice.selectedIndex : 0];
    if (!picked) {
      choice.append(
        ...all.map(({ name }, index) => new Option(`${index + 1}. ${name ?? "board"}`)),
      );
      part("paste-choices").hidden = false;
      return false;
    }
    const { settings, board, name, columns, note, hasOwnRules } = picked;
    const sheet = { ...newSheet(settings, board), name, columns };
    const isSamePuzzle = !hasOwnRules && input("paste-rules").checked;
    const { drawing } = isSamePuzzle ? withBoard(store.view, board) : sheet;
    store.open({ ...sheet, drawing });
    store.say(note ?? "");
    return true;
  }

  function submit(): void {
    store.act(() => {
      try {
        if (load()) return dialog.close();
      } catch (error) {
        const isWiring = kind.value === "boards" && /^[^{[]*(:|->)/.test(text.value);
        const advice = isWiring ? "\nIf this is a wiring, say so under “It holds”." : "";
        setText(part("paste-error"), sentence(errorMessage(error)) + advice);
      }
      if (!dialog.open) dialog.showModal();
      (choice.length > 0 ? choice : text).focus();
    });
  }

  part("open-paste").onclick = () => {
    reset();
    dialog.showModal();
  };
  part("paste-cancel").onclick = () => dialog.close();
  dialog.oninput = (event) => event.target !== choice && reset();
  part("paste-form").onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  document.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text");
    if (!pasted || dialog.open || document.activeElement?.matches("input:read-write")) return;
    event.preventDefault();
    // The dialog's options are out of sight, so none of them may apply.
    byId("paste-form", HTMLFormElement).reset();
    text.value = pasted;
    reset();
    submit();
  });
}
