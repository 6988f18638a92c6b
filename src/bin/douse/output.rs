//! The standard streams, without the panics of `println!`.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;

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

/// Opens an input, where `-` is standard input, and gives its name for messages.
pub fn open(path: &Path) -> anyhow::Result<(File, String)> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let file = if is_stdin { raw(io::stdin()) } else { File::open(path) };
    Ok((file.with_context(|| name.clone())?, name))
}

/// A user's text, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// "1 press", "2 presses".
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Buffered standard output. A closed pipe ends the process quietly.
pub struct Output(BufWriter<File>);

impl Output {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self(BufWriter::with_capacity(1 << 16, raw(io::stdout())?)))
    }

    pub fn is_terminal(&self) -> bool {
        self.0.get_ref().is_terminal()
    }

    /// The same stream, dropping colours unless they are wanted.
    pub fn styled(&mut self) -> AutoStream<&mut (dyn Write + 'static)> {
        match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => AutoStream::never(self),
            _ => AutoStream::always_ansi(self),
        }
    }
}

fn explain(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
    io::Error::new(error.kind(), format!("cannot write the output: {error}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(explain)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(explain)
    }
}

/// The command's [`Spelling`](douse::Spelling): a flag, as it is typed in a shell.
pub fn as_flag(key: &str, value: Option<&str>) -> String {
    match value {
        None => format!("--{key}"),
        Some(value) if value.chars().all(|c| c.is_alphanumeric() || c == '-') => {
            format!("--{key} {value}")
        }
        Some(value) => format!("--{key} '{value}'"),
    }
}

/// An error after its contexts, with settings as flags.
pub fn describe(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        if let Some(own) = cause.downcast_ref::<douse::Error>() {
            // It states its own source.
            parts.push(own.spelled(as_flag));
            break;
        }
        parts.push(cause.to_string());
    }
    parts.join(": ")
}
