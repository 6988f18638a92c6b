//! GF(2)-linear maps of vectors of up to 128 bits, by table lookup.

use std::ops::BitXor;

/// A linear map, as a table for each byte of its argument.
pub(super) struct LinearMap<T>(Vec<[T; 256]>);

impl<T: Copy + Default + BitXor<Output = T>> LinearMap<T> {
    /// The map that takes bit `i` to `images[i]`.
    pub(super) fn new(images: &[T]) -> Self {
        let table = |images: &[T]| {
            let mut table = [T::default(); 256];
            for byte in 1..1_usize << images.len() {
                table[byte] = table[byte & (byte - 1)] ^ images[byte.trailing_zeros() as usize];
            }
            table
        };
        Self(images.chunks(8).map(table).collect())
    }

    #[inline(always)]
    pub(super) fn apply(&self, argument: u128) -> T {
        let terms = self.0.iter().zip(argument.to_le_bytes());
        terms.fold(T::default(), |sum, (table, byte)| sum ^ table[usize::from(byte)])
    }
}

/// The bits of `value` at `positions`, packed together.
pub(super) fn gather(value: u128, positions: impl Iterator<Item = u32>) -> u64 {
    positions.enumerate().fold(0, |bits, (at, from)| bits | ((value >> from) as u64 & 1) << at)
}
