//! Every member of a coset mod M, one to a lane.
//!
//! The sums of the last few generators are tabulated, with the same word of eight sums in a vector.
//! An odometer runs over the other generators, at one row addition a step, and at each step the
//! whole table is added and weighed. Entries keep their packing, so mod 4 a lane weighs 32 buttons
//! at a time.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::least::Least;
use super::part::Coset;
use crate::algebra::{Block, Howell};
use crate::model::Watch;
use crate::parallel::share_until;
use crate::simd::{Cpu, dispatch};

/// The table grows while it has fewer sums than this, and stays within this many words.
const TABLE_SUMS: usize = 128;
const TABLE_WORDS: usize = 1 << 21;
/// Vector additions in a task.
const TASK: usize = 1 << 16;

/// Moves a coset to its least member. Returns false if it was stopped first.
///
/// Members are numbered in mixed radix, with the last generator lowest.
pub(super) fn minimise(cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch) -> bool {
    let walk = Walk::new(cpu, code);
    let steps: u64 = walk.orders[..walk.outer].iter().map(|&order| u64::from(order)).product();
    let per_task = (TASK / walk.table.len()).max(1) as u64;

    let least = Least::new(coset.cost());
    let (tasks, stopped) = (0..steps.div_ceil(per_task), || least.stopped(watch, 0));
    let complete = share_until(tasks, steps > 4 * per_task, stopped, |tasks| {
        for task in tasks {
            let steps = task * per_task..steps.min((task + 1) * per_task);
            let mut member = coset.clone();
            let digits = walk.advance(&mut member, steps.start * walk.sums as u64);
            dispatch!(cpu, simd => walk.run(simd, &mut member.member, digits, steps, &least));
        }
    });
    walk.advance(coset, least.index() as u64);
    complete
}

struct Walk<'a> {
    cpu: Cpu,
    code: &'a Howell,
    orders: Vec<u8>,
    /// The generators before this are on the odometer, and the rest in the table.
    outer: usize,
    sums: usize,
    words: usize,
    /// For each eight sums, a block for each word. Spare lanes repeat the zero sum.
    table: Vec<Block>,
}

impl<'a> Walk<'a> {
    fn new(cpu: Cpu, code: &'a Howell) -> Self {
        let (matrix, orders) = (&code.matrix, code.orders().collect::<Vec<_>>());
        let ring = matrix.ring();
        let words = matrix.cols().div_ceil(ring.per_word());
        let (mut sums, mut outer) = (vec![ring.zeros(matrix.cols())], orders.len());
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
        Self { cpu, code, orders, outer, sums: sums.len(), words, table }
    }

    /// Adds the codeword numbered `index`, and returns its digits.
    fn advance(&self, coset: &mut Coset, mut index: u64) -> Vec<u8> {
        let mut digits = vec![0; self.orders.len()];
        for (row, &order) in self.orders.iter().enumerate().rev() {
            digits[row] = (index % u64::from(order)) as u8;
            index /= u64::from(order);
            coset.add(self.cpu, self.code.matrix.row(row), digits[row]);
        }
        digits
    }

    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        member: &mut [Block],
        mut digits: Vec<u8>,
        steps: std::ops::Range<u64>,
        least: &Least,
    ) {
        let (matrix, ring) = (&self.code.matrix, self.code.matrix.ring());
        let mut bar = least.cost() + 1;
        for step in steps {
            for (group, sums) in self.table.chunks_exact(self.words).enumerate() {
                let mut costs = u64x8::splat(simd, 0);
                for (word, sums) in sums.iter().enumerate() {
                    let here = u64x8::splat(simd, member[word / 8].0[word % 8]);
                    costs += ring.weights(ring.sum(simd, sums.load(simd), here));
                }
                if costs.simd_lt(bar).any_true() {
                    for (lane, &cost) in costs.iter().enumerate() {
                        if cost < bar {
                            bar = cost;
                            least.offer(
                                cost,
                                (step * self.sums as u64 + (8 * group + lane) as u64).into(),
                            );
                        }
                    }
                }
            }
            for row in (0..self.outer).rev() {
                digits[row] += 1;
                let wraps = digits[row] == self.orders[row];
                let times = if wraps { ring.neg(self.orders[row] - 1) } else { 1 };
                ring.add_scaled(simd, member, matrix.row(row), times);
                if !wraps {
                    break;
                }
                digits[row] = 0;
            }
        }
    }
}
