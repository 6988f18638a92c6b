//! Seeded random boards with no particular par: uniform, symmetric or solvable.
//!
//! The order in which random numbers are drawn is part of what a seed means, and must not change.

use std::sync::Arc;

use super::symmetry::{Orbits, Symmetry};
use crate::model::Rules;
use crate::model::random::Random;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle, Result, Target, Turns};

/// Uniformly random boards, without end: repeats and unsolvable ones too.
///
/// A seed gives the same boards on every platform.
pub fn random_boards(puzzle: &Puzzle, seed: u64) -> impl Iterator<Item = Board> + use<> {
    let (places, modulus) = (puzzle.places(), puzzle.modulus());
    let shape = puzzle.0.shape.as_ref().map(Board::to_vec);
    let (cpu, mut random) = (Cpu::best(), Random::new(seed));
    std::iter::repeat_with(move || {
        if modulus == 2 && shape.is_none() {
            return Board::from_words(places, (0..places.div_ceil(64)).map(|_| random.word()));
        }
        let mut values = vec![0; places];
        dispatch!(cpu, _ => random.fill_below(modulus, &mut values));
        if let Some(shape) = &shape {
            values.iter_mut().zip(shape).for_each(|(value, exists)| *value *= exists);
        }
        values.into()
    })
}

/// [`random_boards`] with a symmetry. It fails if the puzzle's outline lacks that symmetry.
pub fn symmetric_boards(
    puzzle: &Puzzle,
    symmetry: Symmetry,
    seed: u64,
) -> Result<impl Iterator<Item = Board> + use<>> {
    let orbits = Orbits::new(puzzle, symmetry)?;
    let representatives: Vec<usize> =
        (0..puzzle.places()).map(|place| orbits.representative(place)).collect();
    let mut values = Vec::new();
    Ok(random_boards(puzzle, seed).map(move |board| {
        board.write_bytes(&mut values);
        let values = &mut values[..];
        // A representative is the first place of its orbit, so it is never overwritten.
        for (place, &representative) in representatives.iter().enumerate() {
            values[place] = values[representative];
        }
        Board::from(&*values)
    }))
}

/// A random board that is solvable: the target after a random number of random presses.
pub fn solvable_board(puzzle: &Puzzle, random: &mut Random) -> Board {
    let aims: Vec<Board> = puzzle.aims().map(|(_, aim)| aim).collect();
    let aim = &aims[random.below(aims.len())];
    if puzzle.has_stops() {
        return unsolved_in_order(puzzle, aim, random);
    }
    let rarity = [1, 1, 2, 4][random.below(4)];
    let mut times = |slot: usize| {
        let pressed = puzzle.has_button(slot) && random.below(rarity) == 0;
        random.below(puzzle.modulus().into()) as u8 * u8::from(pressed)
    };
    let presses = (0..puzzle.slots()).map(&mut times).collect();
    let aim = with_random_free_cells(puzzle, aim, random).into();
    puzzle.apply(&aim, &presses).expect("only buttons are pressed")
}

/// With stops: undoes random legal moves from a solved board.
fn unsolved_in_order(puzzle: &Puzzle, aim: &Board, random: &mut Random) -> Board {
    let mut board = Board::from(with_random_free_cells(puzzle, aim, random));
    let two_way = Puzzle(Arc::new(Rules { turns: Turns::Both, ..Rules::clone(&puzzle.0) }));
    for _ in 0..8 * puzzle.slots() * usize::from(puzzle.modulus()) {
        let amount = if puzzle.turns() == Turns::Up { -1 } else { [-1, 1][random.below(2)] };
        // A move that hits a stop leaves the board as it was.
        let _ = two_way.press_by(&mut board, random.below(puzzle.slots()), amount);
    }
    board
}

/// For each press vector, writes a board that it solves, by undoing the presses from the target.
/// Wherever the target leaves a choice, the choice is random.
pub(super) fn boards_solved_by(
    puzzle: &Puzzle,
    presses: &[u8],
    boards: &mut [u8],
    random: &mut Random,
) -> Result<()> {
    let (modulus, free) = (puzzle.modulus(), puzzle.free_cells());
    let aims = Vec::from_iter(puzzle.aims().map(|(_, aim)| aim.to_vec()));
    for board in boards.chunks_exact_mut(puzzle.places()) {
        let choice = if *puzzle.target() == Target::Uniform { random.below(aims.len()) } else { 0 };
        board.copy_from_slice(&aims[choice]);
        fill_free_cells(board, &free, modulus, random);
    }
    let opposite = |&times: &u8| if times == 0 { 0 } else { modulus - times };
    puzzle.apply_each(boards, &Vec::from_iter(presses.iter().map(opposite)))
}

/// Gives a random value to each of the `free` cells, which are those that the target ignores.
fn fill_free_cells(cells: &mut [u8], free: &[usize], modulus: u8, random: &mut Random) {
    free.iter().for_each(|&place| cells[place] = random.below(modulus.into()) as u8);
}

/// The cells of a board, with a random value in each that the target ignores.
pub(super) fn with_random_free_cells(
    puzzle: &Puzzle,
    board: &Board,
    random: &mut Random,
) -> Vec<u8> {
    let mut cells = board.to_vec();
    fill_free_cells(&mut cells, &puzzle.free_cells(), puzzle.modulus(), random);
    cells
}
