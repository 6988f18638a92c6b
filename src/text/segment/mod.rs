//! From lines to blocks: what stands above a board, its rows, and the lines that are left out.

mod above;
mod heading;
mod lists;
pub(crate) mod scanner;
pub(crate) mod table;
mod title;
pub(crate) mod units;
