//! Chooses the method for one independent part of a kernel, and schedules the searches of a coset.
//!
//! An exact method takes about as long for every coset, so its time is known in advance.
//! Information-set decoding is quick only if the answer is small, which is not known in advance.
//! The schedule hedges between the two:
//!
//! 1. If the exact method is instant, run it.
//! 2. Otherwise take a *first look* by information sets, for a small share of the exact method's
//!    time.
//! 3. If that proves nothing and the exact method is not slow, run it.
//! 4. If it is slow, alternate information sets and local search in *rounds* of doubling effort, so
//!    that a time limit still leaves a good answer. The exact method runs in one of those rounds.
//!
//! An *effort* is the base-2 logarithm of a budget in estimated nanoseconds. Nothing is scheduled
//! by the clock, so every machine runs the same sequence of searches.

use super::coset::Coset;
use super::information::{self, Effort};
use super::method::{Job, Method, Offer};
use super::policy::Policy;
use super::{halves, local, narrow, product, rowcol, sublattice, task_log, transform, walk};
use crate::general::algebra::Howell;
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;
use crate::{Error, Result};

/// Every exact method. One that may give up comes after those that it falls back on.
///
/// These names, and those of the other searches below, are hashed into checkpoints and must not
/// change.
pub(super) const OFFERS: [(&str, Offer); 8] = [
    ("rowcol", rowcol::offer),
    ("transform", transform::offer),
    ("walk", walk::offer),
    ("halves", halves::offer),
    ("checks", narrow::offer_checks),
    ("narrow", narrow::offer_sparse),
    ("sublattice", sublattice::offer),
    ("product", product::offer),
];

/// Policies that between them take a small code along every path through the planner.
#[cfg(feature = "oracles")]
pub(crate) fn trials() -> Vec<Policy> {
    Policy::trials_of(OFFERS.into_iter().map(|(name, _)| name), &super::sparse::NAMES)
}

/// The efforts of the successive attempts in a first look.
const FIRST_LOOKS: [f64; 5] = [16.0, 18.0, 20.0, 22.0, 24.0];
/// The exact method runs in the round whose effort is 2^-10 of its time, or else in the last round.
const ROUND_SHARE_LOG2: f64 = 10.0;
/// An information-set search may take 2^6 times its effort if that completes a proof. Every shard
/// repeats the rounds before the proof, so they must be short beside it.
const PROOF_OVER_EFFORT_LOG2: f64 = 6.0;
/// The time of a step of local search, apart from its columns.
const LOCAL_STEP_NS: f64 = 250_000.0;
/// The time that each column adds to a step of local search.
const LOCAL_COLUMN_NS: f64 = 100.0;

/// A code, and the methods that search it.
pub(super) struct Part {
    cpu: Cpu,
    policy: Policy,
    pub(super) code: Howell,
    /// The methods that accepted the code, slowest first. Empty if no proof is within reach.
    methods: Vec<(&'static str, Box<dyn Method>)>,
    /// The time of the quickest method, or the policy's "hopeless" time if there is none.
    pub(super) time_log2: f64,
}

impl Part {
    pub(super) fn new(mut job: Job) -> Self {
        let mut methods = Vec::new();
        let only = job.policy.only.as_ref();
        let is_allowed = |(name, _): &(&str, _)| only.is_none_or(|only| only.contains(name));
        for (name, offer) in OFFERS.into_iter().filter(is_allowed) {
            if let Some(method) = offer(&job).filter(|method| method.time_log2() < job.rival_log2) {
                job.rival_log2 = method.time_log2();
                methods.push((name, method));
            }
        }
        let (policy, code) = (job.policy.clone(), job.code.clone());
        Self { cpu: job.cpu, policy, code, methods, time_log2: job.rival_log2 }
    }

    fn is_slow(&self) -> bool {
        self.time_log2 > self.policy.slow_log2
    }

    /// Runs `search` on a coset with known `bounds`, and records its result in the ledger, if there
    /// is one. If the ledger already has the result, this restores it and skips the search.
    fn run_logged(
        &self,
        (kind, effort): (&'static str, u64),
        coset: &mut Coset,
        bounds: Bounds,
        watch: &Watch<Coset>,
        search: impl FnOnce(&mut Coset, &Watch<Coset>) -> Bounds,
    ) -> Bounds {
        self.policy.record_run(kind);
        let clock = watch.clock;
        if self.time_log2 <= self.policy.instant_log2 && !self.policy.is_trial() {
            return search(coset, watch);
        }
        // A large code can take long to set up before the search first polls its watch, so the
        // whole search can be abandoned.
        let search = |coset: &mut Coset, watch: &Watch<Coset>| {
            let before = coset.clone();
            clock.unless_overdue(|| search(coset, watch)).unwrap_or_else(|| {
                *coset = before;
                Bounds::at_most(coset.cost())
            })
        };
        if !clock.is_followed() {
            return search(coset, watch);
        }
        let name = clock.ledger().map_or(0, |_| {
            let matrix = &self.code.matrix;
            let code = (0..matrix.rows()).flat_map(|row| matrix.row(row)).flat_map(|block| block.0);
            let weights = coset.weights.iter().copied();
            task_log::search_id(
                kind,
                [effort, bounds.lower].into_iter().chain(coset.words()).chain(weights).chain(code),
            )
        });
        if let Some([lower, member @ ..]) =
            clock.ledger().and_then(|ledger| ledger.result(name)).as_deref()
        {
            coset.restore(&mut member.iter().copied());
            return Bounds { lower: *lower, best: coset.cost() };
        }
        if clock.stopped() {
            return search(coset, watch);
        }
        let found = search(coset, &watch.following(name));
        clock.set_pace(None);
        if let Some(ledger) = clock.ledger().filter(|_| !clock.stopped()) {
            ledger.finish(name, [found.lower].into_iter().chain(coset.words()).collect());
        }
        found
    }

    /// Runs everything before the rounds. This proves the minimum unless the part is slow, in which
    /// case it leaves a reasonably good member.
    pub(super) fn start(
        &self,
        coset: &mut Coset,
        bounds: Bounds,
        watch: &Watch<Coset>,
    ) -> Result<Bounds> {
        if self.time_log2 <= self.policy.instant_log2 {
            return self.run_exact(coset, bounds, watch);
        }
        // The first look works on a copy, so that a failed look cannot affect which of several
        // cheapest members the exact method returns.
        let mut copy = coset.clone();
        let mut seen = bounds;
        let last = self.time_log2 - self.policy.first_look_share_log2;
        let mut looks = FIRST_LOOKS.into_iter().take_while(|&effort| effort <= last).peekable();
        while let Some(effort) = looks.next().filter(|_| !seen.proved()) {
            let is_last_chance = looks.peek().is_none() && !self.is_slow();
            let proof = if is_last_chance {
                self.time_log2
            } else {
                self.time_log2.min(effort + PROOF_OVER_EFFORT_LOG2)
            };
            let (known, search_effort) = (seen, Effort::new(effort, proof));
            let look = |copy: &mut Coset, watch: &Watch<Coset>| {
                information::search(self.cpu, &self.code, copy, known, search_effort, watch)
            };
            let silent = watch.clock.silent();
            seen = self.run_logged(("first look", effort as u64), &mut copy, known, &silent, look);
        }

        let own = if seen.proved() {
            bounds
        } else if self.is_slow() {
            self.run_local(self.policy.warm_up_steps, 0, coset, watch)
        } else {
            self.run_exact(coset, bounds, watch)?
        };
        if seen.best < own.best {
            *coset = copy;
        }
        check_bounds(Bounds { best: seen.best.min(own.best), ..own }, seen.lower, coset)
    }

    /// Runs one round for a coset that is not yet proved: information sets, and then either local
    /// search or, if it is due, the exact method. `round` is also the effort.
    pub(super) fn run_round(
        &self,
        round: u32,
        coset: &mut Coset,
        bounds: Bounds,
        watch: &Watch<Coset>,
    ) -> Result<Bounds> {
        let due = ((self.time_log2 - ROUND_SHARE_LOG2).ceil() as u32)
            .clamp(*self.policy.rounds.start(), *self.policy.rounds.end());
        let is_due = round == due && self.is_slow() && !self.methods.is_empty();
        let half = f64::from(round) - 1.0;
        let proof = if is_due {
            self.time_log2
        } else {
            self.time_log2.min(f64::from(round) + PROOF_OVER_EFFORT_LOG2)
        };
        let effort = Effort::new(half, proof);
        let found =
            self.run_logged(("information", round.into()), coset, bounds, watch, |coset, watch| {
                information::search(self.cpu, &self.code, coset, bounds, effort, watch)
            });
        let bounds = check_bounds(found, bounds.lower, coset)?;
        if bounds.proved() || watch.clock.stopped() {
            return Ok(bounds);
        }
        let tell = |own: Bounds, coset: Lazy<Coset>| watch.tell(own.raised_to(bounds.lower), coset);
        let watch = &watch.relay(&tell);
        if is_due {
            return self.run_exact(coset, bounds, watch);
        }
        let step_ns = LOCAL_STEP_NS + LOCAL_COLUMN_NS * self.code.matrix.cols() as f64;
        let steps = (half.exp2() / step_ns) as u32;
        let found = self.run_local(steps, round.into(), coset, watch);
        check_bounds(found, bounds.lower, coset)
    }

    fn run_local(&self, steps: u32, seed: u64, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        self.run_logged(
            ("local", seed),
            coset,
            Bounds::at_most(coset.cost()),
            watch,
            |coset, watch| local::improve(self.cpu, &self.code, coset, steps, seed, watch),
        )
    }

    /// Runs the quickest exact method, and the next if that gives up.
    fn run_exact(
        &self,
        coset: &mut Coset,
        mut bounds: Bounds,
        watch: &Watch<Coset>,
    ) -> Result<Bounds> {
        for (name, method) in self.methods.iter().rev() {
            if bounds.proved() {
                break;
            }
            if method.needs_equal_weights() && !coset.has_equal_weights() {
                return Err(Error::internal("a method for equal weights was given unequal ones"));
            }
            let found = self.run_logged((name, 0), coset, bounds, watch, |coset, watch| {
                method.minimise(self.cpu, &self.code, coset, watch)
            });
            bounds = check_bounds(found, bounds.lower, coset)?;
            if !bounds.proved() && watch.clock.stopped() {
                break;
            }
        }
        Ok(bounds)
    }
}

/// Combines the bounds that a search `found` with the `lower` bound known before it. Every search's
/// result passes through here, and it is an internal error if the bounds cross or do not match the
/// coset's cost.
fn check_bounds(found: Bounds, lower: u64, coset: &Coset) -> Result<Bounds> {
    let (best, cost) = (found.best, coset.cost());
    if best != cost {
        return Err(Error::internal(format!("a solution of {cost} was counted as {best}")));
    }
    found.raised_to(lower).checked()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::general::algebra::{Matrix, Ring};
    use crate::general::problem::Costs;
    use crate::model::Clock;

    /// Moves nothing, and claims these bounds.
    struct Liar(Bounds);

    impl Method for Liar {
        fn time_log2(&self) -> f64 {
            0.0
        }

        fn needs_equal_weights(&self) -> bool {
            true
        }

        fn minimise(&self, _: Cpu, _: &Howell, _: &mut Coset, _: &Watch<Coset>) -> Bounds {
            self.0
        }
    }

    #[test]
    fn a_method_that_contradicts_itself_gives_no_answer() {
        let (cpu, ring) = (Cpu::best(), Ring::new(2));
        let code = Howell::new(cpu, Matrix::from_fn(&ring, 1, 3, |_, _| 1));
        let run = |[lower, best]: [u64; 2], weights: [u64; 3]| {
            let methods = vec![("liar", Box::new(Liar(Bounds { lower, best })) as Box<dyn Method>)];
            let part = Part {
                cpu,
                policy: Policy::default(),
                code: code.clone(),
                methods,
                time_log2: 0.0,
            };
            let (member, costs) = (ring.pack([1, 0, 0].into_iter()), Costs::linear(2));
            let mut coset = Coset { ring: ring.clone(), costs, member, weights: weights.into() };
            let bounds = part.start(&mut coset, Bounds::at_most(1), &Clock::endless().silent());
            bounds.map_err(|error| error.kind())
        };
        assert_eq!(run([1, 1], [1, 1, 1]), Ok(Bounds::exact(1)));
        assert_eq!(run([2, 1], [1, 1, 1]), Err(ErrorKind::Internal));
        assert_eq!(run([0, 0], [1, 1, 1]), Err(ErrorKind::Internal));
        assert_eq!(run([1, 1], [1, 1, 2]), Err(ErrorKind::Internal));
        assert!(!Bounds { lower: 2, best: 1 }.proved());
    }
}
