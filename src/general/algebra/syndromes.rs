//! Tables indexed by short vectors of residues, for shortest-path searches.

use std::ops::Add;

use super::ring::Ring;

/// The vectors whose entries each have a modulus, numbered in that mixed radix with the first entry lowest.
#[derive(Clone, Debug)]
pub(crate) struct Syndromes {
    bases: Vec<u8>,
    len: usize,
    is_binary: bool,
}

impl Syndromes {
    /// Of so many `digits` over one ring. `None` if there would be more than `limit` of them.
    pub(crate) fn new(ring: &Ring, digits: usize, limit: usize) -> Option<Self> {
        Self::with_bases(std::iter::repeat_n(ring.modulus(), digits), limit)
    }

    /// The same with a base, from 2, for each digit.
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

    /// Whether adding is an exclusive or.
    pub(crate) fn is_binary(&self) -> bool {
        self.is_binary
    }

    pub(crate) fn index(&self, entries: impl Iterator<Item = u8>) -> usize {
        let add = |(index, unit), (entry, &base)| {
            (index + unit * usize::from(entry), unit * usize::from(base))
        };
        entries.zip(&self.bases).fold((0, 1), add).0
    }

    pub(crate) fn entries(&self, index: usize) -> impl Iterator<Item = u8> {
        // No table has 2^32 entries, and a narrow division is far quicker.
        let mut rest = index as u32;
        self.bases.iter().map(move |&base| {
            let entry = rest % u32::from(base);
            rest /= u32::from(base);
            entry as u8
        })
    }

    /// `a + factor · b`.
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

    /// The vectors with no more digits than `index`. They are numbered the same.
    pub(crate) fn up_to(&self, index: usize) -> Self {
        let digits = Vec::from_iter(self.entries(index))
            .iter()
            .rposition(|&entry| entry > 0)
            .map_or(0, |top| top + 1);
        Self::with_bases(self.bases[..digits].iter().copied(), self.len).expect("they are no more")
    }

    /// Offers one move to every vector: `to[s] = min(to[s], from[s + step] + cost)`.
    ///
    /// The addition is split into a high half, which picks a run of `from`, and a low half, which
    /// permutes that run in the cache.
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

/// For each vector as long as `step`, its index after adding `step`, whose entries come with their bases.
fn translation(step: &[(u8, u8)]) -> Vec<u32> {
    step.iter().fold(vec![0], |table, &(entry, base)| {
        let unit = table.len() as u32;
        let tops = (entry..base).chain(0..entry).map(u32::from);
        tops.flat_map(|top| table.iter().map(move |low| top * unit + low)).collect()
    })
}
