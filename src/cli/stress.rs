//! `douse stress`.

use std::ffi::OsString;
use std::io::Write;
use std::mem::discriminant;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::Solver;
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::inputs::{Format, Input, Inputs};
use crate::cli::judge;
use crate::cli::outcome::Outcome;
use crate::cli::output::counted;
use crate::cli::output::{Output, say};
use crate::cli::program::{Fault, Program, Run, clipped};
use crate::study::Random;

/// The default time for one run of the program, and the time allowed for shrinking.
const RUN_LIMIT: Duration = Duration::from_secs(2);
const SHRINK_FOR: Duration = Duration::from_secs(8);
/// The default time for looking, and the random cases that are run however long they take.
const LOOK_FOR: Duration = Duration::from_secs(3);
const RANDOM_CASES: u64 = 20;

const EXAMPLES: &str = "\
The program gets one input on standard input for each run. With puzzle flags in place of a judge,
that is a board as `douse generate` prints it, and the program prints the minimum or -1.

Examples:
  douse stress 14939 -- ./my-solution
  douse stress kattis-safe --seed 7 --cases 500 -- python3 safe.py
  douse stress --size 4 --mod 3 -- ./my-solver";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = flags::hide(&["on", "ignore-keys"]))]
#[command(mut_args = flags::reword("time_limit", "For one run of the program, and for douse's own search; 0 is no limit [default: 2, and 60]"))]
pub struct Args {
    /// The judge whose format to use; `douse judge` lists them
    judge: Option<String>,
    /// The program and its arguments, run with no shell
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
    /// Stop after this many cases, however long they take
    #[arg(long, value_name = "N", alias = "count", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Stop after this long, once every edge case and 20 random ones have run [default: 3]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    duration: Option<Duration>,
    /// The same seed gives the same cases [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

struct Failure {
    input: Input,
    expected: String,
    fault: Fault,
    run: Run,
}

struct Tester<'a> {
    inputs: Inputs,
    program: Program<'a>,
    random: Random,
}

impl Tester<'_> {
    fn test(&self, input: Input, expected: String) -> Result<Option<Failure>> {
        let run = self.program.run(self.inputs.text(&input).as_bytes(), &expected)?;
        Ok(run.fault.map(|fault| Failure { input, expected, fault, run }))
    }

    /// Takes the first smaller input that fails in the same way, until there is none.
    fn shrink(&mut self, mut failure: Failure) -> Result<Failure> {
        let start = Instant::now();
        loop {
            let (input, mut smaller) = (failure.input.clone(), None);
            let size = self.inputs.size(&input)?;
            for variant in self
                .inputs
                .variants(&input, &mut self.random)?
                .take_while(|_| start.elapsed() < SHRINK_FOR)
            {
                if self.inputs.size(&variant)? < size
                    && let Some(expected) = self.inputs.expected(&variant)?
                    && let Some(found) = self.test(variant, expected)?
                    && discriminant(&found.fault) == discriminant(&failure.fault)
                {
                    smaller = Some(found);
                    break;
                }
            }
            let Some(smaller) = smaller else { return Ok(failure) };
            failure = smaller;
        }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    out.outlive_reader();
    let options = args.run.options()?;
    let seed = flags::seed(args.seed);
    let format = match &args.judge {
        Some(name) => Format::Judge(judge::find_alone(name, &args.puzzle)?),
        None if args.puzzle.is_empty() => bail!(
            "name a judge (`douse judge` lists them), or describe a puzzle with --size or --preset"
        ),
        None => Format::Plain(Solver::with_options(&args.puzzle.puzzle()?, &options)?),
    };
    let mut tester = Tester {
        inputs: Inputs { format, options, control: args.run.control() },
        program: Program::new(&args.program, args.run.time_limit.unwrap_or(RUN_LIMIT))?,
        random: Random::new(seed),
    };

    let duration =
        args.duration.unwrap_or(if args.cases.is_some() { Duration::MAX } else { LOOK_FOR });
    let mut edge_cases = tester.inputs.edge_cases(&mut tester.random)?.into_iter();
    let minimum = edge_cases.len() as u64 + RANDOM_CASES;
    let start = Instant::now();
    let mut passed = 0;
    while Some(passed) != args.cases && (passed < minimum || start.elapsed() < duration) {
        let input =
            edge_cases.next().map_or_else(|| tester.inputs.random(&mut tester.random), Ok)?;
        let Some(expected) = tester.inputs.expected(&input)? else {
            say!(
                "case {} could not be proved in time; try a smaller puzzle or a longer --time-limit",
                passed + 1
            );
            return Ok(Outcome::Unproved);
        };
        if let Some(failure) = tester.test(input, expected)? {
            let Failure { input, expected, fault, run } = tester.shrink(failure)?;
            writeln!(out, "FAILED on case {}: {fault}", passed + 1)?;
            writeln!(out, "\ninput:\n{}", tester.inputs.text(&input).trim_end())?;
            writeln!(out, "\nexpected output:\n{}", expected.trim_end())?;
            writeln!(out, "\nactual output:\n{}", clipped(&run.output))?;
            if !run.errors.trim().is_empty() {
                writeln!(out, "\nstandard error:\n{}", clipped(&run.errors))?;
            }
            let reasons = tester.inputs.reasons(&input)?;
            writeln!(out, "\nbehind the expected output:\n{}", reasons.trim_end())?;
            writeln!(out, "\nseed: {seed} (repeat with --seed {seed} --cases {})", passed + 1)?;
            return Ok(Outcome::FoundFault);
        }
        passed += 1;
    }
    if edge_cases.len() > 0 {
        say!("--cases left out {}", counted(edge_cases.len() as u64, "edge case", "edge cases"));
    }
    writeln!(out, "{} passed (seed {seed})", counted(passed, "case", "cases"))?;
    Ok(Outcome::Answered)
}
