//! Draws boards in characters, for a terminal. Colour is optional, and carries no information that
//! the characters do not.
//!
//! A cell is two [`Snippet`]s, one for its value and one for its mark: `[1` and `x2]` for a cell at
//! 1 that is pressed twice. All the snippets are made once for the puzzle, so drawing a board is
//! only copying.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use unicode_width::UnicodeWidthStr;

use super::snippet::{BLOCK, Snippet, longest, widest};
use crate::model::printable;
use crate::{Board, Puzzle, Result, Turns};

/// A board with more places than this is not drawn.
const MAX_PLACES: usize = 4096;
/// Nor is a grid with more columns than this.
const MAX_COLUMNS: usize = 64;
/// A ring or a wiring is folded to fit this many columns of a terminal.
const LINE_WIDTH: usize = 76;
/// The least distance between cells: a symbol in brackets.
const MIN_PITCH: usize = 3;
/// The value that stands for a hole. It is all ones, so it can be or-ed over any other.
const HOLE: u8 = u8::MAX;

/// The ANSI escape sequence of a colour.
#[derive(Clone, Copy)]
struct Colour(&'static str);

const LIT: Colour = Colour("\x1b[1m\x1b[33m");
const DARK: Colour = Colour("\x1b[2m");
const PRESS: Colour = Colour("\x1b[1m\x1b[36m");
const WITNESS: Colour = Colour("\x1b[1m\x1b[31m");

/// What is drawn over a board.
#[derive(Clone, Copy)]
pub(super) enum Marks<'a> {
    None,
    Presses(&'a [u8]),
    Witness(&'a [u8]),
    /// 1 for each cell that misses its target.
    Wrong(&'a [u8]),
}

/// The snippets for drawing cells with one kind of mark. The tables have an entry for every byte,
/// so that a lookup needs no bounds check.
struct Glyphs {
    /// For each value, its text when unmarked and when marked.
    values: Box<[[Snippet; 2]; 256]>,
    /// For each mark, the text that follows the value.
    marks: Box<[Snippet; 256]>,
    /// An upper bound on the columns of a cell.
    widest: usize,
    /// An upper bound on the bytes of a cell.
    longest: usize,
}

impl Glyphs {
    fn new(values: &[[Snippet; 2]], marks: &[Snippet]) -> Self {
        let or_blank = |part: Option<&Snippet>| part.cloned().unwrap_or_else(|| Snippet::new(""));
        let pair = |value: usize| {
            [0, 1].map(|is_marked| or_blank(values.get(value).map(|pair| &pair[is_marked])))
        };
        Self {
            values: Box::new(std::array::from_fn(pair)),
            marks: Box::new(std::array::from_fn(|mark| or_blank(marks.get(mark)))),
            widest: widest(values.as_flattened()) + widest(marks),
            longest: longest(values.as_flattened()) + longest(marks),
        }
    }

    /// The two snippets of each cell. `holes` has [`HOLE`] for each hole, and 0 for each cell.
    #[inline(always)]
    fn of<'a>(
        &'a self,
        values: &'a [u8],
        marks: &'a [u8],
        holes: &'a [u8],
    ) -> impl Iterator<Item = [&'a Snippet; 2]> {
        values.iter().zip(marks).zip(holes).map(|((&value, &mark), &hole)| {
            [
                &self.values[usize::from(value | hole)][usize::from(mark > 0)],
                &self.marks[usize::from(mark)],
            ]
        })
    }
}

/// Draws the boards of one puzzle, which must be [small enough](Puzzle::is_drawn).
pub(super) struct BoardDrawer {
    puzzle: Puzzle,
    coloured: bool,
    /// The cells on each line of a ring or a wiring. `None` for as many as fit.
    fold: Option<usize>,
    rows: Vec<Range<usize>>,
    holes: Vec<u8>,
    no_marks: Vec<u8>,
    headings: Vec<Snippet>,
    /// The size of the largest heading, in columns and in bytes.
    widest_heading: usize,
    longest_heading: usize,
    /// A blank label for the line of headings, and then the number of each row.
    labels: Vec<Snippet>,
    press_glyphs: Glyphs,
    witness_glyphs: Glyphs,
    wrong_glyphs: OnceLock<Glyphs>,
    /// An instruction such as "C 3 times" is an entry of `buttons` and then one of `amounts`.
    buttons: Vec<Snippet>,
    amounts: Vec<Snippet>,
    longest_instruction: usize,
}

impl Puzzle {
    /// Draws presses with no board under them, as for a quiet pattern, optionally in a terminal's
    /// colours.
    pub fn draw_presses(
        &self,
        presses: &Board,
        coloured: bool,
    ) -> Result<impl fmt::Display + use<>> {
        self.check_presses(presses)?;
        let mut text = Vec::new();
        let amounts: Vec<u8> = presses.iter().map(|amount| amount % self.modulus()).collect();
        BoardDrawer::new(self, coloured, None).presses(&mut text, &amounts);
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Whether its boards are small enough for a [`Report`](crate::Report) to draw them.
    pub fn is_drawn(&self) -> bool {
        self.places() <= MAX_PLACES && (self.is_list() || self.columns() <= MAX_COLUMNS)
    }

    /// Whether cells are drawn as lights, not as digits or named states.
    pub(super) fn has_lights(&self) -> bool {
        self.modulus() == 2 && [0, 1].map(|value| self.symbol(value)) == ["0", "1"]
    }
}

/// Joins pieces of text, each in its colour if `coloured`.
fn paint(coloured: bool, pieces: &[(Colour, &str)]) -> Snippet {
    let painted = |&(Colour(code), text): &(Colour, &str)| {
        if coloured { format!("{code}{text}\x1b[0m") } else { text.into() }
    };
    let text: String = pieces.iter().map(painted).collect();
    Snippet::with_width(text.as_bytes(), pieces.iter().map(|(_, text)| text.width()).sum())
}

/// A cell with no mark. The space stands where a mark's bracket would.
fn unmarked_cell(coloured: bool, (colour, text): (Colour, &str)) -> Snippet {
    paint(coloured, &[(colour, &format!(" {text}"))])
}

/// Glyphs that draw each value as one of these texts, and any marked cell as `?`.
fn plain_glyphs(coloured: bool, texts: impl Iterator<Item = (Colour, String)>) -> Glyphs {
    let parts = texts.map(|(colour, text)| {
        [unmarked_cell(coloured, (colour, &text)), unmarked_cell(coloured, (DARK, "?"))]
    });
    Glyphs::new(&parts.collect::<Vec<_>>(), &[])
}

/// The colour and the symbol of each value.
fn value_symbols(puzzle: &Puzzle) -> impl Iterator<Item = (Colour, String)> {
    let has_lights = puzzle.has_lights();
    (0..puzzle.modulus()).map(move |value| {
        let symbol = if has_lights {
            [".", "O"][usize::from(value)].into()
        } else {
            printable(&puzzle.symbol(value))
        };
        (if value == 0 { DARK } else { LIT }, symbol)
    })
}

/// How the amount of a mark is written.
#[derive(Clone, Copy, PartialEq)]
enum AmountStyle {
    Hidden,
    Signed,
    Times,
}

/// Glyphs that put a marked cell in brackets, with the mark's amount unless the modulus is 2.
fn marked_glyphs(puzzle: &Puzzle, coloured: bool, marker: Colour, amount: AmountStyle) -> Glyphs {
    let amount = if puzzle.modulus() == 2 { AmountStyle::Hidden } else { amount };
    let parts = |(colour, symbol): (Colour, String)| {
        let is_word = symbol.chars().nth(1).is_some() && symbol.ends_with(char::is_alphabetic);
        let gap = if is_word && amount != AmountStyle::Hidden { " " } else { "" };
        [
            unmarked_cell(coloured, (colour, &symbol)),
            paint(coloured, &[(marker, "["), (colour, &(symbol + gap))]),
        ]
    };
    let close = |mark: u8| match amount {
        _ if mark == 0 => Snippet::new(""),
        AmountStyle::Hidden => paint(coloured, &[(marker, "]")]),
        AmountStyle::Signed => paint(coloured, &[(marker, &format!("{:+}]", puzzle.signed(mark)))]),
        AmountStyle::Times => paint(coloured, &[(marker, &format!("x{mark}]"))]),
    };
    let mut glyphs = Glyphs::new(
        &value_symbols(puzzle).map(parts).collect::<Vec<_>>(),
        &(0..puzzle.modulus()).map(close).collect::<Vec<_>>(),
    );
    // A stamp's corner may lie on a hole.
    glyphs.values[usize::from(HOLE)][1] = paint(coloured, &[(marker, "[ ")]);
    glyphs
}

/// The first half of "C once", or of "lever 2: back 3 times".
fn button_phrase(puzzle: &Puzzle, slot: usize) -> Snippet {
    let name = printable(&puzzle.button_name(slot));
    let word = if name.bytes().all(|byte| byte.is_ascii_digit()) { "button " } else { "" };
    let has_direction = puzzle.turns() != Turns::Up && puzzle.modulus() > 2;
    // Two numbers side by side would read as one.
    let ends_in_number = puzzle.is_list() && name.ends_with(|c: char| c.is_ascii_digit());
    let colon = if has_direction || ends_in_number { ":" } else { "" };
    Snippet::new(format!("{word}{name}{colon} "))
}

/// The second half of an instruction, such as "back 3 times", followed by a comma.
fn amount_phrase(puzzle: &Puzzle, amount: u8) -> Snippet {
    let signed = puzzle.signed(amount);
    let times = if signed.abs() == 1 { "once".into() } else { format!("{} times", signed.abs()) };
    let text = match puzzle.turns() {
        Turns::Both if puzzle.modulus() > 2 => {
            format!("{} {times}", if signed < 0 { "back" } else { "forward" })
        }
        Turns::Any if puzzle.modulus() > 2 => format!("forward by {amount}"),
        _ => times,
    };
    Snippet::new(text + ", ")
}

impl BoardDrawer {
    pub(super) fn new(puzzle: &Puzzle, coloured: bool, fold: Option<usize>) -> Self {
        let heading = |col: usize| {
            if puzzle.is_list() { printable(&puzzle.cell_name(col)) } else { (col + 1).to_string() }
        };
        let headings: Vec<Snippet> = (0..puzzle.columns())
            .map(|col| unmarked_cell(coloured, (DARK, &heading(col))))
            .collect();
        let numbers = (1..=puzzle.rows().len()).map(|row| row.to_string());
        let label = |text: String| paint(coloured, &[(DARK, &format!("{text:>3}"))]);
        let buttons: Vec<Snippet> =
            (0..puzzle.slots()).map(|slot| button_phrase(puzzle, slot)).collect();
        let amounts: Vec<Snippet> =
            (0..puzzle.modulus()).map(|times| amount_phrase(puzzle, times)).collect();
        Self {
            puzzle: puzzle.clone(),
            coloured,
            fold,
            rows: puzzle.rows().collect(),
            holes: (0..puzzle.places())
                .map(|place| if puzzle.has_cell(place) { 0 } else { HOLE })
                .collect(),
            no_marks: vec![0; puzzle.places()],
            widest_heading: widest(&headings),
            longest_heading: longest(&headings),
            headings,
            labels: [String::new()].into_iter().chain(numbers).map(label).collect(),
            press_glyphs: marked_glyphs(
                puzzle,
                coloured,
                PRESS,
                if puzzle.turns() == Turns::Up { AmountStyle::Times } else { AmountStyle::Signed },
            ),
            witness_glyphs: marked_glyphs(puzzle, coloured, WITNESS, AmountStyle::Times),
            wrong_glyphs: OnceLock::new(),
            longest_instruction: longest(&buttons) + longest(&amounts),
            buttons,
            amounts,
        }
    }

    /// Draws a target, with `?` where any value will do.
    pub(super) fn target(&self, text: &mut Vec<u8>, target: &Board) {
        let free: Vec<u8> =
            (0..target.len()).map(|place| u8::from(!self.puzzle.counts(place))).collect();
        self.grid(
            text,
            &plain_glyphs(self.coloured, value_symbols(&self.puzzle)),
            &target.to_vec(),
            &free,
        );
    }

    /// Draws a board with marks over it.
    pub(super) fn board(&self, text: &mut Vec<u8>, board: &[u8], marks: Marks) {
        match marks {
            Marks::None => self.grid(text, &self.press_glyphs, board, &self.no_marks),
            Marks::Presses(marks) => self.grid(text, &self.press_glyphs, board, marks),
            Marks::Witness(marks) => self.grid(text, &self.witness_glyphs, board, marks),
            Marks::Wrong(marks) => {
                let make =
                    || marked_glyphs(&self.puzzle, self.coloured, WITNESS, AmountStyle::Hidden);
                self.grid(text, self.wrong_glyphs.get_or_init(make), board, marks)
            }
        }
    }

    /// Draws presses by themselves.
    pub(super) fn presses(&self, text: &mut Vec<u8>, presses: &[u8]) {
        if self.puzzle.is_wiring() {
            text.extend(b"  ");
            self.list(text, presses);
            return text.push(b'\n');
        }
        let amounts = (1..self.puzzle.modulus())
            .map(|amount| (PRESS, self.puzzle.signed(amount).to_string()));
        let glyphs = plain_glyphs(self.coloured, [(DARK, ".".into())].into_iter().chain(amounts));
        self.grid(text, &glyphs, presses, &self.no_marks);
    }

    /// Lists presses in words: "C once, D 3 times".
    pub(super) fn list(&self, text: &mut Vec<u8>, presses: &[u8]) {
        let start = text.len();
        // Grow the text for 256 buttons at a time, so that it stays in the cache. Every instruction
        // is written, but the cursor moves on only if the button is pressed, which avoids an
        // unpredictable branch.
        for (buttons, presses) in self.buttons.chunks(256).zip(presses.chunks(256)) {
            let mut at = text.len();
            text.resize(at + presses.len() * self.longest_instruction + BLOCK, 0);
            let room = &mut text[..];
            for (button, &amount) in buttons.iter().zip(presses) {
                let middle = button.put(room, at);
                let end = self.amounts[usize::from(amount)].put(room, middle);
                at = std::hint::select_unpredictable(amount > 0, end, at);
            }
            text.truncate(at);
        }
        text.truncate(start.max(text.len().saturating_sub(", ".len())));
    }

    /// The distance between cells, in columns, that fits the widest cell of this board.
    fn pitch(&self, glyphs: &Glyphs, values: &[u8], marks: &[u8]) -> usize {
        // A hexagon's rows are indented by half a pitch, so its pitch must be even.
        let pitch_for = |width: usize| {
            if self.is_hex() || width > MIN_PITCH {
                (width.max(MIN_PITCH) + 1).next_multiple_of(2)
            } else {
                MIN_PITCH
            }
        };
        let (mut widest, enough) = (self.widest_heading, pitch_for(glyphs.widest));
        for start in (0..values.len()).step_by(16) {
            if pitch_for(widest) >= enough {
                break;
            }
            let cells = glyphs.of(&values[start..], &marks[start..], &self.holes[start..]).take(16);
            widest = cells.map(|[value, mark]| value.width + mark.width).fold(widest, usize::max);
        }
        pitch_for(widest)
    }

    fn is_hex(&self) -> bool {
        self.rows[0].len() < self.headings.len()
    }

    /// Lays out the cells under their column numbers or names.
    fn grid(&self, text: &mut Vec<u8>, glyphs: &Glyphs, values: &[u8], marks: &[u8]) {
        let pitch = self.pitch(glyphs, values, marks);
        let columns = self.headings.len();
        let per_line = if self.puzzle.is_list() {
            self.fold.unwrap_or(LINE_WIDTH / pitch).max(1)
        } else {
            columns
        };
        let lines = (self.rows.len() + 1) * columns.div_ceil(per_line);
        let cell = pitch + glyphs.longest.max(self.longest_heading);
        let start = text.len();
        text.resize(
            start
                + lines * (self.labels[self.rows.len()].len + 2 + per_line.min(columns) * cell)
                + 2 * BLOCK,
            b' ',
        );

        let mut writer = LineWriter { room: &mut text[start..], at: 0, pitch };
        let blank = &glyphs.marks[0];
        let headings =
            |places: Range<usize>| self.headings[places].iter().map(|heading| [heading, blank]);
        let cells = |places: Range<usize>| {
            glyphs.of(&values[places.clone()], &marks[places.clone()], &self.holes[places])
        };
        if self.puzzle.is_list() {
            for first in (0..columns).step_by(per_line) {
                let places = first..columns.min(first + per_line);
                writer.line(&self.labels[0], 0, headings(places.clone()));
                writer.line(&self.labels[0], 0, cells(places));
            }
        } else {
            if !self.is_hex() {
                writer.line(&self.labels[0], 0, headings(0..columns));
            }
            for (label, row) in self.labels[1..].iter().zip(&self.rows) {
                writer.line(label, (columns - row.len()) * pitch / 2, cells(row.clone()));
            }
        }
        let len = writer.at;
        text.truncate(start + len);
    }
}

/// Writes lines into a buffer that is already full of spaces, so padding costs nothing.
struct LineWriter<'a> {
    room: &'a mut [u8],
    at: usize,
    pitch: usize,
}

impl LineWriter<'_> {
    #[inline(always)]
    fn line<'a>(
        &mut self,
        label: &Snippet,
        indent: usize,
        cells: impl Iterator<Item = [&'a Snippet; 2]>,
    ) {
        let (room, pitch) = (&mut self.room[self.at..], self.pitch);
        let mut at = label.put(room, 0) + 1 + indent;
        for [value, mark] in cells {
            let middle = value.put(room, at);
            at = mark.put(room, middle) + pitch - value.width - mark.width;
        }
        let len = room[..at].trim_ascii_end().len();
        room[len] = b'\n';
        self.at += len + 1;
    }
}
