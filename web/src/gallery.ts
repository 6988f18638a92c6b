/** Well-known puzzles, each with a board to start from. */

import { ask } from "./engine";
import type { Move, Settings } from "./protocol";
import { type Sheet, newSheet } from "./sheet";

export interface GalleryItem {
  title: string;
  about: string;
  settings: Settings;
  /** The board on which the first board is made, unless that is all zeros. */
  start?: number[];
  /** The buttons that are pressed on it. */
  scramble: number[];
}

export const GALLERY: [GalleryItem, ...GalleryItem[]] = [
  {
    title: "10×10",
    about: "Lights Out",
    settings: { size: "10x10" },
    scramble: [12, 17, 34, 45, 61, 78, 83],
  },
  {
    title: "The safe",
    about: "3×3 dials",
    settings: { size: "3x3", rule: "rowcol", mod: "4" },
    scramble: [0, 0, 0, 4, 4, 8, 8, 8, 5, 5, 5],
  },
  {
    title: "5×5",
    about: "the classic toy",
    settings: { size: "5x5" },
    scramble: [0, 7, 11, 13, 19, 21],
  },
  {
    title: "Three states",
    about: "5×5, mod 3",
    settings: { size: "5x5", mod: "3" },
    scramble: [1, 1, 8, 12, 12, 15, 23, 23],
  },
  {
    title: "Torus",
    about: "the edges join",
    settings: { size: "7x7", wrap: "true" },
    scramble: [0, 10, 20, 29, 32, 45],
  },
  {
    title: "Hexagon",
    about: "six neighbours",
    settings: { size: "4", rule: "hex" },
    scramble: [2, 10, 20, 24, 34],
  },
  {
    title: "Ring",
    about: "ten lamps",
    settings: { size: "10", rule: "ring" },
    scramble: [0, 2, 3, 7],
  },
  {
    title: "Linked dials",
    about: "a lock's levers",
    settings: {
      wiring:
        "cells: outer middle inner; lever 1: outer -middle; lever 2: middle 2*inner; lever 3: inner",
      mod: "8",
      turns: "both",
    },
    scramble: [0, 0, 1, 1, 1, 2],
  },
  {
    title: "Plates",
    about: "a lock with end stops",
    settings: {
      wiring: "cells: 1 2 3 4 5; 1: 1 -3; 2: 2 4; 3: -2 3; 4: 4 -5; 5: 5",
      states: "1234567",
      target: "4",
      turns: "both",
      stops: "true",
    },
    start: [0, 5, 4, 1, 6],
    scramble: [],
  },
];

export function firstBoard({ settings, start, scramble: slots }: GalleryItem): Sheet {
  const board = start ?? ask("describe", { settings }).cells.map(() => 0);
  const moves = slots.map((slot): Move => [slot, 1]);
  return newSheet(settings, ask("play", { settings, board, moves }).board);
}
