//! One group's moves, from the table before it to the table after it.
//!
//! A table's index has a digit for each open cell. A move reads only the entries at which it takes the closing
//! cells to 0, and writes only those that have its amounts in the opening cells, so no table has both.
//!
//! The cells that will not be turned for longest have the lowest digits. A move is then mostly a sum and a
//! minimum over long *runs* of entries, in vectors, with no shuffle and for any modulus. When a low cell's turn
//! comes, the step goes an entry at a time, and sorts the digits afresh at no extra cost.

use std::cmp::Reverse;

use super::fold::Group;
use super::order::MAX_WIDTH_LOG2;
use crate::simd::{Cpu, dispatch};

/// The entries that are taken at a time. A run has at least as many, or just one.
const LANES: usize = 16;
/// The most runs between two looks at the outer list of offsets.
const INNER: usize = 1 << 10;
/// Nanoseconds for an entry in a run and by itself, and for setting a move up.
const RUN_NS: f64 = 0.15;
const ENTRY_NS: f64 = 1.2;
const MOVE_NS: f64 = 100.0;

/// The two sides of a step, as indices into pairs such as [`Step::lens`].
pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;

/// A cost in a table. The highest stands for any that is too high to matter.
pub(super) trait Cost: Copy + Ord + Into<u64> + TryFrom<u64> {
    const INFINITE: Self;

    fn plus(self, other: Self) -> Self;
}

macro_rules! cost {
    ($($lane:ty),+) => {$(
        impl Cost for $lane {
            const INFINITE: Self = Self::MAX;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
        }
    )+};
}
cost!(u16, u32, u64);

/// A cell that is open both before and after.
struct Digit {
    /// What it counts for in the index before, and after.
    units: [usize; 2],
    /// Where it is among the group's cells, if it is.
    turned: Option<usize>,
}

struct Move {
    index: usize,
    /// What the closing cells count for before, and the opening ones after.
    offsets: [usize; 2],
}

pub(super) struct Step {
    pub(super) group: usize,
    modulus: usize,
    /// The entries of the table before, and after.
    pub(super) lens: [usize; 2],
    run: usize,
    /// Those above a run.
    digits: Vec<Digit>,
    moves: Vec<Move>,
}

/// Lays out the tables, step by step.
pub(super) struct Layout {
    modulus: usize,
    /// The open cells, lowest digit first.
    open: Vec<u32>,
    /// For each cell, the next turn that has it; and for each cell of each turn from the last, the one after that.
    next: Vec<Option<usize>>,
    later: Vec<Option<usize>>,
}

impl Layout {
    pub(super) fn new(modulus: u8, cells: usize, groups: &[Group], order: &[usize]) -> Self {
        let (mut next, mut later) = (vec![None; cells], Vec::new());
        for (turn, &group) in order.iter().enumerate().rev() {
            later.extend(
                groups[group].cells.iter().rev().map(|&cell| next[cell as usize].replace(turn)),
            );
        }
        Self { modulus: modulus.into(), open: Vec::new(), next, later }
    }

    /// The step of the next group in the order, unless its table would be too large.
    pub(super) fn step(&mut self, index: usize, group: &Group) -> Option<Step> {
        let Self { modulus, open, next, later } = self;
        group.cells.iter().for_each(|&cell| next[cell as usize] = later.pop().flatten());
        let turned = |cell: &u32| group.cells.binary_search(cell).ok();
        let unit = |digit: usize| modulus.saturating_pow(digit as u32);

        let before = open.clone();
        let untouched = before.iter().take_while(|cell| turned(cell).is_none()).count();
        let low = if unit(untouched) >= LANES { untouched } else { 0 };
        open.extend(group.cells.iter().filter(|cell| !before.contains(cell)));
        open.retain(|&cell| next[cell as usize].is_some());
        (unit(open.len()) as f64 <= MAX_WIDTH_LOG2.exp2()).then_some(())?;
        open[low..].sort_by_key(|&cell| Reverse(next[cell as usize]));
        let units = |cell: &u32| {
            [&before, &*open].map(|cells| cells.iter().position(|other| other == cell).map(unit))
        };

        let digit = |cell: &u32| match units(cell) {
            [Some(before), Some(after)] => {
                Some(Digit { units: [before, after], turned: turned(cell) })
            }
            _ => None,
        };
        let mut digits: Vec<Digit> = before[low..].iter().filter_map(digit).collect();
        // What is near in either table is visited together.
        digits.sort_by_key(|digit| digit.units[BEFORE].min(digit.units[AFTER]));

        let ends: Vec<_> = group.cells.iter().map(units).collect();
        let as_move = |index: usize| {
            let mut offsets = [0; 2];
            for (&amount, ends) in group.amounts(index).iter().zip(&ends) {
                match (usize::from(amount), *ends) {
                    (0, _) | (_, [Some(_), Some(_)]) => {}
                    (amount, [Some(unit), None]) => offsets[BEFORE] += (*modulus - amount) * unit,
                    (amount, [None, Some(unit)]) => offsets[AFTER] += amount * unit,
                    (_, [None, None]) => return None,
                }
            }
            Some(Move { index, offsets })
        };
        let moves = (0..group.moves.len()).filter_map(as_move).collect();
        Some(Step {
            group: index,
            modulus: *modulus,
            lens: [unit(before.len()), unit(open.len())],
            run: unit(low),
            digits,
            moves,
        })
    }
}

/// Lists of offsets that one step after another can reuse.
pub(super) type Offsets = [Vec<[usize; 2]>; 2];

impl Step {
    pub(super) fn time_ns(&self) -> f64 {
        let entries =
            self.digits.iter().fold(self.run as f64, |entries, _| entries * self.modulus as f64);
        let each = if self.run > 1 { RUN_NS } else { ENTRY_NS };
        self.moves.len() as f64 * (entries * each + MOVE_NS) + self.lens[AFTER] as f64 * RUN_NS
    }

    /// Whether two moves can lead to one entry, so that only the table before tells which did.
    pub(super) fn has_choice(&self) -> bool {
        // The moves are a group under addition, so two share their offset exactly if one shares the first's.
        self.moves[1..].iter().any(|other| other.offsets[AFTER] == 0)
    }

    /// Each move that leads to an entry after, with the entry before that it comes from.
    pub(super) fn sources(
        &self,
        group: &Group,
        after: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let value = move |digit: &Digit| {
            (after as u32 / digit.units[AFTER] as u32 % self.modulus as u32) as usize
        };
        let opened = after
            - after % self.run
            - self.digits.iter().map(|digit| value(digit) * digit.units[AFTER]).sum::<usize>();
        self.moves.iter().filter(move |made| made.offsets[AFTER] == opened).map(move |made| {
            let amounts = group.amounts(made.index);
            let undone = |digit: &Digit| {
                let back = digit.turned.map_or(0, |at| self.modulus - usize::from(amounts[at]));
                self.sum(value(digit), back) * digit.units[BEFORE]
            };
            (
                made.index,
                made.offsets[BEFORE]
                    + after % self.run
                    + self.digits.iter().map(undone).sum::<usize>(),
            )
        })
    }

    /// Of a value, and an amount up to the modulus.
    fn sum(&self, value: usize, amount: usize) -> usize {
        (value + amount).min((value + amount).wrapping_sub(self.modulus))
    }

    /// Makes the table on side `to` from the other. It calls `worked` with the entries done every so often, and
    /// returns `None` as soon as that does.
    pub(super) fn relax<T: Cost>(
        &self,
        cpu: Cpu,
        (group, costs): (&Group, &[u64]),
        to: usize,
        [known, made]: [&mut Vec<T>; 2],
        [inner, outer]: &mut Offsets,
        worked: &mut dyn FnMut(usize) -> Option<()>,
    ) -> Option<()> {
        made.clear();
        made.reserve_exact(self.lens[to]);
        made.resize(self.lens[to], T::INFINITE);
        let (low, high) = self
            .digits
            .split_at((self.digits.len() * 3).div_ceil(4).min(INNER.ilog(self.modulus) as usize));
        for Move { index, offsets } in &self.moves {
            let Ok(cost) = T::try_from(costs[*index]) else { continue };
            self.list_offsets(low, group.amounts(*index), [0; 2], to, inner);
            self.list_offsets(high, group.amounts(*index), *offsets, to, outer);
            for &[from, to] in &*outer {
                let (known, made) = (&known[from..], &mut made[to..]);
                if self.run == 1 {
                    inner
                        .iter()
                        .for_each(|&[from, to]| made[to] = made[to].min(known[from].plus(cost)));
                } else {
                    dispatch!(cpu, _ => for &[from, to] in &*inner {
                        relax_run(&known[from..][..self.run], &mut made[to..][..self.run], cost);
                    });
                }
                worked(inner.len() * self.run)?;
            }
        }
        Some(())
    }

    /// For each value of some digits, its offset in the known table and in the one on side `to`.
    fn list_offsets(
        &self,
        digits: &[Digit],
        amounts: &[u8],
        start: [usize; 2],
        to: usize,
        list: &mut Vec<[usize; 2]>,
    ) {
        list.clear();
        list.push([start[1 - to], start[to]]);
        for Digit { units, turned } in digits {
            let (len, amount) = (list.len(), turned.map_or(0, |at| amounts[at].into()));
            list.resize(len * self.modulus, [0; 2]);
            // The first part is the last to change, since all are made from it.
            for value in (0..self.modulus).rev() {
                let sides = [value * units[BEFORE], self.sum(value, amount) * units[AFTER]];
                let added = [sides[1 - to], sides[to]];
                for at in 0..len {
                    list[value * len + at] = [list[at][0] + added[0], list[at][1] + added[1]];
                }
            }
        }
    }
}

#[inline(always)]
fn relax_run<T: Cost>(known: &[T], made: &mut [T], cost: T) {
    #[inline(always)]
    fn relax<T: Cost>(known: &[T; LANES], made: &mut [T; LANES], cost: T) {
        let (known, mut least) = (*known, *made);
        for lane in 0..LANES {
            least[lane] = least[lane].min(known[lane].plus(cost));
        }
        *made = least;
    }
    for (known, made) in known.as_chunks().0.iter().zip(made.as_chunks_mut().0) {
        relax(known, made, cost);
    }
    // A minimum can be taken twice, so the last vector may overlap the one before.
    if !known.len().is_multiple_of(LANES)
        && let (Some(known), Some(made)) = (known.last_chunk(), made.last_chunk_mut())
    {
        relax(known, made, cost);
    }
}
