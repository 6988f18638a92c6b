//! Dynamic programming over syndromes, for a kernel that is nearly everything.
//!
//! Once equal columns are merged, a ring of lamps or a wiring with far more buttons than cells has
//! only a few checks that a codeword must pass. Decide the columns one at a time, and keep the
//! cheapest way to reach each value of those checks. The cost is M^checks a column, however large
//! the kernel.

use super::classes::Classes;
use super::coset::Coset;
use super::method::{Job, Method};
use crate::algebra::{Howell, Syndromes, System};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// The most costs that are stored at once: 512 MiB.
const MAX_COSTS: usize = 1 << 26;
/// Above any cost, with room to add one.
const UNREACHED: u64 = u64::MAX / 2;
/// A state of a pass takes about a nanosecond, and setting a pass up as long as this many.
const PASS_OVERHEAD: usize = 256;
/// With no more states than this, the watch is asked once a layer, and not once a pass.
const FEW_STATES: usize = 1 << 12;

/// Takes any modulus, costs and weights, if the layers fit in memory.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let code = job.code;
    let ring = code.matrix.ring();
    let classes = Classes::merged(&code.matrix);
    let columns = classes.first.len();
    // A layer for each stretch, those of one stretch, and a few being made.
    let limit = MAX_COSTS / (2 * columns.isqrt() + 3);
    let fewest = Syndromes::new(ring, columns.saturating_sub(code.pivots.len()), limit)?;
    if time_log2(&fewest, columns, ring.modulus()) >= job.rival_log2 {
        return None;
    }
    let checks = System::new(job.cpu, &classes.columns(&code.matrix).transposed()).kernel.matrix;
    let syndromes = Syndromes::new(ring, checks.rows(), limit)?;
    let step = |col: usize| syndromes.index((0..checks.rows()).map(|row| checks.get(row, col)));
    let steps = (0..columns).map(step).collect();
    Some(Box::new(Trellis { classes, syndromes, modulus: ring.modulus(), steps }))
}

/// Each layer is made twice, by a pass for each amount.
fn time_log2(syndromes: &Syndromes, columns: usize, modulus: u8) -> f64 {
    let passes = 2.0 * columns as f64 * f64::from(modulus);
    (passes * (syndromes.len() + PASS_OVERHEAD) as f64).log2()
}

struct Trellis {
    classes: Classes,
    syndromes: Syndromes,
    modulus: u8,
    /// What adding 1 to each class does to the syndrome.
    steps: Vec<usize>,
}

impl Method for Trellis {
    fn time_log2(&self) -> f64 {
        time_log2(&self.syndromes, self.steps.len(), self.modulus)
    }

    fn minimise(&self, _: Cpu, _: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let ring = coset.ring.clone();
        let classes =
            || self.classes.iter().enumerate().filter_map(|(col, class)| Some((col, class?)));
        let mut costs = vec![vec![0; self.modulus.into()]; self.steps.len()];
        for (col, class) in classes() {
            for (added, cost) in (0..self.modulus).zip(&mut costs[class]) {
                *cost += coset.cost_of(col, ring.add(coset.get(col), added));
            }
        }

        let start = Bounds::at_most(coset.cost());
        let stopped = || watch.poll(start, &|| coset.clone());
        let layers = Layers { trellis: self, costs, stopped: &stopped };
        let Some(chosen) = layers.cheapest_path() else { return start };
        for (col, class) in classes() {
            let value = ring.add(coset.get(col), chosen[class]);
            ring.set(&mut coset.member, col, value);
        }
        Bounds::exact(coset.cost())
    }
}

/// The layer *before* a class has, for each syndrome, the least cost at which the classes from that
/// one on take it to 0. Every method here returns `None` if it is stopped.
struct Layers<'a> {
    trellis: &'a Trellis,
    /// For each class, its cost after each amount is added.
    costs: Vec<Vec<u64>>,
    stopped: &'a dyn Fn() -> bool,
}

impl Layers<'_> {
    /// What to add to each class.
    ///
    /// To save memory, the backward sweep keeps only the layer after each stretch of classes. The
    /// others are made again when the forward sweep comes to their stretch.
    fn cheapest_path(&self) -> Option<Vec<u8>> {
        let count = self.costs.len();
        let stretch = count.isqrt();
        let stretches =
            || (0..count).step_by(stretch).map(|start| start..count.min(start + stretch));

        let mut last = vec![UNREACHED; self.trellis.syndromes.len()];
        last[0] = 0;
        let mut kept = vec![last];
        for classes in stretches().skip(1).rev() {
            let mut layer = self.before(classes.end - 1, kept.last()?)?;
            for class in classes.rev().skip(1) {
                layer = self.before(class, &layer)?;
            }
            kept.push(layer);
        }

        let mut syndrome = 0;
        let mut chosen = Vec::with_capacity(count);
        for classes in stretches() {
            let mut afters = vec![kept.pop()?];
            for class in classes.clone().skip(1).rev() {
                afters.push(self.before(class, afters.last()?)?);
            }
            for (class, after) in classes.zip(afters.iter().rev()) {
                let next = |added: u8| self.moved(syndrome, class, added);
                let total =
                    |&added: &u8| self.costs[class][usize::from(added)] + after[next(added)];
                let added = (0..self.trellis.modulus).min_by_key(total)?;
                syndrome = next(added);
                chosen.push(added);
            }
        }
        debug_assert_eq!(syndrome, 0, "what is added is a codeword");
        Some(chosen)
    }

    /// A syndrome after an amount is added to a class.
    fn moved(&self, syndrome: usize, class: usize, added: u8) -> usize {
        self.trellis.syndromes.add_scaled(syndrome, self.trellis.steps[class], added)
    }

    /// The layer before a class, from the one after it.
    fn before(&self, class: usize, after: &[u64]) -> Option<Vec<u64>> {
        let mut layer = vec![UNREACHED; after.len()];
        for (added, &cost) in (0..self.trellis.modulus).zip(&self.costs[class]) {
            if (added == 0 || after.len() > FEW_STATES) && (self.stopped)() {
                return None;
            }
            self.trellis.syndromes.relax(after, &mut layer, self.moved(0, class, added), cost);
        }
        Some(layer)
    }
}
