//! Reads and writes a judge's input.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail};

use super::case::Case;
use super::machine;
use super::table::{Framing, Judge, Reply, Sizing};
use crate::cli::output::describe;
use crate::text::Lines;
use crate::text::excerpt;
use crate::{Board, Puzzle, Target};

/// The lines of an input that are not blank.
struct Input<R> {
    lines: Lines<R>,
    line: String,
}

impl<R: Read> Input<R> {
    fn next(&mut self) -> Result<Option<&str>> {
        while self.lines.read_line(&mut self.line)? {
            if !self.text().is_empty() {
                return Ok(Some(self.text()));
            }
        }
        Ok(None)
    }

    fn text(&self) -> &str {
        self.line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}'))
    }

    /// Parses the next line, which must be there, and names it in any error.
    fn expect<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if self.next()?.is_none() {
            bail!("line {}: the input ends, but {what} should follow", self.lines.number() + 1);
        }
        parse(self.text()).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        let shown = excerpt(self.text());
        anyhow!("line {}: {}\n    {shown}", self.lines.number(), describe(&error))
    }
}

/// `N` numbers, none above `most`.
fn numbers<const N: usize>(text: &str, what: &str, most: usize) -> Result<[usize; N]> {
    let parsed: Option<Vec<usize>> =
        text.split_whitespace().map(|number| number.parse().ok()).collect();
    let numbers: [usize; N] = parsed
        .and_then(|parsed| parsed.try_into().ok())
        .with_context(|| format!("expected {what}"))?;
    if numbers.iter().any(|&number| number > most) {
        bail!("this judge's limit is {most}; `douse solve` takes larger boards");
    }
    Ok(numbers)
}

/// The length of a board's side, within a judge's limits.
fn side(text: &str, least: usize, most: usize) -> Result<usize> {
    let [side] = numbers(text, "the side, one number", most)?;
    if side < least {
        bail!("this judge's sides start at {least}; `douse solve` takes smaller boards");
    }
    Ok(side)
}

impl Judge {
    /// The puzzle of one row, which must come to look like `goal`.
    pub fn row(&self, goal: Board) -> Result<Puzzle> {
        let row = Puzzle::builder().rectangle(1, goal.len()).target(Target::Board(goal));
        Ok((self.rules)(row).build()?)
    }

    pub fn grid(&self, rows: usize, cols: usize) -> Result<Puzzle> {
        Ok((self.rules)(Puzzle::builder().rectangle(rows, cols)).build()?)
    }

    /// Hands each board to `answer` as soon as it is whole. With `to_end`, also checks that nothing
    /// follows the last.
    pub fn read(
        &self,
        source: impl Read,
        to_end: bool,
        mut answer: impl FnMut(Case) -> Result<()>,
    ) -> Result<()> {
        let mut input = Input { lines: Lines::new(source), line: String::new() };
        let what = "the number of boards";
        let count = match self.framing {
            Framing::One => 1,
            Framing::Counted => input.expect(what, |text| numbers::<1>(text, what, usize::MAX))?[0],
            Framing::Named | Framing::All => usize::MAX,
        };
        for index in 0..count {
            let mut name = None;
            if count == usize::MAX {
                match input.next()? {
                    None if index == 0 => bail!("line 1: the input is empty"),
                    None => break,
                    Some("end") if self.framing == Framing::Named => break,
                    Some(first) => name = Some(first.to_owned()),
                }
            }
            let mut case = match self.sizing {
                Sizing::Machine => {
                    let counting = self.reply == Reply::CounterSum;
                    machine::read(input.text(), |lights| self.cells(lights), counting)
                        .map_err(|error| input.blame(error))?
                }
                _ => self.board(&mut input)?,
            };
            case.name = name.filter(|_| self.framing == Framing::Named);
            answer(case).with_context(|| format!("line {}", input.lines.number()))?;
        }
        if to_end && self.framing != Framing::Named && input.next()?.is_some() {
            return Err(input.blame(anyhow!(
                "the input should have ended; `douse solve` takes any number of boards"
            )));
        }
        Ok(())
    }

    fn cells(&self, text: &str) -> Result<Vec<u8>> {
        let value = |symbol: char| {
            let value = self.symbols.chars().position(|known| known.eq_ignore_ascii_case(&symbol));
            value.map(|value| value as u8).with_context(|| {
                format!("stray character {symbol:?}; cells are one of {}", self.symbols)
            })
        };
        text.chars().filter(|symbol| !symbol.is_whitespace()).map(value).collect()
    }

    /// Reads the next line, as a row of `len` cells.
    fn read_row(&self, input: &mut Input<impl Read>, what: &str, len: usize) -> Result<Vec<u8>> {
        input.expect(what, |text| match self.cells(text)? {
            cells if cells.len() == len => Ok(cells),
            cells => bail!("{what} has {} cells, but needs {len}", cells.len()),
        })
    }

    fn board(&self, input: &mut Input<impl Read>) -> Result<Case> {
        let puzzle = match self.sizing {
            Sizing::Square(least, most) => {
                let side = input.expect("the side", |text| side(text, least, most))?;
                self.grid(side, side)?
            }
            Sizing::Rectangle(most) => input.expect("the size", |text| {
                numbers(text, "the rows and columns, two numbers", most)
                    .and_then(|[rows, cols]| self.grid(rows, cols))
            })?,
            Sizing::Row(least, most) => {
                let len = input.expect("the length", |text| side(text, least, most))?;
                let start = self.read_row(input, "the row to start from", len)?;
                let goal = self.read_row(input, "the row to reach", len)?;
                return Ok(Case::new(&self.row(goal.into())?, start.into()));
            }
            Sizing::Fixed(rows, cols) => self.grid(rows, cols)?,
            Sizing::Machine => unreachable!("a machine is one line"),
        };
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(puzzle.rows()) {
            cells.extend(self.read_row(input, &format!("row {number}"), row.len())?);
        }
        Ok(Case::new(&puzzle, cells.into()))
    }

    /// A board's rows, as this judge writes them.
    fn rows(&self, puzzle: &Puzzle, board: &Board) -> Vec<String> {
        let cells = board.to_vec();
        let symbol = |place: usize| &self.symbols[usize::from(cells[place])..][..1];
        puzzle.rows().map(|row| row.map(symbol).collect::<Vec<_>>().join(self.gap)).collect()
    }

    /// The input that holds these cases.
    pub fn write(&self, cases: &[Case]) -> String {
        let mut lines = Vec::new();
        lines.extend((self.framing == Framing::Counted).then(|| cases.len().to_string()));
        for (number, case @ Case { puzzle, board, .. }) in (1..).zip(cases) {
            let mut rows = self.rows(puzzle, board);
            lines.extend((self.framing == Framing::Named).then(|| format!("case_{number}")));
            match self.sizing {
                Sizing::Fixed(..) => {}
                Sizing::Square(..) => lines.push(rows.len().to_string()),
                Sizing::Rectangle(_) => lines.push(format!("{} {}", rows.len(), puzzle.columns())),
                Sizing::Row(..) => {
                    lines.push(board.len().to_string());
                    rows.extend(self.rows(puzzle, &puzzle.solved_board()));
                }
                Sizing::Machine => rows = vec![machine::write(&rows[0], case)],
            }
            lines.extend(rows);
        }
        lines.extend((self.framing == Framing::Named).then(|| "end".to_owned()));
        lines.join("\n") + "\n"
    }
}
