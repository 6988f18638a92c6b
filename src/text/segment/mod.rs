//! From lines to blocks: what stands above a board, its rows, and the lines that are left out.

pub(crate) mod doubts;
pub(crate) mod heading;
pub(crate) mod lists;
pub(crate) mod scanner;
pub(crate) mod title;
pub(crate) mod units;
