/** The cells, and a wiring's buttons. */

import { clickButton, clickCell } from "../clicks";
import { part } from "../dom";
import { addresses } from "../drawing";
import { ask } from "../engine";
import { hasPlates, hasTracks } from "../lock";
import type { Rules } from "../protocol";
import { type View, hasDirection } from "../sheet";
import type { Store } from "../store";
import { buttonFace, cellFace } from "./faces";
import { Keypad } from "./keypad";
import { type Key, trackRows } from "./tracks";

/** A longer ring is drawn as rows, since its lamps would be too small to tap. */
const MAX_CIRCLE: number = 36;

/** Rows of `width` that hold `length` keys. */
function folded(length: number, width: number): number[] {
  const rows = Math.ceil(length / width);
  return Array.from({ length: rows }, (_, row) => Math.min(width, length - row * width));
}

function longest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, [...text].length), 0);
}

/** How many letters must fit across a cell: those of its state, or of its aim and its cost. */
function lettersAcross({ symbols, buttons, target, wiring }: Rules): number {
  const cost = wiring ? 0 : longest(buttons.map(({ cost }) => String(cost ?? "")));
  return Math.max(
    longest(symbols),
    cost + (target === "board" ? longest(symbols) + Math.sign(cost) : 0),
  );
}

function arrangement({ sheet, rules }: View): { shape: string; rows: number[] } {
  const { form, cells } = rules;
  const nearSquare = Math.max(5, Math.ceil(Math.sqrt(cells.length)));
  if (form === "grid" || form === "hex") return { shape: form, rows: rules.rows };
  if (form === "ring" && cells.length <= MAX_CIRCLE && lettersAcross(rules) <= 3)
    return { shape: "ring", rows: rules.rows };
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
  /** The keys of a lock's tracks, or null if the board has a key for each cell. */
  let tracks: Key[] | null = null;
  let hintsShown = 0;
  let stepsShown = 0;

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
    const reached = slot === null || tracks ? [] : ask("reach", { settings, slot });
    board.querySelectorAll("[data-reached]").forEach((key) => key.removeAttribute("data-reached"));
    for (const place of reached) cells.keys[place]?.setAttribute("data-reached", "");
  }

  const cells = new Keypad(board, {
    click: (index, reversed) =>
      store.act(() =>
        tracks ? tracks[index]?.click() : clickCell(store, placeNow(index), step(reversed)),
      ),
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

  function drawTracks(names: string[]): void {
    const rows = trackRows(store);
    const keys = (tracks = rows.flat());
    board.className = longest(names) > 2 ? "tracks long-names" : "tracks";
    board.style.setProperty("--columns", String(drawn.rules.symbols.length + 2));
    board.style.setProperty("--rows", String(rows.length));
    cells.arrange(
      rows.map((row) => row.length),
      { rows: names },
    );
    cells.draw((index) => keys[index]?.face);
  }

  function drawCells(names: string[]): void {
    const { shape, rows } = arrangement(drawn);
    tracks = null;
    board.className = shape;
    board.style.setProperty("--columns", String(Math.max(...rows)));
    board.style.setProperty("--rows", String(rows.length));
    cells.arrange(rows, shape === "grid" || shape === "hex" ? {} : { keys: names });
    cells.draw((place) => cellFace(store, place));
  }

  store.watch(() => {
    drawn = store.view;
    const {
      rules,
      sheet: { tool },
    } = drawn;
    board.dataset.tool = tool;
    board.style.setProperty("--letters-across", String(lettersAcross(rules)));
    (hasTracks(rules) ? drawTracks : drawCells)(rules.cells.map(({ name }) => name));

    // The buttons are drawn only where a click on one does something. Plates have arrows instead.
    const presses = (tool === "tick" || tool === "press") && !hasPlates(rules);
    strip.hidden = !rules.wiring || !(presses || tool === "wiring");
    strip.classList.toggle("picking", tool === "wiring");
    buttons.arrange(strip.hidden ? [] : [rules.buttons.length], {});
    buttons.draw((slot) => buttonFace(store, slot));

    const hint = document.querySelector(".key.marked");
    const isNextStep = rules.stops && tool === "tick" && drawn.sheet.moves.length !== stepsShown;
    stepsShown = drawn.sheet.moves.length;
    if (store.hints > hintsShown || isNextStep)
      hint?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hint || store.hints === 0) hintsShown = store.hints;
  });
}
