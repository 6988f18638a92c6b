//! Exact algebra modulo M. Nothing here knows about puzzles.

mod basis;
mod dots;
mod howell;
mod matrix;
mod panel;
pub(crate) mod paths;
mod pivot;
mod poly;
mod product;
mod ring;
mod russians;
mod strips;
mod sums;
mod syndromes;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use basis::Basis;
pub(crate) use howell::Howell;
pub(crate) use matrix::Matrix;
pub(crate) use poly::Poly;
pub(crate) use ring::{Block, Ring, add_dials};
pub(crate) use syndromes::Syndromes;
pub(crate) use system::{System, Workspace};
