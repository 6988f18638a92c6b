//! A [list search](super::lists) for large Lights Out grids, whose parts are the four sublattices
//! of buttons with the same row parity and column parity.
//!
//! Under the plus rule, a sublattice depends on only about k/2 bits of a k-bit codeword, and the
//! keys of two sublattices nearly determine the codeword. So the search takes about 2^(k/2) steps
//! instead of 2^k. These ranks are measured on each code, never assumed.
//!
//! Each sublattice is scanned by the [transform](super::transform), with help from the board's
//! [`symmetry`] if it has any. A codeword is held as its coefficients, one bit for each generator.

mod join;
mod lattice;
mod linear;
mod search;
mod symmetry;
mod weigher;

#[cfg(test)]
pub(super) use search::Sublattices;
pub(super) use search::offer;
