//! Dynamic programming over syndromes, for a kernel that is nearly everything.
//!
//! Once equal columns are merged, a ring of lamps or a wiring with far more buttons than cells has
//! only a few checks that a codeword must pass. Decide the columns one at a time, and keep the
//! cheapest way to reach each value of those checks. The cost is M^checks a column, however large
//! the kernel.

use super::classes::Classes;
use super::part::Coset;
use crate::algebra::{Howell, Syndromes, System};
use crate::model::Watch;
use crate::simd::Cpu;

/// The most costs that are stored at once.
const MAX_COSTS: usize = 1 << 26;
const UNREACHED: u64 = u64::MAX / 2;

pub(super) struct Trellis {
    classes: Classes,
    syndromes: Syndromes,
    modulus: u8,
    /// What adding 1 to each class does to the syndrome.
    steps: Vec<usize>,
}

impl Trellis {
    /// `None` unless it fits in memory and beats `rival_log2`.
    pub(super) fn new(cpu: Cpu, code: &Howell, rival_log2: f64) -> Option<Self> {
        let ring = code.matrix.ring();
        let classes = Classes::merged(&code.matrix);
        let columns = classes.first.len();
        let limit = MAX_COSTS / (2 * columns.isqrt() + 3);
        let fewest = Syndromes::new(ring, columns.saturating_sub(code.pivots.len()), limit)?;
        if cost_log2(&fewest, columns, ring.modulus()) >= rival_log2 {
            return None;
        }
        let checks = System::new(cpu, &classes.columns(&code.matrix).transposed()).kernel.matrix;
        let syndromes = Syndromes::new(ring, checks.rows(), limit)?;
        let step = |col: usize| syndromes.index((0..checks.rows()).map(|row| checks.get(row, col)));
        let steps = (0..columns).map(step).collect();
        let trellis = Self { classes, syndromes, modulus: ring.modulus(), steps };
        (trellis.cost_log2() < rival_log2).then_some(trellis)
    }

    pub(super) fn cost_log2(&self) -> f64 {
        cost_log2(&self.syndromes, self.steps.len(), self.modulus)
    }

    /// Moves a coset to its least member. `None` if it was stopped first.
    pub(super) fn minimise(&self, coset: &mut Coset, watch: &Watch) -> Option<()> {
        let (ring, states) = (coset.ring.clone(), self.syndromes.len());
        let classes =
            || self.classes.iter().enumerate().filter_map(|(col, class)| Some((col, class?)));
        let mut costs = vec![vec![0; self.modulus.into()]; self.steps.len()];
        for (col, class) in classes() {
            for (added, cost) in costs[class].iter_mut().enumerate() {
                *cost += coset.weights[col] * u64::from(ring.add(coset.get(col), added as u8));
            }
        }

        // The layer for class `c` has, for each syndrome, the least cost at which the classes from
        // `c` on take it to 0. To save memory, only the last layer of each stretch of classes is
        // kept, and the others are made again when their turn comes.
        let layer_before = |class: usize, after: &[u64]| {
            let mut layer = vec![UNREACHED; states];
            for (added, &cost) in (0..self.modulus).zip(&costs[class]) {
                if states > 1 << 12 && watch.stopped() {
                    return None;
                }
                self.syndromes.relax(
                    after,
                    &mut layer,
                    self.syndromes.add_scaled(0, self.steps[class], added),
                    cost,
                );
            }
            Some(layer)
        };
        let (count, stretch) = (self.steps.len(), self.steps.len().isqrt());
        let (mut layer, mut kept) = (vec![UNREACHED; states], Vec::new());
        layer[0] = 0;
        for class in (stretch..count).rev() {
            let before = layer_before(class, &layer)?;
            let after = std::mem::replace(&mut layer, before);
            kept.extend((class + 1 == count || (class + 1) % stretch == 0).then_some(after));
        }
        kept.push(layer);

        let (mut syndrome, mut chosen) = (0, Vec::new());
        for (start, last) in (0..count).step_by(stretch).zip(kept.into_iter().rev()) {
            let mut layers = vec![last];
            for class in (start + 1..count.min(start + stretch)).rev() {
                layers.push(layer_before(class, &layers[layers.len() - 1])?);
            }
            for (class, rest) in (start..).zip(layers.iter().rev()) {
                let after =
                    |added: u8| self.syndromes.add_scaled(syndrome, self.steps[class], added);
                let total = |&added: &u8| costs[class][usize::from(added)] + rest[after(added)];
                let added = (0..self.modulus).min_by_key(total)?;
                syndrome = after(added);
                chosen.push(added);
            }
        }
        for (col, class) in classes() {
            let value = ring.add(coset.get(col), chosen[class]);
            ring.set(&mut coset.member, col, value);
        }
        Some(())
    }
}

fn cost_log2(syndromes: &Syndromes, columns: usize, modulus: u8) -> f64 {
    /// The fixed cost of a pass, in states.
    const OVERHEAD: usize = 256;
    ((2 * (syndromes.len() + OVERHEAD) * columns) as f64 * f64::from(modulus)).log2()
}
