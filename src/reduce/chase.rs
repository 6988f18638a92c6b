//! Any puzzle, by chasing what can be chased and eliminating the rest.
//!
//! Visit the cells in order. A cell whose buttons are all decided is a *check*. Otherwise one of
//! its undecided buttons is *forced*, since it alone can still put the cell right, and the others
//! become *seeds*, which are free. Every press is then linear in the seeds, so only the dense
//! system of seeds against checks needs elimination. On a grid the seeds are the first row or
//! two, whatever the stencil, the holes and the wrapping; in a dense wiring they are nearly all
//! the buttons.

use std::sync::{Mutex, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::room::affordable_patterns;
use crate::Result;
use crate::algebra::{self, Block, Matrix, Ring, System};
use crate::model::fail;
use crate::parallel::{lock, share};
use crate::problem::{Link, Links, Problem};
use crate::simd::{Cpu, dispatch};

/// Up to this many cells and buttons, one dense product is quicker than two chases.
const SMALL: usize = 128;

/// A cell whose last link is to the button that it forces.
struct Step {
    cell: u32,
    /// The inverse of that link's weight.
    inverse: u8,
}

impl Step {
    /// The button that it forces, and the cell's other links.
    #[inline(always)]
    fn split<'a>(&self, links: &'a Links) -> (usize, &'a [Link]) {
        let (forced, others) = links.of(self.cell).split_last().expect("a step has a forced link");
        (forced.button as usize, others)
    }
}

/// The order of a chase.
struct Schedule {
    cpu: Cpu,
    ring: Ring,
    slots: usize,
    links: Links,
    steps: Vec<Step>,
    seeds: Vec<u32>,
    checks: Vec<u32>,
    /// Whether the seeds are all the slots, and the checks all the places, in order.
    is_trivial: bool,
}

impl Schedule {
    fn new(cpu: Cpu, problem: &Problem) -> Self {
        let ring = problem.ring.clone();
        let slots = problem.slots();
        let mut links = Links::new(problem);
        let inverses: Vec<_> = (0..ring.modulus())
            .map(|w| (ring.divisor(w) == 1).then(|| ring.normaliser(w)))
            .collect();

        // Move along the long side, so that the seeds lie across the short one.
        let (rows, cols) = problem.extent;
        let sideways = cols > rows && rows > 1;
        let nth = |n: usize| if sideways { n % rows * cols + n / rows } else { n };
        let rank = |at: usize| if sideways { at % cols * rows + at / cols } else { at };

        let chased = slots.max(problem.places()) > SMALL;
        let mut steps = Vec::new();
        let mut checks = Vec::new();
        let mut decided = vec![false; slots];
        let mut forced = vec![false; slots];
        for cell in (0..problem.places()).map(nth).filter(|&cell| problem.counts(cell)) {
            let own = links.of_mut(cell as u32);
            let open = |(at, link): (usize, &Link)| {
                let inverse = inverses[usize::from(link.weight)]?;
                (chased && !decided[link.button as usize]).then_some((at, inverse))
            };
            let candidates = own.iter().enumerate().filter_map(open);
            let latest = candidates.max_by_key(|&(at, _)| rank(own[at].button as usize));
            let Some((at, inverse)) = latest else {
                // A check is evaluated last, so its buttons may still be forced by later cells.
                checks.push(cell as u32);
                continue;
            };
            forced[own[at].button as usize] = true;
            steps.push(Step { cell: cell as u32, inverse });
            own.swap(at, own.len() - 1);
            for link in own.iter().filter(|link| link.weight != 0) {
                decided[link.button as usize] = true;
            }
        }
        let seeds = problem.buttons().filter(|&slot| !forced[slot]);
        let seeds: Vec<u32> = seeds.map(|slot| slot as u32).collect();
        let is_trivial = seeds.len() == slots && checks.len() == problem.places() && !sideways;
        Self { cpu, ring, slots, links, steps, seeds, checks, is_trivial }
    }

    /// What a cell still needs after the presses of `links`.
    #[inline(always)]
    fn missing(&self, need: u8, links: &[Link], presses: &[u8]) -> u8 {
        let term = |link: &Link| u32::from(link.weight) * u32::from(presses[link.button as usize]);
        self.ring.sub(need, self.ring.reduce(links.iter().map(term).sum()))
    }

    /// Fills in the forced presses from the seeds.
    fn chase(&self, need: &[u8], presses: &mut [u8]) {
        for step in &self.steps {
            let (button, others) = step.split(&self.links);
            let missing = self.missing(need[step.cell as usize], others, presses);
            presses[button] =
                if step.inverse == 1 { missing } else { self.ring.mul(missing, step.inverse) };
        }
    }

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

    /// Chases `count` choices of seeds on a board that needs nothing, a block of them at a time.
    /// `seed` gives a seed's presses in a block of choices; `done` gets every button's.
    fn chase_many(
        &self,
        count: usize,
        seed: impl Fn(usize, usize) -> Block + Sync,
        done: impl Fn(usize, &[Block]) + Sync,
    ) {
        /// The most threads that hold a block for every button at once.
        const THREADS: usize = 4;
        /// Vector additions that pay for waking the other threads: about a millisecond.
        const HEAVY: usize = 1 << 20;
        let blocks = self.ring.blocks(count);
        let heavy = blocks.saturating_mul(self.links.len()) > HEAVY;
        share(0..blocks.min(THREADS), heavy, |tasks| {
            let mut presses = Vec::new();
            for block in tasks.flat_map(|first| (first..blocks).step_by(THREADS)) {
                presses.resize(self.slots, Block::default());
                for (index, &button) in self.seeds.iter().enumerate() {
                    presses[button as usize] = seed(index, block);
                }
                dispatch!(self.cpu, simd => for step in &self.steps {
                    let (button, others) = step.split(&self.links);
                    let effect = self.effect(simd, others, &presses);
                    presses[button].store(self.ring.scaled(simd, effect, self.ring.neg(step.inverse)));
                });
                done(block, &presses);
            }
        });
    }

    /// What one press of each seed, chased, does to the checks: a row for each check.
    fn core(&self) -> Matrix {
        let ring = &self.ring;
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
        lock(&core).clone()
    }
}

/// Buffers that one board after another can reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    residue: Vec<u8>,
    system: algebra::Workspace,
}

/// A puzzle's equations, prepared for any board.
pub(crate) struct Chase {
    schedule: Schedule,
    /// Seeds against checks.
    system: System,
    /// The weightings of the checks that no seed changes.
    invariants: OnceLock<Matrix>,
}

impl Chase {
    pub(crate) fn new(cpu: Cpu, problem: &Problem) -> Result<Self> {
        problem.check_limits()?;
        let schedule = Schedule::new(cpu, problem);
        let dense = schedule.seeds.len().max(schedule.checks.len());
        if dense > problem.max_dense() {
            fail!(
                TooLarge,
                "chasing leaves a dense system of size {dense}; the limit mod {} is {}",
                problem.ring.modulus(),
                problem.max_dense()
            );
        }
        let system = System::new(cpu, &schedule.core().transposed());
        Ok(Self { schedule, system, invariants: OnceLock::new() })
    }

    /// The order of each generator of the kernel. Their product is the solutions a board.
    pub(crate) fn orders(&self) -> impl Iterator<Item = u8> + '_ {
        self.system.kernel.orders()
    }

    /// The number of generators of the kernel.
    pub(crate) fn generators(&self) -> usize {
        self.system.kernel.pivots.len()
    }

    /// Generators of the kernel, a column for each slot: `most` of them, or as many as there is
    /// room for.
    pub(crate) fn kernel(&self, most: usize) -> Matrix {
        let Schedule { ring, slots, .. } = &self.schedule;
        let room = affordable_patterns(*slots);
        let count = self.generators().min(most).min(room);
        let seeds = self.system.kernel.matrix.select_rows(0..count).transposed();
        let kernel = Mutex::new(Matrix::zeros(ring, count, *slots));
        self.schedule.chase_many(
            count,
            |seed, block| seeds.row(seed)[block],
            |block, presses| {
                let mut kernel = lock(&kernel);
                for (slot, lanes) in presses.chunks(1).enumerate() {
                    for (lane, value) in ring.support(lanes) {
                        kernel.set(block * ring.per_block() + lane, slot, value);
                    }
                }
            },
        );
        lock(&kernel).clone()
    }

    /// What the checks still need after a chase from no seeds, which is left in `presses`.
    fn residue(&self, need: &[u8], presses: &mut Vec<u8>, residue: &mut Vec<u8>) {
        let schedule = &self.schedule;
        presses.clear();
        presses.resize(schedule.slots, 0);
        schedule.chase(need, presses);
        residue.clear();
        if schedule.steps.is_empty() {
            return residue.extend(schedule.checks.iter().map(|&cell| need[cell as usize]));
        }
        let missing =
            |&cell: &u32| schedule.missing(need[cell as usize], schedule.links.of(cell), presses);
        residue.extend(schedule.checks.iter().map(missing));
    }

    /// Finds presses that add `need` to the cells, if there are any.
    pub(crate) fn solve(&self, need: &[u8], presses: &mut Vec<u8>, work: &mut Workspace) -> bool {
        let schedule = &self.schedule;
        if schedule.is_trivial {
            // Nothing is chased, so the system is the whole puzzle.
            let found = self.system.solve(schedule.cpu, need, &mut work.system);
            presses.clear();
            presses.extend_from_slice(found.unwrap_or_default());
            return found.is_some();
        }
        self.residue(need, presses, &mut work.residue);
        let Some(seeds) = self.system.solve(schedule.cpu, &work.residue, &mut work.system) else {
            return false;
        };
        for (&button, &times) in schedule.seeds.iter().zip(seeds) {
            presses[button as usize] = times;
        }
        schedule.chase(need, presses);
        true
    }

    /// Weights of the cells whose sum no press changes, but `need` would.
    pub(crate) fn witness(&self, need: &[u8]) -> Option<Vec<u8>> {
        let schedule @ Schedule { ring, links, .. } = &self.schedule;
        let mut residue = Vec::new();
        self.residue(need, &mut Vec::new(), &mut residue);
        let invariants = self
            .invariants
            .get_or_init(|| System::new(schedule.cpu, &schedule.core()).kernel.matrix);
        let sum = |row: usize| -> u32 {
            invariants.support(row).map(|(at, w)| u32::from(ring.mul(w, residue[at]))).sum()
        };
        let broken = (0..invariants.rows()).find(|&row| ring.reduce(sum(row)) != 0)?;

        // Chase backwards: weigh each step's cell so that its forced button changes nothing.
        let mut weights = vec![0; need.len()];
        let mut changes = vec![0; schedule.slots];
        let mut weigh = |cell: u32, weight: u8, changes: &mut [u8]| {
            weights[cell as usize] = weight;
            for link in links.of(cell) {
                let change = &mut changes[link.button as usize];
                *change = ring.add(*change, ring.mul(weight, link.weight));
            }
        };
        for (at, weight) in invariants.support(broken) {
            weigh(schedule.checks[at], weight, &mut changes);
        }
        for step in schedule.steps.iter().rev() {
            let weight = ring.neg(ring.mul(changes[step.split(links).0], step.inverse));
            weigh(step.cell, weight, &mut changes);
        }
        Some(weights)
    }
}
