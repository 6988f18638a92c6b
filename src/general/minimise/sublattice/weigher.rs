//! Computes the cost of one sublattice from its key, by xor and popcount.
//!
//! A *pattern* has a bit for each 1 in the binary form of each column's weight, which is set if
//! that column is pressed. Each 64-bit word holds bits of one place value, so its cost is its
//! popcount, shifted. For columns a, b and c of weights 1, 3 and 4:
//!
//! ```text
//! word    │ a b 0 … 0 │ b 0 … 0 │ c 0 … 0 │
//! shift         0          1         2
//! ```
//!
//! Patterns are linear in the key, so one takes a table lookup for each byte of the key.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::general::algebra::{Block, Matrix, Ring};
use crate::general::minimise::transform::Column;

pub(super) struct Weigher {
    /// For each byte of a key, the pattern of each of its values.
    patterns: Matrix,
    /// The columns that are pressed at key 0.
    pub(super) pressed: Vec<Block>,
    /// The place value of each word's bits, as a shift.
    shifts: Vec<Block>,
}

impl Weigher {
    pub(super) fn new(rank: u32, columns: &[Column]) -> Self {
        let mut digits = Vec::new();
        let mut word_shifts = Vec::new();
        let used = columns.iter().fold(0, |used, column| used | column.weight.unsigned_abs());
        for shift in (0..64).filter(|shift| used >> shift & 1 == 1) {
            digits.extend(
                columns.iter().filter(|column| column.weight.unsigned_abs() >> shift & 1 == 1),
            );
            digits.resize(digits.len().next_multiple_of(64), Column { col: 0, bits: 0, weight: 0 });
            word_shifts.resize(digits.len() / 64, shift);
        }
        let ring = Ring::new(2);
        let mut patterns = Matrix::zeros(&ring, 256 * rank.div_ceil(8) as usize, digits.len());
        let mut pressed = ring.zeros(digits.len().max(1));
        let mut shifts = pressed.clone();
        for (at, digit) in digits.iter().enumerate() {
            ring.set(&mut pressed, at, u8::from(digit.weight < 0));
            shifts[at / 512].0[at / 64 % 8] = word_shifts[at / 64];
            for bit in 0..rank as usize {
                patterns.set(bit / 8 * 256 + (1 << (bit % 8)), at, (digit.bits >> bit) as u8 & 1);
            }
        }
        // Any other byte is its lowest bit plus the rest, which come before it.
        for row in 0..patterns.rows() {
            let lowest = (row % 256) & row.wrapping_neg();
            if lowest != row % 256 {
                for block in 0..pressed.len() {
                    let [a, b] = [row - lowest, row / 256 * 256 + lowest]
                        .map(|row| patterns.row(row)[block].0);
                    patterns.row_mut(row)[block].0 = std::array::from_fn(|word| a[word] ^ b[word]);
                }
            }
        }
        Self { patterns, pressed, shifts }
    }

    pub(super) fn blocks(&self) -> usize {
        self.pressed.len()
    }

    /// Adds the pattern of a key to `to`.
    #[inline(always)]
    pub(super) fn add_pattern<S: Simd>(&self, simd: S, key: u64, to: &mut [Block]) {
        for (table, byte) in (0..self.patterns.rows()).step_by(256).zip(key.to_le_bytes()) {
            for (to, from) in to.iter_mut().zip(self.patterns.row(table + usize::from(byte))) {
                to.store(to.load(simd) ^ from.load(simd));
            }
        }
    }

    /// The cost of the columns in which two patterns differ.
    #[inline(always)]
    pub(super) fn distance<S: Simd>(&self, simd: S, a: &[Block], b: &[Block]) -> u64 {
        debug_assert!(a.len() == self.blocks() && b.len() == self.blocks());
        let mut costs = u64x8::splat(simd, 0);
        for ((a, b), shifts) in a.iter().zip(b).zip(&self.shifts) {
            costs += (a.load(simd) ^ b.load(simd)).count_ones() << shifts.load(simd);
        }
        costs.reduce_sum()
    }

    #[inline(always)]
    pub(super) fn cost<S: Simd>(&self, simd: S, key: u64, scratch: &mut Vec<Block>) -> u64 {
        scratch.clear();
        scratch.resize(self.blocks(), Block::default());
        self.add_pattern(simd, key, scratch);
        self.distance(simd, scratch, &self.pressed)
    }
}
