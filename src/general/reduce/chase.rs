//! Any puzzle, by chasing what can be chased and eliminating the rest.

use std::sync::{Mutex, OnceLock};

use super::room::affordable_patterns;
use super::schedule::Schedule;
use crate::Result;
use crate::general::algebra::{self, Matrix, System};
use crate::general::problem::Problem;
use crate::model::fail;
use crate::model::interrupt::{poll, polled};
use crate::simd::Cpu;
use crate::simd::threads::lock;

/// Up to this many cells and buttons, one dense product is quicker than two chases.
const SMALL: usize = 128;
/// With more links than this for each cell, a wiring leaves nearly every button a seed.
const DENSE: usize = super::ordering::MAX_DEGREE;

/// Buffers that one board after another can reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    need: Vec<u8>,
    residue: Vec<u8>,
    system: algebra::Workspace,
}

/// A puzzle's equations, prepared for any board.
pub(crate) struct Chase {
    pub(crate) schedule: Schedule,
    /// Seeds against checks.
    pub(crate) system: System,
    /// The weightings of the checks that no seed changes.
    invariants: OnceLock<Matrix>,
    /// The equations that are chased, if they are the problem's [with sums](Problem::with_sums).
    sparse: Option<Box<Problem>>,
    /// How many of the schedule's first slots are such sums, which no caller sees.
    sums: usize,
}

impl Chase {
    pub(crate) fn new(cpu: Cpu, problem: &Problem) -> Result<Self> {
        problem.check_limits()?;
        let size = problem.slots().max(problem.places());
        if let Some(sparse) = (size > SMALL).then(|| problem.with_sums()).flatten() {
            let chase = Self::with_schedule(cpu, &sparse, true)?;
            let sums = sparse.slots() - problem.slots();
            return Ok(Self { sparse: Some(sparse.into()), sums, ..chase });
        }
        let is_dense = problem.width.is_none() && !problem.is_local && problem.links > DENSE * size;
        Self::with_schedule(cpu, problem, size > SMALL && !is_dense)
    }

    /// Unless `chased`, the whole puzzle is one dense system.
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
        let system = System::new(cpu, &schedule.core(problem));
        Ok(Self { schedule, system, invariants: OnceLock::new(), sparse: None, sums: 0 })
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
        let (ring, slots) = (&self.schedule.ring, self.schedule.slots - self.sums);
        let room = affordable_patterns(slots);
        let count = self.generators().min(most).min(room);
        let seeds = self.system.kernel.matrix.select_rows(0..count).transposed();
        let kernel = Mutex::new(Matrix::zeros(ring, count, slots));
        self.schedule.chase_many(
            count,
            |seed, block| seeds.row(seed)[block],
            |block, presses| {
                let mut kernel = lock(&kernel);
                for (slot, lanes) in polled(presses.chunks(1).skip(self.sums).enumerate()) {
                    for (lane, value) in ring.support(lanes) {
                        kernel.set(block * ring.per_block() + lane, slot, value);
                    }
                }
            },
        );
        std::mem::replace(&mut lock(&kernel), Matrix::zeros(ring, 0, 0))
    }

    /// What each equation needs. Those of the sums need nothing.
    fn padded<'a>(&self, need: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        let Some(sparse) = &self.sparse else { return need };
        need.clone_into(buffer);
        buffer.resize(sparse.places(), 0);
        buffer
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
        let need = self.padded(need, &mut work.need);
        self.residue(need, presses, &mut work.residue);
        let Some(seeds) = self.system.solve(schedule.cpu, &work.residue, &mut work.system) else {
            return false;
        };
        for (&button, &times) in schedule.seeds.iter().zip(seeds) {
            presses[button as usize] = times;
        }
        schedule.chase(need, presses);
        presses.drain(..self.sums);
        true
    }

    /// Weights of the cells whose sum no press changes, but `need` would.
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

    /// Every witness, in the order that they are tried.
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
            System::new(schedule.cpu, &schedule.core(problem).transposed()).kernel.matrix
        })
    }

    /// The weights of all the cells under one invariant of the checks.
    fn weights(&self, problem: &Problem, invariant: usize) -> Vec<u8> {
        let schedule @ Schedule { ring, links, .. } = &self.schedule;
        // Chase backwards: weigh each step's cell so that its forced button changes nothing.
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
