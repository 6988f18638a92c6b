//! Parses a size, for the `size` setting and for a size line above a board.

use super::tokens::is_separator;
use crate::model::Size;

/// `5`, `3 5`, `3,5`, `3x5` or `3 × 5`.
pub(crate) fn parse(text: &str) -> Option<Size> {
    /// Generous, because a spreadsheet pads a size line with empty fields.
    const MAX_LEN: usize = 1 << 16;
    if text.len() > MAX_LEN {
        return None;
    }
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
