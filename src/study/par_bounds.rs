//! Cheap bounds on a puzzle's pars, for when there are too many boards to list.
//!
//! They let a generator refuse an impossible request at once, where it would otherwise search until
//! its time ran out: a par that is too high, more boards than exist, or a par that no symmetric
//! board has.

use std::ops::RangeInclusive;

use super::analyze::analyze_with;
use super::magnitude::Magnitude;
use super::par_table::free_cell_fillings;
use super::symmetry::Orbits;
use crate::model::fail;
use crate::{Result, Solver};

/// An upper bound on every board's par, by averaging.
///
/// The quiet patterns add to a button the multiples of some *stride*, which divides the modulus. So
/// over all the solutions of a board, that button takes each value of one coset of the stride
/// equally often. The least solution costs no more than the average one, and the average is highest
/// if every button has its costliest coset.
pub(super) fn par_upper_bound(solver: &Solver) -> u64 {
    let problem = solver.problem();
    let kernel = solver.kernel(usize::MAX);
    let modulus = problem.ring.modulus();
    let mut strides = vec![modulus; problem.slots()];
    for (slot, value) in (0..kernel.rows()).flat_map(|row| kernel.support(row)) {
        strides[slot] = num_integer::gcd(strides[slot], value);
    }
    // For each stride, the average cost of its costliest coset, times the modulus to keep it whole.
    let costliest = |stride: u8| {
        let total = |first: u8| {
            (first..modulus)
                .step_by(stride.into())
                .map(|amount| problem.cost_model.moves.of(amount))
                .sum::<u64>()
        };
        u64::from(stride) * (0..stride).map(total).max().unwrap_or(0)
    };
    let costliest: Vec<u64> = (0..=modulus).map(costliest).collect();
    problem.buttons().map(|slot| costliest[usize::from(strides[slot])]).sum::<u64>()
        / u64::from(modulus)
}

/// Refuses a range that is empty.
pub(super) fn check_range(par: &RangeInclusive<u64>) -> Result<()> {
    let (low, high) = (par.start(), par.end());
    if low > high {
        fail!(Invalid, "the range of pars {low}..{high} is empty; put the lower first");
    }
    Ok(())
}

/// Cuts a range of pars off at `max_par`, and fails if nothing is left. `board` is what the error
/// calls a board.
pub(super) fn clamp_pars(
    par: RangeInclusive<u64>,
    max_par: u64,
    board: &str,
) -> Result<RangeInclusive<u64>> {
    let (low, high) = par.into_inner();
    if low > max_par {
        fail!(Impossible, "no {board} has par {low}: none needs more than {max_par} presses");
    }
    Ok(low..=max_par.min(high))
}

/// The terms of a [`Series`] that are kept. A total further than this from both extremes can be
/// made in more ways than anyone can ask for.
const TERMS: usize = 64;

/// A generating function: entry `n` is the number of ways to make a total of `n`.
type Series = [u64; TERMS];

/// The product of two polynomials, truncated, with saturating coefficients.
fn product(a: &Series, b: &Series) -> Series {
    std::array::from_fn(|n| {
        (0..=n).map(|i| a[i].saturating_mul(b[n - i])).fold(0, u64::saturating_add)
    })
}

/// The generating function of `count` buttons that each add one of `terms`, by repeated squaring.
fn totals(terms: impl Iterator<Item = u64> + Clone, count: u64) -> Series {
    let one: Series =
        std::array::from_fn(|n| terms.clone().filter(|&term| term == n as u64).count() as u64);
    let mut ways: Series = std::array::from_fn(|n| u64::from(n == 0));
    for bit in (0..u64::BITS - count.leading_zeros()).rev() {
        ways = product(&ways, &ways);
        if count >> bit & 1 == 1 {
            ways = product(&ways, &one);
        }
    }
    ways
}

/// An upper bound on the number of boards with a par in the range, which must be
/// [clamped](clamp_pars).
///
/// Each such board has a solution with that many moves, so it is enough to count those press
/// vectors.
pub(super) fn max_boards(solver: &Solver, par: &RangeInclusive<u64>) -> u64 {
    let problem = solver.problem();
    let buttons = problem.buttons().count() as u64;
    let costs = (0..problem.ring.modulus()).map(|amount| problem.cost_model.moves.of(amount));
    let top = problem.cost_model.moves.highest();
    let from_none = totals(costs.clone(), buttons);
    let from_most = totals(costs.map(|cost| top - cost), buttons);
    let near = |series: &Series, total: u64| series.get(usize::try_from(total).ok()?).copied();
    let ways = |total: u64| {
        near(&from_none, total).or(near(&from_most, buttons * top - total)).unwrap_or(u64::MAX)
    };
    let vectors = par.clone().take(4 * TERMS).map(ways).fold(0, u64::saturating_add);
    let aims = problem.aims().count() as u64;
    vectors
        .saturating_mul(aims)
        .saturating_mul(free_cell_fillings(solver.puzzle()).unwrap_or(u64::MAX))
}

/// The pars that a symmetric board can have, if the rules share the symmetry and each board has
/// only one solution. That solution is then symmetric too, so its par is a sum of sizes of orbits.
pub(super) struct SymmetricPars {
    /// Entry `n` is how many times an orbit of `n` buttons can be added to that sum.
    max_moves: [u64; 5],
}

impl SymmetricPars {
    /// `None` if a board has several solutions.
    pub(super) fn new(solver: &Solver, orbits: &Orbits) -> Option<Self> {
        let problem = solver.problem();
        let most = problem.cost_model.moves.highest();
        let mut max_moves = [0; 5];
        for slot in problem.buttons().filter(|&slot| orbits.representative(slot) == slot) {
            max_moves[orbits.of(slot).count()] += most;
        }
        let is_unique = analyze_with(solver).solutions_per_board == Magnitude::default();
        is_unique.then_some(Self { max_moves })
    }

    /// Whether `par` is such a sum. This is coin change with coins of 4, 2 and 1, for which the
    /// greedy choice is exact.
    pub(super) fn has(&self, par: u64) -> bool {
        let take =
            |left: u64, size: u64| left - size * self.max_moves[size as usize].min(left / size);
        [4, 2, 1].into_iter().fold(par, take) == 0
    }
}
