//! The progress line that standard error shows during a long job, if it is a terminal.
//!
//! Searches store their progress in a global, and a background thread redraws the line from it.

use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use crate::{Control, Estimate, Progress};

/// A job that is shorter than this shows no line.
const SHOW_AFTER: Duration = Duration::from_millis(500);
const REDRAW_EVERY: Duration = Duration::from_millis(200);
/// A longer line would wrap, and could not be rewritten.
const WIDTH: usize = 79;

static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stderr().is_terminal());
static LINE: Mutex<Line> = Mutex::new(Line { since: None, progress: None, is_shown: false });

struct Line {
    /// When the job began, if there is one.
    since: Option<Instant>,
    /// `None` until its search has begun.
    progress: Option<Progress>,
    is_shown: bool,
}

fn line() -> MutexGuard<'static, Line> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Rewrites the last line of standard error. It pads with spaces, which every console understands.
fn overwrite(text: &str, end: &str) {
    let _ = std::io::stderr().write_all(format!("\r{text:<WIDTH$.WIDTH$}{end}").as_bytes());
}

/// Formats a duration as a whole number of the largest unit that fits twice.
fn roughly(time: Duration) -> String {
    let units = [(365.0 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let seconds = time.as_secs_f64();
    let (length, unit) =
        units.into_iter().find(|unit| seconds >= 2.0 * unit.0).unwrap_or((1.0, "s"));
    format!("{:.0} {unit}", seconds / length)
}

fn text(elapsed: Duration, progress: Option<Progress>) -> String {
    let elapsed = roughly(elapsed);
    let Some(Progress { best, lower_bound, left, estimate, .. }) = progress else {
        return format!("preparing, {elapsed}");
    };
    let remaining = match estimate {
        None => "time left unknown".into(),
        Some(Estimate { share, left, is_last_step, .. }) => {
            let (percent, left) = ((1000.0 * share).floor() / 10.0, roughly(left));
            match is_last_step {
                true => format!("{percent}% done, about {left} left"),
                false => format!("{percent}% of a step, over {left} left"),
            }
        }
    };
    if let Some(left) = left {
        return format!("searching, {elapsed}: best leaves {left} wrong; {remaining}");
    }
    format!("searching, {elapsed}: best {best}, at least {lower_bound}; {remaining}")
}

/// Runs a job, and shows the line while it takes long.
pub fn during<T>(job: impl FnOnce() -> T) -> T {
    static TIMER: Once = Once::new();
    if !*IS_TERMINAL {
        return job();
    }
    // Preparing a solver makes no progress callbacks, so a timer thread draws the line. If the
    // thread cannot start, no line is shown.
    TIMER.call_once(|| {
        let _ = std::thread::Builder::new().spawn(|| {
            loop {
                std::thread::sleep(REDRAW_EVERY);
                let mut line = line();
                if let Some(elapsed) =
                    line.since.map(|since| since.elapsed()).filter(|&elapsed| elapsed >= SHOW_AFTER)
                {
                    overwrite(&text(elapsed, line.progress), "");
                    line.is_shown = true;
                }
            }
        });
    });
    line().since = Some(Instant::now());
    let result = job();
    let mut line = line();
    if line.is_shown {
        overwrite("", "\r");
    }
    *line = Line { since: None, progress: None, is_shown: false };
    result
}

/// Makes searches under this control report their progress to the line.
pub fn attach(control: Control) -> Control {
    if *IS_TERMINAL {
        control.on_progress(|progress| line().progress = Some(progress))
    } else {
        control
    }
}
