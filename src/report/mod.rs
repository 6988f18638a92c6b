//! Boards and answers as text, as JSON, as words and as pictures.

mod answer;
pub(crate) mod answer_json;
mod board_formatter;
mod boards;
pub(crate) mod counts;
mod draw;
pub(crate) mod explain;
pub mod export;
pub(crate) mod json;
#[cfg(feature = "picture")]
pub mod picture;

pub use answer::Report;

pub(crate) use {answer_json as lines, explain as teller};
