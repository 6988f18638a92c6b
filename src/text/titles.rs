//! Decides whether a line of text, above a board or any other table, may be skipped.
//!
//! douse skips titles and comments. But a row with a typo looks like text too, and skipping it
//! would silently answer another board. So a line that could be a row of the table next to it is an
//! error.

use super::cells::symbols::{Alphabet, Cell, word};
use super::labels;
use super::lex::markup::{is_comment, is_comment_mark};
use super::lex::tokens::{self, is_bracket, is_separator, span, tokens};

/// The most titles and comments above one board.
pub(crate) const MAX_TITLES: usize = 100;
/// The most bytes of a title.
const MAX_LEN: usize = 1000;
/// Words that are often followed by a number, as in `Level 101`. Such a number is not a row.
const NUMBERED: [&str; 13] = [
    "level", "puzzle", "stage", "room", "round", "case", "test", "day", "seed", "no", "of", "par",
    "moves",
];
/// Letters that are easily typed for a cell.
const LOOKALIKES: [char; 4] = ['O', 'o', 'l', 'I'];

/// Why a line of text cannot be skipped.
pub(crate) enum Objection {
    /// It looks like a row with a typo or two.
    Mistyped,
    /// It has a row or a board among other text.
    HoldsCells,
}

/// What is known of the board, or other table, next to a line of text.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct AdjacentBoard {
    /// Cells that show which symbols the board uses. Empty for a JSON object or a Flip ID.
    pub(crate) cells: Vec<Cell>,
    /// The number of cells in its first row.
    pub(crate) width: usize,
    /// The number of cells in all.
    pub(crate) places: usize,
    /// Whether its cells have no separators between them.
    pub(crate) is_packed: bool,
    pub(crate) on_one_line: bool,
    /// Whether its lines could have any length, as those of a ring of no known size do.
    pub(crate) wraps_freely: bool,
    /// Whether a blank line stands between its rows, as it does if a title above it was its first row.
    pub(crate) has_gap: bool,
}

/// The key under which an accepted title is remembered. A later title above a board of the same
/// size cannot be a lost row of that board. Where boards take one line each, it could be a whole
/// lost board, so the key also has the title's first word.
pub(crate) fn key(title: &str, board: &AdjacentBoard) -> (usize, usize, String) {
    (board.width, board.places, if board.on_one_line { first_word(title) } else { "" }.to_owned())
}

/// The letters that a line starts with. A comment has none.
pub(crate) fn first_word(line: &str) -> &str {
    &line[..line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len())]
}

/// Whether a line has the form of a title or a comment.
pub(crate) fn is_text(line: &str) -> bool {
    line.len() <= MAX_LEN
        && !line.contains(|c: char| c.is_control() && !c.is_whitespace())
        && (line.contains(char::is_alphabetic) || is_comment(line))
}

/// Whether a line has a real word: a token that is not a cell, and has two different letters that
/// are not symbols for cells.
fn has_word(line: &str, alphabet: &Alphabet) -> bool {
    let is_foreign = |c: &char| c.is_alphabetic() && !alphabet.names(*c) && !matches!(c, 'l' | 'I');
    tokens(line).any(|token| {
        let mut letters = token.chars().filter(is_foreign);
        letters.next().is_some_and(|first| letters.any(|c| !c.eq_ignore_ascii_case(&first)))
            && word(token, alphabet).is_none()
    })
}

/// Whether a line is *plain*: text that cannot be a row, a level, a list or a Flip ID. The parser
/// tests this first, so a template can accept any plain line as text with no further checks.
pub(crate) fn is_plain(line: &str, alphabet: &Alphabet) -> bool {
    let is_special = |byte: u8| {
        matches!(byte, ..b' ' | b'/' | b'[' | b'{' | b'`' | b'|' | b';' | b'=' | b'%' | b'(' | 0x7f)
    };
    let is_simple = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b' ');
    let is_harmless = |(at, byte): (usize, u8)| match byte {
        b'#' => {
            line[at + 1..].starts_with(|c: char| c.is_ascii_digit()) && line[..at].ends_with(' ')
        }
        // Box-drawing characters start with these bytes.
        0xe2 => !matches!(line.as_bytes()[at + 1], 0x94 | 0x95),
        b',' => line[at + 1..].starts_with(' '),
        b':' => line.starts_with(char::is_alphabetic) && line[..at].split(' ').count() <= 2,
        _ => !is_special(byte) || byte == b'(' && at > 0 && !line[..at].trim().is_empty(),
    };
    let (mark, rest) =
        line.split_at(line.bytes().take(3).position(|byte| byte == b' ').unwrap_or(0));
    if line.len() > MAX_LEN {
        false
    } else if is_comment_mark(mark) {
        let has_number =
            || mark != ";" && !alphabet.is_custom() && !all(rest, |byte| !byte.is_ascii_digit());
        all(rest, |byte| (byte >= b' ') & (byte != b'`') & (byte != 0x7f))
            && (has_number() || has_word(rest, alphabet))
    } else {
        (all(line, is_simple) || line.bytes().enumerate().all(is_harmless))
            && has_word(line, alphabet)
    }
}

/// `Iterator::all` with no early exit, which compiles to vector code.
fn all(text: &str, holds: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(true, |all, byte| all & holds(byte))
}

impl AdjacentBoard {
    /// Why a line of text cannot be skipped next to this table, or `None` if it can. If the table
    /// `has_all_rows`, the line cannot be a lost row, so a number among its words is just a number.
    pub(crate) fn objection_to(
        &self,
        line: &str,
        alphabet: &Alphabet,
        has_all_rows: bool,
    ) -> Option<Objection> {
        if self.holds_board(line, alphabet) {
            let is_board = !tokens::is_separated(&line.replace('/', ""));
            return Some(if is_board { Objection::Mistyped } else { Objection::HoldsCells });
        }
        // A line that starts with a comment mark is a comment, unless the mark is a cell. But `#
        // 110`, with no word, may be a row that was commented out.
        let after_mark = line.strip_prefix(['#', '%']).or_else(|| line.strip_prefix("//"));
        let is_marked = after_mark
            .is_some_and(|rest| rest.starts_with(' ') || tokens::is_digits(rest))
            && !line.starts_with(|c| self.is_cell(c, alphabet));
        if is_marked && has_all_rows
            || (is_marked || has_all_rows && !self.has_cells_for_fields(line, alphabet))
                && has_word(line, alphabet)
        {
            return None;
        }
        let (len, line) = (line.len(), without_numbering(line));
        if self.has_cells_for_fields(&line, alphabet)
            || line.len() == len && self.is_mostly_cells(&line, alphabet)
        {
            return Some(Objection::Mistyped);
        }
        self.holds_row(&line, alphabet).then_some(Objection::HoldsCells)
    }

    fn is_cell(&self, c: char, alphabet: &Alphabet) -> bool {
        !is_separator(c) && alphabet.fits(&self.cells, c)
    }

    /// The number of cells on each of the board's lines.
    fn line_len(&self) -> usize {
        if self.on_one_line { self.places } else { self.width }
    }

    /// Whether a line contains a whole board, as in `was 110/100/000` or `board: [[1,0],[0,1]]`.
    /// Next to a JSON object or a Flip ID, a fragment of one counts too. Next to a board with a row
    /// on each line, `10/11` and `100/100` are taken for a date and a fraction.
    fn holds_board(&self, line: &str, alphabet: &Alphabet) -> bool {
        if self.cells.is_empty() {
            let is_id = |run: &str| run.len() >= 20;
            if line.contains(['{', '}', '[', ']'])
                || line.split(|c: char| !c.is_ascii_hexdigit()).any(is_id)
            {
                return true;
            }
        }
        let (rows, len) = if self.on_one_line { (2, self.width.clamp(2, 3)) } else { (3, 3) };
        let are_cells = |chars: &mut dyn Iterator<Item = char>| {
            chars.take(len).filter(|&c| !is_separator(c) && alphabet.fits(&[], c)).count() == len
        };
        let parts_rows = |&at: &usize| {
            are_cells(&mut line[..at].chars().rev()) && are_cells(&mut line[at + 1..].chars())
        };
        let slashes = || memchr::memchr_iter(b'/', line.as_bytes());
        !all(line, |byte| byte != b'[') && line.contains("[[")
            || slashes().count() >= rows - 1 && slashes().filter(parts_rows).count() >= rows - 1
    }

    /// Whether a line looks like a row of separated cells with a bad field, as in `NaN,1,0` or `red
    /// yellow yellow`. One number after a word is not enough.
    fn has_cells_for_fields(&self, line: &str, alphabet: &Alphabet) -> bool {
        let most_fields = 1 + line.bytes().filter(|byte| !byte.is_ascii_alphanumeric()).count();
        if self.is_packed || 2 * most_fields < self.width {
            return false;
        }
        let fields = || line.split(is_break).filter(|field| !field.is_empty());
        let cells = fields().filter(|field| alphabet.is_state(&self.cells, field)).count();
        let is_delimited = || {
            alphabet.words.is_some() || tokens::delimiter(line).is_some() && !line.contains(", ")
        };
        let is_no_header =
            || cells > 0 || !labels::are_distinct(&Vec::from_iter(tokens::fields(line)));
        cells > 1 && 2 * cells >= (fields().count() - 1).max(self.width)
            || is_delimited() && tokens::fields(line).count() == self.line_len() && is_no_header()
    }

    /// Whether a line looks like a packed row with typos, such as `1O0l`, or `ab01` above rows of
    /// four.
    fn is_mostly_cells(&self, line: &str, alphabet: &Alphabet) -> bool {
        let is_numeric = matches!(self.cells.first(), Some(Cell::Number(_)));
        let chars = || line.chars().filter(|&c| !is_separator(c) && !is_bracket(c));
        let is_like = |c: char| if is_numeric { LOOKALIKES.contains(&c) } else { c == '0' };
        let len = chars().count();
        let cells = chars().filter(|&c| self.is_cell(c, alphabet)).count();
        let alike = chars().filter(|&c| self.is_cell(c, alphabet) || is_like(c)).count();
        !tokens::is_separated(line) && len == self.line_len() && 2 * cells >= len
            || self.on_one_line && len > 8 && 4 * cells >= 3 * len
            || !has_word(line, alphabet) && 2 * alike > len && 2 * alike >= self.line_len().min(8)
    }

    /// Whether a line contains a whole row among its words, as in `Board: 110` or `the first row is
    /// 1 1 0`.
    fn holds_row(&self, line: &str, alphabet: &Alphabet) -> bool {
        let len = if self.wraps_freely { 3 } else { self.line_len().max(2) };
        let fields: Vec<&str> = line.split(is_break).filter(|field| !field.is_empty()).collect();
        let mut stretches = fields.split(|field| !alphabet.is_state(&self.cells, field));
        // A run of cells must be no piece of a longer word or number. A label may end in a digit.
        let is_row = |run: &str| {
            let at = span(line, run);
            let beside = [line[..at.start].chars().next_back(), line[at.end..].chars().next()];
            let is_piece = |kind: fn(char) -> bool| {
                run.chars().all(kind) && beside.into_iter().flatten().any(kind)
            };
            ([len, len + 1, self.places].contains(&run.chars().count())
                || self.wraps_freely && run.len() > len)
                && !is_piece(char::is_alphabetic)
                && !is_piece(char::is_numeric)
        };
        match self.is_packed {
            true => line.split(|c| !self.is_cell(c, alphabet)).any(is_row),
            false => stretches.any(|cells| cells.len() >= len),
        }
    }
}

/// Whether a character can separate a label from its value.
fn is_break(c: char) -> bool {
    is_separator(c) || is_bracket(c) || c == ':' || c == '='
}

/// Removes numbering such as `Level 101` and `No. 10` from a line, since those digits are not
/// cells.
fn without_numbering(mut line: &str) -> String {
    let mut kept = String::new();
    while let Some(start) = line.find(|c: char| c.is_ascii_digit()) {
        let rest = line[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let label = line[..start].trim_end_matches([' ', '#', '_', '-', '.']);
        let before = label.trim_end_matches(char::is_alphabetic);
        match NUMBERED.iter().any(|word| word.eq_ignore_ascii_case(&label[before.len()..])) {
            true => kept += before,
            false => kept += &line[..line.len() - rest.len()],
        }
        line = rest;
    }
    kept + line
}
