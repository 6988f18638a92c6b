//! The hardest board of a puzzle, or as hard a one as can be found.

use super::covering_radius;
use super::par_bounds::par_ceiling;
use super::par_table::{Distances, MAX_ENTRIES_LOG2};
use super::symmetry::Orbits;
use super::tabu_search::{STEPS, Walk, check_size};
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
/// It is exact wherever there is a [`distribution`](super::distribution), wherever a board has
/// only one solution, and as a rule mod 2 with a nullity of up to 6. Otherwise it searches for a hard board, until its steps or the time run out.
///
/// ```
/// use douse::{Control, Puzzle, Solver, study};
///
/// let solver = Solver::new(&Puzzle::lights(10, 10)?)?;
/// assert_eq!(study::hardest(&solver, &Control::new())?.par(), Some(100));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn hardest(solver: &Solver, control: &Control) -> Result<Hardest> {
    let clock = Clock::new(control);
    if let Some(hardest) = by_table(solver, MAX_ENTRIES_LOG2, &clock)? {
        return Ok(hardest);
    }
    let Some((board, at_least, is_proved)) = covering_radius::hardest(solver, &clock)? else {
        return by_walk(solver, STEPS, &clock);
    };
    Ok(Hardest { board, at_least, at_most: if is_proved { at_least } else { par_ceiling(solver) } })
}

/// `None` if the table would have more than 2^`table_log2` entries, but a walk is possible.
pub(super) fn by_table(solver: &Solver, table_log2: u32, clock: &Clock) -> Result<Option<Hardest>> {
    let table = match Distances::new(solver, table_log2, clock) {
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            return check_size(solver).map(|()| None);
        }
        table => table?,
    };
    let par = table.hardest_par();
    Ok(Some(Hardest { board: table.first_with(par), at_least: par.into(), at_most: par.into() }))
}

pub(super) fn by_walk(solver: &Solver, steps: usize, clock: &Clock) -> Result<Hardest> {
    let at_most = par_ceiling(solver);
    let alone = Orbits::default();
    let mut walk = Walk::new(solver, &alone, at_most, clock);
    match walk.run(steps, &mut Random::new(0)) {
        Err(error) if error.kind() != ErrorKind::Stopped => return Err(error),
        _ => {}
    }
    let (board, at_least) = walk.hardest;
    Ok(Hardest { board, at_least, at_most })
}
