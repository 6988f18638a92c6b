//! The planner's thresholds. Times and efforts are base-2 logarithms of estimated nanoseconds.
//!
//! With the default thresholds, any puzzle that the naive solver can check is solved at once by the
//! quickest method, which would leave most of the planner untested. A *trial* is a policy for tests
//! that lowers the thresholds or allows only one method, and records which searches ran.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use crate::simd::threads::lock;

#[derive(Clone, Debug)]
pub(crate) struct Policy {
    /// An exact method that takes no longer than this runs at once.
    pub(super) instant_log2: f64,
    /// If the exact method takes longer than this, local search runs first, in case time runs out.
    pub(super) slow_log2: f64,
    /// An exact method that takes longer than this is never started.
    pub(super) hopeless_log2: f64,
    /// A first look may take the exact method's time divided by 2 to this power.
    pub(super) first_look_share_log2: f64,
    /// The local search before the rounds ends after this many steps with no gain.
    pub(super) warm_up_steps: u32,
    /// The efforts of the rounds for slow parts. Under a time limit, they go on rising.
    pub(super) rounds: RangeInclusive<u32>,
    /// The exact methods that may be used, if not all.
    pub(super) only: Option<Vec<&'static str>>,
    /// In a trial, the sparse method that may bypass the planner, if any.
    pub(super) sparse: Option<&'static str>,
    /// In a trial, the names of the searches that have run.
    ran: Option<Arc<Mutex<BTreeSet<&'static str>>>>,
}

impl Default for Policy {
    /// "Instant" is 4 ms, "slow" is half a second, and "hopeless" is three days. The rounds take
    /// from 67 ms to 9 s.
    fn default() -> Self {
        Self {
            instant_log2: 22.0,
            slow_log2: 29.0,
            hopeless_log2: 48.0,
            first_look_share_log2: 4.0,
            warm_up_steps: 100,
            rounds: 26..=33,
            only: None,
            sparse: None,
            ran: None,
        }
    }
}

impl Policy {
    /// Whether this is a trial. If so, no code is too small for a method, and no packed engine
    /// bypasses the planner.
    pub(crate) fn is_trial(&self) -> bool {
        self.ran.is_some()
    }

    pub(super) fn record_run(&self, search: &'static str) {
        if let Some(ran) = &self.ran {
            lock(ran).insert(search);
        }
    }
}

#[cfg(feature = "oracles")]
impl Policy {
    /// The trials: each of `methods` alone; a first look; rounds that end in an exact method;
    /// rounds with no exact method; and each of the `sparse` methods.
    pub(super) fn trials_of(
        methods: impl Iterator<Item = &'static str>,
        sparse: &[&'static str],
    ) -> Vec<Self> {
        let turns = || Self {
            instant_log2: f64::MIN,
            slow_log2: f64::MIN,
            hopeless_log2: 23.0,
            first_look_share_log2: f64::MAX,
            warm_up_steps: 2,
            rounds: 15..=22,
            only: None,
            sparse: None,
            ran: Some(Arc::default()),
        };
        let alone = |method| Self { instant_log2: 40.0, only: Some(vec![method]), ..turns() };
        let look = Self { slow_log2: 40.0, first_look_share_log2: -16.0, ..turns() };
        let no_method = Self { only: Some(Vec::new()), ..turns() };
        let sparse = sparse.iter().map(|&method| Self { sparse: Some(method), ..turns() });
        methods.map(alone).chain([look, turns(), no_method]).chain(sparse).collect()
    }

    /// Whether this is the trial of just one exact method.
    #[cfg(test)]
    pub(crate) fn is_only(&self, method: &str) -> bool {
        self.only.as_deref() == Some(&[method])
    }

    /// Whether every exact method is allowed, so that a small code is sure to be proved.
    pub(crate) fn has_every_method(&self) -> bool {
        self.only.is_none()
    }

    /// Whether this is the trial of a sparse method. If that declines, the planner runs as usual.
    pub(crate) fn needs_no_kernel(&self) -> bool {
        self.sparse.is_some()
    }

    /// The searches that have run in a trial.
    pub(crate) fn ran(&self) -> BTreeSet<&'static str> {
        self.ran.as_ref().map_or_else(BTreeSet::new, |ran| lock(ran).clone())
    }
}
