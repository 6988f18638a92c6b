//! From bytes to lines and tokens. Nothing here knows the puzzle.

pub(crate) mod lines;
pub(crate) mod remarks;
pub(crate) mod size;
