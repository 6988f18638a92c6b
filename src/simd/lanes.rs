//! Boards in blocks, with each board in one byte lane of a vector. This suits any modulus.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simd;

/// Boards in a block: two of the widest vectors of bytes.
pub(crate) const BLOCK: usize = 128;

/// One word of each board in a block.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Lanes<T>(pub(crate) [T; BLOCK]);

impl<T: Copy + Default> Default for Lanes<T> {
    fn default() -> Self {
        Self([T::default(); BLOCK])
    }
}

/// A byte shuffle.
pub(crate) type Table = [u8; 16];
/// A byte for each board of a block.
pub(crate) type Values<S> = [u8x64<S>; BLOCK / 64];

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, lanes: &Lanes<u8>) -> Values<S> {
    [u8x64::from_slice(simd, &lanes.0[..64]), u8x64::from_slice(simd, &lanes.0[64..])]
}

#[inline(always)]
pub(crate) fn store<S: Simd>([low, high]: Values<S>, lanes: &mut Lanes<u8>) {
    low.store_slice(&mut lanes.0[..64]);
    high.store_slice(&mut lanes.0[64..]);
}

/// [`simd::lookup`] for a whole block.
#[inline(always)]
pub(crate) fn shuffle<S: Simd>(simd: S, table: &Table, [low, high]: Values<S>) -> Values<S> {
    [simd::lookup(simd, table, low), simd::lookup(simd, table, high)]
}
