//! A user's solver beside douse, with the same boards got in the same way.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::row::Row;
use crate::bench::{self, Timing};
use crate::cli::child::{self, Call, LINE, Placement};
use crate::cli::inputs::{Boards, Format, Input, Inputs};
use crate::cli::outcome::Faulty;
use crate::cli::output::say;
use crate::cli::program::{Fault, SharedBytes, clipped};
use crate::cli::subject::{Subject, Trial};
use crate::study::Random;
use crate::{Control, Count, Solver};

const HINT: &str = "the program gets many boards in one run, as rows of digits with a blank line after \
    each; if it is written for a judge, name that: douse bench 14939 -- PROGRAM";
const READING: &str = "reading alone";

/// The first boards of every benchmark.
pub fn first_boards(solver: &Solver, control: &Control, count: usize) -> Result<Boards> {
    let mut bytes = Vec::with_capacity(count * solver.puzzle().places());
    bench::boards(solver.puzzle()).take(count).for_each(|board| bytes.extend(board.to_vec()));
    Boards::solved(solver, control, bytes)?.context("a board was not proved in time")
}

/// douse's own time for some boards, `batch` at a time, in buffers that are aligned as a library's are.
pub fn time_douse(
    solver: &Solver,
    boards: &Boards,
    batch: usize,
    duration: Duration,
) -> Result<Timing> {
    fn aligned<T>(room: &mut [T], len: usize) -> &mut [T] {
        let start = room.as_ptr().align_offset(LINE) % LINE;
        &mut room[start..start + len]
    }
    let (count, places, control) = (boards.counts.len(), solver.puzzle().places(), Control::new());
    let (mut bytes, mut counts) =
        (vec![0; count * places + LINE], vec![Count::default(); count + LINE]);
    let (bytes, counts) = (aligned(&mut bytes, count * places), aligned(&mut counts, count));
    bytes.copy_from_slice(&boards.bytes);
    let mut outcome = Ok(());
    let timing = Timing::of(duration, || {
        let mut calls = bytes.chunks(batch * places).zip(counts.chunks_mut(batch));
        outcome = calls
            .try_for_each(|(boards, counts)| solver.solve_each(boards, counts, &mut [], &control));
    });
    outcome?;
    Ok(timing.per(count))
}

pub struct Rivals<'a> {
    pub yours: Subject<'a>,
    pub inputs: Inputs,
    /// What starts this command again, if anything does; and the arguments with which it does the same work.
    pub douse: Option<Vec<OsString>>,
    pub same_work: Vec<String>,
    pub blank: Row,
    /// For each row.
    pub duration: Duration,
}

impl<'a> Rivals<'a> {
    /// Times your program, douse's own command and a process that only reads. `time` gets whether to check the answers.
    fn through_a_pipe(
        &self,
        mut time: impl FnMut(&Subject, bool) -> Result<Timing>,
    ) -> Result<Vec<Row>> {
        let mut rows = vec![self.blank.timed("your program", time(&self.yours, true)?)];
        let Some(douse) = &self.douse else { return Ok(rows) };
        let own = |args: &[String]| {
            let args = args.iter().map(Into::into);
            Subject::program(self.yours.runner, douse.iter().cloned().chain(args).collect())
        };
        match time(&own(&self.same_work), true) {
            Err(error) if error.is::<Faulty>() => {
                say!("that was douse's own command, so it has no row")
            }
            timing => rows.push(self.blank.timed(&format!("douse {}", self.same_work[0]), timing?)),
        }
        let reading = time(&own(&[child::MARK.into(), "read".into()]), false)?;
        let mut rows =
            Vec::from_iter(rows.into_iter().map(|row| row.under("pipe", reading.nanoseconds)));
        rows.push(self.blank.timed(READING, reading));
        Ok(rows)
    }

    /// A contest program, with a run for each of the same inputs every time. Also returns how many, and the slowest run.
    pub fn for_judge(&self) -> Result<(Vec<Row>, usize, Duration)> {
        let all = self.inputs.required_cases(&mut Random::new(1))?;
        let boards = all.iter().map(Vec::len).sum();
        let mut slowest = None;
        let rows = self.through_a_pipe(|subject, is_checked| {
            let mut longest = Duration::ZERO;
            let timing = self.repeat(|| {
                let mut total = Duration::ZERO;
                for (number, input) in (1..).zip(&all) {
                    let trial = subject
                        .test(&self.inputs, input, Placement::ALIGNED)?
                        .context("an input was not proved in time")?;
                    if is_checked {
                        self.check(&trial, input, number)?;
                    }
                    total += trial.run.elapsed;
                    longest = longest.max(trial.run.elapsed);
                }
                Ok(total)
            });
            slowest.get_or_insert(longest);
            Ok(timing?.per(boards))
        })?;
        self.check_systematic_cases(1, all.len())?;
        Ok((rows, all.len(), slowest.unwrap_or_default()))
    }

    /// A program that answers a stream. It gets more and more boards, until its start-up no longer counts.
    pub fn for_stream(&self, solver: &Solver) -> Result<Vec<Row>> {
        const ENOUGH: Duration = Duration::from_millis(400);
        const MOST_CELLS: usize = 1 << 25;
        let mut streams: Vec<(Boards, SharedBytes, String)> = Vec::new();
        let mut yours = None;
        let rows = self.through_a_pipe(|subject, is_checked| {
            let mut index = 0;
            loop {
                let (count, start) = (4 << (2 * index), Instant::now());
                if index == streams.len() {
                    let boards = first_boards(solver, &self.inputs.control, count)?;
                    let (text, expected) = (boards.text()?, boards.expected()?);
                    streams.push((boards, text, expected));
                }
                let is_slow_to_make = start.elapsed() > 2 * ENOUGH;
                let (boards, text, expected) = &streams[index];
                let once = || {
                    let run = subject.run([], text.clone(), 0)?.against(expected);
                    let trial = Trial { run, expected: expected.clone() };
                    if is_checked && trial.run.fault.is_some() {
                        self.check(&trial, &boards.input(0, count), 1)
                            .inspect_err(|_| say!("{HINT}"))?;
                    }
                    Ok(trial.run.elapsed)
                };
                if once()? > ENOUGH
                    || is_slow_to_make
                    || 4 * count * solver.puzzle().places().max(32) > MOST_CELLS
                {
                    yours.get_or_insert(count);
                    return Ok(self.repeat(once)?.per(count));
                }
                index += 1;
            }
        })?;
        self.check_systematic_cases(yours.unwrap_or(1), 0)?;
        Ok(rows)
    }

    /// A library, called again and again with `batch` of some boards at a time. It gets only the first of them
    /// if it is slow and `may_shorten`. Also returns how many it got.
    pub fn for_library(
        &self,
        boards: &Boards,
        batch: usize,
        may_shorten: bool,
    ) -> Result<(Timing, usize)> {
        const LONGEST_PASS_NS: f64 = 3e7;
        let call = |count: usize, budget: Duration| {
            let boards = &boards.first(count);
            let words = [
                format!("--time={}", budget.as_secs_f64()),
                format!("--batch={batch}"),
                Call { count, placement: Placement::ALIGNED }.to_string(),
            ];
            let mut run = self.yours.call(boards, words)?;
            let end = run.output.find('\n').map_or(0, |end| end + 1);
            let timing = serde_json::from_str::<Timing>(run.output.drain(..end).as_str());
            let expected = boards.expected()?;
            let trial = Trial { run: run.against(&expected), expected };
            if trial.run.fault.is_some() {
                self.check(&trial, &boards.input(0, count), 1)?;
            }
            let timing = timing?;
            // A process makes one pass for each sample, and one to be checked.
            self.yours.expect_pace(timing.nanoseconds / 1e9 * (Timing::FEWEST + 1) as f64);
            anyhow::Ok(timing)
        };
        let all = boards.counts.len();
        let mut count = all.min(4);
        while count < all
            && call(count, Duration::ZERO)?.nanoseconds * (count as f64) < LONGEST_PASS_NS
        {
            count = all.min(4 * count);
        }
        count = if may_shorten { count } else { count.next_multiple_of(batch) };
        Ok((call(count, self.duration)?, count))
    }

    /// The timing of something that times itself.
    fn repeat(&self, mut once: impl FnMut() -> Result<Duration>) -> Result<Timing> {
        let (start, mut samples) = (Instant::now(), Vec::new());
        while samples.len() < Timing::FEWEST || start.elapsed() < self.duration {
            samples.push(once()?.as_secs_f64() * 1e9);
        }
        Ok(Timing::of_samples(samples))
    }

    /// Tries, untimed, what random boards never reach. A puzzle's boards go `at_once`; `before` inputs came first.
    pub fn check_systematic_cases(&self, at_once: usize, before: usize) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(10);
        let mut all = self.inputs.systematic_cases(1)?.inputs;
        if let Format::Plain(_) = self.inputs.format {
            all = all.concat().chunks(at_once).map(<[_]>::to_vec).collect();
        }
        let start = Instant::now();
        for (number, input) in (before + 1..).zip(&all).take_while(|_| start.elapsed() < PATIENCE) {
            if let Some(trial) = self.yours.test(&self.inputs, input, Placement::ALIGNED)? {
                self.check(&trial, input, number)?;
            }
        }
        Ok(())
    }

    /// Reports a fault, if there is one.
    fn check(&self, Trial { run, expected }: &Trial, input: &Input, number: usize) -> Result<()> {
        let Some(fault) = &run.fault else { return Ok(()) };
        match (
            &self.inputs.format,
            run.first_difference(expected).filter(|_| *fault == Fault::Wrong),
        ) {
            (Format::Judge(_), _) => {
                let [text, expected, output] =
                    [&self.inputs.text(input), expected, &run.output].map(|text| clipped(text));
                say!(
                    "{fault}, on input {number}; `douse stress` shrinks it\n\ninput:\n{text}\n\n\
                     expected output:\n{expected}\n\nactual output:\n{output}"
                );
            }
            (_, Some((index, [expected, actual]))) if index < input.len() => {
                let board = clipped(&input[index].puzzle.display(&input[index].board).to_string());
                say!(
                    "wrong answer on board {} of {}: expected {expected}, but got {}\n{board}",
                    index + 1,
                    input.len(),
                    clipped(actual)
                );
            }
            (_, Some(_)) => {
                say!("wrong answer: there are more lines than the {} boards", input.len())
            }
            (_, None) => say!("{fault}, on {} boards\n{}", input.len(), clipped(&run.errors)),
        }
        Err(Faulty.into())
    }
}
