//! A walk from board to board, one move at a time, towards a par.

use std::collections::{HashMap, VecDeque};

use crate::model::Clock;
use crate::random::Random;
use crate::{Board, Puzzle, Result, Solver};

/// Steps of a walk before it settles for any par in the range, or starts afresh.
const STEPS: usize = 4000;
/// A walk does not undo its last few steps.
const TABU: usize = 3;

/// Gives a random value to each cell in which any will do.
pub(super) fn fill_free_cells(puzzle: &Puzzle, mut cells: Vec<u8>, random: &mut Random) -> Vec<u8> {
    for place in puzzle.free_cells() {
        cells[place] = random.below(puzzle.modulus().into()) as u8;
    }
    cells
}

pub(super) fn out_of_time() -> crate::Error {
    let message = "the search ran out of time before it proved another board with that par; one \
                   may still exist, so try a longer ⟨time-limit⟩ or a lower par";
    crate::Error::new(crate::ErrorKind::Stopped, message)
}

/// A board, and a way to change it by single moves. It uses only pars, never presses, so the engine
/// cannot affect its path.
pub(super) struct Walk<'a> {
    solver: &'a Solver,
    clock: &'a Clock<'a>,
    cells: Vec<u8>,
    buttons: Vec<usize>,
    /// The amounts that take one move, and the most moves that one button can take.
    amounts: Vec<u8>,
    most_moves: u64,
}

impl<'a> Walk<'a> {
    pub(super) fn new(solver: &'a Solver, clock: &'a Clock<'a>) -> Self {
        let problem = solver.problem();
        let all = 0..problem.ring.modulus();
        Self {
            solver,
            clock,
            cells: solver.puzzle().first_aim().to_vec(),
            buttons: problem.buttons().collect(),
            amounts: all.clone().filter(|&amount| problem.costs.of(amount) == 1).collect(),
            most_moves: all.map(|amount| problem.costs.of(amount)).max().unwrap_or(0),
        }
    }

    /// The amount of some move. With no choice, it draws nothing.
    fn amount(&self, random: &mut Random) -> u8 {
        match self.amounts[..] {
            [only] => only,
            _ => self.amounts[random.below(self.amounts.len())],
        }
    }

    /// Makes the board need a button turned by this much more.
    fn turn(&mut self, slot: usize, amount: u8) {
        let puzzle = self.solver.puzzle();
        puzzle.turn(&mut self.cells, slot, puzzle.modulus() - amount);
    }

    fn measure(&self) -> Result<(Board, u64)> {
        let board = Board::from(&self.cells[..]);
        let par = self.solver.answer(&board, self.clock)?.minimum();
        par.filter(|_| !self.clock.stopped()).map(|par| (board, par)).ok_or_else(out_of_time)
    }

    /// Starts from a solved board, and makes `count` moves of which none undoes another.
    fn scramble(&mut self, count: u64, random: &mut Random) {
        let puzzle = self.solver.puzzle();
        if self.solver.problem().has_choice_of_aims {
            self.cells = puzzle.filled(random.below(puzzle.modulus().into()) as u8).to_vec();
        }
        self.cells = fill_free_cells(puzzle, std::mem::take(&mut self.cells), random);
        let mut open = self.buttons.clone();
        let mut moved = HashMap::new();
        for _ in 0..count {
            let at = random.below(open.len());
            let (amount, moves) = moved.entry(open[at]).or_insert_with(|| (self.amount(random), 0));
            self.turn(open[at], *amount);
            *moves += 1;
            if *moves == self.most_moves {
                open.swap_remove(at);
            }
        }
    }

    /// A board of par `goal`, or the hardest that was met on the way.
    ///
    /// One more move raises the par by 1 at most, so the walk cannot overshoot.
    pub(super) fn towards(mut self, goal: u64, random: &mut Random) -> Result<(Board, u64)> {
        self.scramble(goal, random);
        let mut hardest = self.measure()?;
        let mut par = hardest.1;
        let mut recent = VecDeque::new();
        for _ in 0..STEPS {
            if par == goal {
                break;
            }
            let Some((slot, found)) = self.step(par, &recent, random)? else { break };
            recent.push_front(slot);
            recent.truncate(TABU);
            self.cells = found.0.to_vec();
            par = found.1;
            if par > hardest.1 {
                hardest = found;
            }
        }
        Ok(hardest)
    }

    /// The first step up from `par` that it finds, or with none the least step down: its button, and
    /// the board and the par that it leads to.
    fn step(
        &mut self,
        par: u64,
        recent: &VecDeque<usize>,
        random: &mut Random,
    ) -> Result<Option<(usize, (Board, u64))>> {
        let mut best: Option<(usize, (Board, u64))> = None;
        for next in 0..self.buttons.len() {
            let slot = random.choose(&mut self.buttons[next..], 1)[0];
            if recent.contains(&slot) {
                continue;
            }
            let amount = self.amount(random);
            self.turn(slot, amount);
            let found = self.measure()?;
            self.turn(slot, self.solver.puzzle().modulus() - amount);
            if found.1 > par {
                return Ok(Some((slot, found)));
            }
            if best.as_ref().is_none_or(|(_, (_, best))| found.1 > *best) {
                best = Some((slot, found));
            }
        }
        Ok(best)
    }
}
