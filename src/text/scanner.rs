//! The forgiving reader's grammar: which lines make a board.

use std::io::Read;

use super::draft::{Draft, Form, Typed};
use super::flip;
use super::heading::{self, Title};
use super::row::{Rows, is_separator};
use super::symbols::{Cell, Memory};
use super::units::{Content, Grammar, Unit, Units};
use crate::model::{Layout, MAX_SIDE, Size, fail};
use crate::{Error, Result};

/// The most lines of titles above one board.
const MAX_TITLES: usize = 100;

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

/// Whatever stood above the board.
#[derive(Default)]
struct Heading {
    titles: Vec<Title>,
    size: Option<Layout>,
    name: Option<String>,
    par: Option<u64>,
}

pub(super) struct Scanner<R> {
    pub(super) units: Units<R>,
    pub(super) memory: Memory,
    /// The last board ended at the size that it gave itself, so no row may follow at once.
    self_sized: bool,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self { units: Units::new(source, grammar), memory: Memory::default(), self_sized: false }
    }

    /// Whether the next board starts at the next unread byte, and owes nothing to the last.
    pub(super) fn is_between_boards(&self) -> bool {
        self.units.queue.is_empty() && !self.self_sized
    }

    pub(super) fn next(&mut self) -> Result<Option<Scanned>> {
        let mut heading = Heading::default();
        let mut bare = self.is_between_boards();
        self.units.lines.mark();
        let (rows, line, text) = loop {
            let Some(unit) = self.units.next(None)? else {
                if heading.size.is_some() {
                    return Err(Error::invalid("no board follows the size line")
                        .at(self.units.lines.number, ""));
                }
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
                    heading.add_title(Title { objection: error.at(line, &text), text })?;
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

        let mut draft =
            Draft::new(self.units.grammar.form, heading.size.or(self.units.grammar.layout));
        let alphabet = self.units.grammar.alphabet.clone();
        let pushed = draft.push(&rows, &alphabet, line, &text);
        heading.refuse_titles(|title| title.resembles_row(&alphabet, &draft.seen, draft.width))?;
        pushed.map_err(|error| error.at(line, &text))?;
        self.fill(&mut draft)?;
        if draft.layout.is_none() && draft.rows + 1 == draft.width {
            // With the title for a row, the board would be a square.
            heading.refuse_titles(|title| title.is_scramble(draft.width))?;
        }
        self.self_sized =
            draft.is_complete() && draft.layout != self.units.grammar.layout && !rows.whole;

        let typed = draft.finish(&alphabet, &mut self.memory, self.units.grammar.one_row)?;
        let name = heading.name();
        bare &= name.is_none() && self.is_between_boards();
        Ok(Some(Scanned { body: Body::Board(typed), line, name, par: heading.par, bare }))
    }

    /// Reads the rest of a board.
    fn fill(&mut self, draft: &mut Draft) -> Result<()> {
        while !draft.is_complete() {
            let Some(Unit { content, line, text }) = self.units.next(Some(draft))? else { break };
            match content {
                Content::Blank if self.units.grammar.layout.is_some() => Ok(()),
                Content::Blank => break,
                Content::Rows(rows) => draft.push(&rows, &self.units.grammar.alphabet, line, &text),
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
            _ if self.units.grammar.form != Form::Grid || heading.size.is_some() => {
                return Ok(None);
            }
            Some(Size::Side(side)) => (side, side),
            Some(Size::Rectangle(rows, cols)) => (rows, cols),
            None => return Ok(None),
        };
        let (stated, alphabet) = (Layout::Grid { rows, cols }, self.units.grammar.alphabet.clone());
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
        if let Some(given) = self.units.grammar.layout {
            let is_row = as_row.is_some_and(|len| len == given.cols() || len == given.places());
            return Ok((!is_row && given == stated).then_some(given));
        }
        // Two packed rows are a board, which must not wait for the next line. Only the likes of
        // `10 10` are also plausible as a size.
        let plausible = rows.max(cols) < 100 || rows == cols && rows.is_multiple_of(100);
        let is_board = matches!(&unit.content, Content::Rows(rows) if rows.whole && rows.cells.iter().all(is_state));
        if is_board && !plausible {
            return Ok(None);
        }

        let mut blank = None;
        let below = loop {
            match self.units.next(None)? {
                Some(unit @ Unit { content: Content::Blank, .. }) => blank = Some(unit),
                below => break below,
            }
        };
        let width = below.as_ref().and_then(|unit| match &unit.content {
            Content::Rows(rows) if !(is_board && rows.whole) => Some(rows.lens[0]),
            _ => None,
        });
        let is_size = width == Some(cols) && as_row != width;
        for unit in below.into_iter().chain(blank.filter(|_| !is_size)) {
            self.units.queue.push_front(unit);
        }
        if let Some(width) = width.filter(|&width| {
            !is_size && !is_board && as_row.is_none() && unit.len_as_row() != width
        }) {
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
        let found = match self.units.classify(board) {
            flip @ Content::Flip(_) => flip,
            found if name.is_some() && board.contains('/') => found,
            _ => return content,
        };
        if matches!(found, Content::Other(_)) {
            // A mistyped level must not pass for the title of the next.
            let rows = Rows::parse(board, self.units.grammar.style());
            return rows.map_or(found, Content::Rows);
        }
        (heading.name, heading.par) = (name.map(str::to_owned), Some(par));
        found
    }
}

impl Heading {
    fn add_title(&mut self, title: Title) -> Result<()> {
        // Lines of one shape are a board in unknown symbols, and must not vanish as titles.
        self.refuse_titles(|above| above.is_shaped_like(&title))?;
        if !Title::is_possible(&title.text)
            || self.size.is_some()
            || self.titles.len() == MAX_TITLES
        {
            return Err(title.objection);
        }
        self.titles.push(title);
        Ok(())
    }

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
