//! What the lines of a board look like, apart from its cells.

use super::row::Rows;
use super::symbols::Cell;
use crate::text::lex::tokens::has_decimal_commas;

/// What could show that a board is a paste with labels, with spaces for cells, or with decimal commas.
#[derive(Default)]
pub(crate) struct Look {
    /// Where the first row has spaces, up to the last one, and its length with them.
    spacing: Vec<usize>,
    pub(crate) length: usize,
    /// Whether another row has them elsewhere.
    pub(crate) is_unevenly_spaced: bool,
    /// The number that the next row starts with, for as long as the first column counts the rows.
    pub(crate) next_label: Option<u8>,
    /// Whether its commas could be decimal ones, if its digits were other ones.
    pub(crate) has_inner_commas: bool,
}

impl Look {
    pub(crate) fn is_spaced(&self) -> bool {
        !self.spacing.is_empty()
    }

    /// Takes the text of a line, which comes below so many rows.
    pub(super) fn add(&mut self, row: &Rows, text: &str, above: usize, is_grid: bool) {
        self.has_inner_commas |= has_decimal_commas(text, false);
        if row.whole || !is_grid {
            return;
        }
        let label = if let Cell::Number(number) = row.cells[0] { Some(number) } else { None };
        let is_next =
            |&label: &u8| if above == 0 { label <= 1 } else { Some(label) == self.next_label };
        self.next_label = label.filter(is_next).map(|label| label + 1);

        // Digits are often indented unevenly, and never drawn as a picture.
        let text = if label.is_some() { text.trim_start() } else { text };
        let chars = text.trim_start_matches('\u{feff}').trim_end().chars();
        let spaces = chars.clone().enumerate().filter(|&(_, c)| c == ' ').map(|(at, _)| at);
        if above == 0 {
            (self.spacing, self.length) = (spaces.collect(), chars.count());
        } else if self.is_spaced() || text.trim_end().contains(' ') {
            self.is_unevenly_spaced |=
                !spaces.eq(self.spacing.iter().copied()) || chars.count() != self.length;
        }
    }
}
