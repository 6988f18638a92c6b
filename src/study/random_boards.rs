//! Boards to try a solver on.

use super::analyze::analyze_with;
use super::hardest::{by_table, by_walk};
use super::pools::TABLE_LOG2;
use super::tabu_search::fill_free_cells;
use crate::model::Clock;
use crate::model::random::Random;
use crate::{Board, Control, Puzzle, Result, Solver, Target};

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

/// A hardest board, or as hard a one as a short search finds. Sizes alone set its effort, so it is
/// the same on every machine. `control` applies only where one board may take long.
///
/// Hard means many moves, whatever they cost.
pub fn hard_board(solver: &Solver, control: &Control) -> Result<Board> {
    const SOLVES: usize = 1 << 14;
    if solver.puzzle().costs().is_some() {
        return hard_board(&Solver::new(&solver.puzzle().with_costs(None))?, control);
    }
    let slots = solver.puzzle().slots();
    let is_quick = slots <= 1024 && analyze_with(solver).solutions_per_board.log2() <= 12.0;
    let (steps, control) = if is_quick { (SOLVES / slots, &Control::new()) } else { (0, control) };
    // Seeded test files hold this board, so it stays what the table or the walk finds.
    let clock = Clock::new(control);
    Ok(by_table(solver, TABLE_LOG2, &clock)?
        .map_or_else(|| by_walk(solver, steps, &clock), Ok)?
        .board)
}

/// Writes the boards that some presses solve. Wherever the target leaves a choice, it is random.
pub(super) fn solved_by(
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
        free.iter().for_each(|&place| board[place] = random.below(modulus.into()) as u8);
    }
    let opposite = |&times: &u8| if times == 0 { 0 } else { modulus - times };
    puzzle.apply_each(boards, &Vec::from_iter(presses.iter().map(opposite)))
}
