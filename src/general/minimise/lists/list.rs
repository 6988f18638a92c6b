//! The lightest entries of one part, in levels of equal cost.

use std::sync::Mutex;

use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::SavedResults;
use crate::model::Words;
use crate::simd::threads::lock;

/// A cost that no entry has. Sums of a few of them do not overflow.
pub(super) const INFINITE: u64 = u64::MAX / 8;

/// The keys of one cost.
#[derive(PartialEq)]
pub(super) struct Level {
    pub(super) cost: u64,
    /// Where its keys end.
    pub(super) end: usize,
}

/// Every entry that costs less than `cut`, and no other.
pub(crate) struct List {
    /// Keys, by cost.
    pub(super) keys: Vec<u64>,
    pub(super) levels: Vec<Level>,
    pub(super) cut: u64,
    pub(super) capacity: usize,
}

impl List {
    /// As many whole levels as fit `capacity`: none, if too many entries tie for the lightest.
    /// `None` if the scan says that it was stopped.
    pub(super) fn new(
        capacity: usize,
        scan: impl FnOnce(&dyn Sink, &dyn SavedResults) -> bool,
    ) -> Option<Self> {
        let collector = Collector(Mutex::new(Candidates {
            entries: Vec::new(),
            cut: INFINITE,
            capacity,
            may_repeat: false,
        }));
        if !scan(&collector, &collector) {
            return None;
        }
        let mut candidates = lock(&collector.0);
        candidates.trim_and_sort();
        let mut end = 0;
        let level = |entries: &[(u64, u64)]| {
            end += entries.len();
            Level { cost: entries[0].0, end }
        };
        let levels = candidates.entries.chunk_by(|a, b| a.0 == b.0).map(level).collect();
        let keys = candidates.entries.iter().map(|entry| entry.1).collect();
        Some(Self { keys, levels, cut: candidates.cut, capacity })
    }

    /// The cost of a level; past the last, a lower bound on it.
    pub(crate) fn cost(&self, level: usize) -> u64 {
        self.levels.get(level).map_or(self.cut, |level| level.cost)
    }

    /// The number of entries in the levels before this one.
    pub(crate) fn before(&self, level: usize) -> usize {
        level.checked_sub(1).map_or(0, |previous| self.levels[previous].end)
    }

    pub(crate) fn keys(&self, level: usize) -> &[u64] {
        &self.keys[self.before(level)..self.levels[level].end]
    }
}

struct Candidates {
    entries: Vec<(u64, u64)>,
    cut: u64,
    capacity: usize,
    /// Whether some entries come from an earlier run, whose last tasks are done again.
    may_repeat: bool,
}

impl Candidates {
    /// Leaves the entries that fit, in an order that does not depend on when they came.
    fn trim_and_sort(&mut self) {
        self.trim();
        self.entries.sort_unstable();
    }

    /// Lowers the cut to the cost of the first entry that does not fit.
    fn trim(&mut self) {
        if self.may_repeat {
            // Most are in order already.
            self.entries.sort();
            self.entries.dedup();
        }
        if self.entries.len() > self.capacity {
            self.cut = self.entries.select_nth_unstable_by_key(self.capacity, |entry| entry.0).1.0;
            self.entries.retain(|entry| entry.0 < self.cut);
        }
    }
}

struct Collector(Mutex<Candidates>);

impl Sink for Collector {
    fn wants_only_best(&self) -> bool {
        false
    }

    fn limit(&self, _: u64) -> Option<u64> {
        lock(&self.0).cut.checked_sub(1)
    }

    fn accept(&self, found: &[(u64, u64)]) {
        let mut candidates = lock(&self.0);
        let cut = candidates.cut;
        candidates.entries.extend(found.iter().filter(|entry| entry.0 < cut));
        // Trimming takes a pass over the entries, so it waits for half as many again.
        if candidates.entries.len() > candidates.capacity * 3 / 2 {
            candidates.trim();
        }
    }
}

/// The cut, and then each level as its cost, its length and its keys.
impl SavedResults for Collector {
    fn save(&self) -> Words {
        let mut candidates = lock(&self.0);
        candidates.trim_and_sort();
        let mut words = vec![candidates.cut];
        for level in candidates.entries.chunk_by(|a, b| a.0 == b.0) {
            words.extend([level[0].0, level.len() as u64]);
            words.extend(level.iter().map(|entry| entry.1));
        }
        words.into()
    }

    fn restore(&self, words: &[u64]) {
        let (candidates, mut words) = (&mut *lock(&self.0), words.iter().copied());
        candidates.cut = candidates.cut.min(words.next().unwrap_or(INFINITE));
        while let Some((cost, len)) = words.next().zip(words.next()) {
            candidates.entries.extend(words.by_ref().take(len as usize).map(|key| (cost, key)));
        }
        candidates.entries.retain(|entry| entry.0 < candidates.cut);
        candidates.may_repeat = true;
    }
}
