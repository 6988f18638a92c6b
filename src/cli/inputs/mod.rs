//! Valid inputs for a judge or a puzzle: edge cases, every par, random ones, and smaller versions of one.

mod boards;
mod draws;
mod edges;
mod extras;
mod shrink;
mod source;

pub use boards::Boards;
pub use draws::Draws;
pub use source::{Format, Input, Inputs};
