//! Sampling boards of a given par, for a puzzle that is small enough to list them all.
//!
//! A [`Catalogue`] numbers the boards and knows the par of each. [`Pools`] groups those numbers by
//! par, and draws from them. The list is complete, so an empty pool proves that no such board is
//! left.

use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, RangeInclusive};

use super::analyze::analyze_with;
use super::par_table::{ParTable, SEEDED_ENTRIES_LOG2, free_cell_fillings};
use super::random_boards::with_random_free_cells;
use super::symmetry::Orbits;
use super::tabu_search::out_of_time;
use crate::model::Clock;
use crate::model::random::Random;
use crate::{Board, Puzzle, Result, Solver};

// These limits are fixed sizes and never times, or a seed's levels would depend on the machine.
/// List the symmetric boards only if there are at most 2^18 of them.
const SYMMETRIC_LOG2: f64 = 18.0;
/// List them only if they have at most 2^28 solutions between them.
const SYMMETRIC_WORK_LOG2: f64 = 28.0;

/// A numbered set of boards, and the par of each.
pub(super) enum Catalogue {
    /// The solvable boards, by their syndromes.
    Solvable(Box<ParTable>),
    /// The symmetric boards, with `None` as the par of an unsolvable one.
    Symmetric(SymmetricBoards, Vec<Option<u64>>),
}

/// Numbers the symmetric boards. Each orbit's value is one digit, in the base of the modulus.
pub(super) struct SymmetricBoards {
    puzzle: Puzzle,
    orbits: Vec<Vec<usize>>,
}

impl SymmetricBoards {
    fn board(&self, mut number: usize) -> Board {
        let modulus = usize::from(self.puzzle.modulus());
        let mut cells = vec![0; self.puzzle.places()];
        for orbit in &self.orbits {
            orbit.iter().for_each(|&place| cells[place] = (number % modulus) as u8);
            number /= modulus;
        }
        cells.into()
    }
}

impl Catalogue {
    /// `None` if there are too many solvable boards.
    pub(super) fn solvable(solver: &Solver, clock: &Clock) -> Result<Option<Self>> {
        let table = ParTable::if_small(solver, SEEDED_ENTRIES_LOG2, clock)?;
        Ok(table.map(|table| Self::Solvable(table.into())))
    }

    /// `None` if there are too many symmetric boards.
    pub(super) fn symmetric(
        solver: &Solver,
        orbits: &Orbits,
        clock: &Clock,
    ) -> Result<Option<Self>> {
        let puzzle = solver.puzzle();
        let representatives = (0..puzzle.places())
            .filter(|&place| puzzle.has_cell(place) && orbits.representative(place) == place);
        let boards_log2 =
            representatives.clone().count() as f64 * f64::from(puzzle.modulus()).log2();
        let work_log2 = boards_log2 + analyze_with(solver).solutions_per_board.log2();
        if boards_log2 > SYMMETRIC_LOG2 + 1e-9 || work_log2 > SYMMETRIC_WORK_LOG2 + 1e-9 {
            return Ok(None);
        }
        let orbits: Vec<Vec<usize>> =
            representatives.map(|representative| orbits.of(representative).collect()).collect();
        let boards = usize::from(puzzle.modulus()).pow(orbits.len() as u32);
        let symmetric = SymmetricBoards { puzzle: puzzle.clone(), orbits };
        let par = |number: usize| {
            let par = solver.answer(&symmetric.board(number), clock)?.minimum();
            if clock.stopped() { Err(out_of_time()) } else { Ok(par) }
        };
        let pars = (0..boards).map(par).collect::<Result<_>>()?;
        Ok(Some(Self::Symmetric(symmetric, pars)))
    }

    /// The largest par, or 0 if no board is solvable.
    pub(super) fn hardest_par(&self) -> u64 {
        match self {
            Self::Solvable(table) => table.hardest_par().into(),
            Self::Symmetric(_, pars) => pars.iter().flatten().copied().max().unwrap_or(0),
        }
    }

    fn board(&self, number: u32) -> Board {
        match self {
            Self::Solvable(table) => table.board(number as usize),
            Self::Symmetric(symmetric, _) => symmetric.board(number as usize),
        }
    }
}

/// The boards of a catalogue that have not been drawn yet.
pub(super) struct Pools {
    catalogue: Catalogue,
    /// For each par, the numbers that still have a board to give.
    by_par: Vec<Vec<u32>>,
    /// How many boards each number stands for, since cells that the target ignores may hold
    /// anything.
    fillings: u64,
    /// How many boards each number has given. It is used only if `fillings` is above 1.
    given: HashMap<u32, u64>,
    /// The boards that have been given. It is used only if `fillings` is above 1.
    filled: HashSet<Board>,
}

impl Pools {
    /// Groups the boards whose pars are in a range, which must not go past the catalogue's hardest
    /// par.
    pub(super) fn new(puzzle: &Puzzle, catalogue: Catalogue, par: &RangeInclusive<u64>) -> Self {
        let mut by_par = vec![Vec::new(); *par.end() as usize + 1];
        let fillings = match &catalogue {
            Catalogue::Solvable(table) => {
                let _ = table.scan::<()>(*par.start() as u16..=*par.end() as u16, |number, par| {
                    by_par[usize::from(par)].push(number as u32);
                    ControlFlow::Continue(())
                });
                free_cell_fillings(puzzle).unwrap_or(u64::MAX)
            }
            Catalogue::Symmetric(_, pars) => {
                for (number, own) in (0..).zip(pars) {
                    if let Some(own) = own.filter(|own| par.contains(own)) {
                        by_par[own as usize].push(number);
                    }
                }
                1
            }
        };
        Self { catalogue, by_par, fillings, given: HashMap::new(), filled: HashSet::new() }
    }

    /// How many boards there are, before any is drawn.
    pub(super) fn boards(&self) -> u64 {
        (self.by_par.iter().map(Vec::len).sum::<usize>() as u64).saturating_mul(self.fillings)
    }

    pub(super) fn has_par(&self, par: u64) -> bool {
        !self.by_par[par as usize].is_empty()
    }

    /// A random board of this par, which may be a repeat. The par's pool must not be empty.
    pub(super) fn draw_with_replacement(
        &self,
        puzzle: &Puzzle,
        par: u64,
        random: &mut Random,
    ) -> Vec<u8> {
        let pool = &self.by_par[par as usize];
        let board = self.catalogue.board(pool[random.below(pool.len())]);
        with_random_free_cells(puzzle, &board, random)
    }

    /// Draws without replacement, or returns `None` if the range has no board left. Each par that
    /// still has one is equally likely.
    pub(super) fn draw(
        &mut self,
        puzzle: &Puzzle,
        par: RangeInclusive<u64>,
        random: &mut Random,
    ) -> Option<Board> {
        let open: Vec<u64> = par.filter(|&par| self.has_par(par)).collect();
        let pool = &mut self.by_par[*open.get(random.below(open.len()))? as usize];
        let at = random.below(pool.len());
        let mut board = self.catalogue.board(pool[at]);
        let mut given = 1;
        if self.fillings > 1 {
            let fill = || Board::from(with_random_free_cells(puzzle, &board, random));
            board = std::iter::repeat_with(fill).find(|board| self.filled.insert(board.clone()))?;
            given = *self.given.entry(pool[at]).and_modify(|given| *given += 1).or_insert(1);
        }
        if given == self.fillings {
            pool.swap_remove(at);
        }
        Some(board)
    }
}
