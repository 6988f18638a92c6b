//! Up to 16 dials mod 4 in one `u32`, two bits each, and how to turn them all at once.
//!
//! ```text
//! dial               3    2    1    0
//! a                 11   10   01   01      3 2 1 1
//! b                 01   11   01   10      1 3 1 2
//!
//! a ^ b             10   01   00   11      each bit's sum, with no carries
//! (a & b & LOW)<<1  10   00   10   00      a low bit carries into its own high bit, and no further
//! their xor         00   01   10   11      0 1 2 3
//! ```
//!
//! The carry out of a high bit is worth 4, which is 0, so it is dropped and never reaches the next dial.
//! Presses are packed in the same way, since pressing a button four times does nothing.

use std::ops::{BitAnd, BitXor, Shl};

/// The most dials, and the most buttons.
pub(crate) const MAX: usize = u32::BITS as usize / 2;

/// The low bit of every dial.
pub(crate) const LOW: u32 = 0x5555_5555;

/// Adds dials mod 4, in a word or in a vector of words. `low` is [`LOW`] in that type.
#[inline(always)]
pub(crate) fn add_dials<T>(a: T, b: T, low: T) -> T
where
    T: Copy + BitXor<Output = T> + BitAnd<Output = T> + Shl<u32, Output = T>,
{
    a ^ b ^ ((a & b & low) << 1)
}

#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    add_dials(a, b, LOW)
}

/// Negation swaps 1 and 3: it flips the high bit where the low bit is set.
#[inline(always)]
pub(crate) fn neg(a: u32) -> u32 {
    a ^ (a & LOW) << 1
}

#[inline(always)]
pub(crate) fn sub(a: u32, b: u32) -> u32 {
    add(a, neg(b))
}

/// The number of presses: a high bit counts twice.
#[inline(always)]
pub(crate) fn weight(presses: u32) -> u32 {
    presses.count_ones() + (presses & !LOW).count_ones()
}

/// The value of one dial.
#[inline(always)]
pub(crate) fn get(dials: u32, index: usize) -> u32 {
    dials >> (2 * index) & 3
}

pub(crate) fn pack(values: impl Iterator<Item = u8>) -> u32 {
    values.enumerate().fold(0, |dials, (index, value)| dials | u32::from(value) << (2 * index))
}

/// Every sum of multiples of some generators, each below its order. The first varies fastest.
pub(crate) fn span(generators: impl IntoIterator<Item = (u32, u8)>) -> Vec<u32> {
    let mut sums = vec![0];
    for (generator, order) in generators {
        for index in 0..sums.len() * usize::from(order - 1) {
            sums.push(add(sums[index], generator));
        }
    }
    sums
}
