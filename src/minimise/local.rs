//! Local search, for a good solution where no proof is in reach.
//!
//! Each round searches a small random subspace exactly, after changing the basis a little. When
//! that stops paying, the search restarts from the member that leaves the basis's pivot columns
//! unpressed, which is how information-set decoding finds very light solutions. It is seeded and
//! runs on one thread, so it always takes the same path.

use super::part::Coset;
use super::{transform, walk};
use crate::algebra::Howell;
use crate::model::{Bounds, Watch};
use crate::random::Random;
use crate::simd::Cpu;

/// Improves a coset until `patience` rounds in a row bring nothing, or the watch stops.
pub(super) fn improve(cpu: Cpu, code: &Howell, best: &mut Coset, patience: u32, watch: &Watch) {
    let ring = code.matrix.ring();
    let binary = ring.modulus() == 2;
    let subspace = if binary { 20 } else { (14.0 / f64::from(ring.modulus()).log2()) as usize };
    // A long basis needs many rounds to offer every generator.
    let restart_after = 10 + code.pivots.len() as u32 / subspace as u32;

    let mut random = Random::new(0);
    let mut basis = code.matrix.clone();
    let mut pivots: Vec<Option<usize>> =
        code.pivots.iter().map(|pivot| (pivot.value == 1).then_some(pivot.col)).collect();
    let mut rows: Vec<usize> = (0..basis.rows()).collect();
    let (mut current, mut current_cost) = (best.clone(), best.cost());
    let (mut best_cost, mut since_best, mut since_gain) = (current_cost, 0, restart_after);

    while since_best < patience && best_cost > 0 {
        watch.note(Bounds { lower: 0, best: best_cost });
        if watch.stopped() {
            return;
        }
        for _ in 0..4 {
            let (row, col) = (random.below(basis.rows()), random.below(basis.cols()));
            if ring.divisor(basis.get(row, col)) == 1 {
                basis.eliminate(cpu, row, col);
                pivots[row] = Some(col);
            }
        }
        if since_gain >= restart_after {
            for (row, col) in
                pivots.iter().enumerate().filter_map(|(row, col)| Some((row, (*col)?)))
            {
                current.add(cpu, basis.row(row), ring.neg(current.get(col)));
            }
            current_cost = u64::MAX;
        }

        let chosen = basis.select_rows(random.choose(&mut rows, subspace).iter().copied());
        if binary {
            transform::minimise(
                cpu,
                &chosen,
                &chosen.bit_columns(),
                &mut current,
                &Watch::endless(),
            );
        } else {
            walk::minimise(cpu, &Howell::new(cpu, chosen), &mut current, &watch.silent());
        }

        let cost = current.cost();
        since_gain = if cost < current_cost { 0 } else { since_gain + 1 };
        (current_cost, since_best) = (cost, since_best + 1);
        if cost < best_cost {
            (*best, best_cost, since_best) = (current.clone(), cost, 0);
        }
    }
}
