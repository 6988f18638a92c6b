//! `douse analyze`.

use std::io::Write;

use anyhow::Result;

use crate::cli::flags::{PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::Output;
use crate::report::draw::Pen;
use crate::report::json::{self, Cells};
use crate::study::{self, Analysis, Distribution};
use crate::{Board, Puzzle, Solver};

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
    pub run: RunFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let puzzle = args.puzzle.puzzle()?;
    let options = args.run.options()?;
    let pen = Pen { puzzle: &puzzle, coloured: out.is_coloured(), fold: None };
    let analysis = study::analyze(&puzzle)?;
    let solver = || Solver::with_options(&puzzle, &options);
    let distribution = args
        .distribution
        .then(|| study::distribution_with(&solver()?, &args.run.control()))
        .transpose()?;
    let drawable = analysis.nullity != Some(0) && pen.fits();
    let patterns = if drawable { study::quiet_patterns(&solver()?, PATTERNS) } else { Vec::new() };
    if args.json {
        json::write_line(&Object::new(&puzzle, &analysis, &patterns, distribution.as_ref()), out)?;
        return Ok(Outcome::Answered);
    }

    let bars = out.is_terminal();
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
        let nothing =
            if puzzle.free_cells().is_empty() { "nothing" } else { "no cell that counts" };
        writeln!(out, "\nQuiet pattern {number}: these presses change {nothing}.")?;
        write!(out, "{}", std::fmt::from_fn(|f| pen.presses(f, pattern)))?;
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

/// What `--json` prints.
#[derive(serde::Serialize)]
struct Object<'a> {
    buttons: usize,
    cells: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    distribution: Option<&'a [u64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hardest: Option<Cells<'a>>,
    #[serde(rename = "mod")]
    modulus: u8,
    nullity: Option<u64>,
    quiet_patterns: Vec<Cells<'a>>,
    rank: Option<u64>,
    solutions_per_board: Option<String>,
    solvable_boards: Option<String>,
}

impl<'a> Object<'a> {
    fn new(
        puzzle: &'a Puzzle,
        analysis: &Analysis,
        patterns: &'a [Board],
        distribution: Option<&'a Distribution>,
    ) -> Self {
        Self {
            buttons: puzzle.buttons(),
            cells: puzzle.cells(),
            distribution: distribution.map(|distribution| &distribution.counts[..]),
            hardest: distribution.map(|distribution| Cells::numbers(puzzle, &distribution.hardest)),
            modulus: puzzle.modulus(),
            nullity: analysis.nullity,
            quiet_patterns: patterns
                .iter()
                .map(|pattern| Cells::presses(puzzle, pattern))
                .collect(),
            rank: analysis.rank,
            solutions_per_board: analysis.solutions_per_board.decimal(DIGITS),
            solvable_boards: analysis.solvable_boards.decimal(DIGITS),
        }
    }
}
