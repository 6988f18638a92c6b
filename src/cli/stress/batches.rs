//! Many boards for each run of a program, or for each call of a library.

use std::iter::Peekable;
use std::thread::Builder;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::driver::{Ending, Hunt};
use super::failure::Failure;
use crate::cli::inputs::{Boards, Draws};
use crate::cli::subject::Trial;
use crate::study::Random;
use crate::{Control, Solver};

/// The boards that are run however long they take.
const FEWEST_BOARDS: u64 = 32;
/// The most boards of a run, and the most cells.
const MOST_BOARDS: usize = 1 << 18;
const MOST_CELLS: usize = 1 << 24;
/// Runs grow until one takes about this long, or a quarter of its limit.
const LONGEST_RUN: Duration = Duration::from_millis(500);

/// One less than each vector width, that width, and one more: 1, 2, 3, 4, 5, 7, 8, 9, 15 and so on to 4,097.
fn straddling() -> Vec<usize> {
    let widths = (2..=12).map(|bits| 1 << bits);
    [1, 2].into_iter().chain(widths.flat_map(|width| [width - 1, width, width + 1])).collect()
}

/// The boards of a run, unless one was not proved in time; and the lengths of its calls.
type Planned = (Option<Boards>, Vec<usize>);

/// Makes one run after another.
struct Runs<'a, L: Iterator> {
    solver: &'a Solver,
    control: &'a Control,
    draws: Draws,
    lengths: Peekable<L>,
    /// The most boards of the next run, and of all that are to come.
    room: usize,
    left: u64,
}

impl<L: Iterator<Item = usize>> Runs<'_, L> {
    fn plan(&mut self, is_one_call: bool) -> Result<Planned> {
        let room = self.left.min(self.room as u64) as usize;
        let mut count = self.lengths.next().unwrap_or(1).min(room);
        let mut calls = vec![count];
        while let Some(len) = self.lengths.next_if(|len| !is_one_call && count + len <= room) {
            calls.push(len);
            count += len;
        }
        self.left -= count as u64;
        Ok((Boards::solved(self.solver, self.control, self.draws.take(count))?, calls))
    }
}

impl Hunt<'_> {
    /// The edge cases and every par, and then random boards.
    pub fn in_bulk(&mut self, solver: &Solver) -> Result<Ending> {
        let (draws, highest_par) = self.inputs.draws(self.seed)?;
        self.coverage.highest_par = highest_par;
        self.coverage.add_size(solver.puzzle());

        let (straddling, mut random) = (straddling(), Random::new(self.seed));
        let later = |_| match random.below(4) {
            0 => straddling[random.below(straddling.len())],
            _ => 1 + random.below(300),
        };
        let lengths = straddling.iter().copied().chain((0..).map(later)).peekable();
        let (control, left) = (&self.inputs.control, self.cases.unwrap_or(u64::MAX));
        let mut runs = Runs { solver, control, draws, lengths, room: 4, left };
        let most = MOST_BOARDS.min(MOST_CELLS / solver.puzzle().places());
        let longest = match self.subject.runner.limit {
            Duration::ZERO => LONGEST_RUN,
            limit => LONGEST_RUN.min(limit / 4),
        };

        let (start, mut passed, mut ahead) = (Instant::now(), 0, None);
        for number in 0.. {
            let time = if runs.draws.is_past_opening() { self.duration } else { self.patience() };
            if Some(passed) == self.cases || passed >= FEWEST_BOARDS && start.elapsed() >= time {
                break;
            }
            // A program sees only the length of its whole input, so its first runs have one length each.
            let is_one_call = !self.subject.is_library
                && number < straddling.len()
                && start.elapsed() < self.duration / 6;
            let began = Instant::now();
            let (Some(boards), mut calls) =
                ahead.take().map_or_else(|| runs.plan(is_one_call), Ok)?
            else {
                return Ok(Ending::Unproved(format!("a case after the first {passed}")));
            };
            let count = boards.counts.len();
            if !self.subject.is_library {
                calls = vec![count];
            }
            // Once runs have stopped growing, the next is made meanwhile.
            let trial = std::thread::scope(|scope| {
                let (is_steady, runs) = (runs.room == most && !is_one_call, &mut runs);
                let next = is_steady
                    .then(move || Builder::new().spawn_scoped(scope, move || runs.plan(false)));
                let trial = self.subject.answer(&boards, &calls);
                ahead = next.and_then(|next| next.ok()?.join().ok()).transpose()?;
                trial
            })?;
            if trial.run.fault.is_some() {
                return Ok(Ending::Failed(failed_call(&boards, &calls, passed, trial).into()));
            }
            boards.counts.iter().for_each(|count| self.coverage.add_board(count.minimum()));
            calls.iter().for_each(|&len| self.coverage.add_length(len));
            passed += count as u64;
            // Starting the program takes part of that time, so one that was quick enough never gets fewer.
            let growth = longest.div_duration_f64(began.elapsed()).clamp(1.0, 8.0);
            runs.room = runs.room.max((count as f64 * growth) as usize).min(most);
        }
        Ok(Ending::Passed(passed))
    }
}

/// The call of a run that went wrong: the first whose answers are not all there and right.
fn failed_call(boards: &Boards, calls: &[usize], passed: u64, mut trial: Trial) -> Failure {
    let wrong = trial.run.first_difference(&trial.expected).map_or(usize::MAX, |(right, _)| right);
    let wrong = wrong.min(boards.counts.len() - 1);
    let (mut first, mut count) = (0, 0);
    for &len in calls {
        if first + count <= wrong {
            (first, count) = (first + count, len);
        }
    }
    if calls.len() > 1 {
        let of_call = |text: &str| text.split_inclusive('\n').skip(first).take(count).collect();
        (trial.expected, trial.run.output) = (of_call(&trial.expected), of_call(&trial.run.output));
    }
    let name = format!("case {}", passed + wrong as u64 + 1);
    let flags = format!("--cases {}", passed + (first + count) as u64);
    Failure::new(name, flags, boards.input(first, count), trial)
}
