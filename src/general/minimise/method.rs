//! The one interface of the exact methods.

use std::sync::Arc;

use super::coset::Coset;
use super::policy::Policy;
use crate::general::algebra::Howell;
use crate::general::problem::{Costs, Equations, Problem};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// What is known of a kernel besides its generators. It only ever affects the speed.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// The buttons lie on a grid this wide.
    pub(crate) width: Option<usize>,
    /// Sparse ones. Whatever meets them, and is 0 where the whole kernel is, is in the kernel.
    pub(crate) equations: Option<Arc<Equations>>,
}

impl Hints {
    /// For a problem whose kernel has generators of these orders.
    pub(crate) fn new(
        problem: &Problem,
        policy: &Policy,
        orders: impl IntoIterator<Item = u8>,
    ) -> Self {
        /// So few solutions are all weighed in less time than it takes to list the equations.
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
    /// It has no zero column.
    pub(super) code: &'a Howell,
    /// What each value of a column costs, for each unit of its weight. For a binary code it is
    /// linear, since the weights say everything.
    pub(super) costs: &'a Costs,
    /// Whether the columns of a coset may differ in weight.
    pub(super) weighted: bool,
    /// For buttons on a grid, the row and the column of the grid that each column is at.
    pub(super) positions: Option<&'a [(usize, usize)]>,
    /// The reflections and turns of that grid that move the columns among themselves, each as the image
    /// of every column. Whether one keeps the code or a coset is for the method to check.
    pub(super) reflections: &'a dyn Fn() -> Vec<Vec<usize>>,
    /// Sparse equations whose solutions are the code, if any are known.
    pub(super) equations: &'a dyn Fn() -> Option<Equations>,
    /// The [time](Method::time_log2) to beat.
    pub(super) rival_log2: f64,
}

impl Job<'_> {
    pub(super) fn is_binary(&self) -> bool {
        self.code.matrix.ring().modulus() == 2
    }
}

/// A method's answer to a job. It must decline one whose costs it would not honour, and should
/// decline at once if it cannot beat the rival.
pub(super) type Offer = fn(&Job) -> Option<Box<dyn Method>>;

/// A way to search one code, prepared.
pub(super) trait Method: Send + Sync {
    /// Rough nanoseconds for a coset, as a power of two. It depends only on the job, never on the
    /// machine, so that the same method, and so the same presses, come out everywhere.
    fn time_log2(&self) -> f64;

    /// Whether it is right only for a coset whose columns all have one weight. The planner checks.
    fn needs_equal_weights(&self) -> bool {
        false
    }

    /// Moves a coset of the job's code to the least member found, and returns its bounds. They meet
    /// unless the watch stops it or it gives up.
    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds;
}
