//! Exhaustive search of a coset, for any modulus above 2.
//!
//! It computes the cost of every member, 128 at a time, with the byte-shuffle kernels in
//! [`lanes`](super::lanes). It needs no structure in the code, so it is the method of last resort.

use std::sync::OnceLock;

use super::best::Best;
use super::coset::Coset;
use super::lanes::{GROUP_NS, Groups, Prices, Span};
use super::method::{Job, Method};
use super::task_log::TaskLog;
use crate::general::algebra::{Howell, Matrix};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// The fewest words in the panel: about two blocks of lanes, which stay in the first-level cache.
const PANEL_WORDS: usize = 200;
/// The most columns for which the tables are cached from one coset to the next.
const MAX_CACHED_COLUMNS: usize = 1024;
/// The groups that a task weighs: about a tenth of a millisecond.
const GROUPS_PER_TASK: usize = 1 << 24;
/// More tasks than this pay for waking the other threads.
const PARALLEL_TASKS: u64 = 4;
/// Above mod 16, a group takes about this many times as long, and once more for each table of
/// costs.
const WIDE_SLOWDOWN: f64 = 8.0;

/// Takes any modulus above 2, with any costs and weights.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    if job.is_binary() {
        return None;
    }
    let ring = job.code.matrix.ring();
    let groups = job.code.matrix.cols().div_ceil(Groups::size(ring)) as f64;
    let tables = if job.costs.is_linear() { 0 } else { ring.modulus().div_ceil(16) };
    let member_ns = groups
        * GROUP_NS
        * if ring.modulus() > 16 { WIDE_SLOWDOWN + f64::from(tables) } else { 1.0 };
    let time_log2 = job.code.size_log2() + member_ns.log2();
    Some(Box::new(WalkMethod { time_log2, cached: OnceLock::new() }))
}

struct WalkMethod {
    time_log2: f64,
    /// The tables of a short code, which take longer to build than to search.
    cached: OnceLock<Walk>,
}

impl Method for WalkMethod {
    fn time_log2(&self) -> f64 {
        self.time_log2
    }

    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let is_short = code.matrix.cols() <= MAX_CACHED_COLUMNS;
        let cached = is_short.then(|| self.cached.get_or_init(|| Walk::new(cpu, code, coset)));
        match cached.filter(|walk| walk.weights == coset.weights) {
            Some(walk) => walk.minimise(cpu, &code.matrix, coset, watch),
            None => minimise(cpu, code, coset, watch),
        }
    }
}

/// Moves a coset to its least member.
pub(super) fn minimise(cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
    Walk::new(cpu, code, coset).minimise(cpu, &code.matrix, coset, watch)
}

/// The tables for all cosets of one code that have the same costs and weights.
struct Walk {
    groups: Groups,
    weights: Vec<u64>,
    prices: Prices,
    span: Span,
}

impl Walk {
    fn new(cpu: Cpu, code: &Howell, Coset { costs, weights, .. }: &Coset) -> Self {
        let matrix = &code.matrix;
        let columns: Vec<usize> = (0..matrix.cols()).collect();
        let groups = Groups::new(cpu, matrix.ring(), [&columns[..]]);
        let rows = (0..matrix.rows()).map(|row| groups.word(matrix.row(row))).collect();
        let span = Span::new(&groups, rows, code.orders().collect(), PANEL_WORDS);
        let prices = Prices::new(&groups, costs, |col| weights[col]);
        Self { groups, weights: weights.clone(), prices, span }
    }

    fn minimise(&self, cpu: Cpu, code: &Matrix, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let Self { groups, prices, span, .. } = self;
        let steps = span.steps();
        let per_task = (GROUPS_PER_TASK / (span.panel.len() * groups.len()).max(1)).max(1) as u64;
        let tasks = steps.div_ceil(per_task);

        let best = Best::new(coset.cost());
        let advance = |coset: &mut Coset, index: u128| {
            span.digits(index as u64).for_each(|(row, times)| coset.add(cpu, code.row(row), times));
        };
        let member = |index: u128| {
            let mut member = coset.clone();
            advance(&mut member, index);
            member
        };
        let stopped = || best.poll(watch, 0, member);
        // A member at `index` or later can win only if its price is below this.
        let cutoff_from =
            |index: u64| best.limit_from(index.into()).map_or(0, |limit| limit / prices.unit + 1);
        let work = |tasks: &mut dyn Iterator<Item = u64>| {
            for task in tasks {
                let steps = task * per_task..steps.min((task + 1) * per_task);
                let mut cutoff = cutoff_from(steps.start * span.panel.len() as u64);
                span.run(groups, groups.word(&coset.member), steps, |first, word| {
                    cutoff = span.panel.scan(prices, word, 0, cutoff, &mut |index, price| {
                        let index = first + index as u64;
                        let cost = if prices.are_exact {
                            price * prices.unit
                        } else {
                            member(index.into()).cost()
                        };
                        best.offer(cost, index.into());
                        cutoff_from(index + 1)
                    });
                });
            }
        };
        let complete = TaskLog::new(watch).single_stage(&best, &stopped, |stage| {
            stage.share(0..tasks, tasks > PARALLEL_TASKS, &work)
        });
        advance(coset, best.index());
        Bounds::exact_if(complete, best.cost())
    }
}
