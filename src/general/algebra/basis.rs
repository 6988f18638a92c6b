//! Elimination mod 2 where a whole row fits in one word. It needs no memory but the stack.

use num_traits::{PrimInt, WrappingNeg};

/// A basis of vectors of up to `BITS` bits, in reduced echelon form. Each row carries a tag, which is added whenever
/// the row is.
pub(crate) struct Basis<W = u128, const BITS: usize = 128> {
    rows: [(W, W); BITS],
    rank: usize,
}

fn lowest_bit<W: PrimInt + WrappingNeg>(word: W) -> W {
    word & word.wrapping_neg()
}

/// Adds `row` to `sum` if `bit` is not zero. That is as likely as not, so there is no branch to guess.
fn add_if<W: PrimInt + WrappingNeg>(bit: W, row: (W, W), sum: (W, W)) -> (W, W) {
    let mask = bit.min(W::one()).wrapping_neg();
    (sum.0 ^ row.0 & mask, sum.1 ^ row.1 & mask)
}

impl<W: PrimInt + WrappingNeg, const BITS: usize> Basis<W, BITS> {
    pub(crate) fn new() -> Self {
        Self { rows: [(W::zero(), W::zero()); BITS], rank: 0 }
    }

    /// Each vector and its tag. The pivot is the vector's lowest bit.
    pub(crate) fn rows(&self) -> &[(W, W)] {
        &self.rows[..self.rank]
    }

    /// Clears the pivot bits of a vector.
    pub(crate) fn reduce(&self, vector: W, tag: W) -> (W, W) {
        let add = |sum, &row: &(W, W)| add_if(vector & lowest_bit(row.0), row, sum);
        self.rows().iter().fold((vector, tag), add)
    }

    /// Adds a vector. If it was in the span already, returns the tag left by cancelling it.
    pub(crate) fn insert(&mut self, vector: W, tag: W) -> Option<W> {
        let new = self.reduce(vector, tag);
        if new.0.is_zero() {
            return Some(new.1);
        }
        for row in &mut self.rows[..self.rank] {
            *row = add_if(row.0 & lowest_bit(new.0), new, *row);
        }
        self.rows[self.rank] = new;
        self.rank += 1;
        None
    }
}

impl Basis {
    pub(crate) fn pivots(&self) -> impl Iterator<Item = u32> + '_ {
        self.rows().iter().map(|row| row.0.trailing_zeros())
    }

    /// The bits below `width` that are not pivots.
    pub(crate) fn free_bits(&self, width: u32) -> impl Iterator<Item = u32> + '_ {
        (0..width).filter(|&bit| self.pivots().all(|pivot| pivot != bit))
    }

    /// A basis of the vectors of `width` bits that are orthogonal to every row.
    pub(crate) fn orthogonal(&self, width: u32) -> Vec<u128> {
        let complete = |bit: u32| {
            let rows = self.rows().iter().filter(|row| row.0 >> bit & 1 == 1);
            rows.fold(1 << bit, |vector, row| vector | lowest_bit(row.0))
        };
        self.free_bits(width).map(complete).collect()
    }
}
