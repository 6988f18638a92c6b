//! The interface between the planner and the exact methods.
//!
//! The planner describes a code in a [`Job`]. Each method has an [`Offer`] function, which either
//! declines the job or returns a prepared [`Method`] with an estimate of its time.

use std::sync::Arc;

use super::coset::Coset;
use super::policy::Policy;
use crate::general::algebra::Howell;
use crate::general::problem::{Costs, Equations, Problem};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// What is known of a kernel besides its generators. Hints can make a search faster, but never
/// change the minimum.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// The width of the grid, if the buttons lie on one.
    pub(crate) width: Option<usize>,
    /// The puzzle's sparse equations. A vector is in the kernel if it satisfies them and is 0 on
    /// every column where the whole kernel is 0.
    pub(crate) equations: Option<Arc<Equations>>,
}

impl Hints {
    /// The hints for a problem whose kernel has generators of these additive orders.
    pub(crate) fn new(
        problem: &Problem,
        policy: &Policy,
        orders: impl IntoIterator<Item = u8>,
    ) -> Self {
        /// Trying this many solutions takes less time than listing the equations.
        const FEW: u64 = 1 << 16;
        let solutions =
            orders.into_iter().fold(1_u64, |product, order| product.saturating_mul(order.into()));
        let equations = (solutions > FEW || policy.is_trial()).then(|| problem.equations());
        Self { width: problem.width, equations: equations.flatten().map(Arc::new) }
    }
}

/// A code whose cosets are to be searched, as the planner offers it to each method.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) cpu: Cpu,
    pub(super) policy: &'a Policy,
    /// The code, which has no zero column.
    pub(super) code: &'a Howell,
    /// The cost of each value of a column, per unit of the column's weight. For a binary code, 0
    /// costs nothing and 1 costs one unit.
    pub(super) costs: &'a Costs,
    /// Whether the columns of a coset may differ in weight.
    pub(super) weighted: bool,
    /// If the buttons lie on a grid, the (row, column) of each of the code's columns.
    pub(super) positions: Option<&'a [(usize, usize)]>,
    /// The reflections and rotations of that grid that permute the code's columns, each as the
    /// image of every column. A method must check for itself that one preserves the code or a
    /// coset.
    pub(super) reflections: &'a dyn Fn() -> Vec<Vec<usize>>,
    /// Sparse equations whose solutions are the code, if any are known.
    pub(super) equations: &'a dyn Fn() -> Option<Equations>,
    /// The [time](Method::time_log2) of the quickest method so far, which an offer must beat.
    pub(super) rival_log2: f64,
}

impl Job<'_> {
    pub(super) fn is_binary(&self) -> bool {
        self.code.matrix.ring().modulus() == 2
    }
}

/// Prepares a method for a job, or declines. It must decline if it would not honour the job's
/// costs, and should decline early if it cannot beat [`Job::rival_log2`].
pub(super) type Offer = fn(&Job) -> Option<Box<dyn Method>>;

/// An exact method, prepared for one code.
pub(super) trait Method: Send + Sync {
    /// The base-2 logarithm of the estimated nanoseconds for one coset. It depends only on the job,
    /// never on the machine, so that every machine picks the same method and gives the same
    /// presses.
    fn time_log2(&self) -> f64;

    /// Whether it is right only for a coset whose columns all have one weight. The planner checks.
    fn needs_equal_weights(&self) -> bool {
        false
    }

    /// Moves `coset` to the cheapest member found, and returns bounds on the minimum. The bounds
    /// are equal unless the watch stops the search or the method gives up.
    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds;
}
