//! A long search for one board that adds up over runs and machines.
//!
//! A [`Search`] holds a question, the best solution so far and the work that is done. It can be stopped, written out, read
//! back and run on, under any backend and any threads, and ends with the answer of one long run. A [`Checkpoint`] keeps one
//! in a file. A search may be one [`Shard`] of several, which a [`Merge`] puts together.
//!
//! ```
//! use douse::search::{Merge, Search, Shard};
//! use douse::{Control, Entry, Puzzle, Solver};
//!
//! let puzzle = Puzzle::lights(39, 39)?;
//! let (solver, question) = (Solver::new(&puzzle)?, Entry::new(puzzle.clone(), puzzle.all_on()));
//! let mut merge = Merge::new();
//! for number in 1..=3 {
//!     let mut part = Search::new(&question, Shard::new(number, 3)?)?;
//!     part.run(&solver, &Control::new(), |_| Ok(()))?;
//!     merge.add(part)?;
//! }
//! assert_eq!(merge.answer(&solver, &Control::new())?.minimum(), Some(561));
//! # Ok::<(), douse::Error>(())
//! ```

mod checkpoint;
pub(crate) mod file;
mod format;
mod known;
mod merge;
mod run;
#[cfg(all(test, feature = "oracles"))]
mod tests;

pub use checkpoint::Checkpoint;
pub use merge::Merge;
pub use run::Search;

pub use crate::model::Shard;
