//! Solves any puzzle by light chasing, with dense elimination for what the chase leaves.
//!
//! The [schedule](super::schedule) splits the buttons into free *seeds* and forced ones, and leaves
//! some cells as *checks*. A board is then solved in three steps:
//!
//! 1. Chase with no seed pressed. What the checks still need is the *residue*.
//! 2. Solve the small dense system, the *core*, for seeds that supply the residue.
//! 3. Chase again from those seeds.

use std::sync::{Mutex, OnceLock};

use super::ordering::MAX_DEGREE;
use super::schedule::Schedule;
use crate::Result;
use crate::general::algebra::{self, Matrix, System};
use crate::general::problem::{Problem, max_kernel_rows};
use crate::model::fail;
use crate::model::interrupt::{poll, polled};
use crate::simd::Cpu;
use crate::simd::threads::lock;

/// Up to this many cells and buttons, the whole puzzle is solved as one dense system, which is
/// faster than two chases.
const MAX_UNCHASED: usize = 128;

/// Buffers for [`Chase::solve`], so that repeated calls allocate nothing.
#[derive(Default)]
pub(crate) struct Workspace {
    need: Vec<u8>,
    residue: Vec<u8>,
    system: algebra::Workspace,
}

/// A puzzle's equations, prepared for any board.
pub(crate) struct Chase {
    pub(crate) schedule: Schedule,
    /// The core, with an unknown for each seed and an equation for each check.
    pub(crate) system: System,
    /// Each row gives weights to the checks, such that no seed changes their weighted sum. It is
    /// computed when the first witness is needed.
    invariants: OnceLock<Matrix>,
    /// Under `rowcol`, the [sparse form](Problem::with_line_sums) of the problem, which is chased
    /// in its place.
    sparse: Option<Box<Problem>>,
    /// The number of extra unknowns in `sparse`. They are the first slots of the schedule, and are
    /// removed from every result.
    line_sums: usize,
}

impl Chase {
    pub(crate) fn new(cpu: Cpu, problem: &Problem) -> Result<Self> {
        problem.check_limits()?;
        let size = problem.slots().max(problem.places());
        if let Some(sparse) = (size > MAX_UNCHASED).then(|| problem.with_line_sums()).flatten() {
            let chase = Self::with_schedule(cpu, &sparse, true)?;
            let line_sums = sparse.slots() - problem.slots();
            return Ok(Self { sparse: Some(sparse.into()), line_sums, ..chase });
        }
        let is_dense =
            problem.width.is_none() && !problem.is_local && problem.links > MAX_DEGREE * size;
        Self::with_schedule(cpu, problem, size > MAX_UNCHASED && !is_dense)
    }

    /// Prepares `problem` as it stands. If `chased` is false, the whole puzzle is the core.
    pub(crate) fn with_schedule(cpu: Cpu, problem: &Problem, chased: bool) -> Result<Self> {
        let schedule = Schedule::new(cpu, problem, chased);
        let dense = schedule.seeds.len().max(schedule.checks.len());
        if dense > problem.max_dense() {
            fail!(
                TooLarge,
                "chasing leaves a dense system of size {dense}; the limit mod {} is {}",
                problem.ring.modulus(),
                problem.max_dense()
            );
        }
        let system = System::new(cpu, &schedule.core_matrix(problem));
        Ok(Self { schedule, system, invariants: OnceLock::new(), sparse: None, line_sums: 0 })
    }

    /// The [order](algebra::Howell::orders) of each generator of the kernel. Their product is the
    /// number of solutions of a solvable board.
    pub(crate) fn orders(&self) -> impl Iterator<Item = u8> + '_ {
        self.system.kernel.orders()
    }

    /// The number of generators of the kernel.
    pub(crate) fn generators(&self) -> usize {
        self.system.kernel.pivots.len()
    }

    /// Generators of the kernel, as rows with a column for each slot. There are at most `limit`,
    /// and at most [`max_kernel_rows`].
    pub(crate) fn kernel(&self, limit: usize) -> Matrix {
        let (ring, slots) = (&self.schedule.ring, self.schedule.slots - self.line_sums);
        let max_rows = max_kernel_rows(slots);
        let count = self.generators().min(limit).min(max_rows);
        let seeds = self.system.kernel.matrix.select_rows(0..count).transposed();
        let kernel = Mutex::new(Matrix::zeros(ring, count, slots));
        self.schedule.chase_many(
            count,
            |seed, block| seeds.row(seed)[block],
            |block, presses| {
                let mut kernel = lock(&kernel);
                for (slot, lanes) in polled(presses.chunks(1).skip(self.line_sums).enumerate()) {
                    for (lane, value) in ring.support(lanes) {
                        kernel.set(block * ring.per_block() + lane, slot, value);
                    }
                }
            },
        );
        std::mem::replace(&mut lock(&kernel), Matrix::zeros(ring, 0, 0))
    }

    /// Extends `need` with a zero for each extra equation of the sparse form, if there is one.
    fn padded<'a>(&self, need: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let Some(sparse) = &self.sparse else { return need };
        need.clone_into(buffer);
        buffer.resize(sparse.places(), 0);
        buffer
    }

    /// Chases with no seed pressed. Writes the forced presses to `presses`, and what each check
    /// still needs to `residue`.
    fn residue(&self, need: &[u8], presses: &mut Vec<u8>, residue: &mut Vec<u8>) {
        let schedule = &self.schedule;
        presses.clear();
        presses.resize(schedule.slots, 0);
        schedule.chase(need, presses);
        residue.clear();
        if schedule.steps.is_empty() {
            return residue.extend(schedule.checks.iter().map(|&cell| need[cell as usize]));
        }
        let remaining =
            |&cell: &u32| schedule.remaining(need[cell as usize], schedule.links.of(cell), presses);
        residue.extend(schedule.checks.iter().map(remaining));
    }

    /// Writes presses that add `need` to the cells, and returns whether any exist.
    pub(crate) fn solve(&self, need: &[u8], presses: &mut Vec<u8>, work: &mut Workspace) -> bool {
        let schedule = &self.schedule;
        if schedule.is_trivial {
            // Nothing is chased, so the system is the whole puzzle.
            let found = self.system.solve(schedule.cpu, need, &mut work.system);
            presses.clear();
            presses.extend_from_slice(found.unwrap_or_default());
            return found.is_some();
        }
        let need = self.padded(need, &mut work.need);
        self.residue(need, presses, &mut work.residue);
        let Some(seeds) = self.system.solve(schedule.cpu, &work.residue, &mut work.system) else {
            return false;
        };
        for (&button, &times) in schedule.seeds.iter().zip(seeds) {
            presses[button as usize] = times;
        }
        schedule.chase(need, presses);
        presses.drain(..self.line_sums);
        true
    }

    /// A witness that no presses add `need`: weights under which every press sums to zero, but
    /// `need` does not. `None` if it is solvable.
    pub(crate) fn witness(&self, problem: &Problem, need: &[u8]) -> Option<Vec<u8>> {
        let ring = &self.schedule.ring;
        let mut residue = Vec::new();
        self.residue(self.padded(need, &mut Vec::new()), &mut Vec::new(), &mut residue);
        let invariants = self.invariants(problem);
        let sum = |row: usize| -> u32 {
            invariants.support(row).map(|(at, w)| u32::from(ring.mul(w, residue[at]))).sum()
        };
        let broken = (0..invariants.rows()).find(|&row| ring.reduce(sum(row)) != 0)?;
        Some(self.weights(problem, broken))
    }

    /// Every witness that [`Self::witness`] can return, in the order that it tries them.
    pub(crate) fn witnesses(&self, problem: &Problem) -> impl Iterator<Item = Vec<u8>> {
        let pivots = &self.system.image.pivots;
        let meets_every_check =
            pivots.iter().filter(|pivot| pivot.value == 1).count() == self.schedule.checks.len();
        let count = if meets_every_check { 0 } else { self.invariants(problem).rows() };
        (0..count).map(|row| self.weights(problem, row))
    }

    fn invariants(&self, problem: &Problem) -> &Matrix {
        let (schedule, problem) = (&self.schedule, self.sparse.as_deref().unwrap_or(problem));
        self.invariants.get_or_init(|| {
            System::new(schedule.cpu, &schedule.core_matrix(problem).transposed()).kernel.matrix
        })
    }

    /// Extends one row of the invariants from the checks to all the cells.
    fn weights(&self, problem: &Problem, invariant: usize) -> Vec<u8> {
        let schedule @ Schedule { ring, links, .. } = &self.schedule;
        // Run the chase backwards. `changes` holds what each button adds to the weighted sum so
        // far, and each step's cell gets the weight that cancels this for its forced button.
        let mut weights = vec![0; self.sparse.as_deref().unwrap_or(problem).places()];
        let mut changes = vec![0; schedule.slots];
        let mut weigh = |cell: u32, weight: u8, changes: &mut [u8]| {
            weights[cell as usize] = weight;
            for link in links.of(cell) {
                let change = &mut changes[link.button as usize];
                *change = ring.add(*change, ring.mul(weight, link.weight));
            }
        };
        for (at, weight) in self.invariants(problem).support(invariant) {
            weigh(schedule.checks[at], weight, &mut changes);
        }
        poll();
        for step in schedule.steps.iter().rev() {
            let weight = ring.neg(ring.mul(changes[step.split(links).0], step.inverse));
            weigh(step.cell, weight, &mut changes);
        }
        weights.truncate(problem.places());
        weights
    }
}
