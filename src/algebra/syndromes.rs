//! Tables indexed by short vectors over Z/M, for shortest-path searches.

use std::ops::Add;

use super::ring::Ring;

/// The vectors of `digits` entries, numbered in base M with the first entry lowest.
#[derive(Clone, Debug)]
pub(crate) struct Syndromes {
    ring: Ring,
    digits: usize,
    len: usize,
}

impl Syndromes {
    /// `None` if there would be more than `limit` of them.
    pub(crate) fn new(ring: &Ring, digits: usize, limit: usize) -> Option<Self> {
        let len = usize::from(ring.modulus()).checked_pow(digits.try_into().ok()?)?;
        (len <= limit).then(|| Self { ring: ring.clone(), digits, len })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn base(&self) -> usize {
        self.ring.modulus().into()
    }

    pub(crate) fn index(&self, entries: impl DoubleEndedIterator<Item = u8>) -> usize {
        entries.rev().fold(0, |index, entry| index * self.base() + usize::from(entry))
    }

    pub(crate) fn entries(&self, mut index: usize) -> Vec<u8> {
        let mut next = || {
            let entry = index % self.base();
            index /= self.base();
            entry as u8
        };
        (0..self.digits).map(|_| next()).collect()
    }

    /// `a + factor · b`.
    #[inline]
    pub(crate) fn add_scaled(&self, a: usize, b: usize, factor: u8) -> usize {
        if self.base() == 2 {
            return a ^ (b * usize::from(factor));
        }
        // No table has 2^32 entries, and a narrow division is far quicker.
        let (mut a, mut b, base) = (a as u32, b as u32, self.base() as u32);
        let (mut sum, mut unit) = (0, 1);
        while a | b != 0 {
            sum += unit * usize::from(self.ring.reduce(a % base + b % base * u32::from(factor)));
            (a, b, unit) = (a / base, b / base, unit * self.base());
        }
        sum
    }

    /// For each vector as long as `step`, its index after adding `step`.
    fn translation(&self, step: &[u8]) -> Vec<u32> {
        step.iter().fold(vec![0], |table, &entry| {
            let unit = table.len() as u32;
            let tops = (0..self.ring.modulus()).map(|top| u32::from(self.ring.add(top, entry)));
            tops.flat_map(|top| table.iter().map(move |low| top * unit + low)).collect()
        })
    }

    /// The vectors with no more digits than `index`. They are numbered the same.
    pub(crate) fn up_to(&self, index: usize) -> Self {
        let digits = index.checked_ilog(self.base()).map_or(0, |top| top as usize + 1);
        Self { ring: self.ring.clone(), digits, len: self.base().pow(digits as u32) }
    }

    /// Offers one move to every vector: `to[s] = min(to[s], from[s + step] + cost)`.
    ///
    /// The addition is split into a high half, which picks a run of `from`, and a low half, which
    /// permutes that run in the cache.
    pub(crate) fn relax<T>(&self, from: &[T], to: &mut [T], step: usize, cost: T)
    where
        T: Copy + Ord + Add<Output = T>,
    {
        let step = self.entries(step);
        let (low, high) = step.split_at(self.digits.div_ceil(2));
        let (low, high) = (self.translation(low), self.translation(high));
        for (to, high) in to.chunks_exact_mut(low.len()).zip(high) {
            let from = &from[high as usize * low.len()..][..low.len()];
            for (to, &low) in to.iter_mut().zip(&low) {
                *to = (*to).min(from[low as usize] + cost);
            }
        }
    }
}
