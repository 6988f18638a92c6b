//! One step of the dynamic program: applies one group's moves to the table before it, giving the
//! table after it.
//!
//! A table holds the least cost for each value of the open cells, and its index has a base-M digit
//! for each of them. A move reads only the entries where it brings the closing cells to 0, and
//! writes only the entries that have its amounts in the opening cells. So no table needs digits for
//! both.
//!
//! The cells that will stay untouched for longest get the lowest digits. A move is then mostly an
//! addition and a minimum over long contiguous *runs* of entries, which vectorise for any modulus
//! with no shuffle. When a low digit's cell is touched, the step goes an entry at a time, and
//! reorders the digits at no extra cost.

use std::cmp::Reverse;

use super::fold::Group;
use super::order::MAX_WIDTH_LOG2;
use crate::simd::{Cpu, dispatch};

/// The entries in one vector. A run has at least this many, or else exactly one.
const LANES: usize = 16;
/// The offsets of the runs are sums from an inner and an outer list. This is the longest inner
/// list.
const INNER: usize = 1 << 10;
/// The time for an entry that is part of a run.
const RUN_NS: f64 = 0.15;
/// The time for an entry by itself.
const ENTRY_NS: f64 = 1.2;
/// The time to set up a move.
const MOVE_NS: f64 = 100.0;

/// The two sides of a step, as indices into pairs such as [`Step::lens`].
pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;

/// The integer type of a table. Sums saturate, and the highest value stands for "too high to
/// matter".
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
    /// Its place value in the index of the table before, and of the table after.
    units: [usize; 2],
    /// Its position among the group's cells, if the group turns it.
    turned: Option<usize>,
}

struct Move {
    index: usize,
    /// What the closing cells add to the index before, and what the opening cells add to the index
    /// after.
    offsets: [usize; 2],
}

pub(super) struct Step {
    pub(super) group: usize,
    modulus: usize,
    /// The entries of the table before, and after.
    pub(super) lens: [usize; 2],
    /// The length of a run.
    run: usize,
    /// The digits above those that vary within a run.
    digits: Vec<Digit>,
    moves: Vec<Move>,
}

/// Assigns the open cells to digits, one step at a time.
pub(super) struct Layout {
    modulus: usize,
    /// The open cells, lowest digit first.
    open: Vec<u32>,
    /// For each cell, the next step that touches it.
    next: Vec<Option<usize>>,
    /// A stack of the future values of `next`: one for each cell of each step, with the first step
    /// on top.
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
        // Vary the digits with small strides first, which is kinder to the cache.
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

/// The inner and the outer list of offsets, as buffers that every step reuses.
pub(super) type Offsets = [Vec<[usize; 2]>; 2];

impl Step {
    pub(super) fn time_ns(&self) -> f64 {
        let entries =
            self.digits.iter().fold(self.run as f64, |entries, _| entries * self.modulus as f64);
        let each = if self.run > 1 { RUN_NS } else { ENTRY_NS };
        self.moves.len() as f64 * (entries * each + MOVE_NS) + self.lens[AFTER] as f64 * RUN_NS
    }

    /// Whether two moves can lead to the same entry. If so, the traceback needs the table before
    /// this step to tell which one did.
    pub(super) fn has_choice(&self) -> bool {
        // The moves are closed under addition, so two have the same offset exactly if one has the
        // idle move's offset, which is 0.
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

    /// `value + amount` mod M, where `amount` may be M itself.
    fn sum(&self, value: usize, amount: usize) -> usize {
        (value + amount).min((value + amount).wrapping_sub(self.modulus))
    }

    /// Computes the table on side `to` ([`BEFORE`] or [`AFTER`]) from the one on the other side. It
    /// regularly calls `worked` with the number of entries done, and returns `None` as soon as that
    /// does.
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
            // The copy for value 0 is overwritten last, since the others are made from it.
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

/// Sets `made[i] = min(made[i], known[i] + cost)`, in chunks that the compiler vectorises.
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
