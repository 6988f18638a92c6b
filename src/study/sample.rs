//! Boards to try a solver on.

use super::walk::fill_free_cells;
use crate::random::Random;
use crate::{Board, Puzzle};

/// A random board that is solvable: the target after a random number of random presses.
pub fn solvable_board(puzzle: &Puzzle, random: &mut Random) -> Board {
    let aims: Vec<Board> = puzzle.aims().map(|(_, aim)| aim).collect();
    let aim = &aims[random.below(aims.len())];
    let rarity = [1, 1, 2, 4][random.below(4)];
    let mut times = |slot: usize| {
        let pressed = puzzle.has_button(slot) && random.below(rarity) == 0;
        random.below(puzzle.modulus().into()) as u8 * u8::from(pressed)
    };
    let presses = (0..puzzle.slots()).map(&mut times).collect();
    let aim = fill_free_cells(puzzle, aim.to_vec(), random).into();
    puzzle.apply(&aim, &presses).expect("only buttons are pressed")
}
