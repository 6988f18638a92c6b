//! A* from a board to the target, with a run as an edge.
//!
//! Most runs lead away from the target. So a board is expanded in two stages (*partial expansion*): first to
//! the neighbours that do not raise the bound on the cost, and to the others only if the search gets that far.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use super::equations::Equations;
use super::lock::{LegalSteps, Lock};
use super::relaxation::{Price, Relaxation, Solutions};
use super::table::Table;
use crate::Turns;
use crate::model::Run;

/// Lower bounds on the price from a board to the target.
pub(super) struct Guide<'a> {
    lock: &'a Lock,
    equations: &'a Equations,
    relaxation: &'a Relaxation,
    table: Option<&'a Table<'a>>,
    /// Under `Turns::Any`, the most that one run costs.
    dearest_run: Option<u64>,
    /// The board in hand: its dials, its `b`, its basic solutions, and its index in the table.
    values: Vec<i64>,
    need: Vec<i64>,
    solutions: Solutions,
    index: usize,
}

impl<'a> Guide<'a> {
    pub(super) fn new(
        lock: &'a Lock,
        equations: &'a Equations,
        relaxation: &'a Relaxation,
        table: Option<&'a Table<'a>>,
    ) -> Self {
        let dearest = lock.directions.iter().map(|direction| direction.cost).max();
        let dearest_run = dearest.filter(|&cost| cost > 0 && lock.puzzle.turns() == Turns::Any);
        let (values, need, solutions) = Default::default();
        Self { lock, equations, relaxation, table, dearest_run, values, need, solutions, index: 0 }
    }

    /// Takes a board in hand.
    #[inline(always)]
    fn visit(&mut self, board: u128) {
        self.values.clear();
        self.values.extend(self.lock.dials(board).map(|value| value as i64));
        self.equations.need(&self.values, &mut self.need);
        self.relaxation.solve(&self.need, &mut self.solutions);
        self.index = self.table.map_or(0, |table| table.index(board));
    }

    /// The bound at a board whose equations have a solution. `None` if it cannot reach the target.
    pub(super) fn at(&mut self, board: u128) -> Option<Price> {
        self.visit(board);
        self.after(0, 0)
    }

    /// The same after a legal run from the board in hand.
    #[inline(always)]
    fn after(&self, direction: usize, steps: u8) -> Option<Price> {
        let amount = if direction.is_multiple_of(2) { steps.into() } else { -i64::from(steps) };
        let (mut bound, fewest_runs) =
            self.relaxation.bound_after(&self.solutions, direction / 2, amount)?;
        if let Some(table) = self.table {
            let cost = table.lower_bound(self.index, direction, steps)?;
            let runs = self.dearest_run.map_or(0, |dearest| cost.div_ceil(dearest) as u32);
            bound = bound.max((cost, fewest_runs.max(runs)));
        }
        Some(bound)
    }
}

/// Mixes a board's bits by one wide multiplication.
#[derive(Default)]
struct BoardHasher(u64);

impl Hasher for BoardHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is a u128")
    }

    fn write_u128(&mut self, board: u128) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let product =
            u128::from(board as u64 ^ ((board >> 64) as u64).wrapping_mul(ODD)) * u128::from(ODD);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The best known way to a board.
struct Node {
    cost: u64,
    runs: u32,
    /// Its last run.
    direction: u16,
    steps: u8,
    /// How many of the two stages of its expansion are done.
    stages: u8,
}

/// A board in the queue. The fields are compared in order, so a tie goes to the board nearest the target.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    cost: u64,
    runs: u32,
    cost_to_go: u32,
    board: u128,
}

pub(super) enum Progress {
    Searching,
    /// A solution, and its cost.
    Found(Vec<Run>, u64),
    /// No board that the start can reach meets the target.
    Exhausted,
    OutOfRoom,
}

pub(super) struct Search<'a> {
    guide: Guide<'a>,
    is_exact: bool,
    nodes: HashMap<u128, Node, BuildHasherDefault<BoardHasher>>,
    queue: BinaryHeap<Reverse<Queued>>,
    /// The most nodes, and the most entries of the queue.
    capacity: usize,
    lower_bound: u64,
    legal: LegalSteps,
}

impl<'a> Search<'a> {
    /// It finds the least cost, and the fewest runs at that cost.
    pub(super) fn exact(mut guide: Guide<'a>, start: u128, capacity: usize) -> Self {
        const FIRST_ROOM: usize = 112;
        let mut nodes = HashMap::with_capacity_and_hasher(FIRST_ROOM, BuildHasherDefault::new());
        nodes.insert(start, Node { cost: 0, runs: 0, direction: 0, steps: 0, stages: 0 });
        let mut queue = BinaryHeap::with_capacity(FIRST_ROOM);
        queue.extend(
            guide
                .at(start)
                .map(|(cost, runs)| Reverse(Queued { cost, runs, cost_to_go: 0, board: start })),
        );
        Self { guide, is_exact: true, nodes, queue, capacity, lower_bound: 0, legal: Vec::new() }
    }

    /// Weighted A*: it counts the cost to go an eighth more, so it keeps to boards near the target.
    pub(super) fn greedy(guide: Guide<'a>, start: u128, capacity: usize) -> Self {
        Self { is_exact: false, ..Self::exact(guide, start, capacity) }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// No solution costs less than this.
    pub(super) fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Searches for about so many nanoseconds.
    pub(super) fn advance(&mut self, nanoseconds: u64) -> Progress {
        let lock = self.guide.lock;
        let each = 100 + 10 * lock.directions.len() as u64 + self.guide.relaxation.work();
        for _ in 0..nanoseconds.div_ceil(each) {
            let Some(Reverse(next)) = self.queue.pop() else { return Progress::Exhausted };
            if self.is_exact {
                self.lower_bound = self.lower_bound.max(next.cost);
            }
            if lock.is_solved(next.board) {
                return self.path_to(next.board);
            }
            if self.nodes.len().max(self.queue.len()) + lock.directions.len() * lock.states
                > self.capacity
            {
                return Progress::OutOfRoom;
            }
            self.expand(&next);
        }
        Progress::Searching
    }

    fn expand(&mut self, &Queued { cost: level, board, .. }: &Queued) {
        let Self { guide, nodes, queue, legal, .. } = self;
        let (lock, node) = (guide.lock, nodes.get_mut(&board).expect("a queued board has a node"));
        let highest_estimate = match node.stages {
            0 => level,
            1 => u64::MAX,
            _ => return,
        };
        node.stages += 1;
        let (spent, runs, last) =
            (node.cost, node.runs + 1, (node.steps > 0).then_some(usize::from(node.direction)));
        guide.visit(board);
        lock.legal_steps(guide.values.iter().map(|&value| value as usize).enumerate(), legal);
        let (is_any, mut put_off) = (lock.puzzle.turns() == Turns::Any, u64::MAX);
        // Two runs of one button in a row would be one run, or none.
        for index in lock.allowed().filter(|index| Some(index / 2) != last.map(|last| last / 2)) {
            let (direction, mut next) = (&lock.directions[index], board);
            for steps in 1..=legal.as_flattened()[index] {
                next = next.wrapping_add(direction.change);
                let Some((cost_to_go, runs_to_go)) = guide.after(index, steps) else { break };
                let cost = spent + direction.cost * if is_any { 1 } else { u64::from(steps) };
                let (estimate, runs_estimate) = match self.is_exact {
                    true => (cost + cost_to_go, runs + runs_to_go),
                    false => (8 * cost + cost_to_go.saturating_mul(9).min(1 << 62), 0),
                };
                if estimate > highest_estimate {
                    put_off = put_off.min(estimate);
                    // A longer run passes through this board, so it costs no less, unless its steps are free.
                    if is_any { continue } else { break }
                }
                let node = Node { cost, runs, direction: index as u16, steps, stages: 0 };
                match nodes.entry(next) {
                    Entry::Vacant(place) => _ = place.insert(node),
                    Entry::Occupied(known)
                        if (known.get().cost, if self.is_exact { known.get().runs } else { 0 })
                            <= (cost, runs) =>
                    {
                        continue;
                    }
                    Entry::Occupied(mut known) => _ = known.insert(node),
                }
                let cost_to_go = cost_to_go.min(u32::MAX.into()) as u32;
                queue.push(Reverse(Queued {
                    cost: estimate,
                    runs: runs_estimate,
                    cost_to_go,
                    board: next,
                }));
            }
        }
        if put_off < u64::MAX {
            queue.push(Reverse(Queued {
                cost: put_off,
                runs: if self.is_exact { runs } else { 0 },
                cost_to_go: u32::MAX,
                board,
            }));
        }
    }

    fn path_to(&self, mut board: u128) -> Progress {
        let (lock, mut runs) = (self.guide.lock, Vec::new());
        while let Node { direction, steps: steps @ 1.., .. } = self.nodes[&board] {
            let direction = &lock.directions[usize::from(direction)];
            runs.push((direction.slot, direction.sign * i32::from(steps)));
            board = board.wrapping_sub(direction.change.wrapping_mul(steps.into()));
        }
        runs.reverse();
        let cost = lock.puzzle.cost_of_runs(&runs);
        Progress::Found(runs, cost)
    }
}
