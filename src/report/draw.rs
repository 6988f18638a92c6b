//! Boards drawn in characters. Colour only adds to marks that are there without it.
//!
//! A cell is drawn as two [`Part`]s, one for its value and one for its mark, which are made once for
//! the puzzle. Drawing a board is then only copying.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::{Board, Puzzle, Result, Turns};

/// The most places, and the most columns of a grid, that are drawn.
const MAX_PLACES: usize = 4096;
const MAX_COLUMNS: usize = 64;
/// A ring or a wiring is folded to fit this many columns of a terminal.
const FOLD: usize = 76;
/// The least distance between cells: a symbol in brackets.
const PITCH: usize = 3;
/// The bytes of a part that are copied whatever its length.
const HEAD: usize = 16;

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
}

/// Text with its colours, and the columns that it takes.
#[derive(Clone)]
struct Part {
    /// Its first bytes, and then spaces.
    head: [u8; HEAD],
    len: usize,
    width: usize,
    tail: Box<[u8]>,
}

impl Part {
    fn new(text: &str, width: usize) -> Self {
        let bytes = text.as_bytes();
        let head = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(b' '));
        Self { head, len: bytes.len(), width, tail: bytes.get(HEAD..).unwrap_or(&[]).into() }
    }

    /// Writes it where there is room for a head more, and returns where it ends.
    #[inline(always)]
    fn put(&self, text: &mut [u8], at: usize) -> usize {
        text[at..at + HEAD].copy_from_slice(&self.head);
        if self.len > HEAD {
            text[at + HEAD..at + self.len].copy_from_slice(&self.tail);
        }
        at + self.len
    }
}

fn longest<'a>(parts: impl IntoIterator<Item = &'a Part>) -> usize {
    parts.into_iter().map(|part| part.len).max().unwrap_or(0)
}

/// The parts of cells under one kind of mark: for each value bare and marked, and for each mark.
struct Glyphs {
    values: Vec<[Part; 2]>,
    marks: Vec<Part>,
    /// The most columns, and the most bytes, of a cell.
    widest: usize,
    longest: usize,
}

impl Glyphs {
    fn new(values: Vec<[Part; 2]>, marks: Vec<Part>) -> Self {
        let widest = |parts: &[Part]| parts.iter().map(|part| part.width).max().unwrap_or(0);
        let [widest, longest] = [
            widest(values.as_flattened()) + widest(&marks),
            longest(values.as_flattened()) + longest(&marks),
        ];
        Self { values, marks, widest, longest }
    }

    #[inline(always)]
    fn of(&self, value: usize, mark: u8) -> [&Part; 2] {
        [&self.values[value][usize::from(mark > 0)], &self.marks[usize::from(mark)]]
    }
}

/// Draws the boards of one puzzle, which must be [small enough](Puzzle::is_drawn).
pub(super) struct Pen {
    puzzle: Puzzle,
    coloured: bool,
    /// Where to fold a list, if not where it fills the line.
    fold: Option<usize>,
    /// Whether each place has a cell. A hole is drawn as the value after the last.
    has_cell: Vec<bool>,
    headings: Glyphs,
    /// No label, and then each row's.
    labels: Vec<Part>,
    pressed: Glyphs,
    weighed: Glyphs,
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

/// Cells with no marks, and then a hole. The space stands where a mark's bracket would.
fn unmarked(coloured: bool, texts: impl Iterator<Item = (Ink, String)>) -> Glyphs {
    let parts = texts.map(|(ink, text)| paint(coloured, &[(ink, &format!(" {text}"))]));
    let parts = parts.chain([Part::new("", 0)]).map(|part| [part.clone(), part]);
    Glyphs::new(parts.collect(), vec![Part::new("", 0)])
}

/// Each value, in its colour.
fn values(puzzle: &Puzzle) -> impl Iterator<Item = (Ink, String)> {
    let has_lights = puzzle.has_lights();
    (0..puzzle.modulus()).map(move |value| {
        let symbol =
            if has_lights { [".", "O"][usize::from(value)].into() } else { puzzle.symbol(value) };
        (if value == 0 { DARK } else { LIT }, symbol)
    })
}

/// A marked cell is in brackets, with its mark if that can be more than 1.
fn marked(puzzle: &Puzzle, coloured: bool, marker: Ink, is_signed: bool) -> Glyphs {
    let mut parts = unmarked(coloured, values(puzzle)).values;
    for (parts, (ink, symbol)) in parts.iter_mut().zip(values(puzzle)) {
        let is_word = symbol.chars().nth(1).is_some() && symbol.ends_with(char::is_alphabetic);
        let gap = if is_word && puzzle.modulus() > 2 { " " } else { "" };
        parts[1] = paint(coloured, &[(marker, "["), (ink, &(symbol + gap))]);
    }
    let close = |mark: u8| match mark {
        0 => Part::new("", 0),
        _ if puzzle.modulus() == 2 => paint(coloured, &[(marker, "]")]),
        _ if is_signed => paint(coloured, &[(marker, &format!("{:+}]", puzzle.signed(mark)))]),
        _ => paint(coloured, &[(marker, &format!("x{mark}]"))]),
    };
    Glyphs::new(parts, (0..puzzle.modulus()).map(close).collect())
}

/// The first half of "C once", or of "lever 2: back 3 times".
fn button(puzzle: &Puzzle, slot: usize) -> Part {
    let name = puzzle.button_name(slot);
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
            if puzzle.is_list() { puzzle.cell_name(col) } else { (col + 1).to_string() }
        };
        let numbers = (1..=puzzle.rows().len()).map(|row| row.to_string());
        let label = |text: String| paint(coloured, &[(DARK, &format!("{text:>3}"))]);
        let buttons: Vec<Part> = (0..puzzle.slots()).map(|slot| button(puzzle, slot)).collect();
        let amounts: Vec<Part> = (0..puzzle.modulus()).map(|times| amount(puzzle, times)).collect();
        Self {
            puzzle: puzzle.clone(),
            coloured,
            fold,
            has_cell: (0..puzzle.places()).map(|place| puzzle.has_cell(place)).collect(),
            headings: unmarked(coloured, (0..puzzle.columns()).map(|col| (DARK, heading(col)))),
            labels: [String::new()].into_iter().chain(numbers).map(label).collect(),
            pressed: marked(puzzle, coloured, PRESS, puzzle.turns() != Turns::Up),
            weighed: marked(puzzle, coloured, WITNESS, false),
            longest_instruction: longest(&buttons) + longest(&amounts),
            buttons,
            amounts,
        }
    }

    /// Draws a target, with `?` where any value will do.
    pub(super) fn target(&self, text: &mut Vec<u8>, target: &Board) {
        let glyphs = unmarked(self.coloured, values(&self.puzzle).chain([(DARK, "?".into())]));
        let value = |place| {
            if self.puzzle.counts(place) { target.at(place) } else { self.puzzle.modulus() }
        };
        self.grid(text, &glyphs, |place| (value(place), 0));
    }

    pub(super) fn board(&self, text: &mut Vec<u8>, board: &[u8], marks: Marks) {
        match marks {
            Marks::None => self.grid(text, &self.pressed, |place| (board[place], 0)),
            Marks::Presses(marks) => self.marked(text, &self.pressed, board, marks),
            Marks::Witness(marks) => self.marked(text, &self.weighed, board, marks),
        }
    }

    fn marked(&self, text: &mut Vec<u8>, glyphs: &Glyphs, board: &[u8], marks: &[u8]) {
        self.grid(text, glyphs, |place| (board[place], marks[place]));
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
        let glyphs = unmarked(self.coloured, [(DARK, ".".into())].into_iter().chain(amounts));
        self.grid(text, &glyphs, |place| (presses[place], 0));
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

    /// Lays out the cells under their column numbers or names. `cell` gives a value and a mark.
    #[inline(always)]
    fn grid(&self, text: &mut Vec<u8>, glyphs: &Glyphs, cell: impl Fn(usize) -> (u8, u8)) {
        let puzzle = &self.puzzle;
        let hole = glyphs.values.len() - 1;
        let parts = |place: usize| {
            let (value, mark) = cell(place);
            if self.has_cell[place] { glyphs.of(value.into(), mark) } else { glyphs.of(hole, 0) }
        };
        let is_hex = puzzle.rows().next().is_some_and(|row| row.len() < puzzle.columns());
        // Half a column indents a hexagon.
        let pitch_for = |width: usize| {
            if is_hex || width > PITCH { (width.max(PITCH) + 1).next_multiple_of(2) } else { PITCH }
        };
        let (mut widest, enough) = (self.headings.widest, pitch_for(glyphs.widest));
        for start in (0..puzzle.places()).step_by(16) {
            if pitch_for(widest) >= enough {
                break;
            }
            let widths =
                (start..puzzle.places().min(start + 16)).map(parts).map(|[a, b]| a.width + b.width);
            widest = widths.fold(widest, usize::max);
        }
        let pitch = pitch_for(widest);
        let stride = pitch + glyphs.longest.max(self.headings.longest);
        let heading = |col: usize| self.headings.of(col, 0);

        if puzzle.is_list() {
            let per_line = self.fold.unwrap_or(FOLD / pitch).max(1);
            for start in (0..puzzle.places()).step_by(per_line) {
                let places = start..puzzle.places().min(start + per_line);
                line(text, &self.labels[0], 0, [pitch, stride], places.clone().map(heading));
                line(text, &self.labels[0], 0, [pitch, stride], places.map(parts));
            }
            return;
        }
        if !is_hex {
            line(text, &self.labels[0], 0, [pitch, stride], (0..puzzle.columns()).map(heading));
        }
        for (label, row) in self.labels[1..].iter().zip(puzzle.rows()) {
            line(
                text,
                label,
                (puzzle.columns() - row.len()) * pitch / 2,
                [pitch, stride],
                row.map(parts),
            );
        }
    }
}

/// Appends a line of cells that are `pitch` columns apart, and no more than `stride` bytes.
#[inline(always)]
fn line<'a>(
    text: &mut Vec<u8>,
    label: &Part,
    indent: usize,
    [pitch, stride]: [usize; 2],
    cells: impl ExactSizeIterator<Item = [&'a Part; 2]>,
) {
    let start = text.len();
    text.resize(start + label.len + 1 + indent + cells.len() * stride + HEAD, b' ');
    let room = &mut text[start..];
    let mut at = label.put(room, 0) + 1 + indent;
    for [value, mark] in cells {
        let middle = value.put(room, at);
        at = mark.put(room, middle) + pitch - value.width - mark.width;
    }
    let len = room[..at].trim_ascii_end().len();
    text.truncate(start + len);
    text.push(b'\n');
}
