//! `douse analyze`: prints a puzzle's rank, nullity and quiet patterns, and with `--distribution`
//! how many boards have each par.
//!
//! The library's `study` module computes these. This file formats them as text or JSON.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::value::RawValue;

use crate::cli::flags::{self, PuzzleFlags, RunFlags};
use crate::cli::outcome::Outcome;
use crate::cli::output::{Output, counted, say};
use crate::study::{self, Analysis, Hardest};
use crate::{Board, ErrorKind, Puzzle, Solver};

/// Print this many quiet patterns unless `--patterns` says otherwise.
const DEFAULT_PATTERNS: u64 = 4;
/// Refuse to compute quiet patterns that have more than this many entries in total.
const MAX_PATTERN_ENTRIES: u64 = 1 << 28;
/// Write a number out in decimal only if it has at most this many digits.
const MAX_DIGITS: usize = 1000;
/// The default time limit of the search for a hard board.
const HARD_BOARD_TIME: Duration = Duration::from_secs(5);

const EXAMPLES: &str = "\
The puzzle is 10x10 Lights Out unless the flags say otherwise.

Examples:
  douse analyze --size 5
  douse analyze --preset safe --distribution
  douse analyze --size 9 --distribution --closest
  douse analyze --size 19 --patterns all
  douse analyze --size 1000 --wrap --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = flags::hide(&["on", "ignore-keys", "engine", "simd"]))]
#[command(mut_args = flags::reword("time_limit", "For --distribution; 0 is no limit [default: 60 to count, 5 to seek a hard board]"))]
pub struct Args {
    /// Count the boards for each minimum, and show a hardest one. Past 2^28 solvable boards, give only the hardest par, or bounds on it
    #[arg(long)]
    distribution: bool,
    /// With --distribution, count all boards by the cells that must stay wrong, and show a worst one
    #[arg(long, requires = "distribution")]
    closest: bool,
    /// How many quiet patterns of a basis to give, or `all` [default: 4]
    #[arg(long, value_name = "N", value_parser = parse_pattern_count)]
    patterns: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    puzzle: PuzzleFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

fn parse_pattern_count(text: &str) -> Result<u64, &'static str> {
    if text == "all" { Ok(u64::MAX) } else { text.parse().or(Err("expected a number, or `all`")) }
}

/// Everything that the command prints about a puzzle.
struct Findings {
    puzzle: Puzzle,
    analysis: Analysis,
    patterns: Vec<Board>,
    pars: Option<Pars>,
}

/// What `--distribution` finds.
struct Pars {
    /// Whether boards are counted by their distance to a solvable board, in cells, instead of by
    /// par.
    is_closest: bool,
    /// The number of boards with each par, in decimal. `None` if there are too many to count.
    counts: Option<Vec<String>>,
    /// The hardest board found, and the bounds on the hardest par.
    board: Board,
    bounds: [u64; 2],
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let puzzle = args.puzzle.puzzle()?;
    let options = args.run.options()?;
    let solver = || Solver::with_options(&puzzle, &options);
    let analysis = study::analyze(&puzzle)?;

    let wanted = args.patterns.unwrap_or(if puzzle.is_drawn() { DEFAULT_PATTERNS } else { 0 });
    let wanted = wanted.min(analysis.basis_size);
    let room = MAX_PATTERN_ENTRIES / puzzle.slots() as u64;
    if wanted > room {
        bail!(
            "{wanted} quiet patterns of this size are past the limit of {room}; lower --patterns"
        );
    }
    let patterns = match wanted {
        0 => Vec::new(),
        _ => study::quiet_patterns(&solver()?, wanted as usize),
    };

    let measure = if args.closest { count_by_distance } else { count_by_par };
    let pars = args.distribution.then(|| measure(&solver()?, &args.run)).transpose()?;
    let is_proved = pars.as_ref().is_none_or(|pars| pars.hardest_par().is_some());
    let findings = Findings { puzzle, analysis, patterns, pars };
    if args.json {
        out.write_json(&findings.to_json())?;
    } else {
        findings.print(out)?;
    }
    Ok(if is_proved { Outcome::Answered } else { Outcome::Unproved })
}

/// Counts the boards of each par. If there are too many, it only searches for a hardest board.
fn count_by_par(solver: &Solver, run: &RunFlags) -> Result<Pars> {
    match study::distribution_with(solver, &run.control()) {
        Ok(study::Distribution { counts, hardest: board, .. }) => {
            let par = counts.len() as u64 - 1;
            Ok(Pars {
                is_closest: false,
                counts: Some(in_decimal(counts)),
                board,
                bounds: [par, par],
            })
        }
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            say!("{error}, so only the hardest par is sought");
            let Hardest { board, at_least, at_most, .. } =
                study::hardest(solver, &run.control_or(HARD_BOARD_TIME))?;
            Ok(Pars { is_closest: false, counts: None, board, bounds: [at_least, at_most] })
        }
        Err(error) => Err(error.into()),
    }
}

/// Counts the boards by the fewest cells that any presses leave wrong.
fn count_by_distance(solver: &Solver, run: &RunFlags) -> Result<Pars> {
    let found = study::remoteness(solver, &run.control())?;
    let (counts, most) = (found.counts(MAX_DIGITS).map(in_decimal), found.classes.len() as u64 - 1);
    if counts.is_none() {
        say!("the counts have more than {MAX_DIGITS} digits, so only a worst board is given");
    }
    Ok(Pars { is_closest: true, counts, board: found.worst, bounds: [most, most] })
}

fn in_decimal(counts: Vec<impl ToString>) -> Vec<String> {
    counts.iter().map(ToString::to_string).collect()
}

impl Findings {
    fn print(&self, out: &mut Output) -> Result<()> {
        let Self { puzzle, analysis, .. } = self;
        let known = |value: Option<u64>| {
            value.map_or("none for a composite modulus".into(), |value| value.to_string())
        };
        let share = match analysis.solvable_one_in.to_string() {
            one if one == "1" => "all of them".into(),
            many => format!("1 in {many}"),
        };
        writeln!(out, "cells                {}", puzzle.cells())?;
        writeln!(out, "buttons              {}", puzzle.buttons())?;
        writeln!(out, "modulus              {}", puzzle.modulus())?;
        writeln!(out, "rank                 {}", known(analysis.rank))?;
        writeln!(out, "nullity              {}", known(analysis.nullity))?;
        writeln!(out, "solutions per board  {}", analysis.solutions_per_board)?;
        writeln!(out, "solvable boards      {} ({share})", analysis.solvable_boards)?;
        self.print_patterns(out)?;
        self.pars.as_ref().map_or(Ok(()), |pars| pars.print(puzzle, out))
    }

    fn print_patterns(&self, out: &mut Output) -> Result<()> {
        let puzzle = &self.puzzle;
        let has_free_cells =
            (0..puzzle.places()).any(|place| puzzle.has_cell(place) && !puzzle.counts(place));
        let nothing = if has_free_cells { "no cell that counts" } else { "nothing" };
        for (number, pattern) in (1..).zip(&self.patterns) {
            writeln!(out, "\nQuiet pattern {number}: these presses change {nothing}.")?;
            write!(out, "{}", puzzle.draw_presses(pattern, out.is_coloured())?)?;
        }
        let (shown, all) = (self.patterns.len() as u64, self.analysis.basis_size);
        if shown < all {
            writeln!(
                out,
                "\nShown: {shown} of the {all} quiet patterns of a basis; see --patterns."
            )?;
        }
        Ok(())
    }
}

impl Pars {
    fn hardest_par(&self) -> Option<u64> {
        (self.bounds[0] == self.bounds[1]).then_some(self.bounds[0])
    }

    fn print(&self, puzzle: &Puzzle, out: &mut Output) -> Result<()> {
        if let Some(counts) = &self.counts {
            // A count may not fit an integer, so pad all to one width and scale the bars by the
            // first ten digits.
            let width = counts.iter().map(String::len).fold(10, usize::max);
            let size =
                |count: &String| format!("{count:0>width$}")[..10].parse::<u64>().unwrap_or(0);
            let most = counts.iter().map(size).fold(1, u64::max);
            writeln!(
                out,
                "\n{:>4} {:>width$}",
                if self.is_closest { "left" } else { "par" },
                "boards"
            )?;
            for (par, count) in counts.iter().enumerate() {
                write!(out, "{par:>4} {count:>width$}")?;
                if out.is_terminal() {
                    write!(out, "  {}", "█".repeat((50 * size(count)).div_ceil(most) as usize))?;
                }
                writeln!(out)?;
            }
        }
        let Self { board, bounds: [at_least, at_most], .. } = self;
        if self.is_closest {
            writeln!(
                out,
                "\nA worst board, with {} left wrong:",
                counted(*at_most, "cell", "cells")
            )?;
        } else if at_least == at_most {
            writeln!(out, "\nA hardest board, with par {at_most}:")?;
        } else {
            writeln!(out, "\nThe hardest par is from {at_least} to {at_most}.")?;
            writeln!(out, "The hardest board found, with par at least {at_least}:")?;
        }
        Ok(puzzle.write_board(board, out)?)
    }
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct FindingsJson<'a, Presses, Values> {
    basis_size: u64,
    buttons: usize,
    cells: usize,
    #[serde(flatten)]
    pars: Option<ParsJson<'a, Values>>,
    #[serde(rename = "mod")]
    modulus: u8,
    nullity: Option<u64>,
    quiet_patterns: Vec<Presses>,
    quiet_patterns_complete: bool,
    rank: Option<u64>,
    solutions_per_board: Option<String>,
    solvable_boards: Option<String>,
}

#[derive(serde::Serialize)]
struct ParsJson<'a, Values> {
    distribution: Option<Vec<&'a RawValue>>,
    hardest: Values,
    hardest_par: Option<u64>,
    hardest_par_bounds: [u64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<u64>,
}

impl Findings {
    fn to_json(&self) -> impl serde::Serialize {
        let Self { puzzle, analysis, patterns, pars } = self;
        FindingsJson {
            basis_size: analysis.basis_size,
            buttons: puzzle.buttons(),
            cells: puzzle.cells(),
            pars: pars.as_ref().map(|pars| ParsJson {
                distribution: pars.counts.as_ref().and_then(|counts| {
                    counts.iter().map(|count| serde_json::from_str(count).ok()).collect()
                }),
                hardest: puzzle.serialize_values(&pars.board),
                hardest_par: pars.hardest_par(),
                hardest_par_bounds: pars.bounds,
                left: pars.hardest_par().filter(|_| pars.is_closest),
            }),
            modulus: puzzle.modulus(),
            nullity: analysis.nullity,
            quiet_patterns: patterns
                .iter()
                .map(|pattern| puzzle.serialize_presses(pattern))
                .collect(),
            quiet_patterns_complete: patterns.len() as u64 == analysis.basis_size,
            rank: analysis.rank,
            solutions_per_board: analysis.solutions_per_board.decimal(MAX_DIGITS),
            solvable_boards: analysis.solvable_boards.decimal(MAX_DIGITS),
        }
    }
}
