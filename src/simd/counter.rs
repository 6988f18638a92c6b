//! Bit-sliced arithmetic. A number is an array of vectors, one for each binary digit, lowest first. Each
//! bit position of those vectors holds a different board's number.

use fearless_simd::prelude::*;

use super::bits::{Bits, borrow, majority, select, splat, xor3};
use super::planes::Plane;

/// One number for each bit of a vector.
pub(crate) type Number<S, const DIGITS: usize> = [Bits<S>; DIGITS];

/// How many planes [`count_ones`] reads in order to count `len`: one, and then eight at a time.
pub(crate) const fn padded(len: usize) -> usize {
    1 + len.saturating_sub(1).next_multiple_of(8)
}

/// For each board, the number of planes in which its bit is set, after flipping each plane by its word of
/// `flips` if there are any. The number of planes must be [`padded`].
#[inline(always)]
pub(crate) fn count_ones<S: Simd, const DIGITS: usize>(
    simd: S,
    planes: &[Plane],
    flips: Option<&[u32]>,
    part: usize,
) -> Number<S, DIGITS> {
    let mut count = [splat(simd, 0); DIGITS];
    count[0] = planes[0].load(simd, part) ^ splat(simd, flips.map_or(0, |flips| flips[0]));
    for (index, eight) in planes[1..].as_chunks::<8>().0.iter().enumerate() {
        let flips = flips.map_or(&[0; 8][..], |flips| &flips[1 + 8 * index..][..8]);
        let mut bits = [count[0]; 8];
        for at in 0..8 {
            bits[at] = eight[at].load(simd, part) ^ splat(simd, flips[at]);
        }
        add_bits(simd, &mut count, bits);
    }
    count
}

/// Adds `N` bits to each count, by a tree of carry-save adders as in the Harley-Seal population count. Each
/// digit takes its inputs two at a time, and passes half as many carries to the next.
#[inline(always)]
pub(crate) fn add_bits<S: Simd, const DIGITS: usize, const N: usize>(
    simd: S,
    count: &mut Number<S, DIGITS>,
    mut bits: [Bits<S>; N],
) {
    for (place, digit) in count.iter_mut().enumerate() {
        let inputs = N.div_ceil(1 << place);
        for pair in 0..N / 2 {
            if pair < inputs / 2 {
                (*digit, bits[pair]) = full_adder(simd, bits[2 * pair], bits[2 * pair + 1], *digit);
            }
        }
        if inputs % 2 == 1 {
            let last = bits[inputs - 1];
            (*digit, bits[inputs / 2]) = (*digit ^ last, *digit & last);
        }
    }
}

/// The sum and the carry of three bits.
#[inline(always)]
pub(crate) fn full_adder<S: Simd>(
    simd: S,
    a: Bits<S>,
    b: Bits<S>,
    c: Bits<S>,
) -> (Bits<S>, Bits<S>) {
    (xor3(simd, a, b, c), majority(simd, a, b, c))
}

/// Lowers `least` to `other` wherever that is less, and returns the mask of those boards.
#[inline(always)]
pub(crate) fn keep_less<S: Simd, const DIGITS: usize>(
    simd: S,
    least: &mut Number<S, DIGITS>,
    other: &Number<S, DIGITS>,
) -> Bits<S> {
    let mut is_less = splat(simd, 0);
    for digit in 0..DIGITS {
        is_less = borrow(simd, other[digit], least[digit], is_less);
    }
    for digit in 0..DIGITS {
        least[digit] = select(simd, is_less, other[digit], least[digit]);
    }
    is_less
}
