//! Builds one information set by Gaussian elimination, and estimates the time to try each of its
//! levels.

use crate::general::algebra::{Howell, Matrix};
use crate::general::minimise::coset::Coset;
use crate::general::minimise::lanes::{GROUP_NS, Groups};
use crate::simd::Cpu;

/// The highest level that is ever tried.
const MAX_LEVEL: usize = 255;
/// Reject a set whose unpivoted generators have more than 2^40 sums.
const MAX_UNPIVOTED_LOG2: f64 = 40.0;
/// The time to build a byte of a table. This and the times below were profiled on random wirings.
const TABLE_BYTE_NS: f64 = 1.0;
/// The time to convert an entry of a row to a word.
const ENTRY_NS: f64 = 2.0;
/// The time to step to the next prefix.
const PREFIX_NS: f64 = 40.0;
/// The time to start a task.
const TASK_NS: f64 = 500.0;
/// The fixed time to set up a set or a level.
const SETUP_NS: f64 = 10_000.0;
/// Most members are ruled out after about this many groups.
const WEIGHED_GROUPS: usize = 24;

pub(super) struct InformationSet {
    /// A row for each pivot: 1 there, and 0 at the others.
    pub(super) rows: Matrix,
    pub(super) pivots: Vec<usize>,
    /// The generators that have no unit to pivot on.
    pub(super) unpivoted: Howell,
    /// The highest level that a member has.
    pub(super) top: usize,
    /// For each level up to [`MAX_LEVEL`], how many values of the pivots have it.
    counts: Vec<f64>,
    /// The number of groups that the non-pivot columns fill.
    groups: usize,
}

/// How to try one level.
#[derive(Clone, Copy)]
pub(super) struct LevelPlan {
    /// The highest level that is tabulated.
    pub(super) depth: usize,
    pub(super) ns: f64,
}

impl InformationSet {
    /// About how long [`Self::new`] takes.
    pub(super) fn build_ns(code: &Howell) -> f64 {
        /// The time of a row operation, besides a nanosecond for each block.
        const ROW_NS: usize = 4;
        const PIVOT_NS: usize = 200;
        let matrix = &code.matrix;
        let row_ns = ROW_NS + matrix.ring().blocks(matrix.cols());
        (matrix.rows() * (matrix.rows() * row_ns + matrix.cols() + PIVOT_NS)) as f64 + SETUP_NS
    }

    /// Pivots on each column in `order` that allows it. `None` if too many generators stay
    /// unpivoted.
    pub(super) fn new(cpu: Cpu, code: &Howell, coset: &Coset, order: &[usize]) -> Option<Self> {
        let mut rows = code.matrix.clone();
        let mut pivots = Vec::new();
        for &col in order {
            if pivots.len() < rows.rows() && rows.pivot_on_unit(cpu, pivots.len(), col) {
                pivots.push(col);
            }
        }
        let unpivoted = Howell::new(cpu, rows.select_rows(pivots.len()..rows.rows()));
        if unpivoted.size_log2() > MAX_UNPIVOTED_LOG2 {
            return None;
        }
        rows.truncate(pivots.len());

        let top = pivots.len() * coset.costs.highest() as usize;
        let mut amounts = vec![0.0; coset.costs.highest() as usize + 1];
        (1..coset.ring.modulus())
            .for_each(|amount| amounts[coset.costs.of(amount) as usize] += 1.0);
        debug_assert_eq!(amounts[0], 0.0, "only amount 0 is free");
        let mut counts = vec![0.0; top.min(MAX_LEVEL) + 1];
        counts[0] = 1.0;
        for _ in &pivots {
            for level in (1..counts.len()).rev() {
                let ways = amounts[1..].iter().zip(counts[..level].iter().rev());
                counts[level] += ways.map(|(amounts, rest)| amounts * rest).sum::<f64>();
            }
        }
        let groups = (rows.cols() - pivots.len()).div_ceil(Groups::size(&coset.ring));
        Some(Self { rows, pivots, unpivoted, top, counts, groups })
    }

    /// The quickest way to try a level with at most `table_bytes` bytes of tables. `None` if it is
    /// too high.
    pub(super) fn work(&self, level: usize, table_bytes: usize) -> Option<LevelPlan> {
        let members = self.counts.get(level)?;
        let weighing = members * self.groups.clamp(1, WEIGHED_GROUPS) as f64 * GROUP_NS;
        let (unpivoted, bytes) = (self.unpivoted.size() as f64, self.groups as f64);
        let rows = if level == 0 { 0 } else { self.pivots.len() };
        let words = (rows * self.rows.cols()) as f64 * ENTRY_NS
            + (rows * usize::from(self.rows.ring().modulus())) as f64 * PREFIX_NS;

        let task = TASK_NS + self.rows.cols() as f64 * ENTRY_NS;

        let mut tabulated = 0.0;
        let mut best: Option<LevelPlan> = None;
        for depth in 0..=level {
            tabulated += self.counts[depth] * (bytes + 16.0);
            if depth > 0 && tabulated > table_bytes as f64 {
                break;
            }
            let prefixes =
                self.counts[..=level - depth].iter().sum::<f64>() * (PREFIX_NS + bytes.min(64.0));
            let ns = SETUP_NS
                + words
                + tabulated * TABLE_BYTE_NS
                + unpivoted * (task + prefixes + weighing);
            if best.is_none_or(|best| ns < best.ns) {
                best = Some(LevelPlan { depth, ns });
            }
        }
        best
    }
}
