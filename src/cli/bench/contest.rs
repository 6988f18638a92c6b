//! Times a program that is written for a judge: one input a run.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::cli::inputs::Inputs;
use crate::cli::output::say;
use crate::cli::program::{Program, clipped};
use crate::study::Random;

/// The random inputs that follow the edge cases.
const RANDOM_CASES: usize = 20;

#[derive(Default)]
pub struct Times {
    pub inputs: u64,
    pub boards: u64,
    /// The program's runs together, and the longest.
    pub program: Duration,
    pub slowest: Duration,
    /// From the text of the same inputs to that of their answers, with no process to start.
    pub douse: Duration,
}

/// Runs a program on the same inputs every time. Returns the times, or reports its fault.
pub fn time(program: &Program, inputs: &Inputs) -> Result<Option<Times>> {
    let mut random = Random::new(1);
    let mut all = inputs.edge_cases(&mut random)?;
    for _ in 0..RANDOM_CASES {
        all.push(inputs.random(&mut random)?);
    }
    let mut times = Times::default();
    for input in all {
        let text = inputs.text(&input);
        let start = Instant::now();
        let expected = inputs.expected(&input)?.context("an input was not proved in time")?;
        times.douse += start.elapsed();
        let run = program.run(text.as_bytes(), &expected)?;
        times.inputs += 1;
        if let Some(fault) = run.fault {
            let [text, expected, output] =
                [&text, &expected, &run.output].map(|text| clipped(text));
            say!(
                "{fault}, on input {}; `douse stress` shrinks it\n\ninput:\n{text}\n\n\
                 expected output:\n{expected}\n\nactual output:\n{output}",
                times.inputs
            );
            return Ok(None);
        }
        times.boards += input.len() as u64;
        times.program += run.elapsed;
        times.slowest = times.slowest.max(run.elapsed);
    }
    Ok(Some(times))
}
