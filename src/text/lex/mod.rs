//! The lexer: from bytes to lines, tokens and brackets. Nothing here depends on the puzzle.

pub(crate) mod brackets;
mod decode;
pub(crate) mod lines;
pub(crate) mod markup;
pub(crate) mod size;
pub(crate) mod tokens;
