/** The form of a puzzle's rules. It shows the values in force, or one that it marks as refused. */

import { byId } from "../dom";
import type { Rules } from "../protocol";
import type { Store } from "../store";
import { errorMessage, stateText } from "../words";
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

export function mountRules(store: Store): void {
  const form = byId("rules", HTMLFormElement);
  const controls = [...form.querySelectorAll<Control>("input, select")];
  /** The field that is being typed in. */
  let unfinished: Control | null = null;
  /** A refused value stays in its field to be mended, for as long as its error is on show. */
  let refused: { control: Control; text: string } | null = null;

  function commit(control: Control): void {
    const text = isSwitch(control) ? String(control.checked) : control.value;
    const field = FIELDS[control.id];
    try {
      if (field) store.change(field.edit(store.view, text));
    } catch (error) {
      refused = { control, text: `“${labelOf(control)}” was not changed: ${errorMessage(error)}` };
      throw new Error(refused.text);
    }
  }

  form.onsubmit = (event) => event.preventDefault();
  for (const control of controls) {
    control.oninput = () => (unfinished = control);
    control.onblur = () => (unfinished = null);
    control.onchange = () => {
      unfinished = null;
      store.act(() => commit(control));
    };
  }

  let symbols = "";
  store.watch(() => {
    const { view, message } = store;
    if (symbols !== view.rules.symbols.join()) {
      symbols = view.rules.symbols.join();
      byId("target", HTMLSelectElement).replaceChildren(...targetOptions(view.rules));
    }
    for (const control of controls) {
      const value = FIELDS[control.id]?.value(view) ?? null;
      const isRefused = control === refused?.control && message?.text === refused.text;
      control.closest("label")?.toggleAttribute("hidden", value === null);
      control.setAttribute("aria-invalid", String(isRefused));
      if (isSwitch(control)) control.checked = value === "true";
      else if (!isRefused && control !== unfinished && control.value !== value) {
        control.value = value ?? "";
      }
    }
  });
}
