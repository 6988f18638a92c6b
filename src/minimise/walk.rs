//! Every member of a coset mod M, one to a lane.
//!
//! The sums of the last few generators are tabulated, with the same word of eight sums in a vector.
//! An odometer runs over the other generators, at one row addition a step, and at each step the
//! whole table is added and weighed. Entries keep their packing, so mod 4 a lane weighs 32 buttons
//! at a time.

use std::borrow::Cow;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::coset::Coset;
use super::least::Least;
use super::method::{Job, Method};
use crate::algebra::{Block, Howell, Matrix, Ring, total_of_bytes};
use crate::model::{Bounds, Watch};
use crate::parallel::share_until;
use crate::problem::Costs;
use crate::simd::{Cpu, dispatch, lookup};

/// The table grows while it has fewer sums than this, and stays within this many words (16 MiB).
const TABLE_SUMS: usize = 128;
const TABLE_WORDS: usize = 1 << 21;
/// The longest code whose table is kept from one coset to the next.
const KEPT_COLUMNS: usize = 1024;
/// Vector additions in a task: about a tenth of a millisecond.
const TASK: usize = 1 << 16;
/// More tasks than this pay for waking the other threads.
const HEAVY_TASKS: u64 = 4;
/// A word of a member takes about half a nanosecond: some ten vector operations for eight of them.
const WORD_LOG2: f64 = -1.0;

/// Takes any modulus above 2 and any costs, but only equal weights.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    if job.is_binary() || job.weighted {
        return None;
    }
    let ring = job.code.matrix.ring();
    let words = job.code.matrix.cols().div_ceil(ring.per_word());
    // Each shuffle table takes about as long again as the addition.
    let tables = if job.costs.is_linear() { 0 } else { shuffle_tables(ring, job.costs).len() };
    let time_log2 = job.code.size_log2() + ((words * (1 + tables)) as f64).log2() + WORD_LOG2;
    Some(Box::new(EveryMember { time_log2, kept: OnceLock::new() }))
}

struct EveryMember {
    time_log2: f64,
    /// The table of a short code, which takes longer to make than to search.
    kept: OnceLock<Walk>,
}

impl Method for EveryMember {
    fn time_log2(&self) -> f64 {
        self.time_log2
    }

    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        if code.matrix.cols() > KEPT_COLUMNS {
            return minimise(cpu, code, coset, watch);
        }
        self.kept.get_or_init(|| Walk::new(cpu, code, &coset.costs)).minimise(coset, watch)
    }
}

/// Moves a coset with equal weights to its least member.
pub(super) fn minimise(cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
    Walk::new(cpu, code, &coset.costs).minimise(coset, watch)
}

/// The costs as shuffle tables. Mod 4 there is one, for a nibble of two entries. Otherwise table `t`
/// has the values from `16 * t`.
fn shuffle_tables(ring: &Ring, costs: &Costs) -> Vec<[u8; 16]> {
    let table = |cost: &dyn Fn(u8) -> u64| std::array::from_fn(|nibble| cost(nibble as u8) as u8);
    if ring.modulus() == 4 {
        return vec![table(&|nibble| costs.of(nibble & 3) + costs.of(nibble >> 2))];
    }
    (0..ring.modulus()).step_by(16).map(|first| table(&|nibble| costs.of(first + nibble))).collect()
}

struct Walk {
    cpu: Cpu,
    code: Matrix,
    orders: Vec<u8>,
    /// The generators before this are on the odometer, and the rest in the table.
    outer: usize,
    sums: usize,
    words: usize,
    /// For each eight sums, a block for each word. Spare lanes repeat the zero sum.
    table: Vec<Block>,
    /// From [`shuffle_tables`].
    prices: Vec<[u8; 16]>,
}

impl Walk {
    fn new(cpu: Cpu, code: &Howell, costs: &Costs) -> Self {
        let matrix = &code.matrix;
        let orders: Vec<u8> = code.orders().collect();
        let ring = matrix.ring();
        let words = matrix.cols().div_ceil(ring.per_word());
        let mut sums = vec![ring.zeros(matrix.cols())];
        let mut outer = orders.len();
        while outer > 0
            && sums.len() < TABLE_SUMS
            && sums.len() * usize::from(orders[outer - 1]) * words <= TABLE_WORDS
        {
            outer -= 1;
            for index in 0..sums.len() * usize::from(orders[outer] - 1) {
                let mut sum = sums[index].clone();
                dispatch!(cpu, simd => ring.add_scaled(simd, &mut sum, matrix.row(outer), 1));
                sums.push(sum);
            }
        }
        let mut table = vec![Block::default(); sums.len().div_ceil(8) * words];
        for (index, sum) in sums.iter().enumerate() {
            for word in 0..words {
                table[index / 8 * words + word].0[index % 8] = sum[word / 8].0[word % 8];
            }
        }
        let prices = shuffle_tables(ring, costs);
        Self { cpu, code: matrix.clone(), orders, outer, sums: sums.len(), words, table, prices }
    }

    /// Members are numbered in mixed radix, with the last generator lowest.
    fn minimise(&self, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let steps: u64 = self.orders[..self.outer].iter().map(|&order| u64::from(order)).product();
        let per_task = (TASK / self.table.len()).max(1) as u64;
        let tasks = steps.div_ceil(per_task);

        let least = Least::new(coset.cost());
        let member = |index: u128| {
            let mut sum = coset.clone();
            self.advance(&mut sum.member, index as u64);
            sum
        };
        let stopped = || least.poll(watch, 0, member);
        let complete = share_until(0..tasks, tasks > HEAVY_TASKS, stopped, |tasks| {
            for task in tasks {
                let steps = task * per_task..steps.min((task + 1) * per_task);
                dispatch!(self.cpu, simd => if coset.costs.is_linear() {
                    self.run::<_, true>(simd, coset, steps, &least);
                } else {
                    self.run::<_, false>(simd, coset, steps, &least);
                });
            }
        });
        self.advance(&mut coset.member, least.index() as u64);
        Bounds::exact_if(complete, least.cost())
    }

    /// Adds the codeword numbered `index`, and returns that number's digits.
    fn advance(&self, member: &mut [Block], mut index: u64) -> [u8; 64] {
        let mut digits = [0; 64];
        dispatch!(self.cpu, simd => for (row, &order) in self.orders.iter().enumerate().rev() {
            digits[row] = (index % u64::from(order)) as u8;
            index /= u64::from(order);
            self.code.ring().add_scaled(simd, member, self.code.row(row), digits[row]);
        });
        debug_assert_eq!(index, 0);
        digits
    }

    /// The cost of the entries in each word, by table.
    #[inline(always)]
    fn price<S: Simd>(&self, simd: S, words: u64x8<S>) -> u64x8<S> {
        let bytes = words.to_bytes();
        let (low, high) = (bytes & 15, bytes >> 4);
        let mut costs = lookup(simd, &self.prices[0], low);
        if self.code.ring().modulus() == 4 {
            costs += lookup(simd, &self.prices[0], high);
        }
        for (index, table) in self.prices.iter().enumerate().skip(1) {
            costs = high.simd_eq(index as u8).select(lookup(simd, table, low), costs);
        }
        total_of_bytes(costs.bitcast())
    }

    #[inline(always)]
    fn run<S: Simd, const LINEAR: bool>(
        &self,
        simd: S,
        coset: &Coset,
        steps: std::ops::Range<u64>,
        least: &Least,
    ) {
        let matrix = &self.code;
        let ring = matrix.ring();
        let weight = coset.common_weight();
        // The table alone covers a small code, and then nothing is copied.
        let mut member = Cow::Borrowed(&coset.member[..]);
        let mut digits = match self.outer {
            0 => [0; 64],
            _ => self.advance(member.to_mut(), steps.start * self.sums as u64),
        };
        let mut bar = least.cost() / weight.max(1) + 1;
        for step in steps {
            let current: &[Block] = &member;
            for (group, sums) in self.table.chunks_exact(self.words).enumerate() {
                let mut costs = u64x8::splat(simd, 0);
                for (word, sums) in sums.iter().enumerate() {
                    let here = u64x8::splat(simd, current[word / 8].0[word % 8]);
                    let sum = ring.sum(simd, sums.load(simd), here);
                    costs += if LINEAR { ring.weights(sum) } else { self.price(simd, sum) };
                }
                if costs.simd_lt(bar).any_true() {
                    for (lane, &cost) in costs.iter().enumerate() {
                        if cost < bar {
                            bar = cost;
                            let index = step * self.sums as u64 + (8 * group + lane) as u64;
                            least.offer(cost * weight, index.into());
                        }
                    }
                }
            }
            for row in (0..self.outer).rev() {
                digits[row] += 1;
                let wraps = digits[row] == self.orders[row];
                let times = if wraps { ring.neg(self.orders[row] - 1) } else { 1 };
                ring.add_scaled(simd, member.to_mut(), matrix.row(row), times);
                if !wraps {
                    break;
                }
                digits[row] = 0;
            }
        }
    }
}
