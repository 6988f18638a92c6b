//! The methods that need only sparse equations. Where one is quick, the kernel is never written out.

use super::narrow::Narrow;
use super::pairs::Pairs;
use super::policy::Policy;
use super::task_log::{self, TaskLog};
use crate::general::algebra::Ring;
use crate::general::problem::Equations;
use crate::model::Clock;
use crate::simd::Cpu;
use crate::{Error, Result};

/// What a trial calls each.
pub(super) const NAMES: [&str; 2] = ["pairs", "narrow, with no kernel"];

pub(crate) struct Sparse {
    cpu: Cpu,
    ring: Ring,
    way: Way,
}

enum Way {
    Pairs(Pairs),
    Narrow(Narrow),
}

/// What a column costs at a value.
pub(crate) type Cost<'a> = &'a dyn Fn(usize, u8) -> u64;

impl Sparse {
    /// `None` unless the equations are of pairs, or so narrow that a board takes under 2^`rival_log2` nanoseconds.
    /// If both methods apply, it takes the one with the lower estimated time.
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        equations: &Equations,
        cost: Cost,
        rival_log2: f64,
    ) -> Option<Self> {
        // A trial that is of some other method must reach the planner.
        let is_allowed = |name: &str| !policy.is_trial() || policy.sparse == Some(name);
        let rival_log2 = if policy.is_trial() { policy.hopeless_log2 } else { rival_log2 };
        let [by_pairs, by_narrow] = NAMES;
        let pairs =
            is_allowed(by_pairs).then(|| Pairs::new(equations, &|col| cost(col, 1))).flatten();
        // A matching that is instant takes less time than looking for a narrow order.
        let pairs_log2 = pairs.as_ref().map(Pairs::time_log2);
        let is_instant = pairs_log2.is_some_and(|time| time <= policy.instant_log2);
        let narrow = (is_allowed(by_narrow) && !is_instant)
            .then(|| Narrow::new(equations, pairs_log2.unwrap_or(rival_log2)));
        let (name, way) = match narrow.flatten() {
            Some(narrow) => (by_narrow, Way::Narrow(narrow)),
            None => (by_pairs, Way::Pairs(pairs?)),
        };
        policy.record_run(name);
        Some(Self { cpu, ring: equations.ring.clone(), way })
    }

    /// Moves some values to the cheapest that do the same, at the costs that it was made with. Returns whether
    /// they are proved so: not if it is stopped first or has too little memory.
    pub(crate) fn minimise(
        &self,
        values: &mut [u8],
        cost: Cost,
        clock: &Clock,
        stopped: &dyn Fn() -> bool,
    ) -> Result<bool> {
        let total = |values: &[u8]| {
            values.iter().enumerate().map(|(col, &value)| cost(col, value)).sum::<u64>()
        };
        let (least, is_proved) = match &self.way {
            Way::Pairs(pairs) => pairs
                .solve(values, stopped)
                .ok_or_else(|| Error::internal("a matching is no solution"))?,
            Way::Narrow(narrow) => {
                let cost = |col: usize, added: u8| cost(col, self.ring.add(values[col], added));
                let mut watch = clock.silent::<()>();
                if clock.is_followed() {
                    watch = watch.following(task_log::search_id(
                        "sparse",
                        values.iter().map(|&value| value.into()),
                    ));
                }
                let added = narrow.solve(self.cpu, &cost, stopped, &TaskLog::new(&watch));
                clock.set_pace(None);
                let Some(added) = added else { return Ok(false) };
                let sums =
                    values.iter().zip(added).map(|(&value, added)| self.ring.add(value, added));
                (sums.collect(), true)
            }
        };
        if total(&least) <= total(values) {
            values.copy_from_slice(&least);
        } else if is_proved {
            return Err(Error::internal("the least solution costs more than another"));
        }
        Ok(is_proved)
    }
}
