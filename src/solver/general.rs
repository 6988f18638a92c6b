//! The engine for any puzzle. A [`Chase`] finds one solution, and a search then finds the cheapest:
//! either a sparse method on the equations themselves, or a search of the kernel.

use std::sync::OnceLock;

use crate::general::minimise::{self, Hints, Plan, Policy, Sparse};
use crate::general::problem::{Deduplicated, Problem};
use crate::general::reduce::{self, Chase};
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) struct General {
    cpu: Cpu,
    policy: Policy,
    pub(super) chase: Chase,
    /// Chosen when the first board needs it.
    search: OnceLock<Search>,
}

/// How the cheapest solution is found.
#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
enum Search {
    /// By matching or dynamic programming on the sparse equations.
    Sparse(Sparse),
    /// By searching the kernel. The flag is false if the kernel was too large, and the plan covers
    /// only part of it.
    Kernel(Plan, bool),
    /// By the engine of the same problem without its duplicate buttons.
    Deduplicated(Box<(Deduplicated, General)>),
}

/// Writing out the kernel and planning its search take about 2^4 nanoseconds for each entry.
const ENTRY_LOG2: f64 = 4.0;
/// Trying every solution takes about 2^-3 nanoseconds for each.
const SOLUTION_LOG2: f64 = -3.0;
/// The estimate for trying every solution is capped at 2^24 nanoseconds. A longer search is left to
/// the planner, which has faster methods and finds a good solution first.
const SHORT_LOG2: f64 = 24.0;
/// A sparse method that takes under 2^20 nanoseconds is used as it is. Removing duplicate buttons
/// would cost a second elimination.
const DEDUPLICATING_LOG2: f64 = 20.0;

/// Buffers that are reused from board to board, so that a batch allocates nothing for each.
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

    /// Writes to `work.presses` some presses that take `board` to `aim`, and returns whether any
    /// exist.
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

    /// Replaces the presses from [`Self::reach`] by the cheapest found, and returns bounds on the
    /// minimum. With no `watch`, it only computes their cost.
    pub(super) fn minimise(
        &self,
        problem: &Problem,
        watch: Option<&Watch<Board>>,
        work: &mut Workspace,
    ) -> Result<Bounds> {
        let Workspace { need, presses, minimise, .. } = work;
        let is_unique = self.chase.generators() == 0;
        let Some(watch) = watch.filter(|_| !is_unique) else {
            return Ok(Bounds::exact_if(is_unique, problem.cost_model.total(presses)));
        };

        let choose = || self.search.get_or_init(|| self.choose_search(problem));
        let (plan, is_whole) =
            match self.search.get().or_else(|| watch.clock.unless_overdue(choose)) {
                None => return Ok(Bounds::at_most(problem.cost_model.total(presses))),
                Some(Search::Kernel(plan, is_whole)) => (plan, is_whole),
                Some(Search::Deduplicated(inner)) => {
                    let (deduplicated, general) = &**inner;
                    deduplicated.move_presses(presses);
                    return general.minimise(&deduplicated.problem, Some(watch), work);
                }
                Some(Search::Sparse(sparse)) => {
                    let (first, known) =
                        (presses.clone(), Bounds::at_most(problem.cost_model.total(presses)));
                    let stopped = || watch.poll(known, &|| first[..].into());
                    let cost = |slot, amount| problem.cost_model.of(slot, amount);
                    let minimise = || sparse.minimise(presses, &cost, watch.clock, &stopped);
                    let complete = watch.clock.unless_overdue(minimise).unwrap_or(Ok(false))?;
                    return Ok(Bounds::exact_if(complete, problem.cost_model.total(presses)));
                }
            };
        // If the plan covers only part of the kernel, its lower bound does not hold for the board.
        let sound = |bounds: Bounds| if *is_whole { bounds } else { Bounds::at_most(bounds.best) };
        let tell = |bounds, best: Lazy<Vec<u8>>| watch.tell(sound(bounds), &|| best().into());
        let lower_bound = || problem.lower_bound(&need[..].into());
        plan.minimise(presses, &lower_bound, &watch.relay(&tell), minimise).map(sound)
    }

    /// Takes a sparse method if it beats `rival_log2`, the estimated time of a kernel search.
    fn choose_search(&self, problem: &Problem) -> Search {
        let hints = Hints::new(problem, &self.policy, self.chase.orders());
        let planning_log2 =
            (self.chase.generators() as f64 * problem.slots() as f64).log2() + ENTRY_LOG2;
        let enumerating_log2 = self.chase.system.kernel.size_log2() + SOLUTION_LOG2;
        let rival_log2 = enumerating_log2.min(SHORT_LOG2).max(planning_log2);
        let deduplicated =
            hints.equations.as_ref().and_then(|equations| Deduplicated::new(problem, equations));
        let rival_log2 =
            if deduplicated.is_some() { rival_log2.min(DEDUPLICATING_LOG2) } else { rival_log2 };
        let cost = |slot, amount| problem.cost_model.of(slot, amount);
        let sparse = |equations| Sparse::new(self.cpu, &self.policy, equations, &cost, rival_log2);
        if let Some(sparse) = hints.equations.as_deref().and_then(sparse) {
            return Search::Sparse(sparse);
        }
        if let Some(deduplicated) = deduplicated
            && let Ok(general) = Self::new(self.cpu, &self.policy, &deduplicated.problem)
        {
            return Search::Deduplicated(Box::new((deduplicated, general)));
        }
        let kernel = self.chase.kernel(usize::MAX);
        let plan = Plan::new(self.cpu, &self.policy, &kernel, &problem.cost_model, &hints);
        Search::Kernel(plan, kernel.rows() == self.chase.generators())
    }
}
