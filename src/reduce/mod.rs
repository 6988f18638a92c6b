//! From a board to one solution and the kernel, or to a witness that there is no solution.

mod chase;
mod plus;
mod rows;
mod tile;

pub(crate) use chase::{Chase, Workspace};
pub(crate) use plus::{Plus, torus_nullity};
pub(crate) use rows::Chaser;
pub(crate) use tile::Tile;

/// The most quiet patterns of `bits` bits each that are worth writing out and reducing for a
/// search. A kernel with more is searched in part, which gives a bound.
fn affordable_patterns(bits: usize) -> usize {
    const MEMORY: usize = 1 << 29;
    const WORK: u64 = 1 << 43;
    (MEMORY / bits.max(1)).min((WORK / bits.max(1) as u64).isqrt() as usize)
}
