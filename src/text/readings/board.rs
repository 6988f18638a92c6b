//! Pastes that read as a board, though perhaps not as the one that was meant.

use crate::model::{Size, excerpt};
use crate::text::cells::draft::{Draft, Form, SPACES_FOR_OFF};
use crate::text::cells::symbols::{Cell, Memory};
use crate::text::choose::{Reading, choose};
use crate::text::lex::labels::{self, LABELS};
use crate::text::lex::size;
use crate::text::lex::tokens::{self, is_parted, tokens};
use crate::{Error, Message, Result};

/// A whole board, and what came with it.
pub(crate) struct Paste<'a> {
    pub(crate) draft: &'a Draft,
    pub(crate) memory: &'a Memory,
    /// The cells on its first line, and that line.
    pub(crate) first: (usize, &'a str),
    /// The title straight above it, and its line.
    pub(crate) title: Option<(&'a str, u64)>,
    /// Whether its size was known before its rows.
    pub(crate) is_sized: bool,
    /// Whether it starts the input, where a file has its header.
    pub(crate) is_first: bool,
}

/// Gives another reading of a board, if it has the signs of one.
type Rival = fn(&Paste) -> Option<Reading<()>>;

const RIVALS: [Rival; 5] =
    [labelled_rows, empty_column, numbered_header, count_above, spaces_for_off];

impl Paste<'_> {
    /// Refuses it, or adds a note, if it could be meant in another way.
    pub(crate) fn judge(&self, notes: &mut Vec<Message>) -> Result<()> {
        let mut readings: Vec<_> = RIVALS.iter().filter_map(|rival| rival(self)).collect();
        if readings.is_empty() {
            return Ok(());
        }
        readings.insert(0, Reading::new(Ok(()), "cells alone", "part its rows with /"));
        choose("the board", readings, &[], notes).map_err(|error| self.draft.blame(error))
    }

    /// The title, if it could label the columns of a grid that is typed a row a line, with gaps.
    fn header(&self) -> Option<(Vec<&str>, &str, u64)> {
        let (cells, line) = self.first;
        let is_table =
            self.draft.form == Form::Grid && cells == self.draft.width && is_parted(line);
        let (title, number) = self.title.filter(|_| is_table && !self.is_sized)?;
        Some((tokens(title).collect(), title, number))
    }
}

/// A header whose first column labels the rows.
fn labelled_rows(paste: &Paste) -> Option<Reading<()>> {
    let (names, title, line) = paste.header()?;
    let Draft { rows, width, look, .. } = paste.draft;
    let run_on = |names: &[&str]| labels::run_on(names.iter().copied());
    let counts = look.next_label.is_some() && *rows >= 2;
    let is_delimited = tokens::delimiter(title).is_some() && !title.contains(", ");

    let has_empty_corner = names.len() + 1 == *width && names.len() >= 2;
    let has_corner = names.len() == *width && *width >= 3 && *rows >= 3 && !run_on(&names);
    let is_header = has_empty_corner && (run_on(&names) || is_delimited && counts)
        || has_corner && counts && (run_on(&names[1..]) || is_delimited && rows + 1 == *width);
    // `A B C` may well be a title, unless it is laid out as a header.
    let is_plain = counts && (has_corner || is_delimited || title.starts_with(' '))
        || tokens::margin(title) > tokens::margin(paste.first.1);
    let reading =
        Reading::new(Err(Error::invalid(LABELS)), "rows with labels", "leave only the cells");
    is_header.then(|| reading.strong_if(is_plain).at(line, title))
}

/// A header with one label more than the rows have cells.
fn empty_column(paste: &Paste) -> Option<Reading<()>> {
    let (names, title, _) = paste.header()?;
    let delimiter = tokens::delimiter(title);
    (names.len() == paste.draft.width + 1 && labels::run_on(names.into_iter())).then(|| {
        let reading = Reading::suspected(
            "a header over a column with no cells",
            "type 0 in it, or drop its label",
        );
        let has_room = |c: char| paste.first.1.matches(c).count() >= title.matches(c).count();
        reading.strong_if(delimiter.is_some_and(has_room))
    })
}

/// `0,1,2` at the top of a file, as pandas writes it.
fn numbered_header(paste: &Paste) -> Option<Reading<()>> {
    let (cells, line) = paste.first;
    let Draft { rows, width, .. } = *paste.draft;
    let is_top = paste.is_first && paste.title.is_none() && cells == width && rows > 1;
    // Without its first row, it would be a square.
    let is_unusual = rows == width + 1 && width > 2 && !paste.is_sized;
    let is_export = tokens::delimiter(line).is_some();
    (is_top && (is_export || is_unusual) && labels::numbers_the_columns(line)).then(|| {
        Reading::suspected(format!("cells below the header `{}`", excerpt(line)), "drop that line")
    })
}

/// `5`, and then the five lamps of a ring.
fn count_above(paste: &Paste) -> Option<Reading<()>> {
    let (cells, line) = paste.first;
    let below = paste.draft.len() - cells;
    let is_open = paste.draft.form == Form::List && !paste.is_sized;
    (is_open && below > 2 && size::parse(line) == Some(Size::Side(below))).then(|| {
        let sense = format!("a line to count the {below} cells below it");
        Reading::suspected(sense, "drop it, or type the board on one line").strong_if(true)
    })
}

/// Only lit cells, with spaces between them where dark ones would be.
fn spaces_for_off(paste: &Paste) -> Option<Reading<()>> {
    let Draft { rows, width, look, seen, layout, .. } = paste.draft;
    let is_square_with_them = look.is_spaced() && look.length == *rows && rows > width;
    let has_them = match seen[..] {
        [Cell::Number(1)] => look.is_unevenly_spaced,
        [Cell::Symbol(symbol)] => {
            paste.memory.legend == [(symbol, 1)] && (look.is_unevenly_spaced || is_square_with_them)
        }
        _ => false,
    };
    let reading = || Reading::new(Err(Error::invalid(SPACES_FOR_OFF)), "", "").strong_if(true);
    (has_them && layout.is_none()).then(reading)
}
