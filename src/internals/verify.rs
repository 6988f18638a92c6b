//! The check of one answer, from the model alone.

use crate::{Answer, Board, Count, Puzzle, Target};

/// Replays an answer's presses, or checks its witness against every button.
pub fn verify(puzzle: &Puzzle, board: &Board, answer: &Answer) -> Result<(), &'static str> {
    let ensure = |holds: bool, fault: &'static str| if holds { Ok(()) } else { Err(fault) };
    let Answer::Unsolvable(witness) = answer else {
        let solution = answer.solution().ok_or("no solution")?;
        let (presses, modulus) = (solution.presses(), puzzle.modulus());
        let end = puzzle.apply(board, &presses).map_err(|_| "a press has no button")?;
        let left = answer.left().and_then(Count::presses).unwrap_or(0);
        let wrong = puzzle.wrong_cells(&end.to_vec(), solution.target());
        ensure(wrong.len() as u64 == left, "the presses miss the target")?;
        ensure(
            solution.target().is_some() == (*puzzle.target() == Target::Uniform),
            "wrong uniform value",
        )?;
        ensure(
            puzzle.moves(&presses) == solution.count() && presses.ceiling() < modulus,
            "wrong count",
        )?;
        ensure(puzzle.cost(&presses) == solution.cost(), "wrong cost")?;
        return ensure(solution.lower_bound() <= solution.cost(), "the bounds cross");
    };
    let Some(weights) = witness.weights() else {
        return ensure(*puzzle.target() == Target::Uniform, "no witness");
    };
    ensure(
        puzzle.free_cells().iter().all(|&cell| weights.at(cell) == 0),
        "the witness weighs a free cell",
    )?;
    let modulus = u64::from(puzzle.modulus());
    for slot in (0..puzzle.slots()).filter(|&slot| puzzle.has_button(slot)) {
        let mut change = 0;
        puzzle.for_each_reached(slot, |cell, steps| {
            change += u64::from(steps) * u64::from(weights.at(cell))
        });
        ensure(change % modulus == 0, "a press changes the witness's sum")?;
    }
    let sum = |board: &Board| {
        board.iter().zip(weights.iter()).map(|(a, b)| u64::from(a) * u64::from(b)).sum::<u64>()
    };
    ensure(
        sum(board) % modulus != sum(&puzzle.solved_board()) % modulus,
        "the witness's sums agree",
    )
}
