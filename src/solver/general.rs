//! The direct engine for any puzzle: reduce, then minimise.

use std::sync::OnceLock;

use crate::general::minimise::{self, Hints, Plan, Policy, Sparse};
use crate::general::problem::{Merged, Problem};
use crate::general::reduce::{self, Chase};
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) struct General {
    cpu: Cpu,
    policy: Policy,
    pub(super) chase: Chase,
    /// Made by the first board that needs it.
    search: OnceLock<Search>,
}

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
enum Search {
    Sparse(Sparse),
    /// With whether it covers the whole kernel.
    Kernel(Plan, bool),
    /// The engine of the same problem without its repeated buttons.
    Merged(Box<(Merged, General)>),
}

/// Nanoseconds, as powers of two: for an entry of the kernel until it has a plan, for a solution if all are weighed,
/// and for a search that is too short to need a first guess.
const ENTRY_LOG2: f64 = 4.0;
const SOLUTION_LOG2: f64 = -3.0;
const SHORT_LOG2: f64 = 24.0;
/// A sweep that takes under 2^20 nanoseconds is not worth a second elimination, without the repeated buttons.
const MERGING_LOG2: f64 = 20.0;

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
            search: OnceLock::new(),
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

        let choose = || self.search.get_or_init(|| self.choose(problem));
        let (plan, whole) = match self.search.get().or_else(|| watch.clock.unless_overdue(choose)) {
            None => return Ok(Bounds::at_most(problem.tariff.total(presses))),
            Some(Search::Kernel(plan, whole)) => (plan, whole),
            Some(Search::Merged(inner)) => {
                let (merged, general) = &**inner;
                merged.gather(presses);
                return general.minimise(&merged.problem, Some(watch), work);
            }
            Some(Search::Sparse(sparse)) => {
                let (first, known) =
                    (presses.clone(), Bounds::at_most(problem.tariff.total(presses)));
                let stopped = || watch.poll(known, &|| first[..].into());
                let cost = |slot, amount| problem.tariff.of(slot, amount);
                let minimise = || sparse.minimise(presses, &cost, watch.clock, &stopped);
                let complete = watch.clock.unless_overdue(minimise).unwrap_or(Ok(false))?;
                return Ok(Bounds::exact_if(complete, problem.tariff.total(presses)));
            }
        };
        // A search of some quiet patterns proves nothing about the others.
        let sound = |bounds: Bounds| if *whole { bounds } else { Bounds::at_most(bounds.best) };
        let tell = |bounds, best: Lazy<Vec<u8>>| watch.tell(sound(bounds), &|| best().into());
        let floor = || problem.floor(&need[..].into());
        plan.minimise(presses, &floor, &watch.relay(&tell), minimise).map(sound)
    }

    fn choose(&self, problem: &Problem) -> Search {
        let hints = Hints::new(problem, &self.policy, self.chase.orders());
        let planning_log2 =
            (self.chase.generators() as f64 * problem.slots() as f64).log2() + ENTRY_LOG2;
        let weighing_log2 = self.chase.system.kernel.size_log2() + SOLUTION_LOG2;
        let rival_log2 = weighing_log2.min(SHORT_LOG2).max(planning_log2);
        let merged = hints.equations.as_ref().and_then(|equations| Merged::new(problem, equations));
        let rival_log2 = if merged.is_some() { rival_log2.min(MERGING_LOG2) } else { rival_log2 };
        let cost = |slot, amount| problem.tariff.of(slot, amount);
        let sparse = |equations| Sparse::new(self.cpu, &self.policy, equations, &cost, rival_log2);
        if let Some(sparse) = hints.equations.as_deref().and_then(sparse) {
            return Search::Sparse(sparse);
        }
        if let Some(merged) = merged
            && let Ok(general) = Self::new(self.cpu, &self.policy, &merged.problem)
        {
            return Search::Merged(Box::new((merged, general)));
        }
        let kernel = self.chase.kernel(usize::MAX);
        let plan = Plan::new(self.cpu, &self.policy, &kernel, &problem.tariff, &hints);
        Search::Kernel(plan, kernel.rows() == self.chase.generators())
    }
}
