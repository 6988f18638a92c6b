//! Every way to make a board solvable by changing the fewest cells.
//!
//! Where the [sums](super::syndromes) that no press changes are few, a table says how many cells each syndrome
//! needs. Otherwise the changes are a coset of what presses can add, and the minimiser lists its least
//! members. A sparse puzzle may have far too many to list, but its [slack](super::sparse_leader) gives the cheapest.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::reducer::Reducer;
use super::sparse_leader::{Slack, changes};
use super::syndromes::{Change, Sums, Visit};
use crate::general::algebra::shortest_paths::{self, Pass};
use crate::general::minimise::{Enumerator, Hints, Policy};
use crate::general::problem::{Costs, MAX_PLACES, Problem, Tariff};
use crate::model::{Bounds, Clock, Lazy};
use crate::simd::Cpu;
use crate::{Control, Error, ErrorKind, Result};

/// The most syndromes of a table, and the most nanoseconds of making it, as powers of two.
const MAX_SYNDROMES_LOG2: u32 = 24;
const MAX_MAKING_LOG2: f64 = 30.0;
/// A table of up to so many syndromes is always worth making, and keeps their mendings: so many changes in
/// all.
const FEW_SYNDROMES: usize = 1 << 16;
const KEPT_CHANGES: usize = 1 << 24;
/// If presses can make no more boards than this, a search of them all takes a few milliseconds.
const FEW_BOARDS_LOG2: f64 = 22.0;
/// Nanoseconds, as powers of two. Below the first, a sparse search is not looked for. The second is some seconds.
const QUICK_LOG2: f64 = 17.0;
const SLOW_LOG2: f64 = 34.0;
/// The mendings from a table between two looks at the clock.
const BETWEEN_POLLS: usize = 16;

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum Mendings {
    Table(Table),
    Search(Enumerator),
    Sparse(Slack),
    PastLimit,
}

pub(super) struct Table {
    sums: Sums,
    lengths: Vec<u16>,
    /// If the syndromes are few, the mendings of each, one after another; unless those are many.
    kept: Vec<OnceLock<Option<Box<[Change]>>>>,
}

/// What is known after the mendings of a board.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    /// On the fewest cells. Each mending changes `left.best`.
    pub(super) left: Bounds,
    /// Whether every smallest mending was shown, or the cheapest.
    pub(super) complete: bool,
}

impl Mendings {
    pub(super) fn new(cpu: Cpu, policy: &Policy, problem: &Problem, reducer: &Reducer) -> Self {
        let can_search = problem.places().max(problem.slots()) <= problem.max_dense();
        let log2 = |order: u8| f64::from(order).log2();
        let solutions_log2: f64 = reducer.orders().into_iter().map(log2).sum();
        let boards_log2 =
            problem.buttons().count() as f64 * log2(problem.ring.modulus()) - solutions_log2;
        let sparse = |rival_log2: f64| {
            let is_worthwhile = rival_log2 > QUICK_LOG2 || policy.is_trial();
            is_worthwhile
                .then(|| Slack::new(cpu, policy, problem, rival_log2.min(SLOW_LOG2)))?
                .map(Self::Sparse)
        };
        let is_needless = |sums: &Sums| {
            can_search
                && (policy.is_trial()
                    || sums.syndromes.len() > FEW_SYNDROMES && boards_log2 <= FEW_BOARDS_LOG2)
        };
        let sums =
            Sums::new(problem, reducer, MAX_SYNDROMES_LOG2).filter(|sums| !is_needless(sums));
        if let Some(sums) = sums
            && let passes = sums.passes()
            && let making_log2 = Table::making_log2(&sums, &passes)
            && making_log2 <= MAX_MAKING_LOG2
        {
            return sparse(making_log2).unwrap_or_else(|| {
                let table = Table::new(cpu, sums, passes);
                let each_log2 = (problem.places() as f64).log2() + (solutions_log2 - 5.0).max(0.0);
                sparse(table.most_mendings_log2(problem) + each_log2).unwrap_or(Self::Table(table))
            });
        }
        if let Some(sparse) = sparse(boards_log2) {
            return sparse;
        }
        if !can_search {
            return Self::PastLimit;
        }
        let moves = Costs::new(problem.ring.modulus(), |amount| amount.min(1));
        let tariff = Tariff { moves, weights: None };
        Self::Search(Enumerator::new(
            cpu,
            policy,
            problem.free_and_pressed(),
            &tariff,
            Hints { width: problem.width, equations: None },
        ))
    }

    /// Shows `visit` the smallest mendings of an unsolvable board. However soon `control` stops it, it shows
    /// one mending. If there is an observer, `report` is told of the smallest so far during a long search.
    pub(super) fn list(
        &self,
        problem: &Problem,
        board: &[u8],
        control: &Control,
        report: &(dyn Fn(&Clock, &[Change]) + Sync),
        visit: Visit,
    ) -> Result<Listed> {
        match self {
            Self::Table(table) => Ok(table.list(board, control, visit)),
            Self::Search(enumerator) => {
                search(enumerator, problem, board, &Clock::new(control), report, visit)
            }
            Self::Sparse(slack) => {
                let (changes, left) = slack.mending(problem, board, &Clock::new(control))?;
                let _ = visit(&changes);
                Ok(Listed { left: left.raised_to(1), complete: left.proved() })
            }
            Self::PastLimit => {
                let message = format!(
                    "the board has no solution, and is past the limits of ⟨closest⟩: {} cells and buttons, \
                     or {MAX_PLACES} cells if it is narrow or at least about 1 board in a million is solvable",
                    problem.max_dense()
                );
                Err(Error::new(ErrorKind::TooLarge, message))
            }
        }
    }
}

impl Table {
    /// A step takes about a nanosecond, or an eighth of one in a binary table.
    fn making_log2(sums: &Sums, passes: &[Pass]) -> f64 {
        let steps = passes.iter().map(Vec::len).sum::<usize>() as f64 * sums.syndromes.len() as f64;
        steps.log2() - if sums.syndromes.is_binary() { 3.0 } else { 0.0 }
    }

    fn new(cpu: Cpu, sums: Sums, passes: Vec<Pass>) -> Self {
        let lengths = shortest_paths::lengths(cpu, &sums.syndromes, passes, &|| false)
            .expect("nothing stops it");
        let entries = lengths.len();
        Self {
            sums,
            lengths,
            kept: vec![OnceLock::new(); if entries <= FEW_SYNDROMES { entries } else { 0 }],
        }
    }

    /// About how many mendings the worst boards have, if each syndrome gets its share of them all.
    fn most_mendings_log2(&self, problem: &Problem) -> f64 {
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

    fn list(&self, board: &[u8], control: &Control, visit: Visit) -> Listed {
        let syndrome = self.sums.syndrome(board);
        let left = self.lengths[syndrome];
        let (clock, mut shown) = (LazyCell::new(|| Clock::new(control)), 0_usize);
        let mut visit = |changes: &[Change]| {
            shown += 1;
            if shown.is_multiple_of(BETWEEN_POLLS) && clock.stopped() {
                return ControlFlow::Break(());
            }
            visit(changes)
        };
        let flow = match self
            .kept
            .get(syndrome)
            .and_then(|kept| kept.get_or_init(|| self.collect(syndrome)).as_ref())
        {
            Some(kept) => kept.chunks(left.into()).try_for_each(visit),
            None => self.sums.for_each_mending(&self.lengths, syndrome, &mut visit),
        };
        Listed { left: Bounds::exact(left.into()), complete: flow.is_continue() }
    }

    fn collect(&self, syndrome: usize) -> Option<Box<[Change]>> {
        let room = (KEPT_CHANGES / self.kept.len()).min(FEW_SYNDROMES);
        let mut all = Vec::new();
        let flow = self.sums.for_each_mending(&self.lengths, syndrome, &mut |changes| {
            all.extend_from_slice(changes);
            if all.len() > room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue().then(|| all.into())
    }
}

fn search(
    enumerator: &Enumerator,
    problem: &Problem,
    board: &[u8],
    clock: &Clock,
    report: &(dyn Fn(&Clock, &[Change]) + Sync),
    visit: Visit,
) -> Result<Listed> {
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
    Ok(Listed { left, complete })
}
