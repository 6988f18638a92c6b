//! Time limit, cancellation and progress.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::model::Bounds;

/// How long a search may run, and who watches it. The default has no limit.
///
/// A search that is stopped answers with a [`Bound`](crate::Answer::Bound).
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
    time_limit: Option<Duration>,
    cancel: Option<Arc<AtomicBool>>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// The state of a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The presses of the best solution so far.
    pub best: u64,
    /// What is proved so far: no solution has fewer presses.
    pub lower_bound: u64,
    /// The time spent on this board.
    pub elapsed: Duration,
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

    /// Stops the search soon after `flag` becomes true.
    #[must_use]
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Calls `observer` up to 20 times a second during a long search, from any of its threads.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

/// Locks a mutex whose contents stay valid even if another holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A [`Control`] applied to one job.
pub(crate) struct Watch<'a> {
    control: &'a Control,
    /// `None` if neither a limit nor an observer needs the clock.
    start: Option<Instant>,
    /// `None` if nobody is told.
    report: Option<Mutex<Report>>,
}

#[derive(Default)]
struct Report {
    /// The bounds of everything but the piece being searched, and what a unit of that is worth.
    frame: Option<(Bounds, u64)>,
    bounds: Option<Bounds>,
    floor: u64,
    last: Duration,
}

impl<'a> Watch<'a> {
    const REPORT_EVERY: Duration = Duration::from_millis(50);

    pub(crate) fn new(control: &'a Control) -> Self {
        let timed = control.time_limit.is_some() || control.observer.is_some();
        let report = control.observer.as_ref().map(|_| Mutex::default());
        Self { control, start: timed.then(Instant::now), report }
    }

    /// A watch that never stops anything.
    pub(crate) fn endless() -> Watch<'static> {
        static FREE: Control = Control { time_limit: None, cancel: None, observer: None };
        Watch::new(&FREE)
    }

    /// The same limit, for a side search whose bounds say nothing about the board.
    pub(crate) fn silent(&self) -> Self {
        Self { control: self.control, start: self.start, report: None }
    }

    /// Says how the bounds of the piece searched next turn into bounds of the whole board.
    pub(crate) fn frame(&self, rest: Bounds, scale: u64) {
        if let Some(report) = &self.report {
            lock(report).frame = Some((rest, scale));
        }
    }

    /// Records a lower bound for the whole board, for the observer.
    pub(crate) fn floor(&self, floor: u64) {
        self.report.iter().for_each(|report| lock(report).floor = floor);
    }

    /// Records the bounds of the current piece, for the observer.
    pub(crate) fn note(&self, piece: Bounds) {
        if let Some(report) = &self.report {
            let mut report = lock(report);
            let (rest, scale) = report.frame.unwrap_or((Bounds::exact(0), 1));
            let lower = report.floor.max(rest.lower + scale * piece.lower);
            report.bounds = Some(Bounds { lower, best: rest.best + scale * piece.best });
        }
    }

    /// Whether to stop. Searches ask at least every few milliseconds, which also paces the
    /// observer.
    pub(crate) fn stopped(&self) -> bool {
        if self.control.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return true;
        }
        let Some(elapsed) = self.start.map(|start| start.elapsed()) else { return false };
        if let (Some(observer), Some(report)) = (&self.control.observer, &self.report) {
            let mut report = lock(report);
            if let Some(bounds) = report.bounds
                && elapsed >= report.last + Self::REPORT_EVERY
            {
                report.last = elapsed;
                observer(Progress { best: bounds.best, lower_bound: bounds.lower, elapsed });
            }
        }
        self.control.time_limit.is_some_and(|limit| elapsed >= limit)
    }
}
