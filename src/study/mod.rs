//! For people who make and study puzzles: what a puzzle allows, how hard it gets, levels of an
//! exact par, and a check for level packs.

mod analyze;
mod ceiling;
mod check;
mod distances;
mod generate;
mod magnitude;
#[cfg(feature = "tools")]
pub(crate) mod sample;
mod walk;

pub use analyze::{Analysis, analyze, quiet_patterns};
pub use check::{Verdict, check};
pub use distances::{Distribution, distribution, distribution_with};
pub use generate::{Levels, levels, random_boards};
pub use magnitude::Magnitude;
