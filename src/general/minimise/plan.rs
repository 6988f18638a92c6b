//! The minimiser's entry point: translates between presses and the columns of a code.
//!
//! A kernel whose entries are all 0 or M/2 is searched as a binary code, since the binary methods
//! are much the fastest. Any other kernel is searched as it is, mod M.

use super::classes::Classes;
use super::flips::Flips;
use super::method::Hints;
use super::parts::{Parts, Workspace};
use super::policy::Policy;
use crate::Result;
use crate::general::algebra::{Matrix, Ring};
use crate::general::problem::CostModel;
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;

/// How to search the cosets of one kernel.
pub(crate) struct Plan {
    cost_model: CostModel,
    reduction: Reduction,
}

/// The form in which the kernel is searched.
enum Reduction {
    /// A binary kernel. The table gives, for each number of presses, that number plus M/2 and the
    /// change in its cost.
    Flips(Flips, Box<[(u8, i16); 256]>),
    /// Any other kernel.
    General(Parts),
}

impl Plan {
    pub(crate) fn new(
        cpu: Cpu,
        policy: &Policy,
        kernel: &Matrix,
        cost_model: &CostModel,
        hints: &Hints,
    ) -> Self {
        let (ring, costs, equal_weights) =
            (kernel.ring(), &cost_model.moves, cost_model.has_equal_weights());
        let half = ring.modulus() / 2;
        let halved = |row: usize| kernel.support(row).all(|(_, value)| value == half);
        let is_binary = ring.modulus() == 2
            || ring.modulus().is_multiple_of(2) && (0..kernel.rows()).all(halved);
        if !is_binary {
            let parts = Parts::new(
                cpu,
                policy,
                kernel,
                Classes::single(kernel),
                costs,
                !equal_weights,
                hints,
            );
            return Self { cost_model: cost_model.clone(), reduction: Reduction::General(parts) };
        }

        let mut flipped = Box::new([(0, 0); 256]);
        for amount in 0..ring.modulus() {
            let other = ring.add(amount, half);
            flipped[usize::from(amount)] =
                (other, costs.of(other) as i16 - costs.of(amount) as i16);
        }
        let uniform = equal_weights
            && flipped[..half.into()].iter().all(|flip| flip.1.abs() == flipped[0].1.abs());
        let flips = if ring.modulus() == 2 {
            Flips::new(cpu, policy, kernel, uniform, hints)
        } else {
            let bit = |row: usize, col: usize| u8::from(kernel.get(row, col) != 0);
            let bits = Matrix::from_fn(&Ring::new(2), kernel.rows(), kernel.cols(), bit);
            Flips::new(cpu, policy, &bits, uniform, hints)
        };
        Self { cost_model: cost_model.clone(), reduction: Reduction::Flips(flips, flipped) }
    }

    /// Replaces `presses` by the least member of their coset, or the best found before the watch
    /// stops. Unless it stops, the result depends on neither the backend nor the threads.
    ///
    /// The caller knows that nothing costs less than `floor`. A slow search is skipped once that is
    /// met, and its bounds are then left for the caller to raise.
    pub(crate) fn minimise(
        &self,
        presses: &mut [u8],
        floor: Lazy<u64>,
        watch: &Watch<Vec<u8>>,
        work: &mut Workspace,
    ) -> Result<Bounds> {
        let tell = |bounds, choice: Lazy<Vec<u8>>| {
            watch.tell(bounds, &|| {
                let mut presses = presses.to_vec();
                self.apply(&choice(), &mut presses);
                presses
            });
        };
        let watch = &watch.relay(&tell);
        let cost = self.cost_model.total(presses);
        let (choice, bounds) = match &self.reduction {
            Reduction::Flips(flips, flipped) => {
                let moves = presses.iter().map(|&times| i64::from(flipped[usize::from(times)].1));
                if let Some(weights) = self.cost_model.weights.as_deref() {
                    let deltas = moves.zip(weights).map(|(moves, &by)| moves * i64::from(by));
                    flips.minimise(cost, deltas, floor, watch, work)?
                } else {
                    flips.minimise(cost, moves, floor, watch, work)?
                }
            }
            Reduction::General(parts) => {
                let Workspace { values, states, .. } = work;
                values.clear();
                values.extend(parts.classes.first.iter().map(|&button| presses[button]));
                let weight = |class: usize| self.cost_model.weight(parts.classes.first[class]);
                let own =
                    |(class, &value): (usize, &u8)| weight(class) * self.cost_model.moves.of(value);
                let fixed = cost - values.iter().enumerate().map(own).sum::<u64>();
                let bounds = parts.minimise(values, weight, fixed, floor, watch, states)?;
                (&values[..], bounds)
            }
        };
        self.apply(choice, presses);
        Ok(bounds)
    }

    /// Applies a search's result, which has a value for each class of columns, to the presses.
    fn apply(&self, choice: &[u8], presses: &mut [u8]) {
        match &self.reduction {
            Reduction::Flips(flips, flipped) => {
                for (times, flip) in presses.iter_mut().zip(flips.buttons(choice)) {
                    *times = if flip { flipped[usize::from(*times)].0 } else { *times };
                }
            }
            Reduction::General(parts) => {
                for (&button, &times) in parts.classes.first.iter().zip(choice) {
                    presses[button] = times;
                }
            }
        }
    }
}
