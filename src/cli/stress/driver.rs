//! The loop of `douse stress`: it runs the subject until a case fails or the budget is spent.
//!
//! Cases are numbered from 1, and come in three stages:
//!
//! | stage | cases | runs until |
//! |---|---|---|
//! | required | the edge cases, then 20 random ones | all have run |
//! | systematic | every par, every size and a judge's limits | ten more durations have passed |
//! | random | random ones, without end | one duration has passed since the start |
//!
//! The clock decides only where the sequence ends. It never skips a case, or changes a run. That is why
//! `--seed S --cases N` reproduces a failure at case N.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::batches::Batches;
use super::coverage::Coverage;
use super::failure::{Failure, Verdict};
use crate::cli::child::Placement;
use crate::cli::inputs::{BoardStream, Format, Input, Inputs};
use crate::cli::output::say;
use crate::cli::subject::Subject;
use crate::study::Random;

/// A slow subject gets this many times `--duration` for the systematic cases.
const SYSTEMATIC_DURATIONS: u32 = 10;

pub struct Driver<'a> {
    pub inputs: &'a Inputs,
    pub subject: &'a Subject<'a>,
    /// Whether a run of the subject gets many cases, each of them one board.
    pub is_batched: bool,
    pub seed: u64,
    pub duration: Duration,
    pub max_cases: u64,
}

/// What feeds the subject.
enum Source<'a> {
    /// One case for each run: the planned inputs, and then random ones.
    Inputs(std::vec::IntoIter<Input>, Random),
    Batches(Box<Batches<'a>>),
}

impl Driver<'_> {
    /// Tests the subject, and records in `coverage` the cases that pass.
    pub fn run(&self, coverage: &mut Coverage) -> Result<Verdict> {
        let mut random = Random::new(self.seed);
        let mut plan = self.inputs.required_cases(&mut random)?;
        let required = plan.len() as u64;
        let systematic = self.inputs.systematic_cases(self.seed)?;
        coverage.highest_par = systematic.highest_par;
        plan.extend(systematic.inputs);
        let planned = plan.len() as u64;

        let mut source = match &self.inputs.format {
            Format::Plain(solver) if self.is_batched => {
                let boards = BoardStream::new(solver.puzzle(), plan, random);
                let Self { inputs, subject, seed, max_cases, .. } = *self;
                let batches =
                    Batches::new(solver, &inputs.control, subject, boards, seed, max_cases);
                Source::Batches(batches.into())
            }
            _ => Source::Inputs(plan.into_iter(), random),
        };

        let (start, mut systematic_start, mut passed) = (Instant::now(), None, 0);
        while passed < self.max_cases {
            // A long run starts only if at least half of it will fit.
            let ahead = match &mut source {
                Source::Inputs(..) => Duration::ZERO,
                Source::Batches(batches) => batches.next_time() / 2,
            };
            let is_out_of_time = if passed < required {
                false
            } else if passed < planned {
                let elapsed = systematic_start.get_or_insert_with(Instant::now).elapsed();
                elapsed + ahead >= self.duration.saturating_mul(SYSTEMATIC_DURATIONS)
            } else {
                start.elapsed() + ahead >= self.duration
            };
            if is_out_of_time {
                break;
            }
            let verdict = match &mut source {
                Source::Inputs(plan, random) => {
                    let input = plan.next().map_or_else(|| self.inputs.random(random), Ok)?;
                    self.run_input(input, passed + 1, coverage)?
                }
                Source::Batches(batches) => batches.run_next(passed, coverage)?,
            };
            match verdict {
                Verdict::Passed(cases) => passed += cases,
                verdict => return Ok(verdict),
            }
        }
        if self.max_cases < planned {
            say!("--cases left out some edge cases or pars; --cases {planned} runs them all");
        }
        Ok(Verdict::Passed(passed))
    }

    /// Runs the subject on the input that is case `number`.
    fn run_input(&self, input: Input, number: u64, coverage: &mut Coverage) -> Result<Verdict> {
        let Some(trial) = self.subject.test(self.inputs, &input, Placement::ALIGNED)? else {
            return Ok(Verdict::Unproved(format!("case {number}")));
        };
        if trial.run.fault.is_some() {
            return Ok(Verdict::Failed(
                Failure::new(number, number, input, Placement::ALIGNED, trial).into(),
            ));
        }
        for case in &input {
            coverage.add_board(self.inputs.presses(case)?);
            coverage.add_size(&case.puzzle);
        }
        coverage.add_length(input.len());
        Ok(Verdict::Passed(1))
    }
}
