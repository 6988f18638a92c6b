//! How much of a kernel there is room for.

use crate::general::problem::max_wired;

/// The most quiet patterns of `len` buttons each that are written out for a search. Planning cannot
/// be interrupted, and this keeps it to about a second. A kernel with more is searched in part,
/// which gives a bound.
pub(super) fn affordable_patterns(len: usize) -> usize {
    const ENTRIES: usize = 1 << 26;
    if len <= max_wired(2) { len } else { ENTRIES / len }
}
