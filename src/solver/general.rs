//! The direct engine for any puzzle: reduce, then minimise.

use std::sync::OnceLock;

use crate::minimise::Plan;
use crate::model::{Bounds, Layout, Watch};
use crate::reduce::{Chase, Workspace};
use crate::simd::Cpu;
use crate::{Board, Puzzle, Result};

pub(crate) struct General {
    cpu: Cpu,
    pub(crate) chase: Chase,
    width: Option<usize>,
    /// Made by the first search, with whether it covers the whole kernel.
    plan: OnceLock<(Plan, bool)>,
}

/// Buffers that one board after another can reuse.
#[derive(Default)]
pub(super) struct Scratch {
    need: Vec<u8>,
    pub(super) presses: Vec<u8>,
    workspace: Workspace,
}

/// The width of the grid that the buttons lie on, if they do.
pub(crate) fn grid_width(puzzle: &Puzzle) -> Option<usize> {
    match puzzle.layout() {
        Layout::Grid { cols, .. } => Some(cols),
        _ => None,
    }
}

impl General {
    pub(super) fn new(cpu: Cpu, puzzle: &Puzzle) -> Result<Self> {
        Ok(Self {
            cpu,
            chase: Chase::new(cpu, puzzle)?,
            width: grid_width(puzzle),
            plan: OnceLock::new(),
        })
    }

    /// Leaves in `scratch` presses that take `board` to `aim`: the least, unless `watch` is `None`.
    pub(super) fn solve(
        &self,
        puzzle: &Puzzle,
        [board, aim]: [&Board; 2],
        watch: Option<&Watch>,
        scratch: &mut Scratch,
    ) -> Option<Bounds> {
        let Scratch { need, presses, workspace } = scratch;
        puzzle.write_need(board, aim, need);
        if !self.chase.solve(need, presses, workspace) {
            return None;
        }
        let count = || presses.iter().map(|&times| u64::from(times)).sum();
        if self.chase.generators() == 0 {
            return Some(Bounds::exact(count()));
        }
        let Some(watch) = watch else { return Some(Bounds { lower: 0, best: count() }) };
        let (plan, whole) = self.plan.get_or_init(|| {
            let kernel = self.chase.kernel(usize::MAX);
            (Plan::new(self.cpu, &kernel, self.width), kernel.rows() == self.chase.generators())
        });
        let floor = &|| puzzle.floor(&Board::from(&need[..]));
        Some(if *whole {
            plan.minimise(presses, floor, watch)
        } else {
            Bounds { lower: 0, ..plan.minimise(presses, floor, &watch.silent()) }
        })
    }
}
