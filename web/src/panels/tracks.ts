/**
 * The rows of a lock. Each is a dial's track, with a key for each hole. A plate also has an arrow at each end
 * while it can be moved, and three choices in place of its track while links are entered.
 */

import { plannedMove } from "../answers";
import { clickButton, setLink } from "../clicks";
import { withAim, withValue } from "../edits";
import { hasPlates, plateName } from "../lock";
import type { Store } from "../store";
import { signed } from "../words";
import { type Face, plain, showsAnswer } from "./faces";

export interface Key {
  face: Face;
  click: () => void;
}

const LINKS: [steps: number, text: string][] = [
  [1, "same way"],
  [-1, "opposite"],
  [0, "none"],
];

function holes(store: Store, place: number): Key[] {
  const { sheet, rules, position } = store.view;
  const { name = "", aim = null } = rules.cells[place] ?? {};
  const isTarget = sheet.tool === "target";
  const click = (value: number): void => {
    const { view } = store;
    if (isTarget) store.changeAim(() => withAim(view, place, value === aim ? "any" : value));
    else if (sheet.tool === "set") store.change(withValue(view, place, value));
    else store.say("to put a pin somewhere else, choose Set board");
  };
  return rules.symbols.map((symbol, value) => {
    const face = {
      ...plain(`${plateName(name)}, hole ${symbol}`),
      text: symbol,
      classes: ["notch"],
    };
    const mark = (word: string): void => {
      face.classes.push(word);
      face.spoken.push(word);
    };
    if (value === aim) mark("goal");
    if (value === position.board[place] && !isTarget) mark("pin");
    return { face, click: () => click(value) };
  });
}

function arrow(store: Store, slot: number, step: 1 | -1): Key {
  const { view, answers } = store;
  const name = plateName(view.rules.buttons[slot]?.name ?? "");
  const face = {
    ...plain(`move ${name} ${step < 0 ? "left" : "right"}`),
    text: step < 0 ? "‹" : "›",
    classes: ["arrow"],
  };
  const [, amount = 0] = (showsAnswer(store) && plannedMove(answers.best, view, slot)) || [];
  if (Math.sign(amount) === step) {
    face.classes.push("marked");
    face.badge = String(Math.abs(amount));
    face.spoken.push(`next step, by ${Math.abs(amount)}`);
  } else if (view.sheet.tool === "tick" || (step < 0 && view.rules.turns === "up")) {
    face.classes.push("idle");
  }
  return { face, click: () => clickButton(store, slot, step) };
}

/** The three ways in which the picked button can move a dial. */
function links(store: Store, place: number): Key[] {
  const { sheet, rules } = store.view;
  const name = plateName(rules.cells[place]?.name ?? "");
  if (hasPlates(rules) && place === sheet.selected) {
    const face = {
      ...plain(`${name} is the one that you move`),
      text: "you move this one",
      classes: ["link", "own"],
    };
    return [{ face, click: () => store.say("a plate always moves itself") }];
  }
  const now = rules.wiring?.buttons[sheet.selected]?.steps[place] ?? 0;
  return LINKS.map(([steps, text]) => {
    const face = { ...plain(`${name}, ${text}`), text, classes: ["link"] };
    if (Math.sign(now) === steps) {
      face.classes.push("selected");
      face.badge = Math.abs(now) > 1 ? signed(now) : "✓";
      face.spoken.push(Math.abs(now) > 1 ? `selected, by ${Math.abs(now)}` : "selected");
    }
    return { face, click: () => setLink(store, place, steps) };
  });
}

export function trackRows(store: Store): Key[][] {
  const { sheet, rules } = store.view;
  const hasArrows = hasPlates(rules) && (sheet.tool === "tick" || sheet.tool === "press");
  return rules.cells.map((_, place) => {
    if (sheet.tool === "wiring") return links(store, place);
    const track = holes(store, place);
    return hasArrows ? [arrow(store, place, -1), ...track, arrow(store, place, 1)] : track;
  });
}
