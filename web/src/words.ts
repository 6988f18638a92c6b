/** Numbers and moves in words. */

import { type Rules, hasCosts, hasLights } from "./protocol";

/** Some moves, and what they cost. */
export interface Score {
  count: number;
  cost: number;
}

export function counted(count: number, one: string, many: string): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** "7 presses", or "7 moves" where a move is not just a press. */
export function movesText(count: number, { turns }: Rules): string {
  return turns === "up" ? counted(count, "press", "presses") : counted(count, "move", "moves");
}

/** "7 presses", or "7 presses, costing 9". */
export function answerText({ count, cost }: Score, rules: Rules): string {
  const moves = movesText(count, rules);
  return hasCosts(rules) ? `${moves}, costing ${cost.toLocaleString("en")}` : moves;
}

/** "r7c17 (row 7, column 17)". Any other kind of name is on the board to be seen. */
export function placeText(name: string, { form }: Rules): string {
  if (form !== "grid" && form !== "hex") return name;
  return name.replace(/^r(\d+)c(\d+)$/, "$& (row $1, column $2)");
}

/** What to do with one button. */
export function amountText(amount: number, { turns }: Rules): string {
  const times = Math.abs(amount) === 1 ? "once" : `${Math.abs(amount)} times`;
  if (turns === "any") return `turn by ${amount}`;
  if (turns === "both") return `${amount < 0 ? "back" : "forward"} ${times}`;
  return `press ${times}`;
}

export function signed(number: number): string {
  return number < 0 ? `−${-number}` : number > 0 ? `+${number}` : "0";
}

export function stateText(value: number, rules: Rules): string {
  return hasLights(rules) ? (value ? "on" : "off") : (rules.symbols[value] ?? "");
}

/** One of the library's messages, as a sentence. */
export function sentence(text: string): string {
  const stop = /[.!?]$|\n/.test(text) ? "" : ".";
  return text.replace(/^[a-z](?=[a-z']*[ ,:])/, (first) => first.toUpperCase()) + stop;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
