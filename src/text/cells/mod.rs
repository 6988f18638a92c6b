//! From tokens to a board: `symbols` says what a cell is, `row` and `nested` parse rows of cells,
//! and `draft` assembles the rows and checks their lengths.

pub(crate) mod draft;
pub(crate) mod nested;
pub(crate) mod row;
pub(crate) mod symbols;
