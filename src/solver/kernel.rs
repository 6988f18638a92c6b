//! What the kernel tells beyond one answer: witnesses, quiet patterns and every least solution.

use super::general::grid_width;
use super::{Algebra, Solver};
use crate::algebra::Matrix;
use crate::minimise::Enumerator;
use crate::model::Watch;
use crate::{Answer, Board, Control, Result, Target};

/// The least solutions of a board, from [`Solver::all_solutions`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solutions {
    /// The answer for the board.
    pub answer: Answer,
    /// Distinct solutions with that many presses, least in reading order first. Empty unless the
    /// answer is a minimum.
    pub presses: Vec<Board>,
    /// Whether that is every least solution. If the time ran out, it may not be the first of them.
    pub complete: bool,
}

impl Solver {
    /// Lists up to `limit` of a board's least solutions.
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
        let puzzle = self.puzzle();
        puzzle.check(board)?;
        let watch = Watch::new(control);
        let answer = self.answer(board, &watch)?;
        let Answer::Minimum(solution) = &answer else {
            return Ok(Solutions {
                complete: answer.solution().is_none(),
                answer,
                presses: Vec::new(),
            });
        };

        let kernel = self.kernel(usize::MAX);
        let mut complete = kernel.rows() == self.orders().len();
        let mut presses = Vec::new();
        if kernel.rows() > 0 || *puzzle.target() == Target::Uniform {
            let mut enumerator = Enumerator::new(self.0.cpu, kernel, grid_width(puzzle));
            let mut found = Vec::new();
            for start in puzzle.aims().filter_map(|(_, aim)| self.any_presses(board, &aim)) {
                let (some, all) = enumerator.list(start, solution.count(), limit, &watch);
                found.extend(some);
                complete &= all;
            }
            found.sort_unstable();
            presses.extend(found.iter().map(|presses| Board::from(&presses[..])));
        }
        if presses.is_empty() {
            presses.push(solution.presses());
        }
        complete &= presses.len() <= limit;
        presses.truncate(limit);
        Ok(Solutions { answer, presses, complete })
    }

    pub(crate) fn can_reach(&self, board: &Board, aim: &Board) -> bool {
        match self.algebra() {
            Algebra::Giant(giant) => {
                giant.plus.first_row(&giant.plus.orient(self.puzzle().need(board, aim))).is_some()
            }
            Algebra::General(_) => self.any_presses(board, aim).is_some(),
        }
    }

    /// Some presses that take `board` to `aim`.
    fn any_presses(&self, board: &Board, aim: &Board) -> Option<Vec<u8>> {
        match self.algebra() {
            Algebra::Giant(giant) => {
                let (plus, lit) = (&giant.plus, giant.plus.orient(self.puzzle().need(board, aim)));
                Some(plus.restore(plus.presses(&lit, &plus.first_row(&lit)?)).to_vec())
            }
            Algebra::General(general) => {
                let mut scratch = super::Scratch::default();
                general
                    .solve(self.puzzle(), [board, aim], None, &mut scratch)
                    .map(|_| scratch.presses)
            }
        }
    }

    /// The order of each generator of the kernel. Their product is the solutions a board.
    pub(crate) fn orders(&self) -> Vec<u8> {
        match self.algebra() {
            Algebra::Giant(giant) => vec![2; giant.plus.nullity()],
            Algebra::General(general) => general.chase.orders().collect(),
        }
    }

    /// Generators of the kernel: `most` of them, or as many as there is room for.
    pub(crate) fn kernel(&self, most: usize) -> Matrix {
        match self.algebra() {
            Algebra::Giant(giant) => giant.plus.kernel(most),
            Algebra::General(general) => general.chase.kernel(most),
        }
    }

    pub(super) fn witness(&self, board: &Board) -> Option<Board> {
        let puzzle = self.puzzle();
        let (None, aim) = puzzle.aims().next()? else { return None };
        let need = puzzle.need(board, &aim);
        match self.algebra() {
            Algebra::Giant(giant) => {
                let plus = &giant.plus;
                Some(plus.restore(plus.witness(&plus.orient(need))?))
            }
            Algebra::General(general) => {
                Some(Board::from(&general.chase.witness(&need.to_vec())?[..]))
            }
        }
    }
}
