//! Light chasing for any puzzle: which button each cell forces, and in what order.
//!
//! This is the triangular part of a sparse elimination. Visit the cells in turn:
//!
//! - If a cell has an undecided button whose weight is invertible, that button is *forced*: it is
//!   pressed as often as it takes to fix the cell. Its other undecided buttons become *seeds*, the
//!   free variables.
//! - Otherwise the cell is a *check*: an equation that the seeds must satisfy.
//!
//! Every press is then a linear function of the seeds and the board, so only the *core*, the dense
//! system of seeds against checks, needs elimination. On a grid the seeds are the first row or two,
//! whatever the stencil, the holes and the wrapping. In a dense wiring nearly every button would be
//! a seed, so it is not chased.

use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::ordering;
use crate::general::algebra::{Block, Matrix, Ring};
use crate::general::problem::{Link, Links, Problem};
use crate::model::interrupt::{poll, polled};
use crate::simd::threads::{lock, share};
use crate::simd::{Cpu, dispatch};

/// One step of a chase: a cell, and the button that it forces, which is put last among its links.
pub(crate) struct Step {
    pub(crate) cell: u32,
    /// The inverse of that link's weight.
    pub(crate) inverse: u8,
}

impl Step {
    /// The button that it forces, and the cell's other links.
    #[inline(always)]
    pub(crate) fn split<'a>(&self, links: &'a Links) -> (usize, &'a [Link]) {
        let (forced, others) = links.of(self.cell).split_last().expect("a step has a forced link");
        (forced.button as usize, others)
    }
}

/// The steps of a chase, with the seeds (as slots) and the checks (as places) that they leave.
pub(crate) struct Schedule {
    pub(super) cpu: Cpu,
    pub(crate) ring: Ring,
    pub(crate) slots: usize,
    pub(crate) links: Links,
    pub(crate) steps: Vec<Step>,
    pub(crate) seeds: Vec<u32>,
    pub(crate) checks: Vec<u32>,
    /// Whether the core is the whole press matrix: every slot is a seed and every place a check, in
    /// order.
    pub(super) is_trivial: bool,
}

impl Schedule {
    /// If `chased` is false, every button is a seed and every cell is a check.
    pub(super) fn new(cpu: Cpu, problem: &Problem, chased: bool) -> Self {
        let ring = problem.ring.clone();
        let slots = problem.slots();
        let mut links = if chased { Links::new(problem) } else { Links::none(problem.places()) };
        let inverses: Vec<_> = (0..ring.modulus())
            .map(|w| (ring.divisor(w) == 1).then(|| ring.normalising_unit(w)))
            .collect();

        // Move along the long side, so that the seeds lie across the short one.
        let (rows, cols) = problem.extent;
        let sideways = cols > rows && rows > 1;
        let nth = |n: usize| if sideways { n % rows * cols + n / rows } else { n };
        let rank = |at: usize| if sideways { at % cols * rows + at / cols } else { at };

        let mut cells: Vec<u32> = polled(0..problem.places())
            .map(nth)
            .filter(|&cell| problem.counts(cell))
            .map(|cell| cell as u32)
            .collect();
        if chased && !problem.is_local {
            ordering::reorder(&mut cells, &links, slots);
        }

        let mut steps = Vec::new();
        let mut checks = Vec::new();
        let mut decided = vec![false; slots];
        let mut forced = vec![false; slots];
        for cell in polled(cells) {
            let own = links.of_mut(cell);
            let forceable = |(at, link): (usize, &Link)| {
                let inverse = inverses[usize::from(link.weight)]?;
                (!decided[link.button as usize]).then_some((at, inverse))
            };
            let candidates = own.iter().enumerate().filter_map(forceable);
            let latest = candidates.max_by_key(|&(at, _)| rank(own[at].button as usize));
            let Some((at, inverse)) = latest else {
                // A check is evaluated last, so its buttons may still be forced by later cells.
                checks.push(cell);
                continue;
            };
            forced[own[at].button as usize] = true;
            steps.push(Step { cell, inverse });
            own.swap(at, own.len() - 1);
            for link in own.iter().filter(|link| link.weight != 0) {
                decided[link.button as usize] = true;
            }
        }
        let seeds = problem.buttons().filter(|&slot| !forced[slot]);
        let seeds: Vec<u32> = seeds.map(|slot| slot as u32).collect();
        let is_trivial =
            seeds.len() == slots && checks.len() == problem.places() && checks.is_sorted();
        Self { cpu, ring, slots, links, steps, seeds, checks, is_trivial }
    }

    /// What a cell still needs after the presses of `links`.
    #[inline(always)]
    pub(super) fn remaining(&self, need: u8, links: &[Link], presses: &[u8]) -> u8 {
        let term = |link: &Link| u32::from(link.weight) * u32::from(presses[link.button as usize]);
        self.ring.sub(need, self.ring.reduce(links.iter().map(term).sum()))
    }

    /// Fills in the forced presses from the seeds.
    pub(super) fn chase(&self, need: &[u8], presses: &mut [u8]) {
        for step in &self.steps {
            let (button, others) = step.split(&self.links);
            let remaining = self.remaining(need[step.cell as usize], others, presses);
            presses[button] =
                if step.inverse == 1 { remaining } else { self.ring.mul(remaining, step.inverse) };
        }
    }

    /// What the presses of `links` add to their cell, with a separate set of presses in each lane.
    #[inline(always)]
    fn effect<S: Simd>(&self, simd: S, links: &[Link], presses: &[Block]) -> u64x8<S> {
        let mut sum = u64x8::splat(simd, 0);
        for link in links {
            let mut term = presses[link.button as usize].load(simd);
            if link.weight != 1 {
                term = self.ring.scaled(simd, term, link.weight);
            }
            sum = self.ring.sum(simd, sum, term);
        }
        sum
    }

    /// Chases a solved board from `count` different choices of seeds, with one choice in each entry
    /// of a [`Block`].
    ///
    /// `seed(index, block)` gives the presses of one seed in one block of choices.
    /// `done(block, presses)` receives those of every slot.
    pub(super) fn chase_many(
        &self,
        count: usize,
        seed: impl Fn(usize, usize) -> Block + Sync,
        done: impl Fn(usize, &[Block]) + Sync,
    ) {
        /// Each thread holds a block for every button, so this bounds the memory.
        const MAX_THREADS: usize = 4;
        /// This many vector additions take about a millisecond, which is worth waking other threads
        /// for.
        const MIN_PARALLEL_ADDITIONS: usize = 1 << 20;
        let blocks = self.ring.blocks(count);
        let is_parallel = blocks.saturating_mul(self.links.len()) > MIN_PARALLEL_ADDITIONS;
        share(0..blocks.min(MAX_THREADS), is_parallel, |tasks| {
            let mut presses = Vec::new();
            for block in tasks.flat_map(|first| (first..blocks).step_by(MAX_THREADS)) {
                poll();
                presses.resize(self.slots, Block::default());
                for (index, &button) in self.seeds.iter().enumerate() {
                    presses[button as usize] = seed(index, block);
                }
                dispatch!(self.cpu, simd => for step in polled(&self.steps) {
                    let (button, others) = step.split(&self.links);
                    let effect = self.effect(simd, others, &presses);
                    presses[button].store(self.ring.scaled(simd, effect, self.ring.neg(step.inverse)));
                });
                done(block, &presses);
            }
        });
    }

    /// The matrix of the core. Each row is the effect on the checks of pressing one seed and
    /// chasing.
    pub(super) fn core_matrix(&self, problem: &Problem) -> Matrix {
        let ring = &self.ring;
        if self.is_trivial {
            return problem.matrix();
        }
        if self.steps.is_empty() {
            let checks: Vec<usize> = self.checks.iter().map(|&cell| cell as usize).collect();
            return problem.matrix().select_columns(&checks);
        }
        let core = Mutex::new(Matrix::zeros(ring, self.checks.len(), self.seeds.len()));
        let unit = |seed: usize, block: usize| {
            let mut lanes = [Block::default()];
            if ring.block_of(seed) == block {
                ring.set(&mut lanes, seed % ring.per_block(), 1);
            }
            lanes[0]
        };
        self.chase_many(self.seeds.len(), unit, |block, presses| {
            let mut effects = vec![Block::default(); self.checks.len()];
            dispatch!(self.cpu, simd => for (effect, &cell) in effects.iter_mut().zip(&self.checks) {
                effect.store(self.effect(simd, self.links.of(cell), presses));
            });
            let mut core = lock(&core);
            effects.iter().enumerate().for_each(|(row, &effect)| core.row_mut(row)[block] = effect);
        });
        lock(&core).transposed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Random;
    use crate::{Puzzle, Wiring};

    #[test]
    fn a_shuffled_grid_leaves_few_seeds() {
        let grid = Puzzle::lights(60, 60).unwrap();
        let mut names: Vec<usize> = (0..3600).collect();
        Random::new(1).choose(&mut names, 3600);
        let button = |slot| grid.reached(slot).iter().map(|&(cell, _)| names[cell]).collect();
        let wiring = Wiring::new(3600, names.iter().map(|&slot| button(slot)).collect());
        let problem = Problem::new(&Puzzle::builder().wiring(wiring).build().unwrap());
        let seeds = Schedule::new(Cpu::best(), &problem, true).seeds.len();
        assert!(seeds <= 2 * 60, "{seeds}");
    }
}
