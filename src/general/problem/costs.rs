//! The objective that the solver minimises. Turning a button by some amount takes a number of moves
//! ([`Costs`]), and each move costs that button's weight.

use std::sync::Arc;

/// The cost function of a problem: the sum over the slots of `weight(slot) · moves(amount)`.
#[derive(Clone, Debug)]
pub(crate) struct CostModel {
    pub(crate) moves: Costs,
    /// The cost of one move of each slot. `None` if all are 1.
    pub(crate) weights: Option<Arc<[u32]>>,
}

impl CostModel {
    #[inline(always)]
    pub(crate) fn weight(&self, slot: usize) -> u64 {
        self.weights.as_ref().map_or(1, |weights| weights[slot].into())
    }

    /// What it costs to turn one slot by an amount.
    pub(crate) fn of(&self, slot: usize, amount: u8) -> u64 {
        self.weight(slot) * self.moves.of(amount)
    }

    pub(crate) fn has_equal_weights(&self) -> bool {
        self.weights.as_ref().is_none_or(|weights| weights.array_windows().all(|[a, b]| a == b))
    }

    pub(crate) fn total(&self, presses: &[u8]) -> u64 {
        let Some(weights) = &self.weights else { return self.moves.total(presses) };
        let cost = |(&amount, &weight): (&u8, &u32)| self.moves.of(amount) * u64::from(weight);
        presses.iter().zip(weights.iter()).map(cost).sum()
    }
}

/// The number of moves that it takes to turn a button by each amount. It is 0 for amount 0, and
/// always less than M.
#[derive(Clone, Debug)]
pub(crate) struct Costs {
    /// An entry for every byte, so that a lookup needs no bounds check.
    table: [u8; 256],
    linear: bool,
}

impl Costs {
    pub(crate) fn new(modulus: u8, cost: impl Fn(u8) -> u8) -> Self {
        debug_assert!(cost(0) == 0 && (0..modulus).all(|amount| cost(amount) < modulus));
        let mut table = [0; 256];
        for amount in 0..modulus {
            table[usize::from(amount)] = cost(amount);
        }
        Self { table, linear: (0..modulus).all(|amount| cost(amount) == amount) }
    }

    /// Every amount costs itself.
    pub(crate) fn linear(modulus: u8) -> Self {
        Self::new(modulus, |amount| amount)
    }

    pub(crate) fn is_linear(&self) -> bool {
        self.linear
    }

    #[inline(always)]
    pub(crate) fn of(&self, amount: u8) -> u64 {
        self.table[usize::from(amount)].into()
    }

    /// The most moves that any amount takes.
    pub(crate) fn highest(&self) -> u64 {
        self.table.iter().copied().fold(0, u8::max).into()
    }

    /// The table in pieces of 16 amounts, each of which fits one byte shuffle.
    pub(crate) fn shuffle_tables(&self) -> &[[u8; 16]] {
        self.table.as_chunks().0
    }

    pub(crate) fn total(&self, amounts: &[u8]) -> u64 {
        if self.linear {
            amounts.iter().map(|&amount| u64::from(amount)).sum()
        } else {
            amounts.iter().map(|&amount| self.of(amount)).sum()
        }
    }
}
