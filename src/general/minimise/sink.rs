//! Where a scan of every member leaves the cheap ones.

use super::best::Best;

/// Receives the cheap members.
pub(super) trait Sink: Sync {
    /// Whether only the cheapest member matters, so that each one found can tighten the limit.
    fn wants_only_best(&self) -> bool;

    /// The highest cost that is still wanted among the members from `first` on, if any is.
    fn limit(&self, first: u64) -> Option<u64>;

    /// Takes some (cost, member) pairs.
    fn accept(&self, found: &[(u64, u64)]);
}

impl Sink for Best {
    fn wants_only_best(&self) -> bool {
        true
    }

    fn limit(&self, first: u64) -> Option<u64> {
        self.limit_from(first.into())
    }

    fn accept(&self, found: &[(u64, u64)]) {
        if let Some(&(cost, index)) = found.iter().min() {
            self.offer(cost, index.into());
        }
    }
}
