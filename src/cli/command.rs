//! The entry point: parses the arguments, runs the subcommand, and turns errors into exit statuses.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use super::outcome::{Faulty, Outcome, is_unproved};
use super::output::{self, Output, say};
use super::signals::Interrupted;
use super::{analyze, bench, child, export, generate, judge, merge, solve, stress};
use crate::on_threads;

/// Finds the fewest presses that solve a toggle puzzle, and proves it.
#[derive(Parser)]
#[command(name = "douse", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  douse solve --board 010/111/010 --show
  douse solve --preset safe --board 312/011/323
  douse generate --size 5 --par 12 --count 3 --seed 1
  douse analyze --size 5 --distribution
  douse stress 14939 -- ./my-solution

Exit status: 0 answered, 1 a check found a fault, 2 bad usage or input, 3 no proof.";

#[derive(Subcommand)]
enum Command {
    /// Solve every board in the files, or on standard input
    Solve(solve::Args),
    /// Put together the parts of a search that `solve --shard` has done
    Merge(merge::Args),
    /// Write one board's question for another solver
    Export(export::Args),
    /// Make boards: random ones, or solvable ones with an exact par
    Generate(generate::Args),
    /// Describe a puzzle: its solutions, solvable share, quiet patterns and distances
    Analyze(analyze::Args),
    /// Read and write exactly as an online judge does
    Judge(judge::Args),
    /// Hunt for an input on which your program is wrong
    Stress(stress::Args),
    /// Measure each engine and backend on this CPU, and your program beside them
    Bench(bench::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(douse completions bash)\n  douse completions fish | source"
    )]
    Completions { shell: clap_complete::Shell },
}

/// The arguments after [`child::MARK`]. They have their own parser, so that they do not appear in
/// help or completions.
#[derive(Parser)]
struct Child {
    #[command(subcommand)]
    args: child::Args,
}

impl Command {
    /// The number of threads to run on, or `None` for all cores. `bench` defaults to one.
    fn threads(&self) -> Option<u16> {
        match self {
            Self::Solve(solve::Args { run, .. })
            | Self::Merge(merge::Args { run, .. })
            | Self::Generate(generate::Args { run, .. })
            | Self::Analyze(analyze::Args { run, .. })
            | Self::Judge(judge::Args { run, .. })
            | Self::Stress(stress::Args { run, .. }) => run.threads,
            Self::Bench(args) => args.run.threads.or(Some(1)),
            Self::Export(_) | Self::Completions { .. } => None,
        }
    }

    fn run(
        &self,
        executable: Option<&Path>,
        args: &[OsString],
        out: &mut Output,
    ) -> Result<Outcome> {
        let douse = || child::own_command(executable, args);
        match self {
            Self::Solve(args) => solve::run(args, out),
            Self::Merge(args) => merge::run(args, out),
            Self::Export(args) => export::run(args, out),
            Self::Generate(args) => generate::run(args, out),
            Self::Analyze(args) => analyze::run(args, out),
            Self::Judge(args) => judge::run(args, out),
            Self::Stress(args) => stress::run(args, douse(), out),
            Self::Bench(args) => bench::run(args, douse(), out),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "douse", &mut script);
                out.write_all(&script)?;
                Ok(Outcome::Answered)
            }
        }
    }
}

fn parse_and_run(
    executable: Option<&Path>,
    args: Vec<OsString>,
    out: &mut Output,
) -> Result<Outcome> {
    if args.get(1).is_some_and(|first| first == child::MARK) {
        return child::run(&Child::try_parse_from(&args[1..])?.args, out);
    }
    match Cli::try_parse_from(&args) {
        Ok(Cli { command }) => match command.threads() {
            Some(threads) => on_threads(threads.into(), || command.run(executable, &args, out)),
            None => command.run(executable, &args, out),
        },
        Err(usage) if usage.use_stderr() => {
            // The message quotes the arguments, so parse them again with control characters
            // escaped.
            let safe = Cli::try_parse_from(args.iter().map(output::shown)).err();
            // A failure to print this cannot be reported.
            let _ = safe.filter(clap::Error::use_stderr).unwrap_or(usage).print();
            Ok(Outcome::Refused)
        }
        Err(help) => {
            let help = help.render();
            if out.is_coloured() { write!(out, "{}", help.ansi()) } else { write!(out, "{help}") }?;
            Ok(Outcome::Answered)
        }
    }
}

/// Runs the command on the process's standard streams, and returns its exit status. The first
/// argument is the command's own name.
///
/// It may be called any number of times, one call at a time. A subcommand that watches for Ctrl-C or
/// a request to terminate leaves those signals to end the process afterwards.
///
/// ```
/// assert_eq!(douse::cli::run(["douse", "solve", "--threads", "2", "--board", "11/10"]), 0);
/// assert_eq!(douse::cli::run(["douse", "solve", "--threads", "1", "--board", "11/1"]), 2);
/// assert_eq!(douse::cli::run(["douse", "--no-such-flag"]), 2);
/// ```
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    run_as(std::env::current_exe().ok().as_deref(), args)
}

/// Like [`run`], in a process that was started from `executable`. `stress` and `bench` start it again.
///
/// An interpreter needs this. In a virtual environment the system names the base Python, which lacks the package.
pub fn run_as(
    executable: Option<&Path>,
    args: impl IntoIterator<Item = impl Into<OsString>>,
) -> u8 {
    let args = args.into_iter().map(Into::into).collect();
    let outcome = Output::new().and_then(|mut out| {
        let outcome = parse_and_run(executable, args, &mut out);
        // Answers that came before an error are still printed.
        let flushed = out.finish();
        let outcome = outcome?;
        flushed?;
        Ok(outcome)
    });
    outcome.unwrap_or_else(|error| report_error(&error)) as u8
}

/// Prints an error and returns its exit status. A signal or a closed pipe ends the run silently.
fn report_error(error: &anyhow::Error) -> Outcome {
    if error.is::<Interrupted>() {
        return Outcome::Interrupted;
    }
    if error.is::<Faulty>() {
        return Outcome::FoundFault;
    }
    if output::is_closed_pipe(error) {
        return Outcome::Answered;
    }
    say!("{}", output::describe(error));
    if is_unproved(error) { Outcome::Unproved } else { Outcome::Refused }
}
