//! `douse bench`.

mod compare;
mod rivals;
mod row;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::Value;

use self::rivals::Rivals;
use self::row::{DEFAULT_BATCH, Row, Source};
use crate::bench::{self, Case, Ceilings};
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::inputs::{Format, Inputs};
use crate::cli::judge::{self, Judge, Sizing};
use crate::cli::outcome::{Faulty, Outcome};
use crate::cli::output::{Output, say, shown};
use crate::cli::program::Runner;
use crate::cli::subject::Subject;
use crate::{Backend, Engine, Preset, Puzzle, Solver};

/// The default time for one run of a program.
const RUN_LIMIT: Duration = Duration::from_secs(10);
/// The most bytes of boards in one call.
const MAX_CALL_BYTES: usize = 1 << 31;

const EXAMPLES: &str = "\
Every case checks its answers. It runs on one thread unless --threads says otherwise; --engine and
--simd narrow the table.

With a judge, a program gets one of that judge's inputs for each run. Without one, it gets many
boards as `douse generate` prints them, 10x10 unless the flags say otherwise, and prints a line for
each: the minimum or -1. It is ranked beside douse's own command through the same pipe, and a
library beside douse from the same bytes.

Examples:
  douse bench
  douse bench --preset safe --json
  douse bench 14939 -- ./my-solution
  douse bench --size 5 -- ./my-solver
  douse bench --library ./libmine.so
  douse bench --library a.so --library b.so --batch 1,64,4096,1000000
  douse bench --compare old.jsonl new.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = flags::hide(&["on", "ignore-keys"]))]
#[command(mut_args = flags::reword("threads", "The number of threads [default: 1]"))]
#[command(mut_args = flags::reword("time_limit", "For one run of the program, and for douse's own search; 0 is no limit [default: 10, and 60]"))]
#[command(mut_args = |flag: clap::Arg| if flag.get_id() == "engine" { flag.value_parser(row_names()).help("Only the rows of this engine") } else { flag })]
pub struct Args {
    /// The judge that the program is written for; `douse judge` lists them
    #[arg(requires = "program")]
    judge: Option<String>,
    /// Your solver and its arguments, to rank beside douse
    #[arg(last = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
    /// Time a shared library's `void solve(const uint8_t *boards, size_t count, int32_t *minima)`. Repeat it for several
    #[arg(long, value_name = "FILE", conflicts_with_all = ["program", "judge"])]
    library: Vec<PathBuf>,
    /// A row for each number of boards in a call, for douse and each library [default: 4096]
    #[arg(long, value_name = "N,...", value_delimiter = ',', conflicts_with_all = ["program", "judge"], value_parser = clap::value_parser!(u32).range(1..))]
    batch: Vec<u32>,
    /// Say what is faster, slower or within the noise, between two saved outputs of --json
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set, conflicts_with_all = ["program", "judge", "library", "batch"])]
    compare: Vec<PathBuf>,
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

/// What the `engine` of a row can be, apart from whole programs.
fn row_names() -> Vec<&'static str> {
    [flags::engine_names(), vec!["bytes", "parse", "parse-forgiving"]].concat()
}

fn rules(puzzle: &Puzzle) -> Result<Value> {
    Ok(serde_json::from_str(&puzzle.to_json())?)
}

/// What all of a judge's puzzles share.
fn rules_of_judge(judge: &Judge) -> Result<Value> {
    let (puzzle, varying): (_, &[&str]) = match judge.sizing {
        Sizing::Fixed(rows, cols) => (judge.grid(rows, cols)?, &[]),
        Sizing::Machine => (judge.grid(2, 2)?, &["size", "rule"]),
        _ => (judge.grid(2, 2)?, &["size"]),
    };
    let mut rules = rules(&puzzle)?;
    rules
        .as_object_mut()
        .into_iter()
        .for_each(|keys| keys.retain(|key, _| !varying.contains(&&**key)));
    Ok(rules)
}

/// `douse` starts this command again.
pub fn run(args: &Args, douse: Option<Vec<OsString>>, out: &mut Output) -> Result<Outcome> {
    if let [old, new] = &args.compare[..] {
        if !args.puzzle.is_empty() {
            bail!("--compare measures nothing, so it takes no puzzle flags");
        }
        compare::run(old, new, args.json, out)?;
        return Ok(Outcome::Answered);
    }
    let limit = args.run.time_limit.unwrap_or(RUN_LIMIT);
    // A library's process does all its repeats in one run.
    let repeats =
        if !args.library.is_empty() && !limit.is_zero() { args.duration } else { Duration::ZERO };
    let bench = Bench { args, douse, runner: Runner::new(limit.saturating_add(repeats))? };
    match &args.judge {
        Some(name) => bench.for_judge(judge::find_alone(name, &args.puzzle)?, out),
        None => bench.for_puzzle(&args.puzzle.puzzle()?, out),
    }
}

struct Bench<'a> {
    args: &'a Args,
    douse: Option<Vec<OsString>>,
    runner: Runner,
}

impl Bench<'_> {
    fn threads(&self) -> u16 {
        self.args.run.threads.unwrap_or(1)
    }

    /// `work` is what douse is told to do.
    fn rivals<'a>(
        &self,
        yours: Subject<'a>,
        format: Format,
        blank: Row,
        mut work: Vec<String>,
    ) -> Result<Rivals<'a>> {
        let run = &self.args.run;
        work.extend([
            format!("--engine={}", run.engine()),
            format!("--simd={}", run.simd),
            format!("--threads={}", self.threads()),
        ]);
        let inputs = Inputs { format, options: run.options()?, control: run.control() };
        Ok(Rivals {
            yours,
            inputs,
            douse: self.douse.clone(),
            same_work: work,
            blank,
            duration: self.args.duration,
        })
    }

    fn program(&self) -> Subject<'_> {
        Subject::program(&self.runner, self.args.program.clone())
    }

    fn for_judge(&self, judge: &'static Judge, out: &mut Output) -> Result<Outcome> {
        let blank =
            Row::blank(judge.names[0], rules_of_judge(judge)?, self.threads(), Source::Pipe);
        let work = vec!["judge".into(), judge.names[0].into()];
        let (rows, inputs, slowest) =
            self.rivals(self.program(), Format::Judge(judge), blank, work)?.for_judge()?;
        self.print(ranked(rows), &Ceilings::measure(self.args.duration), out)?;
        if !self.args.json {
            let slowest = bench::show_time(slowest.as_secs_f64() * 1e9);
            writeln!(out, "\nRight on all {inputs} inputs; the slowest run took {slowest}.")?;
        }
        Ok(Outcome::Answered)
    }

    fn for_puzzle(&self, puzzle: &Puzzle, out: &mut Output) -> Result<Outcome> {
        let Args { puzzle: flags, program, library, batch, run, .. } = self.args;
        puzzle.refuse_stops("`bench`")?;
        if puzzle.places() > 1 << 20 {
            bail!(
                "bench takes boards of up to 2^20 cells; time `douse solve --all-on` for a giant one"
            );
        }
        let solver = Solver::with_options(puzzle, &run.options()?)?;
        let Some(most) = self.boards_to_time(&solver)? else {
            say!(
                "a board of this puzzle could not be proved in time, so there is nothing to measure"
            );
            return Ok(Outcome::Unproved);
        };
        let words = Vec::from_iter(flags.words());
        let group = match &words[..] {
            [] => "lights-10x10",
            [only] => only
                .strip_prefix("--preset=")
                .filter(|name| name.parse::<Preset>().is_ok())
                .unwrap_or("puzzle"),
            _ => "puzzle",
        };
        let blank = |source| anyhow::Ok(Row::blank(group, rules(puzzle)?, self.threads(), source));
        let (format, ceilings) =
            (Format::Plain(solver.clone()), Ceilings::measure(self.args.duration));

        let rows = if !library.is_empty() || !batch.is_empty() {
            self.time_calls(&solver, blank(Source::Bytes)?, most, &ceilings)?
        } else if !program.is_empty() {
            let work = ["solve".into()].into_iter().chain(flags.words()).collect();
            let piped = self
                .rivals(self.program(), format, blank(Source::Pipe)?, work)?
                .for_stream(&solver)?;
            let mut cases = bench::for_puzzle(group, puzzle, most);
            cases.retain(|case| case.engine().is_some());
            [ranked(piped), ranked(self.time_cases(cases, &ceilings)?)].concat()
        } else {
            let cases = if flags.is_empty() {
                bench::standard()
            } else {
                bench::for_puzzle(group, puzzle, most)
            };
            self.time_cases(cases, &ceilings)?
        };
        if rows.is_empty() {
            bail!("this puzzle has no row for --engine {}", run.engine);
        }
        self.print(rows, &ceilings, out)?;
        Ok(Outcome::Answered)
    }

    /// Ranks douse and the libraries, for each length of call. douse solves `most` boards in a moment.
    fn time_calls(
        &self,
        solver: &Solver,
        blank: Row,
        most: usize,
        ceilings: &Ceilings,
    ) -> Result<Vec<Row>> {
        let Args { library: files, batch, run, duration, .. } = self.args;
        let places = solver.puzzle().places();
        let usual = most.min(DEFAULT_BATCH as usize);
        let longest = batch.iter().max().map_or(0, |&longest| longest as usize);
        if longest.saturating_mul(places) > MAX_CALL_BYTES {
            bail!(
                "--batch {longest}: a call holds at most 2^31 bytes, which is {} of these boards",
                MAX_CALL_BYTES / places
            );
        }
        let mut libraries = Vec::new();
        for file in files {
            let subject =
                Subject::library(&self.runner, self.douse.clone(), file, solver.puzzle())?;
            let name = if files.len() > 1 { shown(file) } else { "your library".into() };
            libraries.push((
                name,
                self.rivals(subject, Format::Plain(solver.clone()), blank.clone(), Vec::new())?,
            ));
        }
        let blame = |name: &str| {
            if files.len() > 1 {
                say!("that was {name}");
            }
        };
        let own_name = match run.engine() {
            Engine::Auto | Engine::Direct => "batch".into(),
            engine => engine.to_string(),
        };
        let backend = Some(run.backend()?.unwrap_or_else(Backend::best).to_string());

        let lengths =
            if batch.is_empty() { vec![None] } else { batch.iter().copied().map(Some).collect() };
        let mut table = Vec::new();
        for batch in lengths {
            // Short calls go through different boards, so that the CPU cannot learn their branches.
            let len = batch.map_or(usual, |batch| batch as usize);
            let boards = rivals::first_boards(solver, &run.control(), usual.next_multiple_of(len))?;
            let row = |name: &str, timing, count: usize| {
                let ceiling = ceilings.for_reading(count, places as f64);
                Row { batch, ..blank.timed(name, timing) }.under(ceiling.name, ceiling.nanoseconds)
            };
            let (mut rows, mut count) =
                (Vec::new(), if files.is_empty() { boards.counts.len() } else { 0 });
            for (name, library) in &libraries {
                let (timing, timed) = library
                    .for_library(&boards, len, batch.is_none())
                    .inspect_err(|_| blame(name))?;
                rows.push(row(name, timing, timed));
                count = count.max(timed);
            }
            let own = rivals::time_douse(solver, &boards.first(count), len, *duration)?;
            rows.push(Row { backend: backend.clone(), ..row(&own_name, own, count) });
            table.extend(ranked(rows));
        }
        for (name, library) in &libraries {
            library.check_systematic_cases(usual, 0).inspect_err(|_| blame(name))?;
        }
        Ok(table)
    }

    /// How many boards douse solves in a moment, since they may take seconds each. `None` if one is not proved.
    fn boards_to_time(&self, solver: &Solver) -> Result<Option<usize>> {
        const MOMENT: Duration = Duration::from_millis(400);
        let (control, mut taken) = (self.args.run.control(), MOMENT);
        // The first round also prepares the solver, so a quick one is timed again.
        for _ in 0..2 {
            let start = Instant::now();
            for board in bench::boards(solver.puzzle()).take(2) {
                if solver.solve_with(&board, &control)?.count().is_bound() {
                    return Ok(None);
                }
            }
            taken = start.elapsed();
            if taken > MOMENT {
                break;
            }
        }
        let most = MOMENT.as_nanos() / taken.as_nanos().max(1);
        Ok(Some(most.clamp(1, 1 << 20) as usize))
    }

    /// Those that the flags choose.
    fn time_cases(&self, mut cases: Vec<Case>, ceilings: &Ceilings) -> Result<Vec<Row>> {
        let (run, backend) = (&self.args.run, self.args.run.backend()?);
        cases.retain(|case| {
            // `direct` is also all that runs on the direct engine.
            let names =
                ["auto".into(), case.method(), case.engine().unwrap_or(Engine::Direct).to_string()];
            names.contains(&run.engine)
                && backend.zip(case.backend()).is_none_or(|(wanted, own)| wanted == own)
        });
        let cores = std::thread::available_parallelism()?.get().min(self.threads().into());
        let time = |case: &Case| {
            let Some(timing) = case.time(self.args.duration)? else {
                say!("{} gave a wrong answer", case.name());
                return Err(Faulty.into());
            };
            let blank =
                Row::blank(case.puzzle(), rules(case.rules())?, self.threads(), Source::Cache);
            let backend = case.backend().map(|backend| backend.to_string());
            let row = Row { backend, ..blank.timed(&case.method(), timing) };
            Ok(match case.ceiling(ceilings) {
                Some(ceiling) => row.under(ceiling.name, ceiling.nanoseconds / cores as f64),
                None => row,
            })
        };
        cases.iter().map(time).collect()
    }

    fn print(&self, rows: Vec<Row>, ceilings: &Ceilings, out: &mut Output) -> Result<()> {
        match self.args.json {
            true => rows.iter().try_for_each(|row| out.write_json(row))?,
            false => row::print_table(&rows, ceilings, out)?,
        }
        out.flush()?;
        // With no time to settle, the spread says nothing of the machine.
        if !self.args.duration.is_zero() {
            row::warn_of_noise(&rows, ceilings);
        }
        Ok(())
    }
}

/// Quickest first.
fn ranked(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_by(|a, b| a.ns_per_board.total_cmp(&b.ns_per_board));
    rows
}
