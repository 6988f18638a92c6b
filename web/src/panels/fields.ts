/** What each control of the rules shows, and how it edits the sheet. The library validates each value. */

import { captureDrawing, commonAim, costsText } from "../drawing-sync";
import {
  withCellNames,
  withCosts,
  withModulus,
  withPlates,
  withRule,
  withSettings,
  withStateNames,
  withTarget,
  withWiring,
} from "../edits";
import { hasPlates } from "../lock";
import { type Form, type Wiring, hasCosts } from "../protocol";
import type { Sheet, View } from "../sheet";
import { NO_BUTTONS, cellNames, resized, withButton } from "../wirings";

export interface Field {
  /** What it shows, or null if this puzzle has no such setting. */
  value: (view: View) => string | null;
  edit: (view: View, text: string) => Sheet;
}

/** Typed sizes are capped at this. It is past the engine's limit, so the engine words the error. */
const MAX_TYPED: number = 999;

function required(text: string): string {
  if (!text.trim()) throw new Error("it cannot be empty");
  return text.trim();
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text.trim()) || Number(text) === 0) {
    throw new Error("it is not a whole number from 1");
  }
  return Number(text);
}

/** The rows (0) or the columns (1) of a grid, or the one number (0) of another form. */
function side(form: Form, axis: 0 | 1): Field {
  const sides = ({ rules }: View): string[] => rules.size.split("x");
  return {
    value: (view) => (view.rules.form === form ? (sides(view)[axis] ?? "") : null),
    edit: (view, text) =>
      withSettings(view, {
        size: sides(view)
          .with(axis, String(wholeNumber(text)))
          .join("x"),
      }),
  };
}

function pattern(key: "stencil" | "stamp"): Field {
  return {
    value: ({ sheet }) => sheet.settings[key] ?? null,
    edit: (view, text) => withSettings(view, { [key]: required(text) }),
  };
}

/** The wiring with so many cells and buttons, some of which may have been hidden. */
function regrown(view: View, cells: number, buttons: number): Wiring {
  return resized(
    captureDrawing(view).wiring,
    Math.min(cells, MAX_TYPED),
    Math.min(buttons, MAX_TYPED),
  );
}

/** By the id of the control. */
export const FIELDS: Record<string, Field> = {
  rule: {
    value: ({ sheet: { settings }, rules }) => {
      if (rules.wiring) return "wiring";
      return settings.stencil ? "stencil" : settings.stamp ? "stamp" : (settings.rule ?? "plus");
    },
    edit: (view, rule) => {
      const sheet = withRule(view, rule);
      if (rule === "wiring") return { ...sheet, tool: "wiring" };
      return sheet.tool === "wiring" ? { ...sheet, tool: "set" } : sheet;
    },
  },
  rows: side("grid", 0),
  columns: side("grid", 1),
  side: side("hex", 0),
  lamps: side("ring", 0),
  reach: {
    value: ({ sheet, rules }) => (rules.form === "ring" ? (sheet.settings.reach ?? "1") : null),
    edit: (view, text) => withSettings(view, { reach: required(text) }),
  },
  stencil: pattern("stencil"),
  stamp: pattern("stamp"),
  "cell-count": {
    value: ({ rules }) => rules.wiring && String(rules.cells.length),
    edit: (view, text) => {
      const cells = Math.min(wholeNumber(text), MAX_TYPED);
      if (hasPlates(view.rules)) return withPlates(view, cells);
      return withWiring(view, regrown(view, cells, view.rules.buttons.length));
    },
  },
  "button-count": {
    value: ({ rules }) => rules.wiring && String(rules.buttons.length),
    edit: (view, text) =>
      withWiring(view, regrown(view, view.rules.cells.length, wholeNumber(text))),
  },
  "cell-names": {
    value: ({ rules }) => rules.wiring && rules.wiring.cells.join(", "),
    edit: (view, text) => withCellNames(view, cellNames(required(text))),
  },
  "button-name": {
    // A plate's button has its plate's name.
    value: ({ rules, sheet }) =>
      rules.wiring && !hasPlates(rules) ? (rules.buttons[sheet.selected]?.name ?? "") : null,
    edit: (view, text) =>
      withWiring(
        view,
        withButton(view.rules.wiring ?? NO_BUTTONS, view.sheet.selected, { name: required(text) }),
      ),
  },
  wrap: {
    value: ({ sheet, rules }) => (rules.form === "grid" ? (sheet.settings.wrap ?? "false") : null),
    edit: (view, text) => withSettings(view, { wrap: text === "true" ? text : "" }),
  },
  stops: {
    value: ({ rules }) => String(rules.stops),
    edit: (view, text) => withSettings(view, { stops: text === "true" ? text : "" }),
  },
  mod: {
    value: ({ rules }) => String(rules.symbols.length),
    edit: (view, text) => withModulus(view, required(text)),
  },
  states: {
    value: ({ sheet, rules }) => (sheet.settings.states ? rules.symbols.join() : ""),
    edit: (view, text) => withStateNames(view, text.trim()),
  },
  turns: {
    value: ({ rules }) => rules.turns,
    edit: (view, turns) => withSettings(view, { turns: turns === "up" ? "" : turns }),
  },
  target: {
    value: ({ rules }) => (rules.target === "value" ? String(commonAim(rules)) : rules.target),
    edit: (view, text) => {
      if (text === "board") return { ...withTarget(view, text), tool: "target" };
      return withTarget(view, text === "uniform" ? text : Number(text));
    },
  },
  costs: {
    value: ({ rules }) =>
      hasCosts(rules)
        ? costsText(
            rules.buttons.map(({ cost }) => cost),
            rules,
          )
        : "",
    edit: (view, text) => withCosts(view, text.trim()),
  },
};
