//! `douse export`: writes one board as an integer program or a MaxSAT problem, for other solvers.

use anyhow::{Context, Result};

use super::board_flags::{BoardFlags, check_size};
use super::flags::PuzzleFlags;
use super::outcome::Outcome;
use super::output::Output;
use crate::export;

const EXAMPLES: &str = "\
The optimum is douse's answer, and an unsolvable board is infeasible.

Examples:
  douse export lp --preset safe --board 312/011/323 > safe.lp
  douse export wcnf --all-on 19 > 19.wcnf";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// An integer program, in the CPLEX LP format
    Lp,
    /// Weighted MaxSAT, for puzzles mod 2
    Wcnf,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to write
    format: Format,
    #[command(flatten)]
    input: BoardFlags,
    #[command(flatten)]
    puzzle: PuzzleFlags,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (entry, place) =
        args.input.single_board("export", &args.puzzle, &args.puzzle.settings()?, check_size)?;
    match args.format {
        Format::Lp => export::write_lp(&entry.puzzle, &entry.board, out),
        Format::Wcnf => export::write_wcnf(&entry.puzzle, &entry.board, out),
    }
    .context(place)?;
    Ok(Outcome::Answered)
}
