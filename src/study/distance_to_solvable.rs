//! How far each board is from a solvable one: the number of cells that must stay wrong.
//!
//! The solvable boards form a linear code, or a translate of one. All the boards of a coset are at
//! the same Hamming distance from it, the weight of the coset's leader. So this is the weight
//! distribution of the coset leaders, which comes from shortest paths over the syndromes.

use std::fmt;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::analyze::analyze_with;
use super::magnitude::Magnitude;
use super::par_table::{MAX_ENTRIES_LOG2, lengths};
use crate::general::algebra::shortest_paths;
use crate::model::{Clock, fail};
use crate::{Board, Control, Result, Solver};

/// What [`remoteness`] finds. The boards fall into classes of equal size, the cosets of the
/// solvable boards. Every board of a class leaves the same number of cells wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Remoteness {
    /// Entry `i` counts the classes that leave `i` cells wrong. The last is not zero.
    pub classes: Vec<u64>,
    /// The boards in each class.
    pub class_size: Magnitude,
    /// A board that leaves the most.
    pub worst: Board,
}

impl Remoteness {
    /// How many boards leave each number of cells wrong, in decimal. `None` if the size of a class
    /// has more than `max_digits` digits.
    pub fn counts(&self, max_digits: usize) -> Option<Vec<impl fmt::Display + use<>>> {
        let size: BigUint = self.class_size.decimal(max_digits)?.parse().ok()?;
        Some(self.classes.iter().map(|&classes| &size * classes).collect())
    }
}

/// Counts the boards by the cells that their [closest](Solver::closest) board leaves wrong. Refuses at once if
/// there are more than 2^28 classes. Running out of time is [`Stopped`](crate::ErrorKind::Stopped).
///
/// ```
/// use douse::{Control, Puzzle, Solver, study};
///
/// let found = study::remoteness(&Solver::new(&Puzzle::lights(4, 4)?)?, &Control::new())?;
/// assert_eq!((found.classes, found.class_size.to_string()), (vec![1, 12, 3], "4096".into()));
/// # Ok::<(), douse::Error>(())
/// ```
pub fn remoteness(solver: &Solver, control: &Control) -> Result<Remoteness> {
    solver.puzzle().refuse_stops("the closest board")?;
    let Some(sums) = solver.parity_checks(MAX_ENTRIES_LOG2) else {
        fail!(
            TooLarge,
            "the distribution under ⟨closest⟩ takes up to 2^22 cells, in up to 2^{MAX_ENTRIES_LOG2} classes \
             of boards; this puzzle has 1 solvable board in {}",
            analyze_with(solver).solvable_one_in
        );
    };
    let lengths = lengths(&sums.syndromes, sums.passes(), MAX_ENTRIES_LOG2, &Clock::new(control))?;
    let classes = shortest_paths::counts(&lengths);

    // Subtracting the farthest coset's leader from the solved board gives a board of that coset.
    let farthest = lengths.iter().position(|&length| usize::from(length) == classes.len() - 1);
    let (ring, mut worst) = (&solver.problem().ring, solver.puzzle().solved_board());
    let _ = sums.for_each_leader(&lengths, farthest.unwrap_or(0), &mut |changes| {
        for &(place, amount) in changes {
            worst.set(place as usize, ring.sub(worst.at(place as usize), amount));
        }
        ControlFlow::Break(())
    });
    // A uniform target can make several cosets solvable, and `classes[0]` counts them.
    let class_size = analyze_with(solver).solvable_boards.times(classes[0] as u8, -1);
    Ok(Remoteness { classes, class_size, worst })
}
