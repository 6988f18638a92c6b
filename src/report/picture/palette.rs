//! The colours of a picture, and what is drawn over the board.

use crate::model::Entry;
use crate::{Answer, Board, Result};

pub(super) type Colour = [u8; 3];

pub(super) const PAPER: Colour = [0xff, 0xff, 0xff];
pub(super) const DARK: Colour = [0x2b, 0x30, 0x3b];
pub(super) const LIT: Colour = [0xff, 0xd1, 0x4a];
pub(super) const PRESS: Colour = [0x1f, 0x6f, 0xeb];
pub(super) const WITNESS: Colour = [0xd1, 0x24, 0x2f];

/// The colour `step` of `steps` along the way from one to another.
pub(super) fn blend(from: Colour, to: Colour, step: u8, steps: u8) -> Colour {
    let mix = |a: u8, b: u8| {
        i32::from(a) + (i32::from(b) - i32::from(a)) * i32::from(step) / i32::from(steps)
    };
    std::array::from_fn(|channel| mix(from[channel], to[channel]) as u8)
}

/// What is drawn over the board, if anything, and in which colour.
pub(super) fn overlay(entry: &Entry, answer: &Answer) -> Result<(Option<Board>, Colour)> {
    let puzzle = &entry.puzzle;
    puzzle.check(&entry.board)?;
    let (marks, len, colour) = match answer {
        Answer::Unsolvable(witness) => (witness.weights(), puzzle.places(), WITNESS),
        _ => (answer.solution().map(crate::Solution::presses), puzzle.slots(), PRESS),
    };
    if marks.as_ref().is_some_and(|marks| marks.len() != len) {
        crate::model::fail!(Invalid, "the answer belongs to another puzzle");
    }
    Ok((marks, colour))
}
