//! Reads and writes a judge's input.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail};

use super::table::{Framing, Judge, Sizing};
use crate::cli::output::describe;
use crate::model::excerpt;
use crate::text::lines::Lines;
use crate::{Board, Entry, Puzzle, Wiring};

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
            bail!("line {}: the input ends, but {what} should follow", self.lines.number + 1);
        }
        parse(self.text()).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        let shown = excerpt(self.text());
        anyhow!("line {}: {}\n    {shown}", self.lines.number, describe(&error))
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

impl Judge {
    pub fn grid(&self, rows: usize, cols: usize) -> Result<Puzzle> {
        Ok((self.rules)(Puzzle::builder().rectangle(rows, cols)).build()?)
    }

    /// Hands each board to `answer` as soon as it is whole. With `to_end`, also checks that nothing
    /// follows the last.
    pub fn read(
        &self,
        source: impl Read,
        to_end: bool,
        mut answer: impl FnMut(Entry) -> Result<()>,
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
            let mut entry = match self.sizing {
                Sizing::Machine => {
                    self.machine(input.text()).map_err(|error| input.blame(error))?
                }
                _ => self.board(&mut input)?,
            };
            entry.name = name.filter(|_| self.framing == Framing::Named);
            answer(entry).with_context(|| format!("line {}", input.lines.number))?;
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

    fn board(&self, input: &mut Input<impl Read>) -> Result<Entry> {
        let puzzle = match self.sizing {
            Sizing::Square(least, most) => input.expect("the side", |text| {
                let [side] = numbers(text, "the side, one number", most)?;
                if side < least {
                    bail!(
                        "this judge's sides start at {least}; `douse solve` takes smaller boards"
                    );
                }
                self.grid(side, side)
            })?,
            Sizing::Rectangle(most) => input.expect("the size", |text| {
                numbers(text, "the rows and columns, two numbers", most)
                    .and_then(|[rows, cols]| self.grid(rows, cols))
            })?,
            Sizing::Fixed(side) => self.grid(side, side)?,
            Sizing::Machine => unreachable!("a machine is one line"),
        };
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(puzzle.rows()) {
            let parse = |text: &str| match self.cells(text)? {
                cells if cells.len() == row.len() => Ok(cells),
                cells => bail!("row {number} has {} cells, but needs {}", cells.len(), row.len()),
            };
            cells.extend(input.expect(&format!("row {number} of the board"), parse)?);
        }
        Ok(Entry::new(puzzle, Board::from(&cells[..])))
    }

    /// Mod 2, reaching the lights from dark takes the same presses as putting them out.
    fn machine(&self, text: &str) -> Result<Entry> {
        let parts = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (lights, rest) =
            parts.context("expected a machine, such as [.##.] (3) (1,3) {3,5,4,7}")?;
        let (mut rest, mut buttons) = (rest.trim_start(), Vec::new());
        while !(rest.is_empty() || rest.starts_with('{') && rest.find('}') == Some(rest.len() - 1))
        {
            let button = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
            let (list, after) =
                button.context("expected a button such as (1,3), or the closing {…}")?;
            let indices: Option<Vec<usize>> =
                list.split(',').map(|index| index.trim().parse().ok()).collect();
            buttons.push(
                indices.with_context(|| {
                    format!("button {} is not a list of indices", buttons.len())
                })?,
            );
            rest = after.trim_start();
        }
        let lights = self.cells(lights)?;
        Ok(Entry::new(
            Puzzle::builder().wiring(Wiring::new(lights.len(), buttons)).build()?,
            Board::from(&lights[..]),
        ))
    }

    /// The input that holds these boards.
    pub fn write(&self, boards: &[Entry]) -> String {
        let mut lines = Vec::new();
        lines.extend((self.framing == Framing::Counted).then(|| boards.len().to_string()));
        for (number, Entry { puzzle, board, .. }) in (1..).zip(boards) {
            let symbol =
                |place: usize| &self.symbols[usize::from(board.get(place).unwrap_or(0))..][..1];
            let rows: Vec<String> = puzzle
                .rows()
                .map(|row| row.map(symbol).collect::<Vec<_>>().join(self.gap))
                .collect();
            lines.extend((self.framing == Framing::Named).then(|| format!("case_{number}")));
            match self.sizing {
                Sizing::Fixed(_) => {}
                Sizing::Square(..) => lines.push(rows.len().to_string()),
                Sizing::Rectangle(_) => {
                    lines.push(format!("{} {}", rows.len(), board.len() / rows.len()))
                }
                Sizing::Machine => {
                    lines.push(machine_line(&rows[0], &buttons(puzzle)));
                    continue;
                }
            }
            lines.extend(rows);
        }
        lines.extend((self.framing == Framing::Named).then(|| "end".to_owned()));
        lines.join("\n") + "\n"
    }
}

/// The lights of each button of a machine.
pub fn buttons(machine: &Puzzle) -> Vec<Vec<usize>> {
    let lights = |slot| machine.reached(slot).into_iter().map(|(light, _)| light).collect();
    (0..machine.slots()).map(lights).collect()
}

/// The braces belong to part 2. They get what one press of every button adds, which is reachable.
fn machine_line(lights: &str, buttons: &[Vec<usize>]) -> String {
    let list =
        |numbers: &[usize]| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    let mut joltages = vec![0; lights.len()];
    buttons.iter().flatten().for_each(|&light| joltages[light] += 1);
    let buttons: Vec<String> = buttons.iter().map(|button| format!("({})", list(button))).collect();
    format!("[{lights}] {} {{{}}}", buttons.join(" "), list(&joltages))
}
