//! The engine for plain Lights Out (the plus rule, mod 2, no wrapping) of any size.
//!
//! [`FibonacciChase`] finds one solution, and the search for the fewest presses runs on a small
//! [`Tile`]. A solution is represented by its first row of presses, from which chasing gives the
//! rest, so even a huge board needs memory for only a few rows of presses.

use std::sync::OnceLock;

use crate::general::minimise::{Flips, Hints, Policy, Workspace};
use crate::general::reduce::{FibonacciChase, Tile};
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) struct LargeLights {
    cpu: Cpu,
    policy: Policy,
    pub(super) chase: FibonacciChase,
    /// The tile, and the search of its quiet patterns. It is prepared on first use, and is `None`
    /// if no tile is small enough.
    search: OnceLock<Option<(Tile, Flips)>>,
}

impl LargeLights {
    pub(super) fn new(cpu: Cpu, policy: &Policy, rows: usize, cols: usize) -> Self {
        Self {
            cpu,
            policy: policy.clone(),
            chase: FibonacciChase::new(cpu, rows, cols),
            search: OnceLock::new(),
        }
    }

    /// The presses that follow from a first row. `lit` is [oriented](FibonacciChase::orient), and
    /// the result is turned back to match the puzzle.
    pub(super) fn presses(&self, lit: &Board, first: &[u64]) -> Board {
        self.chase.restore(self.chase.presses(lit, first))
    }

    /// Given the first row of any solution of an oriented board, returns that of the best solution
    /// found, and bounds on the minimum. With no `watch`, it only counts the given solution.
    pub(super) fn minimise(
        &self,
        lit: &Board,
        first: Vec<u64>,
        lower_bound: Lazy<u64>,
        watch: Option<&Watch<Board>>,
    ) -> Result<(Vec<u64>, Bounds)> {
        let chase = &self.chase;
        let is_unique = chase.nullity() == 0;
        let search = watch
            .filter(|_| !is_unique)
            .and_then(|watch| Some((watch, watch.clock.unless_overdue(|| self.search())??)));
        let Some((watch, (tile, flips))) = search else {
            let count = chase.count(lit, &first);
            return Ok((first, Bounds::exact_if(is_unique, count)));
        };

        let unfold = |choice: &[u8]| {
            let mut first = first.clone();
            tile.unfold(chase, &flips.buttons(choice).collect::<Vec<_>>(), &mut first);
            first
        };
        // If the tile has only some of the quiet patterns, its lower bound does not hold for the
        // board.
        let is_whole = tile.kernel.rows() == chase.nullity();
        let sound = |bounds: Bounds| if is_whole { bounds } else { Bounds::at_most(bounds.best) };
        let tell = |bounds, choice: Lazy<Vec<u8>>| {
            watch.tell(sound(bounds), &|| self.presses(lit, &unfold(&choice())));
        };

        let (count, flip_costs) = tile.fold(chase, lit, &first);
        let mut work = Workspace::default();
        let (choice, bounds) = flips.minimise(
            count,
            flip_costs.into_iter(),
            lower_bound,
            &watch.relay(&tell),
            &mut work,
        )?;
        Ok((unfold(choice), sound(bounds)))
    }

    fn search(&self) -> Option<&(Tile, Flips)> {
        let prepare = || {
            let tile = Tile::new(&self.chase)?;
            let flips = Flips::new(
                self.cpu,
                &self.policy,
                &tile.kernel,
                false,
                &Hints { width: Some(tile.cols), equations: None },
            );
            Some((tile, flips))
        };
        self.search.get_or_init(prepare).as_ref()
    }
}
