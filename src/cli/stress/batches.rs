//! Feeds `stress --stream` and `stress --library` with many boards for each run, by the [schedule](super::schedule).

use std::iter::Peekable;
use std::thread::Builder;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::coverage::Coverage;
use super::failure::{Failure, Verdict};
use super::schedule;
use crate::cli::child::{Call, Placement};
use crate::cli::inputs::{BoardStream, Boards};
use crate::cli::program::Fault;
use crate::cli::subject::{Subject, Trial};
use crate::{Control, Solver};

/// The next run's boards are prepared while the subject works, if that will take less than this.
const MAX_PREFETCH_TIME: Duration = Duration::from_millis(100);

pub struct Batches<'a> {
    solver: &'a Solver,
    control: &'a Control,
    subject: &'a Subject<'a>,
    boards: BoardStream,
    runs: Peekable<Box<dyn Iterator<Item = Vec<Call>>>>,
    /// The next run's boards, if they are ready. Within that, `None` if one was not proved in time.
    prefetched: Option<Option<Boards>>,
    /// The seconds that a board of the last run took, with douse's own work.
    seconds_per_board: f64,
}

fn length(calls: &[Call]) -> usize {
    calls.iter().map(|call| call.count).sum()
}

impl<'a> Batches<'a> {
    pub fn new(
        solver: &'a Solver,
        control: &'a Control,
        subject: &'a Subject<'a>,
        boards: BoardStream,
        seed: u64,
        max_cases: u64,
    ) -> Self {
        let runs: Box<dyn Iterator<Item = _>> =
            Box::new(schedule::runs(seed, subject.is_library, solver.puzzle().places(), max_cases));
        Self {
            solver,
            control,
            subject,
            boards,
            runs: runs.peekable(),
            prefetched: None,
            seconds_per_board: 0.0,
        }
    }

    /// About how long the next run will take.
    pub fn next_time(&mut self) -> Duration {
        Duration::from_secs_f64(
            self.runs.peek().map_or(0, |calls| length(calls)) as f64 * self.seconds_per_board,
        )
    }

    /// Runs the subject once, on the boards that follow the first `passed`.
    pub fn run_next(&mut self, passed: u64, coverage: &mut Coverage) -> Result<Verdict> {
        let began = Instant::now();
        let mut calls = self.runs.next().expect("the driver stops at the last case");
        let count = length(&calls);
        let is_quick = (Duration::from_nanos(1)..MAX_PREFETCH_TIME).contains(&self.next_time());
        let next_count = self.runs.peek().filter(|_| is_quick).map(|calls| length(calls));
        let Self { solver, control, subject, boards: stream, prefetched, .. } = self;
        let mut prepare = |count: usize| Boards::solved(solver, control, stream.take(count));
        let Some(boards) = prefetched.take().map_or_else(|| prepare(count), Ok)? else {
            return Ok(Verdict::Unproved(format!("a case after the first {passed}")));
        };
        if !subject.is_library {
            calls = vec![Call { count, placement: Placement::ALIGNED }];
        }

        let trial = std::thread::scope(|scope| {
            let next =
                next_count.map(|count| Builder::new().spawn_scoped(scope, move || prepare(count)));
            let trial = subject.answer(&boards, &calls);
            *prefetched = next.and_then(|next| next.ok()?.join().ok()).transpose()?;
            trial
        })?;
        if trial.run.fault.is_some() {
            return Ok(Verdict::Failed(failed_call(&boards, &calls, passed, trial).into()));
        }
        coverage.add_size(&boards.puzzle);
        boards.counts.iter().for_each(|count| coverage.add_board(count.minimum()));
        calls.iter().for_each(|call| coverage.add_length(call.count));
        subject.expect_pace(trial.run.elapsed.as_secs_f64() / count as f64);
        self.seconds_per_board = began.elapsed().as_secs_f64() / count as f64;
        Ok(Verdict::Passed(count as u64))
    }
}

/// Narrows a failed run to the first call that has a wrong or missing answer.
fn failed_call(boards: &Boards, calls: &[Call], passed: u64, mut trial: Trial) -> Failure {
    let wrong = trial.wrong_board(boards.counts.len());
    let (mut first, mut call) = (0, calls[0]);
    for &next in &calls[1..] {
        if first + call.count <= wrong {
            (first, call) = (first + call.count, next);
        }
    }
    if calls.len() > 1 {
        let of_call =
            |text: &str| text.split_inclusive('\n').skip(first).take(call.count).collect();
        (trial.expected, trial.run.output) = (of_call(&trial.expected), of_call(&trial.run.output));
        // A wrong answer in this call comes before any crash in a later one.
        if trial.run.output.lines().count() == call.count && wrong + 1 < boards.counts.len() {
            trial.run.fault = Some(Fault::Wrong);
        }
    }
    let (case, end_of_call) = (passed + wrong as u64 + 1, passed + (first + call.count) as u64);
    Failure::new(case, end_of_call, boards.input(first, call.count), call.placement, trial)
}
