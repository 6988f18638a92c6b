//! Prints a failure in a screen or two, however long its input is.

use std::io::Write;

use anyhow::Result;

use super::failure::Failure;
use crate::cli::child::{LINE, Placement};
use crate::cli::inputs::{Format, Inputs};
use crate::cli::output::{Output, counted};
use crate::cli::program::{Fault, MAX_SHOWN_LINES, clipped};
use crate::cli::subject::Trial;

pub fn print(failure: &Failure, inputs: &Inputs, seed: u64, out: &mut Output) -> Result<()> {
    let Failure { case, cases_to_repeat, input, trial: trial @ Trial { run, expected }, .. } =
        failure;
    let (fault, wrong) =
        (run.fault.as_ref().unwrap_or(&Fault::Wrong), trial.wrong_board(input.len()));
    writeln!(out, "FAILED on case {case}: {fault}")?;
    if failure.is_flaky {
        writeln!(
            out,
            "This input passes when it is run again by itself, so look for state that is left over, or a race."
        )?;
    }
    if let Some(aligned) = failure.passes_in {
        print_alignment(failure, aligned, out)?;
    }

    let is_batch = matches!(inputs.format, Format::Plain(_)) && input.len() > 1;
    let difference = run.first_difference(expected).filter(|_| *fault == Fault::Wrong);
    if is_batch {
        write!(out, "It takes {} boards at once.", input.len())?;
        if let Some((_, [expected, actual])) = difference.filter(|&(line, _)| line < input.len()) {
            let (number, actual) = (wrong + 1, clipped(actual));
            write!(
                out,
                " Board {number} is wrong: expected {expected}, but got {actual}. Its index is {wrong}."
            )?;
        }
        writeln!(out)?;
    }

    let text = inputs.text(input);
    let lines = text.trim_end().lines().count();
    if lines <= MAX_SHOWN_LINES {
        writeln!(out, "\ninput:\n{}", text.trim_end())?;
        writeln!(out, "\nexpected output:\n{}", clipped(expected))?;
        writeln!(out, "\nactual output:\n{}", clipped(&run.output))?;
    } else {
        match (is_batch, difference) {
            (true, Some(_)) => {
                let board = inputs.text(&input[wrong..=wrong].to_vec());
                writeln!(out, "\nboard {}:\n{}", wrong + 1, clipped(&board))?;
            }
            _ => writeln!(out, "\ninput:\n{}", clipped(&text))?,
        }
        if let Some((line, [expected, actual])) =
            difference.filter(|&(line, _)| !is_batch || line >= input.len())
        {
            let [expected, actual] = [expected, actual].map(clipped);
            writeln!(
                out,
                "\nline {} of the output should be {expected}, but is {actual}",
                line + 1
            )?;
        }
        writeln!(
            out,
            "\nThe whole input has {}; --save FILE writes it.",
            counted(lines as u64, "line", "lines")
        )?;
    }
    if !run.errors.trim().is_empty() {
        writeln!(out, "\nstandard error:\n{}", clipped(&run.errors))?;
    }
    if difference.is_some() || !is_batch {
        let explanation = inputs.explain(input, wrong)?;
        let explanation = Vec::from_iter(explanation.trim_end().lines().take(MAX_SHOWN_LINES));
        writeln!(out, "\nbehind the expected output:\n{}", explanation.join("\n"))?;
    }
    Ok(writeln!(out, "\nseed: {seed} (repeat with --seed {seed} --cases {cases_to_repeat})")?)
}

/// Names each buffer that had to be moved for the input to pass.
fn print_alignment(
    Failure { input, placement, .. }: &Failure,
    aligned: Placement,
    out: &mut Output,
) -> Result<()> {
    let buffers = [
        ("boards", placement.boards, aligned.boards, input[0].puzzle.places()),
        ("minima", placement.minima, aligned.minima, size_of::<i32>()),
    ];
    for (name, failing, _, unit) in buffers.into_iter().filter(|buffer| buffer.1 != buffer.2) {
        let past = failing.misalignment(unit * input.len());
        writeln!(
            out,
            "It passes when `{name}` is aligned to {LINE} bytes, so look for code that needs alignment. It fails {past} bytes past that."
        )?;
    }
    Ok(())
}
