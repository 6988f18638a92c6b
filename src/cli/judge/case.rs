//! One test case of a judge's input: a board, with its puzzle and whatever else the format carries.

use crate::{Board, Puzzle};

#[derive(Clone)]
pub struct Case {
    pub puzzle: Puzzle,
    pub board: Board,
    pub name: Option<String>,
    /// The counter values to reach, for a judge that asks about them. Otherwise it is empty.
    pub counters: Vec<u32>,
}

impl Case {
    pub fn new(puzzle: &Puzzle, board: Board) -> Self {
        Self { puzzle: puzzle.clone(), board, name: None, counters: Vec::new() }
    }
}
