//! Output: boards and answers as text, JSON, words, pictures, and models for other solvers.
//!
//! A single answer goes through [`Report`]. The pipeline uses the same writers directly, and
//! prepares them once for all the boards of a puzzle.

mod answer;
pub(crate) mod answer_json;
mod board_formatter;
mod boards;
pub(crate) mod counts;
mod draw;
pub(crate) mod explain;
pub mod export;
mod json;
pub(crate) mod outcome;
#[cfg(feature = "picture")]
pub mod picture;
mod snippet;
mod steps;

pub use answer::Report;
