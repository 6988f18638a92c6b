//! The reference solver. It works a cell at a time, imports only the model, and shares no logic
//! with the fast engines, which are all tested against it. Read this file first.

use std::collections::{BTreeMap, HashSet};

use crate::model::{Bounds, Clock, Watch, fail};
use crate::{Board, Puzzle, Result, Run};

/// The most candidates that a search may be expected to try, as a power of two.
const MAX_CANDIDATES_LOG2: f64 = 32.0;
/// The search recurses once a button.
const MAX_BUTTONS: usize = 4096;

/// The best presses found.
pub(crate) struct Outcome {
    pub(crate) presses: Vec<u8>,
    pub(crate) cost: u64,
    /// The value that they take every cell to, if the target is uniform.
    pub(crate) target: Option<u8>,
    /// Whether every candidate was tried.
    pub(crate) complete: bool,
}

pub(crate) struct Naive {
    puzzle: Puzzle,
    buttons: Vec<Button>,
    /// Cells that count, and that no button reaches.
    fixed: Vec<usize>,
    /// Whether the buttons turned out to be those of Lights Out.
    is_lights_out: bool,
}

struct Button {
    slot: usize,
    /// What each number of presses costs.
    costs: Vec<u64>,
    /// Each cell that a press turns, and by how much.
    reaches: Vec<(usize, u8)>,
    /// The cells that count, and that no later button reaches.
    settles: Vec<usize>,
}

impl Naive {
    pub(crate) fn new(puzzle: &Puzzle) -> Result<Self> {
        if puzzle.slots().max(puzzle.places()) > MAX_BUTTONS {
            fail!(Unsupported, "the naive engine takes at most {MAX_BUTTONS} buttons and cells");
        }
        // The cells that count, and that no button so far reaches.
        let mut open: Vec<bool> = (0..puzzle.places()).map(|place| puzzle.counts(place)).collect();
        let mut buttons = Vec::new();
        for slot in puzzle.button_slots().rev() {
            let reaches = puzzle.reached(slot);
            let cells = reaches.iter().map(|&(cell, _)| cell);
            let settles = cells.filter(|&cell| std::mem::take(&mut open[cell])).collect();
            let each = puzzle.costs().map_or(1, |costs| u64::from(costs[slot]));
            let costs = (0..puzzle.modulus())
                .map(|times| each * u64::from(puzzle.moves_for(times)))
                .collect();
            buttons.push(Button { slot, costs, reaches, settles });
        }
        buttons.reverse();

        let fixed = (0..open.len()).filter(|&cell| open[cell]).collect();
        let is_lights_out = is_lights_out(puzzle, &buttons);
        let naive = Self { puzzle: puzzle.clone(), buttons, fixed, is_lights_out };
        check_candidates(naive.candidates_log2())?;
        Ok(naive)
    }

    /// A button that settles no cell has to be tried every way.
    pub(crate) fn candidates_log2(&self) -> f64 {
        let free = self.buttons.iter().filter(|button| button.settles.is_empty()).count();
        free as f64 * f64::from(self.puzzle.modulus()).log2()
    }

    /// The same at worst: a button that turns the cells it settles by zero divisors leaves a choice.
    #[cfg(feature = "oracles")]
    pub(crate) fn most_candidates_log2(&self) -> f64 {
        let choices = |button: &Button| {
            let settled = button.reaches.iter().filter(|(cell, _)| button.settles.contains(cell));
            settled
                .fold(self.puzzle.modulus(), |common, &(_, steps)| num_integer::gcd(common, steps))
        };
        self.buttons.iter().map(|button| f64::from(choices(button)).log2()).sum()
    }

    /// The fewest cells that must stay wrong, and the fewest presses that leave no more.
    pub(crate) fn closest(&self, board: &Board, watch: &Watch<Board>) -> Result<(u64, Outcome)> {
        let modulus = f64::from(self.puzzle.modulus());
        let every_way_log2 = self.buttons.len() as f64 * modulus.log2();
        let wrong_cell_log2 = (self.puzzle.cells() as f64 * (modulus - 1.0)).log2();
        let mut left = 0;
        loop {
            let candidates_log2 = self.candidates_log2() + left as f64 * wrong_cell_log2;
            check_candidates(candidates_log2.min(every_way_log2))?;
            if let Some(outcome) = self.solve(board, left, watch)? {
                return Ok((left, outcome));
            }
            left += 1;
        }
    }

    /// The fewest presses that take `board` to the target, but for at most `spare` cells, if any do.
    pub(crate) fn solve(
        &self,
        board: &Board,
        spare: u64,
        watch: &Watch<Board>,
    ) -> Result<Option<Outcome>> {
        let mut search = Search {
            modulus: self.puzzle.modulus(),
            cells: board.to_vec(),
            aim: Vec::new(),
            target: None,
            presses: vec![0; self.puzzle.slots()],
            best: None,
            fewest: u64::MAX,
            steps: 0,
            stopped: false,
            watch,
        };
        for (target, aim) in self.puzzle.aims() {
            search.target = target;
            search.aim = aim.to_vec();
            if self.is_lights_out && spare == 0 {
                search.chase_every_first_row(self.puzzle.rows().len(), self.puzzle.columns());
            } else if let Some(spare) = search.settle(&self.fixed, spare) {
                search.backtrack(&self.buttons, 0, spare);
            }
        }
        let complete = !search.stopped;
        if search.best.is_none() && !complete {
            fail!(Stopped, "the naive engine was stopped before it found a solution");
        }
        let cost = search.fewest;
        Ok(search.best.map(|(presses, target)| Outcome { presses, cost, target, complete }))
    }
}

fn check_candidates(log2: f64) -> Result<()> {
    if log2 > MAX_CANDIDATES_LOG2 {
        fail!(
            Unsupported,
            "the naive engine would try about 2^{log2:.0} candidates, past its limit of \
             2^{MAX_CANDIDATES_LOG2}; use ⟨engine=auto⟩"
        );
    }
    Ok(())
}

/// Whether every cell of a rectangle has a button that flips it and its four neighbours, at no
/// cost of its own.
fn is_lights_out(puzzle: &Puzzle, buttons: &[Button]) -> bool {
    let (rows, cols) = (puzzle.rows().len(), puzzle.columns());
    let is_plus = |button: &Button| {
        let (row, col) = (button.slot / cols, button.slot % cols);
        let near = |&cell: &usize| row.abs_diff(cell / cols) + col.abs_diff(cell % cols) <= 1;
        let around = button.slot.saturating_sub(cols)..(button.slot + cols + 1).min(rows * cols);
        around.filter(near).map(|cell| (cell, 1)).eq(button.reaches.iter().copied())
    };
    let has_every_button = buttons.len() == rows * cols && puzzle.places() == rows * cols;
    let all_count = (0..puzzle.places()).all(|place| puzzle.counts(place));
    puzzle.modulus() == 2
        && puzzle.costs().is_none()
        && rows > 1
        && all_count
        && has_every_button
        && buttons.iter().all(is_plus)
}

struct Search<'a> {
    modulus: u8,
    cells: Vec<u8>,
    aim: Vec<u8>,
    /// The aim's value, if the target is uniform.
    target: Option<u8>,
    presses: Vec<u8>,
    /// The best presses so far with their target, and their count.
    best: Option<(Vec<u8>, Option<u8>)>,
    fewest: u64,
    steps: u64,
    stopped: bool,
    watch: &'a Watch<'a, Board>,
}

impl Search<'_> {
    fn keep(&mut self, count: u64) {
        self.fewest = count;
        self.best = Some((self.presses.clone(), self.target));
    }

    /// Counts a step, and looks at the watch after `every` of them.
    fn step(&mut self, every: u64) {
        self.steps += 1;
        if self.steps.is_multiple_of(every) {
            if let Some((presses, _)) = &self.best {
                self.watch.report(Bounds::at_most(self.fewest), &|| presses[..].into());
            }
            self.stopped |= self.watch.clock.stopped();
        }
    }

    /// Lights Out. Once the first row's presses are chosen, a light that is still on can only be put
    /// out from the cell below it, so try every first row and see whether the last row ends dark.
    fn chase_every_first_row(&mut self, rows: usize, cols: usize) {
        let wrong: Vec<bool> = self.cells.iter().zip(&self.aim).map(|(a, b)| a != b).collect();
        let mut lit = wrong.clone();
        let mut presses = vec![0; rows * cols];
        for first_row in 0..1u64 << cols {
            self.step(4096);
            if self.stopped {
                return;
            }
            lit.copy_from_slice(&wrong);
            let mut count = 0;
            for row in 0..rows {
                for col in 0..cols {
                    let cell = row * cols + col;
                    let press = if row == 0 { first_row >> col & 1 == 1 } else { lit[cell - cols] };
                    presses[cell] = u8::from(press);
                    if press {
                        count += 1;
                        lit[cell] ^= true;
                        if row > 0 {
                            lit[cell - cols] ^= true;
                        }
                        if row + 1 < rows {
                            lit[cell + cols] ^= true;
                        }
                        if col > 0 {
                            lit[cell - 1] ^= true;
                        }
                        if col + 1 < cols {
                            lit[cell + 1] ^= true;
                        }
                    }
                }
            }
            if count < self.fewest && !lit[(rows - 1) * cols..].contains(&true) {
                self.presses.clone_from(&presses);
                self.keep(count);
            }
        }
    }

    /// How many cells are still spare after the wrong ones among these, unless those are too many.
    fn settle(&self, cells: &[usize], spare: u64) -> Option<u64> {
        let is_wrong = |cell: usize| self.cells[cell] != self.aim[cell];
        cells.iter().try_fold(spare, |spare, &cell| spare.checked_sub(is_wrong(cell).into()))
    }

    /// Any puzzle. Press each button 0, 1, 2, … times in turn, and back up as soon as more than `spare`
    /// cells that no later button reaches are wrong, or the presses cost no less than the best so far.
    fn backtrack(&mut self, buttons: &[Button], count: u64, spare: u64) {
        let Some((button, later)) = buttons.split_first() else { return self.keep(count) };
        self.step(1 << 16);
        // A full turn of presses leaves the cells as they were.
        for times in 0..self.modulus {
            let count = count + button.costs[usize::from(times)];
            if !self.stopped
                && count < self.fewest
                && let Some(spare) = self.settle(&button.settles, spare)
            {
                self.presses[button.slot] = times;
                self.backtrack(later, count, spare);
            }
            let (cells, modulus) = (&mut self.cells[..], u16::from(self.modulus));
            for &(cell, steps) in &button.reaches {
                let next = u16::from(cells[cell]) + u16::from(steps);
                // Below the modulus, the difference wraps round to something larger.
                cells[cell] = next.min(next.wrapping_sub(modulus)) as u8;
            }
        }
    }
}

/// A puzzle with end stops, where order matters: Dijkstra's algorithm, trying every run from every board. Returns
/// the cheapest runs, the fewest of those, and their cost.
pub(crate) fn solve_in_order(
    puzzle: &Puzzle,
    board: &Board,
    clock: &Clock,
) -> Result<Option<(Vec<Run>, u64)>> {
    const MAX_BOARDS_LOG2: f64 = 20.0;
    if puzzle.cells() as f64 * f64::from(puzzle.modulus()).log2() > MAX_BOARDS_LOG2 {
        fail!(
            Unsupported,
            "with ⟨stops⟩, the naive engine takes up to 2^{MAX_BOARDS_LOG2} boards; use ⟨engine=auto⟩"
        );
    }
    // A way to each board, in the order of its cost and then of its number of runs.
    let mut queue = BTreeMap::from([((0, 0, board.to_vec()), Vec::new())]);
    let mut done = HashSet::new();
    while let Some(((cost, _, cells), runs)) = queue.pop_first() {
        let board = Board::from(cells);
        if puzzle.is_solved(&board) {
            return Ok(Some((runs, cost)));
        }
        if !done.insert(board.clone()) {
            continue;
        }
        if clock.stopped() {
            return Err(Clock::stopped_early());
        }
        for (slot, sign) in puzzle.button_slots().flat_map(|slot| [(slot, 1), (slot, -1)]) {
            for run in (1..puzzle.modulus()).map(|steps| (slot, sign * i32::from(steps))) {
                let Ok(next) = puzzle.replay(&board, &[run]) else { break };
                if !done.contains(&next) {
                    let key = (cost + puzzle.cost_of_run(run), runs.len() + 1, next.to_vec());
                    queue.entry(key).or_insert_with(|| [&runs[..], &[run]].concat());
                }
            }
        }
    }
    Ok(None)
}
