//! The inputs on which programs most often go wrong.

use std::collections::HashSet;

use anyhow::Result;

use super::source::{Input, Inputs, MOST_PRESSES, counting, pressed, with_cell};
use crate::cli::judge::Case;
use crate::study::Random;
use crate::study::hard_board;
use crate::{Puzzle, study};

/// The smallest puzzle and the largest, then those of odd shapes or with quiet patterns.
fn telling(puzzles: &[Puzzle]) -> Vec<&Puzzle> {
    let is_square = |puzzle: &&Puzzle| puzzle.rows().len() == puzzle.columns();
    let is_strip = |puzzle: &&Puzzle| puzzle.rows().len() == 1 || puzzle.columns() == 1;
    // With quiet patterns, a first solution is not the shortest.
    let has_kernel =
        |puzzle: &&Puzzle| study::analyze(puzzle).is_ok_and(|found| found.basis_size > 0);

    let ends = puzzles.first().into_iter().chain(puzzles.last());
    let squares = puzzles.iter().filter(is_square).filter(has_kernel).take(2);
    let strips = puzzles.iter().rev().filter(is_strip).take(2);
    ends.chain(squares).chain(strips).collect()
}

/// The board that is solved by turning each button by some amount.
fn needing(puzzle: &Puzzle, amount: impl Fn(usize) -> u8) -> Case {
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

    /// A solved board, then the extremes of each telling size, then its smallest changes.
    pub fn edge_cases(&self, random: &mut Random) -> Result<Vec<Input>> {
        let puzzles = self.puzzles(random)?;
        let puzzles = telling(&puzzles);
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
        if self.has_counters() { counting(puzzle, |_| 0) } else { needing(puzzle, |_| 0) }
    }

    /// Every button pressed once, every button as often as it can be, a hardest board, and all on.
    fn extremes(&self, puzzle: &Puzzle) -> Result<Vec<Case>> {
        if self.has_counters() {
            return Ok([1, MOST_PRESSES].map(|times| counting(puzzle, |_| times)).into());
        }
        let dearest =
            (1..puzzle.modulus()).max_by_key(|&amount| puzzle.moves(&vec![amount].into()));
        let hardest = hard_board(&self.solver(puzzle)?, &self.control)?;
        Ok(vec![
            needing(puzzle, |_| 1),
            needing(puzzle, |_| dearest.unwrap_or(1)),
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
            cases.extend(slots.map(|only| counting(puzzle, |slot| u32::from(slot == only))));
            return cases;
        }
        for amount in [1, puzzle.modulus() / 2, puzzle.modulus() - 1] {
            cases.extend(slots.map(|only| needing(puzzle, |slot| amount * u8::from(slot == only))));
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
