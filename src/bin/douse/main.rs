//! The `douse` command: a file for each subcommand, over the library.

mod analyze;
mod bench;
mod draw;
mod flags;
mod generate;
mod judge;
mod output;
mod program;
mod signals;
mod solve;
mod stress;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::output::{Output, say};

/// Finds the fewest presses that solve a toggle puzzle, and proves it.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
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

/// How a command that met no error ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Answered = 0,
    FoundFault = 1,
    Unproved = 3,
    /// By a signal, with no search to report on.
    Interrupted = 130,
}

fn run(out: &mut Output) -> Result<Outcome> {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            write!(out.styled(), "{}", help.render().ansi())?;
            return Ok(Outcome::Answered);
        }
    };
    match cli.command {
        Command::Solve(args) => solve::run(&args, out),
        Command::Generate(args) => generate::run(&args, out),
        Command::Analyze(args) => analyze::run(&args, out),
        Command::Judge(args) => judge::run(&args, out),
        Command::Stress(args) => stress::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "douse", &mut script);
            out.write_all(&script)?;
            Ok(Outcome::Answered)
        }
    }
}

fn main() -> ExitCode {
    let outcome = Output::new().and_then(|mut out| {
        // Answers that came before an error are still printed.
        let (outcome, flushed) = (run(&mut out), out.flush());
        outcome.and_then(|outcome| Ok(flushed.map(|()| outcome)?))
    });
    ExitCode::from(match outcome {
        Ok(outcome) => outcome as u8,
        Err(error) => {
            say!("{}", output::describe(&error));
            match error.downcast_ref().map(douse::Error::kind) {
                Some(douse::ErrorKind::Stopped) => Outcome::Unproved as u8,
                _ => 2,
            }
        }
    })
}
