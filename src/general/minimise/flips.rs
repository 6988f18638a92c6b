//! Reduces a kernel in which each button is either kept or flipped to a weighted binary code.
//!
//! Buttons with equal columns always flip together, so they merge into one class. A class pays for
//! the cheaper of its two states in any case, and pays the difference while it is in the costlier
//! one. So it acts as one binary column, whose weight is that difference and whose value is 1 in
//! the costlier state.

use super::classes::Classes;
use super::method::Hints;
use super::parts::{Parts, Workspace};
use super::policy::Policy;
use crate::Result;
use crate::general::algebra::Matrix;
use crate::general::problem::Costs;
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;

/// The search of a binary kernel, with its equal columns merged.
pub(crate) struct Flips(Parts);

impl Flips {
    /// `uniform` promises that a flip changes every button's cost by the same amount, up or down.
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: &Matrix,
        uniform: bool,
        hints: &Hints,
    ) -> Self {
        debug_assert_eq!(kernel.ring().modulus(), 2);
        let classes = Classes::merged(kernel);
        let weighted = !uniform || classes.iter().flatten().count() > classes.first.len();
        Self(Parts::new(cpu, policy, kernel, classes, &Costs::linear(2), weighted, hints))
    }

    /// Chooses the flips, given the `cost` with none and what flipping each button adds to it. The
    /// result, like what the watch hears, has a value for each class, and [`Self::buttons`] decodes
    /// it.
    pub(crate) fn minimise<'w>(
        &self,
        cost: u64,
        deltas: impl Iterator<Item = i64>,
        floor: Lazy<u64>,
        watch: &Watch<Vec<u8>>,
        work: &'w mut Workspace,
    ) -> Result<(&'w [u8], Bounds)> {
        let Workspace { values, deltas: merged, states } = work;
        merged.clear();
        merged.resize(self.0.classes.first.len(), 0);
        for (class, delta) in self.0.classes.iter().zip(deltas) {
            if let Some(class) = class {
                merged[class] += delta;
            }
        }
        let savings = merged.iter().map(|&delta| delta.min(0)).sum::<i64>().unsigned_abs();

        // The search sees 1 for the costlier state. A class starts there if flipping it saves.
        let starts_costlier = |&delta: &i64| u8::from(delta < 0);
        let to_flips = |values: &mut [u8]| {
            values
                .iter_mut()
                .zip(merged.iter())
                .for_each(|(value, s)| *value ^= starts_costlier(s));
        };
        let tell = |bounds, values: Lazy<Vec<u8>>| {
            watch.tell(bounds, &|| {
                let mut values = values();
                to_flips(&mut values);
                values
            });
        };
        values.clear();
        values.extend(merged.iter().map(starts_costlier));
        let weight = |class: usize| merged[class].unsigned_abs();
        let bounds =
            self.0.minimise(values, weight, cost - savings, floor, &watch.relay(&tell), states)?;
        to_flips(values);
        Ok((values, bounds))
    }

    /// Whether a choice flips each button.
    pub(crate) fn buttons(&self, choice: &[u8]) -> impl Iterator<Item = bool> {
        self.0.classes.iter().map(|class| class.is_some_and(|class| choice[class] == 1))
    }
}
