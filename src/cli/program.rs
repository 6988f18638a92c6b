//! Runs a user's program as a child process, and compares its output with the expected one.
//!
//! The program may misbehave, so its time and output are capped, and its descendants are killed
//! when it ends. No shell is involved. Each of its three streams has a thread, so that a full pipe
//! cannot cause a deadlock.

use std::fmt;
use std::io::{Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread::Builder;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::output::shown;
use super::reaper::Reaper;
use super::signals::{Interrupted, Signals};
use crate::text::printable;

/// A program may print this many bytes, plus four times the size of its input.
const MAX_OUTPUT: usize = 1 << 20;
/// Keep this many bytes of a program's standard error.
const MAX_ERRORS: usize = 2000;

/// A report shows at most this many lines of any one text.
pub const MAX_SHOWN_LINES: usize = 40;

/// How a run went wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Wrong,
    /// A library went outside its buffers, or wrote to its input. The text says where.
    Misuse(String),
    Crash(ExitStatus),
    TimeOut(Duration),
    OutputLimit,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong => write!(f, "wrong answer"),
            Self::Misuse(how) => f.write_str(how),
            Self::Crash(status) => write!(f, "crash ({status})"),
            Self::TimeOut(limit) => write!(f, "time-out: the time limit of {limit:?} ran out"),
            Self::OutputLimit => write!(f, "too much output"),
        }
    }
}

/// The result of running a program once.
pub struct Run {
    pub fault: Option<Fault>,
    pub output: String,
    pub errors: String,
    pub elapsed: Duration,
}

impl Run {
    /// Compares the output with `expected`, and records a wrong answer if they differ. An earlier
    /// fault takes precedence.
    pub fn against(mut self, expected: &str) -> Self {
        let is_wrong = || self.output != expected && self.first_difference(expected).is_some();
        if self.fault.is_none() && is_wrong() {
            self.fault = Some(Fault::Wrong);
        }
        self
    }

    /// Finds the first line that differs. Returns its index, and the line as expected and as
    /// printed. A missing line is empty.
    pub fn first_difference<'a>(&'a self, expected: &'a str) -> Option<(usize, [&'a str; 2])> {
        // Like an online judge, ignore spacing and blank lines.
        let lines =
            |text: &'a str| text.lines().map(str::trim_ascii).filter(|line| !line.is_empty());
        let (mut expected, mut actual) = (lines(expected), lines(&self.output));
        let pair = || Some([expected.next(), actual.next()]).filter(|pair| *pair != [None; 2]);
        std::iter::from_fn(pair)
            .map(|pair| pair.map(Option::unwrap_or_default))
            .enumerate()
            .find(|(_, [a, b])| a != b && a.split_ascii_whitespace().ne(b.split_ascii_whitespace()))
    }
}

/// A program's input. It can be large, so it is shared with the thread that writes it.
pub type SharedBytes = Arc<Vec<u8>>;

/// Runs one program at a time.
pub struct Runner {
    /// The time limit for one run. Zero means no limit.
    limit: Duration,
    pub signals: Signals,
    reaper: Reaper,
}

impl Runner {
    pub fn new(limit: Duration) -> Result<Self> {
        Ok(Self { limit, signals: Signals::watch()?, reaper: Reaper::new()? })
    }

    /// Runs a program on one input, with `more_time` beyond the limit. At a signal, this kills it and fails.
    pub fn run(&self, command: Command, input: SharedBytes, more_time: Duration) -> Result<Run> {
        let run = self.signals.shield(|| self.supervise(command, input, more_time));
        if self.signals.raised() {
            return Err(Interrupted.into());
        }
        run
    }

    fn supervise(
        &self,
        mut command: Command,
        input: SharedBytes,
        more_time: Duration,
    ) -> Result<Run> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let start = Instant::now();
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run `{}`", shown(command.get_program())))?;

        let over_limit = Arc::new(AtomicBool::new(false));
        let output = collect(
            child.stdout.take(),
            MAX_OUTPUT + 4 * input.len(),
            Some(Arc::clone(&over_limit)),
        );
        let errors = collect(child.stderr.take(), MAX_ERRORS, None);
        // A program may stop reading early, so a failed write is not a fault.
        let stdin = child.stdin.take();
        let writer = Builder::new().spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
        let (Ok(output), Ok(errors), Ok(_)) = (output, errors, writer) else {
            self.reaper.kill(child);
            anyhow::bail!("cannot start the three threads that feed a program and read from it");
        };

        let ending = loop {
            let elapsed = start.elapsed();
            match child.try_wait() {
                Ok(None)
                    if !self.limit.is_zero() && elapsed > self.limit.saturating_add(more_time) =>
                {
                    break Ok(Some(Fault::TimeOut(self.limit)));
                }
                Ok(None) if over_limit.load(Relaxed) || self.signals.raised() => break Ok(None),
                Ok(None) => std::thread::sleep((elapsed / 32).min(Duration::from_millis(5))),
                Ok(Some(status)) => break Ok((!status.success()).then_some(Fault::Crash(status))),
                Err(error) => break Err(error),
            }
        };
        let elapsed = start.elapsed();
        self.reaper.kill(child);
        let text = |stream: mpsc::Receiver<Vec<u8>>| {
            let bytes = stream.recv_timeout(Duration::from_secs(2)).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let (output, errors) = (text(output), text(errors));
        Ok(Run {
            fault: if over_limit.load(Relaxed) { Some(Fault::OutputLimit) } else { ending? },
            output,
            errors,
            elapsed,
        })
    }
}

/// Reads a stream to its end on another thread, and sends back its first `most` bytes. Sets
/// `over_limit` if the stream has that many.
fn collect(
    stream: Option<impl Read + Send + 'static>,
    most: usize,
    over_limit: Option<Arc<AtomicBool>>,
) -> std::io::Result<mpsc::Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    Builder::new().spawn(move || {
        let (mut stream, mut bytes) = (stream?, Vec::new());
        stream.by_ref().take(most as u64).read_to_end(&mut bytes).ok()?;
        over_limit.inspect(|over_limit| over_limit.store(bytes.len() == most, Relaxed));
        std::io::copy(&mut stream, &mut std::io::sink()).ok()?;
        sender.send(bytes).ok()
    })?;
    Ok(receiver)
}

/// The first lines of a program's output, shortened and escaped for a report.
pub fn clipped(text: &str) -> String {
    let lines = text
        .trim_end()
        .lines()
        .take(MAX_SHOWN_LINES)
        .map(|line| printable(&line.chars().take(200).collect::<String>()));
    match lines.collect::<Vec<_>>().join("\n") {
        shown if shown.is_empty() => "(nothing)".into(),
        shown if text.trim_end().lines().nth(MAX_SHOWN_LINES).is_some() => shown + "\n…",
        shown => shown,
    }
}
