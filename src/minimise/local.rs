//! Local search, for a good solution where no proof is in reach.
//!
//! Each round searches a small random subspace exactly, after changing the basis a little. When
//! that stops paying, the search restarts from the member that leaves the basis's pivot columns
//! unpressed, which is how information-set decoding finds very light solutions. It is seeded and
//! runs on one thread, so a seed always takes the same path.

use super::coset::Coset;
use super::{transform, walk};
use crate::algebra::{Howell, Matrix};
use crate::model::{Bounds, Clock, Watch};
use crate::random::Random;
use crate::simd::Cpu;

/// The members of a round's subspace, as a power of two, for the transform and for the walk. Either
/// takes some tenths of a millisecond.
const BINARY_ROUND_LOG2: usize = 20;
const ROUND_LOG2: f64 = 14.0;
/// Tries at moving a pivot before each round.
const PIVOT_MOVES: usize = 4;
/// Rounds with no gain before a restart, besides those that it takes to offer every generator.
const STALE_ROUNDS: u32 = 10;

/// A basis that drifts from round to round.
struct Basis {
    cpu: Cpu,
    matrix: Matrix,
    /// For each row, a column where it has 1 and every other row 0.
    pivots: Vec<Option<usize>>,
}

impl Basis {
    fn move_a_pivot(&mut self, random: &mut Random) {
        let row = random.below(self.matrix.rows());
        let col = random.below(self.matrix.cols());
        if self.matrix.ring().divisor(self.matrix.get(row, col)) == 1 {
            self.matrix.eliminate(self.cpu, row, col);
            self.pivots[row] = Some(col);
        }
    }

    fn clear_pivots(&self, coset: &mut Coset) {
        for (row, &col) in self.pivots.iter().enumerate() {
            if let Some(col) = col {
                coset.add(self.cpu, self.matrix.row(row), coset.ring.neg(coset.get(col)));
            }
        }
    }

    /// Moves to the least member that some of the rows reach, and returns its cost.
    fn search(&self, rows: &[usize], coset: &mut Coset, clock: &Clock) -> u64 {
        let chosen = self.matrix.select_rows(rows.iter().copied());
        let bounds = if chosen.ring().modulus() == 2 {
            transform::minimise(self.cpu, &chosen, &chosen.bit_columns(), coset, &clock.silent())
        } else {
            walk::minimise(self.cpu, &Howell::new(self.cpu, chosen), coset, &clock.silent())
        };
        bounds.best
    }
}

/// Improves a coset until `patience` rounds in a row bring nothing, or the watch stops.
pub(super) fn improve(
    cpu: Cpu,
    code: &Howell,
    best: &mut Coset,
    patience: u32,
    seed: u64,
    watch: &Watch<Coset>,
) -> Bounds {
    let subspace = match code.matrix.ring().modulus() {
        2 => BINARY_ROUND_LOG2,
        modulus => (ROUND_LOG2 / f64::from(modulus).log2()) as usize,
    };
    let restart_after = STALE_ROUNDS + (code.pivots.len() / subspace) as u32;

    let mut random = Random::new(seed);
    let pivots = code.pivots.iter().map(|pivot| (pivot.value == 1).then_some(pivot.col)).collect();
    let mut basis = Basis { cpu, matrix: code.matrix.clone(), pivots };
    let mut rows: Vec<usize> = (0..code.matrix.rows()).collect();
    let mut best_cost = best.cost();
    let mut current = best.clone();
    let mut current_cost = best_cost;
    let mut since_best = 0;
    let mut since_gain = restart_after;

    while since_best < patience && best_cost > 0 {
        if watch.poll(Bounds::at_most(best_cost), &|| best.clone()) {
            break;
        }
        for _ in 0..PIVOT_MOVES {
            basis.move_a_pivot(&mut random);
        }
        if since_gain >= restart_after {
            basis.clear_pivots(&mut current);
            current_cost = u64::MAX;
        }

        let cost = basis.search(random.choose(&mut rows, subspace), &mut current, watch.clock);
        since_gain = if cost < current_cost { 0 } else { since_gain + 1 };
        since_best += 1;
        current_cost = cost;
        if cost < best_cost {
            best.clone_from(&current);
            best_cost = cost;
            since_best = 0;
        }
    }
    Bounds::at_most(best_cost)
}
