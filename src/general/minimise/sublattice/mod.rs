//! The [lists](super::lists) of a big plus-rule grid, whose parts are the four sublattices of (row parity,
//! column parity).
//!
//! A part sees only about k/2 bits of a k-bit codeword, and two parts' keys nearly fix the codeword. The
//! ranks are measured, never assumed. A part is scanned by the [transform](super::transform).

mod join;
mod lattice;
mod linear;
mod search;
mod symmetry;
mod weigher;

#[cfg(test)]
pub(super) use search::Sublattices;
pub(super) use search::offer;
