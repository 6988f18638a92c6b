//! `douse analyze`.

use std::io::Write;

use anyhow::Result;
use douse::study::{self, Analysis, Distribution};
use douse::{Board, Puzzle, Solver};
use serde_json::{Value, json};

use crate::flags::{PuzzleFlags, RunFlags};
use crate::output::Output;
use crate::{Outcome, draw};

/// The most quiet patterns that are drawn, and the most digits of a number in JSON.
const PATTERNS: usize = 4;
const DIGITS: usize = 1000;

const EXAMPLES: &str = "\
The puzzle is 10x10 Lights Out unless the flags say otherwise.

Examples:
  douse analyze --size 5
  douse analyze --preset safe --distribution
  douse analyze --size 1000 --wrap --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Count the boards for each minimum, and show a hardest one (up to 2^28 solvable boards)
    #[arg(long)]
    distribution: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    run: RunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (puzzle, options) = (args.puzzle.puzzle()?, args.run.start(None)?);
    let analysis = study::analyze(&puzzle)?;
    let solver = || Solver::with_options(&puzzle, &options);
    let distribution = args.distribution.then(|| study::distribution(&solver()?)).transpose()?;
    let drawable = analysis.nullity != Some(0) && draw::fits(&puzzle);
    let patterns = if drawable { study::quiet_patterns(&solver()?, PATTERNS) } else { Vec::new() };
    if args.json {
        writeln!(out, "{}", object(&puzzle, &analysis, &patterns, distribution)?)?;
        return Ok(Outcome::Answered);
    }

    let bars = out.is_terminal();
    let out = &mut out.styled();
    let known = |value: Option<u64>| {
        value.map_or("none for a composite modulus".into(), |value| value.to_string())
    };
    let share = match analysis.solvable_one_in.to_string() {
        one if one == "1" => "all of them".into(),
        many => format!("1 in {many}"),
    };
    writeln!(out, "cells                {}", puzzle.cells())?;
    writeln!(out, "buttons              {}", puzzle.buttons())?;
    writeln!(out, "modulus              {}", puzzle.modulus())?;
    writeln!(out, "rank                 {}", known(analysis.rank))?;
    writeln!(out, "nullity              {}", known(analysis.nullity))?;
    writeln!(out, "solutions per board  {}", analysis.solutions_per_board)?;
    writeln!(out, "solvable boards      {} ({share})", analysis.solvable_boards)?;
    for (number, pattern) in (1..).zip(&patterns) {
        writeln!(out, "\nQuiet pattern {number}: these presses change nothing.")?;
        draw::presses(out, &puzzle, pattern)?;
    }
    if let Some(Distribution { counts, hardest, .. }) = distribution {
        let most = counts.iter().copied().max().unwrap_or(1);
        writeln!(out, "\n par     boards")?;
        for (par, &count) in counts.iter().enumerate() {
            let bar = if bars {
                format!("  {}", "█".repeat((50 * count).div_ceil(most) as usize))
            } else {
                String::new()
            };
            writeln!(out, "{par:>4} {count:>10}{bar}")?;
        }
        writeln!(out, "\nA hardest board, with par {}:", counts.len() - 1)?;
        puzzle.write_board(&hardest, out)?;
    }
    Ok(Outcome::Answered)
}

fn object(
    puzzle: &Puzzle,
    analysis: &Analysis,
    patterns: &[Board],
    distribution: Option<Distribution>,
) -> Result<Value> {
    let rows = |values: &Board| -> Result<Value> {
        let mut text = Vec::new();
        puzzle.write_json(values, &mut text)?;
        Ok(serde_json::from_slice(&text)?)
    };
    let mut object = json!({
        "cells": puzzle.cells(),
        "buttons": puzzle.buttons(),
        "mod": puzzle.modulus(),
        "rank": analysis.rank,
        "nullity": analysis.nullity,
        "solutions_per_board": analysis.solutions_per_board.decimal(DIGITS),
        "solvable_boards": analysis.solvable_boards.decimal(DIGITS),
        "quiet_patterns": patterns.iter().map(rows).collect::<Result<Vec<_>>>()?,
    });
    if let Some(distribution) = distribution {
        object["hardest"] = rows(&distribution.hardest)?;
        object["distribution"] = distribution.counts.into();
    }
    Ok(object)
}
