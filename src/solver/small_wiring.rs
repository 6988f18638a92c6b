//! Solves one board of a small wiring mod 2, without preparing a solver.
//!
//! When every board comes with its own wiring, preparing would take far longer than solving. This
//! does Gaussian elimination on single `u64`s on the stack, and then tries every solution in Gray
//! code order.

use crate::Count;
use crate::general::algebra::Basis;
use crate::model::Bounds;

/// The largest nullity that is accepted. Trying 2^16 solutions takes some tens of microseconds.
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
    (buttons.len() <= 64).then_some(())?;
    // Each vector is a set of lamps, and its tag is the set of buttons that flips them. A button
    // that depends on earlier ones gives a quiet pattern.
    let mut basis = Basis::<u64, 64>::new();
    let (mut quiet, mut nullity) = ([0; MAX_NULLITY], 0);
    for (index, &button) in buttons.iter().enumerate() {
        if let Some(presses) = basis.insert(button, 1 << index) {
            *quiet.get_mut(nullity)? = presses;
            nullity += 1;
        }
    }

    let (0, mut presses) = basis.reduce(need, 0) else {
        return Some(Count::UNSOLVABLE);
    };
    let mut least = presses.count_ones();
    for step in 1..1_u32 << nullity {
        presses ^= quiet[step.trailing_zeros() as usize];
        least = least.min(presses.count_ones());
    }
    Some(Bounds::exact(least.into()).count())
}
