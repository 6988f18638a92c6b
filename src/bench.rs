//! What `douse bench` measures: each engine and backend on some boards, with the answers checked.
//!
//! ```
//! use std::time::Duration;
//!
//! let puzzle = douse::Puzzle::lights(3, 3)?;
//! for case in douse::bench::for_puzzle("3x3", &puzzle, 64) {
//!     let nanoseconds = case.measure(Duration::ZERO)?.expect("the answers are right");
//!     println!("{} takes {nanoseconds} ns a board", case.name());
//! }
//! # Ok::<(), douse::Error>(())
//! ```

use std::time::Duration;

use crate::internals::cases;
pub use crate::internals::cases::{boards, show_time};
use crate::{Backend, Engine, Puzzle, Result};

/// A puzzle, some work on it, and a backend.
#[derive(Clone, Debug)]
pub struct Case(cases::Case);

/// The standard cases that this CPU can run.
pub fn standard() -> Vec<Case> {
    cases::all().into_iter().map(Case).collect()
}

/// A case for each engine and backend that can take a puzzle, with up to `most` boards a run.
pub fn for_puzzle(name: &str, puzzle: &Puzzle, most: usize) -> Vec<Case> {
    cases::engines(name, puzzle, most).into_iter().map(Case).collect()
}

impl Case {
    /// `puzzle/method/backend`.
    pub fn name(&self) -> String {
        self.0.name()
    }

    /// The name of the puzzle.
    pub fn puzzle(&self) -> &str {
        &self.0.group
    }

    /// The engine or the stage, in a word.
    pub fn method(&self) -> String {
        self.0.method()
    }

    /// `None` if the work uses no SIMD.
    pub fn backend(&self) -> Option<Backend> {
        self.0.backend
    }

    /// `None` if the work is reading boards, and not solving them.
    pub fn engine(&self) -> Option<Engine> {
        (!self.0.work.is_parse()).then(|| self.0.work.engine())
    }

    /// The best nanoseconds for a board within about `budget`, or `None` if an answer was wrong.
    pub fn measure(&self, budget: Duration) -> Result<Option<f64>> {
        let mut job = self.0.prepare()?;
        let seconds = cases::time(budget, || job.run()).as_secs_f64();
        Ok(job.is_correct().then_some(seconds * 1e9 / self.0.boards as f64))
    }
}
