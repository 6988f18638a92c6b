//! The edge cases, on which programs most often go wrong: solved boards, extreme boards, and boards
//! that are one step from solved.

use std::collections::HashSet;

use anyhow::Result;

use super::source::{Input, Inputs, MAX_PRESSES, counter_case, pressed, with_cell};
use crate::cli::judge::Case;
use crate::study::{Random, hard_board};
use crate::{Puzzle, study};

/// Picks the sizes that are most likely to expose a bug: the smallest, the largest, two squares
/// with quiet patterns, and two single rows or columns.
fn edge_sizes(puzzles: &[Puzzle]) -> Vec<&Puzzle> {
    let is_square = |puzzle: &&Puzzle| puzzle.rows().len() == puzzle.columns();
    let is_strip = |puzzle: &&Puzzle| puzzle.rows().len() == 1 || puzzle.columns() == 1;
    // With quiet patterns, the first solution that a program finds may not be the shortest.
    let has_kernel =
        |puzzle: &&Puzzle| study::analyze(puzzle).is_ok_and(|found| found.basis_size > 0);

    let ends = puzzles.first().into_iter().chain(puzzles.last());
    let squares = puzzles.iter().filter(is_square).filter(has_kernel).take(2);
    let strips = puzzles.iter().rev().filter(is_strip).take(2);
    ends.chain(squares).chain(strips).collect()
}

/// The board that is solved by turning each button by some amount.
fn case_solved_by(puzzle: &Puzzle, amount: impl Fn(usize) -> u8) -> Case {
    let undoing = |slot: usize| (puzzle.modulus() - amount(slot)) % puzzle.modulus();
    Case::new(puzzle, pressed(puzzle, &puzzle.solved_board(), undoing))
}

impl Inputs {
    /// The cases that a program always gets, however slow it is: the edge cases and 20 random ones.
    pub fn required_cases(&self, random: &mut Random) -> Result<Vec<Input>> {
        const RANDOM_CASES: usize = 20;
        let mut inputs = self.edge_cases(random)?;
        for _ in 0..RANDOM_CASES {
            inputs.push(self.random(random)?);
        }
        Ok(inputs)
    }

    /// The distinct edge cases, in order: a solved board, the extremes of each chosen size, and
    /// then the nearly solved boards of each.
    pub fn edge_cases(&self, random: &mut Random) -> Result<Vec<Input>> {
        let puzzles = self.puzzles(random)?;
        let puzzles = edge_sizes(&puzzles);
        let mut cases = vec![self.solved(puzzles[0])];
        for puzzle in &puzzles {
            cases.extend(self.extremes(puzzle)?);
        }
        cases.extend(puzzles.iter().flat_map(|puzzle| self.nearly_solved(puzzle)));

        let mut seen = HashSet::new();
        let inputs = cases.into_iter().filter(|case| self.allows(case)).map(|case| vec![case]);
        Ok(inputs.filter(|input| seen.insert(self.text(input))).collect())
    }

    pub fn solved(&self, puzzle: &Puzzle) -> Case {
        if self.has_counters() {
            counter_case(puzzle, |_| 0)
        } else {
            case_solved_by(puzzle, |_| 0)
        }
    }

    /// The boards that need every button once and every button as often as possible, a hardest
    /// board, and the all-on board.
    fn extremes(&self, puzzle: &Puzzle) -> Result<Vec<Case>> {
        if self.has_counters() {
            return Ok([1, MAX_PRESSES].map(|times| counter_case(puzzle, |_| times)).into());
        }
        let costliest =
            (1..puzzle.modulus()).max_by_key(|&amount| puzzle.moves(&vec![amount].into()));
        let hardest = hard_board(&self.solver(puzzle)?, &self.control)?;
        Ok(vec![
            case_solved_by(puzzle, |_| 1),
            case_solved_by(puzzle, |_| costliest.unwrap_or(1)),
            Case::new(puzzle, hardest),
            Case::new(puzzle, puzzle.all_on()),
        ])
    }

    /// The solved board, and those that are one button or one corner from it.
    fn nearly_solved(&self, puzzle: &Puzzle) -> Vec<Case> {
        let last = puzzle.slots() - 1;
        let slots = [0, last / 2, last];
        let mut cases = vec![self.solved(puzzle)];
        if self.has_counters() {
            cases.extend(slots.map(|only| counter_case(puzzle, |slot| u32::from(slot == only))));
            return cases;
        }
        for amount in [1, puzzle.modulus() / 2, puzzle.modulus() - 1] {
            cases.extend(
                slots.map(|only| case_solved_by(puzzle, |slot| amount * u8::from(slot == only))),
            );
        }
        let aim = puzzle.solved_board();
        for corner in [0, puzzle.places() - 1].into_iter().filter(|&place| puzzle.has_cell(place)) {
            cases.push(Case::new(
                puzzle,
                with_cell(&aim, corner, u8::from(aim.get(corner) == Some(0))),
            ));
        }
        cases
    }
}
