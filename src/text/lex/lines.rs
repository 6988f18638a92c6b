//! A buffered line reader that takes LF, CRLF and CR, in bounded memory.
//!
//! Unlike `BufReader`, it can show the raw bytes of the record just read, from which a template is
//! built, and its unread bytes, against which templates are matched.

use std::borrow::Cow;
use std::io::{self, Read};

use super::decode::{Decoded, decode};
use crate::{Error, ErrorKind, Result};

/// The number of zeros kept after the unread bytes, so that a vector can be loaded past their end.
/// No piece of a template matches a zero.
pub(crate) const END_PADDING: usize = 128;
/// The most bytes of a line, or of a list or JSON object that spans lines.
pub(crate) const MAX_LINE: usize = 256 << 20;
/// The most bytes of a board that are kept for [`Lines::since_mark`].
const MAX_MARKED: usize = 128 << 10;
/// Reads start small, for a single board, and grow to what the second-level cache holds.
const FIRST_READ: usize = 4 << 10;
const FULL_READ: usize = 128 << 10;

/// A source of text in any encoding that boards can have, split into lines of up to 256 MiB.
pub struct Lines<R> {
    decoded: Decoded<R>,
    /// The number of bytes that the decoder has produced.
    delivered: u64,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is unread, and [`END_PADDING`] zeros follow it.
    start: usize,
    end: usize,
    /// The start of the current record. [`Self::refill`] keeps the bytes from here on.
    mark: Option<usize>,
    /// Where the last line that was read starts, for as long as it is in the buffer.
    last_line: Option<usize>,
    /// The last line ended in CR, and its LF may still come.
    after_cr: bool,
    exhausted: bool,
    /// The number of the last line read.
    pub(crate) number: u64,
}

/// The error for a line, a list or a file that has more than [`MAX_LINE`] bytes.
pub(crate) fn too_long(what: &str) -> Error {
    let message = format!("the {what} is longer than the limit of {} MiB", MAX_LINE >> 20);
    Error::new(ErrorKind::TooLarge, message)
}

/// `from_utf8_lossy`, which is several times slower on valid text than `from_utf8`.
fn push_text(text: &mut String, bytes: &[u8]) {
    *text += &std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
}

impl<R: Read> Lines<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self {
            decoded: decode(source),
            delivered: 0,
            buffer: vec![0; END_PADDING],
            start: 0,
            end: 0,
            mark: None,
            last_line: None,
            after_cr: false,
            exhausted: false,
            number: 0,
        }
    }

    /// The number of the last line read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Makes one read from the source, after compacting the buffer and perhaps growing it. Returns
    /// false at the end of the input.
    pub(crate) fn refill(&mut self) -> Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        self.last_line = None;
        self.mark = self.mark.filter(|mark| self.start - mark <= MAX_MARKED);
        let keep = self.mark.unwrap_or(self.start);
        let room = self.buffer.len() - END_PADDING;
        let busy = self.end == room;
        if keep > 0 {
            self.buffer.copy_within(keep..self.end, 0);
            self.start -= keep;
            self.end -= keep;
            self.mark = self.mark.map(|_| 0);
        }
        if busy && room < FULL_READ.max(2 * self.end) {
            self.buffer
                .resize((2 * room).clamp(FIRST_READ, MAX_LINE + 2 * FULL_READ) + END_PADDING, 0);
        }
        let count = self.read();
        self.end += count.as_ref().unwrap_or(&0);
        self.buffer[self.end..][..END_PADDING].fill(0);
        let count = count?;
        self.delivered += count as u64;
        self.exhausted = count == 0;
        Ok(count > 0)
    }

    fn read(&mut self) -> io::Result<usize> {
        let room = self.buffer.len() - END_PADDING;
        loop {
            match self.decoded.read(&mut self.buffer[self.end..room]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }

    /// Reads the next line into `line`, without its ending. Returns false at the end of the input.
    /// Never waits for a byte past the line.
    pub fn read_line(&mut self, line: &mut String) -> Result<bool> {
        let mut scanned = 0;
        let len = loop {
            if self.after_cr && self.start < self.end {
                self.start += usize::from(self.buffer[self.start] == b'\n');
                self.after_cr = false;
            }
            let unread = &self.buffer[self.start..self.end];
            if let Some(found) = memchr::memchr3(b'\n', b'\r', 0, &unread[scanned..]) {
                break scanned + found;
            }
            scanned = unread.len();
            if scanned > MAX_LINE {
                return Err(too_long("line").at(self.number + 1, ""));
            }
            if !self.refill()? {
                break scanned;
            }
        };
        if self.start == self.end {
            return Ok(false);
        }
        self.number += 1;
        let unread = &self.buffer[self.start..self.end];
        let ending = match unread[len..] {
            [0, ..] => {
                let message =
                    "this is a binary file, or UTF-16 with no byte-order mark; save it as UTF-8";
                return Err(Error::invalid(message).at(self.number, ""));
            }
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        self.after_cr = unread[len..] == *b"\r";
        line.clear();
        push_text(line, &unread[..len]);
        self.last_line = Some(self.start);
        self.start += len + ending;
        Ok(true)
    }

    /// Like [`Self::read_line`], but goes on through the whole lines that have already come, and ends
    /// each with `\n`. A caller that answers lines need only flush before each call.
    ///
    /// ```
    /// let mut lines = douse::text::Lines::new(&b"one\r\ntwo\nthree"[..]);
    /// let (mut all, mut text) = (String::new(), String::new());
    /// while lines.read_lines(&mut text)? {
    ///     all += &text;
    /// }
    /// assert_eq!((&*all, lines.number()), ("one\ntwo\nthree\n", 3));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn read_lines(&mut self, text: &mut String) -> Result<bool> {
        if !self.read_line(text)? {
            return Ok(false);
        }
        text.push('\n');
        // Leave two things for the next call: a line with a zero byte, which is an error, and a
        // final CR, which may be the first half of a CRLF.
        let unread = if self.after_cr { &[] } else { &self.buffer[self.start..self.end] };
        let unread = &unread[..memchr::memchr(0, unread).unwrap_or(unread.len())];
        let unread = unread.strip_suffix(b"\r").unwrap_or(unread);
        let len = memchr::memrchr2(b'\n', b'\r', unread).map_or(0, |last| last + 1);
        let mut whole = Cow::from(&unread[..len]);
        if memchr::memchr(b'\r', &whole).is_some() {
            let mut after_cr = false;
            whole.to_mut().retain_mut(|byte| {
                let is_half = after_cr && *byte == b'\n';
                after_cr = *byte == b'\r';
                *byte = if after_cr { b'\n' } else { *byte };
                !is_half
            });
        }
        push_text(text, &whole);
        let count = memchr::memchr_iter(b'\n', &whole).count();
        self.consume(len, count as u64);
        Ok(true)
    }

    /// All the lines that are left, each ending in `\n`: up to 256 MiB in all.
    pub fn into_text(mut self) -> Result<String> {
        let (mut text, mut lines) = (String::new(), String::new());
        while self.read_lines(&mut lines)? {
            text += &lines;
            if text.len() > MAX_LINE {
                return Err(too_long("file"));
            }
        }
        Ok(text)
    }

    /// Steps back to the start of the last line. Returns false if that is no longer in the buffer.
    pub(crate) fn unread_line(&mut self) -> bool {
        let Some(start) = self.last_line else { return false };
        (self.start, self.after_cr) = (start, false);
        self.mark = self.mark.filter(|&mark| mark <= start);
        self.number -= 1;
        true
    }

    /// Whether the last line has been [unread](Self::unread_line).
    pub(crate) fn is_unread(&self) -> bool {
        self.last_line == Some(self.start)
    }

    /// Marks the start of a record, for [`Self::since_mark`].
    pub(crate) fn mark(&mut self) {
        self.mark = (!self.after_cr).then_some(self.start);
    }

    /// The bytes read since the mark, unless there are more than [`MAX_MARKED`].
    pub(crate) fn since_mark(&self) -> Option<&[u8]> {
        self.mark
            .map(|mark| &self.buffer[mark..self.start])
            .filter(|bytes| bytes.len() <= MAX_MARKED)
    }

    /// The unread bytes, followed by [`END_PADDING`] zeros. `None` after a CR whose LF may still
    /// come.
    pub(crate) fn padded_buffer(&self) -> Option<&[u8]> {
        (!self.after_cr).then(|| &self.buffer[self.start..self.end + END_PADDING])
    }

    /// Skips some unread bytes, which hold this many lines.
    pub(crate) fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
        (self.mark, self.last_line) = (None, None);
    }

    /// The offset of the next line in the source, given that `taken` bytes were read from it.
    /// `None` if decoding has changed the number of bytes.
    pub(crate) fn position(&self, taken: u64) -> Option<u64> {
        let unread = (self.padded_buffer()?.len() - END_PADDING) as u64;
        (taken == self.delivered).then(|| taken - unread)
    }

    /// Goes on from a later [position](Self::position), to which the source has been moved.
    pub(crate) fn resume_at(&mut self, position: u64, lines: u64) {
        self.consume(self.end - self.start, lines);
        self.delivered = position;
        self.exhausted = false;
    }
}

impl<R> std::fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lines").field("number", &self.number).finish_non_exhaustive()
    }
}
