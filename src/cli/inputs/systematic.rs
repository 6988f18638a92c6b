//! The cases that random inputs would almost never reach: every par, every size, and a judge's
//! limits.
//!
//! The pars of random boards cluster around the mean, so a board of each par is constructed. Making
//! one move of a shortest solution lowers the par by exactly one: if it fell by more, a shorter
//! solution would exist. So solving a hardest board move by move passes through every par.

use std::time::Duration;

use anyhow::Result;

use super::source::{Format, Input, Inputs, pressed};
use crate::cli::judge::{Case, Framing};
use crate::study::{self, Random};
use crate::{Board, Control, Puzzle, Solver};

/// Make about this many boards at most. With more pars than that, take them at even steps.
const MAX_PARS: usize = 1 << 10;
/// Likewise, keep the boards to about this many cells in total.
const MAX_CELLS: usize = 1 << 23;
/// The number of boards in the largest input, for a judge that states no limit.
const DEFAULT_MAX_BOARDS: usize = 100;

pub struct SystematicCases {
    pub inputs: Vec<Input>,
    /// The puzzle's highest par, if it is known.
    pub highest_par: Option<u64>,
}

impl Inputs {
    /// For a judge: an input at its limits, a board of every par at the largest size, and a board
    /// of every size. For a plain puzzle: a board of every par.
    pub fn systematic_cases(&self, seed: u64) -> Result<SystematicCases> {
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
            _ => judge.max_boards.unwrap_or(DEFAULT_MAX_BOARDS),
        };
        let mut at_limits = Vec::from_iter((0..most).map(|_| self.solvable(largest, random)));
        at_limits[0].name = judge.max_name_len.map(|len| ('a'..='z').cycle().take(len).collect());
        let inputs =
            [at_limits].into_iter().chain(cases.chunks(most).map(<[Case]>::to_vec)).collect();
        // The machine was random, so its highest par does not bound those of other machines.
        Ok(SystematicCases { inputs, highest_par: highest_par.filter(|_| !largest.is_wiring()) })
    }
}

/// Returns a board of each par, and the highest par if it is proved. The boards are in bit-reversed
/// order, so a run that stops early still samples the whole range.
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

    let step = moves.len().div_ceil(MAX_PARS.min(MAX_CELLS / puzzle.places())).max(1);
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

/// The hardest board that a short search finds, and its par if no board is harder.
fn hardest(solver: &Solver, control: &Control) -> Result<(Board, Option<u64>)> {
    const SEARCH_TIME: Duration = Duration::from_secs(1);
    if solver.puzzle().costs().is_some() {
        return Ok((study::hard_board(solver, control)?, None));
    }
    let found = study::hardest(solver, &Control::new().time_limit(SEARCH_TIME));
    // A search that times out gives different boards from run to run. A seed must always give the
    // same cases, so fall back on the deterministic `hard_board`.
    match found.ok().filter(|found| found.par().is_some()) {
        Some(found) => Ok((found.board, Some(found.at_least))),
        None => Ok((study::hard_board(solver, control)?, None)),
    }
}

/// Splits a solution into single moves, each a button and the amount that it turns.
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
