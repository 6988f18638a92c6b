//! Proposes smaller variants of one case, for the shrinker in `stress/failure.rs`.

use anyhow::Result;

use super::source::{Format, Inputs, machine_with, pressed, with_cell};
use crate::Puzzle;
use crate::cli::judge::{Case, machine};
use crate::study::Random;

/// Try this many random cases on each smaller puzzle, because a cropped board seldom still fails.
const RANDOM_TRIES: usize = 4;

impl Inputs {
    /// The key that shrinking minimises, in lexicographic order: the size of the puzzle, the par,
    /// the sum of the cells, and the length of the name.
    pub fn size(&self, case: &Case) -> Result<[u64; 4]> {
        Ok([
            (case.puzzle.places() + case.puzzle.buttons()) as u64,
            self.presses(case)?.unwrap_or(u32::MAX.into()),
            case.board.sum(),
            case.name.as_ref().map_or(0, String::len) as u64,
        ])
    }

    /// Variants of a case that may be smaller, with the largest reductions first.
    pub fn variants<'a>(
        &'a self,
        old: &'a Case,
        random: &mut Random,
    ) -> Result<impl Iterator<Item = Case> + use<'a>> {
        let simpler: Box<dyn Iterator<Item = Case>> = match self.has_counters() {
            true => Box::new(lower_counters(old)),
            false => Box::new(simpler_boards(old)),
        };
        let smaller = self.smaller_puzzles(old, random)?.into_iter().chain(simpler);
        let renamed = old.name.iter().flat_map(|name| {
            // A case with no name is written with a default one, such as `case_1`.
            let shorter = (4..name.len()).map(|len| Some(name[..len].to_owned()));
            [None].into_iter().chain(shorter).map(|name| Case { name, ..old.clone() })
        });
        let smaller = smaller.map(|new| Case { name: old.name.clone(), ..new });
        Ok(renamed.chain(smaller).filter(|new| self.allows(new)))
    }

    /// Cases on the judge's smaller puzzles: the board cropped, random boards, and a machine with
    /// one button removed.
    fn smaller_puzzles(&self, case: &Case, random: &mut Random) -> Result<Vec<Case>> {
        let Case { puzzle, board, .. } = case;
        let mut cases = Vec::new();
        if let Format::Plain(_) = self.format {
            return Ok(cases);
        }
        for small in self.puzzles(random)?.iter().filter(|small| small.places() < puzzle.places()) {
            if !self.has_counters() {
                let cell = |place: usize| {
                    let (row, col) = (place / small.columns(), place % small.columns());
                    board.get(row * puzzle.columns() + col).unwrap_or(0)
                };
                cases.push(Case::new(small, (0..small.places()).map(cell).collect()));
            }
            cases.extend((0..RANDOM_TRIES).map(|_| self.solvable(small, random)));
        }
        cases.extend(fewer_buttons(puzzle).map(|puzzle| Case { puzzle, ..case.clone() }));
        Ok(cases)
    }
}

/// A machine without each of its buttons in turn.
fn fewer_buttons(puzzle: &Puzzle) -> impl Iterator<Item = Puzzle> {
    let buttons = if puzzle.is_wiring() { machine::buttons(puzzle) } else { Vec::new() };
    (0..buttons.len()).filter_map(move |dropped| {
        machine_with(puzzle.places(), [&buttons[..dropped], &buttons[dropped + 1..]].concat())
    })
}

/// The solved board, then the board after turning one button, then the board with one wrong cell
/// corrected.
fn simpler_boards(Case { puzzle, board, .. }: &Case) -> impl Iterator<Item = Case> + '_ {
    let aim = puzzle.solved_board();
    let top = puzzle.modulus() - 1;
    let amounts = (1..=top).rev().filter(move |&amount| amount <= 3 || amount == top);
    let presses =
        (0..puzzle.slots()).filter(|&slot| puzzle.has_button(slot)).flat_map(move |only| {
            let press =
                move |amount| pressed(puzzle, board, |slot| amount * u8::from(slot == only));
            amounts.clone().map(press)
        });
    let values = aim.to_vec().into_iter().enumerate();
    let wrong = values.filter(|&(place, value)| board.get(place) != Some(value));
    let cells = wrong.map(|(place, value)| with_cell(board, place, value));
    [aim].into_iter().chain(presses).chain(cells).map(|board| Case::new(puzzle, board))
}

/// The case with 16, 4 or 1 presses of one button subtracted from its counters.
fn lower_counters(case: &Case) -> impl Iterator<Item = Case> + '_ {
    let slots = 0..case.puzzle.slots();
    let presses =
        [16, 4, 1].into_iter().flat_map(move |times| slots.clone().map(move |slot| (slot, times)));
    presses.filter_map(|(slot, times)| {
        let mut lower = case.clone();
        for (counter, _) in case.puzzle.reached(slot) {
            lower.counters[counter] = lower.counters[counter].checked_sub(times)?;
        }
        Some(lower)
    })
}
