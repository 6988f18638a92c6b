//! Solves the page's boards and makes its levels.
//!
//! The page first tries a very short search on its main thread. If that proves nothing, a worker runs
//! the full search, and posts each improvement as it finds it.

use std::cell::Cell;
use std::time::Duration;

use douse::{Board, Control, Entry, Puzzle, Report, Solver, Solvers, study};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::errors::{Result, as_control};
use crate::flags::Flags;

/// The time for a search on the main thread: a quarter of a frame at 60 Hz.
const QUICK_LIMIT: Duration = Duration::from_millis(4);
/// The time for a search in a worker, which is the command's default.
const SEARCH_LIMIT: Duration = Duration::from_secs(60);
/// The time for making a level.
const LEVEL_LIMIT: Duration = Duration::from_secs(15);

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
    /// The amount for each slot, negative for a turn backwards. Empty if there is no solution.
    presses: Vec<i16>,
    /// The places that a closest board leaves off their target.
    wrong: Vec<usize>,
    /// A weight for each place. Empty if there is no witness.
    witness: Vec<u8>,
    reason: Option<String>,
}

impl Answer {
    /// An answer with these presses, which are not proved least.
    fn unproved(puzzle: &Puzzle, presses: &Board, lower_bound: u64) -> Self {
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

/// Returns the puzzle's solver from a cache, and prepares it if it is not there.
pub fn solver(puzzle: &Puzzle) -> douse::Result<Solver> {
    thread_local!(static CACHE: Cell<Solvers> = Cell::default());
    // The cache is moved out and back. Running out of memory traps without unwinding, which would
    // leave a `RefCell` borrowed for ever.
    let mut solvers = CACHE.take();
    let solver = solvers.get(puzzle).cloned();
    CACHE.set(solvers);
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
        let mut reply = Answer::default();
        if let Some(solution) = answer.solution() {
            reply = Answer::unproved(&entry.puzzle, &solution.presses(), solution.lower_bound());
            if self.closest {
                reply.wrong = left_wrong(&entry, &solution.presses());
            }
        }
        if let douse::Answer::Unsolvable(witness) = &answer {
            reply.witness = witness.weights().map_or_else(Vec::new, |weights| weights.to_vec());
            reply.reason = Report::new(&entry, &answer)?.spelled(as_control).reason();
        }
        Ok(Answer { status: answer.count().status(), ..reply })
    }

    /// The best answer that a few milliseconds can find.
    pub fn quick_search(&self) -> Result<Answer> {
        self.solve(&Control::new().time_limit(QUICK_LIMIT))
    }

    /// The full search, for a worker. It posts its best answer as it goes.
    pub fn search(&self) -> Result<Answer> {
        let first = self.quick_search()?;
        if first.status != "bound" {
            return Ok(first);
        }
        first.post();
        let entry = Entry::new(self.settings.puzzle()?, self.board.clone().into());
        let control = Control::new().time_limit(SEARCH_LIMIT);
        self.solve(&control.on_progress_with_presses(move |progress, presses| {
            let presses = presses();
            let wrong = progress.left.map_or(Vec::new(), |_| left_wrong(&entry, &presses));
            Answer { wrong, ..Answer::unproved(&entry.puzzle, &presses, progress.lower_bound) }
                .post()
        }))
    }
}

/// A board whose proved minimum is `par`.
pub fn level(puzzle: &Puzzle, par: u64, seed: u64) -> Result<Vec<u8>> {
    let control = Control::new().time_limit(LEVEL_LIMIT);
    let mut levels = study::levels(&solver(puzzle)?, par..=par, 1, seed, &control)?;
    Ok(levels.next().expect("one level was asked for")?.board.to_vec())
}
