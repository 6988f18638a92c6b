//! Formats answers as a judge expects them, in a buffer, so that a whole batch takes one write.

use std::io::Write;

use anyhow::{Context, Result};

use super::table::{Judge, Reply};
use crate::Count;
use crate::cli::outcome::OnlyBound;
use crate::cli::output::shown;

pub const NO_SOLUTION: &str = "this has no solution, which the judge's inputs always have";

pub struct Formatter<'a> {
    judge: &'a Judge,
    text: Vec<u8>,
}

impl<'a> Formatter<'a> {
    pub fn new(judge: &'a Judge) -> Self {
        Self { judge, text: Vec::new() }
    }

    /// Appends the answer for board `number`, counted from 1. `name` is empty if the board has
    /// none. If the judge prints presses, they are laid out in rows of `cols`.
    #[inline(always)]
    pub fn add(
        &mut self,
        number: u64,
        name: &str,
        count: Count,
        presses: &[u8],
        cols: usize,
    ) -> Result<()> {
        match count.presses() {
            Some(found) if count.is_bound() => return Err(OnlyBound(found).into()),
            Some(_) if self.judge.reply.has_presses() => self.add_presses(number, presses, cols),
            Some(minimum) => {
                self.add_name(name);
                self.add_number(minimum);
            }
            None => {
                let word = self.judge.unsolvable.context(NO_SOLUTION)?;
                self.add_name(name);
                self.text.extend_from_slice(word.as_bytes());
                self.text.push(b'\n');
            }
        }
        Ok(())
    }

    /// Writes and flushes what has been added.
    pub fn send(&mut self, out: &mut dyn Write) -> Result<()> {
        let sent = out.write_all(&self.text).and_then(|()| out.flush());
        self.text.clear();
        Ok(sent?)
    }

    #[inline(always)]
    fn add_name(&mut self, name: &str) {
        if name.is_empty() {
            return;
        }
        if name.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.text.extend_from_slice(name.as_bytes());
        } else {
            self.text.extend_from_slice(shown(name).as_bytes());
        }
        self.text.push(b' ');
    }

    /// Adds a number and a line break, in a fraction of the time of `writeln!`.
    #[inline(always)]
    fn add_number(&mut self, mut number: u64) {
        let start = self.text.len();
        while number >= 10 {
            self.text.push(b'0' + (number % 10) as u8);
            number /= 10;
        }
        self.text.extend_from_slice(&[b'0' + number as u8, b'\n']);
        let end = self.text.len() - 1;
        self.text[start..end].reverse();
    }

    fn add_presses(&mut self, number: u64, presses: &[u8], cols: usize) {
        if self.judge.reply == Reply::NumberedPresses {
            self.text.extend_from_slice(b"PUZZLE #");
            self.add_number(number);
        }
        let start = self.text.len();
        self.text.extend(presses.iter().flat_map(|press| [b'0' + press, b' ']));
        for row in self.text[start..].chunks_mut(2 * cols) {
            row[2 * cols - 1] = b'\n';
        }
    }
}
