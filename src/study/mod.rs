//! For people who make and study puzzles: what a puzzle allows, how hard it gets, levels of an
//! exact par, and a check for level packs.

mod analyze;
mod ceiling;
mod check;
mod counters;
mod covering;
mod data;
mod distances;
mod generate;
mod hardest;
mod images;
mod ladder;
mod magnitude;
mod pools;
mod ramp;
mod remoteness;
mod sample;
mod source;
mod symmetry;
mod walk;

#[cfg(feature = "tools")]
pub(crate) use analyze::analyze_with;
pub use analyze::{Analysis, analyze, quiet_patterns};
pub(crate) use check::verdict;
pub use check::{Verdict, check};
pub use counters::count_up;
pub use data::{fill_by_par, fill_solvable};
pub use distances::{Distribution, distribution, distribution_with};
pub use generate::{LevelOptions, Levels, levels, levels_with, random_boards, symmetric_boards};
pub use hardest::{Hardest, hardest};
pub use images::Images;
pub use magnitude::Magnitude;
pub use remoteness::{Remoteness, remoteness};
pub use sample::{hard_board, solvable_board};
pub use symmetry::Symmetry;

pub use crate::model::random::Random;
