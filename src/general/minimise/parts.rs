//! Splits a kernel into independent parts, and shares the time among their searches.
//!
//! If the code is a direct sum, each summand can be minimised alone and the costs added. Two parts
//! of rank k then take 2·2^k steps instead of 2^2k.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use super::classes::{self, Classes};
use super::coset::Coset;
use super::method::{Hints, Job};
use super::planner::Part;
use super::policy::Policy;
use crate::Result;
use crate::general::algebra::{Howell, Matrix};
use crate::general::problem::Costs;
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;

/// Buffers that can be reused for many cosets of one kernel.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The value of each class of columns.
    pub(super) values: Vec<u8>,
    /// For a binary kernel, what flipping each class adds to the cost.
    pub(super) deltas: Vec<i64>,
    pub(super) states: Vec<PartState>,
}

/// How far the search of one part has come.
pub(super) struct PartState {
    coset: Coset,
    bounds: Bounds,
}

pub(super) struct Parts {
    pub(super) classes: Classes,
    costs: Costs,
    rounds: RangeInclusive<u32>,
    /// Each part, after the class of each of its columns. The quickest come first, so that a time
    /// limit leaves as few as possible unproved.
    parts: Vec<(Vec<usize>, Part)>,
}

/// The total of the parts' bounds and of a cost that no search changes.
fn total<'a>(fixed: u64, parts: impl Iterator<Item = &'a PartState>) -> Bounds {
    parts.fold(Bounds::exact(fixed), |sum, part| sum + part.bounds)
}

impl Parts {
    /// `weighted` says whether classes may differ in weight.
    pub(super) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: &Matrix,
        classes: Classes,
        costs: &Costs,
        weighted: bool,
        hints: &Hints,
    ) -> Self {
        let width = hints.width;
        let members = LazyCell::new(|| classes.members());
        let position = |&class: &usize| {
            let button = classes.first[class];
            width.map(|width| (button / width, button % width))
        };
        let plan = |(columns, code): (Vec<usize>, Howell)| {
            let positions: Option<Vec<_>> = columns.iter().map(position).collect();
            let positions = positions.as_deref();
            let reflections =
                &|| width.map_or_else(Vec::new, |width| classes.reflections(width, &columns));
            let equations = &|| {
                let classes = columns.iter().map(|&class| &members[class][..]);
                Some(hints.equations.as_ref()?.of_sums(kernel.ring(), classes))
            };
            let job = Job {
                cpu,
                policy,
                code: &code,
                costs,
                weighted,
                positions,
                reflections,
                equations,
                rival_log2: policy.hopeless_log2,
            };
            let part = Part::new(job);
            (columns, part)
        };
        let split = classes::split(&Howell::new(cpu, classes.columns(kernel)));
        let mut parts: Vec<_> = split.into_iter().map(plan).collect();
        parts.sort_by(|(_, a), (_, b)| a.time_log2.total_cmp(&b.time_log2));
        drop(members);
        Self { classes, costs: costs.clone(), rounds: policy.rounds.clone(), parts }
    }

    /// Minimises `fixed + Σ weight · cost of value` over the coset of `values`, which has one for
    /// each class. No total is below `floor`, so a slow search is skipped once that is met.
    pub(super) fn minimise(
        &self,
        values: &mut [u8],
        weight: impl Fn(usize) -> u64,
        fixed: u64,
        floor: Lazy<u64>,
        watch: &Watch<Vec<u8>>,
        states: &mut Vec<PartState>,
    ) -> Result<Bounds> {
        self.load(values, weight, states);

        // Quick parts are finished, and every slow one gets a decent solution before any of them
        // can use up the time.
        for (index, (_, part)) in self.parts.iter().enumerate() {
            self.search_part(index, fixed, states, watch, |PartState { coset, bounds }, watch| {
                part.start(coset, *bounds, watch)
            })?;
        }

        // The slow parts take turns, a round at a time, for as long as there is time.
        let floor = LazyCell::new(floor);
        let is_over = |states: &[PartState]| {
            let known = total(fixed, states.iter());
            known.proved() || known.best <= *floor || watch.clock.stopped()
        };
        let ledger = watch.clock.ledger();
        let new_work = || ledger.map(|ledger| ledger.new_work.load(Relaxed));
        let (mut round, work_before) = (*self.rounds.start(), new_work());
        while !is_over(states) {
            if !self.rounds.contains(&round) {
                ledger.inspect(|ledger| ledger.is_out_of_reach.store(true, Relaxed));
                // With no time limit, the search ends after the last round. A resumed search first
                // goes on until it has done some new work.
                let is_replay = ledger.is_some() && new_work() == work_before;
                if !watch.clock.has_limit() && !is_replay {
                    break;
                }
            }
            for (index, (_, part)) in self.parts.iter().enumerate() {
                if !states[index].bounds.proved() && !is_over(states) {
                    // The total cannot go below the floor, which bounds this part from below once
                    // the others' best costs are subtracted.
                    let own = states[index].bounds;
                    let others = total(fixed, states.iter()).best - own.best;
                    states[index].bounds = own.raised_to(floor.saturating_sub(others));
                    self.search_part(
                        index,
                        fixed,
                        states,
                        watch,
                        |PartState { coset, bounds }, watch| {
                            part.run_round(round, coset, *bounds, watch)
                        },
                    )?;
                }
            }
            round += 1;
        }

        self.store(states.iter().map(|state| &state.coset), values);
        Ok(total(fixed, states.iter()))
    }

    /// Copies the value and the weight of each class into the coset of its part.
    fn load(&self, values: &[u8], weight: impl Fn(usize) -> u64, states: &mut Vec<PartState>) {
        if states.is_empty() {
            states.extend(self.parts.iter().map(|(columns, part)| PartState {
                coset: Coset::new(part.code.matrix.ring(), &self.costs, columns.len()),
                bounds: Bounds::exact(0),
            }));
        }
        debug_assert_eq!(states.len(), self.parts.len(), "the workspace is another kernel's");
        for ((columns, _), PartState { coset, bounds }) in self.parts.iter().zip(states) {
            let mut cost = 0;
            for (own, &class) in coset.weights.iter_mut().zip(columns) {
                *own = weight(class);
                cost += *own * self.costs.of(values[class]);
            }
            coset.ring.fill(&mut coset.member, columns, |&class| values[class]);
            *bounds = Bounds::at_most(cost);
        }
    }

    /// The inverse of [`Self::load`].
    fn store<'a>(&self, cosets: impl Iterator<Item = &'a Coset>, values: &mut [u8]) {
        for ((columns, _), coset) in self.parts.iter().zip(cosets) {
            coset.ring.for_each(&coset.member, columns, |&class, value| values[class] = value);
        }
    }

    /// Runs a search of one part. Its progress is combined with the other parts' members and
    /// bounds, so that `watch` always hears of a whole solution.
    fn search_part(
        &self,
        index: usize,
        fixed: u64,
        states: &mut [PartState],
        watch: &Watch<Vec<u8>>,
        search: impl FnOnce(&mut PartState, &Watch<Coset>) -> Result<Bounds>,
    ) -> Result<()> {
        let (before, rest) = states.split_at_mut(index);
        let (state, after) = rest.split_first_mut().expect("each part has a state");
        let tell = |bounds: Bounds, coset: Lazy<Coset>| {
            watch.tell(total(fixed, before.iter().chain(&*after)) + bounds, &|| {
                let coset = coset();
                let [before, after] = [&*before, &*after].map(|part| part.iter().map(|s| &s.coset));
                let mut values = vec![0; self.classes.first.len()];
                self.store(before.chain([&coset]).chain(after), &mut values);
                values
            });
        };
        let relay = watch.relay(&tell);
        let is_open = |other: &PartState| !other.bounds.proved();
        let is_more = watch.clock.is_followed() && after.iter().chain(before.iter()).any(is_open);
        state.bounds = watch.clock.before_more(is_more, || search(state, &relay))?;
        // Report here too, since each of many short searches may end before it reports.
        relay.report(state.bounds, &|| state.coset.clone());
        Ok(())
    }
}
