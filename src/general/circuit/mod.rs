//! Batches of any puzzle with few solutions a board, with one board in each byte lane.

mod compile;
mod gates;
mod quiet;
mod run;
mod weights;

pub(crate) use quiet::Quiet;
pub(crate) use run::Circuit;
