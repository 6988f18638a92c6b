//! The par of every solvable board of a small puzzle, in one table.
//!
//! A solvable board is determined by what it needs at the pivot cells of the press matrix. Those
//! values, read as the digits of a number, are its index in the table, called its *syndrome*. A
//! press adds a fixed vector to the syndrome, so a par is the length of a [shortest path](paths)
//! from the solved board in a Cayley graph.

use std::ops::{ControlFlow, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::analyze::analyze_with;
use crate::general::algebra::shortest_paths::{self, Pass, UNREACHED};
use crate::general::algebra::{Howell, Syndromes};
use crate::general::problem::Costs;
use crate::model::{Clock, fail};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Control, ErrorKind, Puzzle, Result, Solver};

/// No table has more than 2^28 entries.
pub(super) const MAX_ENTRIES_LOG2: u32 = 28;
/// Seeded output uses a table only up to 2^25 entries. A table changes which boards a seed gives, so
/// this limit is a fixed size and never a time.
pub(super) const SEEDED_ENTRIES_LOG2: u32 = 25;
/// A table may take at most 2^7 times as many steps to fill as its limit on entries.
const MAX_WORK_OVER_ENTRIES_LOG2: u32 = 7;

/// What [`distribution`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distribution {
    /// Entry `i` counts the boards whose minimum is `i`. The last is not zero.
    pub counts: Vec<u64>,
    /// A board with the largest minimum.
    pub hardest: Board,
}

/// Counts the boards of each par. Refuses at once if there are more than 2^28 solvable boards.
///
/// ```
/// use douse::{Puzzle, Solver, study};
///
/// let distribution = study::distribution(&Solver::new(&Puzzle::lights(4, 4)?)?)?;
/// assert_eq!(distribution.counts.len() - 1, 7);
/// # Ok::<(), douse::Error>(())
/// ```
pub fn distribution(solver: &Solver) -> Result<Distribution> {
    distribution_with(solver, &Control::new())
}

/// Like [`distribution`], under a time limit or a cancellation flag. Running out is
/// [`Stopped`](crate::ErrorKind::Stopped).
pub fn distribution_with(solver: &Solver, control: &Control) -> Result<Distribution> {
    solver.puzzle().refuse_stops("a distribution of pars")?;
    let table = ParTable::new(solver, MAX_ENTRIES_LOG2, &Clock::new(control))?;
    let boards = |count: u64| count.checked_mul(free_cell_fillings(solver.puzzle())?);
    let Some(counts) =
        shortest_paths::counts(&table.pars).into_iter().map(boards).collect::<Option<Vec<u64>>>()
    else {
        fail!(TooLarge, "so many cells take any value that the counts are past the limit of 2^64");
    };
    Ok(Distribution { hardest: table.first_with(counts.len() as u16 - 1), counts })
}

/// The number of ways to fill the cells that the target ignores. `None` if it overflows.
pub(super) fn free_cell_fillings(puzzle: &Puzzle) -> Option<u64> {
    u64::from(puzzle.modulus()).checked_pow(puzzle.free_cells().len().try_into().ok()?)
}

/// Groups of amounts, such that choosing at most one from each group makes any amount at its true
/// cost. Each group is one pass over the table. If cost is proportional to the amount, the powers
/// of two are enough, as in a bounded knapsack.
fn amount_groups(modulus: u8, costs: &Costs) -> Vec<Vec<u8>> {
    if !costs.is_linear() {
        return vec![(1..modulus).collect()];
    }
    (0..8)
        .map(|bit| 1 << bit)
        .take_while(|&amount| amount < modulus)
        .map(|amount| vec![amount])
        .collect()
}

/// Runs [`shortest_paths::lengths`], unless that is more work than a table of 2^`max_log2` entries is
/// allowed.
pub(super) fn lengths(
    syndromes: &Syndromes,
    passes: Vec<Pass>,
    max_log2: u32,
    clock: &Clock,
) -> Result<Vec<u16>> {
    let entries = syndromes.len();
    let edges: usize = passes.iter().map(Vec::len).sum();
    let work_log2 = max_log2 + MAX_WORK_OVER_ENTRIES_LOG2;
    if (entries as u64 * edges as u64) >> work_log2 > 0 {
        fail!(
            TooLarge,
            "the distribution needs {edges} passes over {entries} boards, past the limit of 2^{work_log2} steps"
        );
    }
    let Some(lengths) =
        shortest_paths::lengths(Cpu::best(), syndromes, passes, &|| clock.stopped())
    else {
        fail!(
            Stopped,
            "the time ran out before every board was counted; try a longer ⟨time-limit⟩"
        );
    };
    Ok(lengths)
}

/// The par of each syndrome, and what is needed to turn a syndrome back into a board.
pub(super) struct ParTable {
    solver: Solver,
    /// The Howell form of the moves. Its pivots are the digits of a syndrome.
    span: Howell,
    syndromes: Syndromes,
    pars: Vec<u16>,
}

impl ParTable {
    fn new(solver: &Solver, max_log2: u32, clock: &Clock) -> Result<Self> {
        let puzzle = solver.puzzle();
        puzzle.refuse_costs("a distribution of pars")?;
        let free = puzzle.free_cells().len() as i64;
        let boards = analyze_with(solver).solvable_boards.times(puzzle.modulus(), -free);
        if boards.log2() > f64::from(max_log2) + 1e-9 {
            fail!(
                TooLarge,
                "the distribution would visit {boards} solvable boards, past the limit of 2^{max_log2}"
            );
        }

        // Row 0 changes the value of a uniform target, which is free. Each other row is a button.
        let problem = solver.problem();
        let ring = &problem.ring;
        let moves = problem.matrix_with_aim_step();
        let span = Howell::new(Cpu::best(), moves.clone());
        let modulus = ring.modulus();
        let digits = span.pivots.len();
        let Some(syndromes) = Syndromes::new(ring, digits, 1 << max_log2) else {
            fail!(
                TooLarge,
                "the distribution needs a table of {modulus}^{digits} entries, past the limit of 2^{max_log2}"
            );
        };

        let step =
            |row: usize| syndromes.index(span.pivots.iter().map(|pivot| moves.get(row, pivot.col)));
        let mut passes = Vec::new();
        for row in (0..moves.rows()).filter(|&row| step(row) != 0) {
            for amounts in amount_groups(modulus, &problem.cost_model.moves) {
                let edge = |&amount: &u8| {
                    let cost =
                        if row == 0 { 0 } else { problem.cost_model.moves.of(amount) as u16 };
                    (syndromes.add_scaled(0, step(row), ring.neg(amount)), cost)
                };
                passes.push(
                    amounts.iter().map(edge).filter(|&(step, _)| step != 0).collect::<Vec<_>>(),
                );
            }
        }
        if modulus == 2 {
            passes.sort_unstable();
            passes.dedup();
        }
        let pars = lengths(&syndromes, passes, max_log2, clock)?;
        Ok(Self { solver: solver.clone(), span, syndromes, pars })
    }

    /// Like [`Self::new`], but a table that is too large is `None` and no error.
    pub(super) fn if_small(solver: &Solver, max_log2: u32, clock: &Clock) -> Result<Option<Self>> {
        match Self::new(solver, max_log2, clock) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            table => table.map(Some),
        }
    }

    pub(super) fn hardest_par(&self) -> u16 {
        let reached = |&par: &u16| if par < UNREACHED { par } else { 0 };
        dispatch!(Cpu::best(), _simd => self.pars.iter().map(reached).fold(0, u16::max))
    }

    /// The board with the lowest syndrome among those of this par. There must be one.
    pub(super) fn first_with(&self, par: u16) -> Board {
        let first = self.scan(par..=par, |syndrome, _| ControlFlow::Break(syndrome));
        self.board(first.break_value().unwrap_or(0))
    }

    /// Calls `visit` with each syndrome whose par is in the range, and that par, in order until it
    /// breaks.
    #[inline(always)]
    pub(super) fn scan<T>(
        &self,
        wanted: RangeInclusive<u16>,
        mut visit: impl FnMut(usize, u16) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (low, span) = (*wanted.start(), wanted.end() - wanted.start());
        let (vectors, rest) = self.pars.as_chunks::<32>();
        dispatch!(Cpu::best(), simd => {
            for (index, pars) in vectors.iter().enumerate() {
                let mut hits = (u16x32::from_slice(simd, pars) - low).simd_le(span).to_bitmask();
                while hits != 0 {
                    let lane = hits.trailing_zeros() as usize % 32;
                    hits &= hits - 1;
                    visit(32 * index + lane, pars[lane])?;
                }
            }
            let mut rest = (32 * vectors.len()..).zip(rest).filter(|(_, par)| wanted.contains(par));
            rest.try_for_each(|(syndrome, &par)| visit(syndrome, par))
        })
    }

    /// The board with a syndrome, and 0 in the cells that do not count.
    pub(super) fn board(&self, syndrome: usize) -> Board {
        let (ring, places) = (self.span.matrix.ring(), self.solver.problem().places());
        let (mut wanted, mut need) = (vec![0; places], ring.zeros(places));
        self.span
            .pivots
            .iter()
            .zip(self.syndromes.entries(syndrome))
            .for_each(|(pivot, entry)| wanted[pivot.col] = entry);
        dispatch!(Cpu::best(), simd => self.span.combine(simd, &wanted, &mut need));
        let need = (0..places).map(|place| ring.get(&need, place)).collect();
        self.solver.problem().need(&need, &self.solver.puzzle().solved_board())
    }
}
