//! The integers modulo M, and packed vectors of them.
//!
//! A vector is a slice of 512-bit [`Block`]s. An entry takes one bit mod 2, two bits mod 4, and a
//! byte otherwise; every algorithm above this file is written once for all three.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::dials::word::add_dials;
use crate::simd::{Cpu, dispatch, lookup};

/// The low bit of every two-bit dial.
pub(super) const LOW: u64 = 0x5555_5555_5555_5555;

/// A cache line of packed entries, first entry lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Block(pub(crate) [u64; 8]);

impl Block {
    #[inline(always)]
    pub(super) fn is_zero(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, vector: u64x8<S>) {
        vector.store_slice(&mut self.0);
    }
}

/// The ring Z/M. It does arithmetic on single residues and on packed vectors, whose layout depends
/// on M.
#[derive(Clone, Debug)]
pub(crate) struct Ring {
    modulus: u8,
    /// An entry takes `2^bits_log2` bits: this is 0 mod 2, 1 mod 4, and 3 otherwise.
    bits_log2: u32,
    /// Multiplication tables for byte entries. For each factor, one table has its product with
    /// every low nibble and one with every high nibble, so a byte shuffle can look them up.
    products: Arc<[[[u8; 16]; 2]]>,
}

impl Ring {
    pub(crate) fn new(modulus: u8) -> Self {
        let (bits_log2, factors) = match modulus {
            2 => (0, 0),
            4 => (1, 0),
            _ => (3, usize::from(modulus)),
        };
        // Multiples by addition, since 32 divisions a factor would take as long as solving a small puzzle.
        let nibbles = |unit: usize| {
            let (step, mut product) = ((unit % usize::from(modulus)) as u16, 0);
            std::array::from_fn(|_| {
                let next = product + step;
                std::mem::replace(&mut product, next.min(next.wrapping_sub(modulus.into()))) as u8
            })
        };
        let products = (0..factors).map(|factor| [nibbles(factor), nibbles(16 * factor)]).collect();
        Self { modulus, bits_log2, products }
    }

    #[inline(always)]
    pub(crate) fn modulus(&self) -> u8 {
        self.modulus
    }

    #[inline(always)]
    pub(crate) fn add(&self, a: u8, b: u8) -> u8 {
        if a >= self.modulus - b { a - (self.modulus - b) } else { a + b }
    }

    #[inline(always)]
    pub(crate) fn sub(&self, a: u8, b: u8) -> u8 {
        a.wrapping_sub(b).wrapping_add(if a < b { self.modulus } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn neg(&self, a: u8) -> u8 {
        if a == 0 { 0 } else { self.modulus - a }
    }

    #[inline(always)]
    pub(crate) fn mul(&self, a: u8, b: u8) -> u8 {
        self.reduce(u32::from(a) * u32::from(b))
    }

    #[inline(always)]
    pub(crate) fn reduce(&self, value: u32) -> u8 {
        (value % u32::from(self.modulus)) as u8
    }

    /// `gcd(a, M)`. The multiples of `a` are the multiples of this, and it is 1 for a unit.
    pub(crate) fn divisor(&self, a: u8) -> u8 {
        num_integer::gcd(self.modulus, a)
    }

    /// A unit `u` with `u·a = gcd(a, M)`. If `a` is invertible, this is its inverse.
    pub(crate) fn normalising_unit(&self, a: u8) -> u8 {
        let divisor = self.divisor(a) % self.modulus;
        (1..self.modulus)
            .find(|&unit| self.mul(unit, a) == divisor && self.divisor(unit) == 1)
            .expect("every residue is a unit times a divisor of the modulus")
    }

    /// The least `t` with `gcd(a + t·b, M) = gcd(a, b, M)`.
    ///
    /// Adding `t` times the row of `b` to the row of `a` gives a pivot that divides both entries.
    pub(super) fn gcd_multiplier(&self, a: u8, b: u8) -> u8 {
        let divisor = num_integer::gcd(self.divisor(a), b);
        (0..self.modulus)
            .find(|&t| self.divisor(self.add(a, self.mul(t, b))) == divisor)
            .expect("some multiple of one residue, added to another, gives their divisor")
    }

    /// The number of entries in a `u64`.
    #[inline(always)]
    pub(crate) fn per_word(&self) -> usize {
        64 >> self.bits_log2
    }

    /// The number of entries in a [`Block`].
    #[inline(always)]
    pub(crate) fn per_block(&self) -> usize {
        512 >> self.bits_log2
    }

    /// The index of the block that holds an entry.
    #[inline(always)]
    pub(crate) fn block_of(&self, index: usize) -> usize {
        index >> (9 - self.bits_log2)
    }

    /// The number of blocks that `len` entries take.
    pub(crate) fn blocks(&self, len: usize) -> usize {
        self.block_of(len + self.per_block() - 1)
    }

    pub(crate) fn zeros(&self, len: usize) -> Vec<Block> {
        vec![Block::default(); self.blocks(len)]
    }

    #[inline(always)]
    fn mask(&self) -> u64 {
        (1 << (1 << self.bits_log2)) - 1
    }

    #[inline(always)]
    pub(crate) fn get(&self, vector: &[Block], index: usize) -> u8 {
        let bit = index << self.bits_log2;
        (vector[bit / 512].0[bit / 64 % 8] >> (bit % 64) & self.mask()) as u8
    }

    #[inline(always)]
    pub(crate) fn set(&self, vector: &mut [Block], index: usize, value: u8) {
        let bit = index << self.bits_log2;
        let word = &mut vector[bit / 512].0[bit / 64 % 8];
        *word = *word & !(self.mask() << (bit % 64)) | u64::from(value) << (bit % 64);
    }

    /// The index and value of each entry that is not zero.
    pub(crate) fn support<'a>(
        &'a self,
        vector: &'a [Block],
    ) -> impl Iterator<Item = (usize, u8)> + 'a {
        let words = vector.iter().flat_map(|block| block.0).enumerate();
        words.flat_map(move |(index, mut word)| {
            std::iter::from_fn(move || {
                let entry = (word != 0).then(|| word.trailing_zeros() >> self.bits_log2)?;
                let value = word >> (entry << self.bits_log2) & self.mask();
                word ^= value << (entry << self.bits_log2);
                Some((index * self.per_word() + entry as usize, value as u8))
            })
        })
    }

    /// Packs `entry(item)` for each item into the start of `vector`.
    #[inline(always)]
    pub(crate) fn fill<T>(&self, vector: &mut [Block], items: &[T], entry: impl Fn(&T) -> u8) {
        let width = 1 << self.bits_log2;
        let words = vector.iter_mut().flat_map(|block| &mut block.0);
        for (word, items) in words.zip(items.chunks(self.per_word())) {
            *word = items.iter().rev().fold(0, |word, item| word << width | u64::from(entry(item)));
        }
    }

    /// Calls `visit` with each item and the entry of `vector` at the same index.
    #[inline(always)]
    pub(crate) fn for_each<T>(&self, vector: &[Block], items: &[T], mut visit: impl FnMut(&T, u8)) {
        let words = vector.iter().flat_map(|block| &block.0);
        for (mut word, items) in words.copied().zip(items.chunks(self.per_word())) {
            for item in items {
                visit(item, (word & self.mask()) as u8);
                word >>= 1 << self.bits_log2;
            }
        }
    }

    #[cfg(test)]
    pub(crate) fn pack(&self, values: impl Iterator<Item = u8>) -> Vec<Block> {
        let values: Vec<u8> = values.collect();
        let mut vector = self.zeros(values.len());
        self.fill(&mut vector, &values, |&value| value);
        vector
    }

    /// Replaces `values` by the first `len` entries of a vector.
    pub(crate) fn unpack(&self, vector: &[Block], len: usize, values: &mut Vec<u8>) {
        values.resize(len.next_multiple_of(self.per_word()), 0);
        let words = vector.iter().flat_map(|block| block.0);
        for (values, word) in values.chunks_exact_mut(self.per_word()).zip(words) {
            // Spread eight entries over eight bytes: move the upper four away from the lower four,
            // then split each four into pairs, and each pair into single entries.
            for (index, values) in values.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let mut eight = word >> ((8 * index) << self.bits_log2);
                if self.bits_log2 < 3 {
                    let width = 1 << self.bits_log2;
                    eight &= (1 << (8 * width)) - 1;
                    for (entries, ones) in
                        [(4, 0x1_0000_0001), (2, 0x1_0001_0001_0001), (1, u64::MAX / 255)]
                    {
                        eight = (eight | eight << (entries * (8 - width)))
                            & (((1 << (entries * width)) - 1) * ones);
                    }
                }
                *values = eight.to_le_bytes();
            }
        }
        values.truncate(len);
    }

    /// `a + b`, entry by entry.
    #[inline(always)]
    pub(crate) fn sum<S: Simd>(&self, simd: S, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        match self.bits_log2 {
            0 => a ^ b,
            1 => add_dials(a, b, u64x8::splat(simd, LOW)),
            _ => self.sum_bytes(simd, a.to_bytes(), b.to_bytes()).bitcast(),
        }
    }

    /// `a + b`, entry by entry, where each entry is a byte.
    #[inline(always)]
    pub(crate) fn sum_bytes<S: Simd>(&self, simd: S, a: u8x64<S>, b: u8x64<S>) -> u8x64<S> {
        if simd.level().is_fallback() {
            return u8x64::from_slice(simd, &self.sum_bytewise(a.as_slice(), b.as_slice()));
        }
        let gap = u8x64::splat(simd, self.modulus) - b;
        a.simd_ge(gap).select(a - gap, a + b)
    }

    /// [`Self::sum_bytes`] for the scalar backend. If it were inlined, its 64 comparisons would be
    /// unrolled at every use, which doubles the size of the library.
    #[inline(never)]
    fn sum_bytewise(&self, a: &[u8], b: &[u8]) -> [u8; 64] {
        let (a, b) = (&a[..64], &b[..64]);
        std::array::from_fn(|lane| self.add(a[lane], b[lane]))
    }

    /// `factor * a`, entry by entry, with no branch on the factor.
    #[inline(always)]
    pub(crate) fn scaled<S: Simd>(&self, simd: S, a: u64x8<S>, factor: u8) -> u64x8<S> {
        let if_bit = |bit: u8| u64::from(factor >> bit & 1).wrapping_neg();
        match self.bits_log2 {
            0 => a & if_bit(0),
            // A doubled dial has no low bit, so adding it cannot carry.
            1 => (a & if_bit(0)) ^ ((a << 1) & (!LOW & if_bit(1))),
            _ => {
                let [low, high] = &self.products[usize::from(factor)];
                let a = a.to_bytes();
                if self.modulus <= 16 {
                    return lookup(simd, low, a).bitcast();
                }
                self.sum_bytes(simd, lookup(simd, low, a & 15), lookup(simd, high, a >> 4))
                    .bitcast()
            }
        }
    }

    /// The sum of `factor * block` over some terms.
    #[inline(always)]
    pub(crate) fn combination<'a, S: Simd>(
        &self,
        simd: S,
        terms: impl Iterator<Item = (&'a Block, u8)>,
    ) -> u64x8<S> {
        let zero = u64x8::splat(simd, 0);
        if self.bits_log2 != 1 {
            let mut total = zero;
            for (block, factor) in terms {
                total = self.sum(simd, total, self.scaled(simd, block.load(simd), factor));
            }
            return total;
        }
        // Mod 4, keep a separate total for each of the four factors, and multiply once at the end.
        let mut totals = [zero; 4];
        for (block, factor) in terms {
            let total = &mut totals[usize::from(factor & 3)];
            *total = add_dials(*total, block.load(simd), u64x8::splat(simd, LOW));
        }
        let [_, once, twice, thrice] = totals;
        let doubled = self.scaled(simd, twice ^ thrice, 2);
        self.sum(simd, once, thrice) ^ doubled
    }

    /// [`Self::add_scaled`] with its own CPU dispatch, for callers outside `dispatch!`.
    pub(super) fn add_multiple(&self, cpu: Cpu, to: &mut [Block], from: &[Block], factor: u8) {
        dispatch!(cpu, simd => self.add_scaled(simd, to, from, factor));
    }

    /// `to += factor * from`.
    #[inline(always)]
    pub(crate) fn add_scaled<S: Simd>(
        &self,
        simd: S,
        to: &mut [Block],
        from: &[Block],
        factor: u8,
    ) {
        if factor == 1 {
            for (to, from) in to.iter_mut().zip(from) {
                to.store(self.sum(simd, to.load(simd), from.load(simd)));
            }
        } else if factor != 0 {
            for (to, from) in to.iter_mut().zip(from) {
                to.store(self.sum(simd, to.load(simd), self.scaled(simd, from.load(simd), factor)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;

    #[test]
    fn packed_arithmetic_matches_integers_for_every_modulus() {
        for backend in Backend::available() {
            let cpu = Cpu::new(backend).unwrap();
            for modulus in 2..=255 {
                let ring = Ring::new(modulus);
                let a = |i: usize| ring.reduce(i as u32 * 7 + 3);
                let b = |i: usize| ring.reduce(i as u32);
                for factor in [0, 1, 2 % modulus, modulus / 2, modulus - 1] {
                    let (mut to, from) = (ring.pack((0..600).map(a)), ring.pack((0..600).map(b)));
                    dispatch!(cpu, simd => ring.add_scaled(simd, &mut to, &from, factor));
                    for i in 0..600 {
                        let expected = u32::from(a(i)) + u32::from(factor) * u32::from(b(i));
                        assert_eq!(ring.get(&to, i), ring.reduce(expected), "mod {modulus}");
                    }
                    let mut values = Vec::new();
                    ring.unpack(&to, 599, &mut values);
                    assert!(values.into_iter().eq((0..599).map(|i| ring.get(&to, i))));
                }
            }
        }
    }
}
