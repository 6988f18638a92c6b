//! Exact algebra modulo M. Nothing here knows about puzzles.

mod howell;
mod matrix;
mod poly;
mod ring;
mod russians;
mod syndromes;

pub(crate) use howell::{Howell, System, Workspace};
pub(crate) use matrix::Matrix;
pub(crate) use poly::Poly;
pub(crate) use ring::{Block, Ring, add_dials};
pub(crate) use syndromes::Syndromes;
