//! `douse judge`.

mod format;
mod table;

use std::io::{IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::{Control, Entry, Options, Solvers};

pub use self::format::buttons;
pub use self::table::{Framing, Judge, Sizing};
use self::table::{JUDGES, Reply};
use crate::cli::flags::RunFlags;
use crate::cli::outcome::Outcome;
use crate::cli::output::{self, Output};

const EXAMPLES: &str = "\
Examples:
  douse judge
  douse judge 14939 < input.txt
  douse judge kattis-safe input.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The judge, such as boj-14939 or 14939. Without it, lists them
    judge: Option<String>,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunFlags,
}

/// The judge with a name, or with that name after its site's prefix.
pub fn find(name: &str) -> Result<&'static Judge> {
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

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let Some(name) = &args.judge else {
        for judge in JUDGES {
            writeln!(out, "{:<28}{}", judge.names.join(", "), judge.about)?;
        }
        return Ok(Outcome::Answered);
    };
    let (judge, options) = (find(name)?, args.run.options()?);
    let (file, name) = output::open(args.file.as_deref().unwrap_or(Path::new("-")))?;
    let proved = judge.answer(
        output::reader(&file),
        !file.is_terminal(),
        &options,
        &args.run.control(),
        out,
    );
    Ok(if proved.context(name)? { Outcome::Answered } else { Outcome::Unproved })
}

impl Judge {
    /// Prints what the judge expects for an input. Returns false if a search ended unproved, since
    /// a judge has no way to say so.
    pub fn answer(
        &self,
        input: impl Read,
        to_end: bool,
        options: &Options,
        control: &Control,
        out: &mut impl Write,
    ) -> Result<bool> {
        let mut solvers = Solvers::new(options);
        let mut sum = 0;
        let mut proved = true;
        let outcome = self.read(input, to_end, |Entry { puzzle, board, name, .. }| {
            let solver = solvers.get(&puzzle)?;
            let answer = solver.solve_with(&board, control)?;
            let name = name.map_or(String::new(), |name| output::shown(name) + " ");
            match (answer.minimum(), self.reply, self.unsolvable) {
                (None, ..) if answer.solution().is_some() => {
                    proved = false;
                    bail!("the search ended without a proof, at {}", answer.count())
                }
                (None, _, Some(word)) => writeln!(out, "{name}{word}")?,
                (None, _, None) => {
                    bail!("this has no solution, which the judge's inputs always have")
                }
                (Some(minimum), Reply::Minimum, _) => writeln!(out, "{name}{minimum}")?,
                (Some(minimum), Reply::Sum, _) => sum += minimum,
                (Some(_), Reply::Presses, _) => {
                    let least = solver
                        .all_solutions(&board, 1, &Control::new())?
                        .presses
                        .remove(0)
                        .to_vec();
                    for row in puzzle.rows() {
                        writeln!(
                            out,
                            "{}",
                            least[row].iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
                        )?;
                    }
                }
            }
            Ok(out.flush()?)
        });
        match outcome {
            Err(error) if !proved => output::say!("{}", output::describe(&error)),
            Ok(()) if self.reply == Reply::Sum => writeln!(out, "{sum}")?,
            outcome => outcome?,
        }
        Ok(proved)
    }
}
