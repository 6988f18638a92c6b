//! Simpler versions of one case of an input on which a program fails.

use anyhow::Result;

use super::source::{Format, Inputs, machine_with, pressed, with_cell};
use crate::Puzzle;
use crate::cli::judge::{Case, machine};
use crate::study::Random;

/// The random cases that each smaller puzzle gets, since a fault seldom survives cropping.
const FRESH: usize = 4;

impl Inputs {
    /// Shrinking goes down this order: a smaller puzzle, a lower par, fewer lights, a shorter name.
    pub fn size(&self, case: &Case) -> Result<[u64; 4]> {
        Ok([
            (case.puzzle.places() + case.puzzle.buttons()) as u64,
            self.presses(case)?.unwrap_or(u32::MAX.into()),
            case.board.sum(),
            case.name.as_ref().map_or(0, String::len) as u64,
        ])
    }

    /// Cases that may be smaller, boldest first.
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
            // Without a name of its own, a case gets a usual one.
            let shorter = (4..name.len()).map(|len| Some(name[..len].to_owned()));
            [None].into_iter().chain(shorter).map(|name| Case { name, ..old.clone() })
        });
        let smaller = smaller.map(|new| Case { name: old.name.clone(), ..new });
        Ok(renamed.chain(smaller).filter(|new| self.allows(new)))
    }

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
            cases.extend((0..FRESH).map(|_| self.solvable(small, random)));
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

/// The solved board; then one button pressed, each way; then one cell put right.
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

/// The counters less some presses of one button, the most first.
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
