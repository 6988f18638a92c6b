//! From lines to units: a row, a list that spans lines, a JSON object, or something else.

use std::collections::VecDeque;
use std::io::Read;

use super::brackets::{self, Item, Nesting};
use super::draft::{Draft, Form};
use super::flip;
use super::lines::{Lines, MAX_LINE};
use super::row::{Rows, Style, is_separator};
use super::symbols::Alphabet;
use crate::model::{Layout, excerpt};
use crate::{Error, ErrorKind, Result};

/// What the settings say about boards.
#[derive(Clone)]
pub(super) struct Grammar {
    pub(super) alphabet: Alphabet,
    pub(super) form: Form,
    pub(super) layout: Option<Layout>,
    /// A grid of one row needs no size: for masks and stencils.
    pub(super) one_row: bool,
}

impl Grammar {
    pub(super) fn style(&self) -> Style<'_> {
        let single = self.layout.is_some_and(|layout| layout.cols() == 1);
        Style { alphabet: &self.alphabet, ragged: self.form != Form::Grid, single }
    }
}

/// A line, or a list that spans lines, classified.
pub(super) enum Content {
    Blank,
    Rows(Rows),
    Json(String),
    Flip(String),
    Other(Error),
}

pub(super) struct Unit {
    pub(super) content: Content,
    pub(super) line: u64,
    pub(super) text: String,
}

impl Unit {
    pub(super) fn len_as_row(&self) -> usize {
        if let Content::Rows(rows) = &self.content { rows.cells.len() } else { 0 }
    }
}

pub(super) struct Units<R> {
    pub(super) lines: Lines<R>,
    pub(super) grammar: Grammar,
    /// Units that were read ahead.
    pub(super) queue: VecDeque<Unit>,
}

impl<R: Read> Units<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self { lines: Lines::new(source), grammar, queue: VecDeque::new() }
    }

    /// The next unit. Plain rows go straight into `draft`, as long as it needs more.
    pub(super) fn next(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<Unit>> {
        if let Some(unit) = self.queue.pop_front() {
            return Ok(Some(unit));
        }
        let mut text = String::new();
        loop {
            if !self.lines.read_line(&mut text)? {
                return Ok(None);
            }
            let Some(draft) = &mut draft else { break };
            if !draft
                .push_packed(text.as_bytes())
                .map_err(|error| error.at(self.lines.number, &text))?
            {
                break;
            }
            if draft.is_complete() {
                return Ok(None);
            }
        }
        let line = self.lines.number;
        let Some(start) = brackets::start(&text) else {
            return Ok(Some(Unit { content: self.classify(&text), line, text }));
        };

        self.gather(&mut text, start)?;
        let shown = excerpt(text.lines().next().unwrap_or(""));
        let items = brackets::parse(&text[start..], self.grammar.style());
        let (mut offset, mut at) = (0, line);
        for item in items.map_err(|error| error.at(line, &shown))? {
            let content = match item {
                // A remark in brackets may be a title.
                Item::Rows(rows) if !rows.whole && line == self.lines.number => self.admitted(rows),
                Item::Rows(rows) => Content::Rows(rows),
                Item::Json(json) => {
                    let from = json.as_ptr().addr() - text.as_ptr().addr();
                    at += text[offset..from].matches('\n').count() as u64;
                    offset = from;
                    Content::Json(json.to_owned())
                }
            };
            self.queue.push_back(Unit { content, line: at, text: shown.clone() });
        }
        Ok(self.queue.pop_front())
    }

    /// Appends lines to `text` until the bracket at `start` closes.
    fn gather(&mut self, text: &mut String, start: usize) -> Result<()> {
        let (first, mut nesting, mut next) = (self.lines.number, Nesting::default(), String::new());
        nesting.feed(&text[start..]).map_err(|error| error.at(first, text))?;
        while nesting.is_open() {
            if text.len() > MAX_LINE {
                let message =
                    format!("the list is longer than the limit of {} MiB", MAX_LINE >> 20);
                return Err(Error::new(ErrorKind::TooLarge, message).at(first, ""));
            }
            if !self.lines.read_line(&mut next)? {
                let error = Error::invalid("a bracket or a quote opened here is never closed");
                return Err(error.at(first, text.lines().next().unwrap_or("")));
            }
            nesting.feed(&next).map_err(|error| error.at(self.lines.number, &next))?;
            text.extend(["\n", &next]);
        }
        Ok(())
    }

    pub(super) fn classify(&self, text: &str) -> Content {
        if !self.grammar.alphabet.is_custom() && flip::is_id(text.trim_matches(is_separator)) {
            return Content::Flip(text.trim_matches(is_separator).to_owned());
        }
        let parsed = Rows::parse(text, self.grammar.style());
        let content = parsed.map_or_else(Content::Other, |rows| self.admitted(rows));
        let is_junk =
            |c: char| c == char::REPLACEMENT_CHARACTER || c.is_control() && !is_separator(c);
        if matches!(content, Content::Other(_)) && text.matches(is_junk).nth(2).is_some() {
            return Content::Other(Error::invalid(
                "this looks like a binary file, not UTF-8 or UTF-16 text",
            ));
        }
        content
    }

    /// Rows count as such only if their symbols go together.
    fn admitted(&self, rows: Rows) -> Content {
        let mut seen = Vec::new();
        for (index, &cell) in rows.cells.iter().enumerate() {
            if !seen.contains(&cell) {
                if let Err(error) = self.grammar.alphabet.admit(&seen, cell) {
                    return Content::Other(error.within(&format!("cell {}", index + 1)));
                }
                seen.push(cell);
            }
        }
        if seen.is_empty() { Content::Blank } else { Content::Rows(rows) }
    }
}
