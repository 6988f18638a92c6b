/** The best answer for the board on show, and never for any other. */

import type { Background } from "./background";
import { ask } from "./engine";
import type { Answer, Move, Question } from "./protocol";
import type { View } from "./sheet";

/** Up to this size, preparing a puzzle fits in a frame, so the first try needs no worker. */
const MAX_GLANCED_CELLS: number = 128;
/** So that undoing an edit brings back the result of a long search. */
const REMEMBERED: number = 64;

function questionOf({ sheet, position }: View): Question {
  return { settings: sheet.settings, board: position.board };
}

/** The move that an answer has for a button, or for its first button. */
export function plannedMove(
  answer: Answer | null,
  { rules }: View,
  slot: number = answer?.presses.findIndex((amount) => amount !== 0) ?? 0,
): Move | null {
  const amount = answer?.presses[slot];
  if (!amount) return null;
  return [slot, rules.turns === "any" ? amount : Math.sign(amount)];
}

export class Answers {
  private readonly known: Map<string, Answer> = new Map();
  private question: Question = { settings: {}, board: [] };
  private key: string = "";

  constructor(
    private readonly background: Background,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get best(): Answer | null {
    return this.known.get(this.key) ?? null;
  }

  get searching(): boolean {
    return this.background.busy;
  }

  /** Turns to a view's board. If a move of the answer led there, the rest of the answer stands. */
  track(view: View, move?: Move): void {
    const key = JSON.stringify(questionOf(view));
    if (key === this.key) return;
    const before = this.best;
    this.background.stop();
    this.question = questionOf(view);
    this.key = key;

    if (before && move && plannedMove(before, view, move[0])?.[1] === move[1]) {
      const [slot, amount] = move;
      this.known.delete(key);
      this.keep({
        ...before,
        count: before.count - 1,
        lowerBound: Math.max(0, before.lowerBound - 1),
        presses: before.presses.map((left, at) => (at === slot ? left - amount : left)),
      });
    }
    if (this.best) return;
    if (view.rules.cells.length <= MAX_GLANCED_CELLS) {
      const first = ask("glance", this.question);
      this.keep(first);
      if (first.status !== "bound") return;
    }
    this.search();
  }

  search(): void {
    const { key } = this;
    const report = (answer: Answer): void => {
      if (key === this.key) this.keep(answer);
      this.onChange();
    };
    this.background.run("search", this.question, report).then(report, this.onError);
  }

  stop(): void {
    this.background.stop();
  }

  /** Stores an answer. A search that starts again does not undo what the last one found. */
  private keep(answer: Answer): void {
    const old = this.best;
    if (old && answer.status === "bound") {
      const lowerBound = Math.max(old.lowerBound, answer.lowerBound);
      answer = { ...(old.count <= answer.count ? old : answer), lowerBound };
    }
    this.known.delete(this.key);
    this.known.set(this.key, answer);
    const [oldest] = this.known.keys();
    if (this.known.size > REMEMBERED && oldest) this.known.delete(oldest);
  }
}
