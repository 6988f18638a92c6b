//! Ctrl-C and other requests to stop, and the progress line of a long search.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use signal_hook::{consts, flag};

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
    /// A progress line is on the screen.
    shown: Arc<AtomicBool>,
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
        let [raised, fatal, shown] =
            [false, true, false].map(|value| Arc::new(AtomicBool::new(value)));
        for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, Arc::clone(&fatal))?;
            flag::register(signal, Arc::clone(&raised))?;
            flag::register(signal, Arc::clone(&fatal))?;
        }
        Ok(Self { raised, fatal, shown })
    }

    pub fn raised(&self) -> bool {
        self.raised.load(SeqCst)
    }

    /// Runs work that notices a signal by itself. The caller must then check [`Self::raised`].
    pub fn shield<T>(&self, work: impl FnOnce() -> T) -> T {
        self.fatal.store(false, SeqCst);
        let result = work();
        self.fatal.store(true, SeqCst);
        if self.shown.swap(false, SeqCst) {
            overwrite_line("");
            let _ = std::io::stderr().write_all(b"\r");
        }
        result
    }

    /// Makes searches stop at a signal, and show their progress on a terminal.
    pub fn attach(&self, control: Control) -> Control {
        const QUIET_FOR: Duration = Duration::from_millis(500);
        let (control, shown) =
            (control.cancel_on(Arc::clone(&self.raised)), Arc::clone(&self.shown));
        if !std::io::stderr().is_terminal() {
            return control;
        }
        control.on_progress(move |crate::Progress { best, lower_bound, elapsed, .. }| {
            if elapsed >= QUIET_FOR {
                shown.store(true, SeqCst);
                let seconds = elapsed.as_secs();
                overwrite_line(&format!(
                    "searching, {seconds} s: best {best}, at least {lower_bound} (Ctrl-C stops)"
                ));
            }
        })
    }
}

/// Rewrites the last line of standard error. It pads with spaces, which every console understands.
fn overwrite_line(text: &str) {
    let _ = std::io::stderr().write_all(format!("\r{text:<72}").as_bytes());
}
