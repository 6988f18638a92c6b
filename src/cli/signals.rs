//! Ctrl-C and other requests to stop.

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

/// Whether whoever started the process meant it to outlast a signal, as `nohup` does.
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

/// The error with which a signal ends a run that has no search to report on.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Signals that end the process at once, except during [`Self::shield`], where the first only
/// raises a flag.
#[derive(Clone)]
pub struct Signals {
    raised: Arc<AtomicBool>,
    fatal: Arc<AtomicBool>,
}

impl Signals {
    /// Starts a run. Handlers cannot be taken back, so there is one set for the process.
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
        // Past a limit on file size, a write then fails and is cleaned up.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(Self { raised, fatal })
    }

    pub fn raised(&self) -> bool {
        self.raised.load(SeqCst)
    }

    /// Runs work that notices a signal by itself. The caller must then check [`Self::raised`].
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

    /// Makes searches stop at a signal, and tell their progress.
    pub fn attach(&self, control: Control) -> Control {
        progress::attach(control.cancel_on(Arc::clone(&self.raised)))
    }
}
