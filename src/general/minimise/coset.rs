//! A coset of a code, held as one of its members together with the costs of its columns.
//!
//! Every method takes a [`Coset`], and adds codewords to its member to make it cheaper.

use crate::general::algebra::{Block, Matrix, Ring};
use crate::general::problem::Costs;
use crate::simd::{Cpu, dispatch};

/// A member of a coset, and its cost table: column `c` at value `v` costs
/// `weights[c] * costs.of(v)`.
#[derive(Clone)]
pub(super) struct Coset {
    pub(super) ring: Ring,
    pub(super) costs: Costs,
    pub(super) member: Vec<Block>,
    pub(super) weights: Vec<u64>,
}

impl Coset {
    /// The zero member, with every weight at 1.
    pub(super) fn new(ring: &Ring, costs: &Costs, columns: usize) -> Self {
        Self {
            ring: ring.clone(),
            costs: costs.clone(),
            member: ring.zeros(columns),
            weights: vec![1; columns],
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, col: usize) -> u8 {
        self.ring.get(&self.member, col)
    }

    pub(super) fn cost_of(&self, col: usize, value: u8) -> u64 {
        self.weights[col] * self.costs.of(value)
    }

    pub(super) fn cost(&self) -> u64 {
        if self.ring.modulus() != 2 {
            let support = self.ring.support(&self.member);
            return support.map(|(col, value)| self.cost_of(col, value)).sum();
        }
        // Every answer's cost is checked, so the binary case has a fast path over the set bits.
        let mut total = 0;
        for (index, weights) in self.weights.chunks(64).enumerate() {
            let mut word = self.member[index / 8].0[index % 8];
            while word != 0 {
                total += weights[word.trailing_zeros() as usize];
                word &= word - 1;
            }
        }
        total * self.costs.of(1)
    }

    /// The member's packed words, as a ledger stores them.
    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.member.iter().flat_map(|block| block.0)
    }

    /// The inverse of [`Self::words`].
    pub(super) fn restore(&mut self, words: &mut impl Iterator<Item = u64>) {
        self.member
            .iter_mut()
            .flat_map(|block| &mut block.0)
            .zip(words)
            .for_each(|(own, word)| *own = word);
    }

    pub(super) fn has_equal_weights(&self) -> bool {
        self.weights.iter().fold(true, |all, &weight| all & (weight == self.weights[0]))
    }

    /// Adds `times` times `row` to the member.
    pub(super) fn add(&mut self, cpu: Cpu, row: &[Block], times: u8) {
        debug_assert_eq!(row.len(), self.member.len());
        dispatch!(cpu, simd => self.ring.add_scaled(simd, &mut self.member, row, times));
    }

    /// This member plus the rows of a binary code that are selected by the bits of `choice`.
    pub(super) fn plus_rows(&self, cpu: Cpu, code: &Matrix, choice: u128) -> Self {
        debug_assert!(code.rows() <= 128);
        let mut sum = self.clone();
        for row in (0..code.rows()).filter(|row| choice >> row & 1 == 1) {
            sum.add(cpu, code.row(row), 1);
        }
        sum
    }
}
