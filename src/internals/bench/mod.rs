//! What `douse bench` measures: each engine and backend on some boards, with the answers checked.
//!
//! ```
//! use std::time::Duration;
//!
//! let puzzle = douse::Puzzle::lights(3, 3)?;
//! for case in douse::bench::for_puzzle("3x3", &puzzle, 64) {
//!     let timing = case.time(Duration::ZERO)?.expect("the answers are right");
//!     println!("{} takes {} ns a board", case.name(), timing.nanoseconds);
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
pub use crate::internals::cases::{Case, boards, for_puzzle, show_time, standard};
use crate::{Backend, Count, Engine, Puzzle, Result};

impl Case {
    /// The name of the puzzle.
    pub fn puzzle(&self) -> &str {
        &self.group
    }

    /// The puzzle itself.
    pub fn rules(&self) -> &Puzzle {
        &self.puzzle
    }

    /// `None` if the work uses no SIMD.
    pub fn backend(&self) -> Option<Backend> {
        self.backend
    }

    /// `None` if the work is reading boards, and not solving them.
    pub fn engine(&self) -> Option<Engine> {
        (!self.work.is_parse()).then(|| self.work.engine())
    }

    /// The time for a board, measured for about `budget`, or `None` if an answer was wrong.
    pub fn time(&self, budget: Duration) -> Result<Option<Timing>> {
        let mut job = self.prepare()?;
        let timing = Timing::of(budget, || job.run());
        Ok(job.is_correct().then_some(timing.per(self.boards)))
    }

    /// A limit that no method could beat on one core: reading the boards and writing their counts; and for a
    /// method that tries every candidate, one operation on one bit for each. `None` for a search.
    pub fn ceiling(&self, ceilings: &Ceilings) -> Option<Ceiling> {
        let Self { puzzle, work, boards, .. } = self;
        let bytes = match work {
            Work::AllOn(_) => return None,
            Work::Parse | Work::ParseForgiving => {
                cases::text(puzzle, &[puzzle.all_on()]).ok()?.len() as f64
            }
            Work::FromBytes => (puzzle.places() + size_of::<Count>()) as f64,
            _ => {
                puzzle.cells() as f64 * f64::from(puzzle.modulus()).log2() / 8.0
                    + size_of::<Count>() as f64
            }
        };
        let candidates = match (work.engine(), Problem::new(puzzle).class) {
            (Engine::Direct, _) => 0.0,
            (_, Class::Lights { cols, .. }) => 2_f64.powi(cols as i32),
            (Engine::Sweep, _) => 4_f64.powi(puzzle.buttons() as i32),
            _ => 0.0,
        };
        Some(ceilings.for_work(*boards, bytes, candidates))
    }
}
