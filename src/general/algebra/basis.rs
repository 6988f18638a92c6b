//! Incremental Gauss-Jordan elimination mod 2, on vectors that fit in one integer (a "xor basis").
//! It allocates nothing, so it suits small systems that are solved once.

use num_traits::{PrimInt, WrappingNeg};

/// A basis of vectors of up to `BITS` bits, in reduced echelon form.
///
/// Each vector carries a *tag* that undergoes the same additions, like the right half of an
/// augmented matrix. If input `i` has the tag `1 << i`, a tag says which inputs were added up.
pub(crate) struct Basis<W = u128, const BITS: usize = 128> {
    rows: [(W, W); BITS],
    rank: usize,
}

fn lowest_bit<W: PrimInt + WrappingNeg>(word: W) -> W {
    word & word.wrapping_neg()
}

/// Adds `row` to `sum` if `bit` is not zero. A branch would be mispredicted half of the time, so
/// this uses a mask.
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

    /// Adds basis vectors to `vector` until it is zero at every pivot, and their tags to `tag`. The
    /// vector that remains is zero exactly if it was in the span.
    pub(crate) fn reduce(&self, vector: W, tag: W) -> (W, W) {
        let add = |sum, &row: &(W, W)| add_if(vector & lowest_bit(row.0), row, sum);
        self.rows().iter().fold((vector, tag), add)
    }

    /// Extends the basis by `vector`. If it is already in the span, returns its
    /// [reduced](Self::reduce) tag, which describes the linear dependency.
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
