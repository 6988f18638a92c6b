//! Each way that a text could be meant, for [`choose`](super::choose) to choose among.

pub(crate) mod board;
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
pub(crate) mod target;
mod terms;
pub(crate) mod wiring;

use std::sync::Arc;

use super::choose::Reading;
use crate::Wiring;

/// A reading of a wiring, a matrix or a graph.
pub(crate) type Buttons = Reading<Arc<Wiring>>;

fn wired(wiring: Wiring, sense: impl Into<String>, remedy: &str) -> Buttons {
    let cells = wiring.cells;
    Reading::new(Ok(Arc::new(wiring)), sense, remedy).with_cells(cells)
}
