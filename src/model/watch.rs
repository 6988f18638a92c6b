//! The solver's side of a [`Control`]: deciding when to stop, and reporting progress.
//!
//! A [`Clock`] belongs to one job. It checks the time limit and the cancel flag, limits how often
//! the observer is called, and estimates the time that is left.
//!
//! A [`Watch`] carries the best solution so far up to the observer. A search knows that solution
//! only in its own terms, such as an index or a first row. So each layer [adds a
//! conversion](Watch::relay) to the terms of the layer above. The conversions are lazy, and run
//! only if the observer asks for the presses.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::answer::Bounds;
use super::control::{Control, Estimate, Progress, Timer};
use super::ledger::Ledger;
use crate::model::interrupt::{self, Alarm};
use crate::{Board, Error, ErrorKind, Result};

/// A value that is worked out only if somebody asks.
pub(crate) type Lazy<'a, T> = &'a dyn Fn() -> T;

/// Receives the bounds so far, and the best solution in the form `T`.
type Listener<'a, T> = &'a (dyn Fn(Bounds, Lazy<T>) + Sync);

/// The time of one job, and whether it should stop.
pub(crate) struct Clock<'a> {
    control: &'a Control,
    /// `None` if neither a limit nor an observer needs the time.
    start: Option<Instant>,
    /// When the observer is next due, in milliseconds after the start. It is `u64::MAX` while the
    /// observer runs, which keeps other threads out.
    next_report_ms: AtomicU64,
    /// The time spent replaying a saved search, which does not count against the limit. It is
    /// `u64::MAX` until the replay ends.
    uncounted_ns: AtomicU64,
    throughput: Mutex<Option<Throughput>>,
    /// How many of the running search's callers have more work to do after it.
    pending_layers: AtomicU32,
    alarm: OnceLock<Option<Alarm>>,
}

/// The progress of the running search, in its own units of work, from which its speed is estimated.
#[derive(Clone, Copy)]
struct Throughput {
    /// The time of the first measurement, and the work that was done by then.
    first: (Duration, f64),
    done: f64,
    left: f64,
}

impl<'a> Clock<'a> {
    const REPORT_EVERY_MS: u64 = 50;
    /// How long late work may go on before it is abandoned. With this, a small puzzle gets its
    /// answer even under a tiny time limit.
    const GRACE: Duration = Duration::from_millis(80);
    /// Work is timed for this long before its speed is trusted.
    const MIN_TIMING: Duration = Duration::from_millis(200);

    pub(crate) fn new(control: &'a Control) -> Self {
        let timed = control.time_limit.is_some() || control.observer.is_some();
        Self {
            control,
            start: control
                .timer
                .as_ref()
                .map(|timer| timer.start)
                .or_else(|| timed.then(Instant::now)),
            next_report_ms: Self::REPORT_EVERY_MS.into(),
            uncounted_ns: if control.ledger.is_some() { u64::MAX } else { 0 }.into(),
            throughput: Mutex::new(None),
            pending_layers: 0.into(),
            alarm: OnceLock::new(),
        }
    }

    /// A clock that never stops anything.
    #[cfg(test)]
    pub(crate) fn endless() -> &'static Clock<'static> {
        Box::leak(Box::new(Clock::new(Box::leak(Box::default()))))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.map_or(Duration::ZERO, |start| start.elapsed())
    }

    pub(crate) fn ledger(&self) -> Option<&'a Ledger> {
        self.control.ledger.as_deref()
    }

    /// Whether an observer or a checkpoint needs to know how far a search has come.
    pub(crate) fn is_followed(&self) -> bool {
        self.control.observer.is_some() || self.control.ledger.is_some()
    }

    /// Ends the replay of a saved search, so that the time limit starts to count.
    pub(crate) fn begin_work(&self) {
        if self.uncounted_ns.load(Relaxed) == u64::MAX {
            self.uncounted_ns.store(self.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    /// Records the running search's work as `[done, left]`, or `None` if that is no longer known.
    pub(crate) fn set_pace(&self, work: Option<[f64; 2]>) {
        let mut throughput = self.throughput.lock().unwrap_or_else(PoisonError::into_inner);
        *throughput = work.map(|[done, left]| Throughput {
            first: throughput.map_or_else(|| (self.elapsed(), done), |old| old.first),
            done,
            left,
        });
    }

    /// Runs `searches`. If `is_more`, estimates made meanwhile say that they are not of the last
    /// step.
    pub(crate) fn before_more<T>(&self, is_more: bool, searches: impl FnOnce() -> T) -> T {
        if !(is_more && self.is_followed()) {
            return searches();
        }
        self.pending_layers.fetch_add(1, Relaxed);
        let result = searches();
        self.pending_layers.fetch_sub(1, Relaxed);
        result
    }

    fn estimate(&self) -> Option<Estimate> {
        let Throughput { first, done, left } =
            (*self.throughput.lock().unwrap_or_else(PoisonError::into_inner))?;
        let taken =
            self.elapsed().checked_sub(first.0).filter(|&taken| taken >= Self::MIN_TIMING)?;
        Some(Estimate {
            share: done / (done + left),
            left: Duration::try_from_secs_f64(taken.as_secs_f64() * left / (done - first.1))
                .ok()?,
            is_last_step: self.pending_layers.load(Relaxed) == 0,
        })
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.control.time_limit.is_some()
    }

    /// Whether a search should stop now: it is cancelled, its checkpoint has halted it, or its time
    /// is up.
    pub(crate) fn stopped(&self) -> bool {
        let is_past = |limit: Duration| {
            let uncounted = Duration::from_nanos(self.uncounted_ns.load(Relaxed));
            self.elapsed().checked_sub(uncounted).is_some_and(|counted| counted >= limit)
        };
        self.control.is_cancelled()
            || self.ledger().is_some_and(|ledger| ledger.is_halted.load(Relaxed))
            || self.control.time_limit.is_some_and(is_past)
    }

    /// The alarm for work with no partial result. It fires [`Self::GRACE`] after the work is first
    /// found to be late. `None` if nothing can stop the job.
    fn alarm(&self) -> Option<&Alarm> {
        let make = || {
            let Control { time_limit, cancel, ledger, timer, .. } = self.control.clone();
            // A saved search must get to its new work, however short its time.
            let limit = time_limit.filter(|_| ledger.is_none());
            (limit.is_some() || cancel.is_some()).then_some(())?;
            let start = self.start.unwrap_or_else(Instant::now);
            let timer =
                timer.unwrap_or_else(|| Arc::new(Timer { start, grace_start: OnceLock::new() }));
            Some(Arc::new(move || {
                let should_stop = cancel.as_ref().is_some_and(|flag| flag.load(Relaxed))
                    || limit.is_some_and(|limit| start.elapsed() >= limit);
                should_stop && timer.grace_start.get_or_init(Instant::now).elapsed() >= Self::GRACE
            }) as Alarm)
        };
        self.alarm.get_or_init(make).as_ref()
    }

    /// Whether the job is [stopped](Self::stopped) and the grace period is over too, so that even
    /// short steps must be skipped.
    pub(crate) fn is_overdue(&self) -> bool {
        self.stopped() && self.alarm().is_some_and(|alarm| alarm())
    }

    /// The result of `work`, unless it is [abandoned](interrupt) as overdue.
    pub(crate) fn unless_overdue<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        interrupt::abandonable(self.alarm().cloned().or_else(interrupt::alarm), work)
    }

    /// Like [`Self::unless_overdue`], but abandoned work is a [`Stopped`](ErrorKind::Stopped)
    /// error.
    pub(crate) fn or_stopped<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.unless_overdue(work).unwrap_or_else(|| Err(Self::stopped_early()))
    }

    pub(crate) fn stopped_early() -> Error {
        Error::new(
            ErrorKind::Stopped,
            "stopped before there was any solution; try a longer ⟨time-limit⟩",
        )
    }

    /// A watch that reports nothing, for a helper search whose bounds are not those of the board.
    pub(crate) fn silent<T>(&self) -> Watch<'_, T> {
        Watch { clock: self, listener: None, search: None }
    }

    /// Runs a search for a board's presses, with a watch that leads to the observer.
    pub(crate) fn watch<R>(&self, search: impl FnOnce(&Watch<Board>) -> R) -> R {
        if self.control.observer.is_none() {
            return search(&self.silent());
        }
        let listener = |bounds: Bounds, presses: Lazy<Board>| self.observe(bounds, None, presses);
        search(&Watch { clock: self, listener: Some(&listener), search: None })
    }

    /// A watch for a search whose solutions are not presses. It calls `listener` only if there is
    /// an observer.
    pub(crate) fn relay<'b, T>(&'b self, listener: Listener<'b, T>) -> Watch<'b, T> {
        Watch {
            clock: self,
            listener: self.control.observer.is_some().then_some(listener),
            search: None,
        }
    }

    /// Calls the observer with some presses, and the number of cells that they leave wrong.
    pub(crate) fn observe(&self, bounds: Bounds, left: Option<u64>, presses: Lazy<Board>) {
        let Some(observer) = &self.control.observer else { return };
        let lower_bound = bounds.lower.min(bounds.best);
        let (elapsed, estimate) = (self.elapsed(), self.estimate());
        let progress = Progress { best: bounds.best, lower_bound, left, elapsed, estimate };
        // The observer's own work is never abandoned.
        interrupt::under(None, || observer(progress, presses));
    }

    /// Runs `report` if it is due, on one thread at a time. The others do not wait.
    pub(crate) fn when_due(&self, report: impl FnOnce()) {
        let now = || self.elapsed().as_millis() as u64;
        let due = self.next_report_ms.load(Relaxed);
        if now() >= due
            && self.next_report_ms.compare_exchange(due, u64::MAX, Relaxed, Relaxed).is_ok()
        {
            report();
            self.next_report_ms.store(now() + Self::REPORT_EVERY_MS, Relaxed);
        }
    }
}

/// What a search is given: the job's clock, and a listener for its best solution so far, in the
/// form `T`.
pub(crate) struct Watch<'a, T> {
    pub(crate) clock: &'a Clock<'a>,
    listener: Option<Listener<'a, T>>,
    /// The key under which the watched search saves its progress, if it is followed.
    pub(crate) search: Option<u64>,
}

impl<T> Watch<'_, T> {
    /// A copy of the watch, for the search with this key.
    pub(crate) fn following(&self, search: u64) -> Self {
        Self { clock: self.clock, listener: self.listener, search: Some(search) }
    }

    /// A watch for the layer below. `listener` should convert that layer's solution, and pass it to
    /// this watch's [`Self::tell`].
    pub(crate) fn relay<'b, U>(&'b self, listener: Listener<'b, U>) -> Watch<'b, U> {
        Watch {
            clock: self.clock,
            listener: self.listener.and(Some(listener)),
            search: self.search,
        }
    }

    /// Passes a solution that costs `bounds.best` to the listener at once.
    pub(crate) fn tell(&self, bounds: Bounds, solution: Lazy<T>) {
        if let Some(listener) = self.listener {
            listener(bounds, solution);
        }
    }

    /// Reports a solution if the observer is due, and returns whether to stop. Every search must
    /// call this at least every few milliseconds, and never while it holds a lock.
    pub(crate) fn poll(&self, bounds: Bounds, solution: Lazy<T>) -> bool {
        self.report(bounds, solution);
        self.clock.stopped()
    }

    /// Passes a solution to the listener if the observer is due.
    pub(crate) fn report(&self, bounds: Bounds, solution: Lazy<T>) {
        if self.listener.is_some() {
            self.clock.when_due(|| self.tell(bounds, solution));
        }
    }
}
