//! Boards and answers as text, as JSON, as words and as pictures.

mod boards;
pub(crate) mod counts;
mod draw;
pub mod export;
pub(crate) mod json;
pub(crate) mod lines;
#[cfg(feature = "picture")]
pub mod picture;
mod printer;
pub(crate) mod teller;
mod words;

pub use words::Report;
