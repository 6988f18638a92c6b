/** The keys that work anywhere on the page, unless they are being typed into something. */

import type { Store } from "../store";

export function mountKeys(store: Store): void {
  /** A field with an edit that is not yet committed has an undo of its own. */
  let typedIn: EventTarget | null = null;
  addEventListener("input", ({ target }) => (typedIn = target));
  for (const name of ["change", "focusout"]) addEventListener(name, () => (typedIn = null));

  // Over a number field that has the focus, the wheel would change its value instead of scrolling.
  addEventListener(
    "wheel",
    ({ target }) => target instanceof HTMLInputElement && target.type === "number" && target.blur(),
    { passive: true },
  );

  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (altKey || document.querySelector("dialog[open]")) return;
    // On a keyboard with no Latin letters, the key's physical position is used instead.
    const letter = /^[ -~]$/.test(event.key)
      ? event.key.toUpperCase()
      : event.code.replace(/^Key/, "");
    const isField =
      target instanceof Element && target.matches("select, input:read-write:not([type=number])");

    if ((ctrlKey || metaKey) && target !== typedIn && (letter === "Z" || letter === "Y")) {
      store.act(() => (shiftKey || letter === "Y" ? store.redo() : store.undo()));
    } else if (!ctrlKey && !metaKey && letter === "H" && !isField) {
      store.act(() => {
        if (store.view.sheet.tool !== "press") store.pick("tick");
        store.hints++;
      });
      document.querySelector<HTMLElement>(".key.marked")?.focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}
