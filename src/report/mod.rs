//! Answers as JSON and as words.

mod boards;
mod counts;
#[cfg(feature = "picture")]
pub mod picture;

pub use counts::write_counts;
