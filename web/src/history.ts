/** Every sheet that Undo and Redo can reach, in any mode, each with its answer. */

import type { Answer } from "./protocol";
import type { Sheet } from "./sheet";

const MAX_STEPS: number = 1000;

/** The best answer that is known for a sheet. */
export interface SavedAnswer {
  /** The text of the sheet's position. */
  readonly board: string;
  readonly answer: Answer;
  /** False if a search was cut short by something other than Stop, and should go on. */
  readonly isSettled: boolean;
}

export interface Step {
  sheet: Sheet;
  found: SavedAnswer | null;
}

export class History {
  /** `past` and `future` each end with the step that is next to the present. */
  constructor(
    public present: Step,
    public past: Step[] = [],
    public future: Step[] = [],
  ) {}

  get steps(): Step[] {
    return [...this.past, this.present, ...this.future];
  }

  get canUndo(): boolean {
    return this.past.length > 0 || this.present.sheet.moves.length > 0;
  }

  add(sheet: Sheet): void {
    this.past = [...this.past, this.present].slice(-MAX_STEPS);
    this.present = { sheet, found: null };
    this.future = [];
  }

  /** Where the past runs out, as after a link, the sheet's own moves are taken back. */
  undo(): void {
    if (!this.canUndo) return;
    const { sheet } = this.present;
    this.future.push(this.present);
    this.present = this.past.pop() ?? {
      sheet: { ...sheet, moves: sheet.moves.slice(0, -1) },
      found: null,
    };
  }

  redo(): void {
    const next = this.future.pop();
    if (!next) return;
    this.past.push(this.present);
    this.present = next;
  }
}
