//! The reference solver. It works a cell at a time, imports only the model, and shares no logic
//! with the fast engines, which are all tested against it. Read this file first.

use crate::model::{Watch, fail};
use crate::{Board, Puzzle, Result};

/// The most candidates that a search may be expected to try, as a power of two.
const MAX_CANDIDATES_LOG2: f64 = 32.0;
/// The search recurses once a button.
const MAX_BUTTONS: usize = 4096;

/// The best presses found, and whether every candidate was tried.
pub(crate) struct Outcome {
    pub(crate) best: Option<Vec<u8>>,
    pub(crate) complete: bool,
}

pub(crate) struct Naive {
    puzzle: Puzzle,
    buttons: Vec<Button>,
    /// Cells that no button reaches.
    fixed: Vec<usize>,
}

struct Button {
    slot: usize,
    reaches: Vec<usize>,
    /// The cells that no later button reaches.
    settles: Vec<usize>,
}

impl Naive {
    pub(crate) fn new(puzzle: &Puzzle) -> Result<Self> {
        if puzzle.slots().max(puzzle.places()) > MAX_BUTTONS {
            fail!(Unsupported, "the naive engine takes at most {MAX_BUTTONS} buttons and cells");
        }
        let mut open = vec![true; puzzle.places()];
        let mut buttons = Vec::new();
        for slot in (0..puzzle.slots()).rev().filter(|&slot| puzzle.has_button(slot)) {
            let mut reaches = Vec::new();
            puzzle.for_each_reached(slot, |cell, _| reaches.push(cell));
            let settles =
                reaches.iter().copied().filter(|&c| std::mem::take(&mut open[c])).collect();
            buttons.push(Button { slot, reaches, settles });
        }
        buttons.reverse();

        let fixed = (0..open.len()).filter(|&cell| open[cell]).collect();
        let naive = Self { puzzle: puzzle.clone(), buttons, fixed };
        if naive.candidates_log2() > MAX_CANDIDATES_LOG2 {
            fail!(
                Unsupported,
                "the naive engine would try about 2^{:.0} candidates, past its limit of \
                 2^{MAX_CANDIDATES_LOG2}; use ⟨engine=auto⟩",
                naive.candidates_log2()
            );
        }
        Ok(naive)
    }

    /// A button that settles no cell has to be tried every way.
    pub(crate) fn candidates_log2(&self) -> f64 {
        let free = self.buttons.iter().filter(|button| button.settles.is_empty()).count();
        free as f64 * f64::from(self.puzzle.modulus()).log2()
    }

    /// The fewest presses that turn `board` into `aim`.
    pub(crate) fn solve(&self, board: &Board, aim: &Board, watch: &Watch) -> Outcome {
        let (cells, aim) = (board.to_vec(), aim.to_vec());
        if let Some((rows, cols)) = self.puzzle.plain_lights(false).filter(|&(rows, _)| rows > 1) {
            let wrong: Vec<bool> = cells.iter().zip(&aim).map(|(cell, aim)| cell != aim).collect();
            return chase_every_first_row(rows, cols, &wrong, watch);
        }
        let mut search = Backtrack {
            modulus: self.puzzle.modulus(),
            presses: vec![0; self.puzzle.slots()],
            outcome: Outcome { best: None, complete: true },
            fewest: usize::MAX,
            steps: 0,
            cells,
            aim,
            watch,
        };
        if search.settled(&self.fixed) {
            search.decide(&self.buttons, 0);
        }
        search.outcome
    }
}

/// Lights Out. Once the first row's presses are chosen, a light that is still on can only be put
/// out from the cell below it, so try every first row and see whether the last row ends dark.
fn chase_every_first_row(rows: usize, cols: usize, board: &[bool], watch: &Watch) -> Outcome {
    let mut outcome = Outcome { best: None, complete: true };
    let mut fewest = usize::MAX;
    let mut lit = board.to_vec();
    let mut presses = vec![0; rows * cols];
    for first_row in 0..1u64 << cols {
        if first_row % 4096 == 4095 && watch.stopped() {
            outcome.complete = false;
            break;
        }
        lit.copy_from_slice(board);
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
        if count < fewest && !lit[(rows - 1) * cols..].contains(&true) {
            fewest = count;
            outcome.best = Some(presses.clone());
        }
    }
    outcome
}

/// Any puzzle. Press each button 0, 1, 2, … times in turn, and back up as soon as a cell that no
/// later button reaches is wrong, or the presses are no fewer than the best so far.
struct Backtrack<'a> {
    modulus: u8,
    cells: Vec<u8>,
    aim: Vec<u8>,
    presses: Vec<u8>,
    outcome: Outcome,
    fewest: usize,
    steps: u64,
    watch: &'a Watch<'a>,
}

impl Backtrack<'_> {
    fn settled(&self, cells: &[usize]) -> bool {
        cells.iter().all(|&cell| self.cells[cell] == self.aim[cell])
    }

    fn decide(&mut self, buttons: &[Button], count: usize) {
        let Some((button, later)) = buttons.split_first() else {
            self.fewest = count;
            self.outcome.best = Some(self.presses.clone());
            return;
        };
        self.steps += 1;
        if self.steps.is_multiple_of(1 << 16) && self.watch.stopped() {
            self.outcome.complete = false;
        }
        // A full turn of presses leaves the cells as they were.
        for times in 0..self.modulus {
            let count = count + usize::from(times);
            if self.outcome.complete && count < self.fewest && self.settled(&button.settles) {
                self.presses[button.slot] = times;
                self.decide(later, count);
            }
            for &cell in &button.reaches {
                let next = self.cells[cell] + 1;
                self.cells[cell] = if next == self.modulus { 0 } else { next };
            }
        }
    }
}
