/** Each edit of a puzzle, as a function from a view to a new sheet. See `drawing-sync.ts`. */

import { type Drawing, type Layer, addresses, erased } from "./drawing";
import { applyDrawing, captureDrawing } from "./drawing-sync";
import { ask } from "./engine";
import { hasPlates } from "./lock";
import { type Form, PRESS_KEYS, type Settings, type Wiring } from "./protocol";
import { FORM_KEYS, patched, without } from "./settings";
import type { Sheet, View } from "./sheet";
import { NO_BUTTONS, distinctNames, newOrder, resized } from "./wirings";

/** Changes settings other than the masks, the target and the costs. An empty one is removed. */
export function withSettings(
  view: View,
  patch: Settings,
  drawing: Drawing = captureDrawing(view),
): Sheet {
  const common = without(view.sheet.settings, FORM_KEYS);
  return applyDrawing(
    view.sheet,
    drawing,
    patched({ ...common, ...drawing.forms[view.rules.form] }, patch),
  );
}

function withDrawing(view: View, change: (drawing: Drawing) => Partial<Drawing>): Sheet {
  const drawing = captureDrawing(view);
  return withSettings(view, {}, { ...drawing, ...change(drawing) });
}

/** The settings of a form of board that is met for the first time. */
function firstSettings(form: Form): Settings {
  if (form === "wiring")
    return { wiring: ask("wiringText", { wiring: resized(NO_BUTTONS, 4, 4) }) };
  return form === "grid" ? { size: "5x5" } : { rule: form, size: form === "hex" ? "4" : "10" };
}

/** Changes to a named rule, or to `stencil`, `stamp` or `wiring`, each as it was last left. */
export function withRule(view: View, rule: string): Sheet {
  const drawing = captureDrawing(view);
  const form = rule === "hex" || rule === "ring" || rule === "wiring" ? rule : "grid";
  let own = drawing.forms[form] ?? firstSettings(form);
  if (form === "grid") {
    const patterns = { stencil: "010/111/010", stamp: "11/11", ...drawing.patterns };
    const reach = rule === "stencil" || rule === "stamp" ? { [rule]: patterns[rule] } : { rule };
    own = { ...without(own, PRESS_KEYS), ...reach };
  }
  return applyDrawing(view.sheet, drawing, { ...without(view.sheet.settings, FORM_KEYS), ...own });
}

/** Changes to a new wiring, matrix or graph, on which the last one's cells would mean nothing. */
export function withNewWiring(view: View, own: Settings): Sheet {
  const old = captureDrawing(view);
  const drawing: Drawing = {
    ...old,
    values: erased(old.values, "wiring"),
    aims: erased(old.aims, "wiring"),
    costs: erased(old.costs, "wiring"),
    wiring: NO_BUTTONS,
  };
  const settings = { ...without(view.sheet.settings, FORM_KEYS), ...own };
  return { ...applyDrawing(view.sheet, drawing, settings), name: null, columns: null, selected: 0 };
}

export function withWiring(view: View, wiring: Wiring, drawing?: Drawing): Sheet {
  const others = { matrix: "", equations: "", graph: "", size: "" };
  return withSettings(view, { ...others, wiring: ask("wiringText", { wiring }) }, drawing);
}

/** Gives a wiring these cells. A cell that keeps its name keeps its steps, its value and its aim, wherever it moves. */
export function withCellNames(view: View, names: string[]): Sheet {
  const old = captureDrawing(view);
  const order = newOrder(old.wiring.cells, view.rules.cells.length, names);
  const moved = <T>(layer: Layer<T>): Layer<T> => {
    const entries = order.map((from, to): [string, T | undefined] => [
      `wiring 0,${to}`,
      layer[`wiring 0,${from}`],
    ]);
    return {
      ...erased(layer, "wiring"),
      ...Object.fromEntries(
        entries.filter((entry): entry is [string, T] => entry[1] !== undefined),
      ),
    };
  };
  const wiring = {
    cells: order.map((from, to) => names[to] ?? old.wiring.cells[from] ?? ""),
    buttons: old.wiring.buttons.map(({ name, steps }) => ({
      name,
      steps: order.map((from) => steps[from] ?? 0),
    })),
  };
  const drawing = { ...old, wiring, values: moved(old.values), aims: moved(old.aims) };
  if (!hasPlates(view.rules)) {
    return withWiring(
      view,
      { ...resized(wiring, names.length, view.rules.buttons.length), cells: names },
      drawing,
    );
  }
  // A plate's button goes with it.
  const buttons = wiring.cells.map((name, to) => ({
    name,
    steps: wiring.buttons[order[to] ?? -1]?.steps ?? [],
  }));
  const costs = Object.fromEntries(
    order.map((from, to) => [`wiring ${to}`, old.costs[`wiring ${from}`] ?? 1]),
  );
  return withPlatesOf(view, names, {
    ...drawing,
    wiring: { ...wiring, buttons },
    costs: { ...old.costs, ...costs },
  });
}

/** The lock with these plates, linked as in a drawing. Each moves itself. */
function withPlatesOf(view: View, cells: string[], drawing: Drawing): Sheet {
  const plate = (name: string, own: number): Wiring["buttons"][number] => ({
    name,
    steps: cells.map((_, cell) =>
      cell === own ? 1 : (drawing.wiring.buttons[own]?.steps[cell] ?? 0),
    ),
  });
  return withWiring(view, { cells, buttons: cells.map(plate) }, drawing);
}

/** Gives a lock so many plates. One that is new moves only itself, and starts at its aim. */
export function withPlates(view: View, plates: number): Sheet {
  const old = captureDrawing(view);
  const cells = distinctNames(old.wiring.cells, plates, (index) => String(index + 1));
  const fresh = [...cells.keys()]
    .slice(old.wiring.cells.length)
    .map((at): [string, number] => [`wiring 0,${at}`, old.aim]);
  return withPlatesOf(view, cells, {
    ...old,
    values: { ...old.values, ...Object.fromEntries(fresh) },
  });
}

/** The same plates with no links, and with every pin at its aim. */
export function withoutLinks(view: View): Sheet {
  const { cells } = view.rules;
  const old = captureDrawing(view);
  const drawing = { ...old, wiring: NO_BUTTONS, values: erased(old.values, "wiring") };
  const sheet = withPlatesOf(
    view,
    cells.map(({ name }) => name),
    drawing,
  );
  return { ...sheet, board: cells.map(({ aim }) => aim ?? 0), name: null };
}

/** If the states have names, as many are used as are needed. */
export function withModulus(view: View, mod: string): Sheet {
  const drawing = captureDrawing(view);
  const { length } = ask("describe", { settings: { size: "1", mod } }).symbols;
  const states =
    view.sheet.settings.states && distinctNames(drawing.stateNames, length, String).join();
  return withSettings(view, { mod, states }, drawing);
}

export function withStateNames(view: View, states: string): Sheet {
  const mod = states ? "" : String(view.rules.symbols.length);
  return withSettings(view, { states, mod }, { ...captureDrawing(view), stateNames: [] });
}

export function withCosts(view: View, costs: string): Sheet {
  const sheet = withSettings(view, {});
  return { ...sheet, settings: patched(sheet.settings, { costs }) };
}

export function withTarget(view: View, target: number | "uniform" | "board"): Sheet {
  return withDrawing(view, () =>
    typeof target === "number" ? { target: "value", aim: target } : { target },
  );
}

function addressOf({ rules }: View, place: number): string {
  return addresses(rules)[place] ?? "";
}

/** Cuts or fills a hole, or takes or gives a button. */
export function withToggled(view: View, layer: "holes" | "fixed", place: number): Sheet {
  const at = addressOf(view, place);
  return withDrawing(view, (old) => ({ [layer]: { ...old[layer], [at]: !old[layer][at] } }));
}

/** Forgets the target pattern. Every cell gets the last value that they all had to reach. */
export function withoutPattern(view: View): Sheet {
  return withDrawing(view, ({ aims }) => ({
    target: "value",
    aims: erased(aims, view.rules.form),
  }));
}

/** Gives one cell an aim. The target becomes a pattern, in which the others keep those on show. */
export function withAim(view: View, place: number, aim: number | "any"): Sheet {
  return withDrawing(view, ({ aims }) => ({
    target: "board",
    aims: { ...aims, [addressOf(view, place)]: aim },
  }));
}

export function withValue(view: View, place: number, value: number): Sheet {
  const { sheet, position } = view;
  const at = addressOf(view, place);
  const { values } = sheet.drawing;
  const drawing = values[at] ? { ...sheet.drawing, values: { ...values, [at]: 0 } } : sheet.drawing;
  const board = position.board.with(place, value);
  return { ...sheet, board, moves: [], par: null, closest: false, drawing };
}

/** Starts afresh from another board of the same puzzle. */
export function withBoard(view: View, board: readonly number[]): Sheet {
  const old = captureDrawing(view);
  const drawing = { ...old, values: erased(old.values, view.rules.form) };
  return { ...view.sheet, board, moves: [], par: null, name: null, closest: false, drawing };
}
