//! Lines that are no rows: titles and comments, or else rows that were mistyped.
//!
//! Skipping a line that holds cells would answer another board without a word. So a line is skipped
//! only after it has been compared with the boards beside it.

use crate::Error;
use crate::text::cells::row::{is_separator, tokens, word};
use crate::text::cells::symbols::{Alphabet, Cell};
use crate::text::lex::remarks;

/// The most bytes of a title.
const MAX_LEN: usize = 1000;
/// The cells of the smallest usual board, 3×3. Fewer in a row may well be a number or a date.
const USUAL_BOARD: usize = 9;
/// The cells of a 2×2 board.
const SMALLEST_BOARD: usize = 4;
/// The most digits of a serial number that is taken for one on its own evidence.
const SERIAL_DIGITS: usize = 4;
/// Words that a number, and not a row, comes after.
const NUMBERED: [&str; 12] =
    ["level", "puzzle", "stage", "room", "round", "case", "test", "day", "seed", "no", "of", "par"];
/// Letters that pass for digits.
const LOOKALIKES: &str = "OolI";

/// What a line is compared with: the board above it or below it.
#[derive(Clone, Default)]
pub(crate) struct Neighbour {
    /// Cells that say which symbols it is typed in. With none, any will do.
    pub(crate) cells: Vec<Cell>,
    /// The cells on its first line, or in its first row; and in all.
    pub(crate) width: usize,
    pub(crate) places: usize,
    pub(crate) on_one_line: bool,
    /// Its lines may have any length, as those of a ring do.
    pub(crate) flows: bool,
}

/// Why a line is more than a title.
pub(crate) enum Suspicion {
    /// It is a row but for a slip or two.
    Mistyped,
    /// It has a row or a board among other text.
    HoldsCells,
    /// It has a number that could be a row, as in `Nivel 101`.
    Serial,
}

pub(crate) struct Title {
    pub(crate) text: String,
    pub(crate) line: u64,
    /// The text without the numbers that it says are no cells, as `Level 101` does.
    unnumbered: String,
    /// Why it is no row.
    objection: Error,
}

impl Title {
    /// Fails if the line could be no title at all.
    pub(crate) fn new(text: String, line: u64, objection: Error) -> Result<Self, Error> {
        let is_junk = |c: char| c.is_control() && !c.is_whitespace();
        let is_words = || text.contains(char::is_alphabetic) || remarks::is_comment(&text);
        if text.len() > MAX_LEN || text.contains(is_junk) || !is_words() {
            return Err(objection.at(line, &text));
        }
        Ok(Self { unnumbered: unnumbered(&text), text, line, objection })
    }

    pub(crate) fn refusal(self, suspicion: Suspicion) -> Error {
        let is_remark = self.text.split_whitespace().next().is_some_and(remarks::is_comment_mark)
            && self.text.contains('/');
        let error = match suspicion {
            Suspicion::Mistyped if !is_remark => self.objection,
            _ => Error::invalid(
                "this line has cells among other text; leave only the cells, write a level as NAME \
                 PAR ROWS, or reword it if it is a title or a comment",
            ),
        };
        error.at(self.line, &self.text)
    }

    /// What it shares with the other titles of a numbered series.
    pub(crate) fn stem(&self) -> String {
        stem(&self.text)
    }

    /// How many cells it would have as a row.
    fn width(&self) -> usize {
        tokens(&self.text).map(|token| token.chars().count()).sum()
    }

    /// Whether both are one run of characters, or both single characters, and equally long.
    pub(crate) fn is_shaped_like(&self, other: &Self) -> bool {
        let shape = |title: &Self| (tokens(&title.text).count(), title.width());
        let (fields, width) = shape(self);
        (fields, width) == shape(other) && (fields == 1 || fields == width)
    }

    /// Whether it is one run of `width` characters, and no capitalised word.
    pub(crate) fn is_scramble(&self, width: usize) -> bool {
        let mut chars = self.text.trim_matches(is_separator).chars();
        let capitalised = chars.next().is_some_and(char::is_uppercase)
            && chars.next().is_some_and(char::is_lowercase);
        !capitalised && tokens(&self.text).count() == 1 && self.width() == width
    }

    /// Whether it starts with a cell, and a whole row could be picked out of it, however scattered.
    pub(crate) fn has_cells_for(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        let fits = |c: char| !is_separator(c) && alphabet.fits(&board.cells, c);
        // Letters count only in runs that are cells throughout.
        let in_run = |run: &str| if run.chars().all(fits) { run.chars().count() } else { 0 };
        let letters: usize = self.text.split(|c: char| !c.is_alphabetic()).map(in_run).sum();
        let others = self.text.chars().filter(|&c| !c.is_alphabetic() && fits(c)).count();
        self.text.trim_start().starts_with(fits) && letters + others >= board.width
    }

    /// Whether it is more likely a mistyped row of a board.
    pub(crate) fn is_mistyped_row(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        let Neighbour { cells: seen, width, .. } = board;
        let text = self.text.trim().trim_start_matches(['[', '(', '{']);
        let text = if text.len() < self.text.trim().len() {
            text.trim_end_matches([']', ')', '}', ','])
        } else {
            &self.text
        };

        let fields = tokens(text).count();
        let cells = tokens(text).filter(|token| is_one_cell(token, alphabet, seen)).count();
        // One number after a word, as in `Level 1`, is too little to go on.
        let enough =
            if alphabet.words.is_some() || text.trim().contains([',', ';', '\t']) { 1 } else { 2 };
        let half_the_fields = cells >= enough && 2 * cells >= fields.saturating_sub(1).max(*width);

        let fits = |c: &char| alphabet.fits(seen, *c);
        let numeric = seen.iter().any(|cell| matches!(cell, Cell::Number(_)));
        let looks_right =
            |c: &char| fits(c) || if numeric { LOOKALIKES.contains(*c) } else { *c == '0' };
        let chars = || text.chars().filter(|&c| !is_separator(c));
        let len = chars().count();
        let hits = chars().filter(fits).count();
        let is_word = |run: &str| run.chars().filter(|c| !looks_right(c)).count() >= 2;
        let has_word = text.split(|c: char| !c.is_alphabetic()).any(is_word);

        let slips_only = !has_word && 2 * chars().filter(looks_right).count() > len;
        let half_a_row = len == *width && 2 * hits >= len;
        let row_then_remark = chars().take_while(fits).count() >= 3.max(*width);
        let three_quarters_of_a_board = len >= USUAL_BOARD && 4 * hits >= 3 * len;
        half_the_fields || slips_only || half_a_row || row_then_remark || three_quarters_of_a_board
    }

    /// Whether a row of a board, or a board like it, stands whole among the other text.
    pub(crate) fn holds_cells(&self, alphabet: &Alphabet, board: &Neighbour) -> Option<Suspicion> {
        let fits = |c: char| !is_separator(c) && alphabet.fits(&board.cells, c);
        let least = if board.on_one_line { board.places.min(USUAL_BOARD) } else { board.places };
        if self.longest_stretch(fits) >= least.max(SMALLEST_BOARD)
            || self.has_slashed_rows(alphabet, board)
        {
            return Some(Suspicion::HoldsCells);
        }
        if board.on_one_line && board.places >= SMALLEST_BOARD {
            return None;
        }

        let width = if board.flows { board.width.min(3) } else { board.width }.max(2);
        let is_break = |c: char| is_separator(c) || ":=[](){}".contains(c) && !fits(c);
        let fields: Vec<&str> =
            self.unnumbered.split(is_break).filter(|field| !field.is_empty()).collect();
        let is_number = |field: &str| {
            alphabet.is_wide() && field.parse().is_ok_and(|n: u8| n < alphabet.modulus)
        };
        let is_cell = |field: &&str| is_number(field) || is_one_cell(field, alphabet, &board.cells);
        if fields.windows(width).any(|fields| fields.iter().all(is_cell)) {
            return Some(Suspicion::HoldsCells);
        }

        // A label may end in a digit of its own.
        let lengths = width..=if board.flows { MAX_LEN } else { width + 1 };
        let mut rows = self.runs(fits).filter(|(_, run)| lengths.contains(&run.chars().count()));
        let (before, run) = rows.next()?;
        let digits = run.trim_start_matches('_');
        let is_serial = digits.len() <= SERIAL_DIGITS
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && before.contains(|c: char| c.is_alphabetic())
            && !before.trim_end().ends_with([':', '=', '>']);
        Some(if is_serial && rows.next().is_none() {
            Suspicion::Serial
        } else {
            Suspicion::HoldsCells
        })
    }

    /// Each run of cells that is no piece of a longer word or number, with the text before it.
    fn runs(&self, fits: impl Fn(char) -> bool) -> impl Iterator<Item = (&str, &str)> {
        let text = self.unnumbered.as_str();
        text.split(move |c| !fits(c)).filter(|run| !run.is_empty()).filter_map(move |run| {
            let (before, rest) = text.split_at(run.as_ptr().addr() - text.as_ptr().addr());
            let beside = [before.chars().next_back(), rest[run.len()..].chars().next()];
            let is_piece = |kind: fn(char) -> bool| {
                run.chars().all(kind) && beside.into_iter().flatten().any(kind)
            };
            (!is_piece(char::is_alphabetic) && !is_piece(char::is_numeric)).then_some((before, run))
        })
    }

    /// The most cells that stand together, with at most one other character among them.
    fn longest_stretch(&self, fits: impl Fn(char) -> bool) -> usize {
        let is_filler = |c: char| is_separator(c) || "[](){}".contains(c);
        let pieces = self.unnumbered.split(|c| !is_filler(c) && !fits(c));
        let cells: Vec<usize> =
            pieces.map(|piece| piece.chars().filter(|&c| fits(c)).count()).collect();
        let pairs = cells.windows(2).map(|pair| pair[0] + pair[1]);
        pairs.chain(cells.iter().copied()).max().unwrap_or(0)
    }

    /// Whether it has the likes of `110/100/000`, in any symbols. Beside a board in rows, a shorter
    /// one is more likely a date or a fraction.
    fn has_slashed_rows(&self, alphabet: &Alphabet, board: &Neighbour) -> bool {
        let least = if board.on_one_line { 2 } else { 3 };
        let is_row = |row: &str| row.chars().all(|c| alphabet.fits(&[], c));
        self.unnumbered
            .split(|c: char| c != '/' && (is_separator(c) || ":=[](){}".contains(c)))
            .any(|field| {
                let rows =
                    field.split('/').filter(|row| row.chars().count() >= least && is_row(row));
                rows.count() >= least
            })
    }
}

/// A title without its numbers.
pub(crate) fn stem(title: &str) -> String {
    title.replace(|c: char| c.is_ascii_digit(), "")
}

/// Whether a title has a word, and so could head a series of boards whatever its numbers.
pub(crate) fn is_series(title: &str) -> bool {
    title.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1)
}

fn unnumbered(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, number) = rest.split_at(start);
        rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        let word = before
            .trim_end_matches([' ', '#', '_', '-', '.'])
            .rsplit(|c: char| !c.is_alphabetic())
            .next();
        let is_numbered =
            word.is_some_and(|word| NUMBERED.iter().any(|known| known.eq_ignore_ascii_case(word)));
        kept += before;
        if !is_numbered || rest.starts_with('/') {
            kept += &number[..number.len() - rest.len()];
        }
    }
    kept + rest
}

fn is_one_cell(token: &str, alphabet: &Alphabet, seen: &[Cell]) -> bool {
    word(token, alphabet).is_some()
        || token.chars().count() == 1 && token.chars().all(|c| alphabet.fits(seen, c))
}
