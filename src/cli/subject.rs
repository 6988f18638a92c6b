//! The user's solver that `stress` tests and `bench` times, and how boards are passed to it.
//!
//! A program reads text on standard input. A shared library is called from a child process (see
//! `child.rs`), which reads a byte for each cell. Either way, the answers come back as lines of
//! text.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::child;
use super::inputs::{Boards, Format, Input, Inputs};
use super::outcome::Outcome;
use super::program::{Fault, Run, Runner, SharedBytes};
use crate::Puzzle;

pub struct Subject<'a> {
    pub runner: &'a Runner,
    /// The command line to run. For a library it starts the child process, and lacks only the
    /// lengths of the calls.
    pub words: Vec<OsString>,
    pub is_library: bool,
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
        Self { runner, words, is_library: false }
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
        let (file, places) =
            (std::path::absolute(file)?.into(), puzzle.places().to_string().into());
        words.extend([child::MARK.into(), "call".into(), file, places]);
        let run = runner.run(&words, SharedBytes::default())?;
        if matches!(run.fault, Some(Fault::Crash(status)) if status.code() == Some(Outcome::Refused as i32))
        {
            bail!("{}", super::program::clipped(run.errors.trim_start_matches("douse: ")));
        }
        Ok(Self { runner, words, is_library: true })
    }

    /// Runs the subject once on some boards, and checks its output. A library gets them in calls of
    /// these lengths.
    pub fn answer(&self, boards: &Boards, calls: &[usize]) -> Result<Trial> {
        let run = match self.is_library {
            true => self.call(boards, calls.iter().map(usize::to_string))?,
            false => self.runner.run(&self.words, boards.text()?)?,
        };
        let expected = boards.expected()?;
        Ok(Trial { run: run.against(&expected), expected })
    }

    /// Runs the library's child process on some boards, with `more` added to its arguments.
    pub fn call(&self, boards: &Boards, more: impl IntoIterator<Item = String>) -> Result<Run> {
        if boards.counts.iter().any(|count| count.minimum() > Some(i32::MAX as u64)) {
            bail!("an answer of this puzzle does not fit an int32_t; lower the costs");
        }
        let words = self.words.iter().cloned().chain(more.into_iter().map(Into::into));
        self.runner.run(&Vec::from_iter(words), boards.bytes.clone())
    }

    /// Runs the subject on one input, and checks its output. Returns `None` if douse could not
    /// prove the right output in time.
    pub fn test(&self, inputs: &Inputs, input: &Input) -> Result<Option<Trial>> {
        if let Format::Plain(solver) = &inputs.format {
            let bytes = input.iter().flat_map(|case| case.board.iter()).collect();
            let boards = Boards::solved(solver, &inputs.control, bytes)?;
            return boards.map(|boards| self.answer(&boards, &[input.len()])).transpose();
        }
        let Some(expected) = inputs.expected(input)? else { return Ok(None) };
        let run = self.runner.run(&self.words, inputs.text(input).into_bytes().into())?;
        Ok(Some(Trial { run: run.against(&expected), expected }))
    }
}
