//! Estimates how many pairs the [join](super::join) has left to weigh, if no better solution turns
//! up. The estimate drives the progress bar, and decides when shards start to divide the work.
//!
//! It simulates the join on the sizes of the levels alone. Past the end of a list, it assumes that
//! the number of keys keeps growing at the rate of the last levels. The true growth slows, so the
//! estimate errs on the long side.

use super::list::{INFINITE, List};

/// The most levels that are sampled from a list, and the most that are extrapolated.
const LEVELS: usize = 1024;

/// The cumulative distribution of one part's costs: each cost, with the number of keys at or below
/// it.
struct Curve {
    levels: Vec<(u64, f64)>,
    joined: usize,
    all_keys: f64,
}

impl Curve {
    fn new(list: &List, joined: usize, key_bits: u32, best: u64) -> Self {
        let all_keys = f64::from(key_bits).exp2();
        let some =
            list.levels.chunks(list.levels.len().div_ceil(LEVELS).max(1)).filter_map(<[_]>::last);
        let mut levels = Vec::from_iter(some.map(|level| (level.cost, level.end as f64)));
        if let Some(&(mut cost, mut keys)) = levels.last().filter(|_| list.cut < INFINITE) {
            let earlier = levels.partition_point(|level| level.1 <= keys / 4.0).saturating_sub(1);
            let (from, steps) = (levels[earlier], (levels.len() - 1 - earlier).max(1));
            let gap = (cost - from.0).div_ceil(steps as u64).max(1);
            let growth = (keys / from.1).powf(1.0 / steps as f64).max(1.001);
            for _ in 0..LEVELS {
                if keys >= all_keys || cost >= best {
                    break;
                }
                (cost, keys) = (cost + gap, all_keys.min(keys * growth));
                levels.push((cost, keys));
            }
        }
        let joined = levels.partition_point(|level| level.0 < list.cost(joined));
        Self { levels, joined, all_keys }
    }

    fn cost(&self, level: usize) -> u64 {
        self.levels.get(level).map_or(INFINITE, |level| level.0)
    }

    fn before(&self, level: usize) -> f64 {
        level.checked_sub(1).map_or(0.0, |last| self.levels[last].1)
    }
}

/// The pairs left to weigh, or `None` if the lists are too short to tell. `each(a, b)` is the
/// average number of codewords that have a given key in part `a` and a given key in part `b`.
pub(super) fn pairs_left(
    lists: &[List],
    joined: &[usize],
    key_bits: &[u32],
    best: u64,
    each: &dyn Fn(usize, usize) -> f64,
) -> Option<f64> {
    let parts = 0..lists.len();
    let mut curves = Vec::from_iter(
        parts.clone().map(|part| Curve::new(&lists[part], joined[part], key_bits[part], best)),
    );
    curves.iter().all(|curve| !curve.levels.is_empty()).then_some(())?;
    let mut pairs = 0.0;
    loop {
        let frontier = |part: usize| curves[part].cost(curves[part].joined);
        let frontiers_but =
            |part: usize| parts.clone().filter(|&other| other != part).map(frontier).sum::<u64>();
        if parts.clone().all(|part| frontiers_but(part) + curves[part].cost(0) >= best) {
            return Some(pairs);
        }
        let share =
            |part: usize| curves[part].before(curves[part].joined + 1) / curves[part].all_keys;
        let next = parts
            .clone()
            .filter(|&part| frontier(part) < INFINITE)
            .min_by(|&a, &b| share(a).total_cmp(&share(b)))?;
        let new =
            curves[next].before(curves[next].joined + 1) - curves[next].before(curves[next].joined);
        for (other, curve) in curves.iter().enumerate().filter(|(other, _)| *other != next) {
            let room = best.checked_sub(frontiers_but(other));
            let levels =
                curve.levels[..curve.joined].partition_point(|level| Some(level.0) <= room);
            pairs += new * curve.before(levels) * each(next, other);
        }
        curves[next].joined += 1;
    }
}
