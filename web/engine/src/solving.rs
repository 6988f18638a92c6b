//! Answers and levels.

use std::cell::RefCell;
use std::time::Duration;

use douse::{Board, Control, Entry, Puzzle, Report, Solver, Solvers, study};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::wording::{Result, as_control};

/// A quarter of a frame.
const GLANCE: Duration = Duration::from_millis(4);
/// As the command has it.
const SEARCH: Duration = Duration::from_secs(60);
const LEVEL: Duration = Duration::from_secs(15);

thread_local! {
    static SOLVERS: RefCell<Solvers> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    /// The worker's own `postMessage`. A busy worker reads no messages, so the page can only stop
    /// it by force, and must already hold the best answer then.
    #[wasm_bindgen(js_name = postMessage)]
    fn post_progress(answer: &str);
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    status: &'static str,
    count: u64,
    lower_bound: u64,
    /// Signed, for each slot. Empty if there is no solution.
    presses: Vec<i16>,
    /// A weight for each place. Empty if there is no witness.
    witness: Vec<u8>,
    reason: Option<String>,
}

impl Answer {
    fn found(puzzle: &Puzzle, presses: &Board, lower_bound: u64) -> Self {
        Self {
            status: "bound",
            count: puzzle.moves(presses),
            lower_bound,
            presses: presses.iter().map(|amount| puzzle.signed(amount)).collect(),
            ..Self::default()
        }
    }

    fn post(&self) {
        post_progress(&serde_json::to_string(self).expect("an answer is plain data"));
    }
}

fn solver(puzzle: &Puzzle) -> douse::Result<Solver> {
    SOLVERS.with_borrow_mut(|solvers| solvers.get(puzzle).cloned())
}

fn solve(puzzle: &Puzzle, board: Board, control: &Control) -> Result<Answer> {
    let answer = solver(puzzle)?.solve_with(&board, control)?;
    let mut told = answer.solution().map_or_else(Answer::default, |solution| {
        Answer::found(puzzle, &solution.presses(), solution.lower_bound())
    });
    told.status = answer.count().status();
    if let douse::Answer::Unsolvable(witness) = &answer {
        let entry = Entry::new(puzzle.clone(), board);
        told.witness = witness.weights().map_or_else(Vec::new, |weights| weights.to_vec());
        told.reason = Report::new(&entry, &answer)?.spelled(as_control).reason();
    }
    Ok(told)
}

/// The best answer that can be had at once.
pub fn glance(puzzle: &Puzzle, board: Board) -> Result<Answer> {
    solve(puzzle, board, &Control::new().time_limit(GLANCE))
}

/// The full search, for a worker. It posts its best answer as it goes.
pub fn search(puzzle: &Puzzle, board: Board) -> Result<Answer> {
    let first = glance(puzzle, board.clone())?;
    if first.status != "bound" {
        return Ok(first);
    }
    first.post();
    let own = puzzle.clone();
    let control =
        Control::new().time_limit(SEARCH).on_progress_with_presses(move |progress, presses| {
            Answer::found(&own, &presses(), progress.lower_bound).post()
        });
    solve(puzzle, board, &control)
}

/// A board whose proved minimum is `par`.
pub fn level(puzzle: &Puzzle, par: u64, seed: u64) -> Result<Vec<u8>> {
    let control = Control::new().time_limit(LEVEL);
    let mut levels = study::levels(&solver(puzzle)?, par..=par, 1, seed, &control)?;
    Ok(levels.next().expect("one level was asked for")?.board.to_vec())
}
