/** How each cell and each button looks, and what a screen reader says of it. */

import { plannedMove } from "../answers";
import { type Rules, hasLights } from "../protocol";
import { turned } from "../sheet";
import type { Store } from "../store";
import { amountText, signed, stateText } from "../words";

export interface Face {
  classes: string[];
  /** In the middle. */
  text: string;
  /** How far round a dial's hand is, from 0 to 1. */
  turn: number;
  /** The colour that its state names, if all the states name one. */
  colour: string;
  /** In the top corner: presses, or a witness's weight. */
  badge: string;
  /** In the bottom corner: the value to reach. */
  aim: string;
  /** In the other top corner: that a closest board leaves it wrong. */
  fault: string;
  /** In the other bottom corner: what a move costs. */
  cost: string;
  spoken: string[];
}

export function plain(name: string): Face {
  return {
    classes: [],
    text: "",
    turn: 0,
    colour: "",
    badge: "",
    aim: "",
    fault: "",
    cost: "",
    spoken: [name],
  };
}

/** Whether a word is the name of a colour, such as `red`. */
function isColour(word: string): boolean {
  const isKeyword = /^(inherit|initial|unset|revert|transparent|currentcolor)$/i.test(word);
  return /^[a-z]+$/i.test(word) && !isKeyword && CSS.supports("color", word);
}

function showValue(face: Face, value: number, rules: Rules): void {
  if (value > 0) face.classes.push("lit");
  face.turn = value / rules.symbols.length;
  if (hasLights(rules)) return;
  face.text = rules.symbols[value] ?? "";
  // A hand leaves no room for a word.
  face.classes.push(
    "dial",
    rules.symbols.some((symbol) => [...symbol].length > 2) ? "worded" : "handed",
  );
  if (!rules.symbols.every(isColour)) return;
  face.classes.push("coloured");
  face.colour = face.text;
}

/** Rings are drawn only where a click on one presses it: in Solve, and for a hint. */
export function showsAnswer({ view, answers, hints }: Store): boolean {
  const { tool } = view.sheet;
  return tool === "tick" || (tool === "press" && hints > 0 && !answers.searching);
}

/** How far the answer, or the hint, says to turn a button. */
function amountShown(store: Store, slot: number): number {
  const {
    view,
    answers: { best },
  } = store;
  if (!showsAnswer(store)) return 0;
  if (view.sheet.tool === "tick" && !view.rules.stops) return best?.presses[slot] ?? 0;
  const move = plannedMove(best, view);
  return move?.[0] === slot ? move[1] : 0;
}

/** Whether the cells that make a board unsolvable are marked, with the reason below them. */
export function showsFaults({
  view: {
    sheet: { tool },
  },
  hints,
}: Store): boolean {
  return tool === "set" || tool === "tick" || (tool === "press" && hints > 0);
}

function showButton(face: Face, store: Store, slot: number): void {
  const { rules } = store.view;
  const { exists, cost = null } = rules.buttons[slot] ?? {};
  if (exists && cost !== null) {
    face.cost = String(cost);
    face.spoken.push(`costs ${cost}`);
  }
  const amount = amountShown(store, slot);
  if (amount === 0) return;
  face.classes.push("marked");
  face.badge = rules.turns === "up" ? String(amount) : signed(amount);
  face.spoken.push(amountText(amount, rules));
}

function showFaults(face: Face, store: Store, place: number): void {
  const { view, answers } = store;
  if (!showsFaults(store)) return;
  if (answers.best?.wrong.includes(place)) {
    face.fault = "✕";
    face.spoken.push("stays wrong");
  }
  const weight = answers.best?.witness[place];
  if (!weight) return;
  const isWeighted = view.rules.symbols.length > 2;
  face.classes.push("witness");
  face.badge = isWeighted ? `×${weight}` : "!";
  face.spoken.push(isWeighted ? `marked, weight ${weight}` : "marked");
}

export function cellFace(store: Store, place: number): Face {
  const { sheet, rules, position } = store.view;
  const { name, exists, aim } = rules.cells[place] ?? { name: "", exists: false, aim: null };
  const face = plain(name);
  if (!exists) {
    const hole = { ...face, classes: ["hole"], spoken: [name, "hole"] };
    showButton(hole, store, place);
    return hole;
  }
  const isUniform = rules.target === "uniform";
  const aimSpoken = `aim ${aim !== null ? stateText(aim, rules) : isUniform ? "alike" : "any"}`;

  if (sheet.tool === "wiring") {
    const steps = rules.wiring?.buttons[sheet.selected]?.steps[place] ?? 0;
    if (rules.stops ? steps !== 0 : turned(0, steps, rules) > 0) face.classes.push("selected");
    face.text = signed(steps);
    face.spoken.push(`turned by ${steps}`);
  } else if (sheet.tool === "target") {
    if (aim === null) face.text = isUniform ? "=" : "?";
    else showValue(face, aim, rules);
    face.spoken.push(aimSpoken);
  } else {
    const value = position.board[place] ?? 0;
    showValue(face, value, rules);
    face.spoken.push(stateText(value, rules));
    if (rules.target === "board") {
      face.aim = aim === null ? "?" : (rules.symbols[aim] ?? "");
      face.spoken.push(aimSpoken);
    }
    showFaults(face, store, place);
  }

  if (!rules.wiring) showButton(face, store, place);
  if (!rules.wiring && !rules.buttons[place]?.exists) {
    face.classes.push("fixed");
    face.spoken.push("no button");
  }
  return face;
}

/** A button of a wiring. */
export function buttonFace(store: Store, slot: number): Face {
  const { sheet, rules } = store.view;
  const name = rules.buttons[slot]?.name ?? "";
  const face = { ...plain(`button ${name}`), text: name };
  showButton(face, store, slot);
  if (sheet.tool === "wiring" && slot === sheet.selected) {
    face.classes.push("selected");
    face.badge = "✓";
    face.spoken.push("selected");
  }
  return face;
}
