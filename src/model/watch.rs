//! A [`Control`] at work.
//!
//! A search knows its best solution only in its own terms: an index, a part of a kernel, a first
//! row. So each layer [relays](Watch::relay) what the layer below tells it, in the terms of the layer
//! above, and nothing is converted unless the observer asks for the presses.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::answer::Bounds;
use super::control::{Control, Progress};
use crate::Board;

/// A value that is worked out only if somebody asks.
pub(crate) type Lazy<'a, T> = &'a dyn Fn() -> T;

type Listener<'a, T> = &'a (dyn Fn(Bounds, Lazy<T>) + Sync);

/// The time of one job, and whether it should stop.
pub(crate) struct Clock<'a> {
    control: &'a Control,
    /// `None` if neither a limit nor an observer needs the time.
    start: Option<Instant>,
    /// The milliseconds after the start at which the observer is next due; never, while it runs.
    due: AtomicU64,
}

impl<'a> Clock<'a> {
    const REPORT_EVERY_MS: u64 = 50;

    pub(crate) fn new(control: &'a Control) -> Self {
        let timed = control.time_limit.is_some() || control.observer.is_some();
        Self { control, start: timed.then(Instant::now), due: Self::REPORT_EVERY_MS.into() }
    }

    /// A clock that never stops anything.
    #[cfg(test)]
    pub(crate) fn endless() -> &'static Clock<'static> {
        static FREE: Control = Control { time_limit: None, cancel: None, observer: None };
        static ENDLESS: Clock = Clock { control: &FREE, start: None, due: AtomicU64::new(0) };
        &ENDLESS
    }

    fn elapsed(&self) -> Duration {
        self.start.map_or(Duration::ZERO, |start| start.elapsed())
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.control.time_limit.is_some()
    }

    pub(crate) fn stopped(&self) -> bool {
        self.control.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed))
            || self.control.time_limit.is_some_and(|limit| self.elapsed() >= limit)
    }

    /// A watch for a side search, whose bounds say nothing about the board.
    pub(crate) fn silent<T>(&self) -> Watch<'_, T> {
        Watch { clock: self, listener: None }
    }

    /// Runs a search for a board's presses, with a watch that leads to the observer.
    pub(crate) fn watch<R>(&self, search: impl FnOnce(&Watch<Board>) -> R) -> R {
        let Some(observer) = &self.control.observer else { return search(&self.silent()) };
        let listener = |bounds: Bounds, presses: Lazy<Board>| {
            let lower_bound = bounds.lower.min(bounds.best);
            observer(Progress { best: bounds.best, lower_bound, elapsed: self.elapsed() }, presses);
        };
        search(&Watch { clock: self, listener: Some(&listener) })
    }

    /// Runs `report` if it is due, on one thread at a time. The others do not wait.
    fn when_due(&self, report: impl FnOnce()) {
        let now = || self.elapsed().as_millis() as u64;
        let due = self.due.load(Relaxed);
        if now() >= due && self.due.compare_exchange(due, u64::MAX, Relaxed, Relaxed).is_ok() {
            report();
            self.due.store(now() + Self::REPORT_EVERY_MS, Relaxed);
        }
    }
}

/// A clock, and whoever wants to hear of the best solution so far, in the form `T`.
pub(crate) struct Watch<'a, T> {
    pub(crate) clock: &'a Clock<'a>,
    listener: Option<Listener<'a, T>>,
}

impl<T> Watch<'_, T> {
    /// A watch for the layer below. `listener` converts what it hears, and [tells](Self::tell) this.
    pub(crate) fn relay<'b, U>(&'b self, listener: Listener<'b, U>) -> Watch<'b, U> {
        Watch { clock: self.clock, listener: self.listener.and(Some(listener)) }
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
