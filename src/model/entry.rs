//! [`Entry`], one record of an input or of a level pack: a board with its puzzle, and any name, par
//! or solution that came with it.

use crate::{Board, Puzzle};

/// A board, and what came with it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The puzzle, from the settings and from the board's own size, holes or JSON keys.
    pub puzzle: Puzzle,
    /// The board.
    pub board: Board,
    /// Its title or name.
    pub name: Option<String>,
    /// The minimum that the input claims.
    pub par: Option<u64>,
    /// The solution that the input claims.
    pub presses: Option<Board>,
    /// For a wiring whose board was typed as a rectangle, its width. It only affects drawing.
    pub columns: Option<usize>,
    /// The line on which it starts, from 1. It is 0 if it was not read from text.
    pub line: u64,
}

impl Entry {
    /// A board with no name and no claims.
    pub fn new(puzzle: Puzzle, board: Board) -> Self {
        Self { puzzle, board, name: None, par: None, presses: None, columns: None, line: 0 }
    }
}
