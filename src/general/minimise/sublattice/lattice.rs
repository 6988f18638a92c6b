//! One sublattice of the columns. Its *key* is a basis of the linear functions of the codeword that
//! determine those columns.

use super::linear::{LinearMap, gather};
use crate::general::algebra::Basis;

/// The most bits of a key. One transform of that many takes about an hour.
const MAX_KEY_BITS: u32 = 44;

pub(super) struct Lattice {
    /// Each column's index in the code, and its bits as a function of the key.
    pub(super) columns: Vec<(usize, u64)>,
    /// The bits of a key, as functions of the codeword.
    pub(super) basis: Basis,
    /// The map from a codeword to its key.
    pub(super) key: LinearMap<u64>,
}

impl Lattice {
    /// The sublattice of the columns `members`, for codewords of `width` bits. `None` if its key
    /// would be too long.
    pub(super) fn new(columns: &[u128], members: Vec<usize>, width: u32) -> Option<Self> {
        let mut basis = <Basis>::new();
        for &col in &members {
            basis.insert(columns[col], 0);
        }
        if basis.rows().len() > MAX_KEY_BITS as usize {
            return None;
        }
        let key_of = |bit: u32| {
            basis.rows().iter().rev().fold(0, |key, row| key << 1 | (row.0 >> bit) as u64 & 1)
        };
        let key = LinearMap::new(&(0..width).map(key_of).collect::<Vec<_>>());
        let columns =
            members.into_iter().map(|col| (col, gather(columns[col], basis.pivots()))).collect();
        Some(Self { columns, basis, key })
    }

    pub(super) fn rank(&self) -> u32 {
        self.basis.rows().len() as u32
    }
}
