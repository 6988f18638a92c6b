//! The passing of the lists.

use super::list::{List, NEVER};
use crate::minimise::least::Least;
use crate::minimise::sink::Sink;

/// A list starts with one key in 2^13, but with at least 2^10 keys, which cost next to nothing, and
/// at most 2^22, which take 64 MiB while they are sorted.
const FIRST_SHARE_LOG2: u32 = 13;
const FIRST_LIST_LOG2: (u32, u32) = (10, 22);
/// Widening a list costs a whole scan, so it grows by this much at once.
const WIDENING: usize = 16;
/// The most keys in a list. Four lists and one being built stay under 2 GiB.
const MAX_LIST: usize = 1 << 25;

/// Says whether to stop.
type Stopped<'a> = &'a (dyn Fn() -> bool + Sync);

/// A coset in three parts or more. A scan or a pairing returns false if it is stopped first.
pub(in crate::minimise) trait Split {
    /// For each part, the bits that it takes to number its keys: below 64.
    fn key_bits(&self) -> Vec<u32>;

    /// Shows `sink` every key of a part that is within its limit.
    fn scan(&self, part: usize, sink: &dyn Sink, stopped: Stopped) -> bool;

    /// About how many codewords a pass weighs.
    fn pairs(&self, pass: &Pass) -> u128;

    /// Offers to `least` each codeword of a pass that costs no more than the best so far.
    fn pair(&self, pass: &Pass, least: &Least, stopped: Stopped) -> bool;
}

/// The codewords that have one of some new keys in one part, and an old key in another.
pub(in crate::minimise) struct Pass<'a> {
    pub(in crate::minimise) new_part: usize,
    pub(in crate::minimise) new_keys: &'a [u64],
    pub(in crate::minimise) old_part: usize,
    /// The old keys are its first levels.
    pub(in crate::minimise) old_list: &'a List,
    pub(in crate::minimise) old_levels: usize,
    /// That of the new part is the cost of the new keys.
    pub(in crate::minimise) frontiers: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(in crate::minimise) struct Limits {
    /// The first capacity of a list, if not the usual one. Tests make it tiny.
    pub(in crate::minimise) capacity: Option<usize>,
    /// The pairs after which it gives up.
    pub(in crate::minimise) budget: u128,
}

/// Offers codewords to `least`, and returns a cost that no other is below, however it ends. `poll` takes
/// that bound so far, and says whether to stop.
pub(in crate::minimise) fn search(
    split: &(dyn Split + Sync),
    limits: Limits,
    least: &Least,
    poll: &(dyn Fn(u64) -> bool + Sync),
) -> u64 {
    let key_bits = split.key_bits();
    debug_assert!(key_bits.len() >= 3);
    let passed = vec![0; key_bits.len()];
    let mut search =
        Search { split, key_bits, lists: Vec::new(), passed, limits, lower: 0, least, poll };
    let _ = search.run();
    search.lower.min(least.cost())
}

/// The search of one coset. Its methods return `None` if it is stopped or gives up.
struct Search<'a> {
    split: &'a (dyn Split + Sync),
    /// For each part: the bits of a key, its list, and the levels that are passed.
    key_bits: Vec<u32>,
    lists: Vec<List>,
    passed: Vec<usize>,
    /// Its budget is what is left.
    limits: Limits,
    /// No codeword that is still to be weighed costs less.
    lower: u64,
    least: &'a Least,
    poll: &'a (dyn Fn(u64) -> bool + Sync),
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        for part in self.parts() {
            let (fewest, most) = FIRST_LIST_LOG2;
            let usual =
                1 << self.key_bits[part].saturating_sub(FIRST_SHARE_LOG2).clamp(fewest, most);
            let list = self.list(part, self.limits.capacity.unwrap_or(usual))?;
            self.lower += list.cost(0);
            self.lists.push(list);
        }

        loop {
            // A codeword that is not yet weighed has at most one key passed.
            let with_one_passed = |part| self.frontiers_but(part) + self.lists[part].cost(0);
            self.lower = self.parts().map(with_one_passed).min()?;
            if self.lower >= self.least.cost() {
                return Some(());
            }
            if (self.poll)(self.lower) {
                return None;
            }
            let next = self.next_part()?;
            if self.is_exhausted(next) {
                self.widen(next)?;
            } else {
                self.pass_level(next)?;
            }
        }
    }

    fn parts(&self) -> std::ops::Range<usize> {
        0..self.passed.len()
    }

    /// No key of this part that is not passed costs less.
    fn frontier(&self, part: usize) -> u64 {
        self.lists[part].cost(self.passed[part])
    }

    fn frontiers_but(&self, part: usize) -> u64 {
        self.parts().filter(|&other| other != part).map(|other| self.frontier(other)).sum()
    }

    fn is_exhausted(&self, part: usize) -> bool {
        self.passed[part] == self.lists[part].levels.len()
    }

    fn list(&self, part: usize, capacity: usize) -> Option<List> {
        List::new(capacity, |sink| self.split.scan(part, sink, &|| (self.poll)(self.lower)))
    }

    /// Keeps the lists in step, by the share of their keys that would be passed.
    fn next_part(&self) -> Option<usize> {
        let can_go_on = |&part: &usize| {
            let is_full = self.is_exhausted(part) && self.lists[part].capacity >= MAX_LIST;
            self.frontier(part) < NEVER && !is_full
        };
        let share = |&part: &usize| {
            let list = &self.lists[part];
            let through =
                list.levels.get(self.passed[part]).map_or(list.capacity, |level| level.end);
            (through as u128) << (u64::BITS - self.key_bits[part])
        };
        self.parts().filter(can_go_on).min_by_key(share)
    }

    fn widen(&mut self, part: usize) -> Option<()> {
        let capacity = (WIDENING * self.lists[part].capacity).min(MAX_LIST);
        // Make room for the new list.
        self.lists[part].keys = Vec::new();
        let wider = self.list(part, capacity)?;
        debug_assert!(wider.levels.starts_with(&self.lists[part].levels), "passed levels stay");
        self.lists[part] = wider;
        Some(())
    }

    /// Pairs a part's next level with the passed keys of every other part that could still win.
    fn pass_level(&mut self, next: usize) -> Option<()> {
        let best = self.least.cost();
        for other in self.parts().filter(|&other| other != next) {
            let list = &self.lists[other];
            let could_win = |&level: &usize| self.frontiers_but(other) + list.cost(level) <= best;
            let pass = Pass {
                new_part: next,
                new_keys: self.lists[next].keys(self.passed[next]),
                old_part: other,
                old_list: list,
                old_levels: (0..self.passed[other]).take_while(could_win).count(),
                frontiers: self.parts().map(|part| self.frontier(part)).collect(),
            };
            self.limits.budget = self.limits.budget.checked_sub(self.split.pairs(&pass))?;
            if pass.old_levels > 0
                && !self.split.pair(&pass, self.least, &|| (self.poll)(self.lower))
            {
                return None;
            }
        }
        self.passed[next] += 1;
        Some(())
    }
}
