//! The sweep: try every way to press the buttons, one to a bit of a vector. The safe has 4^9.
//!
//! A *candidate* is a way to press the first five buttons, and there are 1,024. For each three dials, a
//! table has the set of candidates that add each value to them. For each way to press the other buttons,
//! the sets for what the dials still need are intersected:
//!
//! ```text
//! still needed      dials 0 to 2       dials 3 to 5       dials 6 to 8
//!                        ↓                  ↓                  ↓
//! solutions     =   1,024 bits    &    1,024 bits    &    1,024 bits
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use super::word::{LOW, add_dials, neg, span, weight};
use crate::simd::{Cpu, dispatch};

/// The most buttons that the sweep takes.
pub(crate) const MAX_BUTTONS: usize = 12;
/// The buttons whose presses are the candidates.
const INNER: usize = 5;
/// The ways to press the other buttons that are tested together.
const GROUP: usize = 4;

/// A bit for each candidate. The number of a bit is its presses, packed.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Candidates([[u64; 8]; 2]);

pub(crate) struct Sweep {
    cpu: Cpu,
    /// For each three dials and each value of them, the candidates that add just that.
    adding: Vec<[Candidates; 64]>,
    /// For each way to press the other buttons, the opposite of its effect, and its presses. They are sorted
    /// by their effect on the first three dials.
    outer: Vec<u32>,
    outer_presses: Vec<u32>,
}

impl Sweep {
    /// `effects` is what each button adds to the dials. `None` if there are too many.
    pub(crate) fn new(cpu: Cpu, dials: usize, mut effects: Vec<u32>) -> Option<Self> {
        if effects.len() > MAX_BUTTONS {
            return None;
        }
        // Padding buttons do nothing, so a least solution never presses them.
        effects.resize(effects.len().max(INNER + 2), 0);
        let inner = span(effects[..INNER].iter().map(|&effect| (effect, 4)));
        let outer = span(effects[INNER..].iter().map(|&effect| (neg(effect), 4)));
        let mut order: Vec<u32> = (0..outer.len() as u32).collect();
        order.sort_by_key(|&presses| outer[presses as usize] & 63);
        let outer = order.iter().map(|&presses| outer[presses as usize]).collect();
        let outer_presses = order.iter().map(|presses| presses << (2 * INNER)).collect();
        let mut adding = vec![[Candidates([[0; 8]; 2]); 64]; dials.div_ceil(3)];
        for (presses, effect) in inner.into_iter().enumerate() {
            for (triple, adding) in adding.iter_mut().enumerate() {
                let set = &mut adding[effect as usize >> (6 * triple) & 63];
                set.0.as_flattened_mut()[presses / 64] |= 1 << (presses % 64);
            }
        }
        Some(Self { cpu, adding, outer, outer_presses })
    }

    /// The least presses that add `need` to the dials, for each button in turn.
    pub(crate) fn solve(&self, need: u32) -> Option<u32> {
        // Ways with the same effect on three dials are cosets of one subgroup. So if there are at least 4 * 64
        // ways, each group has one such effect, and shares its first lookup. That is so for the safe.
        if self.adding.len() == 3 && self.outer.len() >= GROUP * 64 {
            dispatch!(self.cpu, simd => self.search(simd, &self.adding[..3], 1, need))
        } else {
            dispatch!(self.cpu, simd => self.search(simd, &self.adding, 0, need))
        }
    }

    /// A group has the same effect on the first `shared` triples of dials.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        adding: &[[Candidates; 64]],
        shared: usize,
        need: u32,
    ) -> Option<u32> {
        // With its weight above it, the least solution is a plain minimum.
        let mut least = u64::MAX;
        let (need, low) = (u32x16::splat(simd, need), u32x16::splat(simd, LOW));
        for (index, undone) in self.outer.as_chunks::<16>().0.iter().enumerate() {
            let rests = add_dials(need, u32x16::from_slice(simd, undone), low);
            for (group, rests) in rests.as_chunks::<GROUP>().0.iter().enumerate() {
                let mut any = [u64x8::splat(simd, 0); 2];
                for &rest in rests {
                    let [first, second] = solutions(simd, &adding[shared..], rest >> (6 * shared));
                    any = [any[0] | first, any[1] | second];
                }
                let [first, second] = solutions(simd, &adding[..shared], rests[0]);
                if (any[0] & first | any[1] & second).simd_eq(0).all_true() {
                    continue;
                }
                for (outer, &rest) in
                    self.outer_presses[16 * index + GROUP * group..].iter().zip(rests)
                {
                    for (half, words) in solutions(simd, adding, rest).into_iter().enumerate() {
                        least = least.min(least_of(words, outer | (half as u32) << 9));
                    }
                }
            }
        }
        (least != u64::MAX).then_some(least as u32)
    }
}

/// The candidates that add just `need`.
#[inline(always)]
fn solutions<S: Simd>(simd: S, adding: &[[Candidates; 64]], need: u32) -> [u64x8<S>; 2] {
    let mut alive = [u64x8::splat(simd, u64::MAX); 2];
    for (triple, adding) in adding.iter().enumerate() {
        let Candidates([first, second]) = &adding[need as usize >> (6 * triple) & 63];
        alive =
            [alive[0] & u64x8::from_slice(simd, first), alive[1] & u64x8::from_slice(simd, second)];
    }
    alive
}

/// The least of `weight << 32 | presses` in a set. Bit `n` stands for the presses `start + n`.
#[inline(always)]
fn least_of<S: Simd>(words: u64x8<S>, start: u32) -> u64 {
    let (mut least, mut occupied) = (u64::MAX, words.simd_ne(0).to_bitmask());
    while occupied != 0 {
        let word = occupied.trailing_zeros();
        occupied &= occupied - 1;
        let mut bits = words[word as usize % 8];
        while bits != 0 {
            let presses = start + 64 * word + bits.trailing_zeros();
            bits &= bits - 1;
            least = least.min(u64::from(weight(presses)) << 32 | u64::from(presses));
        }
    }
    least
}
