//! Answers for people.

use std::fmt::{self, Write};
use std::io;

use super::draw::{Marks, Pen};
use super::json::{self, Answered};
use crate::model::{plainly, printable};
use crate::{
    Answer, Board, Entry, Puzzle, Result, Solution, Solutions, Spelling, Target, Turns, Witness,
};

/// "1 press", "2 presses".
pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// An answer's count, in the puzzle's own unit.
pub(super) fn moves(puzzle: &Puzzle, count: u64) -> String {
    match puzzle.turns() {
        Turns::Up => counted(count, "press", "presses"),
        Turns::Both | Turns::Any => counted(count, "move", "moves"),
    }
}

/// A board and its answer, as the command tells them. It displays as `--show` does: the aim, the
/// presses drawn over the board, and a list of them.
///
/// ```
/// use douse::{Entry, Puzzle, Report, Solver};
///
/// let puzzle = Puzzle::lights(2, 2)?;
/// let entry = Entry::new(puzzle.clone(), puzzle.parse("11/10")?);
/// let answer = Solver::new(&puzzle)?.solve(&entry.board)?;
/// let report = Report::new(&entry, &answer)?;
/// assert!(report.to_string().ends_with("Press, in any order: r1c1 once.\n"));
///
/// let mut json = Vec::new();
/// report.write_json(&mut json)?;
/// assert_eq!(json, b"{\"status\":\"minimum\",\"count\":1,\"presses\":[[1,0],[0,0]]}\n");
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Report<'a> {
    entry: &'a Entry,
    answer: &'a Answer,
    all: Option<&'a Solutions>,
    coloured: bool,
    spelling: Spelling,
}

impl<'a> Report<'a> {
    /// Fails if the entry's board is not a state of its puzzle.
    pub fn new(entry: &'a Entry, answer: &'a Answer) -> Result<Self> {
        entry.puzzle.check(&entry.board)?;
        Ok(Self { entry, answer, all: None, coloured: false, spelling: plainly })
    }

    /// Also lists every least solution.
    pub fn with_solutions(self, all: &'a Solutions) -> Self {
        Self { all: Some(all), ..self }
    }

    /// Whether the words have a terminal's colours.
    pub fn coloured(self, coloured: bool) -> Self {
        Self { coloured, ..self }
    }

    /// How the words spell a setting that they suggest.
    pub fn spelled(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// Writes the line that the command prints under `--json`.
    pub fn write_json(&self, out: impl io::Write) -> Result<()> {
        json::write_line(&Answered { entry: self.entry, answer: self.answer, all: self.all }, out)
    }

    /// Why there is no solution, for a front end that marks the [witness's](Witness::weights) cells
    /// itself. `None` if there is a solution.
    ///
    /// ```
    /// use douse::{Entry, Puzzle, Report, Solver};
    ///
    /// let puzzle = Puzzle::lights(1, 2)?;
    /// let entry = Entry::new(puzzle.clone(), vec![1, 0].into());
    /// let answer = Solver::new(&puzzle)?.solve(&entry.board)?;
    /// let reason = Report::new(&entry, &answer)?.reason().expect("it is unsolvable");
    /// assert!(reason.starts_with("Every press flips an even number of the marked cells"));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn reason(&self) -> Option<String> {
        let Answer::Unsolvable(witness) = self.answer else { return None };
        Some(self.explain(witness.weights().as_ref(), "marked"))
    }

    /// The [least solutions](Self::with_solutions) as rows of numbers, and whether that is all of them.
    pub fn solutions(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.listing(f, false))
    }

    fn pen(&self) -> Pen<'a> {
        Pen { puzzle: &self.entry.puzzle, coloured: self.coloured, fold: self.entry.columns }
    }

    fn setting(&self, key: &str) -> String {
        (self.spelling)(key, None)
    }

    fn too_large(&self, out: &mut dyn Write) -> fmt::Result {
        let picture = (self.spelling)("picture", Some("FILE.png"));
        writeln!(
            out,
            "The board is too large to draw here; use {picture} or {}.",
            self.setting("json")
        )
    }

    fn aim(&self, out: &mut dyn Write) -> fmt::Result {
        let pen = self.pen();
        let state = |value: u8| match pen.has_lights() {
            true => format!("every light {}", if value == 0 { "off" } else { "on" }),
            false => format!("every cell to {}", pen.puzzle.symbol(value)),
        };
        match (pen.puzzle.target(), self.answer.solution().and_then(Solution::target)) {
            (Target::Value(value), _) => writeln!(out, "Aim: turn {}.", state(*value)),
            (Target::Board(values), _) if pen.fits() => {
                writeln!(out, "Aim: reach this board.")?;
                pen.target(out, values)
            }
            (Target::Partial { values, .. }, _) if pen.fits() => {
                writeln!(out, "Aim: reach this board; any value will do at a ?.")?;
                pen.target(out, values)
            }
            (Target::Board(_) | Target::Partial { .. }, _) => {
                writeln!(out, "Aim: reach the target board.")
            }
            (Target::Uniform, Some(value)) => {
                writeln!(out, "Aim: make all cells alike; the best way turns {}.", state(value))
            }
            (Target::Uniform, None) => writeln!(out, "Aim: make all cells alike."),
        }
    }

    fn solution(&self, out: &mut dyn Write, solution: &Solution) -> fmt::Result {
        let pen = self.pen();
        let puzzle = pen.puzzle;
        let count = moves(puzzle, solution.count());
        let lower = solution.lower_bound();
        match self.answer {
            _ if solution.count() == 0 => return writeln!(out, "Already solved: {count}."),
            Answer::Minimum(_) => writeln!(out, "Minimum: {count}.")?,
            _ => writeln!(out, "Found: {count}, not proved least; at least {lower} are needed.")?,
        }
        if !pen.fits() {
            return self.too_large(out);
        }
        let presses = solution.presses();
        if puzzle.is_wiring() {
            pen.board(out, &self.entry.board, Marks::None)?;
        } else {
            pen.board(out, &self.entry.board, Marks::Presses(&presses))?;
            let key = match puzzle.turns() {
                _ if puzzle.modulus() == 2 => "[ ] marks a press",
                Turns::Up => "[1x2] marks a cell at 1 to press twice",
                Turns::Both => {
                    "[1+2] marks a cell at 1 to press forward twice, and [1-2] back twice"
                }
                Turns::Any => "[1+2] marks a cell at 1 whose button to turn by 2",
            };
            let places = if puzzle.is_list() { "" } else { "; r2c3 is row 2, column 3" };
            writeln!(out, "{key}{places}.")?;
        }
        writeln!(out, "Press, in any order: {}.", pen.list(&presses))
    }

    /// Draws the witness, and explains it.
    fn unsolvable(&self, out: &mut dyn Write, witness: &Witness) -> fmt::Result {
        let pen = self.pen();
        writeln!(out, "No solution (-1).")?;
        if !pen.fits() {
            return self.too_large(out);
        }
        let weights = witness.weights();
        pen.board(out, &self.entry.board, weights.as_ref().map_or(Marks::None, Marks::Witness))?;
        writeln!(out, "{}", self.explain(weights.as_ref(), "[marked]"))
    }

    /// A witness in a sentence, which calls the cells with a weight `marked`.
    fn explain(&self, weights: Option<&Board>, marked: &str) -> String {
        let Entry { puzzle, board, .. } = self.entry;
        let Some(weights) = weights else {
            let target = self.setting("target");
            return format!("No value can be reached; give one as {target} to see why.");
        };
        let sum = |board: &Board| -> u64 {
            board.iter().zip(weights.iter()).map(|(a, b)| u64::from(a) * u64::from(b)).sum()
        };
        let here = sum(board);
        let wanted = sum(&puzzle.solved_board());
        let modulus = u64::from(puzzle.modulus());
        if modulus == 2 {
            let parity = if here % 2 == 0 { "even" } else { "odd" };
            let has_lights = self.pen().has_lights();
            let on = if has_lights { "lit".into() } else { format!("at {}", puzzle.symbol(1)) };
            format!(
                "Every press flips an even number of the {marked} cells, so the number of them that \
                 are {on} stays {parity}: it is {here} now, but {wanted} in the target."
            )
        } else {
            format!(
                "Add up the {marked} cells' states, counted from 0, each times its weight: no press \
                 changes that sum mod {modulus}, and it is {} now, but {} in the target.",
                here % modulus,
                wanted % modulus
            )
        }
    }

    /// Lists the least solutions, if there is a list: drawn, or as rows of numbers.
    fn listing(&self, out: &mut dyn Write, drawn: bool) -> fmt::Result {
        let Some(all) = self.all else { return Ok(()) };
        let pen = self.pen();
        for presses in &all.presses {
            writeln!(out)?;
            if drawn && pen.fits() {
                pen.presses(out, presses)?;
                continue;
            }
            let mut line = |slots: std::ops::Range<usize>| {
                let numbers = slots
                    .filter_map(|slot| Some(pen.puzzle.signed(presses.get(slot)?).to_string()));
                writeln!(out, "{}", numbers.collect::<Vec<_>>().join(" "))
            };
            if pen.puzzle.is_wiring() {
                line(0..presses.len())?;
            } else {
                pen.puzzle.rows().try_for_each(line)?;
            }
        }
        let count = counted(all.presses.len() as u64, "least solution", "least solutions");
        if all.complete {
            return writeln!(out, "\n{count}: the list is complete.");
        }
        let [limit, time] = ["limit", "time-limit"].map(|key| self.setting(key));
        writeln!(out, "\n{count}: the list is incomplete; raise {limit} or {time}.")
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.entry.name {
            writeln!(f, "{}", printable(name))?;
        }
        self.aim(f)?;
        match self.answer {
            Answer::Minimum(solution) | Answer::Bound(solution) => self.solution(f, solution)?,
            Answer::Unsolvable(witness) => self.unsolvable(f, witness)?,
        }
        self.listing(f, true)
    }
}
