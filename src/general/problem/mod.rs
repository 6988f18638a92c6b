//! Turns the rules of a [`Puzzle`](crate::Puzzle) into a linear system with costs, a [`Problem`].
//! Every engine but the naive reference sees a puzzle only in this form.
//!
//! The engines share these terms:
//!
//! | term | meaning |
//! |---|---|
//! | place | an index into a board: a cell, or a hole in the grid |
//! | slot | an index into the presses: a button, or a position that has none |
//! | amount | how far one button is turned, from 0 to M - 1 |
//! | a cell *counts* | the target says what it must be, so it has an equation |
//! | aim | one board that meets the target. A uniform target has M aims; others have one. |
//! | need | `aim - board`, which the presses must add: the right-hand side `b` |
//! | link | one entry of the press matrix `A` |
//!
//! The press matrix comes dense ([`Problem::matrix`]), sparse by cell ([`Links`]) or sparse by
//! button ([`Equations`]).

mod costs;
mod duplicates;
mod equations;
mod links;
mod lower;

pub(crate) use costs::{CostModel, Costs};
pub(crate) use duplicates::Deduplicated;
pub(crate) use equations::Equations;
pub(crate) use links::{Link, Links};
pub(crate) use lower::{
    Class, MAX_LINKS, MAX_PACKED_SIDE, MAX_PLACES, Problem, max_dense_size, max_kernel_rows,
};
