//! Handles Ctrl-C and other signals that ask the process to stop.
//!
//! Usually a signal ends the process at once. While a search or a child process runs, the first
//! signal only sets a flag, so that the search can print its best answer and the child can be
//! killed. A second signal ends the process.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use signal_hook::{consts, flag};

use super::progress;
use crate::Control;

#[cfg(unix)]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM, consts::SIGQUIT, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM];

/// Whether the process inherited this signal as ignored, as under `nohup`. It then stays ignored.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe function tells a signal's disposition")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: i32) -> bool {
    false
}

/// The error for a signal that arrives when there is no partial answer to print.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// The state of the signal handlers. A signal ends the process at once, except for the first one
/// during [`Self::shield`].
#[derive(Clone)]
pub struct Signals {
    /// Whether a signal has arrived during this run.
    raised: Arc<AtomicBool>,
    /// Whether the next signal ends the process.
    fatal: Arc<AtomicBool>,
}

impl Signals {
    /// Starts watching for signals. Handlers cannot be removed, so they are installed once for the
    /// process, and later calls only clear the flag.
    pub fn watch() -> Result<Self> {
        static INSTALLED: Mutex<Option<Signals>> = Mutex::new(None);
        let mut installed = INSTALLED.lock().unwrap_or_else(PoisonError::into_inner);
        let signals = installed.clone().map_or_else(Self::install, Ok)?;
        signals.raised.store(false, SeqCst);
        Ok(installed.insert(signals).clone())
    }

    fn install() -> Result<Self> {
        let [raised, fatal] = [false, true].map(|value| Arc::new(AtomicBool::new(value)));
        for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, Arc::clone(&fatal))?;
            flag::register(signal, Arc::clone(&raised))?;
            flag::register(signal, Arc::clone(&fatal))?;
        }
        // With SIGXFSZ handled, a write past the file size limit returns an error instead of
        // killing the process, so a temporary file can be removed.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(Self { raised, fatal })
    }

    pub fn raised(&self) -> bool {
        self.raised.load(SeqCst)
    }

    /// Runs work that polls for a signal, so the first signal does not end the process. The caller
    /// must check [`Self::raised`] afterwards.
    pub fn shield<T>(&self, work: impl FnOnce() -> T) -> T {
        self.fatal.store(false, SeqCst);
        let result = work();
        self.fatal.store(true, SeqCst);
        result
    }

    /// [`Self::shield`] for a search, with its progress on a terminal.
    pub fn searching<T>(&self, search: impl FnOnce() -> T) -> T {
        self.shield(|| progress::during(search))
    }

    /// Makes searches under this control stop at a signal, and report their progress.
    pub fn attach(&self, control: Control) -> Control {
        progress::attach(control.cancel_on(Arc::clone(&self.raised)))
    }
}
