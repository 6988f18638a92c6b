//! A least-recently-used cache of prepared solvers, for a stream of boards whose puzzle changes.

use super::options::Options;
use super::prepared::Solver;
use crate::{Control, Puzzle, Result};

/// Puzzles with up to this many places and buttons are cheap to keep prepared.
const MAX_SMALL_SIZE: usize = 1024;
/// The most solvers that are kept.
const CAPACITY: usize = 64;

/// The solvers of the last few puzzles met. Of the large ones, it keeps only the latest.
///
/// ```
/// use douse::text::{Reader, Settings};
///
/// let mut solvers = douse::Solvers::default();
/// for entry in Reader::new(&b"11/10\n010/111/010\n01/11\n"[..], &Settings::new())? {
///     let entry = entry?;
///     assert_eq!(solvers.get(&entry.puzzle)?.solve(&entry.board)?.minimum(), Some(1));
/// }
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Solvers {
    options: Options,
    /// The most recently used is first.
    kept: Vec<Solver>,
}

impl Solvers {
    /// No solvers yet. Each will be prepared with these options.
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), kept: Vec::new() }
    }

    /// The solver of a puzzle, which is prepared unless it was kept.
    pub fn get(&mut self, puzzle: &Puzzle) -> Result<&Solver> {
        self.get_with(puzzle, &Control::new())
    }

    /// Like [`Self::get`], under a time limit or a cancellation flag, as for [`Solver::prepare`].
    pub fn get_with(&mut self, puzzle: &Puzzle, control: &Control) -> Result<&Solver> {
        if let Some(at) = self.kept.iter().position(|solver| solver.puzzle() == puzzle) {
            self.kept[..=at].rotate_right(1);
        } else {
            let is_small =
                |puzzle: &Puzzle| puzzle.places().max(puzzle.buttons()) <= MAX_SMALL_SIZE;
            self.kept.retain(|solver| is_small(solver.puzzle()));
            self.kept.truncate(CAPACITY - 1);
            self.kept.insert(0, Solver::prepare(puzzle, &self.options, control)?);
        }
        Ok(&self.kept[0])
    }
}
