//! How many solutions a board has.

use super::prepared::Solver;
use crate::general::problem::{Class, Problem};
use crate::general::reduce::torus_nullity;
use crate::simd::Cpu;
use crate::{Board, Puzzle, Result};

pub(crate) struct Census {
    /// The order of each generator of the kernel. Their product is the solutions for one aim.
    pub(crate) orders: Vec<u8>,
    /// How many boards meet the target, and how many of those can reach one another.
    pub(crate) aims: u8,
    pub(crate) linked_aims: u8,
}

impl Census {
    /// Prepares a solver only if no formula applies.
    pub(crate) fn new(puzzle: &Puzzle) -> Result<Self> {
        let Class::Torus { rows, cols } = Problem::new(puzzle).class else {
            return Ok(Self::of(&Solver::new(puzzle)?));
        };
        let orders = vec![2; torus_nullity(Cpu::best(), rows, cols)];
        Ok(Self { orders, aims: 1, linked_aims: 1 })
    }

    pub(crate) fn of(solver: &Solver) -> Self {
        let problem = solver.problem();
        let reducer = solver.reducer();
        let aims: Vec<Board> = problem.aims().map(|(_, aim)| aim).collect();
        let linked = aims[1..].iter().filter(|aim| reducer.can_reach(problem, &aims[0], aim));
        Self {
            orders: reducer.orders(),
            aims: aims.len() as u8,
            linked_aims: 1 + linked.count() as u8,
        }
    }
}
