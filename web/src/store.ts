/** The state of the page. Controls change it, and each panel draws itself from it. */

import { setAddress } from "./address";
import { Answers, plannedMove } from "./answers";
import { BLANK, addresses } from "./drawing";
import { withTarget } from "./edits";
import { keepingFocus } from "./focus";
import type { History } from "./history";
import { toLink } from "./link";
import { betweenClicks } from "./pointer";
import type { Move } from "./protocol";
import type { Switches } from "./session";
import { type Sheet, type Tool, type View, isMidGame, opened, turned, viewOf } from "./sheet";
import { errorMessage } from "./words";
import { WorkerClient } from "./worker-client";

export interface Message {
  text: string;
  isError: boolean;
}

/** Why the value in a field was refused, and the value that stays in force. */
export interface Refusal {
  text: string;
  inForce: string | null;
}

export class Store {
  view: View;
  readonly answers: Answers;
  /** Makes levels. Any other change of the sheet stops it. */
  readonly levelWorker: WorkerClient;
  message: Message | null = null;
  /** Why the link in the address does not open. Meanwhile no board is shown. */
  badLink: string | null = null;
  /** How often the player has asked for a hint on this board. */
  hints: number = 0;
  /** By the id of the field. Each stays until it is mended or discarded, or its field gets another value. */
  readonly refusals: Map<string, Refusal> = new Map();

  private readonly painters: (() => void)[] = [];
  private painted: Message | null = null;
  private readonly paint: () => void = betweenClicks(() => {
    this.painted = this.message;
    keepingFocus(() => this.painters.forEach((painter) => painter()));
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
      this.say("that cleared the moves so far; Undo brings them back");
    }
    const states = view.rules.symbols.length;
    const isCut =
      sheet.drawing !== BLANK && this.view.position.board.some((value) => value >= states);
    if (isCut && view.rules.form === this.view.rules.form) {
      this.say(
        "cells that were past the last state went round to the first; more States bring them back",
      );
    }
    this.history.add(view.sheet);
    this.show(view, move);
  }

  /** Goes to another puzzle: from the gallery, a paste or a link. */
  open(sheet: Sheet): void {
    this.refusals.clear();
    this.switches.backwards = false;
    this.change(opened(sheet));
  }

  /** Changes one cell's aim. If a pattern was drawn and is now hidden, the first click only brings that back. */
  changeAim(edit: () => Sheet): void {
    const { rules, sheet } = this.view;
    const isHidden =
      rules.target !== "board" && addresses(rules).some((at) => at in sheet.drawing.aims);
    if (isHidden) this.say("the pattern that you drew is back; Clear starts a new one");
    this.change(isHidden ? withTarget(this.view, "board") : edit());
  }

  /** Changes what a click does. That alters no puzzle, so it is no step of its own. */
  pick(tool: Tool, selected: number = this.view.sheet.selected): void {
    const view = viewOf({ ...this.view.sheet, tool, selected }, this.view);
    this.history.present.sheet = view.sheet;
    this.show(view);
  }

  /** Plays a move. It joins the last one if together they are one move, or with stops one step. */
  move(move: Move): void {
    const { sheet, rules } = this.view;
    const [slot, amount] = move;
    const last = sheet.moves.at(-1);
    let moves = [...sheet.moves, move];
    if (last?.[0] === slot && (rules.stops ? last[1] * amount > 0 : rules.turns === "any")) {
      const total = rules.stops ? last[1] + amount : turned(last[1], amount, rules);
      moves = sheet.moves.slice(0, -1);
      if (total !== 0) moves.push([slot, total]);
    }
    const [, hinted = 0] =
      (this.hints > 0 && plannedMove(this.answers.best, this.view, slot)) || [];
    this.change({ ...sheet, moves }, move);
    // A hint of several steps stays until they are done.
    if (rules.stops && hinted / amount > 1) this.hints = 1;
  }

  undo(): void {
    this.history.undo();
    this.showPresent();
  }

  redo(): void {
    this.history.redo();
    this.showPresent();
  }

  /** Shows the history's present sheet, in the mode that the page is in unless another is given. */
  showPresent(tool: Tool = this.view.sheet.tool): void {
    const view = viewOf({ ...this.history.present.sheet, tool }, this.view);
    this.history.present.sheet = view.sheet;
    this.show(view);
  }

  private show(view: View, move?: Move): void {
    if (view.sheet.tool !== this.view.sheet.tool) this.switches.backwards = false;
    this.view = view;
    this.badLink = null;
    this.hints = 0;
    this.levelWorker.stop();
    setAddress(toLink(view.sheet));
    this.answers.track(view, move);
  }
}
