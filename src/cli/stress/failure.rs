//! An input on which the subject is wrong: how it is shrunk, and how it is told.

use std::io::Write;
use std::mem::discriminant;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::inputs::{Format, Input, Inputs};
use crate::cli::output::Output;
use crate::cli::program::{Fault, clipped};
use crate::cli::subject::{Subject, Trial};
use crate::study::Random;

const SHRINK_FOR: Duration = Duration::from_secs(8);
/// The most stretches of one length that are tried.
const STRETCHES: usize = 32;
/// The most boards that are printed.
const PRINTED: usize = 1100;

/// The result of one run of the subject, or of all of them.
pub enum Verdict {
    /// This many cases passed.
    Passed(u64),
    /// douse could not prove the right answer in time. The text says for which case.
    Unproved(String),
    Failed(Box<Failure>),
}

pub struct Failure {
    /// The number of the case that failed, from 1.
    case: u64,
    /// The `--cases` that reproduces it. In a batch, that reaches to the end of the failed call.
    cases_to_repeat: u64,
    input: Input,
    trial: Trial,
    /// Whether the input passed when it was tried again.
    is_fickle: bool,
}

impl Failure {
    pub fn new(case: u64, cases_to_repeat: u64, input: Input, trial: Trial) -> Self {
        Self { case, cases_to_repeat, input, trial, is_fickle: false }
    }

    /// With the fewest boards that fail in the same way, and the simplest.
    pub fn shrunk(self, inputs: &Inputs, subject: &Subject, seed: u64) -> Result<Self> {
        let mut shrinker = Shrinker { inputs, subject, failure: self, start: Instant::now() };
        shrinker.shrink(&mut Random::new(seed))?;
        Ok(shrinker.failure)
    }

    pub fn report(&self, inputs: &Inputs, seed: u64, out: &mut Output) -> Result<()> {
        let Self { case, cases_to_repeat, input, trial: Trial { run, expected }, .. } = self;
        let (fault, wrong) =
            (run.fault.unwrap_or(Fault::Wrong), self.trial.wrong_board(input.len()));
        writeln!(out, "FAILED on case {case}: {fault}")?;
        if self.is_fickle {
            writeln!(
                out,
                "This input passes when it is run again by itself, so look for state that is left over, or a race."
            )?;
        }
        if let (Format::Plain(_), boards @ 2..) = (&inputs.format, input.len()) {
            write!(out, "It takes {boards} boards at once.")?;
            match run
                .first_difference(expected)
                .filter(|(right, _)| fault == Fault::Wrong && *right < boards)
            {
                Some((_, [expected, actual])) => writeln!(
                    out,
                    " Board {} is wrong: expected {expected}, but got {}.",
                    wrong + 1,
                    clipped(actual)
                )?,
                None => writeln!(out)?,
            }
        }
        if input.len() <= PRINTED {
            writeln!(out, "\ninput:\n{}", inputs.text(input).trim_end())?;
            writeln!(out, "\nexpected output:\n{}", expected.trim_end())?;
            writeln!(out, "\nactual output:\n{}", clipped(&run.output))?;
        }
        if !run.errors.trim().is_empty() {
            writeln!(out, "\nstandard error:\n{}", clipped(&run.errors))?;
        }
        writeln!(
            out,
            "\nbehind the expected output:\n{}",
            inputs.reasons(input, wrong)?.trim_end()
        )?;
        Ok(writeln!(out, "\nseed: {seed} (repeat with --seed {seed} --cases {cases_to_repeat})")?)
    }
}

struct Shrinker<'a> {
    inputs: &'a Inputs,
    subject: &'a Subject<'a>,
    failure: Failure,
    start: Instant,
}

impl Shrinker<'_> {
    fn shrink(&mut self, random: &mut Random) -> Result<()> {
        let (inputs, all) = (self.inputs, self.failure.input.clone());
        let wrong = self.failure.trial.wrong_board(all.len());
        if all.len() > 1 && !self.accept(all[wrong..=wrong].to_vec())? && !self.accept(all)? {
            self.failure.is_fickle = !self.is_late();
            return Ok(());
        }
        loop {
            while self.edit_stretches(|input, stretch| {
                stretch.len() < input.len() && input.drain(stretch).count() > 0
            })? {}
            // Boards that only fill a place may as well be solved ones.
            self.edit_stretches(|input, stretch| {
                let mut is_changed = false;
                for case in &mut input[stretch] {
                    let solved = inputs.solved(&case.puzzle);
                    is_changed |= solved.board != case.board;
                    (case.board, case.counters) = (solved.board, solved.counters);
                }
                is_changed
            })?;
            let mut is_simpler = false;
            for index in 0..self.failure.input.len() {
                while self.simplify(index, random)? {
                    is_simpler = true;
                }
            }
            if !is_simpler {
                return Ok(());
            }
        }
    }

    fn is_late(&self) -> bool {
        self.start.elapsed() >= SHRINK_FOR
    }

    /// Takes an input in place of the old one, if it fails in the same way.
    fn accept(&mut self, input: Input) -> Result<bool> {
        let trial = if self.is_late() { None } else { self.subject.test(self.inputs, &input)? };
        let kind = |trial: &Trial| trial.run.fault.as_ref().map(discriminant);
        let Some(trial) = trial.filter(|trial| kind(trial) == kind(&self.failure.trial)) else {
            return Ok(false);
        };
        (self.failure.input, self.failure.trial) = (input, trial);
        Ok(true)
    }

    /// Tries an edit on ever shorter stretches of boards, and returns whether any was kept. The edit says whether it
    /// changed anything. Lengths are powers of two, so that dropping a long one leaves each board in its lane.
    fn edit_stretches(&mut self, edit: impl Fn(&mut Input, Range<usize>) -> bool) -> Result<bool> {
        let mut is_edited = false;
        for len in
            (0..=self.failure.input.len().next_power_of_two().ilog2()).rev().map(|bits| 1 << bits)
        {
            let boards = self.failure.input.len();
            let starts = (0..boards).step_by(len).take(STRETCHES).rev();
            for start in [boards.saturating_sub(len)].into_iter().chain(starts) {
                if self.is_late() {
                    return Ok(false);
                }
                let mut input = self.failure.input.clone();
                let stretch = start.min(input.len())..(start + len).min(input.len());
                is_edited |= edit(&mut input, stretch) && self.accept(input)?;
            }
        }
        Ok(is_edited)
    }

    /// Takes the first smaller version of one case that fails too. Returns whether there is one.
    fn simplify(&mut self, index: usize, random: &mut Random) -> Result<bool> {
        if self.is_late() {
            return Ok(false);
        }
        let (inputs, old) = (self.inputs, self.failure.input[index].clone());
        let size = inputs.size(&old)?;
        for variant in inputs.variants(&old, random)? {
            if self.is_late() {
                break;
            }
            if inputs.size(&variant)? < size {
                let mut input = self.failure.input.clone();
                input[index] = variant;
                if self.accept(input)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
