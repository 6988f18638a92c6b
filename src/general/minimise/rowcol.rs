//! A fast path for the binary `rowcol` rule on a grid with odd sides.
//!
//! There, a quiet pattern flips an even number of whole rows and an even number of whole columns.
//! Try every *choice* of columns, one in each SIMD lane. Given the columns, each row is flipped or
//! not, whichever leaves it fewer presses. If that flips an odd number of rows, the row with the
//! least to lose goes the other way. So 2^(n-1) choices cover all 2^(2n-2) solutions.
//!
//! [`product`](super::product) does the same for any modulus, but needs far more setting up, which
//! matters in a batch of small boards.
//!
//! Below, a *line* is a row, or a column if those are shorter.

use fearless_simd::prelude::*;

use super::best::Best;
use super::coset::Coset;
use super::method::{Job, Method};
use super::task_log::TaskLog;
use crate::general::algebra::{Howell, Matrix};
use crate::model::{Bounds, Watch, low_bits};
use crate::simd::{Cpu, dispatch};

/// The longest line. Trying every choice for a longer one would take weeks.
const MAX_LINE: usize = 47;
/// A count of presses must fit a 16-bit lane.
const MAX_BUTTONS: usize = 1 << 15;
/// The bits of a choice that vary within a task. With the carry of [`flips`], they fit a lane.
const TASK_BITS: usize = 14;
/// More tasks than this pay for waking the other threads.
const PARALLEL_TASKS: u64 = 4;
/// Weighing one line for one choice takes about 1/16 ns: a few vector operations for 32 choices.
const LINE_LOG2: f64 = -4.0;
/// Small puzzles come in batches, so this many lines stay off the heap.
const INLINE_LINES: usize = 32;

/// Accepts only the kernel of this rule, and only with equal weights.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    if !job.is_binary() || job.weighted {
        return None;
    }
    Some(Box::new(RowCol::recognise(&job.code.matrix)?))
}

struct RowCol {
    /// The number of lines.
    lines: usize,
    /// The number of buttons in a line.
    len: usize,
    /// Whether lines are rows, whose buttons are next to one another.
    by_rows: bool,
}

/// The mask of the choice with this index. The indices give exactly the masks of even weight.
fn flips(index: u64) -> u64 {
    index ^ index << 1
}

impl Method for RowCol {
    fn time_log2(&self) -> f64 {
        (self.len - 1) as f64 + (self.lines as f64).log2() + LINE_LOG2
    }

    fn needs_equal_weights(&self) -> bool {
        true
    }

    fn minimise(&self, cpu: Cpu, _: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let mut inline = [0; INLINE_LINES];
        let mut spilled = Vec::new();
        let lines = inline.get_mut(..self.lines).unwrap_or_else(|| {
            spilled.resize(self.lines, 0);
            &mut spilled
        });
        for (index, line) in lines.iter_mut().enumerate() {
            *line = self.read_line(coset, index);
        }
        let lines = &*lines;
        let weight = coset.weights[0];
        let start: u64 = lines.iter().map(|line| u64::from(line.count_ones())).sum();

        // Until something is offered, index 0 stands for the coset as it is, which may be heavier
        // than choice 0. So the first task is run before anything is reported.
        let best = Best::new(start * weight);
        let run = |task: u64| {
            let (cost, index) =
                dispatch!(cpu, simd => self.search(simd, lines, task << TASK_BITS, start));
            best.offer(cost * weight, index.into());
        };
        run(0);
        let tasks = 1 << (self.len - 1).saturating_sub(TASK_BITS);
        let member = |index: u128| {
            let mut member = coset.clone();
            self.choose(lines, index as u64, start, &mut member);
            member
        };
        let stopped = || best.poll(watch, 0, member);
        let complete = tasks == 1
            || TaskLog::new(watch).single_stage(&best, &stopped, |stage| {
                stage.share(1..tasks, tasks > PARALLEL_TASKS, &|tasks| tasks.for_each(run))
            });

        self.choose(lines, best.index() as u64, start, coset);
        Bounds::exact_if(complete, best.cost())
    }
}

impl RowCol {
    /// Recognises the kernel from a binary basis, however the puzzle was described.
    fn recognise(kernel: &Matrix) -> Option<Self> {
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
        Some(Self { lines: rows.max(cols), len: rows.min(cols), by_rows: cols <= rows })
    }

    fn read_line(&self, coset: &Coset, line: usize) -> u64 {
        if !self.by_rows {
            let bit = |at: usize| u64::from(coset.get(at * self.lines + line)) << at;
            return (0..self.len).map(bit).sum();
        }
        let start = line * self.len;
        let word = |bit: usize| u128::from(coset.member[bit / 512].0[bit / 64 % 8]);
        let window = word(start + self.len - 1) << 64 | word(start);
        (window >> (start % 64)) as u64 & low_bits(self.len)
    }

    /// Flips the given buttons of a line.
    fn flip_line(&self, coset: &mut Coset, line: usize, flipped: u64) {
        let mut flip = |bit: usize, mask: u64| coset.member[bit / 512].0[bit / 64 % 8] ^= mask;
        if self.by_rows {
            let start = line * self.len;
            let window = u128::from(flipped) << (start % 64);
            flip(start, window as u64);
            flip(start + self.len - 1, (window >> 64) as u64);
        } else {
            for at in 0..self.len {
                let bit = at * self.lines + line;
                flip(bit, (flipped >> at & 1) << (bit % 64));
            }
        }
    }

    /// Moves a coset, which has these lines and `start` presses, to the best member of a choice.
    fn choose(&self, lines: &[u64], index: u64, start: u64, coset: &mut Coset) {
        let all = low_bits(self.len);
        let mut presses = 0;
        // The presses and the index of the line with the least to lose.
        let mut heaviest = (0, 0);
        for (line, &before) in lines.iter().enumerate() {
            let mut after = before ^ flips(index);
            if 2 * after.count_ones() as usize > self.len {
                after ^= all;
            }
            self.flip_line(coset, line, before ^ after);
            presses += u64::from(after.count_ones());
            heaviest = heaviest.max((after.count_ones(), line));
        }
        if presses % 2 != start % 2 {
            self.flip_line(coset, heaviest.1, all);
        }
    }

    /// The least cost and its index, among the choices of one task.
    ///
    /// Every quiet pattern has even weight, and a line has odd length. So an odd number of lines
    /// has flipped exactly when the cost differs in parity from `start`.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, lines: &[u64], first: u64, start: u64) -> (u64, u64) {
        debug_assert!(self.len % 2 == 1 && first.is_multiple_of(1 << TASK_BITS));
        let choices = 1 << (self.len - 1).min(TASK_BITS);
        let zero = S::u16s::splat(simd, 0);
        let len = S::u16s::splat(simd, self.len as u16);
        let ramp = S::u16s::from_fn(simd, |lane| lane as u16);
        let mut least = (u16::MAX, 0);
        for offset in (0..choices).step_by(S::u16s::LEN) {
            let index = (ramp + offset) & (choices - 1);
            let low_flips = index ^ (index + index);
            let mut costs = zero;
            let mut heaviest = zero;
            for &line in lines {
                let line = line ^ flips(first);
                let weight =
                    (low_flips ^ line as u16).count_ones() + (line >> 16).count_ones() as u16;
                let lighter = weight.min(len - weight);
                costs += lighter;
                heaviest = heaviest.max(lighter);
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
