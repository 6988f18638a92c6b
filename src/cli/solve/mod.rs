//! `douse solve`.

mod check;
mod picture;
mod twins;

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use self::check::Tally;
use self::picture::Picture;
use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::counted;
use crate::cli::output::{self, Output, say};
use crate::cli::signals::Signals;
use crate::study::Verdict;
use crate::text::{Reader, Settings};
use crate::{
    Answer, Control, Count, Entry, Pipeline, Printing, Puzzle, Report, Solution, Solver, Solvers,
};

const EXAMPLES: &str = "\
Prints a line a board: the minimum, -1 if there is no solution, or <=N if a solution was found but
not proved least. Without --size, a blank line ends a board.

Examples:
  douse solve --board 010/111/010 --show
  douse solve --preset safe --board 312/011/323 --json
  douse solve --all-on 19
  douse solve --size 5 --lit r1c1,r1c2,r2c1
  douse solve --wiring 'A: A B; B: B C; C: A C' --mod 4 --board 222 --show
  douse solve --board 110/100/001 --costs '1 9 5/2 2 0/4 1 1'
  douse solve --board 1100/1001/1000/1010 --closest --show
  douse solve --check levels.jsonl
  douse solve --all-on 500 --picture presses.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files of boards; `-` or none is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["board", "all_on", "lit"])]
    files: Vec<PathBuf>,
    /// One board in place, such as 010/111
    #[arg(long, value_name = "ROWS", allow_hyphen_values = true, conflicts_with = "all_on")]
    board: Option<String>,
    /// The board of ones, of size N or RxC
    #[arg(long, value_name = "N")]
    all_on: Option<String>,
    /// One board as its cells at state 1, such as r1c2,r3c3, or @FILE
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true, conflicts_with_all = ["board", "all_on"])]
    lit: Option<String>,
    /// State the aim, draw the presses and list them
    #[arg(long, conflicts_with_all = ["json", "check"])]
    show: bool,
    /// Print one JSON object a board
    #[arg(long)]
    json: bool,
    /// Any solution will do: no search for the least. With --all-solutions, list every one, cheapest first
    #[arg(long, conflicts_with = "check")]
    any: bool,
    /// Leave the fewest cells off their target, and then take the fewest moves. Prints both numbers
    #[arg(long, conflicts_with_all = ["check", "all_solutions"])]
    closest: bool,
    /// Check a level pack: count by par, and name each level that is unsolvable or states a wrong par
    #[arg(long, conflicts_with_all = ["all_solutions", "picture"])]
    check: bool,
    /// List every least solution, up to --limit
    #[arg(long)]
    all_solutions: bool,
    /// The most solutions that --all-solutions lists
    #[arg(long, value_name = "N", default_value_t = 100, requires = "all_solutions", value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Draw the one board and its answer in FILE.svg, or FILE.png for a big board
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

impl Args {
    /// Whether a bound is as good an answer as was asked for.
    fn needs_no_proof(&self) -> bool {
        self.any && !self.all_solutions
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let settings = args.puzzle.settings()?;
    let signals = Signals::watch()?;
    if args.check {
        out.outlive_reader();
    }
    let mut session = Session {
        args,
        solvers: Solvers::new(&args.run.options()?.any(args.needs_no_proof())),
        control: signals.attach(args.run.control()),
        picture: args.picture.as_deref().map(Picture::new).transpose()?,
        signals,
        out,
        tally: Tally::default(),
        boards: 0,
        unproved: false,
    };

    match session.read_inputs(&settings) {
        // Nobody reads the rest, but the exit status still tells of the answers so far.
        Err(error) if output::is_closed_pipe(&error) => {}
        result => result?,
    }
    session.finish()
}

fn all_on_puzzle(size: &str, settings: &Settings, sized: bool) -> Result<Puzzle> {
    let puzzle = settings
        .clone()
        .set("size", size)?
        .puzzle()
        .with_context(|| format!("--all-on {}", output::shown(size)))?;
    if sized && settings.puzzle()? != puzzle {
        bail!("--all-on contradicts --size; drop --size");
    }
    Ok(puzzle)
}

struct Session<'a> {
    args: &'a Args,
    out: &'a mut Output,
    control: Control,
    signals: Signals,
    picture: Option<Picture>,
    solvers: Solvers,
    tally: Tally,
    boards: u64,
    unproved: bool,
}

impl Session<'_> {
    fn read_inputs(&mut self, settings: &Settings) -> Result<()> {
        let args = self.args;
        if let Some(size) = &args.all_on {
            let puzzle = all_on_puzzle(size, settings, args.puzzle.has("size"))?;
            flags::say_notes(settings)?;
            return self.answer(&Entry::new(puzzle.clone(), puzzle.all_on()), "--all-on").map(drop);
        }
        if let Some(names) = &args.lit {
            if !settings.has_size()? {
                bail!("--lit does not show the board's size; give --size");
            }
            let puzzle = settings.puzzle()?;
            flags::say_notes(settings)?;
            // Past what any engine takes, a board would only fill the memory.
            self.solvers.get(&puzzle)?;
            let board = puzzle.lit(&flags::text("lit", names)?)?;
            if board.sum() == 0 && names.starts_with('@') {
                bail!(
                    "--lit {}: the file names no cell; for a dark board, give --lit ''",
                    output::shown(names)
                );
            }
            return self.answer(&Entry::new(puzzle, board), "--lit").map(drop);
        }
        if let Some(board) = &args.board {
            return self.read(Reader::new(board.as_bytes(), settings)?, None, "--board").map(drop);
        }
        let stdin = [PathBuf::from("-")];
        for path in if args.files.is_empty() { &stdin } else { &args.files[..] } {
            let (file, name) = output::open(path)?;
            let reader = Reader::new(output::reader(&file), settings)?;
            if file.is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
                say!("type a board, a row a line; a blank line ends it, and {end} quits");
            }
            if self.read(reader, Some(&file), &name)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Answers every board of one input. Breaks at Ctrl-C.
    fn read<R: Read>(
        &mut self,
        mut reader: Reader<R>,
        file: Option<&File>,
        name: &str,
    ) -> Result<ControlFlow<()>> {
        let args = self.args;
        let printing = match (args.json, args.show) {
            (true, _) => Printing::Json,
            (_, true) => {
                Printing::Words { coloured: self.out.is_coloured(), spelling: output::as_flag }
            }
            _ => Printing::Counts,
        };
        let before = self.boards;
        let signals = self.signals.clone();
        let mut pipeline = Pipeline::new(&self.control)
            .closest(args.closest)
            .guarded(move |work| signals.shield(work));
        if let Some(file) = file {
            pipeline = pipeline.from_file(file);
        }
        while let Some(entry) = reader.next() {
            let entry = entry.with_context(|| name.to_owned())?;
            let solver = self.answer(&entry, &format!("{name}: line {}", entry.line))?;
            if args.check && !self.signals.raised() {
                pipeline.check(&mut reader, &solver, |level, checked, is_last| {
                    let place = format_args!("{name}: line {}", level.line);
                    self.tally(level, &place, checked)?;
                    anyhow::Ok(if is_last { self.out.flush() } else { Ok(()) }?)
                })?;
            } else if !args.all_solutions && args.picture.is_none() && !self.signals.raised() {
                let streamed = pipeline.print(&mut reader, &solver, printing, self.out);
                let bounds = pipeline.take_bounds();
                if bounds > 0 && !args.needs_no_proof() {
                    say!(
                        "{name}: {} not proved; try a longer --time-limit",
                        counted(bounds, "more answer is", "more answers are")
                    );
                    self.unproved = true;
                }
                streamed?;
            }
            if self.signals.raised() {
                return Ok(ControlFlow::Break(()));
            }
        }
        if self.boards == before {
            bail!("{name}: line 1: the input is empty; expected a board, a row a line");
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Solves and prints one board, which `place` names in messages.
    fn answer(&mut self, entry: &Entry, place: &str) -> Result<Solver> {
        let (args, here) = (self.args, || place.to_owned());
        for note in &entry.notes {
            say!("{place}: {}", note.spelled(output::as_flag));
        }
        let solver = self.solvers.get(&entry.puzzle).with_context(here)?.clone();
        self.boards += 1;
        if args.check {
            let checked =
                self.signals.shield(|| crate::study::check(&solver, entry, &self.control));
            self.tally(entry, &place, checked.with_context(here)?)?;
            self.out.flush()?;
            return Ok(solver);
        }
        if self.picture.is_some() && self.boards > 1 {
            bail!("{place}: --picture draws one board, and this is a second");
        }

        let (board, control) = (&entry.board, &self.control);
        let solved = self.signals.shield(|| {
            if !args.all_solutions {
                let solve = if args.closest { Solver::closest } else { Solver::solve_with };
                return solve(&solver, board, control).map(|answer| (answer, None));
            }
            let list = if args.any { Solver::every_solution } else { Solver::all_solutions };
            list(&solver, board, args.limit as usize, control)
                .map(|all| (all.answer.clone(), Some(all)))
        });
        let (answer, all) = solved.with_context(here)?;
        self.unproved |= answer.count().is_bound() && !args.needs_no_proof();
        self.unproved |= all
            .as_ref()
            .is_some_and(|all| !all.complete && all.presses.len() < args.limit as usize);
        let report =
            Report::new(entry, &answer)?.coloured(self.out.is_coloured()).spelled(output::as_flag);
        let report = all.as_ref().map_or(report, |all| report.with_solutions(all));
        if args.json {
            report.write_json(&mut *self.out)?;
        } else if args.show {
            write!(self.out, "{}{report}", if self.boards > 1 { "\n" } else { "" })?;
        } else {
            write!(self.out, "{}\n{}", report.line(), report.solutions())?;
        }
        self.out.flush()?;

        if let (Answer::Bound(found), false) = (&answer, args.needs_no_proof()) {
            let range =
                match (answer.left().filter(|left| left.is_bound()), found.left_lower_bound()) {
                    (Some(left), Some(lower)) => {
                        format!(
                            "the fewest cells left are from {lower} to {}",
                            left.presses().unwrap_or(lower)
                        )
                    }
                    _ => format!("the minimum is from {} to {}", found.lower_bound(), found.cost()),
                };
            say!("{place}: not proved: {range}; a longer --time-limit may narrow it");
        }
        if let Some(picture) = &self.picture {
            picture.write(entry, &answer, &self.signals)?;
        }
        Ok(solver)
    }

    fn tally(
        &mut self,
        level: &Entry,
        place: &dyn Display,
        checked: (Verdict, Count),
    ) -> Result<()> {
        let mut moves = checked.1.presses();
        if self.args.json && level.puzzle.costs().is_some() {
            // The check knows only the cost.
            let solver = self.solvers.get(&level.puzzle)?;
            let answer = self.signals.shield(|| solver.solve_with(&level.board, &self.control))?;
            moves = answer.solution().map(Solution::count);
        }
        self.tally.add(self.out, level, place, checked, self.args.json.then_some(moves))
    }

    fn finish(self) -> Result<Outcome> {
        let outcome = match self.args.check {
            true => self.tally.finish(self.out, self.args.json, self.signals.raised())?,
            false if self.unproved => Outcome::Unproved,
            false => Outcome::Answered,
        };
        Ok(if outcome == Outcome::Answered && self.signals.raised() {
            Outcome::Interrupted
        } else {
            outcome
        })
    }
}
