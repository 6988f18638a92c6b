//! Folds a giant board onto the small tile that its quiet patterns repeat.
//!
//! A quiet pattern of a `p`×`q` board, mirrored across blank lines, is a quiet pattern of any board
//! whose sides plus one are multiples of `p + 1` and `q + 1`. Most big boards have no others. All
//! the cells that mirror one cell of the tile then flip together, so a search needs only how many
//! of them are pressed, and its size does not grow with the board.

use fearless_simd::prelude::*;

use super::fibonacci::{Plus, X, X_PLUS_1};
use super::room::affordable_patterns;
use super::rows::Chaser;
use crate::Board;
use crate::general::algebra::{Matrix, Poly};
use crate::model::{low_bits, word_at};
use crate::simd::dispatch;

/// The most cells of a tile.
const MAX_AREA: usize = 1 << 22;

pub(crate) struct Tile {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// The tile's quiet patterns.
    pub(crate) kernel: Matrix,
}

/// The index in a tile of `len` that `index` mirrors, unless it is on a blank line.
fn mirror(index: usize, len: usize) -> Option<usize> {
    let phase = index % (2 * len + 2);
    let folded = if phase > len { (2 * len).checked_sub(phase)? } else { phase };
    (folded < len).then_some(folded)
}

impl Tile {
    /// The smallest tile with the largest kernel, among those that there is room to search.
    pub(crate) fn new(board: &Plus) -> Option<Self> {
        let cpu = board.cpu;
        let sides = |len: usize, x: u64| -> Vec<(usize, Poly)> {
            let sides = (1..=len).filter(|side| (len + 1).is_multiple_of(side + 1));
            sides.map(|side| (side, Poly::fibonacci(cpu, side, x))).collect()
        };
        let (downs, acrosses) = (sides(board.height, X), sides(board.width, X_PLUS_1));
        let mut tiles: Vec<_> =
            downs.iter().flat_map(|a| acrosses.iter().map(move |b| (a, b))).collect();
        tiles.retain(|(down, across)| down.0 * across.0 <= MAX_AREA);
        tiles.sort_by_key(|(down, across)| down.0 * across.0);

        let (mut rows, mut cols, mut best) = (0, 0, 0);
        for ((height, down), (width, across)) in tiles {
            let room = affordable_patterns(height * width).min(board.nullity());
            if room.min(*height).min(*width) > best {
                let nullity = Poly::gcd(cpu, down.clone(), across.clone()).degree().min(room);
                if nullity > best {
                    (rows, cols, best) = (*height, *width, nullity);
                }
            }
        }
        (best > 0).then(|| Self {
            rows,
            cols,
            kernel: Plus::upright(cpu, rows, cols, false).kernel(best),
        })
    }

    /// Chases a solution, and returns its presses. For each cell of the tile it also returns what
    /// flipping all its mirror images would add to them.
    pub(crate) fn fold(&self, board: &Plus, lit: &Board, first: &[u64]) -> (u64, Vec<i64>) {
        // Rows are cut into whole periods, and each period is added to a row of counters.
        let period = 2 * self.cols + 2;
        const MIN_SPAN: usize = 1024;
        let span = MIN_SPAN.next_multiple_of(period).min(board.width);
        let stride = span.next_multiple_of(64);
        let mut counters = vec![0_u32; self.rows * stride];
        let mut count = 0;
        board.chase(lit, first, |row, chaser| {
            dispatch!(board.cpu, simd => {
                count += chaser.count(simd);
                if let Some(row) = mirror(row, self.rows) {
                    tally(simd, chaser.row(), board.width, span, &mut counters[row * stride..][..stride]);
                }
            });
        });

        let images = ((board.height + 1) / (self.rows + 1)) * ((board.width + 1) / (self.cols + 1));
        let mut surcharges = vec![images as i64; self.rows * self.cols];
        for (row, counters) in counters.chunks(stride).enumerate() {
            for (col, &pressed) in counters[..span].iter().enumerate() {
                if let Some(col) = mirror(col, self.cols) {
                    surcharges[row * self.cols + col] -= 2 * i64::from(pressed);
                }
            }
        }
        (count, surcharges)
    }

    /// Adds to a board's first row that of a quiet pattern, given by the tile cells it flips.
    pub(crate) fn unfold(&self, board: &Plus, flips: &[bool], first: &mut [u64]) {
        debug_assert_eq!(first.len(), Chaser::words(board.width));
        for col in
            (0..board.width).filter(|&col| mirror(col, self.cols).is_some_and(|at| flips[at]))
        {
            first[col / 64] ^= 1 << (col % 64);
        }
    }
}

/// Adds each bit of a row to the counter at its column modulo `span`.
#[inline(always)]
fn tally<S: Simd>(simd: S, row: &[u64], width: usize, span: usize, counters: &mut [u32]) {
    let lanes = S::u32s::LEN;
    for start in (0..width).step_by(span) {
        for (offset, counters) in (0..span).step_by(64).zip(counters.as_chunks_mut::<64>().0) {
            let word = word_at(row, start + offset) & low_bits(span - offset);
            for (index, counters) in counters.chunks_exact_mut(lanes).enumerate() {
                let pressed = S::mask32s::from_bitmask(simd, word >> (index * lanes));
                let before = S::u32s::from_slice(simd, counters);
                pressed.select(before + 1, before).store_slice(counters);
            }
        }
    }
}
