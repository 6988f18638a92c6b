//! The text of one parsed board, with the position of each cell: what a cell matcher is built from.

use std::ops::Range;

/// One board as it was typed.
pub(crate) struct Sample<'a> {
    pub(crate) text: &'a [u8],
    /// The span of each place's token, and whether the place has a cell. A hole's token never
    /// varies.
    pub(crate) places: Vec<(Range<usize>, bool)>,
    /// The token for each value, indexed by the value.
    pub(crate) legend: Vec<Vec<u8>>,
    /// Whether spaces pad the tokens into columns, and so differ from board to board.
    pub(crate) is_padded: bool,
}

impl Sample<'_> {
    /// The text with one value in every cell.
    pub(crate) fn filled(&self, value: u8) -> Vec<u8> {
        let mut text = Vec::new();
        let mut at = 0;
        for (span, _) in self.places.iter().filter(|place| place.1) {
            text.extend_from_slice(&self.text[at..span.start]);
            text.extend_from_slice(&self.legend[usize::from(value)]);
            at = span.end;
        }
        [&text, &self.text[at..]].concat()
    }
}
