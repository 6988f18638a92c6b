//! Ctrl-C, and the progress line of a long search.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use signal_hook::{consts, flag};

use crate::Control;
use crate::parallel::lock;

#[cfg(unix)]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM, consts::SIGQUIT, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[consts::SIGINT, consts::SIGTERM];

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
        let mut installed = lock(&INSTALLED);
        let signals = installed.clone().map_or_else(Self::install, Ok)?;
        signals.raised.store(false, SeqCst);
        Ok(installed.insert(signals).clone())
    }

    fn install() -> Result<Self> {
        let [raised, fatal, shown] =
            [false, true, false].map(|value| Arc::new(AtomicBool::new(value)));
        for &signal in SIGNALS {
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
            let _ = std::io::stderr().write_all(b"\r\x1b[K");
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
                let line = format!("\r\x1b[Ksearching, {seconds} s: best {best}, at least {lower_bound} (Ctrl-C stops)");
                let _ = std::io::stderr().write_all(line.as_bytes());
            }
        })
    }
}
