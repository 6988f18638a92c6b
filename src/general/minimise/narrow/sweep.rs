//! The sweep over one order of the groups: its steps, its estimated time, and the choice of the
//! narrowest integer type that holds its costs.

use super::fold::{Folded, Group};
use super::order::MAX_WIDTH_LOG2;
use super::step::{Layout, Step};
use super::traceback::{Traceback, entries_to_keep, largest_table, segment_size};
use crate::general::minimise::task_log::TaskLog;
use crate::simd::Cpu;

/// The most bytes of all tables together: 2 GiB, or 512 MiB on a 32-bit target.
const MAX_BYTES: usize = if usize::BITS > 32 { 1 << 31 } else { 1 << 29 };

pub(super) struct Sweep {
    steps: Vec<Step>,
    /// The most bytes of all tables. Tests make it tiny.
    pub(super) memory: usize,
}

impl Sweep {
    pub(super) fn new(modulus: u8, folded: &Folded, order: &[usize]) -> Option<Self> {
        let groups = &folded.groups;
        let mut layout = Layout::new(modulus, folded.cells, groups, order);
        let steps =
            order.iter().map(|&group| layout.step(group, &groups[group])).collect::<Option<_>>()?;
        Some(Self { steps, memory: MAX_BYTES })
    }

    /// The estimated time, with the traceback. It assumes 16-bit costs and a 64-bit target's
    /// memory, so that it is the same everywhere.
    pub(super) fn time_ns(&self) -> f64 {
        let (all, peak) =
            (self.steps.iter().map(entries_to_keep).sum::<f64>(), largest_table(&self.steps));
        let sweeps = match segment_size(&self.steps, (MAX_WIDTH_LOG2 + 2.0).exp2()) {
            Some(segment) if segment >= all => 1.0,
            Some(_) => 2.0,
            None => 2.0 + (all / peak).log2().max(0.0),
        };
        sweeps * self.steps.iter().map(Step::time_ns).sum::<f64>()
    }

    /// The move of each group on the cheapest path. `None` if it is stopped first, or has too
    /// little memory.
    pub(super) fn run(
        &self,
        cpu: Cpu,
        groups: &[Group],
        costs: &[u64],
        stopped: &dyn Fn() -> bool,
        log: &TaskLog,
    ) -> Option<Vec<usize>> {
        // Making no move at all is one path, so the tables need not hold any higher cost.
        let idle: u64 = self.steps.iter().map(|step| costs[groups[step.group].moves.start]).sum();
        let cheapest = |group: &Group| {
            (0..group.moves.len()).min_by_key(|index| costs[group.moves.start + index])
        };
        let total_ns = if log.is_active() { self.time_ns() } else { 0.0 };
        let mut traceback =
            Traceback::new(cpu, (groups, costs), (self.memory, total_ns), stopped, log);
        if idle < u16::MAX.into() {
            traceback.trace::<u16>(&self.steps, [0, 0])
        } else if idle < u32::MAX.into() {
            traceback.trace::<u32>(&self.steps, [0, 0])
        } else {
            traceback.trace::<u64>(&self.steps, [0, 0])
        }?;
        let chosen = |(traced, group): (&Option<(usize, usize)>, _)| {
            traced.map(|step| step.0).or_else(|| cheapest(group))
        };
        traceback.traced.iter().zip(groups).map(chosen).collect()
    }
}
