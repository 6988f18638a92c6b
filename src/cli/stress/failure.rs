//! Shrinks an input on which the subject fails.
//!
//! Shrinking is greedy, in the manner of delta debugging. It removes chunks of boards, replaces
//! chunks with solved boards, and simplifies single boards. An edit is kept if the subject still
//! fails in the same way.

use std::mem::discriminant;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::child::{Placement, Position};
use crate::cli::inputs::{Input, Inputs};
use crate::cli::program::Fault;
use crate::cli::subject::{Subject, Trial};
use crate::study::Random;

/// Stop shrinking after this long.
const SHRINK_TIME: Duration = Duration::from_secs(8);
/// Try at most this many chunks of each length.
const MAX_CHUNKS: usize = 32;
/// In an input of more boards than this, try only the last chunk of each length.
const MAX_SHORT_INPUT: usize = 2048;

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
    pub case: u64,
    /// The `--cases` that reproduces it. In a batch, that reaches to the end of the failed call.
    pub cases_to_repeat: u64,
    pub input: Input,
    pub placement: Placement,
    pub trial: Trial,
    /// Whether the input passed when it was tried again.
    pub is_flaky: bool,
    /// A placement with one buffer or both aligned, in which the input passes.
    pub passes_in: Option<Placement>,
}

impl Failure {
    pub fn new(
        case: u64,
        cases_to_repeat: u64,
        input: Input,
        placement: Placement,
        trial: Trial,
    ) -> Self {
        Self { case, cases_to_repeat, input, placement, trial, is_flaky: false, passes_in: None }
    }

    /// Reduces the input to the fewest and simplest boards that fail in the same way.
    pub fn shrunk(self, inputs: &Inputs, subject: &Subject, seed: u64) -> Result<Self> {
        let mut shrinker = Shrinker { inputs, subject, failure: self, start: Instant::now() };
        shrinker.shrink(&mut Random::new(seed))?;
        let mut failure = shrinker.failure;
        failure.passes_in = failure.aligned_placement_that_passes(inputs, subject)?;
        Ok(failure)
    }

    fn aligned_placement_that_passes(
        &self,
        inputs: &Inputs,
        subject: &Subject,
    ) -> Result<Option<Placement>> {
        if self.is_flaky || !matches!(self.trial.run.fault, Some(Fault::Wrong | Fault::Crash(_))) {
            return Ok(None);
        }
        let boards = Placement { boards: Position::ALIGNED, ..self.placement };
        let minima = Placement { minima: Position::ALIGNED, ..self.placement };
        for placement in [boards, minima, Placement::ALIGNED]
            .into_iter()
            .filter(|&other| other != self.placement)
        {
            if subject
                .test(inputs, &self.input, placement)?
                .is_some_and(|trial| trial.run.fault.is_none())
            {
                return Ok(Some(placement));
            }
        }
        Ok(None)
    }
}

struct Shrinker<'a> {
    inputs: &'a Inputs,
    subject: &'a Subject<'a>,
    failure: Failure,
    start: Instant,
}

impl Shrinker<'_> {
    /// First tries the wrong board alone, and then with only those before it. If not even the whole input fails
    /// again, the failure is flaky and is left as it is.
    fn shrink(&mut self, random: &mut Random) -> Result<()> {
        let (inputs, all) = (self.inputs, self.failure.input.clone());
        let wrong = self.failure.trial.wrong_board(all.len());
        if all.len() > 1
            && !self.accept(all[wrong..=wrong].to_vec())?
            && !self.accept(all[..=wrong].to_vec())?
            && !self.accept(all)?
        {
            self.failure.is_flaky = !self.is_out_of_time();
            return Ok(());
        }
        loop {
            while self.edit_chunks(|input, chunk| {
                chunk.len() < input.len() && input.drain(chunk).count() > 0
            })? {}
            // A board that only keeps another in its SIMD lane can be a solved one.
            let solve = |input: &mut Input, chunk: Range<usize>| {
                let mut is_changed = false;
                for case in &mut input[chunk] {
                    let solved = inputs.solved(&case.puzzle);
                    is_changed |= solved.board != case.board;
                    (case.board, case.counters) = (solved.board, solved.counters);
                }
                is_changed
            };
            let (mut input, last) = (self.failure.input.clone(), self.failure.input.len() - 1);
            if solve(&mut input, 0..last) {
                self.accept(input)?;
            }
            self.edit_chunks(solve)?;
            let mut is_simpler = false;
            for index in (0..self.failure.input.len()).rev().take(MAX_SHORT_INPUT) {
                while self.simplify(index, random)? {
                    is_simpler = true;
                }
            }
            if !is_simpler {
                return Ok(());
            }
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.start.elapsed() >= SHRINK_TIME
    }

    /// Keeps an input in place of the current one if it fails in the same way. Returns whether it
    /// did.
    fn accept(&mut self, input: Input) -> Result<bool> {
        let trial = if self.is_out_of_time() {
            None
        } else {
            self.subject.test(self.inputs, &input, self.failure.placement)?
        };
        let kind = |trial: &Trial| trial.run.fault.as_ref().map(discriminant);
        let Some(trial) = trial.filter(|trial| kind(trial) == kind(&self.failure.trial)) else {
            return Ok(false);
        };
        (self.failure.input, self.failure.trial) = (input, trial);
        Ok(true)
    }

    /// Tries an edit on shorter and shorter chunks of boards, and returns whether any was kept.
    /// `edit` returns whether it changed anything.
    ///
    /// Lengths are powers of two, so that removing a long chunk leaves each later board in the same
    /// SIMD lane.
    fn edit_chunks(&mut self, edit: impl Fn(&mut Input, Range<usize>) -> bool) -> Result<bool> {
        let mut is_edited = false;
        for len in
            (0..=self.failure.input.len().next_power_of_two().ilog2()).rev().map(|bits| 1 << bits)
        {
            let boards = self.failure.input.len();
            let starts = (0..boards)
                .step_by(len)
                .take(if boards > MAX_SHORT_INPUT { 0 } else { MAX_CHUNKS })
                .rev();
            for start in [boards.saturating_sub(len)].into_iter().chain(starts) {
                if self.is_out_of_time() {
                    return Ok(false);
                }
                let mut input = self.failure.input.clone();
                let chunk = start.min(input.len())..(start + len).min(input.len());
                is_edited |= edit(&mut input, chunk) && self.accept(input)?;
            }
        }
        Ok(is_edited)
    }

    /// Replaces one case with its first smaller variant that still fails. Returns whether there was
    /// one.
    fn simplify(&mut self, index: usize, random: &mut Random) -> Result<bool> {
        if self.is_out_of_time() {
            return Ok(false);
        }
        let (inputs, old) = (self.inputs, self.failure.input[index].clone());
        let size = inputs.size(&old)?;
        for variant in inputs.variants(&old, random)? {
            if self.is_out_of_time() {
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
