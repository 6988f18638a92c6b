//! [`Report`], the public way to write one answer: as a count, as JSON or in words.

use std::fmt::{self, Write};
use std::io;

use super::answer_json::write_answer;
use super::draw::BoardDrawer;
use super::explain::{Explainer, counted, describe_witness};
use super::outcome::{Outcome, Solved, WitnessSums};
use super::steps::{describe_obstacle, tell_steps};
use crate::model::default_spelling;
use crate::{Answer, Board, Entry, Result, Solutions, Spelling};

/// A board and its answer, ready to be written. It displays as `--show` prints it: the aim, the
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
        Ok(Self { entry, answer, all: None, coloured: false, spelling: default_spelling })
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

    /// What the command prints with no flag: the count, after the cells [left](Answer::left) if it has those.
    pub fn line(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            self.answer.left().map_or(Ok(()), |left| write!(f, "{left} "))?;
            write!(f, "{}", self.answer.count())
        })
    }

    /// Writes the line that the command prints under `--json`.
    pub fn write_json(&self, out: impl io::Write) -> Result<()> {
        write_answer(self.entry, self.answer, self.all, out)
    }

    /// Why there is no solution, for a front end that marks the [witness's](crate::Witness::weights) cells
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
        if let Some(obstacle) = witness.obstacle() {
            return Some(describe_obstacle(&self.entry.puzzle, obstacle).into());
        }
        let sums = witness.weights().map(|weights| self.sums(&weights));
        Some(describe_witness(&self.entry.puzzle, sums, "marked", self.spelling).to_string())
    }

    /// The [least solutions](Self::with_solutions) as rows of numbers, and whether that is all of them.
    pub fn solutions(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.list_solutions(f, None))
    }

    /// The words for a puzzle with stops.
    fn tell_in_order(&self, explainer: &Explainer, text: &mut Vec<u8>) -> io::Result<()> {
        let (Entry { puzzle, board, name, .. }, solution) = (self.entry, self.answer.solution());
        explainer.tell_aim(
            text,
            name.as_deref(),
            solution.and_then(|solution| solution.target()),
        )?;
        let Some(solution) = solution else {
            text.extend(
                format!("No solution (-1).\n{}\n", self.reason().unwrap_or_default()).bytes(),
            );
            return Ok(());
        };
        explainer.tell_count(text, Solved::new(solution, &[]))?;
        tell_steps(text, puzzle, board, solution)
    }

    /// A witness's sums over the board and over the target.
    fn sums(&self, weights: &Board) -> [u64; 2] {
        let sum = |board: &Board| {
            board.iter().zip(weights.iter()).map(|(a, b)| u64::from(a) * u64::from(b)).sum()
        };
        [sum(&self.entry.board), sum(&self.entry.puzzle.solved_board())]
    }

    /// Writes the list of solutions, if one was given: drawn if there is a drawer, or else as rows
    /// of numbers.
    fn list_solutions(&self, out: &mut dyn Write, drawer: Option<&BoardDrawer>) -> fmt::Result {
        let Some(all) = self.all else { return Ok(()) };
        let puzzle = &self.entry.puzzle;
        for presses in &all.presses {
            writeln!(out)?;
            if let Some(drawer) = drawer {
                let mut text = Vec::new();
                drawer.presses(&mut text, &presses.to_vec());
                out.write_str(&String::from_utf8_lossy(&text))?;
                continue;
            }
            let mut line = |slots: std::ops::Range<usize>| {
                let numbers =
                    slots.filter_map(|slot| Some(puzzle.signed(presses.get(slot)?).to_string()));
                writeln!(out, "{}", numbers.collect::<Vec<_>>().join(" "))
            };
            if puzzle.is_wiring() {
                line(0..presses.len())?;
            } else {
                puzzle.rows().try_for_each(line)?;
            }
        }
        let count = match all.only_least {
            true => counted(all.presses.len() as u64, "least solution", "least solutions"),
            false => counted(all.presses.len() as u64, "solution", "solutions, cheapest first"),
        };
        if all.complete {
            return writeln!(out, "\n{count}: the list is complete.");
        }
        let [limit, time] = ["limit", "time-limit"].map(|key| (self.spelling)(key, None));
        writeln!(out, "\n{count}: the list is incomplete; raise {limit} or {time}.")
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Entry { puzzle, board, name, columns, .. } = self.entry;
        let explainer = Explainer::new(puzzle, self.coloured, *columns, self.spelling);
        let mut text = Vec::new();
        if puzzle.has_stops() {
            self.tell_in_order(&explainer, &mut text).map_err(|_| fmt::Error)?;
            return f.write_str(&String::from_utf8_lossy(&text));
        }
        // The presses or the witness of a giant board are never written out.
        let marks = explainer.drawer.as_ref().and_then(|_| match self.answer {
            Answer::Minimum(solution) | Answer::Bound(solution) => Some(solution.presses()),
            Answer::Unsolvable(witness) => witness.weights(),
        });
        let bytes = marks.as_ref().map_or(Vec::new(), Board::to_vec);
        let outcome = match self.answer.solution() {
            Some(solution) => Outcome::Solved(Solved::new(solution, &bytes)),
            None => Outcome::Unsolvable(marks.map(|weights| {
                let [here, wanted] = self.sums(&weights);
                WitnessSums { weights: &bytes, here, wanted }
            })),
        };
        let board = if explainer.drawer.is_some() { board.to_vec() } else { Vec::new() };
        explainer.tell(&mut text, name.as_deref(), &board, outcome).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))?;
        self.list_solutions(f, explainer.drawer.as_ref())
    }
}
