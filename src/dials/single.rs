//! One board. Two dials are a nibble, so one table lookup puts a pair of them right.
//!
//! ```text
//! need      … 01 11 | 10 01      look up 1001: add its presses, and take their effect off the need
//!           … 10 00 | 00 00      look up 1000, and so on
//! ```
//!
//! If nothing is needed at the end, each quiet pattern is added to the presses, and the least is kept.

use super::echelon::Echelon;
use super::word::{add, get, sub, weight};

/// For each value of a pair of dials, the presses that clear it, and what they add to the need.
struct Step {
    presses: [u32; 16],
    need: [u32; 16],
}

pub(super) struct Tables(Vec<Step>);

impl Tables {
    pub(super) fn new(echelon: &Echelon) -> Self {
        let clear = |pair: usize, nibble: usize| {
            let start = (nibble as u32) << (4 * pair);
            let (mut need, mut presses) = (start, 0);
            for pivot in echelon.pivots.iter().filter(|pivot| pivot.dial / 2 == pair) {
                for _ in 0..get(need, pivot.dial) / get(pivot.effect, pivot.dial) {
                    (need, presses) = (sub(need, pivot.effect), add(presses, pivot.presses));
                }
            }
            (presses, sub(need, start))
        };
        let step = |pair| {
            let moves: [_; 16] = std::array::from_fn(|nibble| clear(pair, nibble));
            Step { presses: moves.map(|moves| moves.0), need: moves.map(|moves| moves.1) }
        };
        Self((0..echelon.dials.div_ceil(2)).map(step).collect())
    }

    /// The least presses that add `need` to the dials.
    #[inline(always)]
    pub(super) fn solve(&self, quiet: &[u32], mut need: u32) -> Option<u32> {
        let mut presses = 0;
        for (pair, step) in self.0.iter().enumerate() {
            let nibble = need as usize >> (4 * pair) & 15;
            need = add(need, step.need[nibble]);
            presses = add(presses, step.presses[nibble]);
        }
        if need != 0 {
            return None;
        }
        // With its index below each weight, the first least solution is a plain minimum, which vectorises.
        let mut least = u32::MAX;
        for (index, &quiet) in quiet.iter().enumerate() {
            least = least.min(weight(add(presses, quiet)) << 16 | index as u32);
        }
        Some(add(presses, quiet[least as usize & 0xffff]))
    }
}
