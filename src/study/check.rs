//! Checks a level from a pack: that it is solvable, and that the par and the presses which it
//! states are true.

use crate::model::Entry;
use crate::{Control, Count, Result, Run, Solution, Solver};

/// What [`check`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is solvable, its minimum is proved, and whatever it claims is true.
    Sound,
    /// It has no solution.
    Unsolvable,
    /// The stated par is provably not its minimum.
    WrongPar,
    /// The stated presses or moves do not solve it, or do not add up to the stated par.
    WrongPresses,
    /// Nothing was found wrong, but the search ended without a proof.
    Unproved,
}

impl Verdict {
    /// Its `check` in JSON: `ok`, `unsolvable`, `wrong_par`, `wrong_presses` or `unproved`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sound => "ok",
            Self::Unsolvable => "unsolvable",
            Self::WrongPar => "wrong_par",
            Self::WrongPresses => "wrong_presses",
            Self::Unproved => "unproved",
        }
    }
}

/// Solves a level with a solver for its puzzle, and compares its par and presses, if it has any. If
/// the puzzle has costs, a par is a cost.
///
/// ```
/// use douse::study::{Verdict, check};
/// use douse::{Control, Puzzle, Solver, text::Entry};
///
/// let puzzle = Puzzle::lights(5, 5)?;
/// let mut level = Entry::new(puzzle.clone(), puzzle.all_on());
/// level.par = Some(14);
/// let (verdict, count) = check(&Solver::new(&puzzle)?, &level, &Control::new())?;
/// assert_eq!((verdict, count.minimum()), (Verdict::WrongPar, Some(15)));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn check(solver: &Solver, level: &Entry, control: &Control) -> Result<(Verdict, Count)> {
    if *solver.puzzle() != level.puzzle {
        crate::model::fail!(Invalid, "the level belongs to another puzzle than the solver");
    }
    let answer = solver.solve_with(&level.board, control)?;
    let lower = answer.solution().map_or(0, Solution::lower_bound);
    Ok((verdict(level, answer.count(), lower), answer.count()))
}

/// Judges a level whose board has been solved to `count`. If that is only an upper bound, `lower`
/// is the lower bound that was proved.
pub(crate) fn verdict(level: &Entry, count: Count, lower: u64) -> Verdict {
    let Some(best) = count.presses() else { return Verdict::Unsolvable };
    let solves = |presses: &crate::Board| {
        let reached =
            level.puzzle.apply(&level.board, presses).is_ok_and(|end| level.puzzle.is_solved(&end));
        reached && level.par.is_none_or(|par| par == level.puzzle.cost(presses))
    };
    let solves_in_order = |runs: &Vec<Run>| {
        let puzzle = &level.puzzle;
        puzzle.replay(&level.board, runs).is_ok_and(|end| puzzle.is_solved(&end))
            && level.par.is_none_or(|par| par == puzzle.cost_of_runs(runs))
            && level.net_presses.as_ref().is_none_or(|net| *net == puzzle.net_presses(runs))
    };
    if level.par.is_some_and(|par| !(count.minimum().unwrap_or(lower)..=best).contains(&par)) {
        Verdict::WrongPar
    } else if !level.presses.as_ref().is_none_or(solves)
        || !level.moves.as_ref().is_none_or(solves_in_order)
    {
        Verdict::WrongPresses
    } else if count.is_bound() {
        Verdict::Unproved
    } else {
        Verdict::Sound
    }
}
