//! What presses cost.

/// The moves that it takes to turn a button by each amount. Amount 0 is free, and none costs as
/// much as a full turn of presses.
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

    /// What the dearest amount costs.
    pub(crate) fn highest(&self) -> u64 {
        self.table.iter().copied().fold(0, u8::max).into()
    }

    /// The costs of the amounts from 0, from 16, and so on.
    pub(crate) fn in_sixteens(&self) -> &[[u8; 16]] {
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
