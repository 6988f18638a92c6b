/** The form of a puzzle's rules. The library judges every value. */

import { byId } from "../dom";
import { type Patch, targetOf, withForm, withSettings, withTarget, withWiring } from "../edits";
import { ask } from "../engine";
import type { Rules, Wiring } from "../protocol";
import type { Sheet, View } from "../sheet";
import type { Store } from "../store";
import { resized, withButton } from "../wirings";
import { stateText } from "../words";

/** A control of the form. */
interface Field {
  /** What it shows, or null if this puzzle has no such setting. */
  value: (view: View, selected: number) => string | null;
  edit: (view: View, text: string, selected: number) => Sheet;
}

/** Far past the engine's limits, which then refuses it in its own words. */
const MAX_TYPED: number = 999;
const EMPTY: Wiring = { cells: [], buttons: [] };

function ruleOf({ sheet: { settings }, rules }: View): string {
  if (rules.wiring) return "wiring";
  return settings.stencil ? "stencil" : (settings.rule ?? "plus");
}

function withRule(view: View, rule: string): Sheet {
  if (rule === "hex") return withForm(view, { rule, size: "4" });
  if (rule === "ring") return withForm(view, { rule, size: "10" });
  if (rule === "wiring") {
    const wiring = ask("wire", { wiring: resized(EMPTY, 4, 4) });
    return { ...withForm(view, { wiring }), tool: "wiring" };
  }
  const patch: Patch =
    rule === "stencil" ? { rule: "", stencil: "010/111/010" } : { rule, stencil: "" };
  if (rule === "rowcol") patch.wrap = "";
  return view.rules.form === "grid"
    ? withSettings(view, { ...patch, size: sizeOf(view.rules).join("x") })
    : withForm(view, { ...patch, size: "5x5" });
}

function sizeOf({ rows }: Rules): [rows: number, columns: number] {
  return [rows.length, rows[0] ?? 0];
}

function required(text: string): string {
  if (!text.trim()) throw new Error("this field cannot be empty");
  return text;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim()) || Number(text) === 0) {
    throw new Error(`“${text}” is not a whole number from 1`);
  }
  return Number(text);
}

/** The rows (0) or the columns (1) of a grid. */
function gridSide(axis: 0 | 1): Field {
  return {
    value: ({ rules }) => (rules.form === "grid" ? String(sizeOf(rules)[axis]) : null),
    edit: (view, text) =>
      withSettings(view, { size: sizeOf(view.rules).with(axis, wholeNumber(text)).join("x") }),
  };
}

function onlySide(form: Rules["form"]): Field {
  return {
    value: ({ rules }) => (rules.form === form ? String(rules.rows[0]) : null),
    edit: (view, text) => withSettings(view, { size: String(wholeNumber(text)) }),
  };
}

function ofWiring(
  value: (wiring: Wiring, selected: number) => string | number | undefined,
  edit: (wiring: Wiring, text: string, selected: number) => Wiring,
): Field {
  return {
    value: ({ rules }, selected) => rules.wiring && String(value(rules.wiring, selected)),
    edit: (view, text, selected) =>
      withWiring(view, edit(view.rules.wiring ?? EMPTY, text, selected)),
  };
}

function renamed(wiring: Wiring, text: string): Wiring {
  const cells = required(text)
    .trim()
    .split(/[\s,]+/);
  return { ...resized(wiring, cells.length, wiring.buttons.length), cells };
}

const count = (text: string): number => Math.min(wholeNumber(text), MAX_TYPED);

/** By the id of the control. */
const FIELDS: Record<string, Field> = {
  rule: { value: ruleOf, edit: withRule },
  rows: gridSide(0),
  columns: gridSide(1),
  side: onlySide("hex"),
  lamps: onlySide("ring"),
  reach: {
    value: ({ sheet, rules }) => (rules.form === "ring" ? (sheet.settings.reach ?? "1") : null),
    edit: (view, text) => withSettings(view, { reach: required(text) }),
  },
  stencil: {
    value: ({ sheet }) => sheet.settings.stencil ?? null,
    edit: (view, text) => withSettings(view, { stencil: required(text) }),
  },
  "cell-count": ofWiring(
    (wiring) => wiring.cells.length,
    (wiring, text) => resized(wiring, count(text), wiring.buttons.length),
  ),
  "button-count": ofWiring(
    (wiring) => wiring.buttons.length,
    (wiring, text) => resized(wiring, wiring.cells.length, count(text)),
  ),
  "cell-names": ofWiring((wiring) => wiring.cells.join(" "), renamed),
  "button-name": ofWiring(
    (wiring, selected) => wiring.buttons[selected]?.name,
    (wiring, text, selected) => withButton(wiring, selected, { name: required(text).trim() }),
  ),
  wrap: {
    value: (view) =>
      view.rules.form === "grid" && ruleOf(view) !== "rowcol"
        ? (view.sheet.settings.wrap ?? "false")
        : null,
    edit: (view, text) => withSettings(view, { wrap: text === "true" ? text : "" }),
  },
  mod: {
    value: ({ rules }) => String(rules.symbols.length),
    edit: (view, text) => withSettings(view, { mod: required(text), states: "" }),
  },
  states: {
    value: ({ sheet }) => sheet.settings.states ?? "",
    edit: (view, states) =>
      withSettings(view, { states, mod: states ? "" : String(view.rules.symbols.length) }),
  },
  turns: {
    value: ({ rules }) => rules.turns,
    edit: (view, turns) => withSettings(view, { turns: turns === "up" ? "" : turns }),
  },
  target: {
    value: ({ rules }) => String(targetOf(rules)),
    edit: (view, text) => {
      if (text === "board") return { ...withTarget(view, text), tool: "target" };
      return withTarget(view, text === "uniform" ? text : Number(text));
    },
  },
};

function targetOptions(rules: Rules): HTMLOptionElement[] {
  return [
    ...rules.symbols.map((_, value) => new Option(`all ${stateText(value, rules)}`, String(value))),
    new Option("all alike", "uniform"),
    new Option("a pattern", "board"),
  ];
}

export function mountRules(store: Store): void {
  const form = byId("rules", HTMLFormElement);
  const controls = [
    ...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select"),
  ];
  const isSwitch = (control: Element): control is HTMLInputElement & { type: "checkbox" } =>
    control.matches("[type=checkbox]");

  form.onsubmit = (event) => event.preventDefault();
  for (const control of controls) {
    control.onchange = () => {
      const text = isSwitch(control) ? String(control.checked) : control.value;
      const field = FIELDS[control.id];
      if (!field) return;
      // A refused value stays in its field, marked, so that it can be mended.
      const isTaken = store.act(() => store.change(field.edit(store.view, text, store.selected)));
      control.ariaInvalid = String(!isTaken);
    };
  }

  let drawn: Sheet | null = null;
  store.watch(() => {
    const { view } = store;
    if (view.sheet === drawn) return;
    drawn = view.sheet;
    byId("target", HTMLSelectElement).replaceChildren(...targetOptions(view.rules));
    for (const control of controls) {
      const value = FIELDS[control.id]?.value(view, store.selected) ?? null;
      control.closest("label")?.toggleAttribute("hidden", value === null);
      control.ariaInvalid = "false";
      if (isSwitch(control)) control.checked = value === "true";
      else control.value = value ?? "";
    }
  });
}
