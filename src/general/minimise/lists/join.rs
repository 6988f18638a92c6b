//! The main loop of the [list search](super): builds the lists, and joins them level by level until
//! the lower bound meets the best cost.

use super::forecast::pairs_left;
use super::list::{INFINITE, List};
use crate::general::minimise::best::Best;
use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::{Sharding, Stage, TaskLog, WorkEstimate};
use crate::model::Watch;

/// A list starts with room for one key in 2^13.
const FIRST_SHARE_LOG2: u32 = 13;
/// It starts with at least 2^10 keys, which cost next to nothing.
const MIN_FIRST_LIST_LOG2: u32 = 10;
/// It starts with at most 2^22 keys, which take 64 MiB while they are sorted.
const MAX_FIRST_LIST_LOG2: u32 = 22;
/// Widening a list costs a whole scan, so it grows by this much at once.
const WIDENING: usize = 16;
/// The most keys in a list. Four lists and one being built stay under 2 GiB.
const MAX_LIST: usize = 1 << 25;
/// Every shard runs the first steps, which usually find the cheapest solution, until they amount to
/// this fraction of one shard's work. A shard that lacks that solution must go further than the
/// proof needs.
const REPLICATED_SHARE: f64 = 1.0 / 16.0;
/// A level is divided among the shards in pieces of at least this many keys.
const PIECE: usize = 2048;

/// A coset whose columns are split into three or more parts. `scan` and `pair` return false if they
/// are stopped first.
pub(crate) trait SplitCoset {
    /// For each part, the number of bits in a key, which is below 64.
    fn key_bits(&self) -> Vec<u32>;

    /// Passes to `sink` every key of a part whose cost is within the sink's limit.
    fn scan(&self, part: usize, sink: &dyn Sink, stage: &Stage) -> bool;

    /// How many codewords have a given key in each of two parts, on average.
    fn codewords(&self, parts: [usize; 2]) -> f64;

    /// Offers to `best` each codeword of a step that costs no more than the best so far.
    fn pair(&self, step: &JoinStep, best: &Best, stage: &Stage) -> bool;
}

/// One step of the join: the codewords that have one of `new_keys` in `new_part`, and an already
/// joined key in `old_part`.
pub(crate) struct JoinStep<'a> {
    pub(crate) new_part: usize,
    pub(crate) new_keys: &'a [u64],
    pub(crate) old_part: usize,
    /// The old keys are the first `old_levels` levels of this list.
    pub(crate) old_list: &'a List,
    pub(crate) old_levels: usize,
    /// The frontier of each part. That of `new_part` is the cost of the new keys.
    pub(crate) frontiers: &'a [u64],
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The first capacity of a list, if not the usual one. Tests make it tiny.
    pub(crate) capacity: Option<usize>,
    /// The search gives up rather than weigh more pairs than this.
    pub(crate) budget: u128,
}

/// Offers codewords to `best`, and returns a lower bound on the minimum, which holds even if the
/// search is stopped or gives up. `poll` takes the bound so far, and returns whether to stop.
pub(crate) fn search<T>(
    split: &(dyn SplitCoset + Sync),
    limits: Limits,
    best: &Best,
    watch: &Watch<T>,
    poll: &(dyn Fn(u64) -> bool + Sync),
) -> u64 {
    let key_bits = split.key_bits();
    debug_assert!(key_bits.len() >= 3);
    let joined = vec![0; key_bits.len()];
    let (log, work) = (TaskLog::new(watch), PairCount::default());
    let mut search = ListJoin {
        split,
        key_bits,
        lists: Vec::new(),
        joined,
        limits,
        lower: 0,
        best,
        poll,
        log,
        work,
    };
    let _ = watch.clock.before_more(true, || search.make_lists()).and_then(|()| search.run());
    search.lower.min(best.cost())
}

/// The search of one coset. Its methods return `None` if it is stopped or gives up.
struct ListJoin<'a> {
    split: &'a (dyn SplitCoset + Sync),
    /// For each part, the number of bits in a key.
    key_bits: Vec<u32>,
    lists: Vec<List>,
    /// For each part, the number of levels that have been joined.
    joined: Vec<usize>,
    /// The budget here counts down as pairs are weighed.
    limits: Limits,
    /// No codeword that is still to be weighed costs less.
    lower: u64,
    best: &'a Best,
    poll: &'a (dyn Fn(u64) -> bool + Sync),
    log: TaskLog<'a>,
    work: PairCount,
}

/// Counts the pairs of all shards together.
#[derive(Default)]
struct PairCount {
    done: f64,
    /// The forecast of the pairs in the whole proof, if there is one.
    total: Option<f64>,
    /// The best cost when that forecast was made.
    best_cost: Option<u64>,
    /// Whether the shards have started to divide the steps.
    is_sharded: bool,
}

impl ListJoin<'_> {
    fn make_lists(&mut self) -> Option<()> {
        for part in self.parts() {
            let share_log2 = self.key_bits[part].saturating_sub(FIRST_SHARE_LOG2);
            let usual = 1 << share_log2.clamp(MIN_FIRST_LIST_LOG2, MAX_FIRST_LIST_LOG2);
            let list = self.list(part, self.limits.capacity.unwrap_or(usual))?;
            self.lower += list.cost(0);
            self.lists.push(list);
        }
        Some(())
    }

    fn run(&mut self) -> Option<()> {
        self.log.forget_pace();
        loop {
            // A codeword that is not yet weighed has at most one joined key.
            let with_one_joined = |part| self.frontiers_but(part) + self.lists[part].cost(0);
            self.lower = self.parts().map(with_one_joined).min()?;
            if self.lower >= self.best.cost() {
                return Some(());
            }
            if (self.poll)(self.lower) {
                return None;
            }
            let next = self.next_part()?;
            if self.is_exhausted(next) {
                self.widen(next)?;
            } else {
                self.join_level(next)?;
            }
        }
    }

    fn parts(&self) -> std::ops::Range<usize> {
        0..self.joined.len()
    }

    /// A lower bound on the cost of this part's keys that are not yet joined.
    fn frontier(&self, part: usize) -> u64 {
        self.lists[part].cost(self.joined[part])
    }

    fn frontiers_but(&self, part: usize) -> u64 {
        self.parts().filter(|&other| other != part).map(|other| self.frontier(other)).sum()
    }

    fn is_exhausted(&self, part: usize) -> bool {
        self.joined[part] == self.lists[part].levels.len()
    }

    fn list(&self, part: usize, capacity: usize) -> Option<List> {
        // Each shard needs the whole of every list. The first scans take about as long as each
        // other.
        let (before, after) = (part as f64, (self.joined.len() - part - 1) as f64);
        let estimate =
            (part == self.lists.len()).then_some(WorkEstimate { before, own: 1.0, after });
        let stopped = || (self.poll)(self.lower);
        List::new(capacity, |sink, results| {
            self.log.stage(Sharding::Replicated, estimate, results, &stopped, |stage| {
                self.split.scan(part, sink, stage)
            })
        })
    }

    /// The part to advance next: the one that would then have joined the smallest fraction of its
    /// keys.
    fn next_part(&self) -> Option<usize> {
        let can_go_on = |&part: &usize| {
            let is_full = self.is_exhausted(part) && self.lists[part].capacity >= MAX_LIST;
            self.frontier(part) < INFINITE && !is_full
        };
        let share = |&part: &usize| {
            let list = &self.lists[part];
            let through =
                list.levels.get(self.joined[part]).map_or(list.capacity, |level| level.end);
            (through as u128) << (u64::BITS - self.key_bits[part])
        };
        self.parts().filter(can_go_on).min_by_key(share)
    }

    fn widen(&mut self, part: usize) -> Option<()> {
        let capacity = (WIDENING * self.lists[part].capacity).min(MAX_LIST);
        // Free the old keys before building the longer list.
        self.lists[part].keys = Vec::new();
        let wider = self.list(part, capacity)?;
        debug_assert!(wider.levels.starts_with(&self.lists[part].levels), "joined levels stay");
        (self.lists[part], self.work.best_cost) = (wider, None);
        Some(())
    }

    /// Brings the forecast up to date, and decides whether the shards start to divide the work.
    fn update_forecast(&mut self) {
        let Self { split, lists, joined, key_bits, work, .. } = self;
        let best_cost = self.best.cost();
        if work.best_cost.replace(best_cost) != Some(best_cost) {
            let left =
                pairs_left(lists, joined, key_bits, best_cost, &|a, b| split.codewords([a, b]));
            work.total = left.map(|left| work.done + left);
        }
        let shards = f64::from(self.log.shard().count());
        work.is_sharded |=
            work.total.is_some_and(|total| work.done >= REPLICATED_SHARE * total / shards);
    }

    /// Pairs a part's next level with those joined keys of every other part that could still win.
    fn join_level(&mut self, new_part: usize) -> Option<()> {
        if self.log.is_active() {
            self.update_forecast();
        }
        let (best_cost, keys) =
            (self.best.cost(), self.lists[new_part].keys(self.joined[new_part]));
        let frontiers = &Vec::from_iter(self.parts().map(|part| self.frontier(part)));
        let piece = keys.len().div_ceil(self.log.shard().count() as usize).max(PIECE);
        let sharding = if self.work.is_sharded { Sharding::ByStage } else { Sharding::Replicated };
        // All shards must number their stages alike, so there is a stage even where this shard's
        // best cost leaves nothing to pair.
        for old_part in self.parts().filter(|&other| other != new_part) {
            let old_list = &self.lists[old_part];
            let could_win =
                |&level: &usize| self.frontiers_but(old_part) + old_list.cost(level) <= best_cost;
            let old_levels = (0..self.joined[old_part]).take_while(could_win).count();
            for new_keys in keys.chunks(piece) {
                let step =
                    JoinStep { new_part, new_keys, old_part, old_list, old_levels, frontiers };
                let pairs = new_keys.len() as f64
                    * old_list.before(old_levels) as f64
                    * self.split.codewords([new_part, old_part]);
                self.limits.budget = self.limits.budget.checked_sub(pairs as u128)?;
                let PairCount { done, total, .. } = self.work;
                let after = total.map(|total| (total - done - pairs).max(0.0));
                let estimate = after.map(|after| WorkEstimate { before: done, own: pairs, after });
                let run =
                    |stage: &Stage| old_levels == 0 || self.split.pair(&step, self.best, stage);
                self.log
                    .stage(sharding, estimate, self.best, &|| (self.poll)(self.lower), run)
                    .then_some(())?;
                self.work.done += pairs;
            }
        }
        self.joined[new_part] += 1;
        Some(())
    }
}
