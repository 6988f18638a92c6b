//! Exact algebra modulo M. Nothing here knows about puzzles.

mod basis;
mod byte_product;
mod four_russians;
mod howell;
mod matrix;
mod panel;
mod pivot;
mod poly;
mod product;
mod ring;
pub(crate) mod shortest_paths;
mod strips;
mod sum_tables;
mod syndromes;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use basis::Basis;
pub(crate) use howell::Howell;
pub(crate) use matrix::Matrix;
pub(crate) use poly::Poly;
pub(crate) use ring::{Block, Ring, add_dials};
pub(crate) use shortest_paths as paths;
pub(crate) use syndromes::Syndromes;
pub(crate) use system::{System, Workspace};
