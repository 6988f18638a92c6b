//! `douse generate`: prints random boards or levels with an exact par, or writes a judge's test
//! files.

use std::io::{IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::board_flags::check_size;
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::inputs::{Format, Inputs};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, say};
use crate::cli::{judge, test_files};
use crate::study::{LevelOptions, Symmetry};
use crate::{Board, Entry, Puzzle, Solver, study};

/// The pairs of test files that are written unless `--count` says otherwise.
const TEST_FILES: u64 = 30;

const EXAMPLES: &str = "\
The puzzle is 10x10 Lights Out unless the flags say otherwise.

Examples:
  douse generate --random --count 1000000 --seed 1 | douse solve
  douse generate --size 5 --par 15 --count 3 --seed 1
  douse generate --size 5 --par 3..15 --ramp --unique --count 100 --json > levels.jsonl
  douse generate --size 7 --par 12 --symmetry both-axes
  douse generate --judge 14939 --count 30 --out tests";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("kind").required(true).multiple(true))]
#[command(mut_args = flags::hide(&["on", "ignore-keys"]))]
#[command(mut_args = flags::reword("time_limit", "For finding each level; 0 is no limit [default: 60]"))]
pub struct Args {
    /// Any boards, repeats and unsolvable ones too
    #[arg(long, group = "kind", conflicts_with_all = ["par", "ramp", "unique"])]
    random: bool,
    /// Distinct boards with this proved minimum: P, or LOW..HIGH with both included
    #[arg(long, value_name = "P", group = "kind", value_parser = par)]
    par: Option<RangeInclusive<u64>>,
    /// Spread the levels evenly over the pars (without --par, all from 1), easiest first, and name them
    #[arg(long, group = "kind")]
    ramp: bool,
    /// No level is a rotation or a mirror image of another
    #[arg(long)]
    unique: bool,
    /// Boards with this symmetry; mirror is left to right
    #[arg(long, value_name = "NAME", value_parser = symmetry())]
    symmetry: Option<Symmetry>,
    /// Test files for this judge, edge cases first: 01.in, 01.out and so on
    #[arg(long, value_name = "NAME", group = "kind", requires = "out")]
    #[arg(conflicts_with_all = ["random", "par", "ramp", "unique", "symmetry", "json"])]
    judge: Option<String>,
    /// The folder for the test files
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many boards, or pairs of test files [default: 1, or 30 pairs]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The same seed gives the same boards everywhere [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print objects that `douse solve` reads with no flags, with the par and a solution
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

fn par(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let (low, high) = low
        .parse()
        .ok()
        .zip(high.parse().ok())
        .ok_or("expected P or LOW..HIGH, such as 7 or 5..9")?;
    Ok(low..=high)
}

fn symmetry() -> impl TypedValueParser<Value = Symmetry> {
    PossibleValuesParser::new(Symmetry::names()).try_map(|name| name.parse())
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let options = args.run.options()?;
    let seed = flags::seed(args.seed);
    if args.seed.is_none() && std::io::stderr().is_terminal() {
        say!("--seed {seed}");
    }
    if let Some(folder) = &args.out {
        let Some(name) = &args.judge else {
            bail!("--out is for the test files of --judge; boards go to standard output");
        };
        let format = Format::Judge(judge::find_alone(name, &args.puzzle)?);
        let inputs = Inputs { format, options, control: args.run.control() };
        return test_files::write(&inputs, args.count.unwrap_or(TEST_FILES), seed, folder);
    }

    let puzzle = args.puzzle.puzzle()?;
    let count = args.count.unwrap_or(1);
    if args.random {
        check_size(&puzzle)?;
        match args.symmetry {
            Some(symmetry) => print_many(
                &puzzle,
                study::symmetric_boards(&puzzle, symmetry, seed)?,
                count,
                args.json,
                out,
            ),
            None => print_many(&puzzle, study::random_boards(&puzzle, seed), count, args.json, out),
        }?;
        return Ok(Outcome::Answered);
    }
    let solver = Solver::with_options(&puzzle, &options)?;
    let par = args.par.clone().unwrap_or(1..=u64::MAX);
    let pack = LevelOptions::new().ramp(args.ramp).unique(args.unique).symmetry(args.symmetry);
    for level in study::levels_with(&solver, par, count, seed, &pack, &args.run.control())? {
        print(&level?, args.json, out)?;
        out.flush()?;
    }
    Ok(Outcome::Answered)
}

fn print_many(
    puzzle: &Puzzle,
    mut boards: impl Iterator<Item = Board>,
    count: u64,
    json: bool,
    out: &mut Output,
) -> crate::Result<()> {
    let boards = (0..count).map_while(|_| boards.next());
    if json { puzzle.write_json_lines(boards, out) } else { puzzle.write_boards(boards, out) }
}

fn print(entry: &Entry, json: bool, out: &mut Output) -> Result<()> {
    if json {
        return Ok(entry.write_json(out)?);
    }
    if let Some(name) = &entry.name {
        writeln!(out, "{name}")?;
    }
    entry.puzzle.write_board(&entry.board, &mut *out)?;
    Ok(out.write_all(b"\n")?)
}
