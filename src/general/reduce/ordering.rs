//! An order for chasing a wiring, whatever its numbering.
//!
//! A cell with one undecided button forces it for free, and each further one costs a seed. So always
//! take a cell with the fewest. On a grid numbered at random this grows a front, and the seeds come
//! to about its length.

use crate::general::problem::Links;
use crate::model::interrupt::poll;

/// With more links than this for each cell, nearly every button ends up a seed in any order.
pub(super) const MAX_DEGREE: usize = 64;

/// For each button, the cells that it turns.
struct Reaches {
    starts: Vec<u32>,
    cells: Vec<u32>,
}

fn buttons(links: &Links, cell: u32) -> impl Iterator<Item = usize> {
    links.of(cell).iter().filter(|link| link.weight != 0).map(|link| link.button as usize)
}

impl Reaches {
    fn new(cells: &[u32], links: &Links, slots: usize) -> Self {
        let pairs =
            || cells.iter().flat_map(|&cell| buttons(links, cell).map(move |slot| (slot, cell)));
        let mut starts = vec![0; slots + 1];
        pairs().for_each(|(slot, _)| starts[slot] += 1);
        for slot in 1..=slots {
            starts[slot] += starts[slot - 1];
        }
        // Each range is filled from its end, which leaves its start behind.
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

/// Reorders `cells`. Among equals, the first in the given order is taken first.
pub(super) fn reorder(cells: &mut Vec<u32>, links: &Links, slots: usize) {
    let Some(&last) = cells.iter().max().filter(|_| links.len() <= MAX_DEGREE * cells.len()) else {
        return;
    };
    let reaches = Reaches::new(cells, links, slots);
    // For each cell its undecided buttons, or `None` once it is taken.
    let mut open: Vec<Option<usize>> =
        (0..=last).map(|cell| Some(buttons(links, cell).count())).collect();
    // For each count, the cells that have had it. The latest come first, to keep the front together.
    let mut stacks = vec![Vec::new(); 1 + open.iter().flatten().max().unwrap_or(&0)];
    for cell in cells.drain(..).rev() {
        stacks[open[cell as usize].unwrap_or(0)].push(cell);
    }

    let mut decided = vec![false; slots];
    let mut fewest = 0;
    while let Some(stack) = stacks.get_mut(fewest) {
        let Some(cell) = stack.pop() else {
            fewest += 1;
            continue;
        };
        if open[cell as usize].take().is_none() {
            continue;
        }
        cells.push(cell);
        if cells.len().is_multiple_of(1 << 10) {
            poll();
        }
        for slot in
            buttons(links, cell).filter(|&slot| !std::mem::replace(&mut decided[slot], true))
        {
            for &other in reaches.of(slot) {
                if let Some(count) = &mut open[other as usize] {
                    *count -= 1;
                    stacks[*count].push(other);
                    fewest = fewest.min(*count);
                }
            }
        }
    }
}
