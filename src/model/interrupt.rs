//! Abandoning work that has no partial result, such as an elimination, when its time is up.
//!
//! A search asks its clock whether to stop, and returns the best that it has. Preparation has nothing to
//! return, so it only calls [`poll`] now and then. Inside [`abandonable`], a poll that finds the work
//! overdue unwinds the stack, as a panic does but with no message. Whatever was being built is dropped,
//! and a `OnceLock` that was being filled stays empty, so the work can be tried again.
//!
//! Where panics abort, as in WebAssembly, nothing is abandoned.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// A callback that returns true once the work is overdue.
pub(crate) type Alarm = Arc<dyn Fn() -> bool + Send + Sync>;

thread_local! {
    /// The alarm of the innermost [`abandonable`] call on this thread.
    static ALARM: RefCell<Option<Alarm>> = const { RefCell::new(None) };
}

/// The payload with which [`poll`] unwinds.
struct Abandoned;

/// Abandons the work in hand if it is overdue. Long loops call this every few milliseconds.
pub(crate) fn poll() {
    if cfg!(panic = "unwind")
        && ALARM.with_borrow(|alarm| alarm.as_ref().is_some_and(|alarm| alarm()))
    {
        resume_unwind(Box::new(Abandoned));
    }
}

/// The items of a long loop, with a [`poll`] after every few hundred.
pub(crate) fn polled<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    const BETWEEN_POLLS: usize = 1 << 8;
    items.into_iter().enumerate().map(|(index, item)| {
        if index % BETWEEN_POLLS == BETWEEN_POLLS - 1 {
            poll();
        }
        item
    })
}

/// Runs `work`, and returns `None` if the alarm abandons it. The work must not leave any shared
/// state half changed when it unwinds.
pub(crate) fn abandonable<T>(alarm: Option<Alarm>, work: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(|| under(alarm, work))) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Abandoned>() => None,
        Err(payload) => resume_unwind(payload),
    }
}

/// This thread's alarm, for handing on to the threads that help it.
pub(crate) fn alarm() -> Option<Alarm> {
    ALARM.with_borrow(Clone::clone)
}

/// Runs `work` with this thread's alarm replaced, and restores the old one even on unwinding.
pub(crate) fn under<T>(alarm: Option<Alarm>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Alarm>);
    impl Drop for Restore {
        fn drop(&mut self) {
            ALARM.set(self.0.take());
        }
    }
    let _restore = Restore(ALARM.replace(alarm));
    work()
}
