//! Reads lists in brackets that span lines. A list of boards is read one board at a time, so it may
//! be of any length.

use std::io::Read;

use crate::model::excerpt;
use crate::text::lex::brackets::{self, MAX_DEPTH, Nesting, OPENERS};
use crate::text::lex::lines::{Lines, MAX_LINE, too_long};
use crate::text::lex::tokens::{is_space, line_breaks};
use crate::{Error, Result};

/// A list that is partly read.
pub(super) struct OpenList {
    /// `text[at..]` is unread, and starts on `line`.
    text: String,
    at: usize,
    line: u64,
    /// For error messages, the number of its first line and an excerpt of that line.
    opening: (u64, String),
    /// The closing brackets of the enclosing lists of boards, innermost last.
    outer: Vec<u8>,
    /// Whether a list of boards has been entered.
    is_of_boards: bool,
}

/// Balanced text that starts with a bracket.
pub(super) struct Balanced<'a> {
    pub(super) text: &'a str,
    pub(super) line: u64,
    /// Whether it is an item of a list of boards.
    pub(super) is_item: bool,
}

fn is_opener(c: char) -> bool {
    OPENERS.contains(&c)
}

impl OpenList {
    /// `text` is the line with this number, and has a bracket at `at`.
    pub(super) fn new(text: String, at: usize, line: u64) -> Self {
        let opening = (line, excerpt(&text));
        Self { text, at, line, opening, outer: Vec::new(), is_of_boards: false }
    }

    /// The start of its first line.
    pub(super) fn opening(&self) -> &str {
        &self.opening.1
    }

    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub(super) fn is_finished(&self) -> bool {
        self.outer.is_empty() && self.at == self.text.len()
    }

    /// How many lists of boards are open, if nothing else of its lines is left to read.
    pub(super) fn depth_between_items(&self) -> Option<usize> {
        brackets::skip_gap(self.rest()).is_empty().then_some(self.outer.len())
    }

    fn advance(&mut self, len: usize) {
        self.line += line_breaks(&self.rest()[..len]);
        self.at += len;
    }

    /// The next board, or the whole of any other list. Reads no line that it does not need.
    pub(super) fn next(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Balanced<'_>>> {
        loop {
            let item = brackets::skip_gap(self.rest());
            self.advance(self.rest().len() - item.len());
            match self.rest().chars().next() {
                None if self.outer.is_empty() => return Ok(None),
                None => self.extend(lines)?,
                Some(c) if self.outer.pop_if(|closer| char::from(*closer) == c).is_some() => {
                    self.advance(1)
                }
                Some(c) if is_opener(c) && self.holds_boards(lines)? => self.enter()?,
                Some(c) if is_opener(c) => return self.read_balanced(lines).map(Some),
                Some(_) if self.outer.is_empty() && brackets::is_tail(self.rest()) => {
                    self.advance(self.rest().len())
                }
                Some(_) => {
                    let error =
                        Error::invalid("expected a board in brackets, or the end of the list");
                    return Err(error.at(self.line, self.rest()));
                }
            }
        }
    }

    /// Appends a line, and forgets what has been read.
    fn extend(&mut self, lines: &mut Lines<impl Read>) -> Result<()> {
        let (first, shown) = &self.opening;
        if self.rest().len() > MAX_LINE {
            return Err(too_long("list").at(self.line, ""));
        }
        let mut next = String::new();
        if !lines.read_line(&mut next)? {
            return Err(brackets::never_closed().at(*first, shown));
        }
        if self.rest().is_empty() {
            // The fast path may have taken some lines.
            self.line = lines.number - 1;
        }
        self.text.drain(..self.at);
        self.at = 0;
        self.text.extend(["\n", &next]);
        Ok(())
    }

    /// Whether the list that starts here has objects for items, or lists of lists.
    fn holds_boards(&mut self, lines: &mut Lines<impl Read>) -> Result<bool> {
        let (mut scanned, mut depth) = (0, 0);
        let first = loop {
            match self.rest()[scanned..].find(|c| !is_opener(c) && !is_space(c)) {
                Some(found) => break scanned + found,
                None => depth += self.rest()[scanned..].matches(is_opener).count(),
            }
            if depth > MAX_DEPTH {
                return Err(brackets::too_deep().at(lines.number, ""));
            }
            scanned = self.rest().len();
            self.extend(lines)?;
        };
        let (openers, value) = self.rest().split_at(first);
        let after_key = value.strip_prefix('"').and_then(|key| key.split_once('"'));
        let is_object = openers.trim_end().ends_with('{')
            && after_key.is_some_and(|(_, after)| after.trim_start().starts_with(':'));
        Ok(openers.matches(is_opener).nth(if is_object { 1 } else { 2 }).is_some())
    }

    /// Steps inside the list of boards that starts here.
    fn enter(&mut self) -> Result<()> {
        // A board takes two levels itself.
        if self.outer.len() + 2 == MAX_DEPTH {
            return Err(brackets::too_deep().at(self.line, self.rest()));
        }
        self.outer.extend(brackets::closer(self.rest().as_bytes()[0]));
        self.is_of_boards = true;
        self.advance(1);
        Ok(())
    }

    /// Reads until the bracket here closes. Outside a list of boards, takes the rest of that line too.
    fn read_balanced(&mut self, lines: &mut Lines<impl Read>) -> Result<Balanced<'_>> {
        let mut nesting = Nesting::default();
        let mut fed = 0;
        let len = loop {
            let unfed = &self.rest()[fed..];
            match nesting.feed(unfed).map_err(|error| error.at(lines.number, unfed))? {
                Some(len) if self.is_of_boards => break fed + len,
                Some(_) => break self.rest().len(),
                None => fed = self.rest().len(),
            }
            self.extend(lines)?;
        };
        let line = self.line;
        self.advance(len);
        Ok(Balanced { text: &self.text[self.at - len..self.at], line, is_item: self.is_of_boards })
    }
}
