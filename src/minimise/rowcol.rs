//! The kernel of the `rowcol` rule with odd sides: flip an even number of rows and an even number
//! of columns.
//!
//! Try every choice of columns, one to a lane. Each row then takes its lighter side by itself. If
//! that flips an odd number of rows, the row with the least to lose goes the other way. So 2^(n-1)
//! tries stand in for 2^(2n-2) solutions.
//!
//! Below, a *line* is a row, or a column if those are shorter.

use fearless_simd::prelude::*;

use super::least::Least;
use crate::algebra::Matrix;
use crate::model::{Bounds, Watch};
use crate::parallel::share_until;
use crate::simd::{Cpu, dispatch};

/// The longest line, and the most buttons: their count must fit a lane.
const MAX_LINE: usize = 47;
const MAX_BUTTONS: usize = 1 << 15;
/// The bits of a choice that vary within a task.
const TASK_BITS: usize = 14;

pub(super) struct RowCol {
    cpu: Cpu,
    lines: usize,
    len: usize,
    /// The distance in buttons between lines, and along one.
    strides: (usize, usize),
}

/// The choice numbered `index`. This runs over exactly the masks with an even number of bits.
fn flips(index: u64) -> u64 {
    index ^ index << 1
}

impl RowCol {
    /// Recognises the kernel from a binary basis, however the puzzle was described.
    pub(super) fn new(cpu: Cpu, kernel: &Matrix) -> Option<Self> {
        let (rank, buttons) = (kernel.rows(), kernel.cols());
        let spans = |&(_, cols): &(usize, usize)| {
            (0..rank).all(|generator| {
                let bit = |row: usize, col: usize| kernel.get(generator, row * cols + col);
                let even = kernel.support(generator).count().is_multiple_of(2);
                let split =
                    |at: usize| bit(0, at) == bit(at / cols, 0) ^ bit(0, at % cols) ^ bit(0, 0);
                even && (0..buttons).all(split)
            })
        };
        let shapes = (3..rank).step_by(2).map(|rows| (rows, rank + 2 - rows));
        let fits = |&(rows, cols): &(usize, usize)| {
            rows * cols == buttons
                && cols % 2 == 1
                && buttons < MAX_BUTTONS
                && rows.min(cols) <= MAX_LINE
        };
        let (rows, cols) = shapes.filter(fits).find(spans)?;
        let strides = if cols <= rows { (cols, 1) } else { (1, cols) };
        Some(Self { cpu, lines: rows.max(cols), len: rows.min(cols), strides })
    }

    /// Minimises presses for which a flip adds or takes away `half`.
    pub(super) fn minimise(&self, presses: &mut [u8], half: u8, watch: &Watch) -> Bounds {
        let button = |line: usize, at: usize| line * self.strides.0 + at * self.strides.1;
        let pack = |line: usize| {
            (0..self.len)
                .fold(0, |bits, at| bits | u64::from(presses[button(line, at)] >= half) << at)
        };
        // Small puzzles come in batches, and stay off the heap.
        let (mut small, mut large) = ([0; 32], Vec::new());
        let lines = small.get_mut(..self.lines).unwrap_or_else(|| {
            large.resize(self.lines, 0);
            &mut large
        });
        lines.iter_mut().enumerate().for_each(|(line, bits)| *bits = pack(line));

        let high: u64 = lines.iter().map(|line| u64::from(line.count_ones())).sum();
        let total: u64 = presses.iter().map(|&times| u64::from(times)).sum();
        let fixed = total - high * u64::from(half);
        watch.frame(Bounds::exact(fixed), half.into());

        let least = Least::new(high);
        let tasks = 0..1_u64 << (self.len - 1).saturating_sub(TASK_BITS);
        let stopped = || least.stopped(watch, 0);
        let complete = share_until(tasks, self.len > TASK_BITS + 3, stopped, |tasks| {
            dispatch!(self.cpu, simd => for task in tasks {
                let (cost, index) = self.search(simd, lines, task << TASK_BITS, high);
                least.offer(cost, index.into());
            });
        });

        let all = (1 << self.len) - 1;
        let lighter =
            |bits: u64| if 2 * bits.count_ones() as usize > self.len { bits ^ all } else { bits };
        let choice = flips(least.index() as u64);
        lines.iter_mut().for_each(|line| *line = lighter(*line ^ choice));
        if lines.iter().map(|line| u64::from(line.count_ones())).sum::<u64>() % 2 != high % 2 {
            lines
                .iter_mut()
                .max_by_key(|line| line.count_ones())
                .into_iter()
                .for_each(|line| *line ^= all);
        }
        for (line, bits) in lines.iter().enumerate() {
            for at in 0..self.len {
                let times = &mut presses[button(line, at)];
                *times = (*times).min(times.wrapping_sub(half)) + (bits >> at & 1) as u8 * half;
            }
        }
        let best = fixed + least.cost() * u64::from(half);
        Bounds { lower: if complete { best } else { fixed }, best }
    }

    /// The least cost and its index, among the choices of one task.
    ///
    /// Every quiet pattern has even weight, and a line has odd length. So an odd number of lines
    /// has flipped exactly when the cost differs in parity from `start`.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, lines: &[u64], first: u64, start: u64) -> (u64, u64) {
        let choices = 1 << (self.len - 1).min(TASK_BITS);
        let (zero, len) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, self.len as u16));
        let ramp = S::u16s::from_fn(simd, |lane| lane as u16);
        let mut least = (u16::MAX, 0);
        for offset in (0..choices).step_by(S::u16s::LEN) {
            let index = (ramp + offset) & (choices - 1);
            let low_flips = index ^ (index + index);
            let (mut costs, mut heaviest) = (zero, zero);
            for &line in lines {
                let line = line ^ flips(first);
                let weight =
                    (low_flips ^ line as u16).count_ones() + (line >> 16).count_ones() as u16;
                let lighter = weight.min(len - weight);
                (costs, heaviest) = (costs + lighter, heaviest.max(lighter));
            }
            let odd = ((costs ^ start as u16) & 1).simd_ne(zero);
            let costs = odd.select(costs + len - heaviest - heaviest, costs);
            if costs.simd_lt(least.0).any_true() {
                let cost = costs.reduce_min();
                least = (cost, offset + costs.simd_eq(cost).to_bitmask().trailing_zeros() as u16);
            }
        }
        (least.0.into(), first + u64::from(least.1))
    }
}
