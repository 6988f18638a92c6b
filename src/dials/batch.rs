//! 512 boards at once, [bit-sliced](crate::simd::planes). A dial's two bits are two vectors, with a board
//! in each bit of them, and they add just as in a [word](super::word):
//!
//! ```text
//! low  = a.low ^ b.low
//! high = a.high ^ b.high ^ (a.low & b.low)
//! ```
//!
//! Elimination is the same list of additions for every board, so that list is made once. It finds how many
//! times each pivot is used, and from those the presses. Then the presses plus each quiet pattern are
//! counted, and the least is kept.

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over constant indices unrolls, and its vectors stay in registers"
)]

use fearless_simd::prelude::*;

use super::echelon::Echelon;
use super::word::{LOW, MAX, get, neg};
use crate::Count;
use crate::simd::bits::{Bits, mask_of, select, splat};
use crate::simd::counter::{Number, count_ones, full_adder, keep_less, padded};
use crate::simd::planes::{Minima, Plane};

/// The planes that a block is solved in.
pub(crate) const SCRATCH: usize = 64 + 2 * padded(MAX);

/// The index of a plane that is always zero.
const ZERO: u8 = 63;

/// A multiple of the number of times that a pivot is used, as the indices of its low plane and its high plane.
type Term = [u8; 2];

/// That number `n` has three planes: `low`, `high` and their xor. Mod 4, `2n` is `(0, low)`, and `3n` is
/// `(low, low ^ high)`.
fn term(pivot: usize, times: u32) -> Option<Term> {
    let [low, high, both] = [0, 1, 2].map(|plane| 3 * pivot as u8 + plane);
    [None, Some([low, high]), Some([ZERO, low]), Some([low, both])][times as usize]
}

/// What is done for one dial.
struct Step {
    /// What the earlier pivots leave it needing, beyond what it needed at first.
    terms: Vec<Term>,
    /// The index of its own pivot, and how far that turns it.
    pivot: Option<(usize, u32)>,
}

/// Quiet patterns that have the same low bits. Each bit is widened to a word, and each pattern [`padded`].
struct Group {
    low: [u32; padded(MAX)],
    highs: Vec<[u32; padded(MAX)]>,
}

pub(super) struct Program {
    steps: Vec<Step>,
    /// For each button, the terms of its presses.
    presses: Vec<Vec<Term>>,
    quiet: Vec<Group>,
}

impl Program {
    pub(super) fn new(echelon: &Echelon) -> Self {
        let pivots = || echelon.pivots.iter().enumerate();
        let step = |dial: usize| Step {
            terms: pivots()
                .filter(|(_, pivot)| pivot.dial < dial)
                .filter_map(|(index, pivot)| term(index, get(neg(pivot.effect), dial)))
                .collect(),
            pivot: pivots()
                .find(|(_, pivot)| pivot.dial == dial)
                .map(|(index, pivot)| (index, get(pivot.effect, dial))),
        };
        let presses = |button| {
            pivots().filter_map(|(index, pivot)| term(index, get(pivot.presses, button))).collect()
        };
        let masks = |bits: u32| {
            std::array::from_fn(|button| mask_of((u64::from(bits) >> (2 * button)) as u32))
        };
        let group = |patterns: &[u32]| Group {
            low: masks(patterns[0]),
            highs: patterns.iter().map(|pattern| masks(pattern >> 1)).collect(),
        };
        Self {
            steps: (0..echelon.dials).map(step).collect(),
            presses: (0..echelon.buttons).map(presses).collect(),
            quiet: echelon.quiet.chunk_by(|a, b| a & LOW == b & LOW).map(group).collect(),
        }
    }

    /// Turns a block of boards to `target`. There are up to `N` buttons, and `N` is [`padded`] and has
    /// `DIGITS` binary digits. Unless `least_presses` is empty, it gets them, or none for an unsolvable board.
    #[inline(always)]
    pub(super) fn solve<S: Simd, const N: usize, const DIGITS: usize>(
        &self,
        simd: S,
        (boards, target): (&[Plane], u32),
        scratch: &mut [Plane],
        least_presses: &mut [Plane],
        counts: &mut [Count],
    ) {
        let (uses, presses) = scratch.split_first_chunk_mut::<64>().expect("there is room");
        let (low, high) = presses[..2 * N].split_at_mut(N);
        let buttons = self.presses.len();
        uses[usize::from(ZERO)] = Plane::ZERO;
        low[buttons..].fill(Plane::ZERO);
        high[buttons..].fill(Plane::ZERO);
        let mut minima = Minima::NONE;
        for part in 0..Plane::parts(simd) {
            let unsolvable = self.eliminate(simd, boards, target, uses, part);
            for ((low, high), terms) in low.iter_mut().zip(high.iter_mut()).zip(&self.presses) {
                let sum = add_terms(simd, [splat(simd, 0); 2], terms, uses, part);
                low.store(simd, part, sum[0]);
                high.store(simd, part, sum[1]);
            }
            let least = self.weigh::<S, N, DIGITS>(simd, low, high, least_presses, part);
            for plane in least_presses.iter_mut() {
                plane.store(simd, part, plane.load(simd, part) & !unsolvable);
            }
            minima.set(simd, part, &least, unsolvable);
        }
        minima.write(counts);
    }

    /// Finds how many times each pivot is used. Returns the boards that are unsolvable.
    #[inline(always)]
    fn eliminate<S: Simd>(
        &self,
        simd: S,
        boards: &[Plane],
        target: u32,
        uses: &mut [Plane; 64],
        part: usize,
    ) -> Bits<S> {
        let (lows, highs) = boards.split_at(self.steps.len());
        let (mut unsolvable, mut target) = (splat(simd, 0), target);
        for ((step, low), high) in self.steps.iter().zip(lows).zip(highs) {
            // The target minus the board.
            let (low, high) = (low.load(simd, part), high.load(simd, part));
            let need =
                [low ^ mask_of(target), high ^ mask_of(target >> 1) ^ low & !mask_of(target)];
            target >>= 2;
            let [mut low, mut high] = add_terms(simd, need, &step.terms, uses, part);
            let Some((pivot, turn)) = step.pivot else {
                unsolvable |= low | high;
                continue;
            };
            if turn == 2 {
                unsolvable |= low;
                (low, high) = (high, splat(simd, 0));
            }
            for (plane, bits) in uses[3 * pivot..][..3].iter_mut().zip([low, high, low ^ high]) {
                plane.store(simd, part, bits);
            }
        }
        unsolvable
    }

    /// The fewest presses in a solution plus a quiet pattern. `high` is changed, and then restored.
    #[inline(always)]
    fn weigh<S: Simd, const N: usize, const DIGITS: usize>(
        &self,
        simd: S,
        low: &mut [Plane],
        high: &mut [Plane],
        least_presses: &mut [Plane],
        part: usize,
    ) -> Number<S, 6> {
        let (least_low, least_high) = least_presses.split_at_mut(least_presses.len() / 2);
        let mut least = [splat(simd, u32::MAX); 6];
        let mut best_high = [splat(simd, 0); N];
        for group in &self.quiet {
            // Add the group's low bits, with their carries.
            flip(simd, high, low, &group.low[..N], part);
            let mut fewest = [splat(simd, u32::MAX); DIGITS];
            for flips in &group.highs {
                let count = count_ones(simd, high, Some(flips), part);
                let is_less = keep_less(simd, &mut fewest, &count);
                for button in 0..least_high.len().min(N) {
                    best_high[button] = select(
                        simd,
                        is_less,
                        high[button].load(simd, part) ^ flips[button],
                        best_high[button],
                    );
                }
            }
            flip(simd, high, low, &group.low[..N], part);
            let odd = count_ones::<S, DIGITS>(simd, low, Some(&group.low), part);
            let is_less = keep_less(simd, &mut least, &odd_plus_twice(simd, odd, fewest));
            for (button, (least_low, least_high)) in
                least_low.iter_mut().zip(least_high.iter_mut()).enumerate()
            {
                let low = low[button].load(simd, part) ^ group.low[button];
                least_low.store(simd, part, select(simd, is_less, low, least_low.load(simd, part)));
                least_high.store(
                    simd,
                    part,
                    select(simd, is_less, best_high[button], least_high.load(simd, part)),
                );
            }
        }
        least
    }
}

#[inline(always)]
fn add_terms<S: Simd>(
    simd: S,
    [mut low, mut high]: [Bits<S>; 2],
    terms: &[Term],
    uses: &[Plane; 64],
    part: usize,
) -> [Bits<S>; 2] {
    for &[term_low, term_high] in terms {
        let term_low = uses[usize::from(term_low) % 64].load(simd, part);
        high ^= uses[usize::from(term_high) % 64].load(simd, part) ^ low & term_low;
        low ^= term_low;
    }
    [low, high]
}

/// Flips the high bits that adding some low bits would carry into. Doing it again undoes it.
#[inline(always)]
fn flip<S: Simd>(simd: S, high: &mut [Plane], low: &[Plane], added: &[u32], part: usize) {
    for ((high, low), &added) in high.iter_mut().zip(low).zip(added) {
        high.store(simd, part, high.load(simd, part) ^ low.load(simd, part) & added);
    }
}

/// `low + 2 * high`, which is at most 48.
#[inline(always)]
fn odd_plus_twice<S: Simd, const DIGITS: usize>(
    simd: S,
    low: Number<S, DIGITS>,
    high: Number<S, DIGITS>,
) -> Number<S, 6> {
    let zero = splat(simd, 0);
    let (mut sum, mut carry) = ([low[0]; 6], zero);
    for digit in 1..6 {
        let (low, high) = (*low.get(digit).unwrap_or(&zero), *high.get(digit - 1).unwrap_or(&zero));
        (sum[digit], carry) = full_adder(simd, low, high, carry);
    }
    sum
}
