//! `douse judge`: reads and writes exactly as an online judge's problem specifies.
//!
//! `table.rs` describes each judge. `format.rs` parses its input, `replies.rs` solves the cases,
//! and `formatter.rs` writes the answers.
//!
//! This does not go through the library's [`Pipeline`](crate::Pipeline), which is tied to the
//! forgiving reader and to douse's own output formats. A judge's grammar is strict, and its output
//! is its own. The two share the line reader, the cache of solvers and the batch API.

mod case;
mod format;
mod formatter;
mod lines;
pub mod machine;
mod replies;
mod size_batch;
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

/// Finds a judge by its full name, or by the part after the site, such as `14939`.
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

/// Like [`find`], but fails if puzzle flags were also given, since a judge fixes the puzzle.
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
    let explanations = args.show.then_some(&mut stderr as &mut dyn Write);
    let mut replies = Replies::new(judge, &options, &control, out, explanations);
    // If the user chose an engine, it must solve every case, so the batch shortcuts stay off.
    if args.run.engine() == Engine::Auto {
        replies.allow_batching();
    }
    judge.read(output::reader(&file), !file.is_terminal(), &mut replies).context(name)?;
    replies.finish()?;
    Ok(Outcome::Answered)
}
