//! Reads a judge's input as trimmed, non-blank lines, and keeps their numbers for error messages.
//!
//! It takes many lines from the source at a time, and lends out slices of them without copying.

use std::io::Read;
use std::ops::Range;

use anyhow::{Result, anyhow};

use crate::cli::output::describe;
use crate::text::{Lines, excerpt};

pub struct LineReader<R> {
    lines: Lines<R>,
    /// A block of whole lines. The unread ones start at the byte offset `next`.
    block: String,
    next: usize,
    /// Where the current line is in the block, after trimming, and its number.
    line: Range<usize>,
    number: u64,
}

/// White space, a byte order mark, or the Ctrl-Z that ends a DOS file.
fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{feff}' | '\u{1a}')
}

/// The offset of the first line break. Most lines are too short to be worth a call to `memchr`, so
/// the first 16 bytes are searched in one integer (SWAR).
#[inline(always)]
fn line_len(text: &[u8]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 255;
    if let Some(&first) = text.first_chunk() {
        let differences = u128::from_le_bytes(first) ^ (ONES * u128::from(b'\n'));
        // The usual zero-byte test. It can misreport bytes above the first zero, but never below.
        let breaks = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if breaks != 0 {
            return Some(breaks.trailing_zeros() as usize / 8);
        }
    }
    memchr::memchr(b'\n', text)
}

impl<R: Read> LineReader<R> {
    pub fn new(source: R) -> Self {
        Self { lines: Lines::new(source), block: String::new(), next: 0, line: 0..0, number: 0 }
    }

    /// Moves to the next non-blank line, and returns whether there is one. It calls `before_wait`
    /// before each read of the source, which may block.
    #[inline(always)]
    pub fn advance(&mut self, mut before_wait: impl FnMut() -> Result<()>) -> Result<bool> {
        loop {
            let unread = &self.block.as_bytes()[self.next..];
            let Some(len) = line_len(unread) else {
                before_wait()?;
                if !self.lines.read_lines(&mut self.block)? {
                    return Ok(false);
                }
                self.next = 0;
                continue;
            };
            let is_trimmed = unread[0].is_ascii_graphic() && unread[len - 1].is_ascii_graphic();
            self.line = self.next..self.next + len;
            self.next += len + 1;
            self.number += 1;
            if is_trimmed || self.trim() {
                return Ok(true);
            }
        }
    }

    /// Trims the line, and returns whether anything is left.
    fn trim(&mut self) -> bool {
        let text = self.text().trim_start_matches(is_blank);
        let start = self.line.end - text.len();
        self.line = start..start + text.trim_end_matches(is_blank).len();
        !self.line.is_empty()
    }

    /// The latest line.
    #[inline(always)]
    pub fn text(&self) -> &str {
        &self.block[self.line.clone()]
    }

    /// The number of the latest line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Adds the current line's number and text to an error.
    #[cold]
    pub fn locate(&self, error: anyhow::Error) -> anyhow::Error {
        anyhow!("line {}: {}\n    {}", self.number, describe(&error), excerpt(self.text()))
    }
}
