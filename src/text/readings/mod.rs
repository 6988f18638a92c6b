//! Each way that a block could be meant.

pub(crate) mod flip;
pub(crate) mod graph;
pub(crate) mod indices;
pub(crate) mod json;
pub(crate) mod level;
pub(crate) mod matrix;
pub(crate) mod names;
pub(crate) mod terms;
pub(crate) mod wiring;
