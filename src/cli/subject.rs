//! The user's solver that `stress` tests and `bench` times, and how boards are passed to it.
//!
//! A program reads text on standard input. A shared library is called from a child process (see
//! `child/`), which reads a byte for each cell. Either way, the answers come back as lines of
//! text.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::child::{self, Call, Placement, sanitizer};
use super::inputs::{Boards, Format, Input, Inputs};
use super::outcome::{Faulty, Outcome};
use super::output::{say, shown};
use super::program::{Fault, Run, Runner, SharedBytes, clipped};
use crate::Puzzle;

/// On top of the time limit, a run may take this many times as long as the subject's pace predicts.
const PACE_MARGIN: f64 = 4.0;

pub struct Subject<'a> {
    pub runner: &'a Runner,
    /// The command line to run. For a library it starts the child process, and lacks only the calls.
    words: Vec<OsString>,
    environment: Vec<(&'static str, OsString)>,
    pub is_library: bool,
    /// The seconds that it has taken for a board.
    pace: Cell<f64>,
}

/// A run, and what it should have printed.
pub struct Trial {
    pub run: Run,
    pub expected: String,
}

impl Trial {
    /// The index of the first of `boards` boards whose line is wrong or missing, or else of the last.
    pub fn wrong_board(&self, boards: usize) -> usize {
        let difference = self.run.first_difference(&self.expected);
        difference.map_or(usize::MAX, |(line, _)| line).min(boards - 1)
    }
}

impl<'a> Subject<'a> {
    pub fn program(runner: &'a Runner, words: Vec<OsString>) -> Self {
        Self { runner, words, environment: Vec::new(), is_library: false, pace: Cell::default() }
    }

    /// Checks that the file is a shared library that exports `solve`. `douse` is the command line
    /// that starts douse again.
    pub fn library(
        runner: &'a Runner,
        douse: Option<Vec<OsString>>,
        file: &Path,
        puzzle: &Puzzle,
    ) -> Result<Self> {
        let mut words =
            douse.context("--library starts douse again, so douse must run as a command")?;
        // A bare name would be looked for among the system's libraries.
        let path = std::path::absolute(file)?;
        let environment = sanitizer::environment(&path);
        words.extend([
            child::MARK.into(),
            "call".into(),
            path.into(),
            puzzle.places().to_string().into(),
        ]);
        let subject = Self { environment, is_library: true, ..Self::program(runner, words) };
        let run = subject.run([], SharedBytes::default(), 0)?;
        let errors = clipped(run.errors.trim_start_matches("douse: "));
        match run.fault {
            None => Ok(subject),
            Some(Fault::Crash(status)) if status.code() == Some(Outcome::Refused as i32) => {
                bail!("{errors}")
            }
            Some(Fault::Crash(status)) if status.code().is_some() => {
                bail!(
                    "{}: cannot load it; the process that tried ended with {status}, and printed:\n{errors}",
                    shown(file)
                )
            }
            Some(fault) => {
                say!("{}: {fault}, in its start-up code, before any call of `solve`", shown(file));
                Err(Faulty.into())
            }
        }
    }

    /// Gives later runs more time for each board, so that a long run of a slow solver is no time-out.
    pub fn expect_pace(&self, seconds_per_board: f64) {
        self.pace.set(seconds_per_board);
    }

    /// Runs it once on an input of so many boards, with `more` added to its arguments.
    pub fn run(
        &self,
        more: impl IntoIterator<Item = String>,
        input: SharedBytes,
        boards: usize,
    ) -> Result<Run> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(more).envs(self.environment.iter().cloned());
        let more_time = Duration::from_secs_f64(PACE_MARGIN * self.pace.get() * boards as f64);
        self.runner.run(command, input, more_time)
    }

    /// Runs the subject once on some boards, and checks its output. A library gets them in these calls.
    pub fn answer(&self, boards: &Boards, calls: &[Call]) -> Result<Trial> {
        let run = match self.is_library {
            true => self.call(boards, calls.iter().map(Call::to_string))?,
            false => self.run([], boards.text()?, boards.counts.len())?,
        };
        let expected = boards.expected()?;
        Ok(Trial { run: run.against(&expected), expected })
    }

    /// Runs the library's child process on some boards, with `more` added to its arguments.
    pub fn call(&self, boards: &Boards, more: impl IntoIterator<Item = String>) -> Result<Run> {
        if boards.counts.iter().any(|count| count.minimum() > Some(i32::MAX as u64)) {
            bail!("an answer of this puzzle does not fit an int32_t; lower the costs");
        }
        let mut run = self.run(more, boards.bytes.clone(), boards.counts.len())?;
        if let Some(start) = run.fault.as_ref().and_then(|_| run.output.find(child::MISUSE)) {
            let line = run.output.split_off(start);
            run.fault = Some(Fault::Misuse(clipped(&line[child::MISUSE.len()..])));
        }
        Ok(run)
    }

    /// Runs the subject on one input, and checks its output. Returns `None` if douse could not
    /// prove the right output in time. Only a library has a `placement`.
    pub fn test(
        &self,
        inputs: &Inputs,
        input: &Input,
        placement: Placement,
    ) -> Result<Option<Trial>> {
        if let Format::Plain(solver) = &inputs.format {
            let bytes = Vec::from_iter(input.iter().map(|case| case.board.to_vec())).concat();
            let boards = Boards::solved(solver, &inputs.control, bytes)?;
            return boards
                .map(|boards| self.answer(&boards, &[Call { count: input.len(), placement }]))
                .transpose();
        }
        let Some(expected) = inputs.expected(input)? else { return Ok(None) };
        let run = self.run([], inputs.text(input).into_bytes().into(), 0)?;
        Ok(Some(Trial { run: run.against(&expected), expected }))
    }
}
