//! The best solution so far (the *incumbent*), shared between threads.
//!
//! Every candidate has an index that does not depend on when it is found, and a tie in cost goes to
//! the lower index. So the winner is the same for any number of threads and any width of vectors.

use std::sync::Mutex;

use super::task_log::SavedResults;
use crate::model::{Bounds, Watch, Words};
use crate::simd::threads::lock;

/// The least (cost, index) offered so far. Index 0 is the solution that the search starts from.
///
/// Most methods can rebuild a solution from its index. One that cannot stores it here as `T`.
pub(super) struct Best<T = ()>(Mutex<(u64, u128, T)>);

impl<T: Clone> Best<T> {
    pub(super) fn with_solution(cost: u64, solution: T) -> Self {
        Self(Mutex::new((cost, 0, solution)))
    }

    pub(super) fn offer_solution(&self, cost: u64, index: u128, solution: T) {
        let mut best = lock(&self.0);
        if (cost, index) < (best.0, best.1) {
            *best = (cost, index, solution);
        }
    }

    /// The cost, the index and the solution, read together.
    pub(super) fn get(&self) -> (u64, u128, T) {
        lock(&self.0).clone()
    }

    pub(super) fn cost(&self) -> u64 {
        lock(&self.0).0
    }

    pub(super) fn index(&self) -> u128 {
        lock(&self.0).1
    }

    /// The highest cost with which a candidate at `index` or later could still win, if any could.
    pub(super) fn limit_from(&self, index: u128) -> Option<u64> {
        let best = lock(&self.0);
        best.0.checked_sub(u64::from(best.1 <= index))
    }
}

impl Best {
    pub(super) fn new(cost: u64) -> Self {
        Self::with_solution(cost, ())
    }

    pub(super) fn offer(&self, cost: u64, index: u128) {
        self.offer_solution(cost, index, ());
    }

    /// Reports progress, and returns whether to stop. `member` rebuilds a solution from its index.
    pub(super) fn poll<T>(&self, watch: &Watch<T>, lower: u64, member: impl Fn(u128) -> T) -> bool {
        let (best, index, ()) = self.get();
        watch.poll(Bounds { lower: lower.min(best), best }, &|| member(index))
    }
}

impl SavedResults for Best {
    fn save(&self) -> Words {
        let (cost, index, ()) = self.get();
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
        let best = Best::new(9);
        [(7, 50), (7, 30), (7, 40), (8, 1)]
            .into_iter()
            .for_each(|(cost, index)| best.offer(cost, index));
        assert_eq!((best.cost(), best.index()), (7, 30));
        assert_eq!([29, 30, 31].map(|index| best.limit_from(index)), [Some(7), Some(6), Some(6)]);
    }
}
