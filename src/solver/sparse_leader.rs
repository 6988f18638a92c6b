//! Finds the best [coset leader](super::coset_leaders) of a sparse puzzle in one search, by the
//! big-M method.
//!
//! Each cell gets a *slack* button that turns only that cell, and costs more than all the real
//! presses together. Every board is then solvable. Its cheapest solution uses as few slack buttons
//! as possible, so they form a coset leader, and among the leaders it is the one whose real presses
//! cost least. Slack buttons connect no cells, so the sparse methods still apply.

use super::syndromes::Change;
use crate::Result;
use crate::general::minimise::{Policy, Sparse};
use crate::general::problem::Problem;
use crate::model::{Bounds, Clock};
use crate::simd::Cpu;

/// A sparse search over the real buttons, followed by a slack button for each place.
pub(super) struct SparseLeader {
    sparse: Sparse,
    /// The cost of turning a slack button by any nonzero amount.
    penalty: u64,
}

/// The cost of turning a column by an amount, where the slack columns follow the slots.
fn cost(problem: &Problem, penalty: u64) -> impl Fn(usize, u8) -> u64 {
    let slots = problem.slots();
    move |col, amount| {
        if col < slots {
            problem.cost_model.of(col, amount)
        } else {
            penalty * u64::from(amount > 0)
        }
    }
}

impl SparseLeader {
    /// `None` if no sparse method would beat the alternative, which takes 2^`rival_log2`
    /// nanoseconds a board, or if a total cost could overflow.
    pub(super) fn new(
        cpu: Cpu,
        policy: &Policy,
        problem: &Problem,
        rival_log2: f64,
    ) -> Option<Self> {
        let mut equations = problem.equations()?;
        for place in 0..problem.places() {
            equations
                .push(problem.position(place), &mut [(place as u32, problem.counts(place).into())]);
        }
        let max_moves = problem.cost_model.moves.highest();
        let penalty = 1
            + (0..problem.slots())
                .map(|slot| max_moves * problem.cost_model.weight(slot))
                .sum::<u64>();
        penalty.checked_mul(2 * (problem.places() as u64 + 1))?;
        Some(Self {
            sparse: Sparse::new(cpu, policy, &equations, &cost(problem, penalty), rival_log2)?,
            penalty,
        })
    }

    /// Changes that make a board solvable, and bounds on the fewest cells to change. The bounds
    /// meet only if the search finished, and then the changes are the best leader.
    pub(super) fn find(
        &self,
        problem: &Problem,
        board: &[u8],
        clock: &Clock,
    ) -> Result<(Vec<Change>, Bounds)> {
        let cost = cost(problem, self.penalty);
        let (mut best, mut complete) = ((u64::MAX, Vec::new()), true);
        for (_, aim) in problem.aims() {
            if best.0 < u64::MAX && clock.is_overdue() {
                complete = false;
                break;
            }
            let mut values = vec![0; problem.slots()];
            values.extend(problem.counted_need(board, &aim));
            let minimise = || self.sparse.minimise(&mut values, &cost, clock, &|| clock.stopped());
            complete &= clock.unless_overdue(minimise).unwrap_or(Ok(false))?;
            let total = values.iter().enumerate().map(|(col, &amount)| cost(col, amount)).sum();
            if total < best.0 {
                best = (total, values.split_off(problem.slots()));
            }
        }
        let changes = changes(&best.1);
        let left = Bounds::exact_if(complete, changes.len() as u64);
        Ok((changes, left))
    }
}

/// The nonzero entries of a vector, as changes.
pub(super) fn changes(amounts: &[u8]) -> Vec<Change> {
    (0..).zip(amounts.iter().copied()).filter(|&(_, amount)| amount > 0).collect()
}
