//! The public [`Solver`], which chooses an engine for a puzzle and runs boards through it.
//!
//! Beside the packed engines, there are two for single boards: [`large_lights`] for plain Lights
//! Out of any size, and [`general`] for everything else. [`reducer`] gives both one interface.
//!
//! [`closest`] handles unsolvable boards by decoding them as words of a linear code, with
//! [`coset_leaders`], [`syndromes`] and [`sparse_leader`].

mod batch;
mod batches;
mod bulk;
mod cache;
mod closest;
mod coset_leaders;
mod engines;
mod general;
mod home;
mod large_lights;
mod options;
mod prepared;
mod reducer;
mod small_wiring;
mod solution_count;
mod solutions;
mod sparse_leader;
mod syndromes;
#[cfg(test)]
mod tests;

pub use batch::Batch;
pub use cache::Solvers;
pub use options::{Engine, Options};
pub use prepared::Solver;
pub use small_wiring::count_in_words;
pub(crate) use solution_count::SolutionCount;
pub use solutions::Solutions;
