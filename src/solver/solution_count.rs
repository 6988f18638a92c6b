//! Counts the solutions of a solvable board, from the size of the kernel.
//!
//! Every solvable board of a puzzle has the same number: the size of the kernel, times the number
//! of aims (boards that meet the target) that it can reach.

use super::prepared::Solver;
use crate::general::problem::{Class, Problem};
use crate::general::reduce::torus_nullity;
use crate::simd::Cpu;
use crate::{Board, Puzzle, Result};

/// The factors of the number of solutions, which may itself be too large for an integer.
pub(crate) struct SolutionCount {
    /// The order of each generator of the kernel. Their product is the solutions for one aim.
    pub(crate) orders: Vec<u8>,
    /// The number of boards that meet the target.
    pub(crate) aims: u8,
    /// The number of those that any one of them can reach, including itself.
    pub(crate) reachable_aims: u8,
}

impl SolutionCount {
    /// Counts for a puzzle. A plus-rule torus mod 2 has a formula; any other needs a solver
    /// prepared.
    pub(crate) fn new(puzzle: &Puzzle) -> Result<Self> {
        let Class::Torus { rows, cols } = Problem::new(puzzle).class else {
            return Ok(Self::of(&Solver::new(puzzle)?));
        };
        let orders = vec![2; torus_nullity(Cpu::best(), rows, cols)];
        Ok(Self { orders, aims: 1, reachable_aims: 1 })
    }

    /// Counts with a solver that is already prepared.
    pub(crate) fn of(solver: &Solver) -> Self {
        let problem = solver.problem();
        let reducer = solver.reducer();
        let aims: Vec<Board> = problem.aims().map(|(_, aim)| aim).collect();
        let linked = aims[1..].iter().filter(|aim| reducer.can_reach(problem, &aims[0], aim));
        Self {
            orders: reducer.orders(),
            aims: aims.len() as u8,
            reachable_aims: 1 + linked.count() as u8,
        }
    }
}
