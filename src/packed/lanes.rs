//! How a batch lays its boards out: in blocks, a board to a lane.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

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

/// Looks up every byte lane, each below 16, in a table.
#[inline(always)]
pub(super) fn lookup<S: Simd>(simd: S, table: &[u8; 16], nibbles: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(nibbles)
}
