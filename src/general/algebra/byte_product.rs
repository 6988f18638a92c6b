//! Matrix multiplication mod M for byte entries, with one modular reduction for every 64 terms.
//!
//! Every backend can multiply two pairs of 16-bit numbers and add both products into a 32-bit lane
//! (`pmaddwd` on x86). A 32-bit lane of a row holds four entries, so two rows of the right-hand
//! matrix are widened into four *planes*, each of which pairs an entry with the one below it. No
//! entry leaves its lane, so no shuffle is needed.
//!
//! ```text
//! row 2i       a b c d        planes    a e    b f    c g    d h
//! row 2i + 1   e f g h        factors   x y    x y    x y    x y
//! ```
//!
//! Up to mod 8, a sum of 64 products fits in 12 bits. Then `c` and `d` are packed 12 bits above `a`
//! and `b`, and two planes do the work of four.

use fearless_simd::prelude::*;

use super::ring::{Block, Ring};

/// The inner dimension of a product: the number of byte entries in a block.
pub(super) const TERMS: usize = 64;
const PAIRS: usize = TERMS / 2;
/// The number of output rows that are computed together. Their sums, two planes each, fit in
/// registers.
const TILE_ROWS: usize = 4;
/// The width of a sum when two are packed into one lane.
const PACKED_BITS: u32 = 12;
/// The largest modulus whose sums fit in [`PACKED_BITS`].
const MAX_PACKED_MODULUS: u8 = 8;

/// A few rows of the left-hand matrix: their indices, and their entries as pairs of 16-bit numbers.
pub(super) struct Tile {
    rows: [usize; TILE_ROWS],
    pairs: [[i32; PAIRS]; TILE_ROWS],
}

/// Cuts the left-hand matrix of a product into tiles. Rows of zeros are left out.
pub(super) fn tiles(rows: &[Block]) -> Vec<Tile> {
    let used: Vec<usize> = (0..rows.len()).filter(|&row| !rows[row].is_zero()).collect();
    // The last tile is padded with zero factors for row 0, which add nothing to it.
    let mut tiles = Vec::new();
    tiles.resize_with(used.len().div_ceil(TILE_ROWS), || Tile {
        rows: [0; TILE_ROWS],
        pairs: [[0; PAIRS]; TILE_ROWS],
    });
    for (tile, used) in tiles.iter_mut().zip(used.chunks(TILE_ROWS)) {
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

/// `to += tiles · terms`, as matrices mod M.
#[inline(always)]
pub(super) fn add_product<S: Simd>(
    simd: S,
    ring: &Ring,
    to: &mut [Block],
    tiles: &[Tile],
    terms: &[Block; TERMS],
) {
    let (words, is_packed) = (S::u64s::LEN, ring.modulus() <= MAX_PACKED_MODULUS);
    let zero = S::i32s::splat(simd, 0);
    let mut planes: Vec<[Planes<S>; 2]> = vec![[[[zero.bitcast(); 2]; PAIRS]; 2]; 8 / words];
    for (part, planes) in planes.iter_mut().enumerate() {
        for (index, pair) in terms.as_chunks::<2>().0.iter().enumerate() {
            let (upper, lower) = (load(simd, &pair[0], part), load(simd, &pair[1], part));
            for (byte, shift) in [(0, 0), (1, 8)] {
                let (upper, lower) = (upper >> shift, lower >> shift);
                let low = (upper & 255) | (lower & 255) << 16;
                let high = (upper >> 16 & 255) | (lower & 255 << 16);
                let first = if is_packed { low | high << PACKED_BITS } else { low };
                (planes[0][index][byte], planes[1][index][byte]) =
                    (first.bitcast(), high.bitcast());
            }
        }
    }

    let modulus = Modulus::new(simd, ring.modulus());
    for tile in tiles {
        for (part, [low, high]) in planes.iter().enumerate() {
            let mut low = dot(simd, tile, low);
            let high = if is_packed { split_packed(&mut low) } else { dot(simd, tile, high) };
            for ((&row, [a, b]), [c, d]) in tile.rows.iter().zip(low).zip(high) {
                let sum = modulus.add(simd, load(simd, &to[row], part), [a, b, c, d]);
                sum.bitcast::<S::u64s>().store_slice(&mut to[row].0[part * words..][..words]);
            }
        }
    }
}

/// Loads vector number `part` of a block, which is several vectors wide on most CPUs.
#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block, part: usize) -> S::i32s {
    S::u64s::from_slice(simd, &block.0[part * S::u64s::LEN..][..S::u64s::LEN]).bitcast()
}

/// The dot products of each row of a tile with two planes, not yet reduced.
#[inline(always)]
fn dot<S: Simd>(simd: S, tile: &Tile, planes: &Planes<S>) -> [[S::i32s; 2]; TILE_ROWS] {
    let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE_ROWS];
    for (index, planes) in planes.iter().enumerate() {
        for (sums, pairs) in sums.iter_mut().zip(&tile.pairs) {
            let factors: S::i16s = S::i32s::splat(simd, pairs[index]).bitcast();
            sums[0] += planes[0].pairwise_dot_product(factors);
            sums[1] += planes[1].pairwise_dot_product(factors);
        }
    }
    sums
}

/// Separates packed sums: leaves the low ones in `sums`, and returns the high ones.
#[inline(always)]
fn split_packed<S: Simd, V: SimdInt<S, Element = i32>>(
    sums: &mut [[V; 2]; TILE_ROWS],
) -> [[V; 2]; TILE_ROWS] {
    let mut highs = *sums;
    for (sum, high) in sums.as_flattened_mut().iter_mut().zip(highs.as_flattened_mut()) {
        (*sum, *high) = (*sum & ((1 << PACKED_BITS) - 1), *sum >> PACKED_BITS);
    }
    highs
}

/// M and its reciprocal, in every lane.
struct Modulus<S: Simd> {
    value: S::i32s,
    reciprocal: S::f32s,
}

impl<S: Simd> Modulus<S> {
    #[inline(always)]
    fn new(simd: S, modulus: u8) -> Self {
        let reciprocal = S::f32s::splat(simd, 1.0 / f32::from(modulus));
        Self { value: S::i32s::splat(simd, modulus.into()), reciprocal }
    }

    /// Adds a sum to each of the four byte entries of a lane, and reduces them mod M.
    ///
    /// The quotients come from multiplying by the reciprocal as a float. That is exact: each total
    /// is below 2^22, so two roundings of 2^-24 move `(total + ½) / M` by less than `½ / M`, and
    /// cannot change its integer part. The four totals overlap in the lane, and so do the
    /// quotients, but the overlaps cancel in the subtraction, because each remainder fits in a
    /// byte.
    #[inline(always)]
    fn add(&self, simd: S, entries: S::i32s, sums: [S::i32s; 4]) -> S::i32s {
        let (mut totals, mut quotients) = (entries, S::i32s::splat(simd, 0));
        for (shift, sum) in [0, 8, 16, 24].into_iter().zip(sums) {
            let total = S::f32s::float_from(sum + (entries >> shift & 255));
            quotients += S::i32s::truncate_from((total + 0.5) * self.reciprocal) << shift;
            totals += sum << shift;
        }
        totals - quotients * self.value
    }
}
