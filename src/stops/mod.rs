//! Locks: puzzles whose dials have [end stops](crate::PuzzleBuilder::stops).
//!
//! The order of the moves matters, so this is a shortest path problem. A node is a board, and an edge is a *run*:
//! some steps of one button in one direction. Paths are compared by cost, and then by their number of runs.
//! Read the files in this order:
//!
//! | file | idea |
//! |---|---|
//! | [`lock`] | A board is one integer, and a table says how far each button can go from it. |
//! | [`equations`] | Nothing wraps, so `A·x = b` holds over the integers. Often no `x` fits. |
//! | [`relaxation`] | The cheapest `x`, in any order, is a lower bound. Usually some order meets it. |
//! | [`search`] | A*, guided by that bound. |
//! | [`table`] | Where the bound is weak: the distance of every board, by sweeps in SIMD. |
//! | [`levels`] | Boards of a given par, drawn from that table. |

mod equations;
pub(crate) mod levels;
mod lock;
mod relaxation;
mod search;
mod table;

use self::equations::{Equations, Lattice};
use self::lock::Lock;
use self::relaxation::Relaxation;
use self::search::{Guide, Progress, Search};
use self::table::Table;
use crate::model::{Bounds, Clock, Obstacle, Proof, Run, Watch, fail};
use crate::simd::Cpu;
use crate::{Answer, Board, Puzzle, Result, Solution, Witness};

/// The most boards that the exact search keeps, which is about 500 MB. It gets half as many beside a large table.
const MAX_KEPT: usize = 7 << 20;
/// The most boards that the greedy search keeps.
const MAX_KEPT_BY_GREEDY: usize = 7 << 16;
/// The methods take turns of at most this many estimated nanoseconds. No clock decides which one finishes first.
const MAX_TURN: u64 = 1 << 21;

/// A lock, prepared.
pub(crate) struct Stops {
    cpu: Cpu,
    lock: Lock,
    equations: Equations,
    lattice: Lattice,
    relaxation: Relaxation,
}

impl Stops {
    pub(crate) fn new(cpu: Cpu, puzzle: &Puzzle) -> Result<Self> {
        let lock = Lock::new(puzzle)?;
        let equations = Equations::new(&lock);
        let lattice = Lattice::new(&equations);
        let relaxation = Relaxation::new(&lock, &equations, lattice.rank(&equations));
        Ok(Self { cpu, lock, equations, lattice, relaxation })
    }

    /// Whether whole numbers of turns might take a board to the target, if nothing hit a stop.
    fn may_fit(&self, board: u128) -> bool {
        let mut need = Vec::new();
        self.equations
            .need(&Vec::from_iter(self.lock.dials(board).map(|value| value as i64)), &mut need);
        self.lattice.contains(&self.equations, &need) != Some(false)
    }

    /// The answer for a board that is known to have no solution.
    pub(crate) fn unsolvable(&self, board: &Board) -> Answer {
        let start = self.lock.pack(board);
        let fits = self.may_fit(start) && self.guide(None).at(start).is_some();
        blocked_by(if fits { Obstacle::HitsAStop } else { Obstacle::NoWholeTurns })
    }

    fn guide<'a>(&'a self, table: Option<&'a Table<'a>>) -> Guide<'a> {
        Guide::new(&self.lock, &self.equations, &self.relaxation, table)
    }

    /// Three methods take turns. The exact search usually ends in its first. If not, a greedy search finds a
    /// solution to fall back on, and the table is filled in, after which the exact search starts again with it.
    /// If it `takes_any` solution, it ends at the first.
    pub(crate) fn solve(
        &self,
        board: &Board,
        takes_any: bool,
        watch: &Watch<Board>,
    ) -> Result<Answer> {
        let (lock, start) = (&self.lock, self.lock.pack(board));
        if !self.may_fit(start) {
            return Ok(blocked_by(Obstacle::NoWholeTurns));
        }
        let mut race = Race { stops: self, board, takes_any, watch, lower: 0, fallback: None };
        // A turn is a nanosecond for each board of the table, which takes several to fill in.
        let table_size = lock.boards().filter(|&boards| boards <= Table::MAX_BOARDS);
        let turn = table_size.map_or(MAX_TURN, |boards| (50_000 + boards).min(MAX_TURN));
        let capacity =
            if table_size > Some(Table::MAX_BOARDS / 4) { MAX_KEPT / 2 } else { MAX_KEPT };

        let mut exact = Some(Search::exact(self.guide(None), start, capacity));
        let (mut greedy, mut table) = (None, None);
        for round in 0.. {
            if let Some(answer) = race.advance(&mut exact, turn) {
                return Ok(answer);
            }
            if round == 0 {
                greedy = Some(Search::greedy(self.guide(None), start, MAX_KEPT_BY_GREEDY));
                table = table_size.map(|_| Table::new(self.cpu, lock));
            }
            if let Some(answer) = race.advance(&mut greedy, turn / 4) {
                return Ok(answer);
            }
            // The table gets little time until the search has taken two nanoseconds a board, and then most of it.
            let is_tables_turn = exact.is_none() || table_size < Some(round * turn / 2);
            if table.as_mut().is_some_and(|table| {
                table.advance(Some(start), if is_tables_turn { 4 * turn } else { turn / 8 })
            }) {
                break;
            }
            if race.is_stopped() || table.is_none() && exact.is_none() && greedy.is_none() {
                return race.give_up();
            }
        }
        drop((exact, greedy));
        race.finish_with(table.as_ref(), capacity)
    }

    /// The same answer, by way of the table however easy the board is.
    #[cfg(feature = "oracles")]
    pub(crate) fn solve_by_table(&self, board: &Board, watch: &Watch<Board>) -> Result<Answer> {
        let mut table = Table::new(self.cpu, &self.lock);
        table.advance(Some(self.lock.pack(board)), u64::MAX);
        Race { stops: self, board, takes_any: false, watch, lower: 0, fallback: None }
            .finish_with(Some(&table), MAX_KEPT)
    }
}

fn blocked_by(obstacle: Obstacle) -> Answer {
    Answer::Unsolvable(Witness(Proof::Obstacle(obstacle)))
}

/// What the searches of one board have found so far.
struct Race<'a> {
    stops: &'a Stops,
    board: &'a Board,
    takes_any: bool,
    watch: &'a Watch<'a, Board>,
    /// No solution costs less.
    lower: u64,
    /// The greedy search's solution, and its cost.
    fallback: Option<(Vec<Run>, u64)>,
}

impl Race<'_> {
    /// Searches anew, guided by a finished table.
    fn finish_with(mut self, table: Option<&Table>, capacity: usize) -> Result<Answer> {
        let (stops, start) = (self.stops, self.stops.lock.pack(self.board));
        let mut exact = Some(Search::exact(stops.guide(table), start, capacity));
        let mut greedy = Some(Search::greedy(stops.guide(table), start, MAX_KEPT_BY_GREEDY));
        loop {
            if let Some(answer) = self
                .advance(&mut exact, MAX_TURN)
                .or_else(|| self.advance(&mut greedy, MAX_TURN / 4))
            {
                return Ok(answer);
            }
            if self.is_stopped() || exact.is_none() && greedy.is_none() {
                return self.give_up();
            }
        }
    }

    /// Gives a search a turn, and drops it if it can do no more. Returns the answer, if that settles it.
    fn advance(&mut self, slot: &mut Option<Search>, nanoseconds: u64) -> Option<Answer> {
        let search = slot.as_mut()?;
        let progress = search.advance(nanoseconds);
        self.lower = self.lower.max(search.lower_bound());
        match progress {
            Progress::Searching => return None,
            Progress::Exhausted => return Some(self.stops.unsolvable(self.board)),
            Progress::Found(runs, cost) if search.is_exact() => {
                return Some(
                    Solution::in_order(&self.stops.lock.puzzle, runs, Bounds::exact(cost), true)
                        .into(),
                );
            }
            Progress::Found(runs, cost)
                if self.fallback.as_ref().is_none_or(|best| cost < best.1) =>
            {
                self.fallback = Some((runs, cost));
            }
            Progress::Found(..) | Progress::OutOfRoom => {}
        }
        *slot = None;
        None
    }

    fn fallback(&self) -> Option<Solution> {
        let (runs, best) = self.fallback.clone()?;
        Some(Solution::in_order(
            &self.stops.lock.puzzle,
            runs,
            Bounds { lower: self.lower, best },
            false,
        ))
    }

    fn is_stopped(&self) -> bool {
        match self.fallback() {
            Some(solution) => {
                self.takes_any || self.watch.poll(solution.bounds, &|| solution.presses())
            }
            None => self.watch.clock.stopped(),
        }
    }

    fn give_up(&self) -> Result<Answer> {
        match self.fallback() {
            Some(solution) => solution.bounds.checked().map(|_| solution.into()),
            None if self.watch.clock.stopped() => Err(Clock::stopped_early()),
            None => fail!(
                TooLarge,
                "with ⟨stops⟩, the search keeps up to {MAX_KEPT} boards, and it found no solution among them; \
                 any solution costs at least {}",
                self.lower
            ),
        }
    }
}
