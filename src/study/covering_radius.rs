//! The hardest par mod 2, exactly, for a puzzle with few quiet patterns. It is the covering radius
//! of the binary code that the quiet patterns form, and is found by branch and bound.
//!
//! Buttons that lie in the same quiet patterns are interchangeable, and form a *class*. Only the
//! number of presses in each class matters. Two quantities describe a solution:
//!
//! - The *balance* of a class is its unpressed buttons minus its pressed ones.
//! - The *score* is the sum of the balances, so a low score means many presses.
//!
//! Adding a quiet pattern negates the balances of the classes that it contains. A board's par comes
//! from its solution with the highest score. So the hardest board is the choice of balances whose
//! highest score, over all quiet patterns, is least.
//!
//! # Why the pruning is sound
//!
//! A class is a vector over GF(2), with a bit for each pattern of a basis. Take a subspace of
//! classes, and average the scores of all the solutions that give those classes the same signs.
//! Every other balance appears with each sign equally often, so the average is the signed sum of
//! the subspace's balances alone. An average is no higher than the highest score. So a partial
//! choice is dropped once any such sum is too high, even if each unassigned balance takes the value
//! that lowers it most.

use std::collections::BTreeSet;

use crate::model::Clock;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Result, Solver};

/// There are then at most 64 classes, so a set of them fits in a `u64`.
const MAX_NULLITY: usize = 6;
/// The search gives up after updating this many sums, which takes some seconds.
const MAX_WORK: u64 = 1 << 35;

/// The hardest board found, its par, and whether it is proved that none is harder. `None` unless
/// the puzzle is mod 2, with a target that is not uniform and a nullity from 1 to 6.
pub(super) fn hardest(solver: &Solver, clock: &Clock) -> Result<Option<(Board, u64, bool)>> {
    let (problem, puzzle) = (solver.problem(), solver.puzzle());
    let nullity = super::analyze::analyze_with(solver).basis_size as usize;
    let is_small = puzzle.modulus() == 2
        && !problem.has_choice_of_aims
        && (1..=MAX_NULLITY).contains(&nullity);
    let Some(kernel) =
        is_small.then(|| solver.kernel(nullity)).filter(|kernel| kernel.rows() == nullity)
    else {
        return Ok(None);
    };
    let class_of = |slot: usize| {
        (0..nullity).map(|row| usize::from(kernel.get(row, slot)) << row).sum::<usize>()
    };
    let mut sizes = [0; 64];
    problem.buttons().for_each(|slot| sizes[class_of(slot)] += 1);

    let (balances, score, is_least) = least_score(&sizes, nullity, clock);
    let mut to_press: Vec<i64> =
        sizes.iter().zip(balances).map(|(size, balance)| (size - i64::from(balance)) / 2).collect();
    // Class 0 is in no quiet pattern, so pressing all of it can only make the board harder.
    to_press[0] = sizes[0];
    let mut presses = Board::filled(problem.slots(), 0);
    for slot in problem.buttons() {
        let left = &mut to_press[class_of(slot)];
        presses.set(slot, u8::from(*left > 0));
        *left -= 1;
    }
    let at_least = ((sizes.iter().sum::<i64>() + sizes[0] - i64::from(score)) / 2) as u64;
    let board = puzzle.apply(&puzzle.solved_board(), &presses)?;
    Ok(Some((board, at_least, is_least)))
}

/// The best balances found, their highest score, and whether it is proved least. Each round asks
/// for a lower score than the last, until there is none.
fn least_score(sizes: &[i64; 64], nullity: usize, clock: &Clock) -> ([i16; 64], i16, bool) {
    let classes: Vec<usize> = (1..64).filter(|&class| sizes[class] > 0).collect();
    let sums = signed_sums(&classes, nullity);
    let signs = |&class: &usize| {
        sums.iter()
            .map(|[plus, minus]| (plus >> class & 1) as i16 - (minus >> class & 1) as i16)
            .collect()
    };
    let mut search = BranchAndBound {
        signs: classes.iter().map(signs).collect(),
        classes,
        balances: [0; 64],
        work: 0,
        clock,
    };

    let mut best: [i16; 64] =
        std::array::from_fn(|class| if class == 0 { 0 } else { (sizes[class] % 2) as i16 });
    loop {
        let score = |pattern: usize| {
            (1..64)
                .map(|class| if flips(pattern, class) { -best[class] } else { best[class] })
                .sum()
        };
        let score: i16 = (0..1 << nullity).map(score).fold(0, i16::max);
        // All scores have the same parity, so the next goal is 2 lower. No balance can be larger
        // than the highest score, and each has the parity of its class's size.
        let goal = score - 2;
        let limit = |&class: &usize| {
            let most = sizes[class].min(goal.into());
            (most - (sizes[class] - most) % 2) as i16
        };
        let limits: Vec<i16> = search.classes.iter().map(limit).collect();
        if limits.iter().any(|&limit| limit < 0) {
            return (best, score, true);
        }
        let mut lowest = vec![vec![0; sums.len()]; limits.len() + 1];
        for (signs, limit) in search.signs.iter().zip(&limits) {
            lowest[0].iter_mut().zip(signs).for_each(|(sum, sign)| *sum -= sign.abs() * limit);
        }
        match search.assign(goal, &limits, &mut lowest, 1) {
            Some(true) => best = search.balances,
            ended => return (best, score, ended.is_some()),
        }
    }
}

/// Whether a quiet pattern, given by its coordinates in the basis, contains the buttons of a class.
fn flips(pattern: usize, class: usize) -> bool {
    (pattern & class).count_ones() % 2 == 1
}

/// The span of a subspace and one more class. A subspace has a bit for each of its members.
fn extend_span(subspace: u64, class: usize) -> u64 {
    (0..64)
        .filter(|member| subspace >> member & 1 == 1)
        .fold(subspace, |span, member| span | 1 << (member ^ class))
}

/// The sums that the pruning checks, one for each quiet pattern and each subspace that some of the
/// classes span. A sum is two sets of classes: those whose balances are added, and those
/// subtracted.
fn signed_sums(classes: &[usize], nullity: usize) -> BTreeSet<[u64; 2]> {
    let mask = |has: &dyn Fn(usize) -> bool| {
        classes.iter().filter(|&&class| has(class)).map(|class| 1 << class).sum::<u64>()
    };
    let mut subspaces = BTreeSet::from([1]);
    for &class in classes {
        subspaces
            .extend(Vec::from_iter(subspaces.iter().map(|&subspace| extend_span(subspace, class))));
    }
    let signs = (0..1 << nullity)
        .map(|pattern| [false, true].map(|sign| mask(&|class| flips(pattern, class) == sign)));
    signs
        .flat_map(|signs| {
            subspaces.iter().map(move |subspace| signs.map(|classes| classes & subspace))
        })
        .collect()
}

/// A depth-first search that assigns a balance to each class in turn.
struct BranchAndBound<'a> {
    classes: Vec<usize>,
    /// For each class, its coefficient in each of the [`signed_sums`]: 1, -1 or 0.
    signs: Vec<Vec<i16>>,
    balances: [i16; 64],
    work: u64,
    clock: &'a Clock<'a>,
}

impl BranchAndBound<'_> {
    /// Tries to assign the remaining classes so that no sum is above `goal`, and returns whether it
    /// can. `None` if it is stopped or gives up.
    ///
    /// `limits` has the largest absolute balance of each remaining class. `lowest[0]` has the least
    /// value that each sum can still take, and the later rows are scratch space for deeper levels.
    /// `span` is the span of the classes assigned so far.
    fn assign(
        &mut self,
        goal: i16,
        limits: &[i16],
        lowest: &mut [Vec<i16>],
        span: u64,
    ) -> Option<bool> {
        let (&[limit, ref limits @ ..], [now, later @ ..]) = (limits, lowest) else {
            return Some(true);
        };
        let index = self.classes.len() - 1 - limits.len();
        let class = self.classes[index];
        // Symmetry breaking: if this class is outside the span, some quiet pattern negates it and
        // no earlier class. So its negative balances need not be tried.
        let is_new = span >> class & 1 == 0;
        let wider = if is_new { extend_span(span, class) } else { span };
        let sizes = (limit % 2..=limit).step_by(2);
        for balance in sizes.flat_map(|size| {
            [size, -size].into_iter().take(if is_new || size == 0 { 1 } else { 2 })
        }) {
            self.work += now.len() as u64 + 256;
            if self.work > MAX_WORK || self.clock.stopped() {
                return None;
            }
            let highest = dispatch!(Cpu::best(), _ => {
                let mut highest = i16::MIN;
                for ((next, &sum), &sign) in later[0].iter_mut().zip(&*now).zip(&self.signs[index]) {
                    *next = sum.wrapping_add(sign.wrapping_mul(balance)).wrapping_add(sign.wrapping_abs().wrapping_mul(limit));
                    highest = highest.max(*next);
                }
                highest
            });
            self.balances[class] = balance;
            if highest <= goal && self.assign(goal, limits, later, wider)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Random;
    use crate::study::distribution;
    use crate::{Puzzle, Wiring};

    #[test]
    fn it_agrees_with_the_par_of_every_board() {
        let (random, mut compared) = (&mut Random::new(1), [0; MAX_NULLITY + 1]);
        for _ in 0..300 {
            let (cells, rarity) = (1 + random.below(16), 2 + random.below(5));
            let buttons = cells + random.below(MAX_NULLITY + 1);
            let mut button = |_| (0..cells).filter(|_| random.below(rarity) == 0).collect();
            let wiring = Wiring::new(cells, (0..buttons).map(&mut button).collect());
            let solver = Solver::new(&Puzzle::builder().wiring(wiring).build().unwrap()).unwrap();
            let Some((board, par, is_proved)) = hardest(&solver, Clock::endless()).unwrap() else {
                continue;
            };
            let expected = distribution(&solver).unwrap().counts.len() as u64 - 1;
            assert_eq!((par, is_proved), (expected, true), "{:?}", solver.puzzle());
            assert_eq!(solver.solve(&board).unwrap().minimum(), Some(expected));
            compared[solver.kernel(usize::MAX).rows()] += 1;
        }
        assert!(compared[1..].iter().all(|&count| count >= 10), "{compared:?}");
    }
}
