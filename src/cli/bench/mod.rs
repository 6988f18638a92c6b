//! `douse bench`.

mod contest;
mod stream;

use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use crate::bench::{self, Case};
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::inputs::{Format, Inputs};
use crate::cli::judge;
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, say};
use crate::cli::program::Program;
use crate::{Backend, Engine, Solver};

/// The default time for one run of a program.
const RUN_LIMIT: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Every case checks its answers. It runs on one thread unless --threads says otherwise; --engine and
--simd narrow the table.

With a judge, a program gets one of that judge's inputs for each run. Without one, it gets many
boards as `douse generate` prints them, 10x10 unless the flags say otherwise, and prints a line for
each: the minimum or -1. Its time includes starting and reading.

Examples:
  douse bench
  douse bench --preset safe --json
  douse bench 14939 -- ./my-solution
  douse bench --size 5 -- ./my-solver";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = flags::hide(&["on", "ignore-keys"]))]
#[command(mut_args = flags::reword("threads", "The number of threads [default: 1]"))]
#[command(mut_args = flags::reword("time_limit", "For one run of the program, and for douse's own search; 0 is no limit [default: 10, and 60]"))]
pub struct Args {
    /// The judge that the program is written for; `douse judge` lists them
    #[arg(requires = "program")]
    judge: Option<String>,
    /// Your solver and its arguments, to rank beside douse's engines
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
    /// Print one JSON object a case
    #[arg(long)]
    json: bool,
    /// The time spent measuring each case
    #[arg(long, value_name = "SECONDS", default_value = "0.2", value_parser = flags::seconds)]
    duration: Duration,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

impl Args {
    fn program(&self) -> Result<Program<'_>> {
        Program::new(&self.program, self.run.time_limit.unwrap_or(RUN_LIMIT))
    }
}

struct Row {
    group: String,
    method: String,
    backend: Option<Backend>,
    /// For one board.
    nanoseconds: f64,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    match &args.judge {
        Some(name) => run_for_judge(name, args, out),
        None => run_for_puzzle(args, out),
    }
}

fn run_for_judge(name: &str, args: &Args, out: &mut Output) -> Result<Outcome> {
    let judge = judge::find_alone(name, &args.puzzle)?;
    let format = Format::Judge(judge);
    let inputs = Inputs { format, options: args.run.options()?, control: args.run.control() };
    let Some(times) = contest::time(&args.program()?, &inputs)? else {
        return Ok(Outcome::FoundFault);
    };
    let row = |(method, total): (&str, Duration)| Row {
        group: judge.names[0].into(),
        method: method.into(),
        backend: None,
        nanoseconds: total.as_secs_f64() * 1e9 / times.boards as f64,
    };
    print(
        &[("douse judge", times.douse), ("your program", times.program)].map(row),
        args.json,
        out,
    )?;
    if !args.json {
        let slowest = bench::show_time(times.slowest.as_secs_f64() * 1e9);
        writeln!(out, "\nRight on all {} inputs; the slowest run took {slowest}.", times.inputs)?;
    }
    Ok(Outcome::Answered)
}

fn run_for_puzzle(args: &Args, out: &mut Output) -> Result<Outcome> {
    let puzzle = &args.puzzle.puzzle()?;
    let backend = args.run.backend()?;
    if puzzle.places() > 1 << 20 {
        anyhow::bail!(
            "bench takes boards of up to 2^20 cells; time `douse solve --all-on` for a giant one"
        );
    }
    let solver = Solver::with_options(puzzle, &args.run.options()?)?;
    let group = if args.puzzle.is_empty() { "lights-10x10" } else { "puzzle" };
    let mut cases = if args.puzzle.is_empty() && args.program.is_empty() {
        bench::standard()
    } else {
        // Fit the batch to the puzzle, whose boards may take seconds each.
        let (start, control) = (Instant::now(), args.run.control());
        for board in bench::boards(puzzle).take(2) {
            if solver.solve_with(&board, &control)?.count().is_bound() {
                say!(
                    "a board of this puzzle could not be proved in time, so there is nothing to measure"
                );
                return Ok(Outcome::Unproved);
            }
        }
        let most = Duration::from_millis(400).as_nanos() / start.elapsed().as_nanos().max(1);
        bench::for_puzzle(group, puzzle, most.clamp(1, 1 << 20) as usize)
    };
    cases.retain(|case| {
        let on_backend = backend.zip(case.backend()).is_none_or(|(wanted, own)| wanted == own);
        on_backend
            && [Engine::Auto, case.engine().unwrap_or(Engine::Direct)].contains(&args.run.engine)
            && (case.engine().is_some() || args.program.is_empty())
    });

    let mut rows = Vec::new();
    if !args.program.is_empty() {
        let Some(nanoseconds) = stream::time(&args.program()?, &solver)? else {
            return Ok(Outcome::FoundFault);
        };
        rows.push(Row {
            group: group.into(),
            method: "your program".into(),
            backend: None,
            nanoseconds,
        });
    }
    for case in &cases {
        let Some(row) = time_case(case, args.duration)? else {
            say!("{} gave a wrong answer", case.name());
            return Ok(Outcome::FoundFault);
        };
        rows.push(row);
    }
    if !args.program.is_empty() {
        rows.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
    }
    print(&rows, args.json, out)?;
    Ok(Outcome::Answered)
}

fn time_case(case: &Case, budget: Duration) -> Result<Option<Row>> {
    Ok(case.measure(budget)?.map(|nanoseconds| Row {
        group: case.puzzle().into(),
        method: case.method(),
        backend: case.backend(),
        nanoseconds,
    }))
}

fn print(rows: &[Row], json: bool, out: &mut Output) -> Result<()> {
    if !json {
        writeln!(
            out,
            "{:<14}{:<17}{:<8}{:>12}{:>16}{:>13}",
            "puzzle", "engine", "backend", "per board", "boards/s", "vs naive"
        )?;
    }
    for Row { group, method, backend, nanoseconds } in rows {
        let (rate, backend) = (1e9 / nanoseconds, backend.map(|backend| backend.to_string()));
        if json {
            let row = json!({"puzzle": group, "engine": method, "backend": backend, "ns_per_board": nanoseconds, "boards_per_second": rate});
            writeln!(out, "{row}")?;
            continue;
        }
        let naive = rows.iter().find(|row| {
            row.group == *group && row.method == "naive" && !method.starts_with("parse")
        });
        let ratio =
            naive.map_or(String::new(), |naive| format!("{:.1}x", naive.nanoseconds / nanoseconds));
        let (time, backend) =
            (bench::show_time(*nanoseconds), backend.unwrap_or_else(|| "-".into()));
        writeln!(
            out,
            "{}",
            format!("{group:<14}{method:<17}{backend:<8}{time:>12}{rate:>16.0}{ratio:>13}")
                .trim_end()
        )?;
    }
    Ok(())
}
