//! `douse judge`.

mod case;
mod format;
mod formatter;
mod group;
mod lines;
pub mod machine;
mod replies;
mod symbols;
mod table;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use self::case::Case;
pub use self::replies::Replies;
use self::table::JUDGES;
pub use self::table::{Framing, Judge, Reply, Sizing};
use crate::Engine;
use crate::cli::flags::{PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::{self, Output};

const EXAMPLES: &str = "\
Examples:
  douse judge
  douse judge 14939 < input.txt
  douse judge kattis-safe input.txt --show";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The judge, such as boj-14939 or 14939. Without it, lists them
    judge: Option<String>,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Also explain each answer, on standard error
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    pub run: RunFlags,
}

/// The judge with a name, or with that name after its site's prefix.
fn find(name: &str) -> Result<&'static Judge> {
    let is = |known: &&str| {
        [*known, known.split_once('-').map_or("", |parts| parts.1)]
            .iter()
            .any(|form| form.eq_ignore_ascii_case(name))
    };
    JUDGES.iter().find(|judge| judge.names.iter().any(is)).with_context(|| {
        let names: Vec<_> = JUDGES.iter().flat_map(|judge| judge.names).copied().collect();
        format!("unknown judge `{}`; choose from {}", output::shown(name), names.join(", "))
    })
}

/// [`find`], for a command that also takes puzzle flags.
pub fn find_alone(name: &str, flags: &PuzzleFlags) -> Result<&'static Judge> {
    if !flags.is_empty() {
        bail!("a judge has its own puzzle; drop the judge or the puzzle flags");
    }
    find(name)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let Some(name) = &args.judge else {
        for judge in JUDGES {
            writeln!(out, "{:<28}{}", judge.names.join(", "), judge.about)?;
        }
        return Ok(Outcome::Answered);
    };
    let (judge, options) = (find(name)?, args.run.options()?);
    let (file, name) = output::open(args.file.as_deref().unwrap_or(Path::new("-")))?;
    let control = args.run.control();
    let mut stderr = std::io::stderr();
    let reasons = args.show.then_some(&mut stderr as &mut dyn Write);
    let mut replies = Replies::new(judge, &options, &control, out, reasons);
    // An engine that is named solves every case.
    if args.run.engine() == Engine::Auto {
        replies.allow_bulk();
    }
    judge.read(output::reader(&file), !file.is_terminal(), &mut replies).context(name)?;
    replies.finish()?;
    Ok(Outcome::Answered)
}
