//! The lightest entries of one part, in levels of equal cost.

use std::sync::Mutex;

use crate::minimise::sink::Sink;
use crate::parallel::lock;

/// A cost that no entry has. Sums of a few of them do not overflow.
pub(super) const NEVER: u64 = u64::MAX / 8;

/// The keys of one cost.
#[derive(PartialEq)]
pub(super) struct Level {
    cost: u64,
    /// Where its keys end.
    pub(super) end: usize,
}

/// Every entry that costs less than `cut`, and no other.
pub(in crate::minimise) struct List {
    /// Keys, by cost.
    pub(super) keys: Vec<u64>,
    pub(super) levels: Vec<Level>,
    pub(super) cut: u64,
    pub(super) capacity: usize,
}

impl List {
    /// As many whole levels as fit `capacity`: none, if too many entries tie for the lightest.
    /// `None` if the scan says that it was stopped.
    pub(super) fn new(capacity: usize, scan: impl FnOnce(&dyn Sink) -> bool) -> Option<Self> {
        let heap = Heap(Mutex::new(Pile { entries: Vec::new(), cut: NEVER, capacity }));
        if !scan(&heap) {
            return None;
        }
        let mut pile = lock(&heap.0);
        pile.trim();
        pile.entries.sort_unstable_by_key(|entry| entry.0);
        let mut end = 0;
        let level = |entries: &[(u64, u64)]| {
            end += entries.len();
            Level { cost: entries[0].0, end }
        };
        let levels = pile.entries.chunk_by(|a, b| a.0 == b.0).map(level).collect();
        let keys = pile.entries.iter().map(|entry| entry.1).collect();
        Some(Self { keys, levels, cut: pile.cut, capacity })
    }

    /// The cost of a level; past the last, a lower bound on it.
    pub(in crate::minimise) fn cost(&self, level: usize) -> u64 {
        self.levels.get(level).map_or(self.cut, |level| level.cost)
    }

    /// The number of entries in the levels before this one.
    pub(in crate::minimise) fn before(&self, level: usize) -> usize {
        level.checked_sub(1).map_or(0, |previous| self.levels[previous].end)
    }

    pub(in crate::minimise) fn keys(&self, level: usize) -> &[u64] {
        &self.keys[self.before(level)..self.levels[level].end]
    }
}

struct Pile {
    entries: Vec<(u64, u64)>,
    cut: u64,
    capacity: usize,
}

impl Pile {
    /// Lowers the cut to the cost of the first entry that does not fit.
    fn trim(&mut self) {
        if self.entries.len() > self.capacity {
            self.cut = self.entries.select_nth_unstable_by_key(self.capacity, |entry| entry.0).1.0;
            self.entries.retain(|entry| entry.0 < self.cut);
        }
    }
}

struct Heap(Mutex<Pile>);

impl Sink for Heap {
    fn only_least(&self) -> bool {
        false
    }

    fn limit(&self, _: u64) -> Option<u64> {
        lock(&self.0).cut.checked_sub(1)
    }

    fn accept(&self, found: &[(u64, u64)]) {
        let mut pile = lock(&self.0);
        let cut = pile.cut;
        pile.entries.extend(found.iter().filter(|entry| entry.0 < cut));
        // Trimming takes a pass over the entries, so it waits for half as many again.
        if pile.entries.len() > pile.capacity * 3 / 2 {
            pile.trim();
        }
    }
}
