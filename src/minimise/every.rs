//! Lists the least solutions in reading order.
//!
//! With the kernel in Howell form, generator `i` is the last one that can change the `i`-th pivot
//! button or any button before the next pivot. So fixing the generators one by one, smallest
//! presses first, visits the solutions in order. A branch is entered only if the minimiser finds a
//! least solution in it, so each solution costs a few searches, not a walk of the whole kernel.

use super::parts::Workspace;
use super::plan::Plan;
use super::policy::Policy;
use crate::Result;
use crate::algebra::{Howell, Matrix};
use crate::model::{Bounds, Watch};
use crate::problem::Tariff;
use crate::simd::Cpu;

pub(crate) struct Enumerator {
    cpu: Cpu,
    policy: Policy,
    code: Howell,
    tariff: Tariff,
    width: Option<usize>,
    /// For each depth, the plan for the generators from there on.
    plans: Vec<Option<Plan>>,
}

impl Enumerator {
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: Matrix,
        tariff: &Tariff,
        width: Option<usize>,
    ) -> Self {
        let code = Howell::new(cpu, kernel);
        let plans = (0..=code.pivots.len()).map(|_| None).collect();
        Self { cpu, policy: policy.clone(), code, tariff: tariff.clone(), width, plans }
    }

    /// The first `limit` members of the coset of `start` that have `count` presses, where no member
    /// has fewer; and whether that is all of them.
    pub(crate) fn list(
        &mut self,
        start: Vec<u8>,
        count: u64,
        limit: usize,
        watch: &Watch<Vec<u8>>,
    ) -> Result<(Vec<Vec<u8>>, bool)> {
        /// Plans for more generators than this are too large to keep.
        const KEPT: usize = 256;
        let (matrix, pivots) = (&self.code.matrix, &self.code.pivots);
        let ring = matrix.ring();
        let mut found = Vec::new();
        let mut branches = vec![(0, start)];
        while let Some((depth, mut presses)) = branches.pop() {
            let cost = self.tariff.total(&presses);
            if watch.poll(Bounds::at_most(cost), &|| presses.clone()) {
                return Ok((found, false));
            }
            if cost > count {
                let rest = || matrix.select_rows(depth..pivots.len());
                let plan = self.plans[depth].take().unwrap_or_else(|| {
                    Plan::new(self.cpu, &self.policy, &rest(), &self.tariff, self.width)
                });
                let bounds =
                    plan.minimise(&mut presses, &|| count, watch, &mut Workspace::default())?;
                self.plans[depth] = (pivots.len() - depth <= KEPT).then_some(plan);
                if bounds.lower <= count && count < bounds.best {
                    // The branch is neither shown to hold a least solution, nor ruled out.
                    return Ok((found, false));
                }
                if bounds.best > count {
                    continue;
                }
            }
            let Some(pivot) = pivots.get(depth) else {
                if found.len() == limit {
                    return Ok((found, false));
                }
                found.push(presses);
                continue;
            };
            let first = branches.len();
            for _ in 0..ring.modulus() / pivot.value {
                branches.push((depth + 1, presses.clone()));
                matrix
                    .support(depth)
                    .for_each(|(col, value)| presses[col] = ring.add(presses[col], value));
            }
            branches[first..].sort_by_key(|branch| std::cmp::Reverse(branch.1[pivot.col]));
        }
        Ok((found, true))
    }
}
