//! A parser for each format other than a plain board: wirings, matrices, graphs and costs, and the
//! records that bring more than cells, which are levels, JSON objects and Flip IDs.
//!
//! A format that can be ambiguous has a function `meanings`, which lists every [`Meaning`] of a
//! text.

pub(crate) mod costs;
pub(crate) mod flip;
pub(crate) mod graph;
pub(crate) mod indices;
pub(crate) mod json;
pub(crate) mod level;
mod lit;
pub(crate) mod matrix;
pub(super) mod names;
mod shorthands;
mod table;
mod terms;
pub(crate) mod wiring;

use std::sync::Arc;

use super::meaning::Meaning;
use crate::Wiring;

/// One meaning of a wiring, a matrix or a graph.
pub(crate) type WiringMeaning = Meaning<Arc<Wiring>>;

/// Wraps a wiring as a meaning. See [`Meaning`] for the two texts.
fn wiring_meaning(wiring: Wiring, description: &str, remedy: &str) -> WiringMeaning {
    let cells = wiring.cells;
    Meaning::new(Arc::new(wiring), description, remedy).with_cells(cells)
}
