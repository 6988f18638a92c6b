//! Weighs every solution of each board of a block.
//!
//! The buttons are taken a *stretch* at a time, whose wires stay in the first-level cache while every
//! quiet pattern is added to them. Costs are added up in bytes, then in 16 bits, then in 32.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};

use super::gates::{NARROW, Wire, minus};
use crate::simd::lanes::{BLOCK, Lanes, Table, Values, load, shuffle};

/// The most wires of a stretch. A byte for each fits 16 bits.
pub(super) const STRETCH: usize = 128;

/// A total for each board of a block, in the order of [`board_at`].
pub(super) type Totals = Lanes<u32>;

/// The board whose total is at an index. Widening takes every fourth byte of a vector.
#[inline(always)]
pub(super) fn board_at(index: usize) -> usize {
    index / 64 * 64 + index % 16 * 4 + index / 16 % 4
}

pub(super) struct Stretch {
    pub(super) wires: Vec<Wire>,
    /// For each quiet pattern, a key for each wire: what the pattern adds to it, which indexes the
    /// tables of costs. Above [`NARROW`], it is the modulus less that.
    pub(super) keys: Vec<u8>,
}

pub(super) struct Scales {
    pub(super) modulus: u8,
    pub(super) tables: [Table; 16],
    /// The buttons that every solution presses alike, with one row of keys; and the others.
    pub(super) common: Vec<Stretch>,
    pub(super) varying: Vec<Stretch>,
    /// How many costs can be added up in a byte.
    pub(super) per_byte: usize,
    /// Above [`NARROW`], an amount costs itself, up to this; or the way back, if that counts.
    pub(super) highest: u8,
    pub(super) turns_back: bool,
}

impl Scales {
    /// Leaves in `totals` what each solution costs beyond the common buttons, and returns what those do.
    #[inline(always)]
    pub(super) fn weigh<S: Simd>(
        &self,
        simd: S,
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
    ) -> Totals {
        let mut common = [Totals::default()];
        if self.varying.is_empty() {
            totals.fill(Totals::default());
        }
        for (stretches, totals) in [(&self.common, &mut common[..]), (&self.varying, totals)] {
            for (index, stretch) in stretches.iter().enumerate() {
                for (keys, totals) in
                    stretch.keys.chunks_exact(stretch.wires.len()).zip(&mut *totals)
                {
                    let costs = self.costs(simd, &stretch.wires, keys, wires);
                    add_up(simd, costs, totals, index == 0);
                }
            }
        }
        common[0]
    }

    /// For each vector, the costs of its even boards and of its odd ones.
    #[inline(always)]
    fn costs<S: Simd>(
        &self,
        simd: S,
        stretch: &[Wire],
        keys: &[u8],
        wires: &[Lanes<u8>],
    ) -> [[u16x32<S>; 2]; 2] {
        // The sums of pairs of bytes, and of the odd bytes alone, which are taken out at the end.
        let mut sums = [[u16x32::splat(simd, 0); 2]; BLOCK / 64];
        let mut start = 0;
        while start < keys.len() {
            let end = keys.len().min(start + self.per_byte);
            let bytes = self.byte_costs(simd, &stretch[start..end], &keys[start..end], wires);
            for (sums, bytes) in sums.iter_mut().zip(bytes) {
                let pairs: u16x32<S> = bytes.bitcast();
                *sums = [sums[0] + pairs, sums[1] + (pairs >> 8)];
            }
            start = end;
        }
        let [[first, first_odd], [second, second_odd]] = sums;
        [[first - (first_odd << 8), first_odd], [second - (second_odd << 8), second_odd]]
    }

    #[inline(always)]
    fn byte_costs<S: Simd>(
        &self,
        simd: S,
        stretch: &[Wire],
        keys: &[u8],
        wires: &[Lanes<u8>],
    ) -> Values<S> {
        let mut sum = [u8x64::splat(simd, 0); BLOCK / 64];
        if self.modulus <= NARROW {
            for (&wire, &key) in stretch.iter().zip(keys) {
                let values = load(simd, &wires[wire as usize]);
                let [low, high] = shuffle(simd, &self.tables[usize::from(key & 15)], values);
                sum = [sum[0] + low, sum[1] + high];
            }
            return sum;
        }
        let [modulus, highest] =
            [u8x64::splat(simd, self.modulus), u8x64::splat(simd, self.highest)];
        for (&wire, &key) in stretch.iter().zip(keys) {
            for (sum, value) in sum.iter_mut().zip(load(simd, &wires[wire as usize])) {
                let amount = minus(value, u8x64::splat(simd, key), self.modulus);
                *sum += amount.min(if self.turns_back { modulus - amount } else { highest });
            }
        }
        sum
    }
}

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
