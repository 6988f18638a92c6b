//! One interface to the linear algebra of a puzzle: some solution, the kernel, and witnesses that a
//! board is unsolvable. Plain Lights Out gets them from polynomials, and other puzzles from a chase
//! and elimination.

use super::general::{General, Workspace};
use super::large_lights::LargeLights;
use crate::general::algebra::Matrix;
use crate::general::minimise::Policy;
use crate::general::problem::{Class, Problem};
use crate::simd::Cpu;
use crate::{Board, Result};

#[expect(clippy::large_enum_variant, reason = "a solver has one, behind an Arc")]
pub(super) enum Reducer {
    LargeLights(LargeLights),
    General(General),
}

impl Reducer {
    pub(super) fn new(cpu: Cpu, policy: &Policy, problem: &Problem) -> Result<Self> {
        Ok(match problem.class {
            Class::Lights { rows, cols } | Class::Plus { rows, cols } => {
                Self::LargeLights(LargeLights::new(cpu, policy, rows, cols))
            }
            Class::Torus { .. } | Class::Dials | Class::General => {
                Self::General(General::new(cpu, policy, problem)?)
            }
        })
    }

    /// Whether any presses take `board` to `aim`. On a large board this avoids writing them out.
    pub(super) fn can_reach(&self, problem: &Problem, board: &Board, aim: &Board) -> bool {
        match self {
            Self::LargeLights(LargeLights { chase, .. }) => {
                chase.first_row(&chase.orient(problem.need(board, aim))).is_some()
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
            Self::LargeLights(lights) => {
                let lit = lights.chase.orient(problem.need(board, aim));
                Some(lights.presses(&lit, &lights.chase.first_row(&lit)?))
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
            Self::LargeLights(lights) => vec![2; lights.chase.nullity()],
            Self::General(general) => general.chase.orders().collect(),
        }
    }

    /// Up to `limit` generators of the kernel, or fewer if they would take too much memory.
    pub(super) fn kernel(&self, limit: usize) -> Matrix {
        match self {
            Self::LargeLights(lights) => lights.chase.kernel(limit),
            Self::General(general) => general.chase.kernel(limit),
        }
    }

    /// The first `limit` witnesses that [`Self::witness`] tries. Together, all of them are the
    /// parity checks of the puzzle.
    pub(super) fn witnesses(&self, problem: &Problem, limit: usize) -> Vec<Vec<u8>> {
        match self {
            Self::LargeLights(LargeLights { chase, .. }) => chase
                .witnesses(problem.places())
                .take(limit)
                .map(|weights| chase.restore(weights).to_vec())
                .collect(),
            Self::General(general) => general.chase.witnesses(problem).take(limit).collect(),
        }
    }

    /// A witness that no presses add `need`: weights under which every press sums to zero, but
    /// `need` does not. `None` if it is solvable.
    pub(super) fn witness(&self, problem: &Problem, need: Board) -> Option<Board> {
        match self {
            Self::LargeLights(LargeLights { chase, .. }) => {
                Some(chase.restore(chase.witness(&chase.orient(need))?))
            }
            Self::General(general) => Some(general.chase.witness(problem, &need.to_vec())?.into()),
        }
    }
}
