//! Products of matrices whose entries are bytes, reduced once for every 64 terms.
//!
//! Every backend can multiply two pairs of 16-bit numbers and add both products into a 32-bit
//! lane. A lane of a block holds four entries, so it is spread over four *planes*, and each plane
//! pairs an entry with the one below it. No entry ever leaves its lane.
//!
//! ```text
//! row 2i       a b c d        planes    a e    b f    c g    d h
//! row 2i + 1   e f g h        factors   x y    x y    x y    x y
//! ```
//!
//! With a small modulus, a sum fits in 12 bits. Then `c` and `d` ride 12 bits above `a` and `b`,
//! and two planes do the work of four.

use fearless_simd::prelude::*;

use super::ring::{Block, Ring};

/// The most terms of a sum: one for each entry of a block.
pub(super) const TERMS: usize = 64;
const PAIRS: usize = TERMS / 2;
/// The rows that are summed at once. With two planes each, the sums stay in registers.
const TILE: usize = 4;
/// The bits of a sum that shares its lane, and the largest modulus whose sums fit in them.
const SHARED_BITS: u32 = 12;
const MAX_SHARED: u8 = 8;

/// The factors of a few rows, in pairs.
pub(super) struct Tile {
    rows: [usize; TILE],
    pairs: [[i32; PAIRS]; TILE],
}

/// Lays out the left side of a product, a factor for each term. Rows of zeros are left out.
pub(super) fn tiles(rows: &[Block]) -> Vec<Tile> {
    let used: Vec<usize> = (0..rows.len()).filter(|&row| !rows[row].is_zero()).collect();
    // A short tile is filled up with additions of nothing to row 0.
    let mut tiles = Vec::new();
    tiles.resize_with(used.len().div_ceil(TILE), || Tile {
        rows: [0; TILE],
        pairs: [[0; PAIRS]; TILE],
    });
    for (tile, used) in tiles.iter_mut().zip(used.chunks(TILE)) {
        tile.rows[..used.len()].copy_from_slice(used);
        for (pairs, &row) in tile.pairs.iter_mut().zip(used) {
            let bytes = rows[row].0.map(u64::to_le_bytes);
            for (pair, &[x, y]) in pairs.iter_mut().zip(bytes.as_flattened().as_chunks().0) {
                *pair = i32::from(x) | i32::from(y) << 16;
            }
        }
    }
    tiles
}

/// Two planes of each pair of terms, a vector wide.
type Planes<S> = [[<S as Simd>::i16s; 2]; PAIRS];

/// Adds to each row of `to` its combination of `terms`.
#[inline(always)]
pub(super) fn add_product<S: Simd>(
    simd: S,
    ring: &Ring,
    to: &mut [Block],
    tiles: &[Tile],
    terms: &[Block; TERMS],
) {
    let (words, is_shared) = (S::u64s::LEN, ring.modulus() <= MAX_SHARED);
    let zero = S::i32s::splat(simd, 0);
    let mut planes: Vec<[Planes<S>; 2]> = vec![[[[zero.bitcast(); 2]; PAIRS]; 2]; 8 / words];
    for (part, planes) in planes.iter_mut().enumerate() {
        for (index, pair) in terms.as_chunks::<2>().0.iter().enumerate() {
            let (upper, lower) = (load(simd, &pair[0], part), load(simd, &pair[1], part));
            for (byte, shift) in [(0, 0), (1, 8)] {
                let (upper, lower) = (upper >> shift, lower >> shift);
                let near = (upper & 255) | (lower & 255) << 16;
                let far = (upper >> 16 & 255) | (lower & 255 << 16);
                let first = if is_shared { near | far << SHARED_BITS } else { near };
                (planes[0][index][byte], planes[1][index][byte]) = (first.bitcast(), far.bitcast());
            }
        }
    }

    let modulus = Modulus::new(simd, ring.modulus());
    for tile in tiles {
        for (part, [near, far]) in planes.iter().enumerate() {
            let mut near = dot(simd, tile, near);
            let far = if is_shared { split(&mut near) } else { dot(simd, tile, far) };
            for ((&row, [a, b]), [c, d]) in tile.rows.iter().zip(near).zip(far) {
                let sum = modulus.add(simd, load(simd, &to[row], part), [a, b, c, d]);
                sum.bitcast::<S::u64s>().store_slice(&mut to[row].0[part * words..][..words]);
            }
        }
    }
}

/// One of the vectors that make up a block.
#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block, part: usize) -> S::i32s {
    S::u64s::from_slice(simd, &block.0[part * S::u64s::LEN..][..S::u64s::LEN]).bitcast()
}

/// The sums of a tile's rows in two planes.
#[inline(always)]
fn dot<S: Simd>(simd: S, tile: &Tile, planes: &Planes<S>) -> [[S::i32s; 2]; TILE] {
    let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE];
    for (index, planes) in planes.iter().enumerate() {
        for (sums, pairs) in sums.iter_mut().zip(&tile.pairs) {
            let factors: S::i16s = S::i32s::splat(simd, pairs[index]).bitcast();
            sums[0] += planes[0].pairwise_dot_product(factors);
            sums[1] += planes[1].pairwise_dot_product(factors);
        }
    }
    sums
}

/// Takes out the sums that ride above others.
#[inline(always)]
fn split<S: Simd, V: SimdInt<S, Element = i32>>(sums: &mut [[V; 2]; TILE]) -> [[V; 2]; TILE] {
    let mut riders = *sums;
    for (sum, rider) in sums.as_flattened_mut().iter_mut().zip(riders.as_flattened_mut()) {
        (*sum, *rider) = (*sum & ((1 << SHARED_BITS) - 1), *sum >> SHARED_BITS);
    }
    riders
}

/// M and its reciprocal, in every lane.
struct Modulus<S: Simd> {
    whole: S::i32s,
    reciprocal: S::f32s,
}

impl<S: Simd> Modulus<S> {
    #[inline(always)]
    fn new(simd: S, modulus: u8) -> Self {
        let reciprocal = S::f32s::splat(simd, 1.0 / f32::from(modulus));
        Self { whole: S::i32s::splat(simd, modulus.into()), reciprocal }
    }

    /// Adds a sum to each of the four entries of a lane.
    ///
    /// Each total is below 2^22. So two roundings of 2^-24 move `(total + ½) / M` by less than
    /// `½ / M`, and leave its whole part as it is. The remainders are bytes, so whatever the totals
    /// and the quotients carry into one another cancels.
    #[inline(always)]
    fn add(&self, simd: S, entries: S::i32s, sums: [S::i32s; 4]) -> S::i32s {
        let (mut totals, mut quotients) = (entries, S::i32s::splat(simd, 0));
        for (shift, sum) in [0, 8, 16, 24].into_iter().zip(sums) {
            let total = S::f32s::float_from(sum + (entries >> shift & 255));
            quotients += S::i32s::truncate_from((total + 0.5) * self.reciprocal) << shift;
            totals += sum << shift;
        }
        totals - quotients * self.whole
    }
}
