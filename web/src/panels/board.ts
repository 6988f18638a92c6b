/** The cells, and under them a wiring's buttons. */

import { clickButton, clickCell } from "../clicks";
import { part } from "../dom";
import { addresses } from "../drawing";
import { ask } from "../engine";
import { type View, hasDirection } from "../sheet";
import type { Store } from "../store";
import { buttonFace, cellFace } from "./faces";
import { Keypad } from "./keypad";

/** A longer ring is drawn as rows, since its lamps would be too small to tap. */
const MAX_CIRCLE: number = 36;

/** Rows of `width` that hold `length` keys. */
function folded(length: number, width: number): number[] {
  const rows = Math.ceil(length / width);
  return Array.from({ length: rows }, (_, row) => Math.min(width, length - row * width));
}

function arrangement({ sheet, rules }: View): { shape: string; rows: number[] } {
  const { form, cells } = rules;
  const nearSquare = Math.max(5, Math.ceil(Math.sqrt(cells.length)));
  if (form === "grid" || form === "hex") return { shape: form, rows: rules.rows };
  if (form === "ring" && cells.length <= MAX_CIRCLE) return { shape: "ring", rows: rules.rows };
  return {
    shape: "list",
    rows: folded(cells.length, (rules.wiring && sheet.columns) ?? nearSquare),
  };
}

export function mountBoard(store: Store): void {
  const board = part("board");
  const strip = part("strip");
  /** The view that is on the screen. During a click it can be older than the store's. */
  let drawn = store.view;
  let wasHinted = false;

  function step(reversed: boolean): number {
    return hasDirection(store.view) && reversed !== store.switches.backwards ? -1 : 1;
  }

  /** The place that a cell on the screen has now, or -1. Leaving a field may just have moved it. */
  function placeNow(place: number): number {
    const { rules } = store.view;
    if (rules === drawn.rules) return place;
    return addresses(rules).indexOf(addresses(drawn.rules)[place] ?? "");
  }

  /** Shows which cells a button would turn. */
  function preview(slot: number | null): void {
    const { settings } = drawn.sheet;
    const reached = slot === null ? [] : ask("reach", { settings, slot });
    board.querySelectorAll("[data-reached]").forEach((key) => key.removeAttribute("data-reached"));
    for (const [place] of reached) cells.keys[place]?.setAttribute("data-reached", "");
  }

  const cells = new Keypad(board, {
    click: (place, reversed) => store.act(() => clickCell(store, placeNow(place), step(reversed))),
    point: (place) => {
      const { sheet, rules } = drawn;
      const presses = !rules.wiring && (sheet.tool === "press" || sheet.tool === "tick");
      preview(presses ? place : null);
    },
  });
  const buttons = new Keypad(strip, {
    click: (slot, reversed) => store.act(() => clickButton(store, slot, step(reversed))),
    point: preview,
  });

  store.watch(() => {
    drawn = store.view;
    const { rules, sheet } = drawn;
    const { shape, rows } = arrangement(store.view);
    board.className = shape;
    board.dataset.tool = sheet.tool;
    board.style.setProperty("--columns", String(Math.max(...rows)));
    board.style.setProperty("--rows", String(rows.length));
    cells.arrange(rows);
    const captions = shape === "grid" || shape === "hex" ? [] : rules.cells.map(({ name }) => name);
    cells.draw((place) => cellFace(store, place), captions);

    strip.hidden = !rules.wiring;
    buttons.arrange(rules.wiring ? [rules.buttons.length] : []);
    buttons.draw((slot) => buttonFace(store, slot));

    const hint = store.hinted ? document.querySelector(".key.marked") : null;
    if (!wasHinted) hint?.scrollIntoView({ block: "nearest", inline: "nearest" });
    wasHinted = hint !== null;
  });
}
