//! Parses one line into cells. The line may be one row (`0 1 0`, `010`) or several (`010/111`, `010
//! 111`).

use super::symbols::{Alphabet, Cell, is_presentation, word};
use crate::Result;
use crate::model::{Layout, MAX_SIDE, excerpt, fail};
use crate::text::lex::tokens::{self, ROW_MARKS, is_digits, is_separated, is_separator, tokens};

/// If a line is longer than this, its start is parsed first, so that garbage is refused early.
const LONG_LINE: usize = 2 << 20;

/// What the settings say about how a line is split into cells.
#[derive(Clone, Copy)]
pub(crate) struct RowSyntax<'a> {
    pub(crate) alphabet: &'a Alphabet,
    /// Rows may differ in length, as on a hexagon.
    pub(crate) is_ragged: bool,
    /// A row is known to be one cell, so `12` is twelve if the modulus allows.
    pub(crate) is_single_column: bool,
    /// The size, if it is known.
    pub(crate) layout: Option<Layout>,
}

/// The cells of one line, which is blank if there are none.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    pub(crate) cells: Vec<Cell>,
    /// The length of each row.
    pub(crate) lens: Vec<usize>,
    /// The line is a whole board, even if it has one row.
    pub(crate) is_board: bool,
    /// Some cells have no separator between them.
    pub(crate) is_packed: bool,
    /// Empty spreadsheet columns before the first cell.
    pub(crate) margin: usize,
}

impl Rows {
    pub(crate) fn parse(line: &str, syntax: RowSyntax) -> Result<Self> {
        if line.len() > LONG_LINE {
            Self::try_start(&line[..line.floor_char_boundary(LONG_LINE)], syntax)?;
        }
        if !line.is_ascii() && line.contains(is_presentation) {
            return Self::parse(&line.replace(is_presentation, ""), syntax);
        }
        let mut rows = Self::default();
        let body = line.trim_matches(is_separator);
        if body.is_empty() {
            return Ok(rows);
        }
        rows.margin = tokens::margin(line);
        if let Some(separator) = tokens::around_empty_field(body) {
            fail!(
                Invalid,
                "nothing stands between two {separator:?}; type 0 there, or _ for a hole"
            );
        }
        let mut parts = tokens::rows_of(body, &ROW_MARKS);
        if parts.clone().nth(1).is_some() {
            rows.is_board = true;
            return parts.try_for_each(|part| rows.push_row(part, syntax)).map(|()| rows);
        }

        // Packed tokens side by side are rows: `010 111`.
        let len = |token: &str| {
            if word(token, syntax.alphabet).is_some() { 1 } else { token.chars().count() }
        };
        let first = tokens(body).next().map_or(0, len);
        let numeric = syntax.alphabet.has_numbers() && body.contains(|c: char| c.is_ascii_digit());
        let uneven = tokens(body).any(|token| len(token) != first);
        let packed = if uneven { syntax.is_ragged || !numeric } else { first > 1 };
        let can_pack =
            syntax.alphabet.words.is_none() && !(numeric && syntax.alphabet.is_multidigit());
        let is_row =
            |layout: Layout| layout.cols() == tokens(body).count() && layout.cols() != first;
        if numeric
            && syntax.layout.is_some_and(is_row)
            && tokens::is_zero_padded(body)
            && !syntax.is_ragged
        {
            let last_digit = |token: &str| Cell::Number(token.as_bytes()[token.len() - 1] - b'0');
            rows.cells.extend(tokens(body).map(last_digit));
            rows.lens.push(rows.cells.len());
        } else if packed && can_pack && is_separated(body) {
            rows.is_board = true;
            tokens(body).try_for_each(|token| rows.push_row(token, syntax))?;
        } else {
            rows.push_row(body, syntax)?;
        }
        Ok(rows)
    }

    /// Whether every number is below the modulus.
    pub(crate) fn are_states(&self, alphabet: &Alphabet) -> bool {
        !self
            .cells
            .iter()
            .any(|cell| matches!(cell, Cell::Number(number) if *number >= alphabet.modulus))
    }

    /// Fails if no board could start like this.
    fn try_start(start: &str, syntax: RowSyntax) -> Result<()> {
        // The last cell may have been cut in two.
        let last = start.rfind(is_separator).filter(|at| start.len() - at <= 64);
        let rows = Self::parse(&start[..last.unwrap_or(start.len())], syntax)?;
        syntax.alphabet.admit_all(&rows.cells)?;
        match syntax.layout {
            Some(layout) if rows.cells.len() > layout.places() => {
                fail!(Invalid, "the line has more cells than {layout}")
            }
            None if rows.lens.iter().fold(rows.lens.len(), |a, &b| a.max(b)) > 2 * MAX_SIDE => {
                fail!(TooLarge, "the board is past the limit of {MAX_SIDE} a side")
            }
            _ => Ok(()),
        }
    }

    /// Adds one row: a run of packed cells, or cells with separators between.
    fn push_row(&mut self, text: &str, syntax: RowSyntax) -> Result<()> {
        let alphabet = syntax.alphabet;
        let before = self.cells.len();
        let spaced = is_separated(text) || syntax.is_single_column && alphabet.is_multidigit();
        for token in tokens(text) {
            // By itself in a grid, `0.0` is three cells.
            let is_packed = !spaced
                && !syntax.is_single_column
                && !syntax.is_ragged
                && !token.contains(char::is_alphabetic);
            if let Some(cell) = word(token, alphabet).filter(|_| !is_packed || alphabet.is_custom())
            {
                self.cells.push(cell);
            } else if let Some(words) =
                alphabet.words.as_ref().filter(|_| !token.chars().all(|c| alphabet.fits(&[], c)))
            {
                fail!(
                    Invalid,
                    "`{}` is not one of ⟨states={}⟩; part the cells with spaces",
                    excerpt(token),
                    excerpt(&words.join(","))
                );
            } else if spaced && alphabet.has_numbers() && is_digits(token) {
                let Some(number) = token.parse().ok().filter(|&number| number < u8::MAX) else {
                    fail!(
                        Invalid,
                        "`{}` is too large for a cell, whatever the ⟨mod⟩",
                        excerpt(token)
                    );
                };
                if token.len() > 1 && number < 10 && !alphabet.is_multidigit() {
                    fail!(
                        Invalid,
                        "`{token}` among single cells; pack the whole row, or space every cell"
                    );
                }
                self.cells.push(Cell::Number(number));
            } else {
                self.cells.extend(token.chars().map(|symbol| alphabet.cell(symbol)));
            }
        }
        self.is_packed |= !spaced && self.cells.len() - before > 1;
        self.lens.push(self.cells.len() - before);
        Ok(())
    }
}
