//! Lists the solutions of a board, cheapest first. They are one solution plus each quiet pattern,
//! so this finds the minimum and then has the minimiser enumerate that coset.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::prepared::Solver;
use crate::general::minimise::{Enumerator, Hints};
use crate::model::{Bounds, Clock, Lazy, Presses, fail};
use crate::{Answer, Board, Control, Result, Solution};

/// Solutions are listed only for puzzles with at most this many buttons.
const MAX_SLOTS: usize = 1 << 28;
/// The memory limit of a list, in bytes.
const MAX_BYTES: usize = 1 << 28;
/// The bytes that a listed solution takes, beyond one for each button.
const OVERHEAD: usize = 128;

/// The least solutions of a board, from [`Solver::all_solutions`]; or those from [`Solver::every_solution`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solutions {
    /// The answer for the board.
    pub answer: Answer,
    /// Distinct solutions, cheapest first, and in reading order among equals. Empty unless the answer is a
    /// minimum.
    pub presses: Vec<Board>,
    /// Whether that is all that were asked for. If the time ran out, it may not be the first of them.
    pub complete: bool,
    pub(crate) only_least: bool,
}

impl Solutions {
    /// The answer, with the first of the list as its presses.
    pub fn into_first(mut self) -> Answer {
        if let (Answer::Minimum(solution), Some(first)) =
            (&mut self.answer, self.presses.into_iter().next())
        {
            solution.presses = Presses::Deferred(Arc::new(move || first.clone()));
        }
        self.answer
    }
}

impl Solver {
    /// Lists up to `limit` of a board's least solutions, and no more than fit in 256 MiB. It takes up
    /// to 2^28 buttons.
    ///
    /// ```
    /// use douse::{Control, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::lights(5, 5)?;
    /// let all = Solver::new(&puzzle)?.all_solutions(&puzzle.all_on(), 10, &Control::new())?;
    /// assert_eq!((all.presses.len(), all.complete), (4, true));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn all_solutions(
        &self,
        board: &Board,
        limit: usize,
        control: &Control,
    ) -> Result<Solutions> {
        self.solutions(board, true, limit, control)
    }

    /// Like [`Self::all_solutions`], but goes on past the least ones.
    ///
    /// ```
    /// use douse::{Control, Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::lights(4, 4)?;
    /// let all = Solver::new(&puzzle)?.every_solution(&puzzle.all_on(), 3, &Control::new())?;
    /// assert_eq!(Vec::from_iter(all.presses.iter().map(|presses| puzzle.moves(presses))), [4, 4, 6]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn every_solution(
        &self,
        board: &Board,
        limit: usize,
        control: &Control,
    ) -> Result<Solutions> {
        self.solutions(board, false, limit, control)
    }

    fn solutions(
        &self,
        board: &Board,
        only_least: bool,
        limit: usize,
        control: &Control,
    ) -> Result<Solutions> {
        self.puzzle().check(board)?;
        self.puzzle().refuse_stops("listing solutions")?;
        let slots = self.puzzle().slots();
        if slots > MAX_SLOTS {
            fail!(
                TooLarge,
                "solutions are listed for up to {MAX_SLOTS} buttons, and this has {slots}"
            );
        }
        let limit = limit.min((MAX_BYTES / (slots + OVERHEAD)).max(1));
        let clock = Clock::new(control);
        let answer = self.answer(board, &clock)?;
        let (mut presses, mut complete) = match &answer {
            Answer::Minimum(least) => self.list(board, least, only_least, limit, &clock)?,
            Answer::Bound(_) => (Vec::new(), false),
            Answer::Unsolvable(_) => (Vec::new(), true),
        };
        complete &= presses.len() <= limit;
        presses.truncate(limit);
        Ok(Solutions { answer, presses, complete, only_least })
    }

    /// Lists solutions of a board whose minimum `least` is proved. Returns at least one, and
    /// whether the list is complete.
    fn list(
        &self,
        board: &Board,
        least: &Solution,
        only_least: bool,
        limit: usize,
        clock: &Clock,
    ) -> Result<(Vec<Board>, bool)> {
        let problem = self.problem();
        let reducer = self.reducer();
        let kernel = reducer.kernel(usize::MAX);
        let mut complete = kernel.rows() == reducer.orders().len();
        if kernel.rows() == 0 && !problem.has_choice_of_aims {
            return Ok((vec![least.presses()], complete));
        }

        let hints = Hints::new(problem, self.policy(), reducer.orders());
        let enumerator =
            Enumerator::new(self.cpu(), self.policy(), kernel, &problem.cost_model, hints);
        let costs = least.cost()..=if only_least { least.cost() } else { u64::MAX };
        let mut found = Vec::new();
        clock.watch(|watch| {
            // The minimum is already proved, so the observer is told of it, and not of the
            // enumeration's own progress.
            let settled = Bounds::exact(least.cost());
            let tell = |_, _: Lazy<Vec<u8>>| watch.tell(settled, &|| least.presses());
            for (_, aim) in problem.aims() {
                let Some(start) = reducer.any_presses(problem, board, &aim) else { continue };
                let watch = watch.relay(&tell);
                let full = found.len() + limit;
                complete &= enumerator.list(
                    start.to_vec(),
                    costs.clone(),
                    limit,
                    &watch,
                    &mut |presses| {
                        if found.len() == full {
                            return ControlFlow::Break(());
                        }
                        found.push((problem.cost_model.total(&presses), presses));
                        ControlFlow::Continue(())
                    },
                )?;
                // Merge the lists of the aims, and keep the `limit` cheapest.
                found.sort_unstable();
                complete &= found.len() <= limit;
                found.truncate(limit);
            }
            Ok::<_, crate::Error>(())
        })?;
        if found.first().is_none_or(|(cost, _)| *cost > least.cost()) {
            return Ok((vec![least.presses()], complete));
        }
        Ok((found.into_iter().map(|(_, presses)| presses.into()).collect(), complete))
    }
}
