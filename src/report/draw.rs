//! Boards drawn in characters. Colour only adds to marks that are there without it.
//!
//! A cell is drawn as two [`Part`]s, one for its value and one for its mark, which are made once for
//! the puzzle. Drawing a board is then only copying.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use unicode_width::UnicodeWidthStr;

use crate::model::printable;
use crate::{Board, Puzzle, Result, Turns};

/// The most places, and the most columns of a grid, that are drawn.
const MAX_PLACES: usize = 4096;
const MAX_COLUMNS: usize = 64;
/// A ring or a wiring is folded to fit this many columns of a terminal.
const FOLD: usize = 76;
/// The least distance between cells: a symbol in brackets.
const PITCH: usize = 3;
/// The bytes of a part that are copied at a time, whatever its length.
const HEAD: usize = 16;
/// In the place of a value.
const HOLE: u8 = u8::MAX;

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
    Presses(&'a [u8]),
    Witness(&'a [u8]),
    /// 1 for each cell that misses its target.
    Wrong(&'a [u8]),
}

/// Text with its colours, and the columns that it takes.
#[derive(Clone)]
struct Part {
    /// Its first bytes, and then spaces.
    head: [u8; HEAD],
    len: usize,
    width: usize,
    tail: Box<[[u8; HEAD]]>,
}

impl Part {
    fn new(text: &str, width: usize) -> Self {
        let piece = |start: usize| {
            std::array::from_fn(|at| text.as_bytes().get(start + at).copied().unwrap_or(b' '))
        };
        Self {
            head: piece(0),
            len: text.len(),
            width,
            tail: (HEAD..text.len()).step_by(HEAD).map(piece).collect(),
        }
    }

    /// Writes it where there is room for a head more, and returns where it ends.
    #[inline(always)]
    fn put(&self, text: &mut [u8], at: usize) -> usize {
        text[at..at + HEAD].copy_from_slice(&self.head);
        if self.len > HEAD {
            text[at + HEAD..]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(&self.tail)
                .for_each(|(to, piece)| *to = *piece);
        }
        at + self.len
    }
}

fn longest<'a>(parts: impl IntoIterator<Item = &'a Part>) -> usize {
    parts.into_iter().map(|part| part.len).max().unwrap_or(0)
}

/// The parts of cells under one kind of mark: for each value bare and marked, and for each mark. There is
/// an entry for every byte, so that a lookup needs no bounds check.
struct Glyphs {
    values: Box<[[Part; 2]; 256]>,
    marks: Box<[Part; 256]>,
    /// The most columns, and the most bytes, of a cell.
    widest: usize,
    longest: usize,
}

impl Glyphs {
    fn new(values: &[[Part; 2]], marks: &[Part]) -> Self {
        let widest = |parts: &[Part]| parts.iter().map(|part| part.width).max().unwrap_or(0);
        let or_blank = |part: Option<&Part>| part.cloned().unwrap_or_else(|| Part::new("", 0));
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

    /// The parts of some cells. `holes` has [`HOLE`] for each hole, and 0 for each cell.
    #[inline(always)]
    fn of<'a>(
        &'a self,
        values: &'a [u8],
        marks: &'a [u8],
        holes: &'a [u8],
    ) -> impl Iterator<Item = [&'a Part; 2]> {
        values.iter().zip(marks).zip(holes).map(|((&value, &mark), &hole)| {
            [
                &self.values[usize::from(value | hole)][usize::from(mark > 0)],
                &self.marks[usize::from(mark)],
            ]
        })
    }
}

/// Draws the boards of one puzzle, which must be [small enough](Puzzle::is_drawn).
pub(super) struct Pen {
    puzzle: Puzzle,
    coloured: bool,
    /// Where to fold a list, if not where it fills the line.
    fold: Option<usize>,
    rows: Vec<Range<usize>>,
    holes: Vec<u8>,
    no_marks: Vec<u8>,
    headings: Vec<Part>,
    /// The most columns, and the most bytes, of a heading.
    heading_size: [usize; 2],
    /// No label, and then each row's.
    labels: Vec<Part>,
    pressed: Glyphs,
    weighed: Glyphs,
    wrong: OnceLock<Glyphs>,
    /// The two halves of an instruction: for each slot, and for each amount.
    buttons: Vec<Part>,
    amounts: Vec<Part>,
    longest_instruction: usize,
}

impl Puzzle {
    /// Presses drawn by themselves, as a quiet pattern is, perhaps in a terminal's colours.
    pub fn draw_presses(
        &self,
        presses: &Board,
        coloured: bool,
    ) -> Result<impl fmt::Display + use<>> {
        self.check_presses(presses)?;
        let mut text = Vec::new();
        let amounts: Vec<u8> = presses.iter().map(|amount| amount % self.modulus()).collect();
        Pen::new(self, coloured, None).presses(&mut text, &amounts);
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

fn paint(coloured: bool, pieces: &[(Ink, &str)]) -> Part {
    let painted = |&(Ink(code), text): &(Ink, &str)| {
        if coloured { format!("{code}{text}\x1b[0m") } else { text.into() }
    };
    Part::new(
        &pieces.iter().map(painted).collect::<String>(),
        pieces.iter().map(|(_, text)| text.width()).sum(),
    )
}

/// A cell with no mark. The space stands where a mark's bracket would.
fn bare(coloured: bool, (ink, text): (Ink, &str)) -> Part {
    paint(coloured, &[(ink, &format!(" {text}"))])
}

/// Cells that are drawn as these texts, or as `?` where they are marked.
fn plain(coloured: bool, texts: impl Iterator<Item = (Ink, String)>) -> Glyphs {
    let parts =
        texts.map(|(ink, text)| [bare(coloured, (ink, &text)), bare(coloured, (DARK, "?"))]);
    Glyphs::new(&parts.collect::<Vec<_>>(), &[])
}

/// Each value, in its colour.
fn values(puzzle: &Puzzle) -> impl Iterator<Item = (Ink, String)> {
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
enum Amount {
    Hidden,
    Signed,
    Times,
}

/// A marked cell is in brackets, with its mark if that can be more than 1.
fn marked(puzzle: &Puzzle, coloured: bool, marker: Ink, amount: Amount) -> Glyphs {
    let amount = if puzzle.modulus() == 2 { Amount::Hidden } else { amount };
    let parts = |(ink, symbol): (Ink, String)| {
        let is_word = symbol.chars().nth(1).is_some() && symbol.ends_with(char::is_alphabetic);
        let gap = if is_word && amount != Amount::Hidden { " " } else { "" };
        [bare(coloured, (ink, &symbol)), paint(coloured, &[(marker, "["), (ink, &(symbol + gap))])]
    };
    let close = |mark: u8| match amount {
        _ if mark == 0 => Part::new("", 0),
        Amount::Hidden => paint(coloured, &[(marker, "]")]),
        Amount::Signed => paint(coloured, &[(marker, &format!("{:+}]", puzzle.signed(mark)))]),
        Amount::Times => paint(coloured, &[(marker, &format!("x{mark}]"))]),
    };
    let mut glyphs = Glyphs::new(
        &values(puzzle).map(parts).collect::<Vec<_>>(),
        &(0..puzzle.modulus()).map(close).collect::<Vec<_>>(),
    );
    // A stamp's corner may lie on a hole.
    glyphs.values[usize::from(HOLE)][1] = paint(coloured, &[(marker, "[ ")]);
    glyphs
}

/// The first half of "C once", or of "lever 2: back 3 times".
fn button(puzzle: &Puzzle, slot: usize) -> Part {
    let name = printable(&puzzle.button_name(slot));
    let word = if name.bytes().all(|byte| byte.is_ascii_digit()) { "button " } else { "" };
    let has_direction = puzzle.turns() != Turns::Up && puzzle.modulus() > 2;
    // Two numbers side by side would read as one.
    let ends_in_number = puzzle.is_list() && name.ends_with(|c: char| c.is_ascii_digit());
    Part::new(
        &format!("{word}{name}{} ", if has_direction || ends_in_number { ":" } else { "" }),
        0,
    )
}

/// The second half, with a comma.
fn amount(puzzle: &Puzzle, amount: u8) -> Part {
    let signed = puzzle.signed(amount);
    let times = if signed.abs() == 1 { "once".into() } else { format!("{} times", signed.abs()) };
    let text = match puzzle.turns() {
        Turns::Both if puzzle.modulus() > 2 => {
            format!("{} {times}", if signed < 0 { "back" } else { "forward" })
        }
        Turns::Any if puzzle.modulus() > 2 => format!("forward by {amount}"),
        _ => times,
    };
    Part::new(&(text + ", "), 0)
}

impl Pen {
    pub(super) fn new(puzzle: &Puzzle, coloured: bool, fold: Option<usize>) -> Self {
        let heading = |col: usize| {
            if puzzle.is_list() { printable(&puzzle.cell_name(col)) } else { (col + 1).to_string() }
        };
        let headings: Vec<Part> =
            (0..puzzle.columns()).map(|col| bare(coloured, (DARK, &heading(col)))).collect();
        let numbers = (1..=puzzle.rows().len()).map(|row| row.to_string());
        let label = |text: String| paint(coloured, &[(DARK, &format!("{text:>3}"))]);
        let buttons: Vec<Part> = (0..puzzle.slots()).map(|slot| button(puzzle, slot)).collect();
        let amounts: Vec<Part> = (0..puzzle.modulus()).map(|times| amount(puzzle, times)).collect();
        Self {
            puzzle: puzzle.clone(),
            coloured,
            fold,
            rows: puzzle.rows().collect(),
            holes: (0..puzzle.places())
                .map(|place| if puzzle.has_cell(place) { 0 } else { HOLE })
                .collect(),
            no_marks: vec![0; puzzle.places()],
            heading_size: [
                headings.iter().map(|part| part.width).max().unwrap_or(0),
                longest(&headings),
            ],
            headings,
            labels: [String::new()].into_iter().chain(numbers).map(label).collect(),
            pressed: marked(
                puzzle,
                coloured,
                PRESS,
                if puzzle.turns() == Turns::Up { Amount::Times } else { Amount::Signed },
            ),
            weighed: marked(puzzle, coloured, WITNESS, Amount::Times),
            wrong: OnceLock::new(),
            longest_instruction: longest(&buttons) + longest(&amounts),
            buttons,
            amounts,
        }
    }

    /// Draws a target, with `?` where any value will do.
    pub(super) fn target(&self, text: &mut Vec<u8>, target: &Board) {
        let free: Vec<u8> =
            (0..target.len()).map(|place| u8::from(!self.puzzle.counts(place))).collect();
        self.grid(text, &plain(self.coloured, values(&self.puzzle)), &target.to_vec(), &free);
    }

    pub(super) fn board(&self, text: &mut Vec<u8>, board: &[u8], marks: Marks) {
        match marks {
            Marks::None => self.grid(text, &self.pressed, board, &self.no_marks),
            Marks::Presses(marks) => self.grid(text, &self.pressed, board, marks),
            Marks::Witness(marks) => self.grid(text, &self.weighed, board, marks),
            Marks::Wrong(marks) => {
                let make = || marked(&self.puzzle, self.coloured, WITNESS, Amount::Hidden);
                self.grid(text, self.wrong.get_or_init(make), board, marks)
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
        let glyphs = plain(self.coloured, [(DARK, ".".into())].into_iter().chain(amounts));
        self.grid(text, &glyphs, presses, &self.no_marks);
    }

    /// "C once, D 3 times".
    pub(super) fn list(&self, text: &mut Vec<u8>, presses: &[u8]) {
        let start = text.len();
        // Room is made for some at a time, so that it stays in the cache.
        for (buttons, presses) in self.buttons.chunks(256).zip(presses.chunks(256)) {
            let mut at = text.len();
            text.resize(at + presses.len() * self.longest_instruction + HEAD, 0);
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

    /// The columns from one cell to the next.
    fn pitch(&self, glyphs: &Glyphs, values: &[u8], marks: &[u8]) -> usize {
        // Half a column indents a hexagon.
        let pitch_for = |width: usize| {
            if self.is_hex() || width > PITCH {
                (width.max(PITCH) + 1).next_multiple_of(2)
            } else {
                PITCH
            }
        };
        let (mut widest, enough) = (self.heading_size[0], pitch_for(glyphs.widest));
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
        let per_line =
            if self.puzzle.is_list() { self.fold.unwrap_or(FOLD / pitch).max(1) } else { columns };
        let lines = (self.rows.len() + 1) * columns.div_ceil(per_line);
        let cell = pitch + glyphs.longest.max(self.heading_size[1]);
        let start = text.len();
        text.resize(
            start
                + lines * (self.labels[self.rows.len()].len + 2 + per_line.min(columns) * cell)
                + 2 * HEAD,
            b' ',
        );

        let mut sheet = Sheet { room: &mut text[start..], at: 0, pitch };
        let blank = &glyphs.marks[0];
        let headings =
            |places: Range<usize>| self.headings[places].iter().map(|heading| [heading, blank]);
        let cells = |places: Range<usize>| {
            glyphs.of(&values[places.clone()], &marks[places.clone()], &self.holes[places])
        };
        if self.puzzle.is_list() {
            for first in (0..columns).step_by(per_line) {
                let places = first..columns.min(first + per_line);
                sheet.line(&self.labels[0], 0, headings(places.clone()));
                sheet.line(&self.labels[0], 0, cells(places));
            }
        } else {
            if !self.is_hex() {
                sheet.line(&self.labels[0], 0, headings(0..columns));
            }
            for (label, row) in self.labels[1..].iter().zip(&self.rows) {
                sheet.line(label, (columns - row.len()) * pitch / 2, cells(row.clone()));
            }
        }
        let len = sheet.at;
        text.truncate(start + len);
    }
}

/// Spaces to draw on, up to `at` used.
struct Sheet<'a> {
    room: &'a mut [u8],
    at: usize,
    pitch: usize,
}

impl Sheet<'_> {
    #[inline(always)]
    fn line<'a>(
        &mut self,
        label: &Part,
        indent: usize,
        cells: impl Iterator<Item = [&'a Part; 2]>,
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
