//! From lines to blocks: what stands above a board, its rows, and the lines that are left out.

pub(crate) mod classify;
mod heading;
mod lists;
pub(crate) mod scanner;
mod unlabel;
