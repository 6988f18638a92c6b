//! What the threads of an information-set search share: the best member, the lower bound and the
//! watch.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::general::minimise::best::Best;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::task_log::SavedResults;
use crate::model::{Bounds, Watch, Words};

/// The state of one search, as its tasks see it.
pub(super) struct SharedState<'a> {
    /// The index of a member is the number of the task that found it.
    best: Best<Coset>,
    /// No member that is still to be seen costs less.
    pub(super) lower: u64,
    watch: &'a Watch<'a, Coset>,
    /// Whether a poll has told any task to stop.
    interrupted: AtomicBool,
}

impl<'a> SharedState<'a> {
    pub(super) fn new(coset: &Coset, bounds: Bounds, watch: &'a Watch<'a, Coset>) -> Self {
        Self {
            best: Best::with_solution(bounds.best, coset.clone()),
            lower: bounds.lower,
            watch,
            interrupted: false.into(),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let best = self.best.cost();
        Bounds { lower: self.lower.min(best), best }
    }

    pub(super) fn member(&self) -> Coset {
        self.best.get().2
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.watch.clock.stopped()
    }

    /// Reports to the watch, and asks it whether to stop.
    pub(super) fn poll(&self) -> bool {
        let (best, _, member) = self.best.get();
        let must_stop =
            self.watch.poll(Bounds { lower: self.lower.min(best), best }, &|| member.clone());
        self.interrupted.fetch_or(must_stop, Relaxed);
        must_stop
    }

    /// The highest cost with which a task could still win, if it could.
    pub(super) fn limit(&self, task: u128) -> Option<u64> {
        self.best.limit_from(task).filter(|&limit| limit >= self.lower)
    }

    pub(super) fn offer(&self, task: u128, member: Coset) {
        self.best.offer_solution(member.cost(), task, member);
    }
}

impl SavedResults for SharedState<'_> {
    fn save(&self) -> Words {
        let (_, task, member) = self.best.get();
        [(task >> 64) as u64, task as u64].into_iter().chain(member.words()).collect()
    }

    fn restore(&self, words: &[u64]) {
        if let [high, low, words @ ..] = words {
            let mut member = self.member();
            member.restore(&mut words.iter().copied());
            self.offer(u128::from(*high) << 64 | u128::from(*low), member);
        }
    }

    fn was_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::general::algebra::Ring;
    use crate::general::problem::Costs;
    use crate::model::Clock;

    #[test]
    fn only_an_earlier_task_may_tie() {
        let member = |values: [u8; 3]| {
            let ring = Ring::new(2);
            Coset {
                member: ring.pack(values.into_iter()),
                ..Coset::new(&ring, &Costs::linear(2), 3)
            }
        };
        let watch = Clock::endless().silent();
        let best = SharedState::new(&member([1, 1, 1]), Bounds::at_most(3), &watch);
        best.offer(5, member([1, 1, 0]));
        best.offer(5, member([0, 1, 1]));
        assert_eq!(best.member().member, member([1, 1, 0]).member);
        assert_eq!([4, 5, 6].map(|task| best.limit(task)), [Some(2), Some(1), Some(1)]);
    }
}
