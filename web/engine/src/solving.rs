//! Solves the page's boards and makes its levels.
//!
//! The page first tries a very short search on its main thread. If that proves nothing, a worker runs
//! the full search, and posts each improvement as it finds it.

use std::cell::Cell;
use std::time::Duration;

use douse::{Board, Control, Entry, ErrorKind, Puzzle, Report, Run, Solver, Solvers, study};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::errors::{Result, as_control};
use crate::flags::Flags;

/// The time for a search on the main thread: a quarter of a frame at 60 Hz.
const QUICK_LIMIT: Duration = Duration::from_millis(4);
/// The time for a search in a worker, which is the command's default.
const SEARCH_LIMIT: Duration = Duration::from_secs(60);
/// A search with stops reports no moves as it goes, so a worker first runs one for this long.
const FIRST_LIMIT_WITH_STOPS: Duration = Duration::from_secs(2);
/// A lock with more boards than this is not tried on the main thread, since its table takes long to set up.
const MAX_QUICK_LOCK_BOARDS: f64 = 1e6;
/// The time for making a level.
const LEVEL_LIMIT: Duration = Duration::from_secs(15);

const NO_BUTTONS: &str = "There are no buttons, so nothing can change. A stamp has one only where all of it fits on the board.";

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
    presses: Vec<i64>,
    /// With stops, the solution in order.
    moves: Vec<Run>,
    /// The places that a closest board leaves off their target.
    wrong: Vec<usize>,
    /// A weight for each place. Empty if there is no witness.
    witness: Vec<u8>,
    /// Why there is no solution, or why there is no proof.
    reason: Option<String>,
    /// Whether a longer search could improve it.
    #[serde(skip)]
    is_open: bool,
}

impl Answer {
    /// An answer with these presses, which are not proved least.
    fn unproved(puzzle: &Puzzle, presses: &Board, lower_bound: u64) -> Self {
        Self {
            status: "bound",
            count: puzzle.moves(presses),
            cost: puzzle.cost(presses),
            lower_bound,
            presses: presses.iter().map(|amount| puzzle.signed(amount).into()).collect(),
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
    fn solve(&self, puzzle: &Puzzle, control: &Control) -> douse::Result<Answer> {
        let entry = Entry::new(puzzle.clone(), self.board.clone().into());
        let solve = if self.closest { Solver::closest } else { Solver::solve_with };
        let answer = solve(&solver(&entry.puzzle)?, &entry.board, control)?;
        let mut reply = Answer::default();
        if let Some(solution) = answer.solution() {
            reply = Answer::unproved(&entry.puzzle, &solution.presses(), solution.lower_bound());
            reply.is_open = answer.count().is_bound();
            if self.closest {
                reply.wrong = left_wrong(&entry, &solution.presses());
            }
            if let Some((moves, presses)) = solution.moves().zip(solution.net_presses()) {
                let (count, cost, is_open) =
                    (solution.count(), solution.cost(), !solution.has_fewest_runs());
                reply = Answer { count, cost, presses, moves: moves.to_vec(), is_open, ..reply };
            }
        }
        if let douse::Answer::Unsolvable(witness) = &answer {
            if entry.puzzle.buttons() == 0 {
                reply.reason = Some(NO_BUTTONS.into());
            } else {
                reply.witness = witness.weights().map_or_else(Vec::new, |weights| weights.to_vec());
                reply.reason = Report::new(&entry, &answer)?.spelled(as_control).reason();
            }
        }
        Ok(Answer { status: answer.count().status(), ..reply })
    }

    /// The best answer that a short search finds, unless it finds none or leaves only the order of its moves open.
    fn short_search(&self, puzzle: &Puzzle, limit: Duration) -> Result<Option<Answer>> {
        match self.solve(puzzle, &Control::new().time_limit(limit)) {
            Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
            answer => {
                Ok(Some(answer?).filter(|answer| !answer.is_open || answer.status == "bound"))
            }
        }
    }

    /// The best answer that a few milliseconds can find, if any.
    pub fn quick_search(&self) -> Result<Option<Answer>> {
        let puzzle = self.settings.puzzle()?;
        if puzzle.has_stops()
            && f64::from(puzzle.modulus()).powf(puzzle.cells() as f64) > MAX_QUICK_LOCK_BOARDS
        {
            return Ok(None);
        }
        self.short_search(&puzzle, QUICK_LIMIT)
    }

    /// The full search, for a worker. It posts its best answer as it goes.
    pub fn search(&self) -> Result<Answer> {
        let puzzle = self.settings.puzzle()?;
        match self.short_search(
            &puzzle,
            if puzzle.has_stops() { FIRST_LIMIT_WITH_STOPS } else { QUICK_LIMIT },
        )? {
            Some(first) if first.is_open => first.post(),
            Some(first) => return Ok(first),
            None => {}
        }
        let entry = Entry::new(puzzle.clone(), self.board.clone().into());
        let mut control = Control::new().time_limit(SEARCH_LIMIT);
        if !puzzle.has_stops() {
            control = control.on_progress_with_presses(move |progress, presses| {
                let presses = presses();
                let wrong = progress.left.map_or(Vec::new(), |_| left_wrong(&entry, &presses));
                Answer { wrong, ..Answer::unproved(&entry.puzzle, &presses, progress.lower_bound) }
                    .post()
            });
        }
        let mut answer = self.solve(&puzzle, &control)?;
        if answer.is_open {
            let open = if answer.status == "bound" { "the best" } else { "in the fewest steps" };
            answer.reason = Some(format!(
                "This page searches for up to {} seconds, and that did not prove this answer {open}. The douse \
                 command is quicker, and can search for longer: use “Copy command”.",
                SEARCH_LIMIT.as_secs()
            ));
        }
        Ok(answer)
    }
}

/// A board whose proved minimum is `par`.
pub fn level(puzzle: &Puzzle, par: u64, seed: u64) -> Result<Vec<u8>> {
    let control = Control::new().time_limit(LEVEL_LIMIT);
    let mut levels = study::levels(&solver(puzzle)?, par..=par, 1, seed, &control)?;
    Ok(levels.next().expect("one level was asked for")?.board.to_vec())
}
