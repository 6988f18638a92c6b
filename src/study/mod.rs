//! Tools for people who make and study puzzles.
//!
//! - What a puzzle allows: [`analyze()`] and [`quiet_patterns`].
//! - How hard it gets: [`distribution`], [`hardest()`] and [`remoteness`].
//! - Levels of an exact par, and a check for them: [`levels()`] and [`check()`].
//! - Boards in bulk: [`random_boards()`], [`fill_solvable`] and [`fill_by_par`].
//! - Canonical forms under symmetry: [`Images`].
//! - Counters that never wrap: [`count_up`].

mod analyze;
mod check;
mod counters;
mod covering_radius;
mod datasets;
mod distance_to_solvable;
mod hardest;
mod images;
mod ladder;
mod level_source;
mod levels;
mod magnitude;
mod par_bounds;
mod par_table;
mod pools;
mod ramp;
mod random_boards;
mod symmetry;
mod tabu_search;

#[cfg(feature = "tools")]
pub(crate) use analyze::analyze_with;
pub use analyze::{Analysis, analyze, quiet_patterns};
pub(crate) use check::verdict;
pub use check::{Verdict, check};
pub use counters::count_up;
pub use datasets::{fill_by_par, fill_solvable};
pub use distance_to_solvable::{Remoteness, remoteness};
pub use hardest::{Hardest, hard_board, hardest};
pub use images::Images;
pub use levels::{LevelOptions, Levels, levels, levels_with};
pub use magnitude::Magnitude;
pub use par_table::{Distribution, distribution, distribution_with};
pub use random_boards::{random_boards, solvable_board, symmetric_boards};
pub use symmetry::Symmetry;

pub use crate::model::random::Random;
