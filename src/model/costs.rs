//! Checks the costs of the buttons, which turn the fewest presses into the least weighted sum.

use std::sync::Arc;

use super::layout::Layout;
use crate::Result;
use crate::model::fail;

/// The most that a move can cost. With 2^22 buttons at 254 moves each, a total still stays below
/// 2^60.
pub(crate) const MAX_COST: u64 = 1_000_000_000;

/// Checks rows of costs against the layout of the presses, and flattens them to one cost for each
/// slot. A grid also accepts a single row of them all, and a list accepts any division into rows.
pub(super) fn by_slot(rows: &[Vec<u64>], presses: Layout) -> Result<Arc<[u32]>> {
    let given: usize = rows.iter().map(Vec::len).sum();
    let is_flat = rows.len() == 1 || matches!(presses, Layout::List { .. });
    let wanted = |row: usize| presses.row(row).len();
    if is_flat && given != presses.places() {
        let wanted = presses.places();
        fail!(
            Invalid,
            "⟨costs⟩ needs {wanted} numbers, with spaces or commas between, but has {given}"
        );
    }
    if !is_flat && rows.len() != presses.rows() {
        fail!(Invalid, "⟨costs⟩ has {} rows, but the puzzle is {presses}", rows.len());
    }
    if let Some(row) = (0..rows.len()).find(|&row| !is_flat && rows[row].len() != wanted(row)) {
        fail!(
            Invalid,
            "row {} of ⟨costs⟩ needs {} numbers, with spaces or commas between, but has {}",
            row + 1,
            wanted(row),
            rows[row].len()
        );
    }
    if let Some(cost) = rows.iter().flatten().find(|&&cost| cost > MAX_COST) {
        fail!(Invalid, "⟨costs⟩ has {cost}, but a cost is from 0 to {MAX_COST}");
    }
    Ok(rows.iter().flatten().map(|&cost| cost as u32).collect())
}
