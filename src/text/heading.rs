//! What may stand above a board: titles and a size line.

use super::row::{is_separator, tokens, word};
use super::symbols::{Alphabet, Cell};
use crate::Error;
use crate::model::Size;

/// `5`, `3 5`, `3,5`, `3x5` or `3 × 5`.
pub(super) fn size(text: &str) -> Option<Size> {
    let fields = text.split(|c| is_separator(c) && c != '/' || matches!(c, 'x' | 'X' | '×'));
    let number = |field: &str| field.parse().ok().filter(|_| !field.starts_with(['0', '+']));
    let crosses = text.matches(['x', 'X', '×']).count();
    let mut numbers = fields.filter(|field| !field.is_empty()).map(number);
    match (numbers.next()??, numbers.next(), numbers.next(), crosses) {
        (side, None, _, 0) => Some(Size::Side(side)),
        (rows, Some(cols), None, 0 | 1) => Some(Size::Rectangle(rows, cols?)),
        _ => None,
    }
}

/// A line that is no row. It is a title, unless it turns out to resemble the board below it.
pub(super) struct Title {
    pub(super) text: String,
    /// Why it is no row, and where.
    pub(super) objection: Error,
}

impl Title {
    /// Whether a line that is no row could be a title at all.
    pub(super) fn is_possible(line: &str) -> bool {
        const MAX_LEN: usize = 1000;
        let printable = !line.contains(|c: char| c.is_control() && !c.is_whitespace());
        line.len() <= MAX_LEN && printable && line.contains(char::is_alphabetic)
    }

    /// How many cells it would have as a row.
    fn width(&self) -> usize {
        tokens(&self.text).map(|token| token.chars().count()).sum()
    }

    /// Whether both are one run of characters, or both single characters, and equally long.
    pub(super) fn is_shaped_like(&self, other: &Self) -> bool {
        let shape = |title: &Self| (tokens(&title.text).count(), title.width());
        let (fields, width) = shape(self);
        (fields, width) == shape(other)
            && (fields == 1 || fields == width)
            && Self::is_possible(&other.text)
    }

    /// Whether it is one run of `width` characters, and no capitalised word.
    pub(super) fn is_scramble(&self, width: usize) -> bool {
        let mut chars = self.text.trim_matches(is_separator).chars();
        let capitalised = chars.next().is_some_and(char::is_uppercase)
            && chars.next().is_some_and(char::is_lowercase);
        !capitalised && tokens(&self.text).count() == 1 && self.width() == width
    }

    /// Whether it is more likely a mistyped row of a board `width` wide with the cells `seen`.
    pub(super) fn resembles_row(&self, alphabet: &Alphabet, seen: &[Cell], width: usize) -> bool {
        let is_cell = |token: &&str| {
            word(token, alphabet).is_some()
                || token.chars().count() == 1 && token.chars().all(|c| alphabet.fits(seen, c))
        };
        let (fields, cells) =
            (tokens(&self.text).count(), tokens(&self.text).filter(is_cell).count());
        // One number after a word, as in `Level 1`, is too little to go on.
        let enough = if self.text.trim().contains([',', ';', '\t']) { 1 } else { 2 };
        if cells >= enough && 2 * cells >= width.max(fields.saturating_sub(1)) {
            return true;
        }

        let fits = |c: &char| alphabet.fits(seen, *c);
        let numeric = seen.iter().any(|cell| matches!(cell, Cell::Number(_)));
        let looks_right =
            |c: &char| fits(c) || if numeric { "OolI".contains(*c) } else { *c == '0' };
        let chars = || self.text.chars().filter(|&c| !is_separator(c));
        let (len, hits) = (self.width(), chars().filter(fits).count());
        let foreign_word = |run: &str| run.chars().filter(|c| !looks_right(c)).count() >= 2;
        let has_word = self.text.split(|c: char| !c.is_alphabetic()).any(foreign_word);

        let slips_only = !has_word && 2 * chars().filter(looks_right).count() > len;
        let same_width = len == width && 2 * hits >= len;
        let row_then_remark = chars().take_while(fits).count() >= width.max(3);
        let whole_board = len >= 9 && 4 * hits >= 3 * len;
        slips_only || same_width || row_then_remark || whole_board
    }
}
