//! Long searches that can be stopped, resumed, and divided among machines.
//!
//! A [`Search`] holds a puzzle and a board, the best solution so far, and a record of the work
//! done. It can be stopped, written out, read back and continued on any backend with any number of
//! threads, and it ends with the same answer as one uninterrupted run. A [`Checkpoint`] keeps a
//! search in a file. A search may be one [`Shard`] of several, whose results a [`Merge`] combines.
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
