//! Parses the lines above a board: titles, a count of the boards, a size line, rules and a table's
//! header.

use std::io::Read;

use super::classify::{LogicalLine, LogicalLines};
use super::unlabel::{ChosenLabels, History};
use crate::Result;
use crate::model::{Layout, MAX_SIDE, Size};
use crate::text::cells::draft::Geometry;
use crate::text::cells::symbols::Cell;
use crate::text::labels::{FirstLine, Labelling};
use crate::text::lex::markup::Markup;
use crate::text::lex::size;
use crate::text::lex::tokens::{margin, tokens};
use crate::text::titles::{self, AdjacentBoard, MAX_TITLES, Objection};

/// What was found above a board.
#[derive(Default)]
pub(super) struct Heading {
    pub(super) titles: Vec<LogicalLine>,
    pub(super) size: Option<Layout>,
    /// If a line counts the input's boards: its number, and the count.
    pub(super) count: Option<(u64, u64)>,
    /// The labels that were taken off the board.
    pub(super) labels: ChosenLabels,
    /// Whether it has a blank line.
    pub(super) has_blank: bool,
    /// Whether it has any line that is not blank.
    pub(super) has_text: bool,
}

impl<R: Read> LogicalLines<R> {
    /// Fills in `heading`, and returns the first line of the board below it. `above` is the
    /// previous board.
    pub(super) fn read_heading(
        &mut self,
        heading: &mut Heading,
        above: Option<&AdjacentBoard>,
        history: &History,
    ) -> Result<Option<LogicalLine>> {
        // Whether the last line could be the header of a Markdown table.
        let mut has_bars = false;
        while let Some(mut line) = self.next(None)? {
            let is_top = above.is_none() && !heading.has_text;
            let is_size_due = heading.size.is_none() && !heading.labels.labelling.has_row_labels;
            let is_underline = has_bars && line.markup == Some(Markup::Border);
            has_bars = line.text.contains('|') && line.markup != Some(Markup::Border);
            if line.is_blank() {
                heading.has_blank = true;
                continue;
            } else if is_underline || self.is_separator(&line, above)? {
                // Skip it.
            } else if let Some(count) = self.count_of_boards(&line, is_top)? {
                heading.count = Some((line.number, count));
            } else if let Some(size) = self.size_line(&line, 0, is_size_due)? {
                heading.size = Some(size);
            } else if heading.labels.labelling.first_line != FirstLine::Row && !line.is_text() {
                return Ok(Some(line));
            } else {
                heading.labels = self.take_labels(&mut line, heading.size, history)?;
                let Labelling { first_line, rows, cols, .. } = heading.labels.labelling;
                match first_line {
                    FirstLine::Row if line.is_text() => self.add_title(heading, line)?,
                    FirstLine::Row => return Ok(Some(line)),
                    FirstLine::Size => heading.size = Some(Layout::Grid { rows, cols }),
                    FirstLine::Header | FirstLine::Numbers => {}
                }
            }
            heading.has_text = true;
        }
        Ok(None)
    }

    /// Adds a line of text to the titles, or fails if it cannot be one.
    fn add_title(&self, heading: &mut Heading, title: LogicalLine) -> Result<()> {
        // Two lines with the same numbers of tokens and characters are probably a board in unknown
        // symbols, and must not be skipped as titles.
        let shape = |line: &LogicalLine| {
            (tokens(&line.text).count(), tokens(&line.text).flat_map(str::chars).count())
        };
        let (fields, len) = shape(&title);
        let is_comment = title.markup == Some(Markup::Comment);
        let is_row = !is_comment && (fields == 1 || fields == len);
        if let Some(first) = heading
            .titles
            .iter()
            .find(|above| is_row && above.markup.is_none() && shape(above) == (fields, len))
        {
            return Err(self.grammar.refusal(first, Objection::Mistyped));
        }
        let is_misplaced = heading.size.is_some() && !is_comment;
        if is_misplaced || !titles::is_text(&title.text) || heading.titles.len() == MAX_TITLES {
            return Err(self.grammar.refusal(&title, Objection::Mistyped));
        }
        heading.titles.push(title);
        Ok(())
    }

    /// Whether a line such as `---` or `|---|---|` can be skipped. It cannot if its characters
    /// could be cells of the board above or below.
    fn is_separator(&mut self, line: &LogicalLine, above: Option<&AdjacentBoard>) -> Result<bool> {
        let stroke = match line.markup {
            Some(Markup::Border) => '-',
            Some(Markup::Rule(stroke)) => stroke,
            _ => return Ok(false),
        };
        let Some(rows) = line.rows() else { return Ok(true) };
        let grammar = self.grammar.clone();
        let goes_with = |cells: &[Cell]| !cells.is_empty() && grammar.alphabet.fits(cells, stroke);
        let fills = |layout: Layout| layout.places() == rows.cells.len();
        let is_board = line.markup != Some(Markup::Border)
            && (rows.is_board || grammar.layout.map_or(grammar.geometry == Geometry::List, fills));
        if above.map_or(is_board, |above| stroke != '_' && goes_with(&above.cells)) {
            return Ok(false);
        }
        let ahead = if grammar.layout.is_some() { self.past_blanks(0)? } else { 0 };
        Ok(match self.peek(ahead)?.map(LogicalLine::rows) {
            Some(Some(below)) => rows.is_board && !below.is_board || !goes_with(&below.cells[..1]),
            Some(None) => !rows.is_board,
            None => !rows.is_board && above.is_some(),
        })
    }

    /// Parses a count of the boards, as contest inputs have: a lone number at the top, above a size
    /// line.
    fn count_of_boards(&mut self, line: &LogicalLine, is_top: bool) -> Result<Option<u64>> {
        let Some(Size::Side(count)) = size::parse(&line.text).filter(|_| is_top) else {
            return Ok(None);
        };
        // Do not look ahead from what may be a whole board, since more input may never come.
        if self.grammar.geometry != Geometry::Grid || self.starts_given_size(line) {
            return Ok(None);
        }
        let ahead = self.past_blanks(0)?;
        let Some(below) = self.queue.remove(ahead) else { return Ok(None) };
        let is_row = self.grammar.states(&below).is_some_and(|row| {
            row.is_board || self.grammar.states(line).is_some_and(|above| above.lens == row.lens)
        });
        let size = self.size_line(&below, ahead, !is_row);
        self.queue.insert(ahead, below);
        Ok(size.is_ok_and(|size| size.is_some()).then_some(count as u64))
    }

    /// Whether a line is the first row of a board of the given size, or all of it.
    fn starts_given_size(&self, line: &LogicalLine) -> bool {
        self.grammar.states(line).zip(self.grammar.layout).is_some_and(|(row, layout)| {
            [layout.row(0).len(), layout.places()].contains(&row.cells.len())
        })
    }

    /// Parses a size line such as `5`, `3 5` or `3x5`. It counts only if one `is_due`, and if it
    /// fits the row at index `ahead` of the lookahead. Numbers that could also be a row of that
    /// board are left to [`Self::take_labels`].
    fn size_line(
        &mut self,
        line: &LogicalLine,
        ahead: usize,
        is_due: bool,
    ) -> Result<Option<Layout>> {
        let (rows, cols) = match size::parse(&line.text) {
            Some(Size::Side(side)) => (side, side),
            Some(Size::Rectangle(rows, cols)) => (rows, cols),
            None => return Ok(None),
        };
        let (size, states) = (Layout::Grid { rows, cols }, self.grammar.states(line));
        if !is_due || self.grammar.geometry != Geometry::Grid || rows.max(cols) > MAX_SIDE {
            return Ok(None);
        }
        if let Some(given) = self.grammar.layout {
            if given != size && line.is_text() && line.text.contains(['x', 'X', '×']) {
                return Err(line.error(format!("this says the size is {size}, but it is {given}")));
            }
            return Ok((given == size && !self.starts_given_size(line)).then_some(size));
        }
        // `110 101` is a board of two packed rows, and must not wait for the next line. Only the
        // likes of `10 10` or `200 200` are also plausible as a size.
        let is_board = states.is_some_and(|rows| rows.is_board);
        if is_board && rows.max(cols) >= 100 && (rows != cols || !rows.is_multiple_of(100)) {
            return Ok(None);
        }
        let ahead = self.past_blanks(ahead)?;
        let below = self.queue.get(ahead).filter(|below| below.markup != Some(Markup::Border));
        // A header with an empty corner starts in a later column than its rows.
        let below = below
            .filter(|below| margin(&line.text) <= margin(&below.text))
            .and_then(LogicalLine::rows);
        let Some(below) = below.filter(|below| !(is_board && below.is_board)) else {
            return Ok(None);
        };
        let (width, alphabet) = (below.lens[0], &self.grammar.alphabet);
        let as_row = line.rows().filter(|own| !own.is_board && own.cells.len() == width);
        let is_row = as_row.is_some_and(|own| match states {
            Some(_) => alphabet.admits(&below.cells[..1], own.cells[0]),
            None => !below.are_states(alphabet),
        });
        if width != cols && states.is_none() && as_row.is_none() {
            let message =
                format!("this says the size is {size}, but the row below has {width} cells");
            return Err(line.error(message));
        }
        // Above a second row, `1,2` numbers the columns.
        let is_header = [rows, width] == [1, 2]
            && !below.is_packed
            && self.peek(ahead + 1)?.is_some()
            && self.grammar.states(&self.queue[ahead + 1]).is_some_and(|row| row.lens == [2]);
        Ok((width == cols && !is_row && !is_header).then_some(size))
    }
}
