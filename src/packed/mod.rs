//! Small puzzles in machine words: the home ground, and the hottest loops.

mod batch;
pub(crate) mod dials;
mod lanes;
pub(crate) mod lights;

pub use batch::Batch;
pub(crate) use batch::Store;
pub(crate) use lanes::{BLOCK, Lanes};
