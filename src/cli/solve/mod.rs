//! `douse solve`: reads boards, and prints the answer to each.
//!
//! The first board of each layout is parsed and solved by itself, in [`Session::answer`]. The
//! library's [`Pipeline`] then solves the similar boards that follow in batches, and hands back
//! control at the first one that differs.

mod check;
mod duplicates;
mod picture;

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::check::Tally;
use self::picture::Picture;
use crate::cli::board_flags::{BoardFlags, EMPTY_INPUT};
use crate::cli::flags::{PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::{self, Output, counted, say};
use crate::cli::signals::Signals;
use crate::cli::{answer, progress};
use crate::search::{Checkpoint, Shard};
use crate::study::Verdict;
use crate::text::{Reader, Settings};
use crate::{
    Answer, Control, Count, Engine, Entry, Pipeline, Printing, Puzzle, Solution, Solver, Solvers,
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
  douse solve --all-on 131 --checkpoint 131.ckpt --time-limit 3600
  douse solve --all-on 500 --picture presses.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: BoardFlags,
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
    /// For one board: save the search in FILE as it goes, and go on from FILE if it exists
    #[arg(long, value_name = "FILE", conflicts_with_all = ["any", "closest", "check", "all_solutions"])]
    checkpoint: Option<PathBuf>,
    /// Do only part I of N of the search, from 1; `douse merge` puts the parts together
    #[arg(long, value_name = "I/N", requires = "checkpoint")]
    shard: Option<Shard>,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

impl Args {
    /// Whether any solution will do, so that an unproved one is not a failure.
    fn needs_no_proof(&self) -> bool {
        self.any && !self.all_solutions
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    if args.checkpoint.is_some() && args.run.engine() == Engine::Naive {
        bail!("the naive engine cannot save its search; drop --engine or --checkpoint");
    }
    let signals = Signals::watch()?;
    let settings = progress::during(|| args.puzzle.settings())?;
    if args.check {
        out.outlive_reader();
    }
    let mut session = Session {
        args,
        solvers: Solvers::new(&args.run.options()?.any(args.needs_no_proof())),
        control: signals.attach(args.run.control()),
        started: None,
        picture: args.picture.as_deref().map(Picture::new).transpose()?,
        signals,
        out,
        tally: Tally::default(),
        boards: 0,
        unproved: false,
    };

    match session.read_inputs(&settings) {
        // The output's reader has gone. Stop, but let the exit status reflect the answers so far.
        Err(error) if output::is_closed_pipe(&error) => {}
        result => result?,
    }
    session.finish()
}

/// Starts or resumes the search in a checkpoint file. Returns its answer, and whether the search,
/// or this shard of it, is finished.
fn resume(
    path: &Path,
    shard: Option<Shard>,
    entry: &Entry,
    run: impl FnOnce(&mut Checkpoint) -> crate::Result<Answer>,
) -> Result<(Answer, bool)> {
    let name = || output::shown(path);
    let mut checkpoint =
        Checkpoint::open(path, entry, shard.unwrap_or(Shard::WHOLE)).with_context(name)?;
    if checkpoint.search().is_redone() {
        say!(
            "{}: another release saved this; its bounds and presses are kept, but its search starts again",
            name()
        );
    }
    let answer = run(&mut checkpoint).with_context(name)?;
    if checkpoint.search().is_out_of_reach() {
        say!("no exact method can finish this search; more runs may only narrow its bounds");
    }
    let is_done = checkpoint.search().is_done();
    match (shard, is_done) {
        (Some(shard), true) => say!("part {shard} is done; `douse merge` puts the parts together"),
        (Some(shard), false) => {
            say!("part {shard} is not done; the same command goes on from here")
        }
        (None, _) => {}
    }
    Ok((answer, is_done))
}

/// The state of one `douse solve`, across all of its inputs.
struct Session<'a> {
    args: &'a Args,
    out: &'a mut Output,
    control: Control,
    /// The control for the next board, if its clock is already running. With `--lit`, the solver is
    /// prepared before the board is built, and that counts towards the board's time limit.
    started: Option<Control>,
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
        // Prepare the solver first, to reject a puzzle that is too large before allocating its
        // board.
        let check = |puzzle: &Puzzle| {
            let control = self.started.insert(self.control.clone().started()).clone();
            self.prepare(puzzle, &control).map(drop)
        };
        if args.checkpoint.is_some() {
            let (entry, place) =
                args.input.single_board("--checkpoint", &args.puzzle, settings, check)?;
            return self.answer(&entry, &place).map(drop);
        }
        if let Some((entry, flag)) = args.input.by_flag(&args.puzzle, settings, check)? {
            return self.answer(&entry, flag).map(drop);
        }
        if let Some(board) = &args.input.board {
            return self.read(Reader::new(board.as_bytes(), settings)?, None, "--board").map(drop);
        }
        for path in &args.input.files() {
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
            .guarded(move |work| signals.searching(work));
        if let Some(file) = file {
            pipeline = pipeline.from_file(file);
        }
        // Show progress while parsing stored input, but not while waiting for a terminal or a pipe.
        let is_stored =
            file.is_none_or(|file| file.metadata().is_ok_and(|metadata| metadata.is_file()));
        while let Some(entry) =
            if is_stored { progress::during(|| reader.next()) } else { reader.next() }
        {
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
            bail!("{name}: {EMPTY_INPUT}");
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Gets the solver for a puzzle. With a checkpoint, the time limit does not apply to this step.
    fn prepare(&mut self, puzzle: &Puzzle, control: &Control) -> crate::Result<Solver> {
        if self.args.checkpoint.is_some() {
            return progress::during(|| self.solvers.get(puzzle).cloned());
        }
        self.signals.searching(|| self.solvers.get_with(puzzle, control).cloned())
    }

    /// Solves and prints one board, and returns its solver. `place` is its location, for messages.
    fn answer(&mut self, entry: &Entry, place: &str) -> Result<Solver> {
        let (args, here) = (self.args, || place.to_owned());
        // A resumed search must make progress on every run, so its clock starts only when it
        // reaches new work.
        let control = &match args.checkpoint {
            Some(_) => self.control.clone(),
            None => self.started.take().unwrap_or_else(|| self.control.clone().started()),
        };
        let solver = self.prepare(&entry.puzzle, control).with_context(here)?;
        self.boards += 1;
        if args.check {
            let checked = self.signals.searching(|| crate::study::check(&solver, entry, control));
            self.tally(entry, &place, checked.with_context(here)?)?;
            self.out.flush()?;
            return Ok(solver);
        }
        if self.picture.is_some() {
            entry.puzzle.refuse_stops("--picture").with_context(here)?;
        }
        if self.picture.is_some() && self.boards > 1 {
            bail!("{place}: --picture draws one board, and this is a second");
        }

        let board = &entry.board;
        let (answer, all) = if let Some(path) = &args.checkpoint {
            let (answer, is_done) = resume(path, args.shard, entry, |saved| {
                self.signals.searching(|| saved.run(&solver, control))
            })?;
            self.unproved |= !is_done;
            (answer, None)
        } else if args.all_solutions {
            let list = if args.any { Solver::every_solution } else { Solver::all_solutions };
            let all = self
                .signals
                .searching(|| list(&solver, board, args.limit as usize, control))
                .with_context(here)?;
            self.unproved |= !all.complete && all.presses.len() < args.limit as usize;
            (all.answer.clone(), Some(all))
        } else {
            let solve = if args.closest { Solver::closest } else { Solver::solve_with };
            (self.signals.searching(|| solve(&solver, board, control)).with_context(here)?, None)
        };
        // A shard has already reported its own state, and its bounds cover only its part.
        let range = answer::describe_bounds(&answer)
            .filter(|_| !args.needs_no_proof() && args.shard.is_none());
        self.unproved |= range.is_some();
        if self.boards > 1 && args.show {
            writeln!(self.out)?;
        }
        answer::print(entry, &answer, all.as_ref(), [args.json, args.show], self.out)?;

        if let Some(range) = range {
            let advice = match args.checkpoint {
                Some(_) => "the same command goes on from here",
                None => "a longer --time-limit may narrow it",
            };
            say!("{place}: not proved: {range}; {advice}");
        }
        if let Some(picture) = &self.picture {
            picture.write(entry, &answer, &self.signals)?;
        }
        Ok(solver)
    }

    /// Records the result of `--check` for one level.
    fn tally(
        &mut self,
        level: &Entry,
        place: &dyn Display,
        checked: (Verdict, Count),
    ) -> Result<()> {
        let mut moves = checked.1.presses();
        if self.args.json && level.puzzle.costs().is_some() {
            // The check found the cost, but JSON also gives the number of moves, which takes a
            // solution.
            let solver = self.solvers.get(&level.puzzle)?;
            let answer =
                self.signals.searching(|| solver.solve_with(&level.board, &self.control))?;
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
