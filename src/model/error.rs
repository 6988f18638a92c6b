//! The crate's one error type, and helpers for making errors.
//!
//! A message marks each setting that it names, as in `⟨mod⟩`, so that every front end can spell it
//! in its own way: see [`super::message`].

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{fmt, io};

use super::message::{Message, Spelling, default_spelling, excerpt};

/// A result whose error is douse's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A puzzle, a board or a text is malformed or contradicts itself.
    Invalid,
    /// The job is past one of the documented limits.
    TooLarge,
    /// The engine cannot take this puzzle, or the CPU lacks the backend.
    Unsupported,
    /// The boards asked for provably do not exist.
    Impossible,
    /// The time limit or a cancellation came before there was any result.
    Stopped,
    /// Reading or writing failed.
    Io,
    /// douse caught itself in a contradiction, and gives no answer. This is a bug in douse.
    Internal,
}

/// What went wrong and, for text, where.
///
/// It displays settings by their keys. A front end can have them [spelled](Self::spelled) its way.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: Message,
    line: Option<u64>,
    excerpt: String,
    source: Option<io::Error>,
}

/// Returns early with an [`Error`] of the named kind and a formatted message.
macro_rules! fail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)))
    };
}
pub(crate) use fail;

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: Message(message.into()),
            line: None,
            excerpt: String::new(),
            source: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn internal(fault: impl fmt::Display) -> Self {
        let message =
            format!("internal error: {fault}; please report it, with this puzzle and board");
        Self::new(ErrorKind::Internal, message)
    }

    /// Attaches a line number and that line's text, unless the error already has them.
    pub(crate) fn at(mut self, line: u64, text: &str) -> Self {
        if self.0.line.is_none() {
            self.0.line = Some(line);
            self.0.excerpt = excerpt(text);
        }
        self
    }

    /// Appends advice on how to fix the error.
    pub(crate) fn advising(mut self, advice: &str) -> Self {
        self.0.message.0.extend(["; ", advice]);
        self
    }

    /// Names the setting whose value was at fault.
    pub(crate) fn about(self, key: &str) -> Self {
        self.within(&format!("⟨{key}⟩"))
    }

    /// Prefixes the message with the name of the value that was at fault. Any line number counts
    /// within that value and not within the input, so it moves into the message.
    pub(crate) fn within(mut self, value: &str) -> Self {
        let line = self.0.line.take().filter(|&line| line > 1);
        let place = line.map_or(String::new(), |line| format!(", line {line}"));
        self.0.message = Message(format!("{value}{place}: {}", self.0.message.0));
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input at fault, from 1, if the error came from text.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The key of the setting at fault, or else of the first that could put it right, such as
    /// `"mod"`.
    pub fn setting(&self) -> Option<&str> {
        self.0.message.setting()
    }

    /// The whole error, with each setting spelled as a front end has it.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let mut text = self.0.message.spelled(spelling);
        if let Some(line) = self.0.line {
            text = format!("line {line}: {text}");
        }
        if !self.0.excerpt.is_empty() {
            text = format!("{text}\n    {}", self.0.excerpt);
        }
        text
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(default_spelling))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_ref()?)
    }
}

// `io::Error` is not unwind safe, because it can box any type. Here it is only ever read.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, source.to_string());
        error.0.source = Some(source);
        error
    }
}

/// Looks `name` up among `choices`, or lists them in an error.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    if let Some(&(_, value)) =
        choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(name.trim()))
    {
        return Ok(value);
    }
    let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
    fail!(Invalid, "unknown {what} `{}`; choose from {}", excerpt(name), names.join(", "))
}

/// Implements `FromStr` and `Display` for an enum whose `NAMES` list its variants in order. `$what` is
/// what an error calls it.
macro_rules! impl_names {
    ($type:ty, $what:literal) => {
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                $crate::model::choose($what, name, &Self::NAMES)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(Self::NAMES[*self as usize].0)
            }
        }
    };
}
pub(crate) use impl_names;
