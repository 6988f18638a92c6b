/**
 * Keeps the best known answer for the board on show. It reuses answers from the history, tries a
 * quick search on the main thread, and starts a worker if neither gives a proof.
 */

import { ask } from "./engine";
import type { History, SavedAnswer } from "./history";
import {
  type Answer,
  type Move,
  type Question,
  type Rules,
  type Settings,
  hasCosts,
} from "./protocol";
import type { Sheet, View } from "./sheet";
import type { Score } from "./words";
import type { WorkerClient } from "./worker-client";

/** Up to this size, preparing a puzzle fits in a frame, so the first try needs no worker. */
const MAX_QUICK_SEARCH_CELLS: number = 128;

const NO_PRESSES: Answer = {
  status: "minimum",
  count: 0,
  cost: 0,
  lowerBound: 0,
  presses: [],
  moves: [],
  wrong: [],
  witness: [],
  reason: null,
};

function questionOf({ sheet: { settings, closest }, position }: View): Question {
  return { settings, board: position.board, closest };
}

/** The puzzle of each settings object that has been compared, in its one canonical spelling. */
const PUZZLES: WeakMap<Settings, string> = new WeakMap();

/** Whether a sheet with this board has the same puzzle, position and goal as a view. */
function isSameQuestion(view: View, { settings, closest }: Sheet, board: string): boolean {
  if (board !== view.position.text || closest !== view.sheet.closest) return false;
  if (settings === view.sheet.settings) return true;
  if (!PUZZLES.has(settings)) PUZZLES.set(settings, ask("describe", { settings }).canonical);
  return PUZZLES.get(settings) === view.rules.canonical;
}

/** The move that an answer has for a button, or its first move. With stops, that is its next run. */
export function plannedMove(answer: Answer | null, { rules }: View, slot?: number): Move | null {
  if (rules.stops) {
    const next = answer?.moves[0];
    return next && next[0] === (slot ?? next[0]) ? next : null;
  }
  slot ??= answer?.presses.findIndex((amount) => amount !== 0) ?? 0;
  const amount = answer?.presses[slot];
  if (!amount) return null;
  return [slot, rules.turns === "any" ? amount : Math.sign(amount)];
}

export function scoreOf(moves: readonly Move[], { turns, buttons }: Rules): Score {
  const score = { count: 0, cost: 0 };
  for (const [slot, amount] of moves) {
    const count = turns === "any" ? 1 : Math.abs(amount);
    score.count += count;
    score.cost += count * (buttons[slot]?.cost ?? 1);
  }
  return score;
}

/** What is left of an answer after one of its own moves. */
function rest(answer: Answer, move: Move, { rules }: View): Answer {
  const [slot, amount] = move;
  const { count, cost } = scoreOf([move], rules);
  return {
    ...answer,
    count: answer.count - count,
    cost: answer.cost - cost,
    lowerBound: Math.max(0, answer.lowerBound - cost),
    presses: answer.presses.map((left, at) => (at === slot ? left - amount : left)),
    moves: answer.moves.slice(1),
  };
}

/** The better of two answers to one question. A tie goes to the first. */
function better(first: Answer, second: Answer): Answer {
  if (first.status !== "bound") return first;
  if (second.status !== "bound") return second;
  const reason = second.reason ?? first.reason;
  const gain = first.wrong.length - second.wrong.length;
  if (gain !== 0) return { ...(gain > 0 ? second : first), reason };
  const lowerBound = Math.max(first.lowerBound, second.lowerBound);
  return { ...(first.cost <= second.cost ? first : second), lowerBound, reason };
}

/** An unsolved board needs at least one move, so this raises its lower bound to 1 where it can. */
function tightened(answer: Answer, { sheet, rules }: View): Answer {
  if (answer.status !== "bound" || sheet.closest) return answer;
  const lowerBound = Math.max(answer.lowerBound, hasCosts(rules) ? 0 : 1);
  return { ...answer, lowerBound, status: lowerBound >= answer.cost ? "minimum" : "bound" };
}

/** Each answer is stored in the history beside its sheet, so Undo needs no new search. */
export class Answers {
  private view: View | null = null;
  best: Answer | null = null;

  constructor(
    private readonly history: History,
    private readonly worker: WorkerClient,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get searching(): boolean {
    return this.worker.busy;
  }

  /** Follows the page to a new view. If `move` was part of the answer, the rest of that is kept. */
  track(view: View, move?: Move): void {
    const { best: before, history } = this;
    const isSame =
      this.view !== null && isSameQuestion(view, this.view.sheet, this.view.position.text);
    if (!isSame) this.worker.stop();
    this.view = view;
    this.best = null;

    if (view.position.solved) return this.keep(NO_PRESSES, true);
    const known = [history.present, ...history.steps.reverse()].flatMap(({ sheet, found }) =>
      found && isSameQuestion(view, sheet, found.board) ? [found] : [],
    );
    if (before && move && plannedMove(before, view, move[0])?.[1] === move[1]) {
      this.keep(rest(before, move, view), true);
    }
    for (const { answer, isSettled } of known) this.keep(answer, isSettled);
    // The first closest board may need a table, which takes far longer than a frame.
    if (!this.found && !view.sheet.closest && view.rules.cells.length <= MAX_QUICK_SEARCH_CELLS) {
      const quick = ask("quickSearch", questionOf(view));
      if (quick) this.keep(quick, false);
    }
    if (!this.found?.isSettled && !this.searching) this.search();
  }

  /** Starts the full search. Its results replace the best answer only if they are better. */
  search(): void {
    if (!this.view) return;
    const report = (answer: Answer, isSettled: boolean): void => {
      this.keep(answer, isSettled);
      this.onChange();
    };
    this.worker
      .run("search", questionOf(this.view), (answer) => report(answer, false))
      .then((answer) => report(answer, true), this.onError);
  }

  stop(): void {
    this.worker.stop();
    if (this.best) this.keep(this.best, true);
  }

  private get found(): SavedAnswer | null {
    return this.history.present.found;
  }

  private keep(answer: Answer, isSettled: boolean): void {
    if (!this.view) return;
    this.best = tightened(this.best ? better(this.best, answer) : answer, this.view);
    this.history.present.found = {
      board: this.view.position.text,
      answer: this.best,
      isSettled: isSettled || this.best.status !== "bound" || this.found?.isSettled === true,
    };
  }
}
