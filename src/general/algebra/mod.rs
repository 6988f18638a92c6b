//! Exact linear algebra over Z/M, the integers modulo M. Nothing here knows about puzzles.
//!
//! Start with [`ring`] (packed vectors), [`matrix`], [`howell`] (the echelon form for any modulus)
//! and [`system`] (solving with it). The other files make those fast, or stand alone:
//!
//! | file | job |
//! |---|---|
//! | [`pivot`] | Gaussian elimination, one pivot at a time |
//! | [`strips`] | blocked elimination, by [`four_russians`] mod 2 and by [`panel`] otherwise |
//! | [`product`] | its matrix products, by [`sum_tables`] or [`byte_product`] |
//! | [`basis`] | elimination mod 2 on vectors that fit in one integer |
//! | [`poly`] | polynomials over GF(2) |
//! | [`syndromes`], [`shortest_paths`] | tables with an entry for every short vector |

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
pub(crate) use ring::{Block, Ring};
pub(crate) use syndromes::Syndromes;
pub(crate) use system::{System, Workspace};
