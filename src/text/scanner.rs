//! The forgiving reader's grammar: which lines make a board.

use std::collections::VecDeque;
use std::io::Read;

use super::brackets::{self, Item, Nesting};
use super::draft::{Draft, Form, Typed};
use super::flip;
use super::heading::{self, Title};
use super::lines::{Lines, MAX_LINE};
use super::row::{Rows, Style, is_separator};
use super::symbols::{Alphabet, Cell, Memory};
use crate::error::fail;
use crate::puzzle::{Layout, MAX_SIDE, Size};
use crate::{Error, ErrorKind, Result};

/// The most lines of titles above one board.
const MAX_TITLES: usize = 100;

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
    /// Reads a text that holds one board and nothing else.
    pub(super) fn parse(&self, text: &str) -> Result<Typed> {
        let mut scanner = Scanner::new(text.as_bytes(), self.clone());
        match (scanner.next()?, scanner.next()?) {
            (Some(Scanned { body: Body::Board(typed), .. }), None) => Ok(typed),
            (None, _) => fail!(Invalid, "there is no board here"),
            _ => fail!(Invalid, "expected one board, as rows such as 010/111"),
        }
    }

    fn style(&self) -> Style<'_> {
        let single = self.layout.is_some_and(|layout| layout.cols() == 1);
        Style { alphabet: &self.alphabet, ragged: self.form != Form::Grid, single }
    }
}

pub(super) enum Body {
    Board(Typed),
    Json(String),
    Flip(String),
}

pub(super) struct Scanned {
    pub(super) body: Body,
    pub(super) line: u64,
    pub(super) name: Option<String>,
    pub(super) par: Option<u64>,
    /// It is made of nothing but cells and separators, so the next board may well look the same.
    pub(super) bare: bool,
}

/// A line, or a list that spans lines, classified.
enum Content {
    Blank,
    Rows(Rows),
    Json(String),
    Flip(String),
    Other(Error),
}

struct Unit {
    content: Content,
    line: u64,
    text: String,
}

/// Whatever stood above the board.
#[derive(Default)]
struct Heading {
    titles: Vec<Title>,
    size: Option<Layout>,
    name: Option<String>,
    par: Option<u64>,
}

pub(super) struct Scanner<R> {
    pub(super) lines: Lines<R>,
    pub(super) grammar: Grammar,
    pub(super) memory: Memory,
    /// Units that were read ahead.
    queue: VecDeque<Unit>,
    /// The last board ended at the size that it gave itself, so no row may follow at once.
    self_sized: bool,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self {
            lines: Lines::new(source),
            grammar,
            memory: Memory::default(),
            queue: VecDeque::new(),
            self_sized: false,
        }
    }

    /// Whether the next board starts at the next unread byte, and owes nothing to the last.
    pub(super) fn is_between_boards(&self) -> bool {
        self.queue.is_empty() && !self.self_sized
    }

    pub(super) fn next(&mut self) -> Result<Option<Scanned>> {
        let mut heading = Heading::default();
        let mut bare = self.is_between_boards();
        self.lines.mark();
        let (rows, line, text) = loop {
            let Some(unit) = self.unit(None)? else {
                return heading.titles.pop().map_or(Ok(None), |title| Err(title.objection));
            };
            let follows_rows = std::mem::take(&mut self.self_sized);
            if let Some(layout) = self.size_line(&unit, &heading)? {
                (heading.size, bare) = (Some(layout), false);
                continue;
            }
            let Unit { content, line, text } = unit;
            let body = match self.labelled(content, &text, &mut heading) {
                Content::Blank => continue,
                Content::Rows(rows) if follows_rows && !rows.whole => {
                    return Err(Error::invalid(
                        "a row too many for the size above; part boards with a blank line",
                    )
                    .at(line, &text));
                }
                Content::Rows(rows) => break (rows, line, text),
                Content::Json(json) => Body::Json(json),
                Content::Flip(id) => Body::Flip(id),
                // A spreadsheet's note of its separator.
                Content::Other(_) if text.trim_matches(is_separator) == "sep=" => {
                    bare = false;
                    continue;
                }
                Content::Other(error) => {
                    let objection = error.at(line, &text);
                    if !Title::is_possible(&text)
                        || heading.size.is_some()
                        || heading.titles.len() == MAX_TITLES
                    {
                        return Err(objection);
                    }
                    heading.titles.push(Title { text, objection });
                    continue;
                }
            };
            // A damaged object or ID must not pass for the title of the next.
            heading.refuse_titles(|title| {
                title.text.contains(['{', '}', '[', ']']) || flip::resembles_id(&title.text)
            })?;
            return Ok(Some(Scanned {
                body,
                line,
                name: heading.name(),
                par: heading.par,
                bare: false,
            }));
        };

        let mut draft = Draft::new(self.grammar.form, heading.size.or(self.grammar.layout));
        let alphabet = self.grammar.alphabet.clone();
        let pushed = draft.push(&rows, &alphabet, line, &text);
        heading.refuse_titles(|title| title.resembles_row(&alphabet, &draft.seen, draft.width))?;
        pushed.map_err(|error| error.at(line, &text))?;
        self.fill(&mut draft)?;
        if draft.layout.is_none() && draft.rows + 1 == draft.width {
            // With the title for a row, the board would be a square.
            heading.refuse_titles(|title| title.is_scramble(draft.width))?;
        }
        self.self_sized = draft.is_complete() && draft.layout != self.grammar.layout && !rows.whole;

        let typed = draft.finish(&alphabet, &mut self.memory, self.grammar.one_row)?;
        let name = heading.name();
        bare &= name.is_none() && self.is_between_boards();
        Ok(Some(Scanned { body: Body::Board(typed), line, name, par: heading.par, bare }))
    }

    /// Reads the rest of a board.
    fn fill(&mut self, draft: &mut Draft) -> Result<()> {
        while !draft.is_complete() {
            let Some(Unit { content, line, text }) = self.unit(Some(draft))? else { break };
            match content {
                Content::Blank if self.grammar.layout.is_some() => Ok(()),
                Content::Blank => break,
                Content::Rows(rows) => draft.push(&rows, &self.grammar.alphabet, line, &text),
                Content::Other(error) => Err(error),
                Content::Json(_) | Content::Flip(_) => Err(Error::invalid(
                    "a new puzzle starts inside the board above; finish that board first",
                )),
            }
            .map_err(|error| error.at(line, &text))?;
        }
        Ok(())
    }

    /// The size that `unit` states, if it is a size line. Numbers that could be a row are one,
    /// unless the row below has another length.
    fn size_line(&mut self, unit: &Unit, heading: &Heading) -> Result<Option<Layout>> {
        let (rows, cols) = match heading::size(&unit.text) {
            _ if self.grammar.form != Form::Grid || heading.size.is_some() => return Ok(None),
            Some(Size::Side(side)) => (side, side),
            Some(Size::Rectangle(rows, cols)) => (rows, cols),
            None => return Ok(None),
        };
        let (stated, alphabet) = (Layout::Grid { rows, cols }, self.grammar.alphabet.clone());
        let is_state =
            |cell: &Cell| !matches!(cell, Cell::Number(number) if *number >= alphabet.modulus);
        let as_row = match &unit.content {
            Content::Rows(rows) if !rows.whole && rows.cells.iter().all(is_state) => {
                Some(rows.cells.len())
            }
            _ => None,
        };
        if rows.max(cols) > MAX_SIDE {
            return Ok(None);
        }
        if let Some(given) = self.grammar.layout {
            let is_row = as_row.is_some_and(|len| len == given.cols() || len == given.places());
            return Ok((!is_row && given == stated).then_some(given));
        }
        // Several rows on a line are a board by themselves, and must not wait for the next line.
        if matches!(&unit.content, Content::Rows(rows) if rows.whole && rows.cells.iter().all(is_state))
        {
            return Ok(None);
        }

        let mut blank = None;
        let below = loop {
            match self.unit(None)? {
                Some(unit @ Unit { content: Content::Blank, .. }) => blank = Some(unit),
                below => break below,
            }
        };
        let width = below.as_ref().and_then(|unit| match &unit.content {
            Content::Rows(rows) => Some(rows.lens[0]),
            _ => None,
        });
        let is_size = width == Some(cols) && as_row != width;
        for unit in below.into_iter().chain(blank.filter(|_| !is_size)) {
            self.queue.push_front(unit);
        }
        if let Some(width) =
            width.filter(|&width| !is_size && as_row.is_none() && unit.len_as_row() != width)
        {
            let message =
                format!("this says the size is {stated}, but the row below has {width} cells");
            return Err(Error::invalid(message).at(unit.line, &unit.text));
        }
        Ok(is_size.then_some(stated))
    }

    /// Reads the lines of a level pack: `NAME PAR ROWS`, and `PAR ID` for Flip.
    fn labelled(&self, content: Content, text: &str, heading: &mut Heading) -> Content {
        let fields: Vec<&str> = text.split_whitespace().take(4).collect();
        let (name, par, board) = match (&content, &fields[..]) {
            (Content::Other(_), &[name, par, board]) => (Some(name), par, board),
            (Content::Other(_), &[par, board]) => (None, par, board),
            _ => return content,
        };
        let Ok(par) = par.parse() else { return content };
        let found = match self.classify(board) {
            flip @ Content::Flip(_) => flip,
            found if name.is_some() && board.contains('/') => found,
            _ => return content,
        };
        if matches!(found, Content::Other(_)) {
            // A mistyped level must not pass for the title of the next.
            let rows = Rows::parse(board, self.grammar.style());
            return rows.map_or(found, Content::Rows);
        }
        (heading.name, heading.par) = (name.map(str::to_owned), Some(par));
        found
    }

    /// The next unit. Plain rows go straight into `draft`, as long as it needs more.
    fn unit(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<Unit>> {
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
        let shown = crate::error::excerpt(text.lines().next().unwrap_or(""));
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

    fn classify(&self, text: &str) -> Content {
        if !self.grammar.alphabet.is_custom() && flip::is_id(text.trim_matches(is_separator)) {
            return Content::Flip(text.trim_matches(is_separator).to_owned());
        }
        Rows::parse(text, self.grammar.style())
            .map_or_else(Content::Other, |rows| self.admitted(rows))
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

impl Unit {
    fn len_as_row(&self) -> usize {
        if let Content::Rows(rows) = &self.content { rows.cells.len() } else { 0 }
    }
}

impl Heading {
    /// Fails with the objection to the first title that `suspect` picks out.
    fn refuse_titles(&mut self, suspect: impl Fn(&Title) -> bool) -> Result<()> {
        self.titles
            .iter()
            .position(suspect)
            .map_or(Ok(()), |at| Err(self.titles.remove(at).objection))
    }

    fn name(&self) -> Option<String> {
        let title = self.titles.first().map(|title| title.text.trim_matches(is_separator));
        self.name.as_deref().or(title).map(str::to_owned)
    }
}
