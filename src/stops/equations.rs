//! The equations `A·x = b` of a lock, over the integers, and whether they have a solution.
//!
//! `x` is each button's net amount. The vectors `A·x` form a lattice. Column operations, as in Euclid's
//! algorithm, give it a basis in echelon form, and `b` is in the lattice if it divides out along that basis.

use super::lock::Lock;
use crate::Target;
use crate::model::interrupt;

/// There is one for each dial that counts.
pub(super) struct Equations {
    /// Each equation's dial, and the value that it must reach.
    dials: Vec<(usize, i64)>,
    /// Under a uniform target, each equation is about a dial minus the first, and the first has none.
    is_uniform: bool,
    /// The columns of `A`: what a step of each button adds to each equation.
    pub(super) columns: Vec<Vec<i64>>,
}

impl Equations {
    pub(super) fn new(lock: &Lock) -> Self {
        let is_uniform = *lock.puzzle.target() == Target::Uniform;
        let aim =
            lock.dials(lock.aims[0]).map(|value| value as i64).enumerate().skip(is_uniform.into());
        let dials = Vec::from_iter(aim.filter(|&(dial, _)| lock.puzzle.counts(lock.places[dial])));
        let column = |steps: &Vec<i64>| {
            dials.iter().map(|&(dial, _)| steps[dial] - steps[0] * i64::from(is_uniform)).collect()
        };
        Self { columns: lock.steps.iter().map(column).collect(), dials, is_uniform }
    }

    pub(super) fn len(&self) -> usize {
        self.dials.len()
    }

    /// Writes `b`: what the moves must add to a board.
    #[inline(always)]
    pub(super) fn need(&self, values: &[i64], need: &mut Vec<i64>) {
        let base = if self.is_uniform { values[0] } else { 0 };
        need.clear();
        need.extend(self.dials.iter().map(|&(dial, aim)| aim + base - values[dial]));
    }
}

/// A basis of the lattice. Each vector's first entry that is not 0 comes after that of the one before.
pub(super) struct Lattice(Vec<(usize, Vec<i64>)>);

/// Subtracts a multiple of a vector. `None` on overflow.
fn subtract(from: &mut [i64], times: i64, vector: &[i64]) -> Option<()> {
    for (entry, &other) in from.iter_mut().zip(vector) {
        *entry = entry.checked_sub(times.checked_mul(other)?)?;
    }
    Some(())
}

impl Lattice {
    /// `None` if the numbers overflow.
    pub(super) fn new(equations: &Equations) -> Option<Self> {
        let (mut columns, mut basis) =
            (equations.columns.clone(), Vec::with_capacity(equations.len()));
        for row in 0..equations.len() {
            interrupt::poll();
            // Reduce the other columns by the one with the least entry, until it is the only one with any.
            while let Some(least) = (0..columns.len())
                .filter(|&index| columns[index][row] != 0)
                .min_by_key(|&index| columns[index][row].unsigned_abs())
            {
                let pivot = columns.swap_remove(least);
                for column in columns.iter_mut().filter(|column| column[row] != 0) {
                    let times = column[row].checked_div(pivot[row])?;
                    subtract(&mut column[row..], times, &pivot[row..])?;
                }
                if columns.iter().all(|column| column[row] == 0) {
                    basis.push((row, pivot));
                } else {
                    columns.push(pivot);
                }
            }
        }
        Some(Self(basis))
    }

    pub(super) fn rank(&self) -> usize {
        self.0.len()
    }

    /// `None` if the numbers overflow.
    pub(super) fn contains(&self, mut vector: Vec<i64>) -> Option<bool> {
        for (row, pivot) in &self.0 {
            let times = vector[*row].checked_div(pivot[*row])?;
            subtract(&mut vector, times, pivot)?;
        }
        Some(vector.iter().all(|&entry| entry == 0))
    }
}
