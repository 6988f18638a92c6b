//! The hardest board of a puzzle, or the hardest that can be found.
//!
//! There are three methods, tried in this order:
//!
//! 1. A [table](ParTable) of every board's par. It is exact, but only for small puzzles.
//! 2. The [covering radius](covering_radius) of the quiet patterns. It is exact mod 2 if they are
//!    few.
//! 3. A [tabu search](TabuSearch), which gives only a lower bound.

use super::analyze::analyze_with;
use super::covering_radius;
use super::par_bounds::par_upper_bound;
use super::par_table::{MAX_ENTRIES_LOG2, ParTable, SEEDED_ENTRIES_LOG2};
use super::symmetry::Orbits;
use super::tabu_search::{MAX_STEPS, TabuSearch, check_size};
use crate::model::Clock;
use crate::model::random::Random;
use crate::{Board, Control, ErrorKind, Result, Solver};

/// What [`hardest`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hardest {
    /// The hardest board that was found.
    pub board: Board,
    /// It provably needs this many moves.
    pub at_least: u64,
    /// No board needs more than this.
    pub at_most: u64,
}

impl Hardest {
    /// The largest minimum of any board, if the bounds meet.
    pub fn par(&self) -> Option<u64> {
        (self.at_least == self.at_most).then_some(self.at_most)
    }
}

/// The largest minimum of any board, or bounds on it.
///
/// It is exact wherever there is a [`distribution`](super::distribution), wherever a board has only
/// one solution, and usually mod 2 with a nullity of up to 6. Otherwise it searches for a hard
/// board until its steps or the time run out.
///
/// ```
/// use douse::{Control, Puzzle, Solver, study};
///
/// let solver = Solver::new(&Puzzle::lights(10, 10)?)?;
/// assert_eq!(study::hardest(&solver, &Control::new())?.par(), Some(100));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn hardest(solver: &Solver, control: &Control) -> Result<Hardest> {
    solver.puzzle().refuse_stops("the hardest board")?;
    let clock = Clock::new(control);
    if let Some(hardest) = by_table(solver, MAX_ENTRIES_LOG2, &clock)? {
        return Ok(hardest);
    }
    let Some((board, at_least, is_proved)) = covering_radius::hardest(solver, &clock)? else {
        return by_tabu_search(solver, MAX_STEPS, &clock);
    };
    let at_most = if is_proved { at_least } else { par_upper_bound(solver) };
    Ok(Hardest { board, at_least, at_most })
}

/// A hardest board, or the hardest that a short search finds. The effort depends only on the
/// puzzle's size, so the board is the same on every machine. `control` applies only to a puzzle for
/// which a single board may take long to solve.
///
/// Hard means many moves, whatever they cost.
pub fn hard_board(solver: &Solver, control: &Control) -> Result<Board> {
    const SOLVES: usize = 1 << 14;
    solver.puzzle().refuse_stops("the hardest board")?;
    if solver.puzzle().costs().is_some() {
        return hard_board(&Solver::new(&solver.puzzle().with_costs(None))?, control);
    }
    let slots = solver.puzzle().slots();
    let is_quick = slots <= 1024 && analyze_with(solver).solutions_per_board.log2() <= 12.0;
    let (steps, control) = if is_quick { (SOLVES / slots, &Control::new()) } else { (0, control) };
    // Seeded test files hold this board, so the covering-radius search must not be tried here.
    let clock = Clock::new(control);
    match by_table(solver, SEEDED_ENTRIES_LOG2, &clock)? {
        Some(hardest) => Ok(hardest.board),
        None => Ok(by_tabu_search(solver, steps, &clock)?.board),
    }
}

/// The exact answer, or `None` if the table would have more than 2^`max_log2` entries. It fails if the
/// puzzle is too large for the other methods too.
fn by_table(solver: &Solver, max_log2: u32, clock: &Clock) -> Result<Option<Hardest>> {
    let Some(table) = ParTable::if_small(solver, max_log2, clock)? else {
        return check_size(solver).map(|()| None);
    };
    let par = table.hardest_par();
    Ok(Some(Hardest { board: table.first_with(par), at_least: par.into(), at_most: par.into() }))
}

/// The hardest board that a search meets within `steps`, or before the time runs out.
fn by_tabu_search(solver: &Solver, steps: usize, clock: &Clock) -> Result<Hardest> {
    let at_most = par_upper_bound(solver);
    let no_symmetry = Orbits::default();
    let mut search = TabuSearch::new(solver, &no_symmetry, at_most, clock);
    match search.run(steps, &mut Random::new(0)) {
        Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
        _ => {}
    }
    let (board, at_least) = search.hardest;
    Ok(Hardest { board, at_least, at_most })
}
