//! The one seam to rayon.

use std::sync::Mutex;

use crate::model::lock;

/// Lets `worker` drain `tasks`, on every thread of the current rayon pool if `worthwhile`.
///
/// Each call of `worker` can set up its scratch space once, and tasks are handed out in order. A
/// job that is not worthwhile never touches rayon, so a small solve starts no threads.
pub(crate) fn share<I>(
    mut tasks: I,
    worthwhile: bool,
    worker: impl Fn(&mut dyn Iterator<Item = I::Item>) + Sync,
) where
    I: Iterator + Send,
{
    let threads = if worthwhile { rayon::current_num_threads() } else { 1 };
    if threads == 1 {
        return worker(&mut tasks);
    }
    let helpers = threads.min(tasks.size_hint().1.unwrap_or(threads)).saturating_sub(1);
    let tasks = Mutex::new(tasks.fuse());
    let work = || worker(&mut std::iter::from_fn(|| lock(&tasks).next()));
    rayon::in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| work());
        }
        work();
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
    let mut complete = true;
    let tasks = tasks.enumerate().map_while(|(index, task)| {
        complete &= index == 0 || !stopped();
        complete.then_some(task)
    });
    share(tasks, worthwhile, worker);
    complete
}
