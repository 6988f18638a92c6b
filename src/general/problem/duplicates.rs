//! Removes duplicate buttons, which have the same effect as another, before a search.
//!
//! Each duplicate adds a dimension to the kernel, and multiplies the work of searching it. None is
//! needed: however turns are counted, turning one button by `a + b` takes no more moves than
//! turning two by `a` and `b`. So the cheapest of some equal buttons can make all their presses.

use std::collections::HashMap;
use std::sync::Arc;

use super::equations::Equations;
use super::lower::Problem;
use crate::Puzzle;
use crate::model::Rules;

/// A problem that keeps only the cheapest of each set of equal buttons. The first wins a tie.
pub(crate) struct Deduplicated {
    /// It has the same slots as the original, but those of the duplicates have no button.
    pub(crate) problem: Problem,
    /// The slot of each duplicate, and the slot of the button that replaces it.
    duplicates: Vec<(usize, usize)>,
}

impl Deduplicated {
    /// `None` unless the puzzle is a wiring with duplicates. A grid keeps its duplicates, because
    /// some search methods rely on its regular structure.
    pub(crate) fn new(problem: &Problem, equations: &Equations) -> Option<Self> {
        let puzzle = problem.puzzle();
        puzzle.wiring()?;
        let mut cheapest_first: Vec<usize> = problem.buttons().collect();
        cheapest_first.sort_by_key(|&slot| problem.cost_model.weight(slot));
        let (mut kept, mut duplicates) = (HashMap::new(), Vec::new());
        let mut pressable = vec![0; problem.slots()];
        for slot in cheapest_first {
            match *kept.entry(equations.column(slot)).or_insert(slot) {
                first if first == slot => pressable[slot] = 1,
                first => duplicates.push((slot, first)),
            }
        }
        (!duplicates.is_empty()).then(|| {
            let rules = Rules { pressable: Some(pressable.into()), ..Rules::clone(&puzzle.0) };
            Self { problem: Problem::new(&Puzzle(Arc::new(rules))), duplicates }
        })
    }

    /// Moves the presses of each duplicate to the button that replaces it.
    pub(crate) fn move_presses(&self, presses: &mut [u8]) {
        for &(duplicate, kept) in &self.duplicates {
            let amount = std::mem::take(&mut presses[duplicate]);
            presses[kept] = self.problem.ring.add(presses[kept], amount);
        }
    }
}
