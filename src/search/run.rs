//! Runs a resumable search: solves the board with a ledger, while a second thread saves snapshots.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::known::KnownBounds;
use crate::model::{Ledger, Records, Shard, fail};
use crate::simd::threads::lock;
use crate::{Answer, Control, Entry, Error, Progress, Result, Solver};

/// The time from the end of one save to the start of the next.
const BETWEEN_SAVES: Duration = Duration::from_secs(4);

/// A puzzle and a board, the best solution so far, and a record of the work done.
#[derive(Clone)]
pub struct Search {
    pub(super) known: KnownBounds,
    pub(super) shard: Shard,
    pub(super) is_done: bool,
    pub(super) is_redone: bool,
    is_out_of_reach: bool,
    pub(super) records: Records,
}

impl Search {
    /// One part of the search for a board, not yet begun.
    pub fn new(entry: &Entry, shard: Shard) -> Result<Self> {
        Ok(Self {
            known: KnownBounds::new(entry)?,
            shard,
            is_done: false,
            is_redone: false,
            is_out_of_reach: false,
            records: Records::new(),
        })
    }

    /// The puzzle and the board.
    pub fn entry(&self) -> &Entry {
        &self.known.entry
    }

    /// Which part it is.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// Whether its part has no work left. For a whole search, that means that the answer is proved.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Whether it was saved by a release whose searches work differently. Its bounds and presses
    /// are kept, but its work starts again.
    pub fn is_redone(&self) -> bool {
        self.is_redone
    }

    /// Whether the last run found that no exact method can finish. More runs may still narrow the
    /// bounds.
    pub fn is_out_of_reach(&self) -> bool {
        self.is_out_of_reach && !self.is_done
    }

    /// Continues the search. The time limit counts from the first new work, so it excludes the time
    /// to prepare the puzzle and replay the saved work.
    ///
    /// `save` is called with the search so far every few seconds, on another thread, and once more
    /// at the end. If it fails, the run stops with that error. A shard's answer is usually only a
    /// bound, even once the shard is done.
    pub fn run(
        &mut self,
        solver: &Solver,
        control: &Control,
        mut save: impl FnMut(&Self) -> Result<()> + Send,
    ) -> Result<Answer> {
        if let Some(answer) = self.known.answer()?.filter(|_| self.is_done) {
            return Ok(answer);
        }
        let ledger = Arc::new(Ledger::new(self.shard, false, self.records.clone()));
        let known = Arc::new(Mutex::new(self.known.clone()));
        let (shard, (running, ended)) = (self.shard, channel::<()>());
        self.records.clear();
        let so_far = || {
            let (records, known) = (ledger.records().clone(), lock(&known).clone());
            let is_out_of_reach = ledger.is_out_of_reach.load(Relaxed);
            Self { known, shard, is_done: false, is_redone: false, is_out_of_reach, records }
        };
        let (solved, saved) = std::thread::scope(|scope| {
            let (so_far, save, ledger) = (&so_far, &mut save, &ledger);
            let saver = std::thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(BETWEEN_SAVES) == Err(RecvTimeoutError::Timeout) {
                    save(&so_far()).inspect_err(|_| ledger.is_halted.store(true, Relaxed))?;
                }
                Ok(())
            });
            let Ok(saver) = saver else {
                return (Err(Error::from(std::io::Error::other("cannot start a thread"))), Ok(()));
            };
            let solved = solve_with_ledger(solver, control, ledger, &known);
            drop(running);
            (solved, saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        *self = so_far();
        let answer = saved.and(solved)?;
        self.is_done = !answer.count().is_bound() || self.known.is_proved();
        if self.known.is_proved() {
            self.records.clear();
        }
        save(self)?;
        Ok(self.known.answer()?.unwrap_or(answer))
    }
}

impl std::fmt::Debug for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Search")
            .field("shard", &self.shard)
            .field("is_done", &self.is_done)
            .finish_non_exhaustive()
    }
}

/// Solves the board with a ledger, and adds each solution and each valid lower bound to `known`.
/// The returned answer is that of the ledger's shard, which assumes that the others found nothing.
pub(super) fn solve_with_ledger(
    solver: &Solver,
    control: &Control,
    ledger: &Arc<Ledger>,
    known: &Arc<Mutex<KnownBounds>>,
) -> Result<Answer> {
    let Entry { puzzle, board, .. } = lock(known).entry.clone();
    if *solver.puzzle() != puzzle {
        fail!(Invalid, "the search belongs to another puzzle than the solver");
    }
    if !solver.can_resume() {
        fail!(Unsupported, "a search is not saved under ⟨any⟩ or ⟨engine=naive⟩");
    }
    let true_bound = {
        let ledger = Arc::clone(ledger);
        move |lower: u64| if ledger.is_partial.load(Relaxed) { 0 } else { lower }
    };
    let (shared, observer, bound) =
        (Arc::clone(known), control.observer.clone(), true_bound.clone());
    let mut control = control.clone().on_progress_with_presses(move |progress, presses| {
        let mut known = lock(&shared);
        known.offer(progress.best, presses);
        known.lower = known.lower.max(bound(progress.lower_bound));
        let (lower_bound, best) = (known.lower, known.best.clone());
        drop(known);
        if let Some((observer, (best, presses))) = observer.as_ref().zip(best) {
            observer(Progress { best, lower_bound, ..progress }, &|| presses.clone());
        }
    });
    control.ledger = Some(Arc::clone(ledger));

    let answer = solver.solve_with(&board, &control)?;
    if let Some(solution) = answer.solution() {
        let mut known = lock(known);
        // Of two solutions of equal cost, keep the final one, as an uninterrupted run would.
        known.best.take_if(|best| best.0 == solution.cost());
        known.offer(solution.cost(), || solution.presses());
        known.lower = known.lower.max(true_bound(solution.lower_bound()));
    }
    Ok(answer)
}
