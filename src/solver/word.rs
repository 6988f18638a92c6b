//! A small wiring mod 2 that is met only once. Preparing a solver would take far longer than solving,
//! so this eliminates in single words on the stack, and walks every solution.

use crate::Count;
use crate::model::Bounds;

/// The most generators of a kernel that is walked: some tens of microseconds.
const MAX_NULLITY: usize = 16;

/// The fewest of up to 64 `buttons` whose sum is `need`. `None` if the solutions are too many.
pub(crate) fn count_in_words(buttons: &[u64], need: u64) -> Option<Count> {
    debug_assert!(buttons.len() <= 64);
    // Some lamps that change, with the presses that do it. Each has a lowest lamp that no later one has.
    let mut basis = [(0_u64, 0_u64); 64];
    let mut rank = 0;
    let mut quiet = [0; MAX_NULLITY];
    let mut nullity = 0;
    let reduce = |basis: &[(u64, u64)], start: (u64, u64)| {
        basis.iter().fold(start, |(left, presses), &(lamps, more)| {
            let has_pivot = u64::from(left & lamps & lamps.wrapping_neg() != 0).wrapping_neg();
            (left ^ lamps & has_pivot, presses ^ more & has_pivot)
        })
    };
    for (index, &button) in buttons.iter().enumerate() {
        let (lamps, presses) = reduce(&basis[..rank], (button, 1 << index));
        if lamps == 0 {
            *quiet.get_mut(nullity)? = presses;
            nullity += 1;
        } else {
            basis[rank] = (lamps, presses);
            rank += 1;
        }
    }

    let (0, mut presses) = reduce(&basis[..rank], (need, 0)) else {
        return Some(Count::UNSOLVABLE);
    };
    let mut least = presses.count_ones();
    for step in 1..1_u32 << nullity {
        presses ^= quiet[step.trailing_zeros() as usize];
        least = least.min(presses.count_ones());
    }
    Some(Bounds::exact(least.into()).count())
}
