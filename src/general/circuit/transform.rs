//! Computes the weight of every solution by a Walsh–Hadamard transform, if each quiet pattern has
//! order 2.
//!
//! That holds for every puzzle mod 2, and for some others, such as Alien Tiles. A pattern then adds
//! 0 or M/2 to a button, so the button has one of two costs: `a` as the gates found it, or `b` when
//! flipped. Its *column* `c` has a bit for each generator that flips it, and the pattern `p` flips
//! it if `c·p` is odd. So
//!
//! ```text
//! 2 · weight(p) = Σ (a + b) + Σ (a - b) · (-1)^(c·p)
//! ```
//!
//! This is the transform of a table that is indexed by column, with the first sum added to column
//! 0. It takes a few additions for each pattern, however many buttons there are. Each board has a
//! 16-bit lane, so no butterfly needs a shuffle. Partial sums may wrap, because the results fit.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::gates::{MAX_NIBBLE_MODULUS, Wire};
use super::quiet::QuietPatterns;
use crate::general::problem::Problem;
use crate::simd::lanes::{BLOCK, Lanes, Table, load, shuffle};

/// The last four levels of butterflies run in registers, on this many vectors. With fewer patterns
/// than that, it is quicker to count the moves of each.
const RADIX: usize = 16;
/// The most patterns that are transformed together. Two vectors for each fit in the L1 cache.
const TILE: usize = RADIX * RADIX;

/// The buttons of a puzzle, grouped by column.
pub(super) struct Transform {
    patterns: usize,
    /// The moves of a button for each value of its wire: as it is, and flipped.
    moves: [Table; 2],
    /// Each distinct column, with the wire and the cost per move of each of its buttons. They are
    /// sorted by their place in a tile, and the first is column 0.
    columns: Vec<(usize, Vec<(Wire, u16)>)>,
}

/// The board in a lane. Of each 64 boards, the even ones come first.
#[inline(always)]
fn board_in(lane: usize) -> usize {
    lane / 64 * 64 + lane % 32 * 2 + lane / 32 % 2
}

impl Transform {
    /// Whether it can weigh the solutions of a puzzle, and is the quicker way to.
    pub(super) fn suits(problem: &Problem, quiet: &QuietPatterns) -> bool {
        let heaviest = || {
            let per_move: u64 = problem.buttons().map(|slot| cost_per_move(problem, slot)).sum();
            per_move * problem.cost_model.moves.highest()
        };
        quiet.has_order_two()
            && quiet.patterns().len() >= RADIX
            && problem.ring.modulus() <= MAX_NIBBLE_MODULUS
            && 2 * heaviest() <= u16::MAX.into()
    }

    /// For a puzzle that it [suits](Self::suits). `presses` has the wire of each slot.
    pub(super) fn new(problem: &Problem, quiet: &QuietPatterns, presses: &[Wire]) -> Self {
        let mut columns = BTreeMap::from([(0, Vec::new())]);
        for slot in problem.buttons() {
            let button = (presses[slot], cost_per_move(problem, slot) as u16);
            columns.entry(quiet.column(slot)).or_default().push(button);
        }
        let modulus = problem.ring.modulus();
        let moves = [0, modulus / 2].map(|added| {
            std::array::from_fn(|value| {
                problem.cost_model.moves.of((value as u8 + added) % modulus) as u8
            })
        });
        let mut columns = Vec::from_iter(columns);
        columns.sort_by_key(|(column, _)| column % TILE);
        Self { patterns: quiet.patterns().len(), moves, columns }
    }

    /// About how many shuffles would take as long.
    pub(super) fn work(&self) -> usize {
        self.patterns * 4
    }

    /// Fills `table` with an entry for each of [`Self::columns`].
    #[inline(always)]
    pub(super) fn tabulate<S: Simd>(
        &self,
        simd: S,
        wires: &[Lanes<u8>],
        table: &mut Vec<Lanes<u16>>,
    ) {
        table.resize(self.columns.len(), Lanes::default());
        let zero = [u16x32::splat(simd, 0); BLOCK / 32];
        let mut both = zero;
        // Column 0 comes last, when the sum of both costs is complete.
        for ((column, buttons), entry) in self.columns.iter().zip(table).rev() {
            let mut costs = [zero; 2];
            for &(wire, per_move) in buttons {
                let values = load(simd, &wires[wire as usize]);
                for (sums, moves) in costs.iter_mut().zip(&self.moves) {
                    let moves = shuffle(simd, moves, values);
                    for (sums, moves) in sums.chunks_exact_mut(2).zip(moves) {
                        let pairs: u16x32<S> = moves.bitcast();
                        sums[0] += (pairs & 0xff) * per_move;
                        sums[1] += (pairs >> 8) * per_move;
                    }
                }
            }
            for (index, entry) in entry.0.chunks_exact_mut(32).enumerate() {
                let (a, b) = (costs[0][index], costs[1][index]);
                both[index] += a + b;
                if *column == 0 { a - b + both[index] } else { a - b }.store_slice(entry);
            }
        }
    }

    /// The least weight of each of the first `boards` boards. If `wants_patterns`, it then calls
    /// `on_least` with each board and each pattern that has that weight.
    #[inline(always)]
    pub(super) fn minima<S: Simd>(
        &self,
        simd: S,
        table: &[Lanes<u16>],
        boards: usize,
        wants_patterns: bool,
        mut on_least: impl FnMut(usize, usize),
    ) -> [u64; BLOCK] {
        let mut minima = [0; BLOCK];
        let (mut input, mut tile) =
            ([S::u16s::splat(simd, 0); TILE], [S::u16s::splat(simd, 0); TILE]);
        let tile = &mut tile[..self.patterns.min(TILE)];
        for lane in (0..BLOCK).step_by(S::u16s::LEN).filter(|&lane| board_in(lane) < boards) {
            let mut least = S::u16s::splat(simd, u16::MAX);
            for first in (0..self.patterns).step_by(TILE) {
                self.fold(simd, table, lane, first, &mut input);
                first_levels::<S>(&input, tile);
                for vectors in tile.as_chunks().0 {
                    least = least.min(minimum::<S>(hadamard_16::<S>(*vectors)));
                }
            }
            for (lane, &twice) in (lane..).zip(least.as_slice()) {
                minima[board_in(lane)] = (twice / 2).into();
            }
            // Transforming again is quicker than keeping all the weights, which overflow the cache.
            for first in (0..self.patterns).step_by(TILE).filter(|_| wants_patterns) {
                self.fold(simd, table, lane, first, &mut input);
                first_levels::<S>(&input, tile);
                for (first, vectors) in (first..).step_by(RADIX).zip(tile.as_chunks().0) {
                    let weights = hadamard_16::<S>(*vectors);
                    if minimum::<S>(weights).simd_eq(least).any_true() {
                        for (pattern, weights) in (first..).zip(weights) {
                            let mut hits = weights.simd_eq(least).to_bitmask();
                            while hits != 0 {
                                on_least(board_in(lane + hits.trailing_zeros() as usize), pattern);
                                hits &= hits - 1;
                            }
                        }
                    }
                }
            }
        }
        minima
    }

    /// Folds `table` into the `input` of one tile, for the patterns from `first` on and the vector
    /// of boards from `lane` on. Every call writes the same entries, so the others stay 0.
    #[inline(always)]
    fn fold<S: Simd>(
        &self,
        simd: S,
        table: &[Lanes<u16>],
        lane: usize,
        first: usize,
        input: &mut [S::u16s; TILE],
    ) {
        let (mut sum, mut place) = (S::u16s::splat(simd, 0), 0);
        for ((column, _), entry) in self.columns.iter().zip(table) {
            if column % TILE != place {
                (sum, place) = (S::u16s::splat(simd, 0), column % TILE);
            }
            // These patterns share their high bits, so those of a column only give it a sign.
            let sign = if (column & first).count_ones().is_multiple_of(2) { 1 } else { u16::MAX };
            sum += S::u16s::from_slice(simd, &entry.0[lane..][..S::u16s::LEN]) * sign;
            input[place] = sum;
        }
    }
}

/// Does all but the last four levels of a tile's transform.
#[inline(always)]
fn first_levels<S: Simd>(input: &[S::u16s; TILE], tile: &mut [S::u16s]) {
    if tile.len() == TILE {
        for low in 0..RADIX {
            let mut vectors = [input[low]; RADIX];
            for (high, vector) in vectors.iter_mut().enumerate() {
                *vector = input[high * RADIX + low];
            }
            for (high, vector) in hadamard_16::<S>(vectors).into_iter().enumerate() {
                tile[high * RADIX + low] = vector;
            }
        }
        return;
    }
    tile.copy_from_slice(&input[..tile.len()]);
    for level in RADIX.ilog2()..tile.len().ilog2() {
        for pairs in tile.chunks_exact_mut(2 << level) {
            let (low, high) = pairs.split_at_mut(1 << level);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}

fn cost_per_move(problem: &Problem, slot: usize) -> u64 {
    problem.cost_model.weights.as_ref().map_or(1, |weights| weights[slot].into())
}

#[inline(always)]
fn hadamard_4<S: Simd>([a, b, c, d]: [S::u16s; 4]) -> [S::u16s; 4] {
    let [a, b, c, d] = [a + b, a - b, c + d, c - d];
    [a + c, b + d, a - c, b - d]
}

/// Transforms the rows of a 4×4 square, and then its columns.
#[inline(always)]
fn hadamard_16<S: Simd>(vectors: [S::u16s; RADIX]) -> [S::u16s; RADIX] {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = vectors;
    let [a, b, c, d] = hadamard_4::<S>([a, b, c, d]);
    let [e, f, g, h] = hadamard_4::<S>([e, f, g, h]);
    let [i, j, k, l] = hadamard_4::<S>([i, j, k, l]);
    let [m, n, o, p] = hadamard_4::<S>([m, n, o, p]);
    let [a, e, i, m] = hadamard_4::<S>([a, e, i, m]);
    let [b, f, j, n] = hadamard_4::<S>([b, f, j, n]);
    let [c, g, k, o] = hadamard_4::<S>([c, g, k, o]);
    let [d, h, l, p] = hadamard_4::<S>([d, h, l, p]);
    [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
}

/// The minimum in each lane, as a tree so that the comparisons overlap.
#[inline(always)]
fn minimum<S: Simd>(vectors: [S::u16s; RADIX]) -> S::u16s {
    let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = vectors;
    let [a, b, c, d] = [
        a.min(e).min(i.min(m)),
        b.min(f).min(j.min(n)),
        c.min(g).min(k.min(o)),
        d.min(h).min(l.min(p)),
    ];
    a.min(b).min(c.min(d))
}
