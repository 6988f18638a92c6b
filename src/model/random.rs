//! The seeded random number generator behind every generated board and randomised search.

/// The SplitMix64 generator.
///
/// It is written out here because a seed must give the same boards on every platform and in every
/// release, which general-purpose crates do not promise for their range sampling.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        // Mixing first keeps the streams of related seeds apart.
        Self(Self(seed).word())
    }

    /// The generator's whole state, for a checkpoint to save or restore.
    pub(crate) fn state(&mut self) -> &mut u64 {
        &mut self.0
    }

    /// The next 64 bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number below `bound`, by Lemire's multiply and shift. The bias is at most `bound` in 2^64.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// Draws each value exactly as [`Self::below`] would. The 128-bit product is computed in 32-bit
    /// halves, so that the loop vectorises.
    #[inline(always)]
    pub(crate) fn fill_below(&mut self, bound: u8, values: &mut [u8]) {
        let (mut random, bound) = (self.clone(), u64::from(bound));
        for value in values {
            let word = random.word();
            let carry = (u64::from(word as u32) * bound) >> 32;
            *value = (((word >> 32) * bound + carry) >> 32) as u8;
        }
        *self = random;
    }

    /// A partial Fisher-Yates shuffle: moves `count` random items to the front, and returns them.
    pub(crate) fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a [T] {
        let count = count.min(items.len());
        for next in 0..count {
            items.swap(next, next + self.below(items.len() - next));
        }
        &items[..count]
    }
}
