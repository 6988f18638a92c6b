//! Lists solutions, cheapest first and in reading order among equals, by branch and bound.
//!
//! With the kernel in Howell form, generator `i` is the last that can change the `i`-th pivot
//! button or any button before the next pivot. So fixing the generators' multiples one by one,
//! smallest presses first, visits the solutions in reading order.
//!
//! The minimiser gives the exact least cost of each branch. A branch is entered only if it holds a
//! solution of the cost being listed, and is otherwise deferred until its own cost comes up. Each
//! solution therefore takes a few searches, and not a walk of the whole kernel.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::OnceLock;

use super::method::Hints;
use super::parts::Workspace;
use super::plan::Plan;
use super::policy::Policy;
use crate::Result;
use crate::general::algebra::{Howell, Matrix};
use crate::general::problem::CostModel;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// A plan with more generators than this is too large to cache, unless it is the root's.
const MAX_CACHED_RANK: usize = 256;

pub(crate) struct Enumerator {
    cpu: Cpu,
    policy: Policy,
    code: Howell,
    cost_model: CostModel,
    hints: Hints,
    /// For each depth, the plan for the generators from there on.
    plans: Vec<OnceLock<Plan>>,
}

/// Some presses and a depth, standing for those presses plus any sum of the generators from that
/// depth on. Disjoint branches compare in the same order as their solutions do.
type Branch = (Vec<u8>, usize);

impl Enumerator {
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: Matrix,
        cost_model: &CostModel,
        hints: Hints,
    ) -> Self {
        let code = Howell::new(cpu, kernel);
        let plans = (0..=code.pivots.len()).map(|_| OnceLock::new()).collect();
        Self { cpu, policy: policy.clone(), code, cost_model: cost_model.clone(), hints, plans }
    }

    /// Moves a branch's presses to its cheapest solution, given that none costs less than `floor`.
    pub(crate) fn minimise(
        &self,
        (presses, depth): (&mut [u8], usize),
        floor: u64,
        watch: &Watch<Vec<u8>>,
    ) -> Result<Bounds> {
        let rows = depth..self.code.pivots.len();
        let plan = || {
            let rest = self.code.matrix.select_rows(rows.clone());
            Plan::new(self.cpu, &self.policy, &rest, &self.cost_model, &self.hints)
        };
        let mut own = None;
        let plan =
            watch.clock.unless_overdue(|| match rows.len() <= MAX_CACHED_RANK || depth == 0 {
                true => self.plans[depth].get_or_init(plan),
                false => &*own.insert(plan()),
            });
        let bounds = match plan {
            Some(plan) => plan.minimise(presses, &|| floor, watch, &mut Workspace::default())?,
            None => Bounds::at_most(self.cost_model.total(presses)),
        };
        bounds.raised_to(floor).checked()
    }

    /// Calls `visit` with each member of the coset of `start` whose cost is in `costs`, and returns
    /// whether it visited them all.
    ///
    /// No member may cost less than the start of `costs`. `visit` must break once it has seen more
    /// than `most` members, since branches beyond that are dropped.
    pub(crate) fn list(
        &self,
        start: Vec<u8>,
        costs: RangeInclusive<u64>,
        most: usize,
        watch: &Watch<Vec<u8>>,
        visit: &mut dyn FnMut(Vec<u8>) -> ControlFlow<()>,
    ) -> Result<bool> {
        // The branches still to list, each after its least cost.
        let mut deferred = BTreeSet::from([(*costs.start(), (start, 0))]);
        while let Some((cost, branch)) = deferred.pop_first() {
            let mut branches = vec![branch];
            while let Some((mut presses, depth)) = branches.pop() {
                let known = Bounds::at_most(self.cost_model.total(&presses));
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
                    // Each deferred branch yields at least one member before the next branch does,
                    // so no more than `most + 1` of them can be reached.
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

    /// Pushes a branch for each multiple of the next generator, so that they pop in reading order.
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
