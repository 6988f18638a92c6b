//! A lower bound: the cheapest solution of `A·x = b` if the stops are ignored and amounts may be fractions.
//!
//! That is a linear program. Its optimum is at a *basic solution*, which uses only some independent buttons,
//! as many as the rank. So is the solution with the fewest buttons, and each button needs a run of its own.
//! A lock has few bases. Each is inverted once, by Bareiss's fraction-free elimination.
//!
//! Usually there is just one, so `x` is known. A button that must go farther than any dial lets it go at once
//! then needs several runs.

use super::equations::Equations;
use super::lock::Lock;
use crate::Turns;
use crate::model::interrupt;

/// With more sets of buttons to try than this, there is no bound.
const MAX_SUBSETS: u64 = 1024;
/// Nor is there if the inverses have more entries than this in all.
const MAX_ENTRIES: usize = 1 << 18;
/// Nor if a number passes this. A product of two then cannot overflow, and a sum of costs stays far below [`BACKWARDS`].
const MAX_NUMBER: i64 = 1 << 30;

/// A cost times its basis's denominator, with a number of runs in the low 16 bits. One addition sums both.
type Weight = i128;
/// The weight of a negative amount, if buttons only go forwards.
const BACKWARDS: Weight = 1 << 110;

/// A cost and a number of runs. They are compared in that order.
pub(super) type Price = (u64, u32);

/// One set of independent buttons. Its amounts are fractions over one denominator.
struct Basis {
    denominator: i64,
    /// What a move of each of its buttons costs.
    costs: Vec<i64>,
    /// The largest numerator that one run of each can make up. It is unlimited if there are other bases.
    longest_runs: Vec<u64>,
    /// A row for each of its buttons, which gives its amount from `b`.
    inverse: Vec<i64>,
    /// For each of the lock's buttons, what a step of it takes off those amounts, as (row, numerator). Button
    /// `n` has the entries from `starts[n]` to `starts[n + 1]`.
    effects: Vec<(usize, i64)>,
    starts: Vec<usize>,
}

pub(super) struct Relaxation {
    /// Empty if there is no bound.
    bases: Vec<Basis>,
    turns: Turns,
}

/// Each basis's solution at one board, from which those at its neighbours follow.
#[derive(Default)]
pub(super) struct Solutions {
    amounts: Vec<i64>,
    weights: Vec<Weight>,
}

/// The matrix `[A | I]` during elimination. Its first rows have the pivots of the buttons in `chosen`.
#[derive(Clone)]
struct Tableau {
    entries: Vec<i64>,
    width: usize,
    chosen: Vec<usize>,
    /// The last pivot. Every entry is this multiple of the true one.
    scale: i64,
}

impl Tableau {
    /// Makes a button's column a unit vector, with its pivot in this row. `None` if a number gets too large.
    fn pivot(&mut self, button: usize, row: usize) -> Option<()> {
        let (width, next, scale) = (self.width, self.chosen.len(), self.scale);
        (0..width)
            .for_each(|column| self.entries.swap(row * width + column, next * width + column));
        let (above, rest) = self.entries.split_at_mut(next * width);
        let (own, below) = rest.split_at_mut(width);
        if own[button] < 0 {
            own.iter_mut().for_each(|entry| *entry = -*entry);
        }
        let (pivot, mut largest) = (own[button], 0);
        for other in above.chunks_mut(width).chain(below.chunks_mut(width)) {
            let times = other[button];
            if times == 0 && pivot == scale {
                continue;
            }
            for (entry, own) in other.iter_mut().zip(&*own) {
                let product = *entry * pivot - times * own;
                *entry = if scale == 1 { product } else { product / scale };
                largest |= entry.abs();
            }
        }
        self.scale = pivot;
        self.chosen.push(button);
        (largest < MAX_NUMBER).then_some(())
    }

    /// Adds every basis that extends the chosen buttons by later ones. `None` if they are too large.
    fn list_bases(mut self, lock: &Lock, rank: usize, bases: &mut Vec<Basis>) -> Option<()> {
        let (buttons, rows) = (lock.steps.len(), self.entries.len() / self.width);
        let mut button = self.chosen.last().map_or(0, |last| last + 1);
        while self.chosen.len() < rank {
            interrupt::poll();
            let spare = (buttons - button).checked_sub(rank - self.chosen.len());
            let row =
                (self.chosen.len()..rows).find(|row| self.entries[row * self.width + button] != 0);
            match (spare, row) {
                (None, _) | (Some(0), None) => return Some(()),
                (Some(0), Some(row)) => self.pivot(button, row)?,
                (_, None) => {}
                (_, Some(row)) => {
                    let mut with = self.clone();
                    with.pivot(button, row)?;
                    with.list_bases(lock, rank, bases)?;
                }
            }
            button += 1;
        }
        let own_rows = || self.entries.chunks(self.width).take(rank);
        let (mut effects, mut starts) = (Vec::with_capacity(rank), vec![0]);
        for button in 0..buttons {
            effects.extend(
                own_rows().map(|row| row[button]).enumerate().filter(|&(_, entry)| entry != 0),
            );
            starts.push(effects.len());
        }
        bases.push(Basis {
            denominator: self.scale,
            costs: self
                .chosen
                .iter()
                .map(|button| lock.directions[2 * button].cost as i64)
                .collect(),
            longest_runs: self
                .chosen
                .iter()
                .map(|&button| u64::from(lock.longest_run(button).max(1)) * self.scale as u64)
                .collect(),
            inverse: Vec::from_iter(own_rows().map(|row| &row[buttons..])).concat(),
            effects,
            starts,
        });
        (bases.len() * rank * rows <= MAX_ENTRIES).then_some(())
    }
}

impl Relaxation {
    /// `rank` is that of the equations, if it is known.
    pub(super) fn new(lock: &Lock, equations: &Equations, rank: Option<usize>) -> Self {
        let bases =
            rank.filter(|&rank| rank > 0).and_then(|rank| Self::bases(lock, equations, rank));
        Self { bases: bases.unwrap_or_default(), turns: lock.puzzle.turns() }
    }

    fn bases(lock: &Lock, equations: &Equations, rank: usize) -> Option<Vec<Basis>> {
        let (buttons, rows) = (equations.columns.len(), equations.len());
        // The binomial coefficient, which only grows from one step to the next.
        (1..=(buttons - rank) as u64).try_fold(1, |subsets, left_out| {
            Some(subsets * (rank as u64 + left_out) / left_out)
                .filter(|&subsets| subsets <= MAX_SUBSETS)
        })?;
        let mut entries = Vec::with_capacity(rows * (buttons + rows));
        for row in 0..rows {
            entries.extend(equations.columns.iter().map(|column| column[row]));
            entries.extend((0..rows).map(|column| i64::from(column == row)));
        }
        entries.iter().all(|entry| entry.abs() < MAX_NUMBER).then_some(())?;
        let mut bases = Vec::new();
        Tableau { entries, width: buttons + rows, chosen: Vec::with_capacity(rank), scale: 1 }
            .list_bases(lock, rank, &mut bases)?;
        if bases.len() > 1 {
            bases.iter_mut().for_each(|basis| basis.longest_runs.fill(u64::MAX));
        }
        Some(bases)
    }

    /// About how many nanoseconds it takes at one board and at each of its neighbours.
    pub(super) fn work(&self) -> u64 {
        self.bases
            .iter()
            .map(|basis| basis.inverse.len() / 2 + 6 * basis.effects.len())
            .sum::<usize>() as u64
    }

    #[inline(always)]
    fn weight(&self, basis: &Basis, row: usize, amount: i64) -> Weight {
        let (size, longest) = (amount.unsigned_abs(), basis.longest_runs[row]);
        let runs = if size <= longest { size.min(1) } else { size.div_ceil(longest).min(255) };
        let moves = match self.turns {
            Turns::Up if amount < 0 => return BACKWARDS,
            Turns::Any => runs * basis.denominator as u64,
            _ => size,
        };
        Weight::from(moves as i64) * Weight::from(basis.costs[row] << 16) + Weight::from(runs)
    }

    /// Solves `A·x = need` in each basis. It must have a solution.
    #[inline(always)]
    pub(super) fn solve(&self, need: &[i64], Solutions { amounts, weights }: &mut Solutions) {
        amounts.clear();
        weights.clear();
        for basis in &self.bases {
            let mut weight = 0;
            for (row, inverse) in basis.inverse.chunks(need.len()).enumerate() {
                let amount = inverse.iter().zip(need).map(|(a, b)| a * b).sum();
                amounts.push(amount);
                weight += self.weight(basis, row, amount);
            }
            weights.push(weight);
        }
    }

    /// A lower bound for the board that a run leads to from that of `solutions`, and the fewest runs that it needs
    /// at any cost. `None` if it would take a backward turn that is not allowed.
    #[inline(always)]
    pub(super) fn bound_after(
        &self,
        solutions: &Solutions,
        button: usize,
        amount: i64,
    ) -> Option<(Price, u32)> {
        let Some(first) = self.bases.first() else { return Some(((0, 0), 0)) };
        let (mut least, mut fewest) = ((u64::MAX, u32::MAX), u32::MAX);
        // Whether some basis reaches the least cost only by rounding a fraction up.
        let mut is_rounded = false;
        let amounts = solutions.amounts.chunks(first.costs.len());
        for ((basis, amounts), mut weight) in
            self.bases.iter().zip(amounts).zip(solutions.weights.iter().copied())
        {
            for &(row, effect) in &basis.effects[basis.starts[button]..basis.starts[button + 1]] {
                weight += self.weight(basis, row, amounts[row] - amount * effect)
                    - self.weight(basis, row, amounts[row]);
            }
            if weight >= BACKWARDS {
                continue;
            }
            // Capping the numerator only lowers the bound.
            let (numerator, runs) = ((weight >> 16).min(1 << 62) as u64, u32::from(weight as u16));
            let denominator = basis.denominator as u64;
            let cost = if denominator == 1 { numerator } else { numerator.div_ceil(denominator) };
            if cost <= least.0 {
                is_rounded = is_rounded && cost == least.0
                    || cost * denominator != numerator
                    || numerator == 1 << 62;
            }
            (least, fewest) = (least.min((cost, runs)), fewest.min(runs));
        }
        // A solution that costs the optimum rounded up need not be near any optimal basis.
        (fewest < u32::MAX).then_some((if is_rounded { (least.0, fewest) } else { least }, fewest))
    }
}
