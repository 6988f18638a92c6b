//! A board to a lane: the home ground in machine words, and any other puzzle with few solutions in bytes.

mod batch;
mod block;
mod bulk;
mod circuit;
mod compile;
pub(crate) mod dials;
mod gates;
mod lanes;
pub(crate) mod lights;
mod quiet;
mod records;
mod rows;
mod scales;

pub use batch::Batch;
pub(crate) use batch::Store;
pub(crate) use block::Block;
pub(crate) use circuit::Circuit;
pub(crate) use lanes::{BLOCK, Lanes, Table, Values, load, shuffle, store};
pub(crate) use quiet::Quiet;
pub(crate) use records::{Field, Format};
pub(crate) use rows::RowFormat;
