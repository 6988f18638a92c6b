//! Generates the test inputs of `stress`, `bench` and `generate --judge`, with their right answers.
//!
//! `source.rs` knows what a valid input is, and makes random ones. `edge_cases.rs` and
//! `systematic.rs` make the ones that chance would miss, and `shrink.rs` makes smaller versions of
//! one. For solvers that take many boards at once, `board_stream.rs` makes boards quickly and
//! `boards.rs` solves them.

mod board_stream;
mod boards;
mod edge_cases;
mod shrink;
mod source;
mod systematic;

pub use board_stream::BoardStream;
pub use boards::Boards;
pub use source::{Format, Input, Inputs};
