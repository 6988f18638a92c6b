//! Valid inputs for a judge or a puzzle: edge cases, every par, random ones, and smaller versions of one.

mod board_stream;
mod boards;
mod edge_cases;
mod shrink;
mod source;
mod systematic;

pub use board_stream::BoardStream;
pub use boards::Boards;
pub use source::{Format, Input, Inputs};
