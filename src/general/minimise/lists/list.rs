//! The cheapest keys of one part, sorted into levels of equal cost.
//!
//! They are selected from a scan of all keys in bounded memory: candidates collect in a buffer, and
//! whenever it overflows, a quickselect drops the costliest and lowers the limit for the rest of
//! the scan.

use std::sync::Mutex;

use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::SavedResults;
use crate::model::Words;
use crate::simd::threads::lock;

/// A cost above that of any key. A sum of a few of these does not overflow.
pub(super) const INFINITE: u64 = u64::MAX / 8;

/// The keys of one cost.
#[derive(PartialEq)]
pub(super) struct Level {
    pub(super) cost: u64,
    /// The index in the list's keys just past its last key.
    pub(super) end: usize,
}

/// Exactly the keys that cost less than `cut`.
pub(crate) struct List {
    /// Keys, by cost.
    pub(super) keys: Vec<u64>,
    pub(super) levels: Vec<Level>,
    pub(super) cut: u64,
    pub(super) capacity: usize,
}

impl List {
    /// Runs `scan`, and keeps as many whole levels as fit `capacity`. That may be none, if too many
    /// keys tie for the cheapest. Returns `None` if the scan was stopped.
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

/// The (cost, key) pairs seen so far that cost less than `cut`.
struct Candidates {
    entries: Vec<(u64, u64)>,
    cut: u64,
    capacity: usize,
    /// Whether some entries were restored from a ledger. Unfinished tasks run again, and may find
    /// them twice.
    may_repeat: bool,
}

impl Candidates {
    /// Keeps the entries that fit, and sorts them so that their order does not depend on the
    /// threads.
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

/// The candidates, shared between the threads of a scan.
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
        // Trimming takes a pass over the entries, so let them overflow by half first.
        if candidates.entries.len() > candidates.capacity * 3 / 2 {
            candidates.trim();
        }
    }
}

/// The saved form is the cut, and then each level as its cost, its length and its keys.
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
