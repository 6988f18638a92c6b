/** The state of the page. Controls change it, and each panel draws itself from it. */

import { setAddress } from "./address";
import { Answers } from "./answers";
import type { History } from "./history";
import { toLink } from "./link";
import { betweenClicks } from "./pointer";
import type { Move } from "./protocol";
import type { Switches } from "./session";
import { type Sheet, type Tool, type View, isMidGame, turned, viewOf } from "./sheet";
import { errorMessage } from "./words";
import { WorkerClient } from "./worker-client";

export interface Message {
  text: string;
  isError: boolean;
}

export class Store {
  view: View;
  readonly answers: Answers;
  /** Makes levels. Any other change of the sheet stops it. */
  readonly levelWorker: WorkerClient;
  message: Message | null = null;
  /** Why the link in the address does not open. Meanwhile no board is shown. */
  badLink: string | null = null;
  /** Whether the player has asked for a hint on this board. */
  hinted: boolean = false;

  private readonly painters: (() => void)[] = [];
  private painted: Message | null = null;
  private readonly paint: () => void = betweenClicks(() => {
    this.painted = this.message;
    for (const painter of this.painters) painter();
  });

  constructor(
    module: WebAssembly.Module,
    readonly history: History,
    readonly switches: Switches,
  ) {
    this.levelWorker = new WorkerClient(module);
    this.answers = new Answers(history, new WorkerClient(module), this.paint, (error) =>
      this.fail(error),
    );
    this.view = viewOf(history.present.sheet);
    this.answers.track(this.view);
  }

  /** Adds a function that draws a part of the page. */
  watch(painter: () => void): void {
    this.painters.push(painter);
  }

  /** Does what the user asked, and redraws. A refusal is shown. */
  act(action: () => void): void {
    // A click that leaves a field is two actions, and must not clear the first one's message.
    if (this.message === this.painted) this.message = null;
    try {
      action();
    } catch (error) {
      return this.fail(error);
    }
    this.paint();
  }

  /** Shows a note, unless an error has yet to be seen. */
  say(text: string): void {
    if (text && !this.message?.isError) this.message = { text, isError: false };
  }

  fail(error: unknown): void {
    this.message = { text: errorMessage(error), isError: true };
    this.paint();
  }

  /** Goes to another sheet, in a step that can be undone. Throws if the engine refuses it. */
  change(sheet: Sheet, move?: Move): void {
    const view = viewOf(sheet, this.view);
    // If nothing visible changes, no step is added, since undoing it would seem to do nothing.
    const { tool, selected } = view.sheet;
    if (toLink(view.sheet) === toLink({ ...this.view.sheet, tool }))
      return this.pick(tool, selected);
    if (isMidGame(this.view) && sheet.par === null && sheet.board !== this.view.sheet.board) {
      this.say("that ended the game; Undo brings it back");
    }
    this.history.add(view.sheet);
    this.show(view, move);
  }

  /** Changes what a click does. That alters no puzzle, so it is no step of its own. */
  pick(tool: Tool, selected: number = this.view.sheet.selected): void {
    const view = viewOf({ ...this.view.sheet, tool, selected }, this.view);
    this.history.present.sheet = view.sheet;
    this.show(view);
  }

  /** Plays a move. Where any amount is one move, turning the same button again adds to the last. */
  move(move: Move): void {
    const { sheet, rules } = this.view;
    const [slot, amount] = move;
    const last = sheet.moves.at(-1);
    let moves = [...sheet.moves, move];
    if (rules.turns === "any" && last?.[0] === slot) {
      const total = turned(last[1], amount, rules);
      moves = sheet.moves.slice(0, -1);
      if (total !== 0) moves.push([slot, total]);
    }
    this.change({ ...sheet, moves }, move);
  }

  undo(): void {
    this.history.undo();
    this.showPresent();
  }

  redo(): void {
    this.history.redo();
    this.showPresent();
  }

  showPresent(): void {
    this.show(viewOf(this.history.present.sheet, this.view));
  }

  private show(view: View, move?: Move): void {
    this.view = view;
    this.badLink = null;
    this.hinted = false;
    this.levelWorker.stop();
    setAddress(toLink(view.sheet));
    this.answers.track(view, move);
  }
}
