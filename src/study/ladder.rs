//! Many boards of each par, for a puzzle that is too large for a table. It solves whole batches, so
//! it is far quicker than a [tabu search](super::tabu_search) for each board.
//!
//! Presses are *minimal* if no fewer moves solve their board; in coding theory, they are a coset
//! leader. The board then has their number of moves as its par. Random presses are less likely to
//! be minimal the more moves they have, so there are two regimes:
//!
//! - Up to some par, rejection sampling is enough: draw random presses, and keep the minimal ones.
//! - Each higher par gets a *rung*, a stock of minimal presses that is found by adding one move to
//!   those of the rung below. That can reach any par, because every part of minimal presses is
//!   minimal. A new board comes from a random walk that starts on the rung, and shifts one move at
//!   a time to another button.

use std::ops::RangeInclusive;

use super::analyze::analyze_with;
use super::random_boards::boards_solved_by;
use super::tabu_search::out_of_time;
use crate::model::fail;
use crate::model::random::Random;
use crate::{Batch, Control, Count, Result, Solver};

/// The number of press vectors that are tried at a time, and that a rung aims to hold.
const BATCH: usize = 128;
/// Rejection sampling is used while at least one draw in this many is minimal.
const MIN_YIELD: usize = 8;
/// The length of the random walk from a rung to a new board.
const SHIFTS: usize = 32;
/// The most moves that all the buttons can take between them.
const MAX_MOVES: usize = 1 << 24;
/// The work allowed for one rung is about 2^34, counted as tries × solutions of a board × moves. It
/// depends only on sizes, or a seed's boards would depend on the machine.
const EFFORT_LOG2: f64 = 34.0;
/// The fewest and the most batches that are tried for one rung, whatever the effort allows.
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
    /// The base-2 logarithm of the number of solutions of a board.
    solutions_log2: f64,
    /// The highest par for which rejection sampling is enough.
    easy: u64,
    /// The rung of each par above `easy`.
    rungs: Vec<Vec<Presses>>,
}

impl<'a> Ladder<'a> {
    pub(super) fn new(solver: &'a Solver, control: &'a Control) -> Result<Self> {
        let problem = solver.problem();
        let (cost_model, modulus) = (&problem.cost_model.moves, problem.ring.modulus());
        let most = cost_model.highest();
        if problem.slots().saturating_mul(most as usize) > MAX_MOVES {
            fail!(
                TooLarge,
                "the buttons can take more moves between them than the limit of {MAX_MOVES}"
            );
        }
        let taking =
            |moves| (0..modulus).filter(|&amount| cost_model.of(amount) == moves).collect();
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

    /// Whether presses must be checked at all. If a board has only one solution, all presses are
    /// minimal.
    pub(super) fn needs_proofs(&self) -> bool {
        self.solutions_log2 > 0.0
    }

    /// Builds the rungs for a range of pars, and returns the part of the range that it reached.
    pub(super) fn prepare(
        &mut self,
        par: RangeInclusive<u64>,
        random: &mut Random,
    ) -> Result<RangeInclusive<u64>> {
        let (low, high) = par.into_inner();
        // Find `easy` by exponential search from below. A plain binary search would try boards that
        // are far harder to prove than any that are wanted.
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

    /// Minimal presses of `par + 1` moves, made by adding a move to those `below`. Between tries,
    /// the presses of `par` take a step of their random walk. It is empty if none is found.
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

    /// Minimal presses for each of the pars, which must have been [prepared](Self::prepare).
    pub(super) fn draw(&self, pars: &[u64], random: &mut Random) -> Result<Vec<Presses>> {
        let mut drawn = vec![Presses::new(); pars.len()];
        let pars_of = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| pars[index]));
        let (mut easy, hard): (Vec<_>, Vec<_>) =
            (0..pars.len()).partition(|&at| pars[at] <= self.easy);
        while !easy.is_empty() {
            let candidates = self.random_presses(&pars_of(&easy), random);
            let mut are_minimal =
                self.are_minimal(&candidates, &pars_of(&easy), random)?.into_iter();
            easy.iter().zip(candidates).for_each(|(&index, presses)| drawn[index] = presses);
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

    /// For each par, presses of exactly that many random moves.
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

    /// A random amount among those that take this many moves.
    fn amount(&self, moves: usize, random: &mut Random) -> u8 {
        self.amounts[moves][random.below(self.amounts[moves].len())]
    }

    /// Adds a move to a random button, or removes one if `by` is -1. It changes nothing if many
    /// tries find no button that allows it.
    fn change_one_move(&self, presses: &mut [u8], by: isize, random: &mut Random) {
        let cost_model = &self.solver.problem().cost_model.moves;
        for _ in 0..4 * self.moves.len() {
            let amount = &mut presses[self.moves[random.below(self.moves.len())] as usize];
            let moves = (cost_model.of(*amount) as usize).wrapping_add_signed(by);
            if moves < self.amounts.len() {
                *amount = self.amount(moves, random);
                return;
            }
        }
    }

    /// One step of the random walk: shifts one move of each walker to another button, if the result
    /// is still minimal.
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

    /// For each press vector, whether the board that it solves has the given par.
    fn are_minimal(&self, all: &[Presses], pars: &[u64], random: &mut Random) -> Result<Vec<bool>> {
        if !self.needs_proofs() || all.is_empty() {
            return Ok(vec![true; all.len()]);
        }
        let (solver, puzzle) = (self.solver, self.solver.puzzle());
        let mut boards = vec![0; all.len() * puzzle.places()];
        boards_solved_by(puzzle, &all.concat(), &mut boards, random)?;
        let mut counts = vec![Count::default(); all.len()];
        // Without a circuit, each board is a search that may time out. Solve those one at a
        // time, so that the first timeout ends the work.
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
