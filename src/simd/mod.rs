//! Parallelism: choosing the instruction set, sharing work between threads, and laying boards out in lanes.

pub(crate) mod bits;
pub(crate) mod block;
pub(crate) mod counter;
mod dispatch;
pub(crate) mod lanes;
pub(crate) mod planes;
pub(crate) mod records;
pub(crate) mod threads;

pub use dispatch::Backend;
pub(crate) use dispatch::{Cpu, dispatch, lookup, once};
