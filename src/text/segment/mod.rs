//! From lines to blocks: what stands above a board, its rows, and the lines that are left out.

mod heading;
mod labelled;
mod lists;
pub(crate) mod scanner;
pub(crate) mod table;
pub(crate) mod units;
