//! Pictures of an answer: the board, with the presses or the witness drawn over it.

mod png;
mod svg;

pub use self::png::write_png;
pub use self::svg::write_svg;

use crate::text::Entry;
use crate::{Answer, Board, Result};

type Colour = [u8; 3];

const PAPER: Colour = [0xff, 0xff, 0xff];
const DARK: Colour = [0x2b, 0x30, 0x3b];
const LIT: Colour = [0xff, 0xd1, 0x4a];
const PRESS: Colour = [0x1f, 0x6f, 0xeb];
const WITNESS: Colour = [0xd1, 0x24, 0x2f];

/// The colour `step` of `steps` along the way from one to another.
fn blend(from: Colour, to: Colour, step: u8, steps: u8) -> Colour {
    let mix = |a: u8, b: u8| {
        i32::from(a) + (i32::from(b) - i32::from(a)) * i32::from(step) / i32::from(steps)
    };
    std::array::from_fn(|channel| mix(from[channel], to[channel]) as u8)
}

/// What is drawn over the board, if anything, and in which colour.
fn overlay(entry: &Entry, answer: &Answer) -> Result<(Option<Board>, Colour)> {
    let puzzle = &entry.puzzle;
    puzzle.check(&entry.board)?;
    let (marks, len, colour) = match answer {
        Answer::Unsolvable(witness) => (witness.weights(), puzzle.places(), WITNESS),
        _ => (answer.solution().map(crate::Solution::presses), puzzle.slots(), PRESS),
    };
    if marks.as_ref().is_some_and(|marks| marks.len() != len) {
        crate::error::fail!(Invalid, "the answer belongs to another puzzle");
    }
    Ok((marks, colour))
}
