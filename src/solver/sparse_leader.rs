//! The cheapest smallest mending of a sparse puzzle, in one search.
//!
//! Each cell gets one more button, whose any turn costs more than all real presses together. The least solution
//! then turns the fewest of those, and costs the least besides. They make the puzzle no wider.

use super::syndromes::Change;
use crate::Result;
use crate::general::minimise::{Policy, Sparse};
use crate::general::problem::Problem;
use crate::model::{Bounds, Clock};
use crate::simd::Cpu;

pub(super) struct Slack {
    sparse: Sparse,
    /// What one of the extra buttons costs. There is one for each place, after the slots.
    penalty: u64,
}

fn cost(problem: &Problem, penalty: u64) -> impl Fn(usize, u8) -> u64 {
    let slots = problem.slots();
    move |col, amount| {
        if col < slots { problem.tariff.of(col, amount) } else { penalty * u64::from(amount > 0) }
    }
}

impl Slack {
    /// `None` unless a board takes under 2^`rival_log2` nanoseconds, and no total can overflow.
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
        let dearest = problem.tariff.moves.highest();
        let penalty =
            1 + (0..problem.slots()).map(|slot| dearest * problem.tariff.weight(slot)).sum::<u64>();
        penalty.checked_mul(2 * (problem.places() as u64 + 1))?;
        Some(Self {
            sparse: Sparse::new(cpu, policy, &equations, &cost(problem, penalty), rival_log2)?,
            penalty,
        })
    }

    /// The mending of an unsolvable board, and the bounds on its cells. They meet only if it is the cheapest too.
    pub(super) fn mending(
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

/// The places that have an amount, each with it.
pub(super) fn changes(amounts: &[u8]) -> Vec<Change> {
    (0..).zip(amounts.iter().copied()).filter(|&(_, amount)| amount > 0).collect()
}
