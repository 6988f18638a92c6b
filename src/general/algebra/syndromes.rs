//! A numbering of short vectors of residues, so that they can index a table.
//!
//! In coding theory, a *syndrome* is the vector of a word's parity checks, and says which coset of
//! the code it is in. When the syndromes are few, a table can hold the [cheapest
//! way](super::shortest_paths) to cancel each.

use std::ops::Add;

use super::ring::Ring;

/// The group `Z/b₀ × Z/b₁ × …` for some bases `bᵢ`. A vector is numbered by reading its entries as
/// digits in that mixed radix, with the first entry lowest.
#[derive(Clone, Debug)]
pub(crate) struct Syndromes {
    bases: Vec<u8>,
    len: usize,
    is_binary: bool,
}

impl Syndromes {
    /// The vectors of `digits` entries over one ring. `None` if there are more than `limit`.
    pub(crate) fn new(ring: &Ring, digits: usize, limit: usize) -> Option<Self> {
        Self::with_bases(std::iter::repeat_n(ring.modulus(), digits), limit)
    }

    /// Like [`Self::new`], with a separate base of at least 2 for each digit.
    pub(crate) fn with_bases(
        bases: impl Iterator<Item = u8> + Clone,
        limit: usize,
    ) -> Option<Self> {
        let len = bases.clone().try_fold(1_usize, |len, base| len.checked_mul(base.into()))?;
        let is_binary = bases.clone().all(|base| base == 2);
        (len <= limit).then(|| Self { bases: bases.collect(), len, is_binary })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Whether every base is 2, so that adding vectors is the xor of their indices.
    pub(crate) fn is_binary(&self) -> bool {
        self.is_binary
    }

    /// The index of the vector with these entries.
    pub(crate) fn index(&self, entries: impl Iterator<Item = u8>) -> usize {
        let add = |(index, unit), (entry, &base)| {
            (index + unit * usize::from(entry), unit * usize::from(base))
        };
        entries.zip(&self.bases).fold((0, 1), add).0
    }

    /// The inverse of [`Self::index`].
    pub(crate) fn entries(&self, index: usize) -> impl Iterator<Item = u8> {
        // No table has 2^32 entries, and 32-bit division is much faster than 64-bit.
        let mut rest = index as u32;
        self.bases.iter().map(move |&base| {
            let entry = rest % u32::from(base);
            rest /= u32::from(base);
            entry as u8
        })
    }

    /// The index of `a + factor · b`, where `a` and `b` are indices too.
    #[inline]
    pub(crate) fn add_scaled(&self, a: usize, b: usize, factor: u8) -> usize {
        if self.is_binary {
            return a ^ (b * usize::from(factor % 2));
        }
        let sum = |((a, b), &base)| {
            ((u16::from(a) + u16::from(b) * u16::from(factor)) % u16::from(base)) as u8
        };
        self.index(self.entries(a).zip(self.entries(b)).zip(&self.bases).map(sum))
    }

    /// The subgroup of the vectors with no more digits than `index`. They keep their indices.
    pub(crate) fn up_to(&self, index: usize) -> Self {
        let digits = Vec::from_iter(self.entries(index))
            .iter()
            .rposition(|&entry| entry > 0)
            .map_or(0, |top| top + 1);
        Self::with_bases(self.bases[..digits].iter().copied(), self.len)
            .expect("a subgroup is no larger")
    }

    /// Relaxes one move over the whole table: `to[s] = min(to[s], from[s + step] + cost)`.
    ///
    /// To avoid dividing each index into digits, the addition is done by two small lookup tables.
    /// The high digits pick a contiguous run of `from`, and the low digits permute that run.
    pub(crate) fn relax<T>(&self, from: &[T], to: &mut [T], step: usize, cost: T)
    where
        T: Copy + Ord + Add<Output = T>,
    {
        let step: Vec<(u8, u8)> = self.entries(step).zip(self.bases.iter().copied()).collect();
        let (low, high) = step.split_at(step.len().div_ceil(2));
        let (low, high) = (translation(low), translation(high));
        for (to, high) in to.chunks_exact_mut(low.len()).zip(high) {
            let from = &from[high as usize * low.len()..][..low.len()];
            for (to, &low) in to.iter_mut().zip(&low) {
                *to = (*to).min(from[low as usize] + cost);
            }
        }
    }
}

/// A table from the index of each vector `v` to the index of `v + step`. Each digit of `step` is
/// given as `(entry, base)`.
fn translation(step: &[(u8, u8)]) -> Vec<u32> {
    step.iter().fold(vec![0], |table, &(entry, base)| {
        let unit = table.len() as u32;
        let tops = (entry..base).chain(0..entry).map(u32::from);
        tops.flat_map(|top| table.iter().map(move |low| top * unit + low)).collect()
    })
}
