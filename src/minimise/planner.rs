//! The choice of method for one independent part of a kernel.

use super::coset::Coset;
use super::method::{Job, Method, Offer};
use super::{local, rowcol, sublattice, syndrome, transform, walk};
use crate::algebra::Howell;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Every exact method. One that may give up comes after those that it falls back on.
pub(super) const OFFERS: [Offer; 5] =
    [rowcol::offer, transform::offer, walk::offer, syndrome::offer, sublattice::offer];

/// Half a second, in the unit of [`Method::time_log2`]. Past this, local search runs first, in case
/// the time runs out.
const SLOW_LOG2: f64 = 29.0;
/// Three days. Past this, an exact method is not started.
pub(super) const HOPELESS_LOG2: f64 = 48.0;
/// Rounds of local search with no gain before it gives up. A binary round is a transform of 2^20
/// members, so these are some hundredths of a second and some tens of seconds.
const WARM_UP_ROUNDS: u32 = 100;
const LAST_RESORT_ROUNDS: u32 = 100_000;

/// A code, and the methods that search it.
pub(super) struct Part {
    cpu: Cpu,
    pub(super) code: Howell,
    /// Slowest first. None, if no proof is within reach.
    methods: Vec<Box<dyn Method>>,
    pub(super) time_log2: f64,
}

impl Part {
    pub(super) fn new(mut job: Job) -> Self {
        let mut methods = Vec::new();
        for offer in OFFERS {
            if let Some(method) = offer(&job).filter(|method| method.time_log2() < job.rival_log2) {
                job.rival_log2 = method.time_log2();
                methods.push(method);
            }
        }
        Self { cpu: job.cpu, code: job.code.clone(), methods, time_log2: job.rival_log2 }
    }

    pub(super) fn is_slow(&self) -> bool {
        self.time_log2 > SLOW_LOG2
    }

    /// Moves to a decent member, and proves nothing.
    pub(super) fn warm_up(&self, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        local::improve(self.cpu, &self.code, coset, WARM_UP_ROUNDS, watch)
    }

    /// Moves a coset, of which `bounds` is known, to the least member found.
    pub(super) fn minimise(
        &self,
        coset: &mut Coset,
        mut bounds: Bounds,
        watch: &Watch<Coset>,
    ) -> Bounds {
        debug_assert_eq!(bounds.best, coset.cost());
        if bounds.proved() {
            return bounds;
        }
        for method in self.methods.iter().rev() {
            bounds = method.minimise(self.cpu, &self.code, coset, watch).raised_to(bounds.lower);
            debug_assert!(bounds.lower <= bounds.best && bounds.best == coset.cost());
            if bounds.proved() || watch.clock.stopped() {
                return bounds;
            }
        }
        local::improve(self.cpu, &self.code, coset, LAST_RESORT_ROUNDS, watch)
            .raised_to(bounds.lower)
    }
}
