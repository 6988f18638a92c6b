//! Lists the ways to make a board solvable by changing the fewest cells.
//!
//! The vectors that presses can add to a board form a linear code. The changes that make a given
//! board solvable are a coset of that code, and those that touch the fewest cells are its *coset
//! leaders*. There are three ways to find them, chosen by estimated time:
//!
//! | method | suits | finds |
//! |---|---|---|
//! | a table of [syndromes](super::syndromes) | few cosets | every leader |
//! | [slack buttons](super::sparse_leader) | sparse puzzles | only the one that is cheapest to solve |
//! | a search of the coset by the minimiser | the rest | every leader |

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::reducer::Reducer;
use super::sparse_leader::{SparseLeader, changes};
use super::syndromes::{Change, ParityChecks, Visit};
use crate::general::algebra::shortest_paths::{self, Pass};
use crate::general::minimise::{Enumerator, Hints, Policy};
use crate::general::problem::{CostModel, Costs, MAX_PLACES, Problem};
use crate::model::{Bounds, Clock, Lazy};
use crate::simd::Cpu;
use crate::{Control, Error, ErrorKind, Result};

/// Build a syndrome table only if it has at most 2^24 entries.
const MAX_SYNDROMES_LOG2: u32 = 24;
/// Build a syndrome table only if that takes at most 2^30 nanoseconds.
const MAX_BUILD_LOG2: f64 = 30.0;
/// A table with at most this many syndromes is preferred to a search, and caches their leaders.
const FEW_SYNDROMES: usize = 1 << 16;
/// The most changes in that cache, over all the syndromes.
const MAX_CACHED_CHANGES: usize = 1 << 24;
/// If the code has at most 2^22 words, searching all of them takes only a few milliseconds.
const SMALL_CODE_LOG2: f64 = 22.0;
/// Try slack buttons only if the alternative takes over 2^17 nanoseconds.
const MIN_SPARSE_LOG2: f64 = 17.0;
/// Do not accept a sweep with slack buttons that takes over 2^34 nanoseconds (17 seconds).
const MAX_SPARSE_LOG2: f64 = 34.0;
/// Check the clock after listing this many leaders from a table.
const LEADERS_PER_POLL: usize = 16;

/// The prepared method that finds one puzzle's coset leaders.
#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum CosetLeaders {
    Table(SyndromeTable),
    Search(Enumerator),
    Sparse(SparseLeader),
    /// The puzzle is past the limits of every method.
    TooLarge,
}

/// The number of cells to change for each syndrome, from which its leaders can be listed.
pub(super) struct SyndromeTable {
    checks: ParityChecks,
    lengths: Vec<u16>,
    /// For each syndrome that has been met, its leaders one after another, or `None` if they are
    /// too many to keep. Empty unless there are [`FEW_SYNDROMES`].
    cache: Vec<OnceLock<Option<Box<[Change]>>>>,
}

/// The outcome of listing a board's leaders.
#[derive(Clone, Copy)]
pub(super) struct Listing {
    /// Bounds on the fewest cells to change. Each listed vector changes `left.best` cells.
    pub(super) left: Bounds,
    /// Whether the list is sure to include the leader that is cheapest to solve.
    pub(super) complete: bool,
}

/// The error for an unsolvable board that is past the limits.
pub(super) fn too_large(problem: &Problem) -> Error {
    let message = format!(
        "the board has no solution, and is past the limits of ⟨closest⟩: {} cells and buttons, \
         or {MAX_PLACES} cells if it is narrow or at least about 1 board in a million is solvable",
        problem.max_dense()
    );
    Error::new(ErrorKind::TooLarge, message)
}

impl CosetLeaders {
    pub(super) fn new(cpu: Cpu, policy: &Policy, problem: &Problem, reducer: &Reducer) -> Self {
        if problem.places() > MAX_PLACES {
            return Self::TooLarge;
        }
        let can_search = problem.places().max(problem.slots()) <= problem.max_dense();
        let log2 = |order: u8| f64::from(order).log2();
        let solutions_log2: f64 = reducer.orders().into_iter().map(log2).sum();
        let code_size_log2 =
            problem.buttons().count() as f64 * log2(problem.ring.modulus()) - solutions_log2;
        let sparse = |rival_log2: f64| {
            let is_worthwhile = rival_log2 > MIN_SPARSE_LOG2 || policy.is_trial();
            is_worthwhile
                .then(|| SparseLeader::new(cpu, policy, problem, rival_log2.min(MAX_SPARSE_LOG2)))?
                .map(Self::Sparse)
        };
        let prefers_search = |checks: &ParityChecks| {
            can_search
                && (policy.is_trial()
                    || checks.syndromes.len() > FEW_SYNDROMES && code_size_log2 <= SMALL_CODE_LOG2)
        };
        let checks = ParityChecks::new(problem, reducer, MAX_SYNDROMES_LOG2)
            .filter(|checks| !prefers_search(checks));
        if let Some(checks) = checks
            && let passes = checks.passes()
            && let build_log2 = SyndromeTable::build_log2(&checks, &passes)
            && build_log2 <= MAX_BUILD_LOG2
        {
            // Slack buttons win if they beat building the table, or beat solving the board once for
            // each of its leaders.
            return sparse(build_log2).unwrap_or_else(|| {
                let table = SyndromeTable::new(cpu, checks, passes);
                let solve_log2 = (problem.places() as f64).log2() + (solutions_log2 - 5.0).max(0.0);
                sparse(table.max_leaders_log2(problem) + solve_log2).unwrap_or(Self::Table(table))
            });
        }
        if let Some(sparse) = sparse(code_size_log2) {
            return sparse;
        }
        if !can_search {
            return Self::TooLarge;
        }
        // Minimise the Hamming weight: any nonzero change to a cell costs 1.
        let moves = Costs::new(problem.ring.modulus(), |amount| amount.min(1));
        let cost_model = CostModel { moves, weights: None };
        Self::Search(Enumerator::new(
            cpu,
            policy,
            problem.matrix_with_aim_step(),
            &cost_model,
            Hints { width: problem.width, equations: None },
        ))
    }

    /// The parity checks, if the leaders come from a table of their syndromes.
    pub(super) fn checks(&self) -> Option<&ParityChecks> {
        if let Self::Table(table) = self { Some(&table.checks) } else { None }
    }

    /// Calls `visit` with the coset leaders of an unsolvable board.
    ///
    /// If `control` stops it early, it still visits one vector that makes the board solvable,
    /// though perhaps not a smallest one. During a long search, `report` gets the smallest so far,
    /// if `control` has an observer.
    pub(super) fn list(
        &self,
        problem: &Problem,
        board: &[u8],
        control: &Control,
        report: &(dyn Fn(&Clock, &[Change]) + Sync),
        visit: Visit,
    ) -> Result<Listing> {
        match self {
            Self::Table(table) => Ok(table.list(board, control, visit)),
            Self::Search(enumerator) => {
                search(enumerator, problem, board, &Clock::new(control), report, visit)
            }
            Self::Sparse(leader) => {
                let (changes, left) = leader.find(problem, board, &Clock::new(control))?;
                let _ = visit(&changes);
                Ok(Listing { left: left.raised_to(1), complete: left.proved() })
            }
            Self::TooLarge => Err(too_large(problem)),
        }
    }
}

impl SyndromeTable {
    /// The base-2 logarithm of the nanoseconds that building the table takes. Relaxing one entry
    /// takes about a nanosecond, or an eighth of one in a binary table.
    fn build_log2(checks: &ParityChecks, passes: &[Pass]) -> f64 {
        let steps =
            passes.iter().map(Vec::len).sum::<usize>() as f64 * checks.syndromes.len() as f64;
        steps.log2() - if checks.syndromes.is_binary() { 3.0 } else { 0.0 }
    }

    fn new(cpu: Cpu, checks: ParityChecks, passes: Vec<Pass>) -> Self {
        let lengths = shortest_paths::lengths(cpu, &checks.syndromes, passes, &|| false)
            .expect("nothing stops it");
        let entries = lengths.len();
        Self {
            checks,
            lengths,
            cache: vec![OnceLock::new(); if entries <= FEW_SYNDROMES { entries } else { 0 }],
        }
    }

    /// Estimates the base-2 logarithm of the number of leaders of the worst board, by spreading the
    /// vectors of that weight evenly over the syndromes.
    fn max_leaders_log2(&self, problem: &Problem) -> f64 {
        let most = self
            .lengths
            .iter()
            .copied()
            .filter(|&length| length < shortest_paths::UNREACHED)
            .max()
            .unwrap_or(0);
        let changes = problem.places() as f64 * f64::from(problem.ring.modulus() - 1);
        (1..=most).map(|nth| (changes / f64::from(nth)).log2()).sum::<f64>()
            - (self.lengths.len() as f64).log2()
    }

    fn list(&self, board: &[u8], control: &Control, visit: Visit) -> Listing {
        let syndrome = self.checks.syndrome(board);
        let left = self.lengths[syndrome];
        let (clock, mut visited) = (LazyCell::new(|| Clock::new(control)), 0_usize);
        let mut visit = |changes: &[Change]| {
            visited += 1;
            if visited.is_multiple_of(LEADERS_PER_POLL) && clock.stopped() {
                return ControlFlow::Break(());
            }
            visit(changes)
        };
        let cached = self.cache.get(syndrome).map(|all| all.get_or_init(|| self.collect(syndrome)));
        let flow = match cached.and_then(Option::as_ref) {
            Some(leaders) => leaders.chunks(left.into()).try_for_each(visit),
            None => self.checks.for_each_leader(&self.lengths, syndrome, &mut visit),
        };
        Listing { left: Bounds::exact(left.into()), complete: flow.is_continue() }
    }

    /// All the leaders of a syndrome, or `None` if they exceed its share of the cache.
    fn collect(&self, syndrome: usize) -> Option<Box<[Change]>> {
        let limit = (MAX_CACHED_CHANGES / self.cache.len()).min(FEW_SYNDROMES);
        let mut all = Vec::new();
        let flow = self.checks.for_each_leader(&self.lengths, syndrome, &mut |changes| {
            all.extend_from_slice(changes);
            if all.len() > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue().then(|| all.into())
    }
}

/// Finds one leader with the minimiser, and then lists the other vectors of the same weight.
fn search(
    enumerator: &Enumerator,
    problem: &Problem,
    board: &[u8],
    clock: &Clock,
    report: &(dyn Fn(&Clock, &[Change]) + Sync),
    visit: Visit,
) -> Result<Listing> {
    let mut least = problem.counted_need(board, &problem.puzzle().solved_board());
    let tell = |_, member: Lazy<Vec<u8>>| report(clock, &changes(&member()));
    let left = enumerator.minimise((&mut least, 0), 1, &clock.relay(&tell))?;

    let mut visit = |member: &[u8]| visit(&changes(member));
    let complete = visit(&least).is_continue()
        && left.proved()
        && enumerator.list(
            least.clone(),
            left.best..=left.best,
            0,
            &clock.silent(),
            &mut |member| {
                if member == least { ControlFlow::Continue(()) } else { visit(&member) }
            },
        )?;
    Ok(Listing { left, complete })
}
