//! Computes the weight (the number of moves) of every solution, for each board of a block.
//!
//! Every solution is the one that the gates found plus a quiet pattern. For each pattern, a byte
//! shuffle of each wire looks up the moves that its buttons take once the pattern is added. The
//! wires are taken a [`Chunk`] at a time, which stays in the L1 cache while all the patterns are
//! tried. Moves are summed in bytes for as long as they fit, then in 16 bits, then in 32.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};

use super::gates::{MAX_NIBBLE_MODULUS, Wire, sub_mod};
use crate::simd::lanes::{BLOCK, Lanes, Table, Values, load, shuffle};

/// The most wires in a chunk. The sum of a byte from each must fit in 16 bits.
pub(super) const CHUNK_WIRES: usize = 128;

/// A total for each board of a block, in the order of [`board_at`].
pub(super) type Totals = Lanes<u32>;

/// The board whose total is at `index`. Widening bytes to 32 bits without a shuffle takes every
/// fourth byte of a vector, so the totals are not in board order.
#[inline(always)]
pub(super) fn board_at(index: usize) -> usize {
    index / 64 * 64 + index % 16 * 4 + index / 16 % 4
}

/// Some of the wires that hold presses.
pub(super) struct Chunk {
    pub(super) wires: Vec<Wire>,
    /// One row for each quiet pattern, with a key for each wire. The key is what the pattern adds
    /// to the wire, and selects one of [`MoveCounter::tables`]. Above [`MAX_NIBBLE_MODULUS`], it is
    /// M minus that amount, and is subtracted from the wire.
    pub(super) keys: Vec<u8>,
}

/// Counts the moves of a set of buttons in every solution.
pub(super) struct MoveCounter {
    pub(super) modulus: u8,
    /// `tables[key][value]` is the moves of a wire that holds `value`, once `key` is added to it.
    pub(super) tables: [Table; 16],
    /// The buttons that no quiet pattern presses. They are counted once, with one row of keys.
    pub(super) common: Vec<Chunk>,
    /// The other buttons, which are counted for each pattern.
    pub(super) varying: Vec<Chunk>,
    /// The number of wires whose moves can be summed in a byte without overflow.
    pub(super) per_byte: usize,
    /// Above [`MAX_NIBBLE_MODULUS`] there are no tables. An amount `a` takes `min(a, highest)`
    /// moves, or `min(a, M - a)` if `turns_both_ways`.
    pub(super) highest: u8,
    pub(super) turns_both_ways: bool,
}

impl MoveCounter {
    /// Writes the moves of the varying buttons to `totals`, which has an entry for each quiet
    /// pattern. Returns the moves of the common buttons.
    #[inline(always)]
    pub(super) fn count<S: Simd>(
        &self,
        simd: S,
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
    ) -> Totals {
        let mut common = [Totals::default()];
        if self.varying.is_empty() {
            totals.fill(Totals::default());
        }
        for (chunks, totals) in [(&self.common, &mut common[..]), (&self.varying, totals)] {
            for (index, chunk) in chunks.iter().enumerate() {
                for (keys, totals) in chunk.keys.chunks_exact(chunk.wires.len()).zip(&mut *totals) {
                    let costs = self.costs(simd, &chunk.wires, keys, wires);
                    add_up(simd, costs, totals, index == 0);
                }
            }
        }
        common[0]
    }

    /// The moves of one chunk under one pattern, in 16 bits. For each vector of 64 boards, it
    /// returns those of the even boards and those of the odd ones.
    #[inline(always)]
    fn costs<S: Simd>(
        &self,
        simd: S,
        chunk: &[Wire],
        keys: &[u8],
        wires: &[Lanes<u8>],
    ) -> [[u16x32<S>; 2]; 2] {
        // Sum each pair of bytes as one 16-bit number, and the odd bytes alone as well. Subtracting
        // the second sum from the first leaves that of the even bytes.
        let mut sums = [[u16x32::splat(simd, 0); 2]; BLOCK / 64];
        let mut start = 0;
        while start < keys.len() {
            let end = keys.len().min(start + self.per_byte);
            let bytes = self.byte_costs(simd, &chunk[start..end], &keys[start..end], wires);
            for (sums, bytes) in sums.iter_mut().zip(bytes) {
                let pairs: u16x32<S> = bytes.bitcast();
                *sums = [sums[0] + pairs, sums[1] + (pairs >> 8)];
            }
            start = end;
        }
        let [[first, first_odd], [second, second_odd]] = sums;
        [[first - (first_odd << 8), first_odd], [second - (second_odd << 8), second_odd]]
    }

    /// The moves of up to `per_byte` wires, with a byte for each board.
    #[inline(always)]
    fn byte_costs<S: Simd>(
        &self,
        simd: S,
        chunk: &[Wire],
        keys: &[u8],
        wires: &[Lanes<u8>],
    ) -> Values<S> {
        let mut sum = [u8x64::splat(simd, 0); BLOCK / 64];
        if self.modulus <= MAX_NIBBLE_MODULUS {
            for (&wire, &key) in chunk.iter().zip(keys) {
                let values = load(simd, &wires[wire as usize]);
                let [low, high] = shuffle(simd, &self.tables[usize::from(key & 15)], values);
                sum = [sum[0] + low, sum[1] + high];
            }
            return sum;
        }
        let [modulus, highest] =
            [u8x64::splat(simd, self.modulus), u8x64::splat(simd, self.highest)];
        for (&wire, &key) in chunk.iter().zip(keys) {
            for (sum, value) in sum.iter_mut().zip(load(simd, &wires[wire as usize])) {
                let amount = sub_mod(value, u8x64::splat(simd, key), self.modulus);
                *sum += amount.min(if self.turns_both_ways { modulus - amount } else { highest });
            }
        }
        sum
    }
}

/// Widens `costs` to 32 bits and adds them to `totals`, or overwrites those if `is_first`.
#[inline(always)]
fn add_up<S: Simd>(simd: S, costs: [[u16x32<S>; 2]; 2], totals: &mut Totals, is_first: bool) {
    for (totals, [even, odd]) in totals.0.chunks_exact_mut(64).zip(costs) {
        let [even, odd]: [u32x16<S>; 2] = [even.bitcast(), odd.bitcast()];
        let quarters = [even & 0xffff, odd & 0xffff, even >> 16, odd >> 16];
        for (totals, costs) in totals.chunks_exact_mut(16).zip(quarters) {
            if is_first { costs } else { costs + u32x16::from_slice(simd, totals) }
                .store_slice(totals);
        }
    }
}
