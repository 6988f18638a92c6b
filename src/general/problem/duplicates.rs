//! Buttons that do the same as another.
//!
//! Under every way of counting turns, a sum of amounts takes no more moves than its parts. So the cheapest of some
//! equal buttons can make all their presses, and some least solution uses none of the others.

use std::collections::HashMap;
use std::sync::Arc;

use super::equations::Equations;
use super::lower::Problem;
use crate::Puzzle;
use crate::model::Rules;

/// A problem with only the cheapest of each set of equal buttons, or the first of the cheapest.
pub(crate) struct Merged {
    /// Its slots are those of the original, but the repeats have no button.
    pub(crate) problem: Problem,
    /// Each repeat, and the button that stands for it.
    repeats: Vec<(usize, usize)>,
}

impl Merged {
    /// `None` unless a wiring has repeats. A rule on a grid keeps its own, since methods rely on its pattern.
    pub(crate) fn new(problem: &Problem, equations: &Equations) -> Option<Self> {
        let puzzle = problem.puzzle();
        puzzle.wiring()?;
        let mut cheapest_first: Vec<usize> = problem.buttons().collect();
        cheapest_first.sort_by_key(|&slot| problem.tariff.weight(slot));
        let (mut kept, mut repeats) = (HashMap::new(), Vec::new());
        let mut pressable = vec![0; problem.slots()];
        for slot in cheapest_first {
            match *kept.entry(equations.column(slot)).or_insert(slot) {
                first if first == slot => pressable[slot] = 1,
                first => repeats.push((slot, first)),
            }
        }
        (!repeats.is_empty()).then(|| {
            let rules = Rules { pressable: Some(pressable.into()), ..Rules::clone(&puzzle.0) };
            Self { problem: Problem::new(&Puzzle(Arc::new(rules))), repeats }
        })
    }

    /// Moves the presses of each repeat to the button that stands for it.
    pub(crate) fn gather(&self, presses: &mut [u8]) {
        for &(repeat, kept) in &self.repeats {
            let amount = std::mem::take(&mut presses[repeat]);
            presses[kept] = self.problem.ring.add(presses[kept], amount);
        }
    }
}
