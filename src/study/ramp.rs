//! Spreads levels evenly over their pars.

use crate::Result;

/// Up to `count` results of `draw`, by rising par. `pars` rises too, and `draw` gives `None` when a
/// par has no more.
///
/// No par gets another level until all that can have as many. Where not all can have one more, those
/// that do are evenly spaced.
pub(super) fn ramp<T>(
    pars: Vec<u64>,
    count: u64,
    mut draw: impl FnMut(u64) -> Result<Option<T>>,
) -> Result<Vec<T>> {
    let mut levels = Vec::new();
    let mut due = Vec::new();
    let mut served = pars;
    while (levels.len() as u64) < count {
        if due.is_empty() {
            due = std::mem::take(&mut served);
            due.sort_unstable();
        }
        let Some(last) = due.len().checked_sub(1) else { break };
        let wanted = (count - levels.len() as u64).min(due.len() as u64) as usize;
        // From the hardest down, so that a removal moves none of the later picks.
        for pick in 0..wanted {
            let par = due.remove(last - pick * last / (wanted - 1).max(1));
            if let Some(level) = draw(par)? {
                levels.push((par, level));
                served.push(par);
            }
        }
    }
    levels.sort_by_key(|&(par, _)| par);
    Ok(levels.into_iter().map(|(_, level)| level).collect())
}
