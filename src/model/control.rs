//! [`Control`], with which a caller limits, cancels and observes a search. The solver's side of it
//! is in [`super::watch`].

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::ledger::Ledger;
use crate::Board;

type Observer = dyn Fn(Progress, &dyn Fn() -> Board) + Send + Sync;

/// How long a search may run, and who watches it. The default has no limit.
///
/// A search that is stopped answers with a [`Bound`](crate::Answer::Bound), unless its best solution meets a
/// lower bound. That minimum may have other presses than a full search gives. Work that has no solution yet ends
/// with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped). Either takes about a tenth of a second at most.
///
/// ```
/// use douse::{Answer, Control, Puzzle, Solver};
/// use std::time::Duration;
///
/// let puzzle = Puzzle::lights(159, 159)?; // 2^128 solutions a board
/// let control = Control::new().time_limit(Duration::from_millis(50));
/// let answer = Solver::new(&puzzle)?.solve_with(&puzzle.all_on(), &control)?;
/// assert!(matches!(answer, Answer::Bound(_)));
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Control {
    pub(crate) time_limit: Option<Duration>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
    pub(crate) observer: Option<Arc<Observer>>,
    pub(crate) ledger: Option<Arc<Ledger>>,
    /// Set once it is [started](Self::started).
    pub(super) timer: Option<Arc<Timer>>,
}

/// The times that all the calls of one job share.
pub(super) struct Timer {
    pub(super) start: Instant,
    /// When the work was first found to be late. The grace period before it is abandoned starts
    /// then.
    pub(super) grace_start: OnceLock<Instant>,
}

/// The state of a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far, or their cost if the puzzle has costs.
    pub best: u64,
    /// What is proved so far: no solution has fewer presses.
    pub lower_bound: u64,
    /// In the search for a [closest](crate::Solver::closest) board, the cells that the best presses leave wrong.
    pub left: Option<u64>,
    /// The time spent on this board.
    pub elapsed: Duration,
    /// `None` until a proof is under way, and has run long enough to be timed.
    pub estimate: Option<Estimate>,
}

/// How far a proof has come. A better solution may shorten it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of its work that is done, from 0 to 1. Earlier runs of a [`Search`](crate::search::Search) count.
    pub share: f64,
    /// How long the rest will take, at the speed of this run.
    pub left: Duration,
    /// If false, `share` and `left` cover only the current step, and more work of an unknown size
    /// follows.
    pub is_last_step: bool,
}

impl Control {
    /// No limit, no cancellation and no observer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops each board's search after this long.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Counts the time limit from now, so that it covers several calls together, such as
    /// [`Solver::prepare`](crate::Solver::prepare) and then a search.
    #[must_use]
    pub fn started(mut self) -> Self {
        self.timer.get_or_insert_with(|| {
            Arc::new(Timer { start: Instant::now(), grace_start: OnceLock::new() })
        });
        self
    }

    /// Stops the search soon after `flag` becomes true.
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `observer` up to 20 times a second during a long search, from any of its threads. No
    /// lock is held meanwhile, so it may take its time, or solve something else.
    #[must_use]
    pub fn on_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress_with_presses(move |progress, _| observer(progress))
    }

    /// In place of [`Self::on_progress`], also hands over a function that writes out the best
    /// presses so far. Their cost is the progress's `best`.
    ///
    /// ```
    /// let control = douse::Control::new().on_progress_with_presses(|progress, presses| {
    ///     println!("{} presses: {:?}", progress.best, presses());
    /// });
    /// ```
    #[must_use]
    pub fn on_progress_with_presses(
        mut self,
        observer: impl Fn(Progress, &dyn Fn() -> Board) + Send + Sync + 'static,
    ) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// A copy with no observer, for a helper search whose bounds are not those of the board.
    pub(crate) fn unobserved(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}
