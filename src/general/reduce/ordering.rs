//! Orders the cells of a wiring so that a [chase](super::schedule) leaves few seeds.
//!
//! A cell with one undecided button forces that button, and each further undecided button becomes a
//! seed. So this greedily takes a cell with the fewest undecided buttons, like the peeling decoder
//! of an erasure code. On a grid that is numbered at random, the cells taken grow as one region,
//! and there are about as many seeds as its boundary is long.

use crate::general::problem::Links;
use crate::model::interrupt::poll;

/// With more links than this for each cell, nearly every button ends up a seed in any order.
pub(super) const MAX_DEGREE: usize = 64;

/// For each button, the cells that it turns: the transpose of [`Links`], in the same compressed
/// form.
struct CellsByButton {
    starts: Vec<u32>,
    cells: Vec<u32>,
}

/// The slots of the buttons that turn a cell.
fn buttons(links: &Links, cell: u32) -> impl Iterator<Item = usize> {
    links.of(cell).iter().filter(|link| link.weight != 0).map(|link| link.button as usize)
}

impl CellsByButton {
    fn new(cells: &[u32], links: &Links, slots: usize) -> Self {
        let pairs =
            || cells.iter().flat_map(|&cell| buttons(links, cell).map(move |slot| (slot, cell)));
        let mut starts = vec![0; slots + 1];
        pairs().for_each(|(slot, _)| starts[slot] += 1);
        for slot in 1..=slots {
            starts[slot] += starts[slot - 1];
        }
        // A counting sort. `starts` holds the end of each range, and moves back to its start as the
        // range is filled.
        let mut cells = vec![0; starts[slots] as usize];
        for (slot, cell) in pairs() {
            starts[slot] -= 1;
            cells[starts[slot] as usize] = cell;
        }
        Self { starts, cells }
    }

    fn of(&self, slot: usize) -> &[u32] {
        &self.cells[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }
}

/// Puts `cells` in the greedy order, unless the wiring is too dense to gain from it.
pub(super) fn reorder(cells: &mut Vec<u32>, links: &Links, slots: usize) {
    let Some(&last) = cells.iter().max().filter(|_| links.len() <= MAX_DEGREE * cells.len()) else {
        return;
    };
    let cells_by_button = CellsByButton::new(cells, links, slots);
    // For each cell, the number of its undecided buttons, or `None` once it is taken.
    let mut undecided: Vec<Option<usize>> =
        (0..=last).map(|cell| Some(buttons(links, cell).count())).collect();
    // A bucket queue on that number, in which stale entries are skipped. Each bucket starts in the
    // given order, and is a stack, so that the next cell is near the last one.
    let mut buckets = vec![Vec::new(); 1 + undecided.iter().flatten().max().unwrap_or(&0)];
    for cell in cells.drain(..).rev() {
        buckets[undecided[cell as usize].unwrap_or(0)].push(cell);
    }

    let mut decided = vec![false; slots];
    let mut fewest = 0;
    while let Some(bucket) = buckets.get_mut(fewest) {
        let Some(cell) = bucket.pop() else {
            fewest += 1;
            continue;
        };
        if undecided[cell as usize].take().is_none() {
            continue;
        }
        cells.push(cell);
        if cells.len().is_multiple_of(1 << 10) {
            poll();
        }
        for slot in
            buttons(links, cell).filter(|&slot| !std::mem::replace(&mut decided[slot], true))
        {
            for &other in cells_by_button.of(slot) {
                if let Some(count) = &mut undecided[other as usize] {
                    *count -= 1;
                    buckets[*count].push(other);
                    fewest = fewest.min(*count);
                }
            }
        }
    }
}
