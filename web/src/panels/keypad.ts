/** Rows of buttons that are one stop for the Tab key, with the arrow keys inside. */

import { make } from "../dom";
import type { Face } from "./faces";

export interface Handlers {
  /** Shift, or the other mouse button, asks for the reverse. */
  click: (index: number, reversed: boolean) => void;
  /** The pointer or the focus has come to a key, or has left them all. */
  point: (index: number | null) => void;
}

/** The text under each key, or before each row. */
export interface Captions {
  keys?: readonly string[];
  rows?: readonly string[];
}

export class Keypad {
  keys: HTMLButtonElement[] = [];
  private rows: HTMLButtonElement[][] = [];
  /** What each key shows, so that only changes are drawn. */
  private drawn: string[] = [];
  private layout: string = "";
  /** Firefox does not tell a click that was made by Shift+Enter or Shift+Space, so the key event must. */
  private isShifted: boolean = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly handlers: Handlers,
  ) {
    root.onkeydown = (event) => {
      this.isShifted = event.shiftKey;
      this.steer(event);
    };
    root.addEventListener("pointerdown", () => (this.isShifted = false));
    root.onkeyup = ({ key }) => void (key === "Shift" && (this.isShifted = false));
    root.onpointerleave = () => handlers.point(null);
  }

  /** Makes keys for rows of these lengths, unless it has them already. */
  arrange(lengths: readonly number[], captions: Captions): void {
    const layout = JSON.stringify([lengths, captions]);
    if (layout === this.layout) return;
    this.layout = layout;
    let index = 0;
    this.rows = lengths.map((length) => Array.from({ length }, () => this.makeKey(index++)));
    this.keys = this.rows.flat();
    this.drawn = [];
    // Each key's label has its caption already.
    const caption = (text?: string): HTMLElement[] => {
      if (text === undefined) return [];
      const element = make("span", "caption", text);
      element.setAttribute("aria-hidden", "true");
      return [element];
    };
    index = 0;
    const captioned = (key: HTMLElement): HTMLElement[] => {
      const parts = [key, ...caption(captions.keys?.[index])];
      for (const element of parts) element.style.setProperty("--index", String(index));
      index++;
      return parts;
    };
    const rows = this.rows.map((keys, row) =>
      make("div", "row", ...caption(captions.rows?.[row]), ...keys.flatMap(captioned)),
    );
    for (const row of rows) row.setAttribute("role", "row");
    this.root.replaceChildren(...rows);
    this.keys[0]?.setAttribute("tabindex", "0");
  }

  /** Gives every key its face. */
  draw(faceOf: (index: number) => Face | undefined): void {
    this.keys.forEach((key, index) => {
      const face = faceOf(index);
      const summary = JSON.stringify(face);
      if (!face || summary === this.drawn[index]) return;
      this.drawn[index] = summary;
      key.className = ["key", ...face.classes].join(" ");
      key.setAttribute("aria-label", face.spoken.join(", "));
      key.style.setProperty("--turn", String(face.turn));
      key.style.setProperty("--colour", face.colour);
      key.style.setProperty("--letters", String([...face.text].length));
      const { text, badge, aim, fault, cost } = face;
      const texts = { text, badge, aim, fault, cost };
      const shown = Object.entries(texts).filter(([, text]) => text);
      key.replaceChildren(...shown.map(([name, text]) => make("span", name, text)));
    });
  }

  private makeKey(index: number): HTMLButtonElement {
    const { click, point } = this.handlers;
    const key = make("button", "key");
    key.setAttribute("role", "gridcell");
    key.tabIndex = -1;
    key.onclick = (event) => click(index, event.shiftKey || this.isShifted);
    key.oncontextmenu = (event) => {
      event.preventDefault();
      click(index, true);
    };
    key.onpointerenter = (event) => point(event.pointerType === "mouse" ? index : null);
    key.onblur = () => point(null);
    key.onfocus = () => {
      this.root.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
      key.tabIndex = 0;
      if (key.matches(":focus-visible")) point(index);
    };
    return key;
  }

  private steer(event: KeyboardEvent): void {
    const index = this.keys.findIndex((key) => key === event.target);
    const row = this.rows.findIndex((keys) => keys.some((key) => key === event.target));
    const keys = this.rows[row];
    if (!keys || event.altKey) return;
    const column = keys.findIndex((key) => key === event.target);
    const nearest = (others?: HTMLButtonElement[]): HTMLButtonElement | undefined =>
      others?.[Math.min(column, others.length - 1)];
    const targets: Record<string, HTMLButtonElement | undefined> = {
      ArrowLeft: this.keys[index - 1],
      ArrowRight: this.keys[index + 1],
      ArrowUp: nearest(this.rows[row - 1]),
      ArrowDown: nearest(this.rows[row + 1]),
      Home: keys[0],
      End: keys.at(-1),
    };
    if (!Object.hasOwn(targets, event.key)) return;
    event.preventDefault();
    targets[event.key]?.focus();
  }
}
