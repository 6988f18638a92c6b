//! The receiver of an exhaustive scan's results.
//!
//! The same scans serve to find the cheapest member and to list the cheapest few thousand. A
//! [`Sink`] tells the scan which costs still matter, and takes the members that qualify.

use super::best::Best;

/// Receives the members whose cost is within a limit. A member is given by its index in the scan.
pub(super) trait Sink: Sync {
    /// Whether only the cheapest member matters, so that each one found can tighten the limit.
    fn wants_only_best(&self) -> bool;

    /// The highest cost that is still wanted among the members from `first` on, if any is.
    fn limit(&self, first: u64) -> Option<u64>;

    /// Takes a batch of (cost, index) pairs.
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
