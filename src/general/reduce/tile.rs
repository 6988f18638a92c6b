//! Shrinks the search on a large Lights Out board to a small tile that its quiet patterns repeat.
//!
//! Take a quiet pattern of a `p`×`q` board, and reflect it again and again, with a blank line
//! between copies. The result is a quiet pattern of any board whose sides plus one are multiples of
//! `p + 1` and `q + 1`.
//!
//! ```text
//! a b c · c b a · a b c      one row of an 11-wide board, from a tile 3 wide
//! ```
//!
//! Most large boards have no other quiet patterns. All the mirror images of one tile cell then flip
//! together, so a search needs to know only how many of them are pressed. Its size does not grow
//! with the board.

use fearless_simd::prelude::*;

use super::fibonacci::{FibonacciChase, X, X_PLUS_1};
use super::rows::Chaser;
use crate::Board;
use crate::general::algebra::{Matrix, Poly};
use crate::general::problem::max_kernel_rows;
use crate::model::{low_bits, word_at};
use crate::simd::dispatch;

/// The largest tile that is considered, in cells.
const MAX_AREA: usize = 1 << 22;

/// A small board whose quiet patterns, reflected, are quiet patterns of a large one.
pub(crate) struct Tile {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// The tile's quiet patterns.
    pub(crate) kernel: Matrix,
}

/// Maps a row or column of the board to that of a tile with side `len`. `None` on a blank line.
fn mirror(index: usize, len: usize) -> Option<usize> {
    let phase = index % (2 * len + 2);
    let folded = if phase > len { (2 * len).checked_sub(phase)? } else { phase };
    (folded < len).then_some(folded)
}

impl Tile {
    /// The smallest of the tiles with the most quiet patterns, counting only as many as
    /// [`max_kernel_rows`] allows. `None` if no tile has any.
    pub(crate) fn new(board: &FibonacciChase) -> Option<Self> {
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
            let max_rows = max_kernel_rows(height * width).min(board.nullity());
            if max_rows.min(*height).min(*width) > best {
                let nullity = Poly::gcd(cpu, down.clone(), across.clone()).degree().min(max_rows);
                if nullity > best {
                    (rows, cols, best) = (*height, *width, nullity);
                }
            }
        }
        (best > 0).then(|| Self {
            rows,
            cols,
            kernel: FibonacciChase::oriented(cpu, rows, cols, false).kernel(best),
        })
    }

    /// Chases `lit` from the first row `first`, and returns the number of presses. For each cell of
    /// the tile, it also returns how that number changes if all its mirror images are flipped.
    pub(crate) fn fold(
        &self,
        board: &FibonacciChase,
        lit: &Board,
        first: &[u64],
    ) -> (u64, Vec<i64>) {
        // The reflections repeat every `period` columns. Each row is cut into spans of whole
        // periods, long enough for SIMD, and every span is added to the same counters.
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
                    count_columns(simd, chaser.row(), board.width, span, &mut counters[row * stride..][..stride]);
                }
            });
        });

        let images = ((board.height + 1) / (self.rows + 1)) * ((board.width + 1) / (self.cols + 1));
        let mut flip_costs = vec![images as i64; self.rows * self.cols];
        for (row, counters) in counters.chunks(stride).enumerate() {
            for (col, &pressed) in counters[..span].iter().enumerate() {
                if let Some(col) = mirror(col, self.cols) {
                    flip_costs[row * self.cols + col] -= 2 * i64::from(pressed);
                }
            }
        }
        (count, flip_costs)
    }

    /// Adds a quiet pattern to the first row of presses. `flips` is the pattern on the tile.
    pub(crate) fn unfold(&self, board: &FibonacciChase, flips: &[bool], first: &mut [u64]) {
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
fn count_columns<S: Simd>(simd: S, row: &[u64], width: usize, span: usize, counters: &mut [u32]) {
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
