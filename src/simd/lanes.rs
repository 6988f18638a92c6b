//! How a batch lays its boards out: in blocks, a board to a lane.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use crate::{Count, simd};

/// Boards in a block of a batch: four of the widest vectors of `u16` rows.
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

/// Turns each board's minimum, or all ones if it has none, into its count.
#[inline(always)]
pub(crate) fn widen_to_counts(minima: &Lanes<u16>, counts: &mut [Count]) {
    for (count, &minimum) in counts.iter_mut().zip(&minima.0) {
        *count = Count::from_lane((minimum as i16).into());
    }
}

/// Looks up every byte lane, each below 16, in a table.
#[inline(always)]
pub(crate) fn lookup<S: Simd>(simd: S, table: &[u8; 16], nibbles: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(nibbles)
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

/// [`lookup`] for a whole block.
#[inline(always)]
pub(crate) fn shuffle<S: Simd>(simd: S, table: &Table, [low, high]: Values<S>) -> Values<S> {
    [simd::lookup(simd, table, low), simd::lookup(simd, table, high)]
}
