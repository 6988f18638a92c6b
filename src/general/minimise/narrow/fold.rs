//! Variable elimination for the trees, paths and cycles of a puzzle, before the sweep.
//!
//! A *group* is a set of buttons, together with the cells that they share with other groups. It has
//! a *move* for each way to turn those shared cells while it leaves its private cells at 0, and a
//! move costs the least of the presses that make it. Each button starts as a group of its own.
//!
//! Eliminating a cell merges all the groups that touch it. That is done whenever the result has few
//! moves, and no more cells than the widest of those groups. A tree thus folds up from its leaves,
//! whatever its size and its degrees, and leaves nothing to sweep.
//!
//! A merge copies its groups, so a button with many cells is first cut into pieces. Each piece
//! shares an extra cell with the next, which one turns up and the other down. That cell is 0 only
//! if both pieces are pressed alike.

use std::collections::VecDeque;
use std::ops::Range;

use crate::general::algebra::Ring;
use crate::general::problem::Equations;

/// A merge tries no more pairs of moves than this.
const MAX_PAIRS: usize = 1 << 12;
/// A button with more cells than this is cut into pieces.
const MAX_WHOLE_CELLS: usize = 32;
/// The cells in each such piece.
const PIECE_CELLS: usize = 8;
/// The time to compute the cost of one move.
const MOVE_NS: f64 = 5.0;
/// The time to try one pair of moves.
const PAIR_NS: f64 = 2.0;

#[derive(Clone, Default)]
pub(super) struct Group {
    /// The cells that it shares with other groups, in ascending order.
    pub(super) cells: Vec<u32>,
    /// The numbers of its moves, among those of all groups. Its first move does nothing.
    pub(super) moves: Range<usize>,
    /// For each move, what it adds to each cell.
    amounts: Vec<u8>,
    /// Where one of its buttons lies on the grid, as a hint for ordering the groups.
    pub(super) position: (u32, u32),
}

impl Group {
    pub(super) fn amounts(&self, index: usize) -> &[u8] {
        &self.amounts[index * self.cells.len()..][..self.cells.len()]
    }
}

/// The groups left after folding, and a record of the merges, which can be replayed for any costs.
pub(super) struct Folded {
    modulus: usize,
    columns: usize,
    /// The number of cells: those of the equations, and then the extra ones between pieces.
    pub(super) cells: usize,
    /// The number of moves. First come the M amounts of each column, then one idle move that costs
    /// nothing, and then the moves of pieces and of merged groups.
    moves: usize,
    /// Each `[a, b, made]` says that moves `a` and `b` together make the later move `made`.
    pairs: Vec<[u32; 3]>,
    /// The groups that remain to be swept.
    pub(super) groups: Vec<Group>,
}

impl Folded {
    pub(super) fn new(equations: &Equations) -> Self {
        let (ring, columns) = (&equations.ring, equations.columns());
        let modulus = usize::from(ring.modulus());
        let mut folded = Self {
            modulus,
            columns,
            cells: equations.cells,
            moves: columns * modulus + 1,
            pairs: Vec::new(),
            groups: Vec::with_capacity(columns),
        };
        (0..columns).for_each(|col| folded.add_button(equations, col));
        folded.fold(ring);
        folded.groups.retain(|group| !group.moves.is_empty());
        folded
    }

    fn add_button(&mut self, equations: &Equations, col: usize) {
        let (ring, position) = (&equations.ring, equations.positions[col]);
        let (mut left, mut moves) = (equations.column(col), col * self.modulus);
        let (most, mut link_back) =
            (if left.len() > MAX_WHOLE_CELLS { PIECE_CELLS } else { MAX_WHOLE_CELLS }, None);
        loop {
            let piece;
            (piece, left) = left.split_at(left.len().min(most));
            let link_on = (!left.is_empty()).then_some((self.cells as u32, 1));
            let terms = piece.iter().chain(&link_back).chain(&link_on);
            let cells: Vec<u32> = terms.clone().map(|term| term.0).collect();
            let mut amounts = Vec::with_capacity(self.modulus * cells.len());
            for amount in 0..ring.modulus() {
                amounts.extend(terms.clone().map(|term| ring.mul(term.1, amount)));
            }
            self.groups.push(Group {
                cells,
                moves: moves..moves + self.modulus,
                amounts,
                position,
            });

            let Some((link, _)) = link_on else { return };
            link_back = Some((link, ring.modulus() - 1));
            self.cells += 1;
            // The first piece bears the button's cost. The other pieces' moves are free, so each is
            // made of two idle moves.
            moves = self.moves;
            self.moves += self.modulus;
            let idle = (self.columns * self.modulus) as u32;
            self.pairs.extend((moves..self.moves).map(|made| [idle, idle, made as u32]));
        }
    }

    /// Eliminates every cell that it can. A cell is tried again whenever one of its groups changes.
    fn fold(&mut self, ring: &Ring) {
        let cells = self.cells;
        // A group that has been merged away stays in these lists until the cell is next visited,
        // but `degrees` counts only live groups.
        let mut groups_at = vec![Vec::new(); cells];
        for (index, group) in self.groups.iter().enumerate() {
            group.cells.iter().for_each(|&cell| groups_at[cell as usize].push(index));
        }
        let mut degrees: Vec<usize> = groups_at.iter().map(Vec::len).collect();
        let mut queue: VecDeque<usize> = (0..cells).collect();
        let mut is_queued = vec![true; cells];
        // For each cell, how many of the groups being merged have it.
        let mut tally = vec![0; cells];
        let mut touched: Vec<usize> = Vec::new();
        while let Some(cell) = queue.pop_front() {
            is_queued[cell] = false;
            touched.drain(..).for_each(|cell| tally[cell] = 0);
            groups_at[cell].retain(|&index| !self.groups[index].moves.is_empty());
            let mut widest = 0;
            for cells in groups_at[cell].iter().map(|&index| &self.groups[index].cells) {
                widest = widest.max(cells.len());
                for &cell in cells {
                    touched.extend((tally[cell as usize] == 0).then_some(cell as usize));
                    tally[cell as usize] += 1;
                }
            }
            let stays_open = |cell: usize| tally[cell] < degrees[cell];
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

            let old_cells = std::mem::take(&mut self.groups[host].cells);
            merged.iter().for_each(|&index| self.groups[index] = Group::default());
            for &cell in &touched {
                degrees[cell] -= tally[cell];
                if degrees[cell] == 0 {
                    groups_at[cell].clear();
                }
            }
            for &cell in &group.cells {
                let is_new = old_cells.binary_search(&cell).is_err();
                let cell = cell as usize;
                groups_at[cell].extend(is_new.then_some(host));
                degrees[cell] += 1;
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

    /// Merges two groups by trying every pair of their moves. A pair is kept only if it leaves 0 in
    /// each cell that closes. `None` if there are too many pairs.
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

    /// Undoes the merges: from the chosen move of each group to an amount for each column.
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
