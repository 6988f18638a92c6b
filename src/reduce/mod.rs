//! From a board to one solution and the kernel, or to a witness that there is no solution.

mod chase;
mod plus;
mod rows;
mod tile;

pub(crate) use chase::{Chase, Workspace};
pub(crate) use plus::{Plus, torus_nullity};
pub(crate) use rows::Chaser;
pub(crate) use tile::Tile;

/// The most buttons of a wiring mod 2.
const MAX_WIRED: usize = 20_000;

/// The most quiet patterns of `len` buttons each that are written out for a search. Planning cannot
/// be interrupted, and this keeps it to about a second. A kernel with more is searched in part,
/// which gives a bound.
fn affordable_patterns(len: usize) -> usize {
    const ENTRIES: usize = 1 << 26;
    if len <= MAX_WIRED { len } else { ENTRIES / len }
}
