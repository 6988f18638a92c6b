//! Finds the fewest presses that solve a toggle puzzle, and proves it.
//!
//! ```
//! use douse::{Puzzle, Solver};
//!
//! let puzzle = Puzzle::lights(3, 3)?;
//! let answer = Solver::new(&puzzle)?.solve(&puzzle.parse("010/111/010")?)?;
//! assert_eq!(answer.minimum(), Some(1));
//! # Ok::<(), douse::Error>(())
//! ```
//!
//! - A [`Puzzle`] is the rules: any size, rule, shape, modulus and target, from a
//!   [`PuzzleBuilder`].
//! - A [`Solver`] prepares it once, and picks the engine and the SIMD [`Backend`].
//! - It solves one [`Board`] into an [`Answer`], or a [`Batch`] of them into [`Count`]s.
//! - A [`Control`] limits, cancels and observes a long search.
//! - A [`Pipeline`] answers a stream of boards at about the speed of reading it.
//! - A [`Report`] tells an answer in words or as JSON.
//! - [`search`] saves a long search and spreads it over machines, and [`export`] hands it to another solver.
//! - [`text`] reads boards as people type them, and [`study`] analyses puzzles and makes levels.
//!
//! Outside `cli`, the library never prints and never exits.
//!
//! # Features
//!
//! - `cli` (default): the `douse` command, the `cli` module that runs it, and the `bench` module of
//!   what it measures. Set `default-features = false` to build without them.
//! - `picture`: the `picture` module, which draws SVG and PNG.

mod dials;
mod general;
mod lights;
mod model;
mod naive;
mod report;
mod simd;
mod solver;
mod stops;
mod stream;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod internals;
pub mod search;
pub mod study;
pub mod text;

#[cfg(feature = "cli")]
#[doc(inline)]
pub use internals::bench;
pub use model::{
    Answer, Board, Control, Count, Entry, Error, ErrorKind, Estimate, Message, Obstacle, Preset,
    Progress, Puzzle, PuzzleBuilder, Result, Rule, Run, Solution, Spelling, Target, Turns, Wiring,
    Witness,
};
#[cfg(feature = "picture")]
pub use report::picture;
pub use report::{Report, export};
pub use search::file::replace_file;
pub use simd::Backend;
pub use simd::threads::on_threads;
pub use solver::{Batch, Engine, Options, Solutions, Solver, Solvers, count_in_words};
pub use stream::{Pipeline, Printing};
