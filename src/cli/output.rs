//! The standard streams, without the panics of `println!`.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;

use crate::text::{printable, write_json};

/// Prints a message on standard error. If that fails, there is nobody left to tell.
macro_rules! say {
    ($($message:tt)+) => {{
        use std::io::Write as _;
        let _ = std::io::stderr().write_all(format!("douse: {}\n", format_args!($($message)+)).as_bytes());
    }};
}
pub(crate) use say;

/// A standard stream as a plain file, free of std's buffer and lock.
#[cfg(not(windows))]
fn raw(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn raw(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// A path or a name from the command line, as text that cannot forge a line or an escape.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    printable(&name.as_ref().to_string_lossy())
}

/// A number and its noun.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A file to read. A Windows console is read through std, which turns its UTF-16 into UTF-8.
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
    /// Whether a closed pipe is no reason to stop.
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

    /// From now on, drops what nobody reads. A check must reach its verdict, which its exit status
    /// tells.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    /// Writes a value as a line of JSON.
    pub fn write_json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        write_json(value, &mut *self)?;
        self.write_all(b"\n")
    }

    /// What a failed write comes to.
    fn excuse(&mut self, error: io::Error) -> io::Result<()> {
        if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe {
            *self.stream.get_mut() = Box::new(io::sink());
            return Ok(());
        }
        Err(io::Error::new(error.kind(), format!("cannot write the output: {error}")))
    }

    /// Writes what is left, if anybody is still reading.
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
        self.stream.write_all(bytes).or_else(|error| self.excuse(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().or_else(|error| self.excuse(error))
    }
}

/// Whether an error says only that the reader of the output has gone.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The command's [`Spelling`](crate::Spelling): a flag, as it is typed in a shell.
pub fn as_flag(key: &str, value: Option<&str>) -> String {
    match value {
        None => format!("--{key}"),
        Some(value) if value.chars().all(|c| c.is_alphanumeric() || "-.".contains(c)) => {
            format!("--{key} {value}")
        }
        Some(value) => format!("--{key} '{value}'"),
    }
}

/// An error after its contexts, with settings as flags.
pub fn describe(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        if let Some(own) = cause.downcast_ref::<crate::Error>() {
            // It states its own source.
            parts.push(own.spelled(as_flag));
            break;
        }
        parts.push(cause.to_string());
    }
    parts.join(": ")
}
