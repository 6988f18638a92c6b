//! The choice of method for one independent part of a kernel, and the order in which they are tried.
//!
//! An exact method takes about as long for every coset, and the planner knows how long. A search by
//! information sets is quick only if the answer is small, which nobody knows in advance. So that is tried
//! first, with a rising *effort*, until it has had a small share of the exact method's time. Times and
//! efforts are estimated nanoseconds, as powers of two.

use super::coset::Coset;
use super::information::{self, Effort};
use super::method::{Job, Method, Offer};
use super::{halves, local, product, rowcol, sublattice, syndrome, transform, walk};
use crate::algebra::Howell;
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;

/// Every exact method. One that may give up comes after those that it falls back on.
pub(super) const OFFERS: [Offer; 7] = [
    rowcol::offer,
    transform::offer,
    walk::offer,
    halves::offer,
    syndrome::offer,
    sublattice::offer,
    product::offer,
];

/// Four milliseconds. Up to this, the exact method runs at once.
const INSTANT_LOG2: f64 = 22.0;
/// Half a second. Past this, local search runs first, in case the time runs out.
const SLOW_LOG2: f64 = 29.0;
/// Three days. Past this, an exact method is not started.
pub(super) const HOPELESS_LOG2: f64 = 48.0;

/// The efforts of a first look, which ends at a sixteenth of the exact method's time.
const FIRST_LOOKS: [f64; 5] = [16.0, 18.0, 20.0, 22.0, 24.0];
const FIRST_LOOK_SHARE_LOG2: f64 = 4.0;
/// The efforts of the rounds for slow parts: from 67 ms, and with no time limit up to 9 s.
pub(super) const ROUNDS: std::ops::RangeInclusive<u32> = 26..=33;
/// The exact method runs in the round that has a thousandth of its time, or else in the last.
const ROUND_SHARE_LOG2: f64 = 10.0;
/// A proof in sight may take sixteen times the effort.
const PROOF_OVER_EFFORT_LOG2: f64 = 4.0;
/// A step of local search takes about this long, and this much more for each column.
const LOCAL_STEP_NS: f64 = 250_000.0;
const LOCAL_COLUMN_NS: f64 = 100.0;
/// A warm-up ends after this many steps with no gain.
const WARM_UP_STEPS: u32 = 100;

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

    fn is_slow(&self) -> bool {
        self.time_log2 > SLOW_LOG2
    }

    /// Does all that is quick: moves a coset, of which `bounds` is known, to its least member, or else to
    /// a decent one.
    pub(super) fn start(&self, coset: &mut Coset, bounds: Bounds, watch: &Watch<Coset>) -> Bounds {
        if self.time_log2 <= INSTANT_LOG2 {
            return self.exactly(coset, bounds, watch);
        }
        // The first look has a copy, so that unless it succeeds it has no say in a tie.
        let mut copy = coset.clone();
        let mut seen = bounds;
        let last = self.time_log2 - FIRST_LOOK_SHARE_LOG2;
        let mut looks = FIRST_LOOKS.into_iter().take_while(|&effort| effort <= last).peekable();
        while let Some(effort) = looks.next().filter(|_| !seen.proved()) {
            let is_last_chance = looks.peek().is_none() && !self.is_slow();
            let proof =
                if is_last_chance { self.time_log2 } else { effort + PROOF_OVER_EFFORT_LOG2 };
            let effort = Effort::new(effort, proof);
            seen = information::search(
                self.cpu,
                &self.code,
                &mut copy,
                seen,
                effort,
                &watch.clock.silent(),
            );
        }

        let own = if seen.proved() {
            bounds
        } else if self.is_slow() {
            local::improve(self.cpu, &self.code, coset, WARM_UP_STEPS, 0, watch)
        } else {
            self.exactly(coset, bounds, watch)
        };
        if seen.best < own.best {
            *coset = copy;
        }
        Bounds { lower: seen.lower.max(own.lower), best: seen.best.min(own.best) }
    }

    /// One of the [`ROUNDS`], or a later one, for a coset that is not yet proved.
    pub(super) fn go_on(
        &self,
        round: u32,
        coset: &mut Coset,
        bounds: Bounds,
        watch: &Watch<Coset>,
    ) -> Bounds {
        let due = ((self.time_log2 - ROUND_SHARE_LOG2).ceil() as u32)
            .clamp(*ROUNDS.start(), *ROUNDS.end());
        let is_due = round == due && self.is_slow() && !self.methods.is_empty();
        let half = f64::from(round) - 1.0;
        let proof = if is_due { self.time_log2 } else { f64::from(round) + PROOF_OVER_EFFORT_LOG2 };
        let effort = Effort::new(half, proof);
        let bounds = information::search(self.cpu, &self.code, coset, bounds, effort, watch);
        if bounds.proved() || watch.clock.stopped() {
            return bounds;
        }
        let tell = |own: Bounds, coset: Lazy<Coset>| watch.tell(own.raised_to(bounds.lower), coset);
        let watch = &watch.relay(&tell);
        if is_due {
            return self.exactly(coset, bounds, watch);
        }
        let steps = (half.exp2()
            / (LOCAL_STEP_NS + LOCAL_COLUMN_NS * self.code.matrix.cols() as f64))
            as u32;
        local::improve(self.cpu, &self.code, coset, steps, round.into(), watch)
            .raised_to(bounds.lower)
    }

    /// Runs the quickest exact method, and the next if that gives up.
    fn exactly(&self, coset: &mut Coset, mut bounds: Bounds, watch: &Watch<Coset>) -> Bounds {
        debug_assert_eq!(bounds.best, coset.cost());
        for method in self.methods.iter().rev() {
            if bounds.proved() {
                break;
            }
            bounds = method.minimise(self.cpu, &self.code, coset, watch).raised_to(bounds.lower);
            debug_assert!(bounds.lower <= bounds.best && bounds.best == coset.cost());
            if !bounds.proved() && watch.clock.stopped() {
                break;
            }
        }
        bounds
    }
}
