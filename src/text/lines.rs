//! From bytes to lines: any line ending, UTF-8 or UTF-16, and bounded memory.

use std::io::{self, Read};

use crate::{Error, ErrorKind, Result};

/// The most bytes of a line, or of a list or JSON object that spans lines.
pub(super) const MAX_LINE: usize = 256 << 20;
/// The most bytes of a board that are kept for [`Lines::since_mark`].
const MAX_MARKED: usize = 16 << 10;
/// Reads start small, for a single board, and grow to what the second-level cache holds.
const FIRST_READ: usize = 4 << 10;
const FULL_READ: usize = 128 << 10;

enum Encoding {
    Undecided,
    Utf8,
    /// With the bytes of a character that is not yet whole.
    Utf16 {
        unit: fn([u8; 2]) -> u16,
        pending: Vec<u8>,
    },
}

/// A source of text, split into lines.
pub(crate) struct Lines<R> {
    source: R,
    encoding: Encoding,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is unread.
    start: usize,
    end: usize,
    mark: Option<usize>,
    /// The last line ended in CR, and its LF may still come.
    after_cr: bool,
    exhausted: bool,
    /// The number of the last line read.
    pub(crate) number: u64,
}

impl<R: Read> Lines<R> {
    /// Reads nothing yet.
    pub(crate) fn new(source: R) -> Self {
        Self {
            source,
            encoding: Encoding::Undecided,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            mark: None,
            after_cr: false,
            exhausted: false,
            number: 0,
        }
    }

    /// Reads once more. Returns false at the end of the input.
    pub(super) fn refill(&mut self) -> Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        self.mark = self.mark.filter(|mark| self.start - mark <= MAX_MARKED);
        let keep = self.mark.unwrap_or(self.start);
        let busy = self.end == self.buffer.len();
        if keep > 0 {
            self.buffer.copy_within(keep..self.end, 0);
            (self.start, self.end, self.mark) =
                (self.start - keep, self.end - keep, self.mark.map(|_| 0));
        }
        if busy && self.buffer.len() < FULL_READ.max(2 * self.end) {
            self.buffer.resize((2 * self.buffer.len()).clamp(FIRST_READ, MAX_LINE + FULL_READ), 0);
        }
        let from = self.end;
        self.read()?;
        if let Encoding::Undecided = self.encoding {
            // One byte of UTF-16 looks like no line yet, so waiting for a second delays nothing.
            while self.end == 1 && !self.exhausted && !matches!(self.buffer[0], b'\n' | b'\r') {
                self.read()?;
            }
            let utf16 = |unit| Encoding::Utf16 { unit, pending: Vec::new() };
            self.encoding = match self.buffer[..self.end] {
                [0xff, 0xfe, ..] | [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => {
                    utf16(u16::from_le_bytes)
                }
                [0xfe, 0xff, ..] | [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => {
                    utf16(u16::from_be_bytes)
                }
                _ => Encoding::Utf8,
            };
        }
        if let Encoding::Utf16 { unit, pending } = &mut self.encoding {
            pending.extend(&self.buffer[from..self.end]);
            let mut units: Vec<u16> =
                pending.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
            units.pop_if(|last| (0xd800..0xdc00).contains(last));
            pending.drain(..2 * units.len());
            let mut text = String::from_utf16_lossy(&units);
            if self.exhausted && !pending.is_empty() {
                text.push(char::REPLACEMENT_CHARACTER);
            }
            self.end = from + text.len();
            self.buffer.resize(self.buffer.len().max(self.end), 0);
            self.buffer[from..self.end].copy_from_slice(text.as_bytes());
        }
        Ok(!self.exhausted || self.end > from)
    }

    fn read(&mut self) -> io::Result<()> {
        loop {
            match self.source.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
                Ok(count) => {
                    (self.end, self.exhausted) = (self.end + count, count == 0);
                    return Ok(());
                }
            }
        }
    }

    /// Reads the next line into `line`, without its ending. Returns false at the end of the input.
    /// Never waits for a byte past the line.
    pub(crate) fn read_line(&mut self, line: &mut String) -> Result<bool> {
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
                let message =
                    format!("the line is longer than the limit of {} MiB", MAX_LINE >> 20);
                return Err(Error::new(ErrorKind::TooLarge, message).at(self.number + 1, ""));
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
                return Err(Error::invalid("this is a binary file, not text").at(self.number, ""));
            }
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        self.after_cr = unread[len..] == *b"\r";
        line.clear();
        match std::str::from_utf8(&unread[..len]) {
            Ok(text) => line.push_str(text),
            Err(_) => line.push_str(&String::from_utf8_lossy(&unread[..len])),
        }
        self.start += len + ending;
        Ok(true)
    }

    /// Starts recording, for [`Self::since_mark`].
    pub(super) fn mark(&mut self) {
        self.mark = (!self.after_cr).then_some(self.start);
    }

    /// The bytes read since the mark, if they are few.
    pub(super) fn since_mark(&self) -> Option<&[u8]> {
        self.mark
            .map(|mark| &self.buffer[mark..self.start])
            .filter(|bytes| bytes.len() <= MAX_MARKED)
    }

    /// The bytes in hand that start at the next line, unless its start is still in doubt.
    pub(super) fn unread(&self) -> Option<&[u8]> {
        (!self.after_cr).then(|| &self.buffer[self.start..self.end])
    }

    /// Passes over some of [`Self::unread`].
    pub(super) fn consume(&mut self, bytes: usize, lines: u64) {
        (self.start, self.number, self.mark) = (self.start + bytes, self.number + lines, None);
    }
}

#[cfg(feature = "tools")]
impl<R: Read + io::Seek> Lines<R> {
    /// Where the next line starts in the source, if the source holds these very bytes.
    pub(super) fn position(&mut self) -> Option<u64> {
        let unread = self.unread().filter(|_| matches!(self.encoding, Encoding::Utf8))?.len();
        self.source.stream_position().ok()?.checked_sub(unread as u64)
    }

    /// Moves on to a later [position](Self::position).
    pub(super) fn jump(&mut self, position: u64, lines: u64) -> Result<()> {
        self.source.seek(io::SeekFrom::Start(position))?;
        self.exhausted = false;
        self.consume(self.end - self.start, lines);
        Ok(())
    }
}
