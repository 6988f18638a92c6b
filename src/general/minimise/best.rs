//! The best candidate so far, shared between threads.

use std::sync::Mutex;

use super::task_log::SavedResults;
use crate::model::{Bounds, Watch, Words};
use crate::simd::threads::lock;

/// The least (cost, index) offered. Ties go to the lower index, so the winner does not depend on
/// the order of the offers, and so on neither the threads nor the width of the vectors.
pub(super) struct Least(Mutex<(u64, u128)>);

impl Least {
    /// Index 0 is the solution that the search starts from.
    pub(super) fn new(cost: u64) -> Self {
        Self(Mutex::new((cost, 0)))
    }

    pub(super) fn offer(&self, cost: u64, index: u128) {
        let mut least = lock(&self.0);
        *least = (*least).min((cost, index));
    }

    pub(super) fn cost(&self) -> u64 {
        lock(&self.0).0
    }

    pub(super) fn index(&self) -> u128 {
        lock(&self.0).1
    }

    /// The highest cost that could win at `index` or later, if any could.
    pub(super) fn limit_from(&self, index: u128) -> Option<u64> {
        let least = *lock(&self.0);
        least.0.checked_sub(u64::from(least.1 <= index))
    }

    /// Reports to the watch, and asks it whether to stop. `member` is the solution with an index.
    pub(super) fn poll<T>(&self, watch: &Watch<T>, lower: u64, member: impl Fn(u128) -> T) -> bool {
        let (best, index) = *lock(&self.0);
        watch.poll(Bounds { lower: lower.min(best), best }, &|| member(index))
    }
}

impl SavedResults for Least {
    fn save(&self) -> Words {
        let (cost, index) = *lock(&self.0);
        [cost, (index >> 64) as u64, index as u64].into()
    }

    fn restore(&self, words: &[u64]) {
        if let &[cost, high, low] = words {
            self.offer(cost, u128::from(high) << 64 | u128::from(low));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_earlier_index_may_tie() {
        let least = Least::new(9);
        [(7, 50), (7, 30), (7, 40), (8, 1)]
            .into_iter()
            .for_each(|(cost, index)| least.offer(cost, index));
        assert_eq!((least.cost(), least.index()), (7, 30));
        assert_eq!([29, 30, 31].map(|index| least.limit_from(index)), [Some(7), Some(6), Some(6)]);
    }
}
