//! Ctrl-C, and the progress line of a long search.

use std::io::{IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use anyhow::Result;
use douse::Control;
use signal_hook::flag;

/// Signals that end the process at once, except during [`Self::shield`], where the first only
/// raises a flag.
pub struct Signals {
    raised: Arc<AtomicBool>,
    fatal: Arc<AtomicBool>,
    /// A progress line is on the screen.
    shown: Arc<AtomicBool>,
}

impl Signals {
    pub fn new(signals: &[i32]) -> Result<Self> {
        let [raised, fatal, shown] =
            [false, true, false].map(|value| Arc::new(AtomicBool::new(value)));
        for &signal in signals {
            flag::register_conditional_default(signal, Arc::clone(&fatal))?;
            flag::register(signal, Arc::clone(&raised))?;
            flag::register(signal, Arc::clone(&fatal))?;
        }
        Ok(Self { raised, fatal, shown })
    }

    pub fn ctrl_c() -> Result<Self> {
        Self::new(&[signal_hook::consts::SIGINT])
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
        control.on_progress(move |douse::Progress { best, lower_bound, elapsed, .. }| {
            if elapsed >= QUIET_FOR {
                shown.store(true, SeqCst);
                let seconds = elapsed.as_secs();
                let line = format!("\r\x1b[Ksearching, {seconds} s: best {best}, at least {lower_bound} (Ctrl-C stops)");
                let _ = std::io::stderr().write_all(line.as_bytes());
            }
        })
    }
}
