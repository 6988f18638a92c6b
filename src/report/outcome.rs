//! An answer as plain numbers and borrowed bytes, which is what the writers of JSON and of words take.
//!
//! The pipeline fills these in straight from a batch's buffers, with no allocation for each board.
//! A [`Report`](crate::Report) makes them from an [`Answer`](crate::Answer).

use crate::Solution;
use crate::model::Bounds;

/// A solution, or the reason that there is none.
#[derive(Clone, Copy)]
pub(crate) enum Outcome<'a> {
    Solved(Solved<'a>),
    /// A uniform target has no single witness.
    Unsolvable(Option<WitnessSums<'a>>),
}

/// A solution, proved least or not.
#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    /// Bounds on the least cost. With no costs, that is the number of moves.
    pub(crate) bounds: Bounds,
    pub(crate) moves: u64,
    /// Bounds on the number of cells that stay wrong, if the closest board was asked for.
    pub(crate) left: Option<Bounds>,
    /// For a uniform target, the value that is reached.
    pub(crate) target: Option<u8>,
    /// A byte for each slot. It may be empty if the writer does not need the presses.
    pub(crate) presses: &'a [u8],
}

impl<'a> Solved<'a> {
    pub(super) fn new(solution: &Solution, presses: &'a [u8]) -> Self {
        let &Solution { bounds, left, target, .. } = solution;
        Self { bounds, moves: solution.count(), left, target, presses }
    }
}

/// A witness's weights, and the two weighted sums that differ modulo the modulus.
#[derive(Clone, Copy)]
pub(crate) struct WitnessSums<'a> {
    pub(crate) weights: &'a [u8],
    /// The sum over the board.
    pub(crate) here: u64,
    /// The sum over the target.
    pub(crate) wanted: u64,
}
