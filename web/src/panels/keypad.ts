/** Rows of buttons that are one stop for the Tab key, with the arrow keys inside. */

import { make } from "../dom";
import type { Face } from "./faces";

export interface Handlers {
  /** Shift, or the other mouse button, asks for the reverse. */
  click: (index: number, reversed: boolean) => void;
  /** The pointer or the focus has come to a key, or has left them all. */
  point: (index: number | null) => void;
}

export class Keypad {
  keys: HTMLButtonElement[] = [];
  private rows: HTMLButtonElement[][] = [];
  /** What each key shows, so that only changes are drawn. */
  private drawn: string[] = [];
  private layout: string = "";

  constructor(
    private readonly root: HTMLElement,
    private readonly handlers: Handlers,
  ) {
    root.onkeydown = (event) => this.steer(event);
    root.onpointerleave = () => handlers.point(null);
  }

  /** Makes keys for rows of these lengths, unless it has them already. */
  arrange(lengths: readonly number[]): void {
    if (lengths.join() === this.layout) return;
    this.layout = lengths.join();
    let index = 0;
    this.rows = lengths.map((length) => Array.from({ length }, () => this.makeKey(index++)));
    this.keys = this.rows.flat();
    this.drawn = [];
    const rows = this.rows.map((keys) => make("div", "row", ...keys));
    for (const row of rows) row.setAttribute("role", "row");
    this.root.replaceChildren(...rows);
    this.keys[0]?.setAttribute("tabindex", "0");
  }

  /** Gives every key its face, and a caption if there are any. */
  draw(faceOf: (index: number) => Face, captions: readonly string[] = []): void {
    this.keys.forEach((key, index) => {
      const face = faceOf(index);
      const caption = captions[index] ?? "";
      const summary = JSON.stringify([face, caption]);
      if (summary === this.drawn[index]) return;
      this.drawn[index] = summary;
      key.className = ["key", ...face.classes].join(" ");
      key.setAttribute("aria-label", face.spoken.join(", "));
      key.style.setProperty("--turn", String(face.turn));
      key.style.setProperty("--letters", String([...face.text].length));
      const { text, badge, aim, fault, cost } = face;
      const texts = { text, badge, aim, fault, cost, caption };
      const shown = Object.entries(texts).filter(([, text]) => text);
      key.replaceChildren(...shown.map(([name, text]) => make("span", name, text)));
    });
  }

  private makeKey(index: number): HTMLButtonElement {
    const { click, point } = this.handlers;
    const key = make("button", "key");
    key.setAttribute("role", "gridcell");
    key.tabIndex = -1;
    key.style.setProperty("--index", String(index));
    key.onclick = (event) => click(index, event.shiftKey);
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
