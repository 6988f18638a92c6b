//! Valid inputs for a judge or a puzzle: edge cases, random ones, and smaller versions of one.

mod edges;
mod shrink;
mod source;

pub use source::{Format, Input, Inputs};
