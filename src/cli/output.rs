//! Standard input, output and error for the command.
//!
//! `println!` panics when a pipe is closed, and takes a lock for each line. [`Output`] returns
//! errors instead, and buffers its writes. This file also has the helpers that word messages.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;

use super::signals::Signals;
use crate::replace_file;
use crate::text::{printable, write_json};

/// Prints a message on standard error. A failed write is ignored, as it cannot be reported.
macro_rules! say {
    ($($message:tt)+) => {{
        use std::io::Write as _;
        let _ = std::io::stderr().write_all(format!("douse: {}\n", format_args!($($message)+)).as_bytes());
    }};
}
pub(crate) use say;

/// Duplicates a standard stream as a plain file, to bypass std's buffer and lock.
#[cfg(not(windows))]
fn raw(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn raw(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Replaces a regular file atomically. A device or a pipe is written directly, and a read-only file
/// is an error, as with a plain write.
pub fn save(path: &Path, bytes: &[u8], signals: &Signals) -> anyhow::Result<()> {
    match File::options().write(true).open(path) {
        Ok(mut file) if !file.metadata()?.is_file() => return Ok(file.write_all(bytes)?),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    Ok(signals.shield(|| match replace_file(path, bytes) {
        // Atomic replacement needs a writable folder. Without one, overwrite the file in place.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => std::fs::write(path, bytes),
        replaced => replaced,
    })?)
}

/// Escapes the control characters in a path or a name, so that printing it cannot add a line or a
/// terminal escape sequence.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    printable(&name.as_ref().to_string_lossy())
}

/// A number with its noun in the right form: `1 press`, `2 presses`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A reader for a file. A Windows console is read through std, which converts its UTF-16 to UTF-8.
pub fn reader(file: &File) -> Box<dyn Read + '_> {
    if cfg!(windows) && file.is_terminal() { Box::new(io::stdin()) } else { Box::new(file) }
}

/// Opens an input, where `-` is standard input, and gives its name for messages.
pub fn open(path: &Path) -> anyhow::Result<(File, String)> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { shown(path) };
    let file = if is_stdin { raw(io::stdin()) } else { File::open(path) };
    Ok((file.with_context(|| name.clone())?, name))
}

/// Buffered standard output.
pub struct Output {
    stream: BufWriter<Box<dyn Write + Send>>,
    is_terminal: bool,
    is_coloured: bool,
    /// Whether output is discarded once the pipe is closed. Otherwise that is an error.
    outlives_reader: bool,
}

impl Output {
    pub fn new() -> anyhow::Result<Self> {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        let is_coloured = AutoStream::choice(&stdout) != ColorChoice::Never;
        // A Windows console needs std for its UTF-16, and anstream for its colours.
        let stream: Box<dyn Write + Send> =
            if is_terminal { Box::new(AutoStream::auto(stdout)) } else { Box::new(raw(stdout)?) };
        Ok(Self {
            stream: BufWriter::with_capacity(1 << 16, stream),
            is_terminal,
            is_coloured,
            outlives_reader: false,
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn is_coloured(&self) -> bool {
        self.is_coloured
    }

    /// From now on, discards the output if its reader closes the pipe. A check uses this, because
    /// it must run to its end for its exit status to be right.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    /// Writes a value as a line of JSON.
    pub fn write_json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        write_json(value, &mut *self)?;
        self.write_all(b"\n")
    }

    /// Ignores a closed pipe if that was asked for, and adds context to any other error.
    fn handle_write_error(&mut self, error: io::Error) -> io::Result<()> {
        if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe {
            *self.stream.get_mut() = Box::new(io::sink());
            return Ok(());
        }
        Err(io::Error::new(error.kind(), format!("cannot write the output: {error}")))
    }

    /// Flushes the buffer. A closed pipe is no error here.
    pub fn finish(mut self) -> io::Result<()> {
        self.outlive_reader();
        self.flush()
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes).or_else(|error| self.handle_write_error(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().or_else(|error| self.handle_write_error(error))
    }
}

/// Whether an error says only that the reader of the output has gone.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The command's [`Spelling`](crate::Spelling): writes a setting as a flag, quoted for a shell.
pub fn as_flag(key: &str, value: Option<&str>) -> String {
    match value {
        None => format!("--{key}"),
        Some(value) if value.chars().all(|c| c.is_alphanumeric() || "-.".contains(c)) => {
            format!("--{key} {value}")
        }
        Some(value) => format!("--{key} '{value}'"),
    }
}

/// Formats an error as `context: context: cause`, and spells the settings in it as flags.
pub fn describe(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        if let Some(own) = cause.downcast_ref::<crate::Error>() {
            // A library error already includes its source in its message.
            parts.push(own.spelled(as_flag));
            break;
        }
        parts.push(cause.to_string());
    }
    parts.join(": ")
}
