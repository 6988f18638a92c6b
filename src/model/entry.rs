//! [`Entry`], one record of an input or of a level pack: a board with its puzzle, and any name, par
//! or solution that came with it.

use crate::{Board, Puzzle, Run};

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
    /// The solution that the input claims, for a puzzle with no stops.
    pub presses: Option<Board>,
    /// With stops, the solution that it claims, in order.
    pub moves: Option<Vec<Run>>,
    /// With stops, the net amount that it claims for each button.
    pub net_presses: Option<Vec<i64>>,
    /// For a wiring whose board was typed as a rectangle, its width. It only affects drawing.
    pub columns: Option<usize>,
    /// The line on which it starts, from 1. It is 0 if it was not read from text.
    pub line: u64,
}

impl Entry {
    /// A board with no name and no claims.
    pub fn new(puzzle: Puzzle, board: Board) -> Self {
        Self {
            puzzle,
            board,
            name: None,
            par: None,
            presses: None,
            moves: None,
            net_presses: None,
            columns: None,
            line: 0,
        }
    }
}
