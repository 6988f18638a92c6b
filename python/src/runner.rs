//! Runs the library's work on other threads, with the GIL released, while the caller's thread
//! watches for Ctrl-C.
//!
//! Rayon's global pool is never used, since it does not survive a fork. Whatever might start threads
//! must therefore go through [`Runner::run`].

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use douse::Control;
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

/// How often Python gets to handle its signals.
const POLL: Duration = Duration::from_millis(20);

/// The threads and the time that a call may take.
#[pyclass(frozen, module = "_douse.native")]
pub struct Runner {
    /// The number of threads, or 0 for one on each core.
    threads: usize,
    time_limit: Option<Duration>,
    /// The time that preparing the puzzle took. The next run subtracts it from the limit, once.
    pub preparation_time: Mutex<Duration>,
}

/// The time limit and the cancellation flag of one run.
pub struct Job {
    pub control: Control,
    cancel: Arc<AtomicBool>,
}

impl Job {
    /// Once this is true, nobody will look at the result.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Relaxed)
    }
}

#[pymethods]
impl Runner {
    #[new]
    fn new(threads: usize, seconds: f64) -> Self {
        let time_limit = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0);
        Self { threads, time_limit, preparation_time: Mutex::default() }
    }
}

impl Runner {
    /// Like [`Self::run`], but if `is_quick`, does the work on the calling thread with no time limit,
    /// since waking another thread would take longer than the work.
    pub fn run_unless_quick<T: Send>(
        &self,
        is_quick: bool,
        py: Python,
        work: impl FnOnce(&Control) -> douse::Result<T> + Send,
    ) -> PyResult<T> {
        match is_quick {
            true => douse::on_threads(1, || work(&Control::new())).map_err(exception),
            false => self.run(py, |job| work(&job.control)),
        }
    }

    /// Runs `work` in the pool, and waits for it. If a signal handler raises an exception meanwhile,
    /// as for Ctrl-C, this cancels the work and returns the exception.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Job) -> douse::Result<T> + Send,
    ) -> PyResult<T> {
        let cancel = Arc::new(AtomicBool::new(false));
        let mut control = Control::new().cancel_on(Arc::clone(&cancel));
        if let Some(limit) = self.time_limit {
            let used = self
                .preparation_time
                .lock()
                .map_or(Duration::ZERO, |mut used| std::mem::take(&mut *used));
            control = control.time_limit(limit.saturating_sub(used));
        }
        let job = &Job { control, cancel };

        // Only the main thread handles signals. Other threads must not re-enter the interpreter while
        // they wait, since it may be shutting down.
        let gets_signals = is_main_thread(py)?;
        py.detach(|| {
            let (sender, receiver) = sync_channel(1);
            pool(self.threads)?.in_place_scope(|scope| {
                scope.spawn(move |_| {
                    // A panic drops the sender unused.
                    if let Ok(result) = catch_unwind(AssertUnwindSafe(|| work(job))) {
                        let _ = sender.send(result);
                    }
                });
                loop {
                    match receiver.recv_timeout(POLL) {
                        Ok(result) => return result.map_err(exception),
                        Err(RecvTimeoutError::Timeout) if gets_signals => {
                            Python::try_attach(|py| py.check_signals())
                                .transpose()
                                .inspect_err(|_| job.cancel.store(true, Relaxed))?;
                        }
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => {
                            return Err(PyRuntimeError::new_err("douse has met a bug of its own"));
                        }
                    }
                }
            })
        })
    }
}

fn is_main_thread(py: Python) -> PyResult<bool> {
    static THREADING: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let threading =
        THREADING.get_or_try_init(py, || py.import("threading").map(Bound::unbind))?.bind(py);
    threading
        .call_method0("main_thread")?
        .getattr("ident")?
        .eq(threading.call_method0("get_ident")?)
}

/// A thread pool, with the number of threads that was asked for and the id of the process that made it.
struct CachedPool {
    pool: Rc<ThreadPool>,
    threads: usize,
    process: u32,
}

impl Drop for CachedPool {
    fn drop(&mut self) {
        // In a forked child the pool's threads are gone, perhaps with locks held. Shutting it down
        // could deadlock, so it is leaked.
        if self.process != std::process::id() {
            std::mem::forget(Rc::clone(&self.pool));
        }
    }
}

/// The calling thread's own pool, so that one Python thread's search never holds up another's.
fn pool(threads: usize) -> PyResult<Rc<ThreadPool>> {
    thread_local!(static CACHED: RefCell<Option<CachedPool>> = const { RefCell::new(None) });
    let process = std::process::id();
    CACHED.with_borrow_mut(|cached| {
        if let Some(cached) = cached
            && (cached.threads, cached.process) == (threads, process)
        {
            return Ok(Rc::clone(&cached.pool));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
            PyOSError::new_err(format!("cannot start threads; try fewer `threads`: {error}"))
        })?;
        Ok(Rc::clone(&cached.insert(CachedPool { pool: Rc::new(pool), threads, process }).pool))
    })
}
