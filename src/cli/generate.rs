//! `douse generate`.

use std::io::{IsTerminal, Write};
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, say};
use crate::{Entry, Solver, study};

const EXAMPLES: &str = "\
The puzzle is 10x10 Lights Out unless the flags say otherwise.

Examples:
  douse generate --random --count 1000000 --seed 1 | douse solve
  douse generate --size 5 --par 15 --count 3 --seed 1
  douse generate --preset safe --par 4..8 --count 20 --json > levels.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("kind").required(true))]
pub struct Args {
    /// Any boards, repeats and unsolvable ones too
    #[arg(long, group = "kind")]
    random: bool,
    /// Distinct boards with this proved minimum: P, or LOW..HIGH with both included
    #[arg(long, value_name = "P", group = "kind", value_parser = par)]
    par: Option<RangeInclusive<u64>>,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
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

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (puzzle, options, seed) =
        (args.puzzle.puzzle()?, args.run.options()?, flags::seed(args.seed));
    if args.seed.is_none() && std::io::stderr().is_terminal() {
        say!("--seed {seed}");
    }
    let print = |out: &mut Output, entry: Entry| -> Result<()> {
        if args.json {
            return Ok(entry.write_json(out)?);
        }
        puzzle.write_board(&entry.board, &mut *out)?;
        Ok(out.write_all(b"\n")?)
    };
    if let Some(par) = args.par.clone() {
        let solver = Solver::with_options(&puzzle, &options)?;
        for level in study::levels(&solver, par, args.count, seed, &args.run.control())? {
            print(out, level?)?;
            out.flush()?;
        }
    } else {
        // Past what any engine takes, a board would only fill the memory.
        if puzzle.places() > 1 << 22 {
            Solver::new(&puzzle)?;
        }
        for (_, board) in (0..args.count).zip(study::random_boards(&puzzle, seed)) {
            print(out, Entry::new(puzzle.clone(), board))?;
        }
    }
    Ok(Outcome::Answered)
}
