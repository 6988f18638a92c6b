//! The one seam to rayon.

use std::cell::Cell;
use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use crate::model::interrupt;

/// Locks a mutex whose contents stay valid even if another holder panicked.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

thread_local! {
    /// Whether this thread is to work alone.
    static ALONE: Cell<bool> = const { Cell::new(false) };
}

/// The threads that a job may use: one, if no others can be started.
pub(crate) fn threads() -> usize {
    // Rayon would panic if it had to start its global pool and could not. An error with no source
    // says only that the pool is there already.
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        let built = rayon::ThreadPoolBuilder::new().build_global();
        built.err().is_none_or(|error| error.source().is_none())
    });
    let has_pool = || rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL;
    if !ALONE.get() && has_pool() { rayon::current_num_threads() } else { 1 }
}

/// Runs `work` so that douse uses `count` threads in it, and leaves rayon's global pool as it is. If
/// no threads can be started, it uses only this one.
pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    if count > 1
        && let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(count).build()
    {
        return pool.install(work);
    }
    /// Restores the flag after a panic too, since the C library catches those.
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            ALONE.set(self.0);
        }
    }
    let _restore = Restore(ALONE.replace(true));
    work()
}

/// Lets `worker` drain `tasks`, on every thread of the current rayon pool if `worthwhile`.
///
/// Each call of `worker` can set up its scratch space once, and tasks are handed out in order. A
/// job that is not worthwhile never touches rayon, so a small solve starts no threads. Each task is a
/// [poll](interrupt::poll).
pub(crate) fn share<I>(
    tasks: I,
    worthwhile: bool,
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>) + Sync,
) where
    I: Iterator + Send,
{
    let threads = if worthwhile { threads() } else { 1 };
    if threads == 1 {
        return worker(&mut tasks.inspect(|_| interrupt::poll()));
    }
    let helpers = threads.min(tasks.size_hint().1.unwrap_or(threads)).saturating_sub(1);
    let tasks = Mutex::new(tasks.fuse());
    let next = || lock(&tasks).next();
    let alarm = interrupt::alarm();
    let work = || {
        let mut tasks = std::iter::from_fn(next).inspect(|_| interrupt::poll());
        interrupt::under(alarm.clone(), || worker(&mut tasks));
    };
    // While it waits for its helpers, this thread may take up a job that is not ours to abandon.
    interrupt::under(None, || {
        rayon::in_place_scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(|_| work());
            }
            work();
        });
    });
}

/// Like [`share`], but asks `stopped` before each task after the first. Returns whether every task
/// was run.
pub(crate) fn share_until<I>(
    tasks: I,
    worthwhile: bool,
    stopped: impl Fn() -> bool + Sync,
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>) + Sync,
) -> bool
where
    I: Iterator + Send,
{
    let complete = AtomicBool::new(true);
    share(tasks.enumerate(), worthwhile, |tasks| {
        // A task has been taken by now, so `stopped` runs outside the lock on the tasks.
        worker(&mut tasks.map_while(|(index, task)| {
            if index > 0 && stopped() {
                complete.store(false, Relaxed);
                return None;
            }
            Some(task)
        }));
    });
    complete.into_inner()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::time::{Duration, Instant};

    use super::*;

    #[test]
    fn one_thread_goes_on_while_another_is_asking_whether_to_stop() {
        let done = AtomicUsize::new(0);
        let asked = AtomicBool::new(false);
        // The first to ask waits for every other task, which it could not do under a lock.
        let stopped = || {
            let deadline = Instant::now() + Duration::from_secs(60);
            let is_first = !asked.swap(true, Relaxed);
            while is_first && done.load(Relaxed) < 99 && Instant::now() < deadline {
                std::thread::yield_now();
            }
            Instant::now() >= deadline
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let work = |tasks: &mut dyn Iterator<Item = i32>| {
            tasks.for_each(|_| _ = done.fetch_add(1, Relaxed))
        };
        assert!(pool.install(|| share_until(0..100, true, stopped, work)));
    }
}
