//! The linear algebra of a puzzle, by whichever of the two reductions suits it.

use super::general::{General, Workspace};
use super::large_lights::Giant;
use crate::general::algebra::Matrix;
use crate::general::minimise::Policy;
use crate::general::problem::{Class, Problem};
use crate::simd::Cpu;
use crate::{Board, Result};

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum Reducer {
    Giant(Giant),
    General(General),
}

impl Reducer {
    pub(super) fn new(cpu: Cpu, policy: &Policy, problem: &Problem) -> Result<Self> {
        Ok(match problem.class {
            Class::Lights { rows, cols } | Class::Plus { rows, cols } => {
                Self::Giant(Giant::new(cpu, policy, rows, cols))
            }
            Class::Torus { .. } | Class::Dials | Class::General => {
                Self::General(General::new(cpu, policy, problem)?)
            }
        })
    }

    pub(super) fn can_reach(&self, problem: &Problem, board: &Board, aim: &Board) -> bool {
        match self {
            Self::Giant(Giant { plus, .. }) => {
                plus.first_row(&plus.orient(problem.need(board, aim))).is_some()
            }
            Self::General(_) => self.any_presses(problem, board, aim).is_some(),
        }
    }

    /// Some presses that take `board` to `aim`.
    pub(super) fn any_presses(
        &self,
        problem: &Problem,
        board: &Board,
        aim: &Board,
    ) -> Option<Board> {
        match self {
            Self::Giant(Giant { plus, .. }) => {
                let lit = plus.orient(problem.need(board, aim));
                Some(plus.restore(plus.presses(&lit, &plus.first_row(&lit)?)))
            }
            Self::General(general) => {
                let mut work = Workspace::default();
                general.reach(problem, board, aim, &mut work).then(|| work.presses.into())
            }
        }
    }

    /// The order of each generator of the kernel. Their product is the solutions for one aim.
    pub(super) fn orders(&self) -> Vec<u8> {
        match self {
            Self::Giant(giant) => vec![2; giant.plus.nullity()],
            Self::General(general) => general.chase.orders().collect(),
        }
    }

    /// Generators of the kernel: `most` of them, or as many as there is room for.
    pub(super) fn kernel(&self, most: usize) -> Matrix {
        match self {
            Self::Giant(giant) => giant.plus.kernel(most),
            Self::General(general) => general.chase.kernel(most),
        }
    }

    /// The first so many witnesses. A board gets the first whose sum it breaks.
    pub(super) fn witnesses(&self, problem: &Problem, most: usize) -> Vec<Vec<u8>> {
        match self {
            Self::Giant(Giant { plus, .. }) => plus
                .witnesses(problem.places())
                .take(most)
                .map(|weights| plus.restore(weights).to_vec())
                .collect(),
            Self::General(general) => general.chase.witnesses(problem).take(most).collect(),
        }
    }

    /// Weights of the cells whose sum no press changes, but `need` would.
    pub(super) fn witness(&self, problem: &Problem, need: Board) -> Option<Board> {
        match self {
            Self::Giant(Giant { plus, .. }) => {
                Some(plus.restore(plus.witness(&plus.orient(need))?))
            }
            Self::General(general) => Some(general.chase.witness(problem, &need.to_vec())?.into()),
        }
    }
}
