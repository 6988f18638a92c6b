//! Draws distinct boards whose pars are in a range.
//!
//! Pressing P buttons does not make a board of par P, because a quiet pattern may give a shorter
//! solution. So a small puzzle draws from [`Pools`], which know the par of every board. A larger
//! one presses at random and solves the result. If its par falls short, a [`TabuSearch`] makes it
//! harder.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::images::Images;
use super::par_bounds::{SymmetricPars, clamp_pars, max_boards, par_upper_bound};
use super::pools::{Catalogue, Pools};
use super::symmetry::{Orbits, Symmetry};
use super::tabu_search::{MAX_STEPS, TabuSearch};
use crate::model::random::Random;
use crate::model::{Clock, fail};
use crate::stops::levels::LockLevels;
use crate::{Board, Result, Solver};

/// When a draw gives up.
#[derive(Clone, Copy)]
pub(super) struct RetryLimits {
    /// The number of searches that may end outside the range of pars.
    pub(super) misses: u64,
    /// The number of searches that may find a board that was already drawn.
    pub(super) repeats: u64,
}

/// How boards are found: from a complete list, from the table of a puzzle with stops, or by a search for each.
enum Method {
    Pools(Box<Pools>),
    Lock(LockLevels),
    Search { orbits: Orbits, possible: Option<SymmetricPars> },
}

/// Gives distinct boards of one puzzle, with pars in a range.
pub(super) struct LevelSource {
    solver: Solver,
    /// The range that was asked for, less the pars that are provably too high.
    pub(super) par: RangeInclusive<u64>,
    method: Method,
    random: Random,
    /// The symmetries under which two boards count as the same, if levels must be unique.
    images: Option<Images>,
    /// The boards drawn so far, or their canonical forms. Pools need this only for unique levels.
    seen: HashSet<Board>,
}

impl LevelSource {
    /// Fails if no board can reach the range.
    pub(super) fn new(
        solver: &Solver,
        par: RangeInclusive<u64>,
        symmetry: Option<Symmetry>,
        unique: bool,
        seed: u64,
        clock: &Clock,
    ) -> Result<Self> {
        let puzzle = solver.puzzle();
        let images = unique.then(|| Images::new(puzzle)).transpose()?;
        let random = Random::new(seed);
        let source = |par, method| Self {
            solver: solver.clone(),
            par,
            method,
            random,
            images,
            seen: HashSet::new(),
        };
        if let Some(stops) = solver.stops() {
            if symmetry.is_some() {
                puzzle.refuse_stops("⟨symmetry⟩")?;
            }
            let levels = LockLevels::new(stops, clock)?;
            return Ok(source(
                clamp_pars(par, levels.hardest_par(), "board")?,
                Method::Lock(levels),
            ));
        }
        let orbits = symmetry.map(|symmetry| Orbits::new(puzzle, symmetry)).transpose()?;
        let catalogue = match &orbits {
            Some(orbits) => Catalogue::symmetric(solver, orbits, clock)?,
            None => Catalogue::solvable(solver, clock)?,
        };
        let max_par =
            catalogue.as_ref().map_or_else(|| par_upper_bound(solver), Catalogue::hardest_par);
        let par =
            clamp_pars(par, max_par, if symmetry.is_some() { "such board" } else { "board" })?;
        let method = match (catalogue, orbits) {
            (Some(catalogue), _) => Method::Pools(Pools::new(puzzle, catalogue, &par).into()),
            (None, None) => Method::Search { orbits: Orbits::default(), possible: None },
            (None, Some(orbits)) if orbits.preserve_rules(puzzle) => {
                Method::Search { possible: SymmetricPars::new(solver, &orbits), orbits }
            }
            (None, Some(_)) => fail!(
                TooLarge,
                "the rules or the target lack that symmetry, and there are too many symmetric \
                 boards to try each; drop ⟨symmetry⟩"
            ),
        };
        Ok(source(par, method))
    }

    /// Whether a failed draw proves that no board is left.
    pub(super) fn is_exact(&self) -> bool {
        !matches!(self.method, Method::Search { .. })
    }

    /// The pars of the range, less those that provably have no board.
    pub(super) fn pars(&self) -> impl Iterator<Item = u64> {
        self.par.clone().filter(|&par| match &self.method {
            Method::Pools(pools) => pools.has_par(par),
            Method::Lock(levels) => levels.left(par) > 0,
            Method::Search { possible, .. } => possible.as_ref().is_none_or(|pars| pars.has(par)),
        })
    }

    /// An upper bound on the number of boards in the range.
    pub(super) fn max_boards(&self) -> u64 {
        match &self.method {
            Method::Pools(pools) => pools.boards(),
            Method::Lock(levels) => self.par.clone().map(|par| levels.left(par)).sum(),
            Method::Search { .. } if self.pars().next().is_none() => 0,
            Method::Search { .. } => max_boards(&self.solver, &self.par),
        }
    }

    /// A new board with a par in the range, which must hold at least one of [`Self::pars`]. `None`
    /// if the pools are empty or the retries are used up.
    pub(super) fn draw(
        &mut self,
        par: RangeInclusive<u64>,
        mut retries: RetryLimits,
        clock: &Clock,
    ) -> Result<Option<Board>> {
        let Self { solver, method, random, images, seen, .. } = self;
        let may_repeat = images.is_some() || matches!(method, Method::Search { .. });
        let mut is_new = |board: &Board| match images {
            Some(images) => seen.insert(images.first(board)),
            None => !may_repeat || seen.insert(board.clone()),
        };
        let (orbits, possible) = match method {
            Method::Search { orbits, possible } => (orbits, possible),
            Method::Lock(levels) => {
                return Ok(std::iter::from_fn(|| levels.draw(par.clone(), random)).find(is_new));
            }
            Method::Pools(pools) => {
                let draw = || pools.draw(solver.puzzle(), par.clone(), random);
                return Ok(std::iter::from_fn(draw).find(is_new));
            }
        };
        while retries.misses > 0 && retries.repeats > 0 {
            let goal = par.start() + random.below((par.end() - par.start() + 1) as usize) as u64;
            if possible.as_ref().is_some_and(|pars| !pars.has(goal)) {
                continue;
            }
            let mut search = TabuSearch::new(solver, orbits, goal, clock);
            search.run(MAX_STEPS, random)?;
            let (board, reached) = search.hardest;
            if !par.contains(&reached) {
                retries.misses -= 1;
            } else if is_new(&board) {
                return Ok(Some(board));
            } else {
                retries.repeats -= 1;
            }
        }
        Ok(None)
    }
}
