//! The distance from every board to the target, by Bellman-Ford sweeps in SIMD.
//!
//! Boards are numbered in base M, so a step adds the same offset to any board's number. The low dials make a
//! *row* of the table. Undoing a move for a whole row is then a mask, a subtraction and a maximum:
//!
//! ```text
//! row                9  8  0  7  9  0      nearness: 65,535 less the distance, or 0 if there is no way yet
//! legal              ✓  ✓  ✓  ·  ✓  ·      whether the low dials allow the move; the high ones decide for all
//! offer, at cost 1   8  7  0  0  8  0      the row at the move's offset keeps the greater
//! ```
//!
//! Rows that have changed are swept again, upwards and downwards in turn, until none has. Fresh memory is zero,
//! so the rows that the target cannot be reached from are never touched.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::lock::{LegalSteps, Lock};
use crate::Turns;
use crate::simd::{Cpu, dispatch};

/// The most boards in a row.
const MAX_ROW: usize = 512;
/// Dearer moves are scaled down to this, so that long paths fit 16 bits. The distances are then lower bounds.
const MAX_WEIGHT: u64 = 256;
const LANES: usize = 32;

/// One move, undone.
struct Edge {
    /// The direction that undoes it, and its steps.
    direction: usize,
    steps: u8,
    weight: u16,
    /// What that adds to a board's number, and to its row's.
    offset: isize,
    row_offset: isize,
    /// All ones for each board of a row whose low dials allow it.
    legal: Vec<[u16; LANES]>,
}

pub(super) struct Table<'a> {
    cpu: Cpu,
    lock: &'a Lock,
    /// The nearness of each board, between two margins that a masked vector may reach into.
    nearness: Vec<u16>,
    low_dials: usize,
    row_len: usize,
    edges: Vec<Edge>,
    /// What a step in each direction adds to a board's number, if it can ever be legal.
    offsets: Vec<isize>,
    /// The cost that a weight of 1 stands for.
    unit: u64,
    changed: Vec<bool>,
    /// How far the present pair of sweeps has come: up through the rows, and then down.
    passed: usize,
    /// How many of the last rows had not changed.
    unchanged: usize,
    /// The nearness of the board being solved. Distances beyond its own cannot matter, so they are not passed on.
    floor: u16,
}

const MARGIN: usize = MAX_ROW + LANES;

impl<'a> Table<'a> {
    /// The most boards: 7^10, which take 565 MB.
    pub(super) const MAX_BOARDS: u64 = 282_475_249;

    /// A table in which only the solved boards have a distance. The lock has at most [`Self::MAX_BOARDS`].
    pub(super) fn new(cpu: Cpu, lock: &'a Lock) -> Self {
        let (states, dials) = (lock.states, lock.places.len());
        let low_dials = (MAX_ROW.ilog(states) as usize).min(dials);
        let (row_len, boards) = (states.pow(low_dials as u32), states.pow(dials as u32));
        let number = |steps: &[i64]| {
            steps.iter().rfold(0, |sum: isize, &steps| {
                sum.wrapping_mul(states as isize).wrapping_add(steps as isize)
            })
        };
        let signed = |steps: &[i64]| [number(steps), number(steps).wrapping_neg()];
        let offsets = Vec::from_iter(lock.steps.iter().flat_map(|steps| signed(steps)));
        let costs = || lock.directions.iter().map(|direction| direction.cost);
        let common = costs().fold(0, num_integer::gcd).max(1);
        let unit = common * (costs().max().unwrap_or(0) / common).div_ceil(MAX_WEIGHT).max(1);

        let mut edges = Vec::new();
        for direction in lock.allowed().map(|direction| direction ^ 1) {
            let (button, most) = (&lock.steps[direction / 2], lock.longest_run(direction / 2));
            edges.extend(
                (1..=if lock.puzzle.turns() == Turns::Any { most } else { most.min(1) }).map(
                    |steps| Edge {
                        direction,
                        steps,
                        weight: (lock.directions[direction].cost / unit) as u16,
                        offset: offsets[direction] * isize::from(steps),
                        row_offset: signed(&button[low_dials..])[direction % 2]
                            * isize::from(steps),
                        legal: vec![[0; LANES]; row_len.div_ceil(LANES)],
                    },
                ),
            );
        }
        let mut legal = LegalSteps::new();
        for board in 0..row_len {
            lock.legal_steps((0..low_dials).zip(digits(board, states)), &mut legal);
            for edge in
                edges.iter_mut().filter(|edge| legal.as_flattened()[edge.direction] >= edge.steps)
            {
                edge.legal.as_flattened_mut()[board] = u16::MAX;
            }
        }
        let (nearness, changed) = (vec![0; boards + 2 * MARGIN], vec![false; boards / row_len]);
        let mut table = Self {
            cpu,
            lock,
            nearness,
            low_dials,
            row_len,
            edges,
            offsets,
            unit,
            changed,
            passed: 0,
            unchanged: 0,
            floor: 0,
        };
        table.mark_solved_boards();
        table
    }

    fn mark_solved_boards(&mut self) {
        let lock = self.lock;
        let is_free = |dial: &usize| !lock.puzzle.counts(lock.places[*dial]);
        // What the free dials of a row can add to a board's number, or those of the rows to a row's.
        let choices = |dials: std::ops::Range<usize>| {
            let first = dials.start;
            dials.filter(is_free).fold(vec![0], |sums, dial| {
                let stride = lock.states.pow((dial - first) as u32);
                sums.iter()
                    .flat_map(|sum| (0..lock.states).map(move |value| sum + value * stride))
                    .collect()
            })
        };
        let (in_row, rows) =
            (choices(0..self.low_dials), choices(self.low_dials..lock.places.len()));
        for &aim in &lock.aims {
            let number = self.index(aim) - MARGIN;
            for row in &rows {
                self.changed[number / self.row_len + row] = true;
                in_row.iter().for_each(|more| {
                    self.nearness[MARGIN + number + row * self.row_len + more] = u16::MAX
                });
            }
        }
    }

    /// Where a board's entry is.
    pub(super) fn index(&self, board: u128) -> usize {
        let weighted = |(sum, stride): (usize, usize), value: usize| {
            (sum + value * stride, stride * self.lock.states)
        };
        self.lock.dials(board).fold((MARGIN, 1), weighted).0
    }

    /// Sweeps for about so many nanoseconds, and returns whether the table is finished. Given a `start`, it need
    /// not tell apart the boards that are as far as that one or farther.
    pub(super) fn advance(&mut self, start: Option<u128>, nanoseconds: u64) -> bool {
        let start = start.map(|board| self.index(board));
        let (rows, mut legal, mut spent) = (self.changed.len(), LegalSteps::new(), 0);
        let mut own = [[0; LANES]; MAX_ROW / LANES];
        dispatch!(self.cpu, simd => while self.unchanged < 2 * rows && spent < nanoseconds {
            let row = self.passed.min(2 * rows - 1 - self.passed);
            self.passed = if self.passed + 1 == 2 * rows { 0 } else { self.passed + 1 };
            (self.unchanged, spent) = (self.unchanged + 1, spent + 1);
            while std::mem::take(&mut self.changed[row]) {
                self.unchanged = 0;
                self.floor = start.map_or(0, |start| self.nearness[start]);
                spent += self.spread(simd, row, &mut own, &mut legal);
            }
        });
        self.unchanged >= 2 * rows
    }

    /// Offers a row's distances to every board that is one move before it. Returns the nanoseconds that takes.
    #[inline(always)]
    fn spread<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        own: &mut [[u16; LANES]],
        legal: &mut LegalSteps,
    ) -> u64 {
        let (lock, first, len) =
            (self.lock, MARGIN + row * self.row_len, self.row_len.next_multiple_of(LANES));
        lock.legal_steps((self.low_dials..lock.places.len()).zip(digits(row, lock.states)), legal);
        own.as_flattened_mut()[..len].copy_from_slice(&self.nearness[first..first + len]);
        let (floor, mut spent) = (u16x32::splat(simd, self.floor), 60);
        for edge in &self.edges {
            if legal.as_flattened()[edge.direction] < edge.steps {
                continue;
            }
            let (weight, mut gains) = (u16x32::splat(simd, edge.weight), u16x32::splat(simd, 0));
            let before = self.nearness[first.wrapping_add_signed(edge.offset)..][..len]
                .as_chunks_mut::<LANES>()
                .0;
            for ((before, own), legal) in before.iter_mut().zip(&*own).zip(&edge.legal) {
                let (known, own) = (
                    u16x32::from_slice(simd, before),
                    u16x32::from_slice(simd, own) & u16x32::from_slice(simd, legal),
                );
                // A board that is too far to measure stays at 1, so that it is still known to have a way.
                let offer = (own.max(weight) - weight).max(own.min(1));
                let enough = known.max(floor);
                gains |= offer.max(enough) ^ enough;
                known.max(offer).store_slice(before);
            }
            self.changed[row.wrapping_add_signed(edge.row_offset)] |= gains.simd_ne(0).any_true();
            spent += 10 + len as u64 / 8;
        }
        spent
    }

    /// A lower bound on the cost from the board that a legal run leads to. `None` if it has no solution.
    #[inline(always)]
    pub(super) fn lower_bound(&self, index: usize, direction: usize, steps: u8) -> Option<u64> {
        let offset =
            self.offsets.get(direction).map_or(0, |offset| offset.wrapping_mul(steps.into()));
        let nearness = self.nearness[index.wrapping_add_signed(offset)].max(self.floor);
        (nearness > 0).then(|| u64::from(!nearness) * self.unit)
    }

    /// The nearness of every board, in order.
    pub(super) fn into_nearness(mut self) -> Vec<u16> {
        self.nearness.truncate(self.nearness.len() - MARGIN);
        self.nearness.drain(..MARGIN);
        self.nearness
    }
}

/// The digits of a number in some base, lowest first, without end.
#[inline(always)]
pub(super) fn digits(number: usize, base: usize) -> impl Iterator<Item = usize> {
    let (mut rest, base) = (number as u32, base as u32);
    std::iter::repeat_with(move || {
        let digit = rest % base;
        rest /= base;
        digit as usize
    })
}
