//! Spreads a pack's levels evenly over a range of pars, by round robin.

use crate::Result;

/// Up to `count` results of `draw`, sorted by par. `pars` must be sorted, and `draw` returns `None`
/// when a par has no more levels.
///
/// Each round gives one level to every par that still has some. If fewer levels than that are
/// wanted, the round picks evenly spaced pars.
pub(super) fn ramp<T>(
    pars: Vec<u64>,
    count: u64,
    mut draw: impl FnMut(u64) -> Result<Option<T>>,
) -> Result<Vec<T>> {
    let mut levels = Vec::new();
    let mut this_round = Vec::new();
    let mut next_round = pars;
    while (levels.len() as u64) < count {
        if this_round.is_empty() {
            this_round = std::mem::take(&mut next_round);
            this_round.sort_unstable();
        }
        let Some(last) = this_round.len().checked_sub(1) else { break };
        let wanted = (count - levels.len() as u64).min(this_round.len() as u64) as usize;
        // Pick from the hardest down, so that a removal does not shift the later picks.
        for pick in 0..wanted {
            let par = this_round.remove(last - pick * last / (wanted - 1).max(1));
            if let Some(level) = draw(par)? {
                levels.push((par, level));
                next_round.push(par);
            }
        }
    }
    levels.sort_by_key(|&(par, _)| par);
    Ok(levels.into_iter().map(|(_, level)| level).collect())
}
