//! Feeds `stress --stream` and `stress --library` with many boards for each run.
//!
//! A *run* is one process. A library gets the boards of a run in several *calls*, while a program
//! gets them as one input. Calls have lengths on both sides of every power of two, because a
//! vectorised solver tends to go wrong in its last, partial vector. Runs start small, so that a slow
//! subject stays within its time limit, and grow until starting a process costs next to nothing.

use std::iter::Peekable;
use std::thread::Builder;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::coverage::Coverage;
use super::failure::{Failure, Verdict};
use crate::cli::inputs::{BoardStream, Boards};
use crate::cli::subject::{Subject, Trial};
use crate::study::Random;
use crate::{Control, Solver};

/// A run holds at most this many boards.
const MAX_BOARDS: usize = 1 << 18;
/// A run holds at most this many cells.
const MAX_CELLS: usize = 1 << 24;
/// Runs grow until one takes about this long, or a quarter of the time limit if that is less.
const TARGET_RUN_TIME: Duration = Duration::from_millis(500);

/// The lengths around each power of two: 1, 2, 3, 4, 5, 7, 8, 9, 15 and so on to 4,097.
fn boundary_lengths() -> Vec<usize> {
    let widths = (2..=12).map(|bits| 1 << bits);
    [1, 2].into_iter().chain(widths.flat_map(|width| [width - 1, width, width + 1])).collect()
}

/// The length of each call: every boundary length, and then random lengths without end.
fn call_lengths(seed: u64) -> Box<dyn Iterator<Item = usize> + Send> {
    let (boundaries, mut random) = (boundary_lengths(), Random::new(seed));
    let later = std::iter::repeat_with(move || match random.below(4) {
        0 => boundaries[random.below(boundaries.len())],
        _ => 1 + random.below(300),
    });
    Box::new(boundary_lengths().into_iter().chain(later))
}

/// The boards of a run, or `None` if one was not proved in time; and the lengths of its calls.
type PreparedRun = (Option<Boards>, Vec<usize>);

/// Draws and solves the boards of one run after another. It can work on another thread.
struct Preparer<'a> {
    solver: &'a Solver,
    control: &'a Control,
    boards: BoardStream,
    lengths: Peekable<Box<dyn Iterator<Item = usize> + Send>>,
    /// The next run may have this many boards.
    run_size: usize,
    /// The boards that `--cases` still allows.
    cases_left: u64,
}

impl Preparer<'_> {
    /// Fills the next run with as many calls as fit, or with just one.
    fn prepare(&mut self, is_one_call: bool) -> Result<PreparedRun> {
        let room = self.cases_left.min(self.run_size as u64) as usize;
        let mut count = self.lengths.next().unwrap_or(1).min(room);
        let mut calls = vec![count];
        while let Some(len) = self.lengths.next_if(|len| !is_one_call && count + len <= room) {
            calls.push(len);
            count += len;
        }
        self.cases_left -= count as u64;
        Ok((Boards::solved(self.solver, self.control, self.boards.take(count))?, calls))
    }
}

pub struct Batches<'a> {
    subject: &'a Subject<'a>,
    preparer: Preparer<'a>,
    /// The run that was prepared while the subject worked on the last one.
    prefetched: Option<PreparedRun>,
    /// A program sees only the length of its whole input, so its first runs have one boundary length
    /// each. This many such runs remain. They may take a sixth of the duration.
    boundary_runs: usize,
    duration: Duration,
    start: Instant,
}

impl<'a> Batches<'a> {
    pub fn new(
        solver: &'a Solver,
        control: &'a Control,
        subject: &'a Subject<'a>,
        boards: BoardStream,
        seed: u64,
        duration: Duration,
        cases_left: u64,
    ) -> Self {
        let lengths = call_lengths(seed).peekable();
        Self {
            subject,
            preparer: Preparer { solver, control, boards, lengths, run_size: 4, cases_left },
            prefetched: None,
            boundary_runs: if subject.is_library { 0 } else { boundary_lengths().len() },
            duration,
            start: Instant::now(),
        }
    }

    /// Runs the subject once, on the boards that follow the first `passed`.
    pub fn run_next(&mut self, passed: u64, coverage: &mut Coverage) -> Result<Verdict> {
        let Self { subject, preparer, prefetched, .. } = self;
        let is_one_call = self.boundary_runs > 0 && self.start.elapsed() < self.duration / 6;
        self.boundary_runs = self.boundary_runs.saturating_sub(1);
        let began = Instant::now();
        let run = prefetched.take().map_or_else(|| preparer.prepare(is_one_call), Ok)?;
        let (Some(boards), calls) = run else {
            return Ok(Verdict::Unproved(format!("a case after the first {passed}")));
        };
        let count = boards.counts.len();
        let calls = if subject.is_library { calls } else { vec![count] };

        // Once runs have their full size, the next one is prepared while the subject works.
        let full_size = MAX_BOARDS.min(MAX_CELLS / boards.puzzle.places());
        let should_prefetch = preparer.run_size == full_size && !is_one_call;
        let trial = std::thread::scope(|scope| {
            let prepare = || preparer.prepare(false);
            let next = should_prefetch.then(|| Builder::new().spawn_scoped(scope, prepare));
            let trial = subject.answer(&boards, &calls);
            *prefetched = next.and_then(|next| next.ok()?.join().ok()).transpose()?;
            trial
        })?;
        if trial.run.fault.is_some() {
            return Ok(Verdict::Failed(failed_call(&boards, &calls, passed, trial).into()));
        }
        coverage.add_size(&boards.puzzle);
        boards.counts.iter().for_each(|count| coverage.add_board(count.minimum()));
        calls.iter().for_each(|&len| coverage.add_length(len));

        // Runs never shrink, since the time may have gone on starting the process.
        let target = match subject.runner.limit {
            Duration::ZERO => TARGET_RUN_TIME,
            limit => TARGET_RUN_TIME.min(limit / 4),
        };
        let growth = target.div_duration_f64(began.elapsed()).clamp(1.0, 8.0);
        preparer.run_size = preparer.run_size.max((count as f64 * growth) as usize).min(full_size);
        Ok(Verdict::Passed(count as u64))
    }
}

/// Narrows a failed run to the first call that has a wrong or missing answer.
fn failed_call(boards: &Boards, calls: &[usize], passed: u64, mut trial: Trial) -> Failure {
    let wrong = trial.wrong_board(boards.counts.len());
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
    let (case, end_of_call) = (passed + wrong as u64 + 1, passed + (first + count) as u64);
    Failure::new(case, end_of_call, boards.input(first, count), trial)
}
