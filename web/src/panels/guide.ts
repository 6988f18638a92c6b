/** The lines above the board. In every mode they say what a click will do, and what the marks mean. */

import { plannedMove } from "../answers";
import { part, setText } from "../dom";
import { commonAim } from "../drawing-sync";
import { hasPlates, hasTracks, plateName, stepText } from "../lock";
import { type Rules, hasCosts, hasLights } from "../protocol";
import { hasDirection } from "../sheet";
import type { Store } from "../store";
import { amountText, answerText, counted, placeText, sentence, stateText } from "../words";

const STAMP: string = "A stamp's button is its top left corner.";

function aimText(rules: Rules): string {
  const { target } = rules;
  if (target === "uniform") return "Aim: make all the cells alike.";
  if (hasTracks(rules)) return "Aim: each pin in its gold hole.";
  if (target === "board") return "Aim: the small value at each cell's lower left.";
  const what = hasLights(rules) ? "light" : "cell to";
  return `Aim: turn every ${what} ${stateText(commonAim(rules), rules)}.`;
}

/** Which way a click goes, where that can differ. */
function direction({ view, switches }: Store): string {
  return hasDirection(view) ? (switches.backwards ? " backwards" : " forwards") : "";
}

function whileSolving({ view, answers: { best } }: Store): string[] {
  const { sheet, rules } = view;
  const move = plannedMove(best, view);
  if (hasTracks(rules) && view.position.solved)
    return ["The lock is open. To put the pins elsewhere, choose Set board."];
  const faults = best?.wrong.length ? "✕ marks a cell that stays wrong." : aimText(rules);
  if (!move) return ["There is nothing to press. To change the cells, choose Set board.", faults];
  if (rules.stops) {
    const [number, steps] = [
      sheet.moves.length + 1,
      sheet.moves.length + (best?.moves.length ?? 0),
    ];
    const way = hasPlates(rules) ? "That is the way its pin goes." : "";
    return [
      `Step ${number} of ${steps}.`,
      sentence(stepText(move, rules)),
      way,
      "Do it in your game, then click Next or the blue ring.",
    ];
  }
  return [
    "Press each blue ring in your game, as often as it says, and click it here to tick it off.",
    sheet.settings.stamp ? STAMP : "",
    faults,
  ];
}

function whileWiring({ view: { sheet, rules }, switches }: Store): string[] {
  const name = rules.buttons[sheet.selected]?.name ?? "";
  if (hasTracks(rules)) {
    const what = hasPlates(rules) ? `${plateName(name)} one hole` : `${name} once`;
    return [`In your game, move ${what}, and move it back. Here, click how each other pin moved.`];
  }
  return [
    `Under Rules, set States to the positions of a cell (now ${rules.symbols.length}).`,
    `Press ${name} in your game, and click each cell once for each step that it moved${switches.backwards ? " backwards." : " forwards."}`,
    `${switches.backwards ? "Untick" : "Tick"} Backwards for a cell that moved the other way. Then click the blue button.`,
  ];
}

function advice(store: Store): string[] {
  const { sheet, rules } = store.view;
  const stamp = sheet.settings.stamp ? STAMP : "";
  switch (sheet.tool) {
    case "set":
      if (hasTracks(rules))
        return ["Click the hole that each pin is in now, then Solve.", aimText(rules)];
      return [
        `A click ${hasLights(rules) ? "switches" : "turns"} one cell${direction(store)}. Copy your board, then click Solve.`,
        aimText(rules),
      ];
    case "tick":
      return whileSolving(store);
    case "press":
      if (hasPlates(rules)) return ["Click an arrow to move a plate one hole.", aimText(rules)];
      return [`A click presses a button${direction(store)}.`, stamp, aimText(rules)];
    case "wiring":
      return whileWiring(store);
    case "holes":
      return ["Click a cell to remove it, or a hole to fill it."];
    case "buttons":
      return ["Click a cell to take its button away, or to give it back.", stamp];
    case "target":
      if (hasTracks(rules))
        return ["Click the hole that a pin must reach, or its gold hole if any will do."];
      return [
        "Click a cell to change what it must become.",
        rules.target === "uniform" ? "= is any value, the same for all." : "? is any value.",
      ];
  }
}

/** How to click so that a button turns by an amount, unless that goes without saying. */
function howTo(amount: number, { view, switches }: Store): string {
  if (!hasDirection(view) || amount < 0 === switches.backwards) return "";
  return `, with Shift or with Backwards ${switches.backwards ? "unticked" : "ticked"}`;
}

function hint(store: Store): string {
  const { view, answers } = store;
  const { best, searching } = answers;
  if (view.position.solved) return "The board is solved.";
  if (searching) return "Looking for the best way… Stop takes the best so far.";
  if (!best) return "No hint: the search was stopped.";
  if (best.status === "unsolvable") return "This board has no solution. The reason is below it.";
  const { rules } = view;
  const isProved = best.status === "minimum";
  const wrong = best.wrong.length > 0 && `${counted(best.wrong.length, "cell", "cells")} wrong (✕)`;
  const move = plannedMove(best, view);
  if (!move)
    return `There is no solution, and ${isProved ? "no move comes" : "no move was found to come"} closer than ${wrong}.`;

  const [slot, amount] = move;
  const name = placeText(rules.buttons[slot]?.name ?? "", rules);
  const what = hasPlates(rules)
    ? sentence(stepText(move, rules))
    : `${name}: ${amountText(amount, rules)}${howTo(amount, store)}.`;
  if (wrong)
    return `${what} There is no solution: ${answerText(best, rules)} can only leave ${wrong}.`;
  const least = hasCosts(rules) ? "cheapest" : "shortest";
  return `${what} The ${isProved ? `${least} way from here` : "best way found"} takes ${answerText(best, rules)}.`;
}

export function mountGuide(store: Store): void {
  store.watch(() => {
    const isHinting = store.hints > 0 && store.view.sheet.tool === "press";
    setText(part("hint-text"), isHinting ? hint(store) : "");
    setText(part("advice"), advice(store).filter(Boolean).join(" "));
    part("advice").hidden = isHinting;
  });
}
