/** The form of a puzzle's rules. It shows the values in force, or a refused one with its error under it. */

import { byId, make, setText } from "../dom";
import type { Rules } from "../protocol";
import type { Store } from "../store";
import { errorMessage, sentence, stateText } from "../words";
import { FIELDS } from "./fields";

type Control = HTMLInputElement | HTMLSelectElement;

function isSwitch(control: Control): control is HTMLInputElement & { type: "checkbox" } {
  return control.type === "checkbox";
}

function labelOf(control: Control): string {
  const words = [...(control.closest("label")?.childNodes ?? [])].find((node) => node !== control);
  return words?.textContent?.trim() ?? "";
}

function targetOptions(rules: Rules): HTMLOptionElement[] {
  return [
    ...rules.symbols.map((_, value) => new Option(`all ${stateText(value, rules)}`, String(value))),
    new Option("all alike", "uniform"),
    new Option("a pattern", "board"),
  ];
}

/** Connects one control to its field, and returns the function that draws it. */
function mountControl(store: Store, control: Control): () => void {
  const { id } = control;
  const field = FIELDS[id];
  const error = make("span", "");
  const discard = make("button", "", "Discard it");
  const refusal = make("div", "refusal wide", error, discard);
  error.id = `${id}-error`;
  error.setAttribute("role", "alert");
  discard.type = "button";
  control.closest("label")?.after(refusal);
  control.setAttribute("aria-describedby", error.id);
  let isBeingTyped = false;

  function commit(): void {
    isBeingTyped = false;
    store.refusals.delete(id);
    try {
      if (field)
        store.change(
          field.edit(store.view, isSwitch(control) ? String(control.checked) : control.value),
        );
    } catch (cause) {
      const text = sentence(`“${labelOf(control)}” was not changed: ${errorMessage(cause)}`);
      store.refusals.set(id, { text, inForce: field?.value(store.view) ?? null });
    }
  }

  control.oninput = () => (isBeingTyped = true);
  control.onblur = () => (isBeingTyped = false);
  control.onchange = () => store.act(commit);
  // Another field may have made room for a refused value, and Enter on the same text is no change.
  control.onkeydown = ({ key }) =>
    void (key === "Enter" && !isBeingTyped && store.refusals.has(id) && store.act(commit));
  discard.onclick = () => {
    control.focus();
    store.act(() => store.refusals.delete(id));
  };

  return () => {
    const value = field?.value(store.view) ?? null;
    if (store.refusals.get(id)?.inForce !== value) store.refusals.delete(id);
    const refused = store.refusals.get(id);
    const isNew = refusal.hidden && refused !== undefined;
    control.closest("label")?.toggleAttribute("hidden", value === null);
    control.setAttribute("aria-invalid", String(refused !== undefined));
    refusal.hidden = !refused;
    setText(error, refused?.text ?? "");
    if (isNew && control.form?.contains(document.activeElement))
      refusal.scrollIntoView({ block: "nearest" });
    const keepsText = isBeingTyped || (refused && control instanceof HTMLInputElement);
    if (isSwitch(control)) control.checked = value === "true";
    else if (!keepsText && control.value !== value) control.value = value ?? "";
  };
}

export function mountRules(store: Store): void {
  const form = byId("rules", HTMLFormElement);
  form.onsubmit = (event) => event.preventDefault();
  const painters = [...form.querySelectorAll<Control>("input, select")].map((control) =>
    mountControl(store, control),
  );

  let symbols = "";
  store.watch(() => {
    const { rules } = store.view;
    if (symbols !== rules.symbols.join()) {
      symbols = rules.symbols.join();
      byId("target", HTMLSelectElement).replaceChildren(...targetOptions(rules));
    }
    for (const paint of painters) paint();
  });
}
