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

mod ceilings;
mod timing;

use std::time::Duration;

pub use self::ceilings::{Ceiling, Ceilings};
pub use self::timing::Timing;
use crate::general::problem::{Class, Problem};
use crate::internals::cases::{self, Work};
pub use crate::internals::cases::{boards, show_time};
use crate::{Backend, Count, Engine, Puzzle, Result};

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

    /// The puzzle itself.
    pub fn rules(&self) -> &Puzzle {
        &self.0.puzzle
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
        Ok(self.time(budget)?.map(|timing| timing.nanoseconds))
    }

    /// [`Self::measure`], with the spread.
    pub fn time(&self, budget: Duration) -> Result<Option<Timing>> {
        let mut job = self.0.prepare()?;
        let timing = Timing::of(budget, || job.run());
        Ok(job.is_correct().then_some(timing.per(self.0.boards)))
    }

    /// The limit that binds this work on one core. `None` for a search, whose work has no simple floor.
    pub fn ceiling(&self, ceilings: &Ceilings) -> Option<Ceiling> {
        /// The fewest operations on a row that chase it, on any backend.
        const CHASE_STEP: usize = 5;
        let cases::Case { puzzle, work, boards, .. } = &self.0;
        let tries_all = matches!(work, Work::Batch(Engine::Naive | Engine::Sweep));
        let bits = match (work, Problem::new(puzzle).class) {
            (Work::AllOn(_), _) => return None,
            (Work::Parse | Work::ParseForgiving, _) => {
                let text = cases::text(puzzle, &[puzzle.all_on()]).ok()?;
                return Some(ceilings.for_reading(*boards, text.len() as f64));
            }
            // A batch chases twice, and a sweep once from each first row.
            (_, Class::Lights { rows, cols }) => {
                (if tries_all { 1 << cols } else { 2 }) * rows * 16 * CHASE_STEP
            }
            // A sweep has a bit for each way to press, and tests two dials at a time.
            (_, Class::Dials) if *work == Work::Batch(Engine::Sweep) => {
                4_usize.pow(puzzle.buttons() as u32) * puzzle.places().div_ceil(2)
            }
            _ => 0,
        };
        let packed = puzzle.cells() as f64 * f64::from(puzzle.modulus()).log2() / 8.0;
        Some(ceilings.for_work(*boards, packed + size_of::<Count>() as f64, bits as f64))
    }
}
