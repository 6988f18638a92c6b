//! Finds an order of the groups that keeps few cells open, by Sloan's profile-reduction heuristic.
//!
//! A *guide* gives each group a rough position: between two far ends of the graph, or along the
//! rows or the columns of a grid. The order is then built greedily. A group's priority is its
//! position, delayed for each cell that it would open and advanced for each that it would close.
//!
//! Guides and weights are varied, from a fixed seed, for as long as that takes a small share of the
//! time of the best order's sweep. Simulated annealing of the result saves only about 15% on random
//! wirings, so it is not done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::fold::{Folded, Group};
use crate::model::random::Random;

/// A table of the sweep has at most 2^28 entries.
pub(super) const MAX_WIDTH_LOG2: f64 = 28.0;
/// An attempt is abandoned once it is this many times the widest usable width. One that stays
/// within that is not usable itself, but shows that more attempts are worthwhile.
const WIDTH_MARGIN: f64 = 1.3;
/// The time of one attempt, for each cell of each group.
const TERM_NS: f64 = 40.0;
/// The time of the sweep, for each entry of each table.
const ENTRY_NS: f64 = 0.5;
/// Spend at most this share of the sweep's time on finding its order.
const ORDERING_SHARE: f64 = 0.125;
/// Never spend longer than this on it.
const MAX_NS: f64 = 2e8;
/// The distance in a guide between neighbouring groups.
const STEP: i64 = 16;
/// The distance in a guide between connected components, which keeps them from interleaving.
const COMPONENT_GAP: i64 = 1 << 36;

/// The bipartite graph of groups and cells.
struct Graph<'a> {
    groups: &'a [Group],
    /// The groups with two or more cells. The others do not affect the width, and are placed
    /// afterwards.
    linking: Vec<usize>,
    /// The linking groups at cell `c` are `at_cells[starts[c]..starts[c + 1]]`.
    starts: Vec<usize>,
    at_cells: Vec<u32>,
}

/// An order of the linking groups, with its estimated time and its most open cells.
struct Candidate {
    ns: f64,
    width: usize,
    order: Vec<usize>,
}

/// Orders the groups that have any cells. `None` if no order that was found is narrow enough.
pub(super) fn find(modulus: u8, folded: &Folded, rival_ns: f64) -> Option<Vec<usize>> {
    let graph = Graph::new(&folded.groups, folded.cells);
    let modulus = f64::from(modulus);
    let widest = (MAX_WIDTH_LOG2 / modulus.log2() + 1e-9) as usize;
    let try_ns = graph.at_cells.len() as f64 * TERM_NS;

    let mut random = Random::new(0);
    let mut best: Option<Candidate> = None;
    for attempt in 0.. {
        let best_ns = best.as_ref().map_or(f64::INFINITY, |best| best.ns);
        let is_hopeless = best.is_none() && attempt == 3;
        if is_hopeless
            || attempt > 0
                && attempt as f64 * try_ns >= (ORDERING_SHARE * best_ns.min(rival_ns)).min(MAX_NS)
        {
            break;
        }
        let guide = graph.guide(attempt, &mut random);
        let cell_weight = if attempt < 3 { 2 * STEP } else { (STEP / 2) << random.below(6) };
        let max_width = (widest as f64 * WIDTH_MARGIN) as usize;
        best = graph.greedy_order(&guide, cell_weight, modulus, max_width, best_ns).or(best);
    }
    let Candidate { order, .. } = best.filter(|best| best.width <= widest)?;
    Some(graph.insert_single_cell_groups(&order))
}

impl<'a> Graph<'a> {
    fn new(groups: &'a [Group], cells: usize) -> Self {
        let linking: Vec<usize> =
            (0..groups.len()).filter(|&index| groups[index].cells.len() > 1).collect();
        let terms = || {
            linking.iter().flat_map(|&index| {
                groups[index].cells.iter().map(move |&cell| (index, cell as usize))
            })
        };
        let mut starts = vec![0; cells + 1];
        terms().for_each(|(_, cell)| starts[cell] += 1);
        (1..=cells).for_each(|cell| starts[cell] += starts[cell - 1]);
        // Each range is filled from its end, which leaves its start behind.
        let mut at_cells = vec![0; starts[cells]];
        for (index, cell) in terms() {
            starts[cell] -= 1;
            at_cells[starts[cell]] = index as u32;
        }
        Self { groups, linking, starts, at_cells }
    }

    fn at(&self, cell: usize) -> impl ExactSizeIterator<Item = usize> {
        self.at_cells[self.starts[cell]..self.starts[cell + 1]].iter().map(|&index| index as usize)
    }

    fn cells(&self, group: usize) -> impl Iterator<Item = usize> {
        self.groups[group].cells.iter().map(|&cell| cell as usize)
    }

    /// Breadth-first search: the groups connected to `start`, with their distances, nearest first.
    /// `seen` has an entry for each group and then for each cell, and none in this component may
    /// equal `mark` yet.
    fn distances(&self, start: usize, seen: &mut [u8], mark: u8) -> Vec<(usize, i64)> {
        let mut is_new = |index: usize| std::mem::replace(&mut seen[index], mark) != mark;
        let (mut found, mut next) = (vec![(start, 0)], 0);
        is_new(start);
        while let Some(&(group, distance)) = found.get(next) {
            for cell in self.cells(group) {
                if is_new(self.groups.len() + cell) {
                    found.extend(
                        self.at(cell)
                            .filter(|&other| is_new(other))
                            .map(|other| (other, distance + 1)),
                    );
                }
            }
            next += 1;
        }
        found
    }

    /// A rough position for each group. The first three attempts are fixed, and later ones are
    /// random.
    fn guide(&self, attempt: usize, random: &mut Random) -> Vec<i64> {
        let mut guide = vec![0; self.groups.len()];
        let mut seen = vec![0; self.groups.len() + self.starts.len()];
        // Kind 0 runs between two far ends of the graph, 1 along the grid's columns, and 2 along
        // its rows. Kinds 3 and 4 start at a random group, and 5 counts only the distance from the
        // far end.
        let kind = if attempt < 3 { attempt } else { random.below(6) };
        let mut base = 0;
        for &first in &self.linking {
            if seen[first] != 0 {
                continue;
            }
            base += COMPONENT_GAP;
            let all = self.distances(first, &mut seen, 1);
            if let 1 | 2 = kind {
                for &(group, _) in &all {
                    let (row, col) = self.groups[group].position;
                    guide[group] = base + STEP * i64::from(if kind == 1 { col } else { row });
                }
                continue;
            }
            // Two breadth-first searches find a pair of far ends (pseudo-peripheral vertices).
            let start = all[if kind == 0 { all.len() - 1 } else { random.below(all.len()) }].0;
            let from_start = self.distances(start, &mut seen, 2);
            let from_end = self.distances(from_start[all.len() - 1].0, &mut seen, 3);
            let share = if kind == 5 { 0 } else { STEP / 2 };
            from_start.iter().for_each(|&(group, distance)| guide[group] = base + share * distance);
            from_end
                .iter()
                .for_each(|&(group, distance)| guide[group] -= (STEP - share) * distance);
        }
        if attempt >= 3 {
            let noise = 1 + random.below(2 * STEP as usize);
            guide.iter_mut().for_each(|along| *along += random.below(noise) as i64);
        }
        guide
    }

    /// The greedy order for a guide, or `None` if it passes `max_width` or reaches `max_ns`. Each
    /// cell that a group opens or closes shifts its priority by `cell_weight`.
    fn greedy_order(
        &self,
        guide: &[i64],
        cell_weight: i64,
        modulus: f64,
        max_width: usize,
        max_ns: f64,
    ) -> Option<Candidate> {
        let mut left: Vec<usize> =
            (0..self.starts.len() - 1).map(|cell| self.at(cell).len()).collect();
        // Each group's priority, lowest first. It is `None` once the group is in the order.
        let mut keys = vec![None; guide.len()];
        for &group in &self.linking {
            keys[group] = Some(
                guide[group]
                    + cell_weight * self.cells(group).filter(|&cell| left[cell] > 1).count() as i64,
            );
        }
        let mut heap: BinaryHeap<_> =
            self.linking.iter().map(|&group| Reverse((keys[group], group))).collect();
        let (mut order, mut open, mut width, mut ns) =
            (Vec::with_capacity(self.linking.len()), 0, 0, 0.0);
        while order.len() < self.linking.len() {
            let Reverse((_, group)) = heap.pop()?;
            if keys[group].take().is_none() {
                continue;
            }
            order.push(group);
            for cell in self.cells(group) {
                let opens = left[cell] == self.at(cell).len();
                left[cell] -= 1;
                open = open + usize::from(opens) - usize::from(left[cell] == 0);
                // The others no longer open the cell, and the last of them closes it.
                let gain = cell_weight * (i64::from(opens) + i64::from(left[cell] == 1));
                for other in self.at(cell).filter(|_| gain > 0) {
                    if let Some(key) = &mut keys[other] {
                        *key -= gain;
                        heap.push(Reverse((Some(*key), other)));
                    }
                }
            }
            width = width.max(open);
            ns += (0..open).fold(ENTRY_NS, |ns, _| ns * modulus);
            if width > max_width || ns >= max_ns {
                return None;
            }
        }
        Some(Candidate { ns, width, order })
    }

    /// Completes an order. Each group with one cell goes just before the last linking group that
    /// has that cell, or at the start if there is none.
    fn insert_single_cell_groups(&self, order: &[usize]) -> Vec<usize> {
        let mut turn = vec![0; self.groups.len()];
        order.iter().zip(1..).for_each(|(&group, at)| turn[group] = at);
        let key = |&group: &usize| match self.groups[group].cells[..] {
            [cell] => (self.at(cell as usize).map(|other| turn[other]).max().unwrap_or(0), cell),
            _ => (turn[group], u32::MAX),
        };
        let mut all: Vec<usize> =
            (0..self.groups.len()).filter(|&group| !self.groups[group].cells.is_empty()).collect();
        all.sort_by_cached_key(key);
        all
    }
}
