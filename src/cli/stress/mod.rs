//! `douse stress`: differential testing of a user's solver against douse.
//!
//! `driver.rs` runs the solver on one case after another, and `batches.rs` groups the cases by
//! `schedule.rs` for a solver that takes many boards at once. `failure.rs` shrinks a failure, `report.rs`
//! prints it, and `coverage.rs` summarises a run that passes.

mod batches;
mod coverage;
mod driver;
mod failure;
mod report;
mod schedule;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use self::coverage::Coverage;
use self::driver::Driver;
use self::failure::Verdict;
use crate::Solver;
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::inputs::{Format, Inputs};
use crate::cli::judge;
use crate::cli::outcome::Outcome;
use crate::cli::output::{self, Output, counted, say};
use crate::cli::program::Runner;
use crate::cli::subject::Subject;

/// The default of `--time-limit`, for one run of the program.
const DEFAULT_RUN_LIMIT: Duration = Duration::from_secs(2);
/// The default of `--duration`.
const DEFAULT_DURATION: Duration = Duration::from_secs(3);

const EXAMPLES: &str = "\
The program gets one input on standard input for each run. With no judge, that is a board as
`douse generate` prints it, 10x10 unless the flags say otherwise, and the program prints the minimum
or -1.

Examples:
  douse stress 14939 -- ./my-solution
  douse stress kattis-safe --seed 7 --cases 500 -- python3 safe.py
  douse stress --size 4 --mod 3 --stream -- ./my-solver
  douse stress --library ./libmine.so --save failure.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = flags::hide(&["on", "ignore-keys"]))]
#[command(mut_args = flags::reword("time_limit", "For one run of the program, and for douse's own search; 0 is no limit [default: 2, and 60]"))]
pub struct Args {
    /// The judge whose format to use; `douse judge` lists them
    #[arg(conflicts_with_all = ["stream", "library"])]
    judge: Option<String>,
    /// The program and its arguments, run with no shell
    #[arg(last = true, required_unless_present = "library", value_name = "PROGRAM")]
    program: Vec<OsString>,
    /// Give each run many boards; the program prints a line for each
    #[arg(long)]
    stream: bool,
    /// Test a shared library's `void solve(const uint8_t *boards, size_t count, int32_t *minima)`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["program", "stream"])]
    library: Option<PathBuf>,
    /// Stop after this many cases, however long they take. With --stream or --library, a case is a board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long. The edge cases and 20 random ones always run, and a board of every par
    /// gets ten times as long [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    duration: Option<Duration>,
    /// The same seed gives the same cases [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write the whole failing input to FILE, as text
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

/// `douse` is the command line that starts douse again, which `--library` needs.
pub fn run(args: &Args, douse: Option<Vec<OsString>>, out: &mut Output) -> Result<Outcome> {
    out.outlive_reader();
    let options = args.run.options()?;
    let format = match &args.judge {
        Some(name) => Format::Judge(judge::find_alone(name, &args.puzzle)?),
        None => Format::Plain(Solver::with_options(&args.puzzle.puzzle()?, &options)?),
    };
    if let Format::Plain(solver) = &format {
        solver.puzzle().refuse_stops("`stress`")?;
    }
    let runner = Runner::new(args.run.time_limit.unwrap_or(DEFAULT_RUN_LIMIT))?;
    let subject = match (&args.library, &format) {
        (Some(file), Format::Plain(solver)) => {
            Subject::library(&runner, douse, file, solver.puzzle())?
        }
        _ => Subject::program(&runner, args.program.clone()),
    };
    let inputs = Inputs { format, options, control: args.run.control() };
    let seed = flags::seed(args.seed);
    let default_duration = if args.cases.is_some() { Duration::MAX } else { DEFAULT_DURATION };
    let driver = Driver {
        inputs: &inputs,
        subject: &subject,
        is_batched: args.stream || subject.is_library,
        seed,
        duration: args.duration.unwrap_or(default_duration),
        max_cases: args.cases.unwrap_or(u64::MAX),
    };

    let mut coverage = Coverage::default();
    match driver.run(&mut coverage)? {
        Verdict::Passed(cases) => {
            writeln!(out, "{} passed (seed {seed})", counted(cases, "case", "cases"))?;
            out.flush()?;
            say!("{coverage}");
            Ok(Outcome::Answered)
        }
        Verdict::Unproved(case) => {
            say!(
                "{case} could not be proved in time; try a smaller puzzle or a longer --time-limit"
            );
            Ok(Outcome::Unproved)
        }
        Verdict::Failed(failure) => {
            let failure = failure.shrunk(&inputs, &subject, seed)?;
            report::print(&failure, &inputs, seed, out)?;
            out.flush()?;
            if let Some(path) = &args.save {
                output::save(path, inputs.text(&failure.input).as_bytes(), &runner.signals)
                    .with_context(|| format!("--save {}", output::shown(path)))?;
                say!("the input is in {}", output::shown(path));
            }
            Ok(Outcome::FoundFault)
        }
    }
}
