//! The direct engine for flat plus-rule boards mod 2, which never holds more than a few rows of
//! presses.

use std::sync::OnceLock;

use crate::Board;
use crate::minimise::{Floor, Parts};
use crate::model::{Bounds, Watch};
use crate::reduce::{Plus, Tile};
use crate::simd::Cpu;

pub(crate) struct Giant {
    cpu: Cpu,
    pub(crate) plus: Plus,
    /// Made by the first search. `None` if no tile is small enough.
    search: OnceLock<Option<(Tile, Parts)>>,
}

impl Giant {
    pub(super) fn new(cpu: Cpu, rows: usize, cols: usize) -> Self {
        Self { cpu, plus: Plus::new(cpu, rows, cols), search: OnceLock::new() }
    }

    /// The first row of a solution for an oriented board: the least, unless `watch` is `None`.
    pub(super) fn solve(
        &self,
        lit: &Board,
        floor: Floor,
        watch: Option<&Watch>,
    ) -> Option<(Vec<u64>, Bounds)> {
        let plus = &self.plus;
        let mut first = plus.first_row(lit)?;
        let search =
            watch.filter(|_| plus.nullity() > 0).and_then(|watch| Some((watch, self.search()?)));
        let Some((watch, (tile, parts))) = search else {
            let best = plus.count(lit, &first);
            return Some((
                first,
                Bounds { lower: if plus.nullity() == 0 { best } else { 0 }, best },
            ));
        };

        let (count, costs) = tile.fold(plus, lit, &first);
        let fixed = count - costs.iter().map(|[kept, _]| kept).sum::<u64>();
        // The bounds of a search of some quiet patterns say nothing about the others.
        let (whole, silent) = (tile.kernel.rows() == plus.nullity(), watch.silent());
        let (flips, bounds) = parts.minimise_flips(
            costs.into_iter(),
            fixed,
            floor,
            if whole { watch } else { &silent },
        );
        tile.unfold(plus, &flips, &mut first);
        Some((first, if whole { bounds } else { Bounds { lower: 0, ..bounds } }))
    }

    fn search(&self) -> Option<&(Tile, Parts)> {
        let prepare = || {
            let tile = Tile::new(&self.plus)?;
            let parts = Parts::new(self.cpu, &tile.kernel, Some(tile.cols));
            Some((tile, parts))
        };
        self.search.get_or_init(prepare).as_ref()
    }
}
