//! The best solution and the lower bound for one board. Unlike the ledger's records, these stay
//! valid however the search methods change.

use std::sync::Arc;

use crate::model::{Bounds, Presses, fail};
use crate::{Answer, Board, Entry, Result, Solution, Target};

/// The largest board that is saved. It is stored as text, at two bytes or more for a cell.
const MAX_PLACES: usize = 1 << 24;

#[derive(Clone)]
pub(super) struct KnownBounds {
    pub(super) entry: Entry,
    /// The puzzle and the board as a line of JSON. Two searches are for the same board if these are
    /// equal.
    pub(super) question: Arc<[u8]>,
    /// The best presses so far, with their cost.
    pub(super) best: Option<(u64, Board)>,
    pub(super) lower: u64,
}

impl KnownBounds {
    pub(super) fn new(entry: &Entry) -> Result<Self> {
        entry.puzzle.refuse_stops("a saved search")?;
        if entry.puzzle.places() > MAX_PLACES {
            fail!(TooLarge, "a search is saved for boards of at most {MAX_PLACES} cells");
        }
        let mut question = Vec::new();
        Entry::new(entry.puzzle.clone(), entry.board.clone()).write_json(&mut question)?;
        Ok(Self { entry: entry.clone(), question: question.into(), best: None, lower: 0 })
    }

    /// Keeps a solution if it is the cheapest so far. `presses` is called only then.
    pub(super) fn offer(&mut self, cost: u64, presses: impl FnOnce() -> Board) {
        if self.best.as_ref().is_none_or(|best| cost < best.0) {
            self.best = Some((cost, presses()));
        }
    }

    /// Checks that untrusted presses solve the board, and then offers them.
    pub(super) fn replay(&mut self, presses: Board) -> Result<()> {
        let Entry { puzzle, board, .. } = &self.entry;
        if !puzzle.apply(board, &presses).is_ok_and(|end| puzzle.is_solved(&end)) {
            fail!(Invalid, "its presses do not solve its board");
        }
        self.offer(puzzle.cost(&presses), || presses);
        Ok(())
    }

    pub(super) fn is_proved(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.0 == self.lower)
    }

    /// `None` if there is no solution so far.
    pub(super) fn answer(&self) -> Result<Option<Answer>> {
        let Entry { puzzle, board, .. } = &self.entry;
        let Some((best, presses)) = self.best.clone() else { return Ok(None) };
        let end = puzzle.apply(board, &presses)?;
        let counted = (0..puzzle.places()).find(|&place| puzzle.counts(place));
        Ok(Some(Answer::from(Solution {
            bounds: Bounds { lower: self.lower, best }.checked()?,
            target: (*puzzle.target() == Target::Uniform)
                .then(|| counted.map_or(0, |place| end.at(place))),
            presses: Presses::Deferred(Arc::new(move || presses.clone())),
            priced: puzzle.costs().map(|_| puzzle.clone()),
            left: None,
        })))
    }
}
