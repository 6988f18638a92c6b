//! Many least solutions of each par, found a batch at a time.
//!
//! Some presses are *tight* if no fewer moves solve their board. Any part of tight presses is tight, so
//! the more moves are made at random, the less likely they are to be. Up to some par, drawing and checking
//! is enough. Each par above that gets a rung of tight presses, found by adding a move to those of the rung
//! below. More are then made from those by shifting single moves to other buttons.

use std::ops::RangeInclusive;

use super::analyze::analyze_with;
use super::random_boards::boards_solved_by;
use super::tabu_search::out_of_time;
use crate::model::fail;
use crate::model::random::Random;
use crate::{Batch, Control, Count, Result, Solver};

/// The presses that are tried at a time, and that a rung keeps.
const BATCH: usize = 128;
/// Random moves are enough while one in this many is tight.
const MIN_YIELD: usize = 8;
/// The shifts that are tried on the way from a rung to a board.
const SHIFTS: usize = 32;
/// The most moves that all the buttons can take between them.
const MAX_MOVES: usize = 1 << 24;
/// Only sizes may set the effort, or a seed's boards would depend on the machine. This is the power of two
/// of the tries for a rung, times the solutions of a board, times the buttons.
const EFFORT_LOG2: f64 = 34.0;
const ROUNDS: RangeInclusive<f64> = 4.0..=256.0;

/// An amount for each slot.
type Presses = Vec<u8>;

pub(super) struct Ladder<'a> {
    solver: &'a Solver,
    control: &'a Control,
    /// Each button's slot, once for each move that it can take.
    moves: Vec<u32>,
    /// For each number of moves, the amounts that take so many.
    amounts: Vec<Vec<u8>>,
    solutions_log2: f64,
    /// The highest par for which random moves are enough.
    easy: u64,
    /// For each par above that.
    rungs: Vec<Vec<Presses>>,
}

impl<'a> Ladder<'a> {
    pub(super) fn new(solver: &'a Solver, control: &'a Control) -> Result<Self> {
        let problem = solver.problem();
        let (tariff, modulus) = (&problem.tariff.moves, problem.ring.modulus());
        let most = tariff.highest();
        if problem.slots().saturating_mul(most as usize) > MAX_MOVES {
            fail!(
                TooLarge,
                "the buttons can take more moves between them than the limit of {MAX_MOVES}"
            );
        }
        let taking = |moves| (0..modulus).filter(|&amount| tariff.of(amount) == moves).collect();
        Ok(Self {
            solver,
            control,
            moves: problem.buttons().flat_map(|slot| (0..most).map(move |_| slot as u32)).collect(),
            amounts: (0..=most).map(taking).collect(),
            solutions_log2: analyze_with(solver).solutions_per_board.log2(),
            easy: 0,
            rungs: Vec::new(),
        })
    }

    /// If a board has only one solution, all presses are tight.
    pub(super) fn needs_proofs(&self) -> bool {
        self.solutions_log2 > 0.0
    }

    /// Gets ready to draw the pars of a range, and returns those that it can.
    pub(super) fn prepare(
        &mut self,
        par: RangeInclusive<u64>,
        random: &mut Random,
    ) -> Result<RangeInclusive<u64>> {
        let (low, high) = par.into_inner();
        // By doubling and then halving, so that few boards are far harder to prove than those wanted.
        let mut rung = vec![vec![0; self.solver.puzzle().slots()]];
        let mut hard = high + 1;
        self.easy = if self.needs_proofs() { 0 } else { high };
        while self.easy + 1 < hard {
            let tried = (2 * self.easy + 1).min(self.easy.midpoint(hard).max(self.easy + 1));
            let minimal =
                self.keep_minimal(self.random_presses(&[tried; BATCH], random), tried, random)?;
            match minimal.len() * MIN_YIELD >= BATCH {
                true => (self.easy, rung) = (tried, minimal),
                false => hard = tried,
            }
        }

        let mut top = self.easy;
        while top < high {
            rung = self.rung_above(rung, top, random)?;
            if rung.is_empty() {
                break;
            }
            self.rungs.push(rung.clone());
            top += 1;
        }
        if top < low {
            fail!(
                Stopped,
                "no board of par {low} was found, though one may exist; the hardest had par {top}"
            );
        }
        Ok(low..=top)
    }

    /// Tight presses of one more than `par`. Those of `par` wander meanwhile.
    fn rung_above(
        &self,
        below: Vec<Presses>,
        par: u64,
        random: &mut Random,
    ) -> Result<Vec<Presses>> {
        let work_log2 = self.solutions_log2 + ((self.moves.len() * BATCH) as f64).log2();
        let rounds = (EFFORT_LOG2 - work_log2).round().exp2().clamp(*ROUNDS.start(), *ROUNDS.end());
        let mut walkers = Vec::from_iter(below.iter().cycle().take(BATCH).cloned());
        let mut rung = Vec::new();
        for _ in 0..rounds as usize {
            let mut raised = walkers.clone();
            raised.iter_mut().for_each(|presses| self.change_one_move(presses, 1, random));
            rung.extend(self.keep_minimal(raised, par + 1, random)?);
            if rung.len() >= BATCH {
                break;
            }
            self.shift(&mut walkers, &[par; BATCH], random)?;
        }
        Ok(rung)
    }

    /// Tight presses of each of some pars.
    pub(super) fn draw(&self, pars: &[u64], random: &mut Random) -> Result<Vec<Presses>> {
        let mut drawn = vec![Presses::new(); pars.len()];
        let pars_of = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| pars[index]));
        let (mut easy, hard): (Vec<_>, Vec<_>) =
            (0..pars.len()).partition(|&at| pars[at] <= self.easy);
        while !easy.is_empty() {
            let random_presses = self.random_presses(&pars_of(&easy), random);
            let mut are_minimal =
                self.are_minimal(&random_presses, &pars_of(&easy), random)?.into_iter();
            easy.iter().zip(random_presses).for_each(|(&index, presses)| drawn[index] = presses);
            easy.retain(|_| are_minimal.next() == Some(false));
        }

        let pars = pars_of(&hard);
        let rungs = pars.iter().map(|par| &self.rungs[(par - self.easy - 1) as usize]);
        let mut walkers = Vec::from_iter(rungs.map(|rung| rung[random.below(rung.len())].clone()));
        for _ in 0..SHIFTS {
            self.shift(&mut walkers, &pars, random)?;
        }
        hard.into_iter().zip(walkers).for_each(|(index, presses)| drawn[index] = presses);
        Ok(drawn)
    }

    /// For each par, so many moves at random, of which none undoes another.
    fn random_presses(&self, pars: &[u64], random: &mut Random) -> Vec<Presses> {
        let mut moves = self.moves.clone();
        let has_choice = self.amounts.iter().any(|amounts| amounts.len() > 1);
        let with_par = |&par: &u64| {
            let mut presses = vec![0; self.solver.puzzle().slots()];
            random
                .choose(&mut moves, par as usize)
                .iter()
                .for_each(|&slot| presses[slot as usize] += 1);
            if has_choice {
                presses.iter_mut().for_each(|moves| *moves = self.amount((*moves).into(), random));
            }
            presses
        };
        pars.iter().map(with_par).collect()
    }

    fn amount(&self, moves: usize, random: &mut Random) -> u8 {
        self.amounts[moves][random.below(self.amounts[moves].len())]
    }

    /// Gives a random button one move more or less, unless it tries long and finds none that can take it.
    fn change_one_move(&self, presses: &mut [u8], by: isize, random: &mut Random) {
        let tariff = &self.solver.problem().tariff.moves;
        for _ in 0..4 * self.moves.len() {
            let amount = &mut presses[self.moves[random.below(self.moves.len())] as usize];
            let moves = (tariff.of(*amount) as usize).wrapping_add_signed(by);
            if moves < self.amounts.len() {
                *amount = self.amount(moves, random);
                return;
            }
        }
    }

    /// Shifts one move of each walker to another button, if that leaves it tight.
    fn shift(&self, walkers: &mut [Presses], pars: &[u64], random: &mut Random) -> Result<()> {
        let mut shifted = walkers.to_vec();
        for presses in &mut shifted {
            self.change_one_move(presses, -1, random);
            self.change_one_move(presses, 1, random);
        }
        let are_minimal = self.are_minimal(&shifted, pars, random)?;
        for ((walker, presses), is_minimal) in walkers.iter_mut().zip(shifted).zip(are_minimal) {
            if is_minimal {
                *walker = presses;
            }
        }
        Ok(())
    }

    fn keep_minimal(
        &self,
        mut all: Vec<Presses>,
        par: u64,
        random: &mut Random,
    ) -> Result<Vec<Presses>> {
        let mut are_minimal = self.are_minimal(&all, &vec![par; all.len()], random)?.into_iter();
        all.retain(|_| are_minimal.next() == Some(true));
        Ok(all)
    }

    /// Whether the board of each of some presses has its par.
    fn are_minimal(&self, all: &[Presses], pars: &[u64], random: &mut Random) -> Result<Vec<bool>> {
        if !self.needs_proofs() || all.is_empty() {
            return Ok(vec![true; all.len()]);
        }
        let (solver, puzzle) = (self.solver, self.solver.puzzle());
        let mut boards = vec![0; all.len() * puzzle.places()];
        boards_solved_by(puzzle, &all.concat(), &mut boards, random)?;
        let mut counts = vec![Count::default(); all.len()];
        // Where a search may run out of time, the first that does must end the work.
        let together = if solver.has_lanes() { all.len() } else { 1 };
        let mut batch = Batch::new(puzzle);
        for (boards, counts) in
            boards.chunks(together * puzzle.places()).zip(counts.chunks_mut(together))
        {
            batch.clear();
            batch.extend_from_bytes(boards)?;
            solver.solve_batch_with(&batch, counts, self.control)?;
            if counts[0].is_bound() || self.control.is_cancelled() {
                return Err(out_of_time());
            }
        }
        Ok(counts.iter().zip(pars).map(|(count, &par)| count.minimum() == Some(par)).collect())
    }
}
