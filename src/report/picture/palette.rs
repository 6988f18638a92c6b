//! What the SVG and the PNG share: their colours, and the marks that are drawn over the board.

use crate::model::fail;
use crate::{Answer, Board, Entry, Result, Solution};

pub(super) type Colour = [u8; 3];

pub(super) const PAPER: Colour = [0xff, 0xff, 0xff];
pub(super) const DARK: Colour = [0x2b, 0x30, 0x3b];
pub(super) const LIT: Colour = [0xff, 0xd1, 0x4a];
pub(super) const PRESS: Colour = [0x1f, 0x6f, 0xeb];
pub(super) const BACK: Colour = [0x82, 0x50, 0xdf];
pub(super) const WITNESS: Colour = [0xd1, 0x24, 0x2f];

/// Interpolates linearly between two colours, at the fraction `step / steps`.
pub(super) fn blend(from: Colour, to: Colour, step: u8, steps: u8) -> Colour {
    let mix = |a: u8, b: u8| {
        i32::from(a) + (i32::from(b) - i32::from(a)) * i32::from(step) / i32::from(steps)
    };
    std::array::from_fn(|channel| mix(from[channel], to[channel]) as u8)
}

/// The presses, or the weights of the witness if there is one.
pub(super) struct Overlay {
    marks: Option<Board>,
    pub(super) is_witness: bool,
}

impl Overlay {
    pub(super) fn new(entry: &Entry, answer: &Answer) -> Result<Self> {
        let puzzle = &entry.puzzle;
        puzzle.check(&entry.board)?;
        let (marks, len) = match answer {
            Answer::Unsolvable(witness) => (witness.weights(), puzzle.places()),
            _ => (answer.solution().map(Solution::presses), puzzle.slots()),
        };
        if marks
            .as_ref()
            .is_some_and(|marks| marks.len() != len || marks.ceiling() >= puzzle.modulus())
        {
            fail!(Invalid, "the answer belongs to another puzzle");
        }
        Ok(Self { marks, is_witness: answer.solution().is_none() })
    }

    /// The mark of a cell or a button, or 0.
    #[inline]
    pub(super) fn at(&self, index: usize) -> u8 {
        self.marks.as_ref().map_or(0, |marks| marks.at(index))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.marks.as_ref().is_none_or(|marks| marks.sum() == 0)
    }
}
