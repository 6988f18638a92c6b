/** The state of the page. Controls change it, and each panel draws itself from it. */

import { setAddress } from "./address";
import { Answers } from "./answers";
import { Background } from "./background";
import { toLink } from "./link";
import type { Move } from "./protocol";
import { type Sheet, type Tool, type View, look, turned } from "./sheet";

const MAX_UNDO: number = 200;

export interface Message {
  text: string;
  isError: boolean;
}

export class Store {
  view: View;
  readonly answers: Answers;
  /** Makes levels. Any other change of the sheet stops it. */
  readonly maker: Background;
  message: Message | null = null;
  /** Whether the player has asked for a hint on this board. */
  hinted: boolean = false;
  /** Whether a plain click turns backwards. */
  backwards: boolean = false;
  /** The button of a wiring that is being edited. */
  selected: number = 0;

  private readonly history: Sheet[] = [];
  private readonly painters: (() => void)[] = [];

  constructor(module: WebAssembly.Module, first: Sheet) {
    this.maker = new Background(module);
    this.answers = new Answers(
      new Background(module),
      () => this.paint(),
      (error) => this.fail(error),
    );
    this.view = look(first);
    this.answers.track(this.view);
  }

  /** Adds a function that draws a part of the page. */
  watch(painter: () => void): void {
    this.painters.push(painter);
  }

  /** Does what the user asked, and redraws. A refusal is shown, and makes this false. */
  act(action: () => void): boolean {
    this.message = null;
    try {
      action();
    } catch (error) {
      this.fail(error);
      return false;
    }
    this.paint();
    return true;
  }

  say(text: string): void {
    this.message = text ? { text, isError: false } : null;
  }

  fail(error: unknown): void {
    this.message = { text: error instanceof Error ? error.message : String(error), isError: true };
    this.paint();
  }

  /** Goes to another sheet, in a step that can be undone. */
  change(sheet: Sheet): void {
    const before = this.view.sheet;
    this.show(sheet);
    this.history.push(before);
    if (this.history.length > MAX_UNDO) this.history.shift();
  }

  /** Goes to a sheet that has no past here. */
  open(sheet: Sheet): void {
    this.show(sheet);
    this.history.length = 0;
  }

  pick(tool: Tool): void {
    this.show({ ...this.view.sheet, tool });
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
    this.show({ ...sheet, moves }, move);
  }

  get canUndo(): boolean {
    const { moves, tool } = this.view.sheet;
    return moves.length > 0 || (tool !== "press" && this.history.length > 0);
  }

  /** Takes back the last move, or else the last edit. */
  undo(): void {
    const { sheet } = this.view;
    if (sheet.moves.length > 0) return this.show({ ...sheet, moves: sheet.moves.slice(0, -1) });
    const before = this.canUndo && this.history.pop();
    if (before) this.show(before);
  }

  /** Throws, with nothing changed, if the engine refuses the sheet or no link can hold it. */
  private show(sheet: Sheet, move?: Move): void {
    const view = look(sheet, this.view);
    const link = toLink(view.sheet);
    this.view = view;
    this.hinted = false;
    this.selected = Math.min(this.selected, view.rules.buttons.length - 1);
    this.maker.stop();
    setAddress(link);
    this.answers.track(view, move);
  }

  private paint(): void {
    for (const painter of this.painters) painter();
  }
}
