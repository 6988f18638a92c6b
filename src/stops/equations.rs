//! The equations `A·x = b` of a lock, over the integers, and whether they have a solution.
//!
//! `x` is each button's net amount. The vectors `A·x` form a lattice. Column operations, as in Euclid's
//! algorithm, give it a basis in echelon form, and `b` is in the lattice if it divides out along that basis.

use std::sync::OnceLock;

use num_bigint::BigInt;
use num_traits::Signed;

use super::lock::Lock;
use crate::Target;
use crate::model::interrupt;

/// The system has an equation for each dial that counts.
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

/// Whole numbers whose arithmetic gives `None` if they get too large.
trait Whole: Signed + Ord + Clone + From<i64> {
    /// `self - times * other`.
    fn minus(&self, times: &Self, other: &Self) -> Option<Self>;
}

impl Whole for i64 {
    fn minus(&self, times: &Self, other: &Self) -> Option<Self> {
        // The least value has no opposite.
        self.checked_sub(times.checked_mul(*other)?).filter(|&rest| rest != Self::MIN)
    }
}

impl Whole for BigInt {
    fn minus(&self, times: &Self, other: &Self) -> Option<Self> {
        const MAX_BITS: u64 = 1 << 13;
        Some(self - times * other).filter(|rest| rest.bits() <= MAX_BITS)
    }
}

/// A basis in echelon form: each vector, with the row of its first entry that is not 0.
struct Echelon<T>(Vec<(usize, Vec<T>)>);

/// Subtracts the multiple of `pivot` that leaves the least remainder in its first entry.
fn reduce<T: Whole>(vector: &mut [T], pivot: &[T]) -> Option<()> {
    let times = vector[0].clone() / pivot[0].clone();
    for (entry, other) in vector.iter_mut().zip(pivot) {
        *entry = entry.minus(&times, other)?;
    }
    Some(())
}

fn widened<T: Whole>(vector: &[i64]) -> Vec<T> {
    vector.iter().map(|&entry| entry.into()).collect()
}

impl<T: Whole> Echelon<T> {
    fn new(equations: &Equations) -> Option<Self> {
        let mut columns =
            Vec::from_iter(equations.columns.iter().map(|column| widened::<T>(column)));
        let mut basis = Vec::with_capacity(equations.len());
        for row in 0..equations.len() {
            // Reduce the other columns by the one with the least entry, until it is the only one with any.
            while let Some(least) = (0..columns.len())
                .filter(|&index| !columns[index][row].is_zero())
                .min_by_key(|&index| columns[index][row].abs())
            {
                interrupt::poll();
                let pivot = columns.swap_remove(least);
                for column in columns.iter_mut().filter(|column| !column[row].is_zero()) {
                    reduce(&mut column[row..], &pivot[row..])?;
                }
                if columns.iter().all(|column| column[row].is_zero()) {
                    basis.push((row, pivot));
                } else {
                    columns.push(pivot);
                }
            }
        }
        Some(Self(basis))
    }

    fn contains(&self, vector: &[i64]) -> Option<bool> {
        let mut vector = widened::<T>(vector);
        self.0.iter().try_for_each(|(row, pivot)| reduce(&mut vector[*row..], &pivot[*row..]))?;
        Some(vector.iter().all(T::is_zero))
    }
}

/// The lattice in machine words, and in big integers only if those overflow. Where even they would be too
/// large, its methods give `None`.
pub(super) struct Lattice {
    small: Option<Echelon<i64>>,
    big: OnceLock<Option<Echelon<BigInt>>>,
}

impl Lattice {
    pub(super) fn new(equations: &Equations) -> Self {
        Self { small: Echelon::new(equations), big: OnceLock::new() }
    }

    fn big(&self, equations: &Equations) -> Option<&Echelon<BigInt>> {
        self.big.get_or_init(|| Echelon::new(equations)).as_ref()
    }

    pub(super) fn rank(&self, equations: &Equations) -> Option<usize> {
        self.small
            .as_ref()
            .map(|small| small.0.len())
            .or_else(|| Some(self.big(equations)?.0.len()))
    }

    pub(super) fn contains(&self, equations: &Equations, vector: &[i64]) -> Option<bool> {
        self.small
            .as_ref()
            .and_then(|small| small.contains(vector))
            .or_else(|| self.big(equations)?.contains(vector))
    }
}
