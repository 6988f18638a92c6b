//! What random inputs never reach: every par, every size, and a judge's limits.
//!
//! A move of a least solution lowers the par by just one, or some other solution would be shorter. So making the moves of
//! a hardest board one by one passes through every par that exists.

use std::time::Duration;

use anyhow::Result;

use super::source::{Format, Input, Inputs, pressed};
use crate::cli::judge::{Case, Framing};
use crate::study::{self, Random};
use crate::{Board, Control, Puzzle, Solver};

/// Past this many pars, or cells of their boards, they are taken at even steps.
const MOST_PARS: usize = 1 << 10;
const MOST_CELLS: usize = 1 << 23;
/// The boards of an input, for a judge that states no limit.
const MANY_BOARDS: usize = 100;

pub struct SystematicCases {
    pub inputs: Vec<Input>,
    /// The highest par that there is, if that is known.
    pub highest_par: Option<u64>,
}

impl Inputs {
    /// They have a seed of their own, so that they change no other case.
    pub fn extras(&self, seed: u64) -> Result<SystematicCases> {
        let random = &mut Random::new(!seed);
        let puzzles = self.puzzles(random)?;
        let largest = puzzles.last().expect("there is a puzzle");
        let (mut cases, highest_par) = match self.has_counters() {
            true => (Vec::new(), None),
            false => every_par(&self.solver(largest)?, &self.control, random)?,
        };
        let Format::Judge(judge) = self.format else {
            return Ok(SystematicCases {
                inputs: cases.into_iter().map(|case| vec![case]).collect(),
                highest_par,
            });
        };
        cases.extend(puzzles.iter().map(|puzzle| self.solvable(puzzle, random)));

        let most = match judge.framing {
            Framing::One => 1,
            _ => judge.most_boards.unwrap_or(MANY_BOARDS),
        };
        let mut fullest = Vec::from_iter((0..most).map(|_| self.solvable(largest, random)));
        fullest[0].name = judge.longest_name.map(|len| ('a'..='z').cycle().take(len).collect());
        let inputs =
            [fullest].into_iter().chain(cases.chunks(most).map(<[Case]>::to_vec)).collect();
        // A machine is drawn at random, and another may be harder.
        Ok(SystematicCases { inputs, highest_par: highest_par.filter(|_| !largest.is_wiring()) })
    }
}

/// A board of each par, in an order that soon has some of every height; and the highest, if none can be higher.
fn every_par(
    solver: &Solver,
    control: &Control,
    random: &mut Random,
) -> Result<(Vec<Case>, Option<u64>)> {
    let puzzle = solver.puzzle();
    let (hardest, highest_par) = hardest(solver, control)?;
    let answer = solver.solve_with(&hardest, control)?;
    let Some(solution) = answer.solution() else { return Ok((Vec::new(), None)) };
    let mut moves = single_moves(puzzle, &solution.presses());
    moves.sort_by_cached_key(|_| random.word());

    let step = moves.len().div_ceil(MOST_PARS.min(MOST_CELLS / puzzle.places())).max(1);
    let mut boards = vec![hardest];
    for moves in moves.chunks(step) {
        let mut amounts = vec![0; puzzle.slots()];
        for &(slot, amount) in moves {
            amounts[slot] = ((u16::from(amounts[slot]) + u16::from(amount))
                % u16::from(puzzle.modulus())) as u8;
        }
        boards.push(pressed(puzzle, &boards[boards.len() - 1], |slot| amounts[slot]));
    }
    let mut order = Vec::from_iter(0..boards.len());
    order.sort_by_key(|index| index.reverse_bits());
    Ok((
        order.into_iter().map(|index| Case::new(puzzle, boards[index].clone())).collect(),
        highest_par,
    ))
}

/// The hardest board that can be found in a moment, and its par if none is harder.
fn hardest(solver: &Solver, control: &Control) -> Result<(Board, Option<u64>)> {
    const SEARCH_FOR: Duration = Duration::from_secs(1);
    if solver.puzzle().costs().is_some() {
        return Ok((study::hard_board(solver, control)?, None));
    }
    let found = study::hardest(solver, &Control::new().time_limit(SEARCH_FOR));
    // What a search has when its time runs out differs from run to run, and a seed must not.
    match found.ok().filter(|found| found.par().is_some()) {
        Some(found) => Ok((found.board, Some(found.at_least))),
        None => Ok((study::hard_board(solver, control)?, None)),
    }
}

/// The moves that make up some presses, each as a button and an amount.
fn single_moves(puzzle: &Puzzle, presses: &Board) -> Vec<(usize, u8)> {
    let split = |amount: u8| match puzzle.moves(&vec![amount].into()) {
        1 => (amount, 1),
        moves if moves == u64::from(amount) => (1, moves),
        moves => (puzzle.modulus() - 1, moves),
    };
    let splits = Vec::from_iter((0..puzzle.modulus()).map(split));
    let moves = presses.iter().enumerate().flat_map(|(slot, amount)| {
        let (each, moves) = splits[usize::from(amount)];
        (0..moves).map(move |_| (slot, each))
    });
    moves.collect()
}
