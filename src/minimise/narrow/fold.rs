//! Folds up what hangs by little: trees, paths and cycles.
//!
//! A *group* is some buttons, and the cells that they share with others. It has a *move* for each way that it
//! can turn those cells while it leaves its own at 0, at the least cost of doing so. All the groups at one cell
//! are merged into one, which closes that cell, if the result has no more cells than one of them had, and few
//! moves. A tree folds up from its leaves, whatever its size and its degrees, and leaves nothing to sweep.

use std::collections::VecDeque;
use std::ops::Range;

use crate::algebra::Ring;
use crate::problem::Equations;

/// A merge tries no more pairs of moves than this.
const MAX_PAIRS: usize = 1 << 12;
/// Nanoseconds for a move of a button, and for a pair.
const MOVE_NS: f64 = 5.0;
const PAIR_NS: f64 = 2.0;

#[derive(Clone, Default)]
pub(super) struct Group {
    /// In order.
    pub(super) cells: Vec<u32>,
    /// Its moves among those of all groups. The first does nothing.
    pub(super) moves: Range<usize>,
    /// For each move, what it adds to each cell.
    amounts: Vec<u8>,
    pub(super) position: (u32, u32),
}

impl Group {
    pub(super) fn amounts(&self, index: usize) -> &[u8] {
        &self.amounts[index * self.cells.len()..][..self.cells.len()]
    }
}

pub(super) struct Folded {
    modulus: usize,
    columns: usize,
    /// The moves are numbered: the amounts of each column, one that does nothing, and then the merged ones.
    moves: usize,
    /// Two moves, and a later one that they make together.
    pairs: Vec<[u32; 3]>,
    /// Those that are left.
    pub(super) groups: Vec<Group>,
}

impl Folded {
    pub(super) fn new(equations: &Equations) -> Self {
        let (ring, columns) = (&equations.ring, equations.columns());
        let modulus = usize::from(ring.modulus());
        let button = |col: usize| {
            let terms = equations.column(col);
            let times = |amount: u8| terms.iter().map(move |term| ring.mul(term.1, amount));
            let mut amounts = Vec::with_capacity(modulus * terms.len());
            (0..ring.modulus()).for_each(|amount| amounts.extend(times(amount)));
            let cells = terms.iter().map(|term| term.0).collect();
            Group {
                cells,
                moves: col * modulus..(col + 1) * modulus,
                amounts,
                position: equations.positions[col],
            }
        };
        let groups = (0..columns).map(button).collect();
        let mut folded =
            Self { modulus, columns, moves: columns * modulus + 1, pairs: Vec::new(), groups };
        folded.fold(ring, equations.cells);
        folded.groups.retain(|group| !group.moves.is_empty());
        folded
    }

    fn fold(&mut self, ring: &Ring, cells: usize) {
        let mut groups_at = vec![Vec::new(); cells];
        for (index, group) in self.groups.iter().enumerate() {
            group.cells.iter().for_each(|&cell| groups_at[cell as usize].push(index));
        }
        let mut queue: VecDeque<usize> = (0..cells).collect();
        let mut is_queued = vec![true; cells];
        // For each cell, how many of the groups in hand have it.
        let mut tally = vec![0; cells];
        let mut touched: Vec<usize> = Vec::new();
        while let Some(cell) = queue.pop_front() {
            is_queued[cell] = false;
            touched.drain(..).for_each(|cell| tally[cell] = 0);
            let mut widest = 0;
            for cells in groups_at[cell].iter().map(|&index| &self.groups[index].cells) {
                widest = widest.max(cells.len());
                for &cell in cells {
                    touched.extend((tally[cell as usize] == 0).then_some(cell as usize));
                    tally[cell as usize] += 1;
                }
            }
            let stays_open = |cell: usize| tally[cell] < groups_at[cell].len();
            if touched.iter().filter(|&&cell| stays_open(cell)).count() > widest {
                continue;
            }
            let mut merged = groups_at[cell].clone();
            merged.sort_by_key(|&index| self.groups[index].cells.len());
            let Some((group, &host)) =
                self.merge_all(ring, &merged, &stays_open).zip(merged.last())
            else {
                continue;
            };

            merged.iter().for_each(|&index| self.groups[index] = Group::default());
            for &cell in &touched {
                groups_at[cell].retain(|&index| !self.groups[index].moves.is_empty());
            }
            for cell in group.cells.iter().map(|&cell| cell as usize) {
                groups_at[cell].push(host);
                queue.extend((!std::mem::replace(&mut is_queued[cell], true)).then_some(cell));
            }
            self.groups[host] = group;
        }
    }

    /// Merges some groups, unless that has too many moves.
    fn merge_all(
        &mut self,
        ring: &Ring,
        merged: &[usize],
        stays_open: &dyn Fn(usize) -> bool,
    ) -> Option<Group> {
        let (moves, pairs) = (self.moves, self.pairs.len());
        let idle = self.columns * self.modulus;
        let (&last, others) = merged.split_last()?;
        let start = match others.first() {
            Some(&first) => self.groups[first].clone(),
            None => Group { moves: idle..idle + 1, ..Group::default() },
        };
        let group = others
            .iter()
            .skip(1)
            .try_fold(start, |group, &next| self.merge(ring, &group, next, &|_| true))
            .and_then(|group| self.merge(ring, &group, last, stays_open))
            .filter(|group| group.moves.len() <= self.modulus.pow(2));
        if group.is_none() {
            self.moves = moves;
            self.pairs.truncate(pairs);
        }
        group
    }

    fn merge(
        &mut self,
        ring: &Ring,
        a: &Group,
        b: usize,
        stays_open: &dyn Fn(usize) -> bool,
    ) -> Option<Group> {
        let b = &self.groups[b];
        if a.moves.len() * b.moves.len() > MAX_PAIRS.min(self.modulus.pow(4)) {
            return None;
        }
        // Each cell, with where it is in each group.
        let (mut open, mut closed) = (Vec::with_capacity(b.cells.len() + 1), Vec::new());
        let (mut of_a, mut of_b) =
            (a.cells.iter().zip(0..).peekable(), b.cells.iter().zip(0..).peekable());
        while let Some(&cell) = of_a.peek().into_iter().chain(of_b.peek()).map(|next| next.0).min()
        {
            let at = [&mut of_a, &mut of_b].map(|cells| {
                cells.next_if(|next| *next.0 == cell).map_or(usize::MAX, |next| next.1)
            });
            if stays_open(cell as usize) { &mut open } else { &mut closed }.push((cell, at));
        }

        let mut amounts = Vec::with_capacity((self.modulus.pow(2) + 1).min(16) * open.len());
        let mut count = 0;
        for (i, j) in (0..a.moves.len()).flat_map(|i| (0..b.moves.len()).map(move |j| (i, j))) {
            let (of_a, of_b) = (a.amounts(i), b.amounts(j));
            let sum = |&(_, [x, y]): &(u32, [usize; 2])| {
                ring.add(*of_a.get(x).unwrap_or(&0), *of_b.get(y).unwrap_or(&0))
            };
            if closed.iter().any(|cell| sum(cell) != 0) {
                continue;
            }
            amounts.extend(open.iter().map(sum));
            let (known, new) = amounts.split_at(count * open.len());
            let index = (0..count)
                .find(|index| known[index * open.len()..].iter().zip(new).all(|(a, b)| a == b))
                .unwrap_or(count);
            count = count.max(index + 1);
            amounts.truncate(count * open.len());
            self.pairs.push(
                [a.moves.start + i, b.moves.start + j, self.moves + index]
                    .map(|index| index as u32),
            );
        }
        self.moves += count;
        let cells = open.iter().map(|cell| cell.0).collect();
        Some(Group { cells, moves: self.moves - count..self.moves, amounts, position: b.position })
    }

    pub(super) fn time_ns(&self) -> f64 {
        self.moves as f64 * MOVE_NS + self.pairs.len() as f64 * PAIR_NS
    }

    /// The cost of every move.
    pub(super) fn costs(&self, cost: &dyn Fn(usize, u8) -> u64) -> Vec<u64> {
        let mut costs = Vec::with_capacity(self.moves);
        (0..self.columns)
            .for_each(|col| costs.extend((0..self.modulus).map(|amount| cost(col, amount as u8))));
        costs.push(0);
        costs.resize(self.moves, u64::MAX);
        for [a, b, made] in self.pairs.iter().map(|pair| pair.map(|index| index as usize)) {
            costs[made] = costs[made].min(costs[a] + costs[b]);
        }
        costs
    }

    /// From a move for each group to an amount for each column.
    pub(super) fn unfold(&self, costs: &[u64], moves: &[usize]) -> Vec<u8> {
        let mut is_made = vec![false; self.moves];
        self.groups
            .iter()
            .zip(moves)
            .for_each(|(group, index)| is_made[group.moves.start + index] = true);
        for [a, b, made] in self.pairs.iter().rev().map(|pair| pair.map(|index| index as usize)) {
            if is_made[made] && costs[a] + costs[b] == costs[made] {
                (is_made[a], is_made[b], is_made[made]) = (true, true, false);
            }
        }
        let amount =
            |amounts: &[bool]| amounts.iter().position(|&is_made| is_made).unwrap_or(0) as u8;
        is_made.chunks(self.modulus).take(self.columns).map(amount).collect()
    }
}
