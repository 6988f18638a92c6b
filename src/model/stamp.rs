//! A stamp: a pattern that can be pressed wherever it fits on the board.
//!
//! It needs no engine of its own. It reduces to a stencil that is anchored at its top left corner,
//! and a mask of the places that have a button.

use std::fmt;

use super::layout::Layout;
use super::steps::{self, Step};
use crate::model::fail;
use crate::{Board, Result};

/// The most places of a board with a stamp. No engine takes more.
const MAX_PLACES: usize = 1 << 22;
/// The most (place, step) pairs that are tested to find where the stamp fits.
const MAX_TRIES: usize = 1 << 27;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) cols: usize,
    pub(crate) pattern: Board,
}

impl Stamp {
    pub(super) fn steps(&self) -> Result<Vec<Step>> {
        let Self { cols, pattern } = self;
        if *cols == 0 || !pattern.len().is_multiple_of(*cols) {
            fail!(Invalid, "⟨stamp⟩ has {} cells, which make no rows of {cols}", pattern.len());
        }
        if pattern.sum() == 0 {
            fail!(Invalid, "⟨stamp⟩ turns no cell; give it a digit from 1 to 9");
        }
        steps::of_pattern("stamp", *cols, pattern, (0, 0))
    }

    /// A mask of the places for its top left corner at which it lies within the board and turns no
    /// hole.
    pub(crate) fn corners(
        &self,
        layout: Layout,
        wrap: bool,
        shape: Option<&Board>,
    ) -> Result<Board> {
        let (steps, places) = (self.steps()?, layout.places());
        if places > MAX_PLACES || places.saturating_mul(steps.len()) > MAX_TRIES {
            fail!(
                TooLarge,
                "⟨stamp⟩ takes up to {MAX_PLACES} cells and {MAX_TRIES} (button, cell) pairs, and {layout} is past that"
            );
        }
        let (rows, cols) = (layout.rows(), layout.cols());
        let fits = |place: usize| {
            let (row, col) = layout.position(place);
            let is_inside = row + self.pattern.len() / self.cols <= rows && col + self.cols <= cols;
            let turned = |step: &Step| {
                (row + step.down as usize) % rows * cols + (col + step.right as usize) % cols
            };
            (wrap || is_inside)
                && shape.is_none_or(|shape| steps.iter().all(|step| shape.at(turned(step)) == 1))
        };
        Ok((0..places).map(|place| u8::from(fits(place))).collect())
    }
}

/// Writes the pattern as it is typed, such as `11/11`.
impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pattern.iter().enumerate().try_for_each(|(at, steps)| {
            write!(f, "{}{steps}", if at > 0 && at % self.cols == 0 { "/" } else { "" })
        })
    }
}
