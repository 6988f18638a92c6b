//! `douse merge`: combines the checkpoints of a sharded search into one answer, and names the parts
//! that are missing or unfinished.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::flags::RunFlags;
use super::outcome::Outcome;
use super::output::{self, Output, say};
use super::signals::Signals;
use super::{answer, progress};
use crate::Solver;
use crate::search::{Merge, Search, Shard};

const EXAMPLES: &str = "\
While a part is missing or unfinished, it prints <=N, names those parts, and exits 3.

Examples:
  douse solve --all-on 95 --shard 1/2 --checkpoint 95.1
  douse solve --all-on 95 --shard 2/2 --checkpoint 95.2
  douse merge 95.1 95.2 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The checkpoint of each part
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// State the aim, draw the presses and list them
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub run: RunFlags,
}

/// Formats part numbers as `2-4,7`, the form that Slurm's `--array` takes.
fn ranges(parts: &[Shard]) -> String {
    let range = |run: &[Shard]| match run {
        [first, .., last] => format!("{}-{}", first.number(), last.number()),
        _ => run[0].number().to_string(),
    };
    Vec::from_iter(parts.chunk_by(|a, b| a.number() + 1 == b.number()).map(range)).join(",")
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let (signals, mut merge) = (Signals::watch()?, Merge::new());
    for path in &args.files {
        let (file, name) = output::open(path)?;
        let part = progress::during(|| Search::read(file)).with_context(|| name.clone())?;
        if part.is_redone() {
            say!(
                "{name}: another release saved this; its bounds and presses are kept, but it must be run again"
            );
        }
        merge.add(part).context(name)?;
    }
    let entry = merge.entry().context("there are no parts")?;
    let options = args.run.options()?;
    let solver = progress::during(|| Solver::with_options(&entry.puzzle, &options))?;
    let control = signals.attach(args.run.control());
    let answer = signals.searching(|| merge.answer(&solver, &control))?;
    answer::print(entry, &answer, None, [args.json, args.show], out)?;

    let mut outcome = Outcome::Answered;
    for (state, parts) in [("missing", merge.missing()), ("unfinished", merge.unfinished())] {
        if let Some(first) = parts.first() {
            say!(
                "{state}: {} {} of {}",
                if parts.len() == 1 { "part" } else { "parts" },
                ranges(&parts),
                first.count()
            );
            outcome = Outcome::Unproved;
        }
    }
    if let Some(range) = answer::describe_bounds(&answer) {
        say!("not proved: {range}");
        outcome = Outcome::Unproved;
    }
    Ok(outcome)
}
