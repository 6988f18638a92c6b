//! Lights Out and the safe: every engine and backend against the naive solver.
#![no_main]

use douse::internals::oracle::{compare_batches, compare_engines};
use douse::{Board, Preset, Puzzle};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [rows, cols, len, cells @ ..] = data else { return };
    // Wide boards cost the naive solver 2^cols chases, so they get few rows.
    let puzzle = match (usize::from(rows % 20), 1 + usize::from(cols % 16)) {
        (0..=1, _) => Puzzle::preset(Preset::Safe),
        (rows, cols) => {
            Puzzle::lights(if cols > 10 { 1 + rows % 2 } else { rows - 1 }, cols).unwrap()
        }
    };
    let mut boards = Vec::new();
    for cells in cells.chunks(puzzle.places()).take(3) {
        let board: Board = (0..puzzle.places())
            .map(|at| cells.get(at).map_or(0, |cell| cell % puzzle.modulus()))
            .collect();
        // Taken as presses, the same values make a solvable board.
        boards.extend([puzzle.apply(&Board::filled(board.len(), 0), &board).unwrap(), board]);
    }
    compare_engines(&puzzle, &boards);
    // Within three of a multiple of 64, up to two blocks and more. Those are the boundaries of runs and blocks.
    let len = (64 * usize::from(len % 18) + usize::from(len / 37)).saturating_sub(3);
    if !boards.is_empty() {
        compare_batches(&puzzle, &boards, len);
    }
});
