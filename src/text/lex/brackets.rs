//! Parses lists in brackets, as JSON, Python, NumPy, MATLAB and Mathematica write them.
//!
//! The tree is never built. A [`List`] finds its items when asked, so a huge one takes no memory.

use super::markup::is_comment;
use super::tokens::{is_separator, is_space, line_breaks};
use crate::model::{excerpt, fail};
use crate::{Error, ErrorKind, Result};

/// The deepest that brackets may nest.
pub(crate) const MAX_DEPTH: usize = 8;
pub(crate) const OPENERS: [char; 3] = ['[', '{', '('];

pub(crate) fn too_deep() -> Error {
    Error::new(ErrorKind::TooLarge, format!("brackets nest deeper than the limit of {MAX_DEPTH}"))
}

pub(crate) fn never_closed() -> Error {
    Error::invalid("a bracket or a quote opened here is never closed")
}

/// The bracket that closes `open`, if that is an opening bracket.
pub(crate) fn closer(open: u8) -> Option<u8> {
    [*b"[]", *b"{}", *b"()"].into_iter().find(|pair| pair[0] == open).map(|pair| pair[1])
}

/// Where a line's list starts, after any `board =` or `np.array(`.
pub(crate) fn start(line: &str) -> Option<usize> {
    let at = memchr::memchr3(b'[', b'{', b'(', line.as_bytes())?;
    if is_comment(&line[..at]) {
        return None;
    }
    let prefix = line[..at].trim_matches(is_space);
    let list = line[at + 1..].trim_start();
    if line[at..].starts_with('(') && prefix.ends_with(char::is_alphabetic) {
        return list.starts_with('[').then_some(line.len() - list.len());
    }
    (prefix.is_empty() || prefix.ends_with('=')).then_some(at)
}

/// Whether this is what follows the list in `array([…], dtype=uint8)`.
pub(crate) fn is_tail(text: &str) -> bool {
    text.starts_with("dtype") && !text.contains(['[', '/'])
        || text.trim_end_matches(is_separator) == ")"
}

/// Skips the spaces, commas and semicolons between one list and the next.
pub(crate) fn skip_gap(text: &str) -> &str {
    text.trim_start_matches(|c| is_space(c) || c == ',' || c == ';')
}

/// A stack of open brackets, which is fed text piece by piece. Brackets in a string are ignored.
#[derive(Default)]
pub(crate) struct Nesting {
    closers: [u8; MAX_DEPTH],
    depth: usize,
    quoted: bool,
    escaped: bool,
}

impl Nesting {
    /// Scans `text`. If the outermost bracket closes in it, returns the number of bytes up to and
    /// including that bracket.
    pub(crate) fn feed(&mut self, text: &str) -> Result<Option<usize>> {
        for (index, byte) in text.bytes().enumerate() {
            if self.quoted {
                self.quoted = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else if byte == b'"' {
                self.quoted = true;
            } else if let Some(closer) = closer(byte) {
                *self.closers.get_mut(self.depth).ok_or_else(too_deep)? = closer;
                self.depth += 1;
            } else if matches!(byte, b']' | b'}' | b')') {
                if self.closers[..self.depth].last() != Some(&byte) {
                    fail!(Invalid, "`{}` does not match the bracket before it", char::from(byte));
                }
                self.depth -= 1;
                if self.depth == 0 {
                    return Ok(Some(index + 1));
                }
            }
        }
        Ok(None)
    }
}

/// Balanced text in brackets.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    /// The text, including the brackets.
    pub(crate) text: &'a str,
    /// The line on which it opens.
    pub(crate) line: u64,
}

impl<'a> List<'a> {
    pub(crate) fn inside(self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }

    /// Whether it is a JSON object.
    pub(crate) fn is_object(self) -> bool {
        let body = self.inside().trim_start();
        self.text.starts_with('{')
            && (body.is_empty() || body.starts_with(['"', '\'']) && body.contains(':'))
    }

    /// Whether its items are lists.
    pub(crate) fn is_nested(self) -> bool {
        skip_gap(self.inside()).starts_with(OPENERS)
    }

    pub(crate) fn items(self) -> Lists<'a> {
        Lists::new(self.inside(), self.line)
    }

    /// The text between the brackets. Fails if that contains another list.
    pub(crate) fn flat(self) -> Result<&'a str> {
        if self.inside().contains(OPENERS) {
            fail!(Invalid, "a list mixes values with lists; give a list of rows, each a flat list");
        }
        Ok(self.inside())
    }
}

/// An iterator over consecutive lists, as in `[1, 0], [0, 1]`.
#[derive(Clone)]
pub(crate) struct Lists<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> Lists<'a> {
    pub(crate) fn new(text: &'a str, line: u64) -> Self {
        Self { rest: text, line }
    }
}

impl<'a> Iterator for Lists<'a> {
    type Item = Result<List<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let whole = std::mem::take(&mut self.rest);
        let rest = skip_gap(whole);
        let line = self.line + line_breaks(&whole[..whole.len() - rest.len()]);
        let len = if rest.starts_with(OPENERS) {
            Nesting::default().feed(rest).and_then(|len| len.ok_or_else(never_closed))
        } else if rest.is_empty() || is_tail(rest) {
            return None;
        } else {
            let found = excerpt(rest.lines().next()?);
            Err(Error::invalid(format!("expected a list in brackets, but found `{found}`")))
        };
        Some(len.map_err(|error| error.at(line, "")).map(|len| {
            let text = &rest[..len];
            *self = Self::new(&rest[len..], line + line_breaks(text));
            List { text, line }
        }))
    }
}
