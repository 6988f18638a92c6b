//! Lines that are no rows: titles and comments, or else rows that were mistyped.
//!
//! Skipping a line that holds cells would answer another board without a word. So a line is skipped
//! only after it has been compared with the boards beside it.

use crate::Error;
use crate::text::cells::row::word;
use crate::text::cells::symbols::{Alphabet, Cell};
use crate::text::lex::tokens::{self, is_bracket, is_digits, is_separator, span, tokens};
use crate::text::lex::{labels, remarks};

/// The most bytes of a title.
const MAX_LEN: usize = 1000;
/// The cells of the smallest usual board, 3×3. Fewer in a row may well be a number or a date.
const USUAL_BOARD: usize = 9;
/// The cells of a 2×2 board.
const SMALLEST_BOARD: usize = 4;
/// The most digits of a serial number, all 0 or 1, that is taken for one on its own evidence.
const SERIAL_DIGITS: usize = 4;
/// Words that a number, and not a row, comes after.
const NUMBERED: [&str; 13] = [
    "level", "puzzle", "stage", "room", "round", "case", "test", "day", "seed", "no", "of", "par",
    "moves",
];
/// Letters that pass for digits.
const LOOKALIKES: &str = "OolI";

/// What a line is compared with: the board above it or below it.
#[derive(Clone, Default)]
pub(super) struct Neighbour {
    /// Cells that say which symbols it is typed in. With none, any will do.
    pub(super) cells: Vec<Cell>,
    /// The cells on its first line, or in its first row; and in all.
    pub(super) width: usize,
    pub(super) places: usize,
    pub(super) on_one_line: bool,
    /// Its lines may have any length, as those of a ring do.
    pub(super) flows: bool,
}

impl Neighbour {
    pub(super) fn shape(&self) -> (usize, usize) {
        (self.width, self.places)
    }

    fn takes(&self, alphabet: &Alphabet, c: char) -> bool {
        !is_separator(c) && alphabet.fits(&self.cells, c)
    }

    /// The cells of a row that a title above it could hold, unless it is whole on one line.
    fn row_to_lose(&self) -> Option<usize> {
        let width = if self.flows { self.width.min(3) } else { self.width };
        (!self.on_one_line || self.places < SMALLEST_BOARD).then_some(width.max(2))
    }
}

/// What parts a label from what it labels.
fn is_break(c: char) -> bool {
    is_separator(c) || is_bracket(c) || c == ':' || c == '='
}

/// Why a line is more than a title.
pub(super) enum Suspicion {
    /// It is a row but for a slip or two.
    Mistyped,
    /// It has a row or a board among other text.
    HoldsCells,
    /// It has what could be cells, but is more likely a number, a date or an ornament: `Nivel 101`.
    Slight,
}

pub(super) struct Title {
    pub(super) text: String,
    pub(super) line: u64,
    /// The text without the numbers that it says are no cells, as `Level 101` does.
    unnumbered: String,
    /// Why it is no row.
    objection: Error,
}

impl Title {
    /// Fails if the line could be no title at all.
    pub(super) fn new(text: String, line: u64, objection: Error) -> Result<Self, Error> {
        let is_junk = |c: char| c.is_control() && !c.is_whitespace();
        let is_words = || text.contains(char::is_alphabetic) || remarks::is_comment(&text);
        if text.len() > MAX_LEN || text.contains(is_junk) || !is_words() {
            return Err(objection.at(line, &text));
        }
        Ok(Self { unnumbered: unnumbered(&text), text, line, objection })
    }

    pub(super) fn refusal(self, suspicion: Suspicion) -> Error {
        let is_remark = self.text.split_whitespace().next().is_some_and(remarks::is_comment_mark)
            && self.text.contains('/');
        let error = match suspicion {
            Suspicion::Mistyped if !is_remark && self.has_word() => {
                self.objection.advising("or reword the line, if it is a title")
            }
            Suspicion::Mistyped if !is_remark => self.objection,
            _ => Error::invalid(
                "this line has cells among other text; leave only the cells, write a level as NAME \
                 PAR ROWS, or reword it if it is a title or a comment",
            ),
        };
        error.at(self.line, &self.text)
    }

    fn has_word(&self) -> bool {
        is_series(&self.text)
    }

    /// Whether it is a title whatever stands beside it: `No. 10`, `c1,c2,c3` or `| A | B |`.
    fn is_beyond_doubt(&self, alphabet: &Alphabet) -> bool {
        let is_label = |label: &str| {
            label.len() > 1
                && word(label, alphabet).is_none()
                && !label.chars().all(|c| alphabet.fits(&[], c))
        };
        let word =
            self.unnumbered.trim_matches(is_separator).trim_end_matches([' ', '#', ':', '.']);
        is_numbered(word) && self.unnumbered != self.text
            || labels::run_on(tokens(&self.text))
                && (self.text.contains('|') || tokens(&self.text).all(is_label))
    }

    /// What it shares with the other titles of a numbered series.
    pub(super) fn stem(&self) -> String {
        stem(&self.text)
    }

    /// How many cells it would have as a row.
    fn width(&self) -> usize {
        tokens(&self.text).map(|token| token.chars().count()).sum()
    }

    /// Whether both are one run of characters, or both single characters, and equally long.
    pub(super) fn is_shaped_like(&self, other: &Self) -> bool {
        let shape = |title: &Self| (tokens(&title.text).count(), title.width());
        let (fields, width) = shape(self);
        (fields, width) == shape(other) && (fields == 1 || fields == width)
    }

    /// Whether it is one run of `width` characters, and no capitalised word.
    pub(super) fn is_scramble(&self, width: usize) -> bool {
        let mut chars = self.text.trim_matches(is_separator).chars();
        let capitalised = chars.next().is_some_and(char::is_uppercase)
            && chars.next().is_some_and(char::is_lowercase);
        !capitalised && tokens(&self.text).count() == 1 && self.width() == width
    }

    /// Whether it starts with a cell, and a whole row could be picked out of it, however scattered.
    pub(super) fn has_cells_for(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        let fits = |c: char| board.takes(alphabet, c);
        // Letters count only in runs that are cells throughout.
        let in_run = |run: &str| if run.chars().all(fits) { run.chars().count() } else { 0 };
        let letters: usize = self.text.split(|c: char| !c.is_alphabetic()).map(in_run).sum();
        let others = self.text.chars().filter(|&c| !c.is_alphabetic() && fits(c)).count();
        self.text.trim_start().starts_with(fits) && letters + others >= board.width
    }

    /// Whether it is more likely a mistyped row of a board.
    pub(super) fn is_mistyped_row(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        let text = self.text.trim().trim_start_matches(['[', '(', '{']);
        let is_listed = text.len() < self.text.trim().len();
        let text = if is_listed { text.trim_end_matches([']', ')', '}', ',']) } else { &self.text };
        let line = Beside { text, alphabet, board };
        !self.is_beyond_doubt(alphabet) && Beside::SIGNS.iter().any(|sign| sign(&line))
    }

    /// Whether it can be left out even between two rows.
    pub(super) fn is_harmless(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        !self.is_mistyped_row(alphabet, board)
            && !self.has_cells_for(alphabet, board)
            && self.holds_cells(alphabet, board).is_none()
    }

    /// Whether a board like this one, or a row of it, stands whole among the other text.
    pub(super) fn holds_cells(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<Suspicion> {
        let tests = [
            Self::holds_a_stretch,
            Self::holds_slashed_rows,
            Self::holds_spaced_row,
            Self::holds_packed_row,
        ];
        let is_sure = tests.iter().filter_map(|test| test(self, alphabet, board)).max();
        let is_sure = is_sure.filter(|_| !self.is_beyond_doubt(alphabet))?;
        Some(if is_sure { Suspicion::HoldsCells } else { Suspicion::Slight })
    }

    // Each of these four says whether its sign is there, and if so whether it is a sure one.

    /// `board: [[1,0],[0,1]]`: cells that stand together, with at most one other character among them.
    fn holds_a_stretch(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<bool> {
        let fits = |c: char| board.takes(alphabet, c);
        let pieces = self.unnumbered.split(|c| !is_separator(c) && !is_bracket(c) && !fits(c));
        let cells: Vec<usize> =
            pieces.map(|piece| piece.chars().filter(|&c| fits(c)).count()).collect();
        let longest =
            cells.windows(2).map(|pair| pair[0] + pair[1]).chain(cells.iter().copied()).max()?;
        let least = if board.on_one_line { board.places.min(USUAL_BOARD) } else { board.places };
        (longest >= least.max(SMALLEST_BOARD))
            .then(|| longest >= USUAL_BOARD || self.text.contains("[["))
    }

    /// `was 110/100/000`, in any symbols. Two numbers may be a fraction, and beside a board in rows,
    /// shorter ones are a date.
    fn holds_slashed_rows(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<bool> {
        let least = if board.on_one_line { 2 } else { 3 };
        let is_row =
            |row: &&str| row.chars().count() >= least && row.chars().all(|c| alphabet.fits(&[], c));
        let fields = self.unnumbered.split(|c: char| c != '/' && is_break(c));
        let rows = fields.map(|field| field.split('/').filter(is_row).count()).max()?;
        let is_fraction = rows == 2 && self.text.split_whitespace().next().is_some_and(is_numbered);
        (rows >= least).then_some(!is_fraction)
    }

    /// `the first row is 1 1 0`.
    fn holds_spaced_row(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<bool> {
        let width = board.row_to_lose()?;
        let fields = self.unnumbered.split(|c| is_break(c) && !board.takes(alphabet, c));
        let fields: Vec<&str> = fields.filter(|field| !field.is_empty()).collect();
        let is_number = |field: &str| {
            alphabet.is_wide() && field.parse().is_ok_and(|n: u8| n < alphabet.modulus)
        };
        let is_cell = |field: &&str| is_number(field) || is_one_cell(field, alphabet, &board.cells);
        fields.windows(width).any(|fields| fields.iter().all(is_cell)).then_some(width > 2)
    }

    /// `Board: 110` or `Row one OO#`; but `Nivel 101` and `Wait...` may be just what they seem.
    fn holds_packed_row(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<bool> {
        let width = board.row_to_lose()?;
        // A label may end in a digit of its own.
        let lengths = width..=if board.flows { MAX_LEN } else { width + 1 };
        let runs = self.runs(|c| board.takes(alphabet, c));
        let is_sure = |(before, run): (&str, &str)| {
            let word = before.trim_end().strip_suffix([':', '=', '>']).map(str::trim_end);
            let is_labelled =
                word.is_some_and(|word| !is_numbered(word) || run.len() > SERIAL_DIGITS);
            let is_serial =
                could_be_chance(run.len(), alphabet) && is_digits(run.trim_start_matches('_'));
            let is_ornament = run.chars().all(|c| c.is_ascii_punctuation() && run.starts_with(c));
            width > 2 && (is_labelled || !is_serial && !is_ornament)
        };
        runs.filter(|(_, run)| lengths.contains(&run.chars().count())).map(is_sure).max()
    }

    /// Each run of cells that is no piece of a longer word or number, with the text before it.
    fn runs(&self, fits: impl Fn(char) -> bool) -> impl Iterator<Item = (&str, &str)> {
        let text = self.unnumbered.as_str();
        text.split(move |c| !fits(c)).filter(|run| !run.is_empty()).filter_map(move |run| {
            let (before, rest) = text.split_at(span(text, run).start);
            let beside = [before.chars().next_back(), rest[run.len()..].chars().next()];
            let is_piece = |kind: fn(char) -> bool| {
                run.chars().all(kind) && beside.into_iter().flatten().any(kind)
            };
            (!is_piece(char::is_alphabetic) && !is_piece(char::is_numeric)).then_some((before, run))
        })
    }
}

/// A line beside a board, to be tested for the signs of a mistyped row.
struct Beside<'a> {
    text: &'a str,
    alphabet: &'a Alphabet,
    board: &'a Neighbour,
}

impl Beside<'_> {
    const SIGNS: [fn(&Self) -> bool; 6] = [
        Self::half_the_fields,
        Self::repeats_a_field,
        Self::slips_only,
        Self::half_a_row,
        Self::row_then_remark,
        Self::most_of_a_board,
    ];

    fn chars(&self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|&c| !is_separator(c))
    }

    fn fits(&self, c: char) -> bool {
        self.alphabet.fits(&self.board.cells, c)
    }

    /// Its characters, and those that could be cells.
    fn hits(&self) -> (usize, usize) {
        (self.chars().count(), self.chars().filter(|&c| self.fits(c)).count())
    }

    fn cell_fields(&self) -> usize {
        tokens(self.text)
            .filter(|token| is_one_cell(token, self.alphabet, &self.board.cells))
            .count()
    }

    /// `NaN,1,0`. One number after a word, as in `Level 1`, is too little to go on.
    fn half_the_fields(&self) -> bool {
        let is_delimited =
            self.alphabet.words.is_some() || self.text.trim().contains([',', ';', '\t']);
        let (fields, cells) = (tokens(self.text).count(), self.cell_fields());
        cells >= if is_delimited { 1 } else { 2 }
            && 2 * cells >= fields.saturating_sub(1).max(self.board.width)
    }

    /// `red,yellow,yellow`: a field for each column, but no header, since one is a cell or comes twice.
    fn repeats_a_field(&self) -> bool {
        let fields: Vec<&str> = tokens(self.text).collect();
        let repeats = (1..fields.len()).any(|index| fields[..index].contains(&fields[index]));
        let is_parted = match self.alphabet.words {
            Some(_) => !self.board.on_one_line,
            None => tokens::delimiter(self.text).is_some() && !self.text.contains(", "),
        };
        let has_cell = self.alphabet.words.is_some() && self.cell_fields() > 0;
        is_parted
            && !remarks::is_comment(self.text)
            && fields.len() == self.board.width
            && (repeats || has_cell)
    }

    /// `1O0l`: no word, and mostly cells or what passes for them.
    fn slips_only(&self) -> bool {
        let is_numeric = self.board.cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
        let looks_right = |c: &char| {
            self.fits(*c) || if is_numeric { LOOKALIKES.contains(*c) } else { *c == '0' }
        };
        let is_word = |run: &str| run.chars().filter(|c| !looks_right(c)).count() >= 2;
        let has_word = self.text.split(|c: char| !c.is_alphabetic()).any(is_word);
        !has_word && 2 * self.chars().filter(looks_right).count() > self.chars().count()
    }

    /// `ab01` above rows of four.
    fn half_a_row(&self) -> bool {
        let (len, hits) = self.hits();
        let is_even = [1, len].contains(&tokens(self.text).count());
        is_even && len == self.board.width && 2 * hits >= len
    }

    /// `1001 oops`.
    fn row_then_remark(&self) -> bool {
        let cells = self.chars().take_while(|&c| self.fits(c)).count();
        !self.board.on_one_line && cells >= self.board.width.max(3)
    }

    /// `1x0/011/110`.
    fn most_of_a_board(&self) -> bool {
        let (len, hits) = self.hits();
        len >= USUAL_BOARD && 4 * hits >= 3 * len
    }
}

/// Whether a number is at all likely to have so many digits that are all states. The more states, the likelier.
fn could_be_chance(digits: usize, alphabet: &Alphabet) -> bool {
    let chance = |states: u8, digits| (0..digits).fold(1.0, |p, _| p * f64::from(states) / 10.0);
    chance(alphabet.modulus, digits) >= chance(2, SERIAL_DIGITS)
}

/// A title without its numbers.
fn stem(title: &str) -> String {
    title.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether a title has a word, and so could head a series of boards whatever its numbers.
pub(super) fn is_series(title: &str) -> bool {
    title.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
}

fn is_numbered(word: &str) -> bool {
    NUMBERED.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn unnumbered(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, number) = rest.split_at(start);
        rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let head = before.trim_end_matches([' ', '#', '_', '-', '.']);
        kept += before;
        if !is_numbered(head.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or(""))
            || rest.starts_with('/')
        {
            kept += &number[..number.len() - rest.len()];
        }
    }
    kept + rest
}

fn is_one_cell(token: &str, alphabet: &Alphabet, seen: &[Cell]) -> bool {
    word(token, alphabet).is_some()
        || token.chars().count() == 1 && token.chars().all(|c| alphabet.fits(seen, c))
}
