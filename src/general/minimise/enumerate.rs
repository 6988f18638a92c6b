//! Lists solutions, cheapest first, and in reading order among equals.
//!
//! With the kernel in Howell form, generator `i` is the last one that can change the `i`-th pivot
//! button or any button before the next pivot. So fixing the generators one by one, smallest
//! presses first, visits the solutions in order. A branch is entered only if the minimiser finds a
//! solution of the present cost in it, so each solution costs a few searches, not a walk of the whole
//! kernel. A dearer branch is put by until its own least cost comes up.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::OnceLock;

use super::method::Hints;
use super::parts::Workspace;
use super::plan::Plan;
use super::policy::Policy;
use crate::Result;
use crate::general::algebra::{Howell, Matrix};
use crate::general::problem::Tariff;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Plans for more generators than this are too large to keep.
const MAX_CACHED_RANK: usize = 256;

pub(crate) struct Enumerator {
    cpu: Cpu,
    policy: Policy,
    code: Howell,
    tariff: Tariff,
    hints: Hints,
    /// For each depth, the plan for the generators from there on.
    plans: Vec<OnceLock<Plan>>,
}

/// Some presses, plus any sum of the generators from a depth on. Two branches that share no solution are
/// in the same order as all their solutions.
type Branch = (Vec<u8>, usize);

impl Enumerator {
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: Matrix,
        tariff: &Tariff,
        hints: Hints,
    ) -> Self {
        let code = Howell::new(cpu, kernel);
        let plans = (0..=code.pivots.len()).map(|_| OnceLock::new()).collect();
        Self { cpu, policy: policy.clone(), code, tariff: tariff.clone(), hints, plans }
    }

    /// Moves a branch's presses to its least solution. None costs less than `floor`.
    pub(crate) fn minimise(
        &self,
        (presses, depth): (&mut [u8], usize),
        floor: u64,
        watch: &Watch<Vec<u8>>,
    ) -> Result<Bounds> {
        let rows = depth..self.code.pivots.len();
        let plan = || {
            let rest = self.code.matrix.select_rows(rows.clone());
            Plan::new(self.cpu, &self.policy, &rest, &self.tariff, &self.hints)
        };
        let mut own = None;
        let plan =
            watch.clock.unless_overdue(|| match rows.len() <= MAX_CACHED_RANK || depth == 0 {
                true => self.plans[depth].get_or_init(plan),
                false => &*own.insert(plan()),
            });
        let bounds = match plan {
            Some(plan) => plan.minimise(presses, &|| floor, watch, &mut Workspace::default())?,
            None => Bounds::at_most(self.tariff.total(presses)),
        };
        bounds.raised_to(floor).checked()
    }

    /// Shows `visit` the members of the coset of `start` that have these `costs`, of which none has less. It
    /// must break once it has been shown more than `most`. Returns whether it was shown them all.
    pub(crate) fn list(
        &self,
        start: Vec<u8>,
        costs: RangeInclusive<u64>,
        most: usize,
        watch: &Watch<Vec<u8>>,
        visit: &mut dyn FnMut(Vec<u8>) -> ControlFlow<()>,
    ) -> Result<bool> {
        // Each with its least cost.
        let mut deferred = BTreeSet::from([(*costs.start(), (start, 0))]);
        while let Some((cost, branch)) = deferred.pop_first() {
            let mut branches = vec![branch];
            while let Some((mut presses, depth)) = branches.pop() {
                let known = Bounds::at_most(self.tariff.total(&presses));
                if watch.poll(known, &|| presses.clone()) {
                    return Ok(false);
                }
                let bounds = match known.best == cost {
                    true => Bounds::exact(cost),
                    false => self.minimise((&mut presses, depth), cost, watch)?,
                };
                if bounds.lower > *costs.end() {
                    continue;
                }
                if !bounds.proved() {
                    return Ok(false);
                }
                if bounds.best > cost {
                    deferred.insert((bounds.best, (presses, depth)));
                    // Each holds a member that comes before all those of the next.
                    if deferred.len() > most.saturating_add(1) {
                        deferred.pop_last();
                    }
                } else if depth < self.code.pivots.len() {
                    self.split(presses, depth, &mut branches);
                } else if visit(presses).is_break() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Adds a branch for each multiple of the next generator, the first in reading order last.
    fn split(&self, mut presses: Vec<u8>, depth: usize, branches: &mut Vec<Branch>) {
        let (matrix, pivot) = (&self.code.matrix, &self.code.pivots[depth]);
        let ring = matrix.ring();
        let first = branches.len();
        for _ in 0..ring.modulus() / pivot.value {
            branches.push((presses.clone(), depth + 1));
            matrix
                .support(depth)
                .for_each(|(col, value)| presses[col] = ring.add(presses[col], value));
        }
        branches[first..].sort_by_key(|branch| std::cmp::Reverse(branch.0[pivot.col]));
    }
}
