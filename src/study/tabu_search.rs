//! A tabu search for a board of a given par.
//!
//! It starts from a random scramble, and changes the board by one move at a time. It takes the
//! first move that raises the par. If none does, it takes the one that lowers the par least, and
//! the last few buttons are tabu, so that it does not go straight back.
//!
//! It looks only at pars and never at a solver's presses, so a seed gives the same path on every
//! engine.

use std::collections::{HashMap, VecDeque};

use super::random_boards::with_random_free_cells;
use super::symmetry::Orbits;
use crate::model::random::Random;
use crate::model::{Clock, fail};
use crate::{Board, Result, Solver};

/// The steps of one search. After these, the caller accepts its hardest board or starts again.
pub(super) const MAX_STEPS: usize = 4000;
/// A button may not be moved again for this many steps.
const TABU_TENURE: usize = 3;
const MAX_BUTTONS: usize = 1 << 24;

/// Refuses a puzzle that is too large to search.
pub(super) fn check_size(solver: &Solver) -> Result<()> {
    if solver.puzzle().slots() > MAX_BUTTONS {
        fail!(TooLarge, "levels and hard boards are made for at most {MAX_BUTTONS} buttons");
    }
    Ok(())
}

/// The error of every generator whose time runs out.
pub(super) fn out_of_time() -> crate::Error {
    let message = "the search ran out of time before it proved another board with that par; one \
                   may still exist, so try a longer ⟨time-limit⟩ or a lower par";
    crate::Error::new(crate::ErrorKind::Stopped, message)
}

/// The state of one search. The buttons of an orbit move together, which keeps the board symmetric.
pub(super) struct TabuSearch<'a> {
    solver: &'a Solver,
    orbits: &'a Orbits,
    clock: &'a Clock<'a>,
    goal: u64,
    /// The hardest board so far that is not past the goal, and its par. If the time ran out on that
    /// board, this is a lower bound.
    pub(super) hardest: (Board, u64),
    /// The current board.
    cells: Vec<u8>,
    /// The representative of each orbit of buttons.
    buttons: Vec<usize>,
    /// The amounts that take exactly one move.
    amounts: Vec<u8>,
    /// The most moves that one button can take.
    most_moves: u64,
}

impl<'a> TabuSearch<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        orbits: &'a Orbits,
        goal: u64,
        clock: &'a Clock<'a>,
    ) -> Self {
        let problem = solver.problem();
        let all = 0..problem.ring.modulus();
        Self {
            solver,
            orbits,
            clock,
            goal,
            hardest: (solver.puzzle().solved_board(), 0),
            cells: Vec::new(),
            buttons: problem
                .buttons()
                .filter(|&slot| orbits.representative(slot) == slot)
                .collect(),
            amounts: all.filter(|&amount| problem.cost_model.moves.of(amount) == 1).collect(),
            most_moves: problem.cost_model.moves.highest(),
        }
    }

    /// The amount of a random move. If there is only one, it draws no random number.
    fn amount(&self, random: &mut Random) -> u8 {
        match self.amounts[..] {
            [only] => only,
            _ => self.amounts[random.below(self.amounts.len())],
        }
    }

    /// Undoes a turn of each button in an orbit, so that solving the board takes that turn.
    fn turn(&mut self, slot: usize, amount: u8) {
        let puzzle = self.solver.puzzle();
        for slot in self.orbits.of(slot) {
            puzzle.turn(&mut self.cells, slot, puzzle.modulus() - amount);
        }
    }

    /// Solves the current board for its par, and records it if it is the hardest so far.
    fn current_par(&mut self) -> Result<u64> {
        let board = Board::from(&self.cells[..]);
        let answer = self.solver.answer(&board, self.clock)?;
        let proved = answer.solution().map_or(0, crate::Solution::lower_bound);
        if (self.hardest.1 + 1..=self.goal).contains(&proved) {
            self.hardest = (board, proved);
        }
        answer.minimum().filter(|_| !self.clock.stopped()).ok_or_else(out_of_time)
    }

    /// Starts from a solved board, and makes up to the goal's moves, of which none undoes another.
    fn scramble(&mut self, random: &mut Random) {
        let puzzle = self.solver.puzzle();
        let start = match self.solver.problem().has_choice_of_aims {
            true => puzzle.filled(random.below(puzzle.modulus().into()) as u8),
            false => puzzle.solved_board(),
        };
        self.cells = self.orbits.spread(&with_random_free_cells(puzzle, &start, random));
        let mut open = self.buttons.clone();
        let mut moved = HashMap::new();
        let mut left = self.goal;
        while left > 0 && !open.is_empty() {
            let at = random.below(open.len());
            let Some(rest) = left.checked_sub(self.orbits.of(open[at]).count() as u64) else {
                open.swap_remove(at);
                continue;
            };
            left = rest;
            let (amount, moves) = moved.entry(open[at]).or_insert_with(|| (self.amount(random), 0));
            self.turn(open[at], *amount);
            *moves += 1;
            if *moves == self.most_moves {
                open.swap_remove(at);
            }
        }
    }

    /// Scrambles, then takes up to `steps` towards the goal.
    pub(super) fn run(&mut self, steps: usize, random: &mut Random) -> Result<()> {
        self.scramble(random);
        let mut par = self.current_par()?;
        if par == 0 {
            self.hardest.0 = Board::from(&self.cells[..]);
        }
        let mut tabu = VecDeque::new();
        for _ in 0..steps {
            if par == self.goal {
                break;
            }
            let Some(step) = self.choose_step(par, &tabu, random)? else { break };
            tabu.push_front(step.slot);
            tabu.truncate(TABU_TENURE);
            self.turn(step.slot, step.amount);
            par = step.par;
        }
        Ok(())
    }

    /// The first move, in a random order, that raises the par; or else the one that lowers it
    /// least. Moves that are tabu or that go past the goal are skipped.
    fn choose_step(
        &mut self,
        par: u64,
        tabu: &VecDeque<usize>,
        random: &mut Random,
    ) -> Result<Option<Step>> {
        let mut best: Option<Step> = None;
        for next in 0..self.buttons.len() {
            let slot = random.choose(&mut self.buttons[next..], 1)[0];
            if tabu.contains(&slot) {
                continue;
            }
            let amount = self.amount(random);
            self.turn(slot, amount);
            let step = Step { slot, amount, par: self.current_par()? };
            self.turn(slot, self.solver.puzzle().modulus() - amount);
            if step.par > self.goal {
                continue;
            }
            if step.par > par {
                return Ok(Some(step));
            }
            if best.as_ref().is_none_or(|best| step.par > best.par) {
                best = Some(step);
            }
        }
        Ok(best)
    }
}

/// A move, and the par that it leads to.
struct Step {
    slot: usize,
    amount: u8,
    par: u64,
}
