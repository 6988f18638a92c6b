//! A [`Control`] at work.
//!
//! A search knows its best solution only in its own terms: an index, a part of a kernel, a first
//! row. So each layer [relays](Watch::relay) what the layer below tells it, in the terms of the layer
//! above, and nothing is converted unless the observer asks for the presses.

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

type Listener<'a, T> = &'a (dyn Fn(Bounds, Lazy<T>) + Sync);

/// The time of one job, and whether it should stop.
pub(crate) struct Clock<'a> {
    control: &'a Control,
    /// `None` if neither a limit nor an observer needs the time.
    start: Option<Instant>,
    /// The milliseconds after the start at which the observer is next due; never, while it runs.
    next_report_ms: AtomicU64,
    /// The nanoseconds that do not count against the limit. With a ledger, that is all until there is new work to do.
    uncounted_ns: AtomicU64,
    throughput: Mutex<Option<Throughput>>,
    /// How many of the layers above the running search have more to do after it.
    pending_layers: AtomicU32,
    alarm: OnceLock<Option<Alarm>>,
}

/// The work of the running search, in its own units.
#[derive(Clone, Copy)]
struct Throughput {
    /// When it was first told, and what was done by then.
    first: (Duration, f64),
    done: f64,
    left: f64,
}

impl<'a> Clock<'a> {
    const REPORT_EVERY_MS: u64 = 50;
    /// With this, a tiny time limit still gives a small puzzle its answer.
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

    /// Whether anybody wants to know how far a search has come.
    pub(crate) fn is_followed(&self) -> bool {
        self.control.observer.is_some() || self.control.ledger.is_some()
    }

    /// Says that what follows is not in the ledger, so that the time limit starts to count.
    pub(crate) fn begin_work(&self) {
        if self.uncounted_ns.load(Relaxed) == u64::MAX {
            self.uncounted_ns.store(self.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    /// Tells how much of a search is done and how much is left; or that this is no longer known.
    pub(crate) fn set_pace(&self, work: Option<[f64; 2]>) {
        let mut throughput = self.throughput.lock().unwrap_or_else(PoisonError::into_inner);
        *throughput = work.map(|[done, left]| Throughput {
            first: throughput.map_or_else(|| (self.elapsed(), done), |throughput| throughput.first),
            done,
            left,
        });
    }

    /// Runs searches, after which there is more to do if `is_more`.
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

    pub(crate) fn stopped(&self) -> bool {
        let is_past = |limit: Duration| {
            let uncounted = Duration::from_nanos(self.uncounted_ns.load(Relaxed));
            self.elapsed().checked_sub(uncounted).is_some_and(|counted| counted >= limit)
        };
        self.control.is_cancelled()
            || self.ledger().is_some_and(|ledger| ledger.is_halted.load(Relaxed))
            || self.control.time_limit.is_some_and(is_past)
    }

    /// What tells work that cannot stop by itself that it is overdue. It first has [`Self::GRACE`] to finish.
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

    /// Whether it has been [stopped](Self::stopped) for so long that even short steps must be left out.
    pub(crate) fn is_overdue(&self) -> bool {
        self.stopped() && self.alarm().is_some_and(|alarm| alarm())
    }

    /// The result of `work`, unless it is [abandoned](interrupt) as overdue.
    pub(crate) fn unless_overdue<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        interrupt::abandonable(self.alarm().cloned().or_else(interrupt::alarm), work)
    }

    /// The same, for work with no solution to fall back on.
    pub(crate) fn or_stopped<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.unless_overdue(work).unwrap_or_else(|| Err(Self::stopped_early()))
    }

    pub(crate) fn stopped_early() -> Error {
        Error::new(
            ErrorKind::Stopped,
            "stopped before there was any solution; try a longer ⟨time-limit⟩",
        )
    }

    /// A watch for a side search, whose bounds say nothing about the board.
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

    /// Runs a search for something else than presses, and tells `listener` of it if there is an observer.
    pub(crate) fn relay<'b, T>(&'b self, listener: Listener<'b, T>) -> Watch<'b, T> {
        Watch {
            clock: self,
            listener: self.control.observer.is_some().then_some(listener),
            search: None,
        }
    }

    /// Tells the observer of some presses, and of the cells that they leave wrong.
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
        let next_report_ms = self.next_report_ms.load(Relaxed);
        if now() >= next_report_ms
            && self
                .next_report_ms
                .compare_exchange(next_report_ms, u64::MAX, Relaxed, Relaxed)
                .is_ok()
        {
            report();
            self.next_report_ms.store(now() + Self::REPORT_EVERY_MS, Relaxed);
        }
    }
}

/// A clock, and whoever wants to hear of the best solution so far, in the form `T`.
pub(crate) struct Watch<'a, T> {
    pub(crate) clock: &'a Clock<'a>,
    listener: Option<Listener<'a, T>>,
    /// The name in the ledger of the one search that it watches, if that is to tell how far it has come.
    pub(crate) search: Option<u64>,
}

impl<T> Watch<'_, T> {
    /// The same watch, for the search with this name.
    pub(crate) fn following(&self, search: u64) -> Self {
        Self { clock: self.clock, listener: self.listener, search: Some(search) }
    }

    /// A watch for the layer below. `listener` converts what it hears, and [tells](Self::tell) this.
    pub(crate) fn relay<'b, U>(&'b self, listener: Listener<'b, U>) -> Watch<'b, U> {
        Watch {
            clock: self.clock,
            listener: self.listener.and(Some(listener)),
            search: self.search,
        }
    }

    /// Passes on a solution that costs `bounds.best`.
    pub(crate) fn tell(&self, bounds: Bounds, solution: Lazy<T>) {
        if let Some(listener) = self.listener {
            listener(bounds, solution);
        }
    }

    /// Tells of a solution if the observer is due, and returns whether to stop. Every search calls
    /// this at least every few milliseconds, and never under a lock.
    pub(crate) fn poll(&self, bounds: Bounds, solution: Lazy<T>) -> bool {
        self.report(bounds, solution);
        self.clock.stopped()
    }

    /// Tells of a solution if the observer is due.
    pub(crate) fn report(&self, bounds: Bounds, solution: Lazy<T>) {
        if self.listener.is_some() {
            self.clock.when_due(|| self.tell(bounds, solution));
        }
    }
}
