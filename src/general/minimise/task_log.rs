//! Makes a search resumable and divisible, by logging its tasks in the [`Ledger`].
//!
//! A method describes its work as a sequence of *stages*, each a list of numbered tasks that may
//! run in parallel. The [`TaskLog`] skips the tasks that an earlier run finished or that belong to
//! another shard. From time to time it writes a *note* to the ledger: the first unfinished task,
//! and the results so far. It also tells the clock how much work is left.
//!
//! With neither a ledger nor a progress observer, it only hands the tasks to the threads.
//!
//! Checkpoints refer to stages and tasks by number. Any change to how a method numbers them needs a
//! new `PLAN` in `search/format.rs`.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use xxhash_rust::xxh64::Xxh64;

use crate::model::{Clock, Extent, Ledger, Shard, Watch, Words};
use crate::simd::threads::{lock, share_until};

/// Says whether to stop.
pub(super) type Stopped<'a> = &'a (dyn Fn() -> bool + Sync);

/// The delay before the first note. A shorter run makes only one, at its end.
const FIRST_NOTE: Duration = Duration::from_millis(400);
/// Notes are spaced so that making them takes a twentieth of the time, but within these limits.
const MIN_BETWEEN_NOTES: Duration = Duration::from_millis(50);
const MAX_BETWEEN_NOTES: Duration = Duration::from_secs(3);

/// Identifies a search in the ledger, by a hash of its kind and of all its inputs.
pub(super) fn search_id(kind: &str, words: impl Iterator<Item = u64>) -> u64 {
    let mut hash = Xxh64::new(0);
    hash.update(kind.as_bytes());
    words.for_each(|word| hash.update(&word.to_le_bytes()));
    hash.digest()
}

/// The results that the tasks of a stage accumulate, in a form that the ledger can store.
pub(super) trait SavedResults: Sync {
    fn save(&self) -> Words;

    /// Merges in results that were saved. The outcome must not depend on the order of the calls, or
    /// on whether a result is restored twice.
    fn restore(&self, words: &[u64]);

    /// Whether a task that has just ended may have been stopped early, and so must run again.
    fn was_interrupted(&self) -> bool {
        false
    }
}

/// How a stage is divided among the shards.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharding {
    /// Every shard runs the whole stage.
    Replicated,
    /// Each of N shards runs every Nth task. The list of tasks must not depend on the best solution
    /// so far, which differs between shards.
    ByTask,
    /// One shard runs the whole stage, and the others skip it.
    ByStage,
}

/// Where a stage lies in its search's work, in any one unit. It gives the progress bar its
/// estimate.
#[derive(Clone, Copy)]
pub(super) struct WorkEstimate {
    pub(super) before: f64,
    pub(super) own: f64,
    pub(super) after: f64,
}

/// The log of one search.
pub(super) struct TaskLog<'a> {
    clock: &'a Clock<'a>,
    /// The search's identifier, or `None` if there is neither a ledger nor an observer.
    search: Option<u64>,
    /// The number of the next stage.
    stages: AtomicU64,
    /// When the next note is due. It is `Duration::MAX` while one is being written.
    due: Mutex<Duration>,
}

impl<'a> TaskLog<'a> {
    pub(super) fn new<T>(watch: &Watch<'a, T>) -> Self {
        let due = watch.search.map_or(Duration::MAX, |_| watch.clock.elapsed() + FIRST_NOTE);
        Self { clock: watch.clock, search: watch.search, stages: 0.into(), due: due.into() }
    }

    /// Whether there is a ledger or an observer to keep informed.
    pub(super) fn is_active(&self) -> bool {
        self.search.is_some()
    }

    fn ledger(&self) -> Option<(&Ledger, u64)> {
        self.clock.ledger().zip(self.search)
    }

    /// Marks that the run has reached work that is not in the ledger, which starts the time limit.
    fn begin_work(&self) {
        self.clock.begin_work();
        self.ledger().inspect(|(ledger, _)| _ = ledger.new_work.fetch_add(1, Relaxed));
    }

    pub(super) fn shard(&self) -> Shard {
        self.ledger().map_or(Shard::WHOLE, |(ledger, _)| ledger.shard)
    }

    /// Runs a search that has just one stage, sharded by task. Returns whether it finished.
    pub(super) fn single_stage(
        &self,
        results: &dyn SavedResults,
        stopped: Stopped,
        run: impl FnOnce(&Stage) -> bool,
    ) -> bool {
        let estimate = WorkEstimate { before: 0.0, own: 1.0, after: 0.0 };
        self.stage(Sharding::ByTask, Some(estimate), results, stopped, run)
    }

    /// Runs whatever is left of the next stage, after restoring its saved `results`. `run` passes
    /// its tasks to [`Stage::share`]. Both `run` and this return false if they were stopped.
    pub(super) fn stage(
        &self,
        sharding: Sharding,
        estimate: Option<WorkEstimate>,
        results: &dyn SavedResults,
        stopped: Stopped,
        run: impl FnOnce(&Stage) -> bool,
    ) -> bool {
        if !self.is_active() {
            return run(&Stage::unlogged(stopped));
        }
        let (number, shard) = (self.stages.fetch_add(1, Relaxed), self.shard());
        let is_alone =
            shard == Shard::WHOLE || self.ledger().is_some_and(|(ledger, _)| ledger.is_merge);
        let sharding = if is_alone { Sharding::Replicated } else { sharding };
        let mut logged = LoggedStage {
            log: self,
            number,
            sharding,
            estimate,
            results,
            before: Words::default(),
            tasks: Mutex::default(),
        };
        if let Some((ledger, search)) = self.ledger() {
            let (position, notes) = ledger.with_record(search, |record| {
                record.extent =
                    if sharding == Sharding::Replicated { record.extent } else { Extent::Partial };
                (record.position, record.notes(number))
            });
            logged.before = results.save();
            notes.iter().for_each(|words| results.restore(words));
            if number < position[0] {
                return true;
            }
            lock(&logged.tasks).next = position[1];
        }

        self.begin_work();
        logged.report_progress(None);
        let is_done = sharding == Sharding::ByStage && !shard.owns(number)
            || run(&Stage { stopped, logged: Some(&logged) });
        logged.write(if is_done { [number + 1, 0] } else { [number, logged.first_undone()] });
        is_done
    }

    /// Makes a note if one is due, on one thread at a time.
    pub(super) fn when_due(&self, note: impl FnOnce()) {
        if !self.is_active() {
            return;
        }
        let (now, mut due) = (self.clock.elapsed(), lock(&self.due));
        if now >= *due {
            *due = Duration::MAX;
            drop(due);
            note();
            let end = self.clock.elapsed();
            *lock(&self.due) = end + (20 * (end - now)).clamp(MIN_BETWEEN_NOTES, MAX_BETWEEN_NOTES);
        }
    }

    // A search that is not a list of tasks has no stages. It saves its own state in numbered notes,
    // with the next three methods.

    pub(super) fn load_note(&self, number: u64) -> Option<Words> {
        let (ledger, search) = self.ledger()?;
        ledger.with_record(search, |record| record.notes(number).pop())
    }

    pub(super) fn save_note(&self, number: u64, words: impl FnOnce() -> Words) {
        if let Some((ledger, search)) = self.ledger() {
            let words = words();
            ledger.with_record(search, |record| record.replace(number, Some(words)));
        }
    }

    pub(super) fn remove_note(&self, number: u64) {
        if let Some((ledger, search)) = self.ledger() {
            ledger.with_record(search, |record| record.replace(number, None));
        }
    }

    /// Discards the estimate of the time left, because work is counted in other units from here on.
    pub(super) fn forget_pace(&self) {
        if self.is_active() {
            self.clock.set_pace(None);
        }
    }

    /// Reports that new work is under way, with the amounts `[done, left]` if they are known.
    pub(super) fn report_work(&self, pace: Option<[f64; 2]>) {
        if self.is_active() {
            self.begin_work();
            self.clock.set_pace(pace);
        }
    }
}

/// A running stage of an active log.
struct LoggedStage<'a> {
    log: &'a TaskLog<'a>,
    number: u64,
    sharding: Sharding,
    estimate: Option<WorkEstimate>,
    results: &'a dyn SavedResults,
    /// The saved results from before the stage. A stage that adds nothing to them needs no note.
    before: Words,
    tasks: Mutex<TaskQueue>,
}

#[derive(Default)]
struct TaskQueue {
    /// Every task before this has been handed out, or belongs to another shard.
    next: u64,
    running: Vec<u64>,
}

impl LoggedStage<'_> {
    fn first_undone(&self) -> u64 {
        let tasks = lock(&self.tasks);
        tasks.running.iter().copied().fold(tasks.next, u64::min)
    }

    /// Writes the position and the results to the ledger. The caller reads `position` first, so the
    /// results include those of every task before it.
    fn write(&self, position: [u64; 2]) {
        if let Some((ledger, search)) = self.log.ledger() {
            let words = Some(self.results.save()).filter(|words| *words != self.before);
            ledger.with_record(search, |record| {
                record.position = position;
                record.replace(self.number, words);
            });
        }
    }

    /// Tells the clock that this `share` of the stage is done. With no share, it only clears the
    /// clock's estimate if this stage has none.
    fn report_progress(&self, share: Option<f64>) {
        match (self.estimate, share) {
            (None, _) => self.log.clock.set_pace(None),
            (Some(WorkEstimate { before, own, after }), Some(share)) => {
                self.log.clock.set_pace(Some([before + own * share, after + own * (1.0 - share)]))
            }
            (Some(_), None) => {}
        }
    }

    fn finish(&self, task: u64, count: usize) {
        if !self.results.was_interrupted() {
            lock(&self.tasks).running.retain(|&other| other != task);
        }
        self.log.when_due(|| {
            let first = self.first_undone();
            self.write([self.number, first]);
            self.report_progress(Some(first as f64 / count as f64));
        });
    }
}

/// Hands out the tasks of one stage.
pub(super) struct Stage<'a> {
    stopped: Stopped<'a>,
    logged: Option<&'a LoggedStage<'a>>,
}

impl<'a> Stage<'a> {
    /// A stage that runs every task and records nothing.
    pub(super) fn unlogged(stopped: Stopped<'a>) -> Self {
        Self { stopped, logged: None }
    }

    /// Runs `worker` over the tasks, on several threads if `is_parallel`. Returns false if it was
    /// stopped first.
    ///
    /// The list of tasks must not depend on the backend or the number of threads. A task counts as
    /// finished when its worker asks for the next, so the worker must have stored its results by
    /// then.
    pub(super) fn share<I: Iterator + Clone + Send>(
        &self,
        tasks: I,
        is_parallel: bool,
        worker: &(dyn Fn(&mut dyn Iterator<Item = I::Item>) + Sync),
    ) -> bool {
        let Some(logged) = self.logged else {
            return share_until(tasks, is_parallel, self.stopped, worker);
        };
        let count =
            if tasks.size_hint().0 == usize::MAX { usize::MAX } else { tasks.clone().count() };
        let (first, shard) = (logged.first_undone(), logged.log.shard());
        logged.report_progress(Some(first as f64 / count.max(1) as f64));
        let own = (first..)
            .zip(tasks.skip(first as usize))
            .filter(|(task, _)| {
                logged.sharding != Sharding::ByTask || shard.owns(logged.number + task)
            })
            .inspect(|&(task, _)| {
                let mut tasks = lock(&logged.tasks);
                tasks.next = task + 1;
                tasks.running.push(task);
            });
        share_until(own, is_parallel, self.stopped, |own| {
            let mut last = None;
            worker(&mut std::iter::from_fn(|| {
                last.take().inspect(|&task| logged.finish(task, count));
                let (task, work) = own.next()?;
                last = Some(task);
                Some(work)
            }))
        })
    }
}
