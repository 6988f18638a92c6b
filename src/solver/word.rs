//! A small wiring mod 2 that is met only once. Preparing a solver would take far longer than solving,
//! so this eliminates in single words on the stack, and walks every solution.

use crate::Count;
use crate::model::Bounds;

/// The most generators of a kernel that is walked: some tens of microseconds.
const MAX_NULLITY: usize = 16;

/// The fewest of the `buttons` that flip just the lamps in `need`, with a bit for each lamp. It prepares
/// nothing, so for a small wiring with one board it is far quicker than a [`Solver`](crate::Solver).
///
/// `None` if there are more than 64 buttons, or too many solutions to try them all at once.
///
/// ```
/// let count = douse::count_in_words(&[0b011, 0b110, 0b010], 0b101);
/// assert_eq!(count.and_then(douse::Count::minimum), Some(2));
/// ```
pub fn count_in_words(buttons: &[u64], need: u64) -> Option<Count> {
    // Some lamps that change, with the presses that do it: each button, and last what is left to do.
    let mut rows = [[0; 2]; 65];
    let rows = rows.get_mut(..=buttons.len())?;
    for (index, &button) in buttons.iter().enumerate() {
        rows[index] = [button, 1 << index];
    }
    rows[buttons.len()] = [need, 0];

    let mut quiet = [0; MAX_NULLITY + 1];
    let mut nullity = 0;
    // Each row clears its lowest lamp from those below it. These steps do not wait for each other, and
    // have no branch to guess.
    for index in 0..buttons.len() {
        let [lamps, presses] = rows[index];
        quiet[nullity] = presses;
        nullity += usize::from(lamps == 0);
        if nullity > MAX_NULLITY {
            return None;
        }
        let pivot = lamps & lamps.wrapping_neg();
        for row in &mut rows[index + 1..] {
            let has_pivot = u64::from(row[0] & pivot != 0).wrapping_neg();
            *row = [row[0] ^ lamps & has_pivot, row[1] ^ presses & has_pivot];
        }
    }

    let [0, mut presses] = rows[buttons.len()] else {
        return Some(Count::UNSOLVABLE);
    };
    let mut least = presses.count_ones();
    for step in 1..1_u32 << nullity {
        presses ^= quiet[step.trailing_zeros() as usize];
        least = least.min(presses.count_ones());
    }
    Some(Bounds::exact(least.into()).count())
}
