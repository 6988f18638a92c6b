//! From lines to units: a row, a list that spans lines, a JSON object, or something else.

use std::collections::VecDeque;
use std::io::Read;

use super::lists::List;
use crate::model::{Layout, excerpt};
use crate::text::cells::brackets::{self, Item};
use crate::text::cells::draft::{Draft, Form};
use crate::text::cells::row::{Rows, Style, is_separator};
use crate::text::cells::symbols::Alphabet;
use crate::text::lex::lines::Lines;
use crate::text::lex::remarks;
use crate::text::readings::flip;
use crate::{Error, Result};

/// What the settings say about boards.
#[derive(Clone)]
pub(crate) struct Grammar {
    pub(crate) alphabet: Alphabet,
    pub(crate) form: Form,
    pub(crate) layout: Option<Layout>,
    /// A grid of one row needs no size: for masks and stencils.
    pub(crate) one_row: bool,
}

impl Grammar {
    pub(crate) fn style(&self) -> Style<'_> {
        let single = self.layout.is_some_and(|layout| layout.cols() == 1);
        Style {
            alphabet: &self.alphabet,
            ragged: self.form != Form::Grid,
            single,
            layout: self.layout,
        }
    }
}

/// A line, or a list that spans lines, classified.
pub(crate) enum Content {
    Blank,
    /// A Markdown fence that opens with a word, such as the name of a language.
    Fence(Error),
    Rows(Rows),
    Json(String),
    Flip(String),
    Other(Error),
}

pub(crate) struct Unit {
    pub(crate) content: Content,
    pub(crate) line: u64,
    pub(crate) text: String,
}

impl Unit {
    pub(crate) fn len_as_row(&self) -> usize {
        if let Content::Rows(rows) = &self.content { rows.cells.len() } else { 0 }
    }
}

pub(crate) struct Units<R> {
    pub(crate) lines: Lines<R>,
    pub(crate) grammar: Grammar,
    /// Units that were read ahead.
    pub(crate) queue: VecDeque<Unit>,
    /// The list that is being read.
    list: Option<List>,
}

impl<R: Read> Units<R> {
    pub(crate) fn new(source: R, grammar: Grammar) -> Self {
        Self { lines: Lines::new(source), grammar, queue: VecDeque::new(), list: None }
    }

    /// Whether the next unit starts at the next unread byte.
    pub(crate) fn is_drained(&self) -> bool {
        self.queue.is_empty() && self.list.is_none()
    }

    /// The next unit. Plain rows go straight into `draft`, as long as it needs more.
    pub(crate) fn next(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<Unit>> {
        let mut text = String::new();
        loop {
            if let Some(unit) = self.queue.pop_front() {
                return Ok(Some(unit));
            }
            if let Some(mut list) = self.list.take() {
                self.read_from(&mut list)?;
                self.list = (!list.is_finished()).then_some(list);
                continue;
            }
            if !self.lines.read_line(&mut text)? {
                return Ok(None);
            }
            let line = self.lines.number;
            if let Some(draft) = &mut draft
                && self.grammar.alphabet.words.is_none()
                && draft.push_packed(text.as_bytes()).map_err(|error| error.at(line, &text))?
            {
                if draft.is_complete() {
                    return Ok(None);
                }
                continue;
            }

            let opens_fence = text.trim_start().starts_with("```");
            if let Some(inside) = remarks::unfenced(&text) {
                text = inside.to_owned();
            }
            if let Some(start) = brackets::start(&text) {
                self.list = Some(List::new(std::mem::take(&mut text), start, line));
                continue;
            }
            let content = match self.classify(&text) {
                Content::Other(error) if opens_fence && !text.trim().contains(' ') => {
                    Content::Fence(error)
                }
                content => content,
            };
            // One such field may be a title's word, and among cells it shows as a mistyped row.
            if matches!(content, Content::Other(_))
                && let Some(error) = remarks::spreadsheet_errors(&text).nth(1)
            {
                return Err(error.at(line, &text));
            }
            return Ok(Some(Unit { content, line, text }));
        }
    }

    /// The next unit, which is left to be read again.
    pub(crate) fn peek(&mut self) -> Result<Option<&Unit>> {
        if let Some(unit) = self.next(None)? {
            self.queue.push_front(unit);
        }
        Ok(self.queue.front())
    }

    /// Queues the units of the next piece of a list.
    fn read_from(&mut self, list: &mut List) -> Result<()> {
        let opening = list.opening().to_owned();
        let Some(piece) = list.next(&mut self.lines)? else { return Ok(()) };
        let shown =
            if piece.is_item { excerpt(piece.text.lines().next().unwrap_or("")) } else { opening };
        let blame = |error: Error| error.at(piece.line, &shown);
        for item in brackets::parse(piece.text, self.grammar.style()).map_err(blame)? {
            let mut line = piece.line;
            let content = match item {
                Item::Rows(rows) if !rows.whole && piece.is_item => {
                    return Err(blame(Error::invalid("a list mixes boards with rows")));
                }
                // A remark in brackets may be a title.
                Item::Rows(rows) if !rows.whole && line == self.lines.number => self.admitted(rows),
                Item::Rows(rows) => Content::Rows(rows),
                Item::Json(json) => {
                    if line < self.lines.number {
                        let offset = json.as_ptr().addr() - piece.text.as_ptr().addr();
                        line += piece.text[..offset].matches('\n').count() as u64;
                    }
                    Content::Json(json.to_owned())
                }
            };
            self.queue.push_back(Unit { content, line, text: shown.clone() });
        }
        Ok(())
    }

    pub(crate) fn classify(&self, text: &str) -> Content {
        /// The characters that are looked at to tell a binary file.
        const SAMPLE: usize = 4096;
        if !self.grammar.alphabet.is_custom() && flip::is_id(text.trim_matches(is_separator)) {
            return Content::Flip(text.trim_matches(is_separator).to_owned());
        }
        let parsed = Rows::parse(text, self.grammar.style());
        let content = parsed.map_or_else(Content::Other, |rows| self.admitted(rows));
        let is_junk =
            |&c: &char| c == char::REPLACEMENT_CHARACTER || c.is_control() && !is_separator(c);
        if matches!(content, Content::Other(_))
            && text.chars().take(SAMPLE).filter(is_junk).count() > 2
        {
            return Content::Other(Error::invalid(
                "this looks like a binary file, not UTF-8 or UTF-16 text",
            ));
        }
        content
    }

    /// Rows count as such only if their symbols go together.
    fn admitted(&self, rows: Rows) -> Content {
        match self.grammar.alphabet.admit_all(&rows.cells) {
            Err(error) => Content::Other(error),
            Ok(()) if rows.cells.is_empty() => Content::Blank,
            Ok(()) => Content::Rows(rows),
        }
    }
}
