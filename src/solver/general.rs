//! The direct engine for any puzzle: reduce, then minimise.

use std::sync::OnceLock;

use crate::minimise::{self, Hints, Plan, Policy};
use crate::model::{Bounds, Lazy, Watch};
use crate::problem::Problem;
use crate::reduce::{self, Chase};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) struct General {
    cpu: Cpu,
    policy: Policy,
    pub(super) chase: Chase,
    /// Made by the first search, with whether it covers the whole kernel.
    plan: OnceLock<(Plan, bool)>,
}

/// Buffers that one board of a puzzle after another can reuse.
#[derive(Default)]
pub(super) struct Workspace {
    need: Vec<u8>,
    pub(super) presses: Vec<u8>,
    reduce: reduce::Workspace,
    minimise: minimise::Workspace,
}

impl General {
    pub(super) fn new(cpu: Cpu, policy: &Policy, problem: &Problem) -> Result<Self> {
        Ok(Self {
            cpu,
            policy: policy.clone(),
            chase: Chase::new(cpu, problem)?,
            plan: OnceLock::new(),
        })
    }

    /// Leaves in `work` some presses that take `board` to `aim`, if any do.
    pub(super) fn reach(
        &self,
        problem: &Problem,
        board: &Board,
        aim: &Board,
        work: &mut Workspace,
    ) -> bool {
        problem.write_need(board, aim, &mut work.need);
        self.chase.solve(&work.need, &mut work.presses, &mut work.reduce)
    }

    /// Makes the presses in `work` the least, unless `watch` is `None`.
    pub(super) fn minimise(
        &self,
        problem: &Problem,
        watch: Option<&Watch<Board>>,
        work: &mut Workspace,
    ) -> Result<Bounds> {
        let Workspace { need, presses, minimise, .. } = work;
        let is_unique = self.chase.generators() == 0;
        let Some(watch) = watch.filter(|_| !is_unique) else {
            return Ok(Bounds::exact_if(is_unique, problem.tariff.total(presses)));
        };

        let (plan, whole) = self.plan.get_or_init(|| {
            let hints = Hints::new(problem, &self.policy, self.chase.orders());
            let kernel = self.chase.kernel(usize::MAX);
            let plan = Plan::new(self.cpu, &self.policy, &kernel, &problem.tariff, &hints);
            (plan, kernel.rows() == self.chase.generators())
        });
        // A search of some quiet patterns proves nothing about the others.
        let sound = |bounds: Bounds| if *whole { bounds } else { Bounds::at_most(bounds.best) };
        let tell = |bounds, best: Lazy<Vec<u8>>| watch.tell(sound(bounds), &|| best().into());
        let floor = || problem.floor(&need[..].into());
        plan.minimise(presses, &floor, &watch.relay(&tell), minimise).map(sound)
    }
}
