//! Enumerates the members of a coset that have a given level in one information set.
//!
//! A *move* adds a multiple of one row of the basis. Starting from the member that is zero on the
//! pivots, every member is reached by exactly one list of moves with increasing rows.
//!
//! The lists of each low level are tabulated in a panel, sorted by their first row, so those that
//! can follow a given row are a tail of that panel. The moves before them, the *prefix*, are chosen
//! by depth-first search, and the tail is scanned in SIMD lanes.

use super::set::InformationSet;
use super::shared::SharedState;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::lanes::{Groups, Panel, Prices, Word};
use crate::general::minimise::task_log::{SavedResults, Stage};
use crate::simd::Cpu;

/// A task polls the watch after pricing this many groups, which takes a millisecond at most.
const BETWEEN_POLLS: usize = 1 << 26;
/// In that count, each prefix is worth this many members.
const PREFIX_MEMBERS: usize = 256;

/// Adds `amount` times a row of the basis, which raises the level by `level`.
struct Move {
    row: usize,
    amount: u8,
    level: usize,
    word: Word,
}

/// The lists of moves of one level.
struct MoveTable {
    panel: Panel,
    /// For each row, and one more, the first list that has no earlier row.
    starts: Vec<usize>,
    /// For each list, its first move, and the index of the rest among the lists of their level.
    links: Vec<(u32, u32)>,
}

pub(super) struct Levels<'a> {
    cpu: Cpu,
    set: &'a InformationSet,
    /// The member that is zero on the pivots, before any unpivoted generator is added.
    origin: Coset,
    /// The least weight of a pivot column.
    lightest: u64,
    /// The most that one move can add to the level.
    max_cost: usize,
    /// The groups of the columns that are not pivots, which are the only ones that need pricing.
    groups: Groups,
    prices: Prices,
    /// Every move, sorted by row.
    moves: Vec<Move>,
    /// The table of each level, from 0 up.
    tables: Vec<MoveTable>,
}

impl<'a> Levels<'a> {
    /// Prepares for the levels up to `highest`, with tables up to `depth`.
    pub(super) fn new(
        cpu: Cpu,
        set: &'a InformationSet,
        coset: &Coset,
        highest: usize,
        depth: usize,
    ) -> Self {
        let ring = &coset.ring;
        let mut origin = coset.clone();
        let mut is_other = vec![true; set.rows.cols()];
        for (row, &col) in set.pivots.iter().enumerate() {
            origin.add(cpu, set.rows.row(row), ring.neg(coset.get(col)));
            is_other[col] = false;
        }
        let others: Vec<usize> = (0..is_other.len()).filter(|&col| is_other[col]).collect();
        let groups = Groups::new(cpu, ring, [&others[..]]);

        let mut moves = Vec::new();
        for row in (0..set.pivots.len()).filter(|_| highest > 0) {
            let once = groups.word(set.rows.row(row));
            let mut word = vec![0; once.len()];
            for amount in 1..ring.modulus() {
                groups.add(&mut word, &once);
                let level = coset.costs.of(amount) as usize;
                if level <= highest {
                    moves.push(Move { row, amount, level, word: word.clone() });
                }
            }
        }
        Self {
            cpu,
            set,
            origin,
            lightest: set.pivots.iter().map(|&col| coset.weights[col]).min().unwrap_or(0),
            max_cost: coset.costs.highest() as usize,
            prices: Prices::new(&groups, &coset.costs, |col| coset.weights[col]),
            tables: tabulate(&groups, &moves, set.pivots.len(), depth),
            groups,
            moves,
        }
    }

    /// Offers the members of a level to `shared`, in tasks numbered from `first`. Where possible,
    /// no task has more than 1/`cuts` of the level. Returns false if it was stopped first.
    pub(super) fn search(
        &self,
        level: usize,
        first: u128,
        cuts: f64,
        shared: &SharedState,
        stage: &Stage,
    ) -> bool {
        let prefixes = self.prefixes(level, cuts);
        let unpivoted = 0..self.set.unpivoted.size();
        let tasks =
            unpivoted.flat_map(|offset| prefixes.iter().map(move |prefix| (offset, prefix)));
        let complete = stage.share((first..).zip(tasks), cuts > 1.0, &|tasks| {
            for (number, (offset, prefix)) in tasks {
                let mut base = self.origin.clone();
                self.set.unpivoted.add_member(self.cpu, &mut base.member, offset);
                let mut words = self.groups.word(&base.member);
                prefix
                    .iter()
                    .for_each(|&index| self.groups.add(&mut words, &self.moves[index].word));
                let chosen = prefix.clone();
                let mut task = Task {
                    levels: self,
                    shared,
                    number,
                    level,
                    base,
                    chosen,
                    words,
                    cutoff: 0,
                    weighed: 0,
                };
                task.cutoff = task.current_cutoff();
                task.descend(level - self.level_of(prefix));
            }
        });
        complete && !shared.was_interrupted()
    }

    fn level_of(&self, moves: &[usize]) -> usize {
        moves.iter().map(|&index| self.moves[index].level).sum()
    }

    /// The moves that can follow a prefix and leave enough later rows to add `left` levels in all.
    fn next_moves(
        &self,
        prefix: &[usize],
        left: usize,
    ) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let first = self.moves.partition_point(|next| next.row < self.next_row(prefix));
        let has_room = move |&index: &usize| {
            (self.set.pivots.len() - self.moves[index].row) * self.max_cost >= left
        };
        (first..self.moves.len())
            .take_while(has_room)
            .filter(move |&index| self.moves[index].level <= left)
    }

    fn next_row(&self, prefix: &[usize]) -> usize {
        prefix.last().map_or(0, |&last| self.moves[last].row + 1)
    }

    /// Entry `[row][sum]` counts the lists of moves that use no earlier row and whose levels add up
    /// to `sum`, for each `sum` up to `level`.
    fn lists_from(&self, level: usize) -> Vec<Vec<f64>> {
        let mut counts = vec![vec![0.0; level + 1]; self.set.pivots.len() + 1];
        counts[self.set.pivots.len()][0] = 1.0;
        let mut moves = self.moves.iter().rev().peekable();
        for row in (0..self.set.pivots.len()).rev() {
            counts[row] = counts[row + 1].clone();
            while let Some(first) = moves.next_if(|first| first.row == row) {
                (first.level..=level)
                    .for_each(|sum| counts[row][sum] += counts[row + 1][sum - first.level]);
            }
        }
        counts
    }

    /// Partitions a level into tasks: each member starts with exactly one of these prefixes.
    fn prefixes(&self, level: usize, cuts: f64) -> Vec<Vec<usize>> {
        let (mut prefixes, mut stack) = (Vec::new(), vec![Vec::new()]);
        if cuts <= 1.0 {
            return stack;
        }
        let counts = self.lists_from(level);
        while let Some(prefix) = stack.pop() {
            let left = level - self.level_of(&prefix);
            if left < self.tables.len()
                || counts[self.next_row(&prefix)][left] * cuts <= counts[0][level]
            {
                prefixes.push(prefix);
                continue;
            }
            let start = stack.len();
            stack.extend(
                self.next_moves(&prefix, left).map(|index| [&prefix[..], &[index]].concat()),
            );
            stack[start..].reverse();
        }
        prefixes
    }
}

/// The lists of each level up to `depth`. Each is a move, and then a list of a lower level.
fn tabulate(groups: &Groups, moves: &[Move], rows: usize, depth: usize) -> Vec<MoveTable> {
    let stride = groups.stride();
    let mut words = vec![vec![0; stride]];
    let empty = MoveTable {
        panel: Panel::new(groups, &words[0]),
        starts: vec![0; rows + 1],
        links: Vec::new(),
    };
    let mut tables = vec![empty];
    for level in 1..=depth {
        let mut sums = Vec::new();
        let mut starts = Vec::new();
        let mut links = Vec::new();
        for (index, first) in moves.iter().enumerate().filter(|(_, first)| first.level <= level) {
            starts.resize(first.row + 1, links.len());
            let lower = &tables[level - first.level];
            let rest = lower.starts[first.row + 1]..lower.panel.len();
            sums.extend_from_slice(&words[level - first.level][rest.start * stride..]);
            groups.add(&mut sums[links.len() * stride..], &first.word);
            links.extend(rest.map(|rest| (index as u32, rest as u32)));
        }
        starts.resize(rows + 1, links.len());
        tables.push(MoveTable { panel: Panel::new(groups, &sums), starts, links });
        words.push(sums);
    }
    tables
}

/// The search of the members that share a prefix and a sum of unpivoted generators.
struct Task<'a> {
    levels: &'a Levels<'a>,
    shared: &'a SharedState<'a>,
    number: u128,
    level: usize,
    base: Coset,
    chosen: Vec<usize>,
    /// A stack of words. The last is the base plus the chosen moves.
    words: Vec<u8>,
    /// A member can win only if its non-pivot columns are priced below this. At 0, the task is
    /// over.
    cutoff: u64,
    weighed: usize,
}

impl Task<'_> {
    fn current_cutoff(&self) -> u64 {
        let pivots = self.level as u64 * self.levels.lightest;
        let others = self.shared.limit(self.number).and_then(|limit| limit.checked_sub(pivots));
        others.map_or(0, |others| others / self.levels.prices.unit + 1)
    }

    /// Tries every list of further moves whose levels add up to `left`.
    fn descend(&mut self, left: usize) {
        let levels = self.levels;
        if left < levels.tables.len() {
            return self.weigh_tail(left);
        }
        let top = self.words.len();
        for index in levels.next_moves(&self.chosen, left) {
            if self.cutoff == 0 {
                return;
            }
            let next = &levels.moves[index];
            self.words.extend_from_within(top - next.word.len()..);
            levels.groups.add(&mut self.words[top..], &next.word);
            self.chosen.push(index);
            self.descend(left - next.level);
            self.chosen.pop();
            self.words.truncate(top);
        }
    }

    /// Weighs the chosen moves with each list of level `left` that can follow them.
    fn weigh_tail(&mut self, left: usize) {
        let Levels { groups, prices, tables, .. } = self.levels;
        let MoveTable { panel, starts, .. } = &tables[left];
        let first = starts[self.levels.next_row(&self.chosen)];
        let word = &self.words[self.words.len() - groups.stride()..];
        self.cutoff = panel.scan(prices, word, first, self.cutoff, &mut |list, _| {
            self.shared.offer(self.number, self.member(left, list));
            self.current_cutoff()
        });

        self.weighed += (panel.len() - first + PREFIX_MEMBERS) * groups.len().max(1);
        if self.weighed > BETWEEN_POLLS {
            self.weighed = 0;
            self.cutoff = if self.shared.poll() { 0 } else { self.current_cutoff() };
        }
    }

    /// Rebuilds the member made by the chosen moves and then entry `list` of the table of `level`.
    fn member(&self, mut level: usize, mut list: usize) -> Coset {
        let Levels { cpu, set, moves, tables, .. } = self.levels;
        let mut member = self.base.clone();
        let mut make = |made: &Move| member.add(*cpu, set.rows.row(made.row), made.amount);
        self.chosen.iter().for_each(|&index| make(&moves[index]));
        while level > 0 {
            let (first, rest) = tables[level].links[list];
            make(&moves[first as usize]);
            level -= moves[first as usize].level;
            list = rest as usize;
        }
        member
    }
}
