//! Packs columns into groups that fit a nibble, so that one 16-entry table can price a whole group.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::general::algebra::{Block, Ring};
use crate::simd::{Cpu, dispatch};

/// A vector with a byte for each group, whose first column is in the lowest bits. It is padded with
/// zeros to a multiple of 64 bytes.
pub(crate) type Word = Vec<u8>;

/// Marks an unused place in a group.
const NONE: u32 = u32::MAX;

/// Four columns to a group mod 2, two mod 3 or 4, and otherwise one.
pub(crate) struct Groups {
    pub(super) cpu: Cpu,
    pub(super) ring: Ring,
    columns: Vec<[u32; 4]>,
}

impl Groups {
    /// The number of columns in a full group.
    pub(crate) fn size(ring: &Ring) -> usize {
        16_u8.ilog(ring.modulus()).max(1) as usize
    }

    /// Groups the columns of each run in turn. No group spans two runs.
    pub(crate) fn new<'a>(
        cpu: Cpu,
        ring: &Ring,
        runs: impl IntoIterator<Item = &'a [usize]>,
    ) -> Self {
        let group =
            |some: &[usize]| std::array::from_fn(|at| some.get(at).map_or(NONE, |&col| col as u32));
        let columns = runs.into_iter().flat_map(|run| run.chunks(Self::size(ring))).map(group);
        Self { cpu, ring: ring.clone(), columns: columns.collect() }
    }

    pub(crate) fn len(&self) -> usize {
        self.columns.len()
    }

    /// The length of a word in bytes, with its padding.
    pub(crate) fn stride(&self) -> usize {
        self.len().max(1).next_multiple_of(64)
    }

    /// The bits of a column within its group's byte.
    pub(super) fn bits(&self) -> usize {
        4 / Self::size(&self.ring)
    }

    pub(super) fn columns(&self, group: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.columns[group].into_iter().filter(|&col| col != NONE).map(|col| col as usize)
    }

    /// Converts a packed vector to a word.
    pub(crate) fn word(&self, vector: &[Block]) -> Word {
        let bits = self.bits();
        let mut word = vec![0; self.stride()];
        for (group, byte) in word[..self.len()].iter_mut().enumerate() {
            *byte =
                self.columns(group).rfold(0, |byte, col| byte << bits | self.ring.get(vector, col));
        }
        word
    }

    /// Adds `word`, mod M, to each of the words that lie end to end in `words`.
    pub(crate) fn add(&self, words: &mut [u8], word: &[u8]) {
        debug_assert!(word.len() == self.stride() && words.len().is_multiple_of(word.len()));
        let modulus = self.ring.modulus();
        let added = word.as_chunks::<64>().0.iter().cycle();
        dispatch!(self.cpu, simd => for (to, from) in words.as_chunks_mut::<64>().0.iter_mut().zip(added) {
            let (a, b) = (u8x64::from_slice(simd, to), u8x64::from_slice(simd, from));
            let sum = match modulus {
                2 => a ^ b,
                3 | 4 => {
                    let (low, high) = ((a & 3) + (b & 3), (a & 12) + (b & 12));
                    // Below the modulus, the difference wraps round to something larger.
                    low.min(low - modulus) | high.min(high - 4 * modulus)
                }
                _ => self.ring.sum_bytes(simd, a, b),
            };
            sum.store_slice(to);
        });
    }

    pub(crate) fn add_times(&self, to: &mut [u8], word: &[u8], times: u8) {
        (0..times).for_each(|_| self.add(to, word));
    }
}
