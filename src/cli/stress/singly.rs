//! One input for each run of the program.
//!
//! A seed's cases are fixed for good: the edge cases, then random ones. So the extra cases are numbered apart.

use std::time::Instant;

use anyhow::Result;

use super::driver::{Ending, Hunt};
use super::failure::Failure;
use crate::cli::inputs::Input;
use crate::cli::output::{counted, say};
use crate::study::Random;

/// The random cases that are run however long they take.
const RANDOM_CASES: u64 = 20;

impl Hunt<'_> {
    /// The edge cases, the extra ones, and then random ones.
    pub fn singly(&mut self, extra_cases: Option<u64>) -> Result<Ending> {
        let random = &mut Random::new(self.seed);
        let mut edge_cases = self.inputs.edge_cases(random)?.into_iter();
        let minimum = edge_cases.len() as u64 + RANDOM_CASES;
        let mut has_extras = extra_cases.map_or(self.cases.is_none(), |most| most > 0);
        let (start, mut passed) = (Instant::now(), 0);
        loop {
            let is_over =
                Some(passed) == self.cases || passed >= minimum && start.elapsed() >= self.duration;
            if has_extras && (is_over || edge_cases.len() == 0) {
                has_extras = false;
                if let Some(ending) = self.extras(extra_cases)? {
                    return Ok(ending);
                }
            }
            if is_over {
                break;
            }
            let input = edge_cases.next().map_or_else(|| self.inputs.random(random), Ok)?;
            passed += 1;
            if let Some(ending) =
                self.test(input, format!("case {passed}"), format!("--cases {passed}"))?
            {
                return Ok(ending);
            }
        }
        if edge_cases.len() > 0 {
            say!(
                "--cases left out {}",
                counted(edge_cases.len() as u64, "edge case", "edge cases")
            );
        }
        Ok(Ending::Passed(passed))
    }

    /// Runs the `most` that were asked for, or as many as there is time for.
    fn extras(&mut self, most: Option<u64>) -> Result<Option<Ending>> {
        let extras = self.inputs.extras(self.seed)?;
        self.coverage.highest_par = extras.highest_par;
        let start = Instant::now();
        for (number, input) in (1..).zip(extras.inputs) {
            if most.map_or(start.elapsed() >= self.patience(), |most| number > most) {
                break;
            }
            let flags = format!("--cases 1 --extra-cases {number}");
            if let ending @ Some(_) = self.test(input, format!("extra case {number}"), flags)? {
                return Ok(ending);
            }
            self.coverage.extra_cases += 1;
        }
        Ok(None)
    }

    /// `None` if it passes. `flags` repeat the run as far as this case.
    fn test(&mut self, input: Input, name: String, flags: String) -> Result<Option<Ending>> {
        let Some(trial) = self.subject.test(&self.inputs, &input)? else {
            return Ok(Some(Ending::Unproved(name)));
        };
        if trial.run.fault.is_some() {
            return Ok(Some(Ending::Failed(Failure::new(name, flags, input, trial).into())));
        }
        for case in &input {
            self.coverage.add_board(self.inputs.presses(case)?);
            self.coverage.add_size(&case.puzzle);
        }
        self.coverage.add_length(input.len());
        Ok(None)
    }
}
