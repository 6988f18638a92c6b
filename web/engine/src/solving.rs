//! The page's answers and levels.

use std::cell::Cell;
use std::time::Duration;

use douse::{Board, Control, Entry, Puzzle, Report, Solver, Solvers, study};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::errors::{Result, as_control};
use crate::flags::Flags;

/// A quarter of a frame.
const GLANCE: Duration = Duration::from_millis(4);
/// As the command has it.
const SEARCH: Duration = Duration::from_secs(60);
const LEVEL: Duration = Duration::from_secs(15);

#[wasm_bindgen]
extern "C" {
    /// The worker's own `postMessage`. A busy worker reads no messages, so the page can only stop
    /// it by force, and must already hold the best answer then.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_progress(answer: &str);
}

#[derive(Deserialize)]
pub struct Question {
    settings: Flags,
    board: Vec<u8>,
    closest: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    status: &'static str,
    count: u64,
    /// Without costs, it is the count.
    cost: u64,
    lower_bound: u64,
    /// Signed, for each slot. Empty if there is no solution.
    presses: Vec<i16>,
    /// The places that a closest board leaves off their target.
    wrong: Vec<usize>,
    /// A weight for each place. Empty if there is no witness.
    witness: Vec<u8>,
    reason: Option<String>,
}

impl Answer {
    fn found(puzzle: &Puzzle, presses: &Board, lower_bound: u64) -> Self {
        Self {
            status: "bound",
            count: puzzle.moves(presses),
            cost: puzzle.cost(presses),
            lower_bound,
            presses: presses.iter().map(|amount| puzzle.signed(amount)).collect(),
            ..Self::default()
        }
    }

    fn post(&self) {
        post_progress(&serde_json::to_string(self).expect("an answer is plain data"));
    }
}

/// A puzzle's solver, which is kept for the next call.
pub fn solver(puzzle: &Puzzle) -> douse::Result<Solver> {
    thread_local!(static KEPT: Cell<Solvers> = Cell::default());
    // They are taken out and not borrowed, since running out of memory would never end a borrow.
    let mut solvers = KEPT.take();
    let solver = solvers.get(puzzle).cloned();
    KEPT.set(solvers);
    solver
}

/// The places that some presses leave off their target.
fn left_wrong(Entry { puzzle, board, .. }: &Entry, presses: &Board) -> Vec<usize> {
    puzzle.apply(board, presses).map_or(Vec::new(), |end| puzzle.nearest_target(&end).1)
}

impl Question {
    fn solve(&self, control: &Control) -> Result<Answer> {
        let entry = Entry::new(self.settings.puzzle()?, self.board.clone().into());
        let solve = if self.closest { Solver::closest } else { Solver::solve_with };
        let answer = solve(&solver(&entry.puzzle)?, &entry.board, control)?;
        let mut told = Answer::default();
        if let Some(solution) = answer.solution() {
            told = Answer::found(&entry.puzzle, &solution.presses(), solution.lower_bound());
            if self.closest {
                told.wrong = left_wrong(&entry, &solution.presses());
            }
        }
        if let douse::Answer::Unsolvable(witness) = &answer {
            told.witness = witness.weights().map_or_else(Vec::new, |weights| weights.to_vec());
            told.reason = Report::new(&entry, &answer)?.spelled(as_control).reason();
        }
        Ok(Answer { status: answer.count().status(), ..told })
    }

    /// The best answer that can be had at once.
    pub fn glance(&self) -> Result<Answer> {
        self.solve(&Control::new().time_limit(GLANCE))
    }

    /// The full search, for a worker. It posts its best answer as it goes.
    pub fn search(&self) -> Result<Answer> {
        let first = self.glance()?;
        if first.status != "bound" {
            return Ok(first);
        }
        first.post();
        let entry = Entry::new(self.settings.puzzle()?, self.board.clone().into());
        let control = Control::new().time_limit(SEARCH);
        self.solve(&control.on_progress_with_presses(move |progress, presses| {
            let presses = presses();
            let wrong = progress.left.map_or(Vec::new(), |_| left_wrong(&entry, &presses));
            Answer { wrong, ..Answer::found(&entry.puzzle, &presses, progress.lower_bound) }.post()
        }))
    }
}

/// A board whose proved minimum is `par`.
pub fn level(puzzle: &Puzzle, par: u64, seed: u64) -> Result<Vec<u8>> {
    let control = Control::new().time_limit(LEVEL);
    let mut levels = study::levels(&solver(puzzle)?, par..=par, 1, seed, &control)?;
    Ok(levels.next().expect("one level was asked for")?.board.to_vec())
}
