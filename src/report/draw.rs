//! Boards drawn in characters. Colour only adds to marks that are there without it.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::{Board, Puzzle, Result, Turns};

/// The most places, and the most columns of a grid, that are drawn.
const MAX_PLACES: usize = 4096;
const MAX_COLUMNS: usize = 64;
/// A ring or a wiring is folded to fit this many columns of a terminal.
const FOLD: usize = 76;
/// The least distance between cells: a symbol in brackets.
const PITCH: usize = 3;

/// A terminal's code for a colour.
#[derive(Clone, Copy)]
struct Ink(&'static str);

const LIT: Ink = Ink("\x1b[1m\x1b[33m");
const DARK: Ink = Ink("\x1b[2m");
const PRESS: Ink = Ink("\x1b[1m\x1b[36m");
const WITNESS: Ink = Ink("\x1b[1m\x1b[31m");

/// What is drawn over a board.
#[derive(Clone, Copy)]
pub(super) enum Marks<'a> {
    None,
    Presses(&'a Board),
    Witness(&'a Board),
}

/// Text with its colours, and the columns that it takes.
#[derive(Default)]
struct Glyph {
    text: String,
    width: usize,
}

/// Draws the boards of one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Pen<'a> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) coloured: bool,
    /// Where to fold a list, if not where it fills the line.
    pub(crate) fold: Option<usize>,
}

impl Puzzle {
    /// Presses drawn by themselves, as a quiet pattern is, perhaps in a terminal's colours.
    pub fn draw_presses(&self, presses: &Board, coloured: bool) -> Result<impl fmt::Display> {
        self.check_presses(presses)?;
        Ok(fmt::from_fn(move |f| Pen { puzzle: self, coloured, fold: None }.presses(f, presses)))
    }

    /// Whether its boards are small enough for a [`Report`](crate::Report) to draw them.
    pub fn is_drawn(&self) -> bool {
        Pen { puzzle: self, coloured: false, fold: None }.fits()
    }
}

impl Pen<'_> {
    /// Whether a board is small enough to draw.
    pub(crate) fn fits(self) -> bool {
        let puzzle = self.puzzle;
        puzzle.places() <= MAX_PLACES && (puzzle.is_list() || puzzle.columns() <= MAX_COLUMNS)
    }

    /// Whether cells are drawn as lights, not as digits or named states.
    pub(super) fn has_lights(self) -> bool {
        self.puzzle.modulus() == 2 && [0, 1].map(|value| self.puzzle.symbol(value)) == ["0", "1"]
    }

    fn glyph(self, parts: &[(Ink, &str)]) -> Glyph {
        let paint = |&(Ink(code), text): &(Ink, &str)| match self.coloured {
            true => format!("{code}{text}\x1b[0m"),
            false => text.to_owned(),
        };
        let width = parts.iter().map(|(_, text)| text.width()).sum();
        Glyph { text: parts.iter().map(paint).collect(), width }
    }

    /// A cell with no mark. The space stands where a mark's bracket would.
    fn bare(self, ink: Ink, text: &str) -> Glyph {
        self.glyph(&[(ink, &format!(" {text}"))])
    }

    /// A cell's value, in its colour.
    fn value(self, value: u8) -> (Ink, String) {
        let symbol = match self.has_lights() {
            true => [".", "O"][usize::from(value)].into(),
            false => self.puzzle.symbol(value),
        };
        (if value == 0 { DARK } else { LIT }, symbol)
    }

    /// Draws a target, with `?` where any value will do.
    pub(super) fn target(self, out: &mut dyn Write, values: &Board) -> fmt::Result {
        self.grid(out, |place| {
            let (ink, symbol) = self.value(values.at(place));
            if self.puzzle.counts(place) { self.bare(ink, &symbol) } else { self.bare(DARK, "?") }
        })
    }

    /// Draws a board. A marked cell is in brackets, with its mark if that can be more than 1.
    pub(super) fn board(self, out: &mut dyn Write, board: &Board, marks: Marks) -> fmt::Result {
        let puzzle = self.puzzle;
        self.grid(out, |place| {
            let (ink, symbol) = self.value(board.at(place));
            let (marker, mark) = match marks {
                Marks::None => (DARK, None),
                Marks::Presses(presses) => (PRESS, presses.get(place)),
                Marks::Witness(weights) => (WITNESS, weights.get(place)),
            };
            let close = match (mark, marks) {
                (None | Some(0), _) => return self.bare(ink, &symbol),
                _ if puzzle.modulus() == 2 => "]".into(),
                (Some(amount), Marks::Presses(_)) if puzzle.turns() != Turns::Up => {
                    format!("{:+}]", puzzle.signed(amount))
                }
                (Some(mark), _) => format!("x{mark}]"),
            };
            let is_word = symbol.chars().nth(1).is_some() && symbol.ends_with(char::is_alphabetic);
            let gap = if is_word && puzzle.modulus() > 2 { " " } else { "" };
            self.glyph(&[(marker, "["), (ink, &(symbol + gap)), (marker, &close)])
        })
    }

    /// Draws presses by themselves.
    pub(crate) fn presses(self, out: &mut dyn Write, presses: &Board) -> fmt::Result {
        if self.puzzle.is_wiring() {
            return writeln!(out, "  {}", self.list(presses));
        }
        self.grid(out, |place| match presses.get(place) {
            None | Some(0) => self.bare(DARK, "."),
            Some(amount) => self.bare(PRESS, &self.puzzle.signed(amount).to_string()),
        })
    }

    /// "C once, D 3 times", or "lever 2: back 3 times".
    pub(super) fn list(self, presses: &Board) -> String {
        let pressed = presses.iter().enumerate().filter(|&(_, amount)| amount > 0);
        pressed.map(|(slot, amount)| self.instruction(slot, amount)).collect::<Vec<_>>().join(", ")
    }

    fn instruction(self, slot: usize, amount: u8) -> String {
        let puzzle = self.puzzle;
        let mut name = puzzle.button_name(slot);
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            name = format!("button {name}");
        }
        let signed = puzzle.signed(amount);
        let times =
            if signed.abs() == 1 { "once".into() } else { format!("{} times", signed.abs()) };
        match puzzle.turns() {
            Turns::Both if puzzle.modulus() > 2 => {
                format!("{name}: {} {times}", if signed < 0 { "back" } else { "forward" })
            }
            Turns::Any if puzzle.modulus() > 2 => format!("{name}: forward by {amount}"),
            // Two numbers side by side would read as one.
            _ if puzzle.is_list() && name.ends_with(|c: char| c.is_ascii_digit()) => {
                format!("{name}: {times}")
            }
            _ => format!("{name} {times}"),
        }
    }

    /// Lays out the cells under their column numbers or names.
    fn grid(self, out: &mut dyn Write, cell: impl Fn(usize) -> Glyph) -> fmt::Result {
        let puzzle = self.puzzle;
        let glyph = |place| if puzzle.has_cell(place) { cell(place) } else { Glyph::default() };
        let cells: Vec<Glyph> = (0..puzzle.places()).map(glyph).collect();
        let heading = |col: usize| match puzzle.is_list() {
            true => self.bare(DARK, &puzzle.cell_name(col)),
            false => self.bare(DARK, &(col + 1).to_string()),
        };
        let headings: Vec<Glyph> = (0..puzzle.columns()).map(heading).collect();

        let is_hex = puzzle.rows().any(|row| row.len() < puzzle.columns());
        let widest = cells.iter().chain(&headings).map(|cell| cell.width).fold(PITCH, usize::max);
        // Half a column indents a hexagon.
        let pitch = if is_hex || widest > PITCH { (widest + 1).next_multiple_of(2) } else { PITCH };
        let mut line = |label: &str, indent: usize, cells: &[Glyph]| {
            let mut text =
                self.glyph(&[(DARK, &format!("{label:>3}"))]).text + &" ".repeat(1 + indent);
            for cell in cells {
                text.extend([cell.text.as_str(), &" ".repeat(pitch - cell.width)]);
            }
            writeln!(out, "{}", text.trim_end())
        };

        if puzzle.is_list() {
            let per_line = self.fold.unwrap_or(FOLD / pitch).max(1);
            for (names, cells) in headings.chunks(per_line).zip(cells.chunks(per_line)) {
                line("", 0, names)?;
                line("", 0, cells)?;
            }
            return Ok(());
        }
        if !is_hex {
            line("", 0, &headings)?;
        }
        for (number, row) in (1_usize..).zip(puzzle.rows()) {
            line(&number.to_string(), (puzzle.columns() - row.len()) * pitch / 2, &cells[row])?;
        }
        Ok(())
    }
}
