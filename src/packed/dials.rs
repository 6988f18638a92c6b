//! Mod-4 puzzles of up to 16 dials, such as the safe, with all the dials in a `u32`.
//!
//! ```text
//! bit    17 16  …  3 2  1 0
//! dial     8    …   1    0
//! ```
//!
//! [`add_dials`] turns them all at once, with no carry from one to the next. Presses are packed
//! the same way, since pressing a button four times does nothing.

use fearless_simd::prelude::*;

use super::{BLOCK, Lanes};
use crate::algebra::{Matrix, Ring, System, add_dials, dial_sum};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Count, Puzzle};

/// The most dials, and the most buttons.
const MAX: usize = 16;
/// The most solutions a board for which the direct method tries them all.
const MAX_SOLUTIONS_LOG2: f64 = 10.0;
/// The most buttons that the sweep takes.
pub(crate) const MAX_SWEPT: usize = 12;
/// The buttons whose presses the sweep spreads across its lanes.
const INNER: usize = 4;

const LOW: u32 = 0x5555_5555;

#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    add_dials(a, b, LOW)
}

#[inline(always)]
pub(crate) fn neg(a: u32) -> u32 {
    a ^ (a & LOW) << 1
}

#[inline(always)]
pub(crate) fn weight(presses: u32) -> u32 {
    presses.count_ones() + (presses & !LOW).count_ones()
}

pub(crate) fn fits(puzzle: &Puzzle) -> bool {
    puzzle.modulus() == 4 && puzzle.places().max(puzzle.slots()) <= MAX
}

pub(crate) fn pack(values: impl Iterator<Item = u8>) -> u32 {
    values.enumerate().fold(0, |dials, (index, value)| dials | u32::from(value) << (2 * index))
}

pub(crate) fn unpack(dials: u32, len: usize) -> Board {
    (0..len).map(|index| (dials >> (2 * index)) as u8 & 3).collect()
}

/// Each button's slot and what it adds to the dials.
fn buttons(puzzle: &Puzzle) -> (Vec<usize>, Vec<u32>) {
    let effect = |slot: usize| {
        let mut dials = 0;
        puzzle.for_each_reached(slot, |cell| dials = add(dials, 1 << (2 * cell)));
        (slot, dials)
    };
    (0..puzzle.slots()).filter(|&slot| puzzle.has_button(slot)).map(effect).unzip()
}

/// Every sum of multiples of the generators, each below its order. The first varies fastest.
fn span(generators: impl IntoIterator<Item = (u32, u8)>) -> Vec<u32> {
    let mut sums = vec![0];
    for (generator, order) in generators {
        for index in 0..sums.len() * usize::from(order - 1) {
            sums.push(add(sums[index], generator));
        }
    }
    sums
}

/// Moves each button's presses to its slot.
fn to_slots(slots: &[usize], presses: u32) -> u32 {
    let moved = slots.iter().enumerate().map(|(at, slot)| (presses >> (2 * at) & 3) << (2 * slot));
    moved.sum()
}

/// Tries every press vector: 4^9 of them for the safe.
pub(crate) struct Sweep {
    cpu: Cpu,
    slots: Vec<usize>,
    /// The effects of all presses of the first buttons, and of the rest. An index into either is
    /// its presses, packed.
    inner: Box<[u32; 1 << (2 * INNER)]>,
    outer: Vec<u32>,
}

impl Sweep {
    pub(crate) fn new(cpu: Cpu, puzzle: &Puzzle) -> Option<Self> {
        if !fits(puzzle) || puzzle.buttons() > MAX_SWEPT {
            return None;
        }
        let (slots, mut effects) = buttons(puzzle);
        // Padding buttons do nothing, so a least solution never presses them.
        effects.resize(effects.len().max(INNER), 0);
        let all_presses = |effects: &[u32]| span(effects.iter().map(|&effect| (effect, 4)));
        let (inner, outer) = (all_presses(&effects[..INNER]), all_presses(&effects[INNER..]));
        Some(Self { cpu, slots, inner: inner.try_into().ok()?, outer })
    }

    /// The least presses that add `need` to the dials.
    pub(crate) fn solve(&self, need: u32) -> Option<u32> {
        let presses = dispatch!(self.cpu, simd => self.search(simd, need))?;
        Some(to_slots(&self.slots, presses))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, need: u32) -> Option<u32> {
        let (mut least, mut fewest) = (None, u32::MAX);
        for (outer, &effect) in self.outer.iter().enumerate() {
            let rest = add(need, neg(effect));
            // A lane that matches makes the running minimum zero.
            let mut nearest = S::u32s::splat(simd, u32::MAX);
            for effects in self.inner.chunks_exact(S::u32s::LEN) {
                nearest = nearest.min(S::u32s::from_slice(simd, effects) ^ rest);
            }
            if nearest.simd_eq(0).all_false() {
                continue;
            }
            for (index, effects) in self.inner.chunks_exact(S::u32s::LEN).enumerate() {
                let mut hits = S::u32s::from_slice(simd, effects).simd_eq(rest).to_bitmask();
                while hits != 0 {
                    let inner = index * S::u32s::LEN + hits.trailing_zeros() as usize;
                    hits &= hits - 1;
                    let presses = (outer << (2 * INNER) | inner) as u32;
                    if weight(presses) < fewest {
                        (least, fewest) = (Some(presses), weight(presses));
                    }
                }
            }
        }
        least
    }
}

/// A row of the Howell form: clears one dial of what is needed.
struct Step {
    /// The bits of that dial which say how often to take the step: both for a pivot of 1, and the
    /// high one for a pivot of 2.
    shift: u32,
    mask: u32,
    /// What one step adds to the need, and to the presses.
    need: u32,
    presses: u32,
}

/// Solves by elimination, then tries every quiet pattern.
pub(crate) struct Direct {
    cpu: Cpu,
    steps: Vec<Step>,
    quiet: Vec<u32>,
}

impl Direct {
    pub(crate) fn new(cpu: Cpu, puzzle: &Puzzle) -> Option<Self> {
        let (slots, effects) = fits(puzzle).then(|| buttons(puzzle))?;
        let dial = |button: usize, cell: usize| (effects[button] >> (2 * cell)) as u8 & 3;
        let system = System::new(cpu, &Matrix::from_fn(&Ring::new(4), slots.len(), MAX, dial));
        let (image, kernel) = (&system.image, &system.kernel);
        if kernel.size_log2() > MAX_SOLUTIONS_LOG2 {
            return None;
        }
        let steps = image.pivots.iter().enumerate().map(|(row, pivot)| {
            let word = image.matrix.row(row)[0].0[0];
            let high_only = u32::from(pivot.value / 2);
            Step {
                shift: 2 * pivot.col as u32 + high_only,
                mask: 3 >> high_only,
                need: neg(word as u32),
                presses: neg(to_slots(&slots, (word >> 32) as u32)),
            }
        });
        let generator = |row: usize| to_slots(&slots, kernel.matrix.row(row)[0].0[0] as u32);
        let quiet = span((0..kernel.pivots.len()).map(generator).zip(kernel.orders()));
        Some(Self { cpu, steps: steps.collect(), quiet })
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.quiet.len()
    }

    /// The least presses that add `need` to the dials.
    pub(crate) fn solve(&self, mut need: u32) -> Option<u32> {
        let mut presses = 0;
        for step in &self.steps {
            for _ in 0..need >> step.shift & step.mask {
                (need, presses) = (add(need, step.need), add(presses, step.presses));
            }
        }
        let solutions = self.quiet.iter().map(|&quiet| add(presses, quiet));
        solutions.min_by_key(|&presses| weight(presses)).filter(|_| need == 0)
    }

    /// The minima of many needs, one to a lane.
    pub(crate) fn batch(&self, blocks: &[Lanes<u32>], counts: &mut [Count]) {
        dispatch!(self.cpu, simd => {
            let mut minima = Lanes::default();
            for (block, counts) in blocks.iter().zip(counts.chunks_mut(BLOCK)) {
                self.solve_block(simd, block, &mut minima);
                for (count, &minimum) in counts.iter_mut().zip(&minima.0) {
                    *count = Count::from_lane(minimum as i32);
                }
            }
        });
    }

    /// Writes each board's minimum, or all ones if it has none.
    #[inline(always)]
    fn solve_block<S: Simd>(&self, simd: S, block: &Lanes<u32>, minima: &mut Lanes<u32>) {
        /// Vectors in flight: each step waits for the one before it.
        const N: usize = 4;
        let lanes = S::u32s::LEN;
        let (zero, low) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, LOW));
        let groups = block.0.chunks_exact(N * lanes).zip(minima.0.chunks_exact_mut(N * lanes));
        for (needs, minima) in groups {
            let (mut need, mut presses, mut least) = ([zero; N], [zero; N], [!zero; N]);
            for (need, needs) in need.iter_mut().zip(needs.chunks_exact(lanes)) {
                *need = S::u32s::from_slice(simd, needs);
            }
            for step in &self.steps {
                let (once, twice) = (1 << step.shift, (step.mask & 2) << step.shift);
                for index in 0..N {
                    let once = (need[index] & once).simd_ne(zero);
                    let twice = (need[index] & twice).simd_ne(zero);
                    for (sum, term) in [(&mut need, step.need), (&mut presses, step.presses)] {
                        let added = add_dials(sum[index], S::u32s::splat(simd, term), low);
                        let added = once.select(added, sum[index]);
                        sum[index] = twice.select(added ^ add(term, term), added);
                    }
                }
            }
            for &quiet in &self.quiet {
                let quiet = S::u32s::splat(simd, quiet);
                for index in 0..N {
                    let weight = dial_sum(add_dials(presses[index], quiet, low), low);
                    least[index] = least[index].min(weight);
                }
            }
            for (index, minima) in minima.chunks_exact_mut(lanes).enumerate() {
                need[index].simd_eq(zero).select(least[index], !zero).store_slice(minima);
            }
        }
    }
}
