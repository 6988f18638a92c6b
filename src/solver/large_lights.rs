//! The direct engine for flat plus-rule boards mod 2, which never holds more than a few rows of
//! presses.

use std::sync::OnceLock;

use crate::general::minimise::{Flips, Hints, Policy, Workspace};
use crate::general::reduce::{Plus, Tile};
use crate::model::{Bounds, Lazy, Watch};
use crate::simd::Cpu;
use crate::{Board, Result};

pub(super) struct Giant {
    cpu: Cpu,
    policy: Policy,
    pub(super) plus: Plus,
    /// Made by the first search. `None` if no tile is small enough.
    search: OnceLock<Option<(Tile, Flips)>>,
}

impl Giant {
    pub(super) fn new(cpu: Cpu, policy: &Policy, rows: usize, cols: usize) -> Self {
        Self {
            cpu,
            policy: policy.clone(),
            plus: Plus::new(cpu, rows, cols),
            search: OnceLock::new(),
        }
    }

    /// The presses that follow from a first row of an oriented board.
    pub(super) fn presses(&self, lit: &Board, first: &[u64]) -> Board {
        self.plus.restore(self.plus.presses(lit, first))
    }

    /// From the first row of any solution for an oriented board to that of the least, unless `watch` is
    /// `None`.
    pub(super) fn minimise(
        &self,
        lit: &Board,
        first: Vec<u64>,
        floor: Lazy<u64>,
        watch: Option<&Watch<Board>>,
    ) -> Result<(Vec<u64>, Bounds)> {
        let plus = &self.plus;
        let is_unique = plus.nullity() == 0;
        let search = watch
            .filter(|_| !is_unique)
            .and_then(|watch| Some((watch, watch.clock.unless_overdue(|| self.search())??)));
        let Some((watch, (tile, flips))) = search else {
            let count = plus.count(lit, &first);
            return Ok((first, Bounds::exact_if(is_unique, count)));
        };

        let unfold = |choice: &[u8]| {
            let mut first = first.clone();
            tile.unfold(plus, &flips.buttons(choice).collect::<Vec<_>>(), &mut first);
            first
        };
        // A search of some quiet patterns proves nothing about the others.
        let whole = tile.kernel.rows() == plus.nullity();
        let sound = |bounds: Bounds| if whole { bounds } else { Bounds::at_most(bounds.best) };
        let tell = |bounds, choice: Lazy<Vec<u8>>| {
            watch.tell(sound(bounds), &|| self.presses(lit, &unfold(&choice())));
        };

        let (count, surcharges) = tile.fold(plus, lit, &first);
        let mut work = Workspace::default();
        let (choice, bounds) =
            flips.minimise(count, surcharges.into_iter(), floor, &watch.relay(&tell), &mut work)?;
        Ok((unfold(choice), sound(bounds)))
    }

    fn search(&self) -> Option<&(Tile, Flips)> {
        let prepare = || {
            let tile = Tile::new(&self.plus)?;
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
