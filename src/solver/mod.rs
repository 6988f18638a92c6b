//! The one place that chooses an engine.

mod batch;
mod batches;
mod bulk;
mod cache;
mod census;
mod closest;
mod engines;
mod general;
mod giant;
mod mendings;
mod options;
mod prepared;
mod reducer;
mod slack;
mod solutions;
mod sums;
#[cfg(test)]
mod tests;
mod word;

pub use batch::Batch;
pub(crate) use batch::Store;
pub use cache::Solvers;
pub(crate) use census::Census;
pub use options::{Engine, Options};
pub use prepared::Solver;
pub use solutions::Solutions;
pub use word::count_in_words;
