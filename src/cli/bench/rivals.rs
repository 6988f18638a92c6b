//! A user's solver beside douse, with the same boards got in the same way.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::row::Row;
use crate::bench::{self, Ceilings, Timing};
use crate::cli::child;
use crate::cli::inputs::{Boards, Format, Input, Inputs};
use crate::cli::output::say;
use crate::cli::program::{Fault, SharedBytes, clipped};
use crate::cli::subject::{Subject, Trial};
use crate::study::Random;
use crate::{Backend, Control, Count, Solver};

const HINT: &str = "the program gets many boards in one run, as rows of digits with a blank line after \
    each; if it is written for a judge, name that: douse bench 14939 -- PROGRAM";
const READING: &str = "reading alone";

/// The error of a solver that went wrong. It has been reported.
#[derive(Debug)]
pub struct Faulty;

impl std::fmt::Display for Faulty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the solver is faulty")
    }
}

impl std::error::Error for Faulty {}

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
                        .test(&self.inputs, input)?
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
                    let boards = self.boards(solver, count)?;
                    let (text, expected) = (boards.text()?, boards.expected()?);
                    streams.push((boards, text, expected));
                }
                let is_slow_to_make = start.elapsed() > 2 * ENOUGH;
                let (boards, text, expected) = &streams[index];
                let once = || {
                    let run = subject.runner.run(&subject.words, text.clone())?.against(expected);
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

    /// A library, called again and again on up to `most` boards.
    pub fn for_library(
        &self,
        solver: &Solver,
        backend: Backend,
        most: usize,
        ceilings: &Ceilings,
    ) -> Result<Vec<Row>> {
        const LONGEST_CALL_NS: f64 = 3e7;
        let call = |boards: &Boards, budget: Duration| {
            let count = boards.counts.len();
            let mut run = self
                .yours
                .call(boards, [format!("--time={}", budget.as_secs_f64()), count.to_string()])?;
            let end = run.output.find('\n').map_or(0, |end| end + 1);
            let timing = serde_json::from_str::<Timing>(run.output.drain(..end).as_str());
            let expected = boards.expected()?;
            self.check(
                &Trial { run: run.against(&expected), expected },
                &boards.input(0, count),
                1,
            )?;
            anyhow::Ok(timing?)
        };
        let mut boards = self.boards(solver, most.min(4))?;
        while boards.counts.len() < most
            && call(&boards, Duration::ZERO)?.nanoseconds * (boards.counts.len() as f64)
                < LONGEST_CALL_NS
        {
            boards = self.boards(solver, most.min(4 * boards.counts.len()))?;
        }
        let (count, bytes) = (boards.counts.len(), &boards.bytes[..]);
        let yours = call(&boards, self.duration)?;
        self.check_systematic_cases(count, 0)?;

        let (mut counts, control) = (vec![Count::default(); count], Control::new());
        let mut outcome = Ok(());
        let own = Timing::of(self.duration, || {
            outcome = solver.solve_each(bytes, &mut counts, &mut [], &control)
        });
        outcome?;
        let own = Row {
            backend: Some(backend.to_string()),
            ..self.blank.timed(&self.same_work[0], own.per(count))
        };
        let ceiling = ceilings.for_reading(count, solver.puzzle().places() as f64);
        let rows = [self.blank.timed("your library", yours), own];
        Ok(rows.map(|row| row.under(ceiling.name, ceiling.nanoseconds)).into())
    }

    /// The first boards of every benchmark.
    fn boards(&self, solver: &Solver, count: usize) -> Result<Boards> {
        let bytes =
            bench::boards(solver.puzzle()).take(count).flat_map(|board| board.to_vec()).collect();
        Boards::solved(solver, &self.inputs.control, bytes)?
            .context("a board was not proved in time")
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
    fn check_systematic_cases(&self, at_once: usize, before: usize) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(10);
        let mut all = self.inputs.systematic_cases(1)?.inputs;
        if let Format::Plain(_) = self.inputs.format {
            all = all.concat().chunks(at_once).map(<[_]>::to_vec).collect();
        }
        let start = Instant::now();
        for (number, input) in (before + 1..).zip(&all).take_while(|_| start.elapsed() < PATIENCE) {
            if let Some(trial) = self.yours.test(&self.inputs, input)? {
                self.check(&trial, input, number)?;
            }
        }
        Ok(())
    }

    /// Reports a fault, if there is one.
    fn check(&self, Trial { run, expected }: &Trial, input: &Input, number: usize) -> Result<()> {
        let Some(fault) = run.fault else { return Ok(()) };
        match (
            &self.inputs.format,
            run.first_difference(expected).filter(|_| fault == Fault::Wrong),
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
                let board = input[index].puzzle.display(&input[index].board);
                say!(
                    "wrong answer on board {}: expected {expected}, but got {}\n{board}",
                    index + 1,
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
