//! From tokens to cells, in the puzzle's own symbols.

pub(crate) mod draft;
pub(crate) mod nested;
pub(crate) mod row;
pub(crate) mod symbols;
