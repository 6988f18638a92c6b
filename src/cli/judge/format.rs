//! Parses and writes a judge's input, as its entry in `table.rs` describes it.
//!
//! Parsing is strict: a size outside the judge's limits or a stray character is an error that names
//! its line.

use std::fmt::{self, Display};
use std::io::Read;

use anyhow::{Result, anyhow, bail};

use super::case::Case;
use super::lines::LineReader;
use super::machine::{self, Machine};
use super::replies::Replies;
use super::symbols::Symbols;
use super::table::{Framing, Judge, Reply, Sizing};
use crate::cli::output::say;
use crate::{Board, Puzzle, Target};

/// Parses a line of exactly `N` numbers, none above `most`. `what` describes them in an error.
fn numbers<const N: usize>(text: &str, what: &str, most: usize) -> Result<[usize; N]> {
    let mut words = text.split_whitespace();
    let numbers = [(); N].map(|()| words.next()?.parse::<usize>().ok());
    if numbers.contains(&None) || words.next().is_some() {
        bail!("expected {what}");
    }
    let numbers = numbers.map(Option::unwrap_or_default);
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

    /// Parses an input, and passes each board to `replies`. Answers are flushed before every read
    /// that may block, so an interactive caller gets them at once. With `to_end`, it also checks
    /// that nothing follows the last board.
    pub fn read(&self, source: impl Read, to_end: bool, replies: &mut Replies) -> Result<()> {
        let mut parser = Parser {
            judge: self,
            lines: LineReader::new(source),
            replies,
            symbols: Symbols::new(self.symbols),
            cells: Vec::new(),
        };
        let read = parser.read_all(to_end);
        // Answer the boards before a bad line first. An error among them takes precedence.
        replies.flush().and(read)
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
            let name = || case.name.clone().unwrap_or_else(|| format!("case_{number}"));
            lines.extend((self.framing == Framing::Named).then(name));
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

/// The state of parsing one input.
struct Parser<'a, 'b, R> {
    judge: &'a Judge,
    lines: LineReader<R>,
    replies: &'a mut Replies<'b>,
    symbols: Symbols,
    /// The cells of the latest board.
    cells: Vec<u8>,
}

impl<R: Read> Parser<'_, '_, R> {
    /// Moves to the next line, if there is one.
    #[inline(always)]
    fn advance(&mut self) -> Result<bool> {
        self.lines.advance(|| self.replies.flush())
    }

    /// Moves to the next line, which must be there.
    #[inline(always)]
    fn expect(&mut self, what: impl Display) -> Result<()> {
        if !self.advance()? {
            bail!("line {}: the input ends, but {what} should follow", self.lines.number() + 1);
        }
        Ok(())
    }

    /// Parses the next line, and names it in any error.
    fn parse<T>(&mut self, what: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.expect(what)?;
        parse(self.lines.text()).map_err(|error| self.lines.locate(error))
    }

    fn read_all(&mut self, to_end: bool) -> Result<()> {
        let framing = self.judge.framing;
        let what = "the number of boards";
        let count = match framing {
            Framing::One => 1,
            Framing::Counted => self.parse(what, |text| numbers::<1>(text, what, usize::MAX))?[0],
            Framing::Named | Framing::All => usize::MAX,
        };
        if let Some(most) = self.judge.max_boards.filter(|&most| count > most) {
            say!("line {}: the judge never asks more than {most} boards", self.lines.number());
        }
        let mut max_name_len = self.judge.max_name_len;
        let mut name = String::new();
        let mut machine = Machine::default();
        for index in 0..count {
            if count == usize::MAX && !self.advance()? {
                if index == 0 {
                    bail!("line 1: the input is empty");
                }
                break;
            }
            if framing == Framing::Named {
                self.lines.text().clone_into(&mut name);
                if name == "end" {
                    break;
                }
                // Warn about the first long name only.
                if let Some(most) =
                    max_name_len.take_if(|most| name.len() > *most && name.chars().count() > *most)
                {
                    say!(
                        "line {}: the judge's names have at most {most} letters",
                        self.lines.number()
                    );
                }
            }
            match self.judge.sizing {
                Sizing::Fixed(rows, cols) => self.read_grid([rows, cols], &name)?,
                Sizing::Square(least, most) => {
                    let side = self.parse("the side", |text| side(text, least, most))?;
                    self.read_grid([side; 2], &name)?
                }
                Sizing::Rectangle(most) => {
                    let what = "the rows and columns, two numbers";
                    let size = self.parse("the size", |text| numbers(text, what, most))?;
                    self.read_grid(size, &name)?
                }
                Sizing::Row(least, most) => self.read_two_rows(least, most)?,
                Sizing::Machine => self.read_machine(&mut machine)?,
            }
        }
        if to_end && framing != Framing::Named && self.advance()? {
            return Err(self.lines.locate(anyhow!(
                "the input should have ended; `douse solve` takes any number of boards"
            )));
        }
        Ok(())
    }

    /// Adds the next line to the cells, as a row of `len`.
    #[inline(always)]
    fn read_row(&mut self, what: impl Display, len: usize) -> Result<()> {
        self.expect(&what)?;
        let error = match self.symbols.read(self.lines.text(), &mut self.cells) {
            Ok(count) if count == len => return Ok(()),
            Ok(count) => anyhow!("{what} has {count} cells, but needs {len}"),
            Err(error) => error,
        };
        Err(self.lines.locate(error))
    }

    fn read_grid(&mut self, size @ [rows, cols]: [usize; 2], name: &str) -> Result<()> {
        let batch = self.replies.batch(size).map_err(|error| self.lines.locate(error))?;
        self.cells.clear();
        for number in 1..rows + 1 {
            self.read_row(fmt::from_fn(move |f| write!(f, "row {number}")), cols)?;
        }
        self.replies.add_grid(batch, &self.cells, name, self.lines.number())
    }

    fn read_two_rows(&mut self, least: usize, most: usize) -> Result<()> {
        let len = self.parse("the length", |text| side(text, least, most))?;
        self.cells.clear();
        self.read_row("the row to start from", len)?;
        self.read_row("the row to reach", len)?;
        let (start, goal) = self.cells.split_at(len);
        let case = Case::new(&self.judge.row(goal.into())?, start.into());
        self.replies.add(case, self.lines.number())
    }

    fn read_machine(&mut self, machine: &mut Machine) -> Result<()> {
        let locate = |error| self.lines.locate(error);
        let counters = machine.read(self.lines.text(), &self.symbols).map_err(locate)?;
        if self.replies.add_small_machine(machine) {
            return Ok(());
        }
        let counters = (self.judge.reply == Reply::CounterSum).then_some(counters);
        self.replies.add(machine.case(counters).map_err(locate)?, self.lines.number())
    }
}
