//! `douse bench`.

use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, say};
use crate::cli::program::{self, Fault, Program, clipped};
use crate::internals::cases::{self, Case};
use crate::{Backend, Board, Count, Engine, Puzzle, Solver};

const EXAMPLES: &str = "\
Every case checks its answers. It runs on one thread unless --threads says otherwise; --engine and
--simd narrow the table.

A program gets boards on standard input as `douse generate` prints them, 10x10 unless the flags say
otherwise, and prints a line for each: the minimum or -1. Its time includes starting and reading.

Examples:
  douse bench
  douse bench --preset safe --json
  douse bench --size 5 -- ./my-solver";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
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

struct Row {
    group: String,
    method: String,
    backend: Option<Backend>,
    /// For one board.
    nanoseconds: f64,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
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
        cases::all()
    } else {
        // Fit the batch to the puzzle, whose boards may take seconds each.
        let (start, control) = (Instant::now(), args.run.control());
        for board in cases::boards(puzzle).take(2) {
            if solver.solve_with(&board, &control)?.count().is_bound() {
                say!(
                    "a board of this puzzle could not be proved in time, so there is nothing to measure"
                );
                return Ok(Outcome::Unproved);
            }
        }
        let most = Duration::from_millis(400).as_nanos() / start.elapsed().as_nanos().max(1);
        cases::engines(group, puzzle, most.clamp(1, cases::BATCH as u128) as usize)
    };
    cases.retain(|case| {
        let on_backend = backend.zip(case.backend).is_none_or(|(wanted, own)| wanted == own);
        on_backend
            && [Engine::Auto, case.work.engine()].contains(&args.run.engine)
            && (!case.work.is_parse() || args.program.is_empty())
    });

    let mut rows = Vec::new();
    if !args.program.is_empty() {
        let program =
            Program::new(&args.program, args.run.time_limit.unwrap_or(Duration::from_secs(10)))?;
        let Some(nanoseconds) = time_program(&program, &solver)? else {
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
    let mut job = case.prepare()?;
    let nanoseconds = cases::time(budget, || job.run()).as_secs_f64() * 1e9 / case.boards as f64;
    Ok(job.is_correct().then(|| Row {
        group: case.group.clone(),
        method: case.method(),
        backend: case.backend,
        nanoseconds,
    }))
}

/// Gives a program more and more boards, until its start-up no longer counts. Returns its time for
/// a board, or reports its fault.
fn time_program(program: &Program, solver: &Solver) -> Result<Option<f64>> {
    const ENOUGH: Duration = Duration::from_millis(400);
    const MAX_CELLS: usize = 1 << 25;
    let (puzzle, mut count) = (solver.puzzle(), 4);
    loop {
        let start = Instant::now();
        let boards: Vec<Board> = cases::boards(puzzle).take(count).collect();
        let mut counts = vec![Count::default(); count];
        solver.solve_batch(&cases::batch(puzzle, &boards)?, &mut counts)?;
        let expected: String = counts.iter().map(|count| format!("{count}\n")).collect();
        let run = program.run(&cases::text(puzzle, &boards)?, &expected)?;
        if let Some(fault) = run.fault {
            report(fault, puzzle, &boards, &counts, &run)?;
            return Ok(None);
        }
        if run.elapsed > ENOUGH
            || start.elapsed() > 2 * ENOUGH
            || 4 * count * puzzle.places().max(32) > MAX_CELLS
        {
            return Ok(Some(run.elapsed.as_secs_f64() * 1e9 / count as f64));
        }
        count *= 4;
    }
}

fn report(
    fault: Fault,
    puzzle: &Puzzle,
    boards: &[Board],
    counts: &[Count],
    run: &program::Run,
) -> Result<()> {
    let mut lines = program::lines(&run.output).map(|words| words.join(" "));
    let mut answers = (0..)
        .zip(counts)
        .map(|(index, count)| (index, count.to_string(), lines.next().unwrap_or_default()));
    match answers.find(|(_, expected, actual)| expected != actual).filter(|_| fault == Fault::Wrong)
    {
        Some((index, expected, actual)) => {
            let board = String::from_utf8(cases::text(puzzle, &boards[index..=index])?)?;
            say!(
                "wrong answer on board {}: expected {expected}, but got {}\n{}",
                index + 1,
                clipped(&actual),
                board.trim_end()
            );
        }
        None if fault == Fault::Wrong => {
            say!("wrong answer: there are more lines than the {} boards", boards.len())
        }
        None => say!("{fault}, on {} boards\n{}", boards.len(), clipped(&run.errors)),
    }
    Ok(())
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
            (cases::show_time(*nanoseconds), backend.unwrap_or_else(|| "-".into()));
        writeln!(
            out,
            "{}",
            format!("{group:<14}{method:<17}{backend:<8}{time:>12}{rate:>16.0}{ratio:>13}")
                .trim_end()
        )?;
    }
    Ok(())
}
