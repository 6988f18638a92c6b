//! One question of a judge's input.

use crate::{Board, Puzzle};

#[derive(Clone)]
pub struct Case {
    pub puzzle: Puzzle,
    pub board: Board,
    pub name: Option<String>,
    /// A machine's counters, for a judge that asks about them. Otherwise there are none.
    pub counters: Vec<u32>,
}

impl Case {
    pub fn new(puzzle: &Puzzle, board: Board) -> Self {
        Self { puzzle: puzzle.clone(), board, name: None, counters: Vec::new() }
    }
}
