//! One board, with no chase at all. Its presses are a linear function of its lit cells, so they are the
//! xor of a table entry for each four cells.
//!
//! ```text
//! cells      0110      1000      0000      1101     …
//!              ↓         ↓         ↓         ↓
//! presses  table 0 ^ table 1 ^ table 2 ^ table 3 ^  …      each entry is 16 rows: one vector
//! ```
//!
//! Every other solution is that one plus a quiet pattern, and the least is kept.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::residue::Residues;
use super::row::{MAX, Rows, Words, weight};
use crate::model::low_bits;

/// For each nibble of 16 cells in reading order, the presses for each of its values.
#[repr(align(32))]
struct SixteenCells([[Rows; 16]; 4]);

pub(super) struct Tables {
    presses: Vec<SixteenCells>,
    /// A basis of the quiet patterns. The press matrix is symmetric, so a board is solvable exactly if it
    /// has an even number of lit cells on each of them.
    parity_checks: Vec<Words>,
}

impl Tables {
    pub(super) fn new(residues: &Residues) -> Self {
        let shape = residues.shape;
        let nibble = |start: usize| {
            let mut sums = [[0; MAX]; 16];
            for bit in 0..4 {
                // Cells past the end of the board count for nothing.
                let (cell, mut lit) = (start + bit, [0; MAX]);
                if cell < shape.cells() {
                    lit[cell / shape.cols] = 1 << (cell % shape.cols);
                }
                let more = residues.chase_twice(&lit);
                for lower in 0..1 << bit {
                    sums[1 << bit | lower] =
                        std::array::from_fn(|row| sums[lower][row] ^ more[row]);
                }
            }
            sums
        };
        let sixteen = |start| SixteenCells(std::array::from_fn(|index| nibble(start + 4 * index)));
        let check = |generator: u32| {
            let pattern = shape.words(&shape.unpack(&residues.quiet[(1 << generator) - 1]));
            std::array::from_fn(|word| {
                pattern[word] & low_bits(shape.cells().saturating_sub(64 * word))
            })
        };
        Self {
            presses: (0..shape.cells()).step_by(16).map(sixteen).collect(),
            parity_checks: (0..residues.solutions().ilog2()).map(check).collect(),
        }
    }

    /// The least presses that put out `lit`, and their number.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(
        &self,
        simd: S,
        quiet: &[Rows],
        lit: &Words,
    ) -> Option<(Rows, u32)> {
        let mut presses = u16x16::splat(simd, 0);
        for (&word, sixteens) in lit.iter().zip(self.presses.chunks(4)) {
            let mut rest = word;
            for sixteen in sixteens {
                for sums in &sixteen.0 {
                    presses ^= u16x16::from_slice(simd, &sums[rest as usize & 15]);
                    rest >>= 4;
                }
            }
        }
        for check in &self.parity_checks {
            let shared = check.iter().zip(lit).fold(0, |sum, (check, word)| sum ^ check & word);
            if shared.count_ones() % 2 == 1 {
                return None;
            }
        }
        let mut least = (*presses, weight(&presses));
        for quiet in quiet {
            let other = *(presses ^ u16x16::from_slice(simd, quiet));
            if weight(&other) < least.1 {
                least = (other, weight(&other));
            }
        }
        Some(least)
    }
}
