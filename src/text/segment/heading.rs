//! What stands above a board: titles, a count of the boards, a size line, separators and a header.

use std::io::Read;

use super::classify::{Unit, Units};
use super::unlabel::{History, Labels};
use crate::Result;
use crate::model::{Layout, MAX_SIDE, Size};
use crate::text::cells::draft::Form;
use crate::text::cells::symbols::Cell;
use crate::text::labels::{Frame, Top};
use crate::text::lex::markup::Remark;
use crate::text::lex::size;
use crate::text::lex::tokens::{margin, tokens};
use crate::text::titles::{self, MAX_TITLES, Neighbour, Suspicion};

#[derive(Default)]
pub(super) struct Heading {
    pub(super) titles: Vec<Unit>,
    pub(super) size: Option<Layout>,
    /// A line that counts the boards of the input, and its count.
    pub(super) count: Option<(u64, u64)>,
    /// The labels that were taken off the board.
    pub(super) labels: Labels,
    /// Whether it has a blank line, and any other.
    pub(super) has_blank: bool,
    pub(super) has_text: bool,
}

impl<R: Read> Units<R> {
    /// Reads what stands above the next board, and returns the unit that starts it. `above` is the last
    /// board.
    pub(super) fn read_heading(
        &mut self,
        heading: &mut Heading,
        above: Option<&Neighbour>,
        history: &History,
    ) -> Result<Option<Unit>> {
        // Whether the last line could be the header of a Markdown table.
        let mut has_bars = false;
        while let Some(mut unit) = self.next(None)? {
            let is_top = above.is_none() && !heading.has_text;
            let is_size_due = heading.size.is_none() && !heading.labels.frame.has_row_labels;
            let is_underline = has_bars && unit.remark == Some(Remark::Border);
            has_bars = unit.text.contains('|') && unit.remark != Some(Remark::Border);
            if unit.is_blank() {
                heading.has_blank = true;
                continue;
            } else if is_underline || self.is_separator(&unit, above)? {
                // It says nothing.
            } else if let Some(count) = self.count_of_boards(&unit, is_top)? {
                heading.count = Some((unit.line, count));
            } else if let Some(size) = self.size_line(&unit, 0, is_size_due)? {
                heading.size = Some(size);
            } else if heading.labels.frame.top != Top::Row && !unit.is_text() {
                return Ok(Some(unit));
            } else {
                heading.labels = self.take_labels(&mut unit, heading.size, history)?;
                let Frame { top, rows, cols, .. } = heading.labels.frame;
                match top {
                    Top::Row if unit.is_text() => self.add_title(heading, unit)?,
                    Top::Row => return Ok(Some(unit)),
                    Top::Size => heading.size = Some(Layout::Grid { rows, cols }),
                    Top::Header | Top::Numbers => {}
                }
            }
            heading.has_text = true;
        }
        Ok(None)
    }

    fn add_title(&self, heading: &mut Heading, title: Unit) -> Result<()> {
        // Lines of one shape are a board in unknown symbols, and must not vanish as titles.
        let shape = |unit: &Unit| {
            (tokens(&unit.text).count(), tokens(&unit.text).flat_map(str::chars).count())
        };
        let (fields, len) = shape(&title);
        let is_comment = title.remark == Some(Remark::Comment);
        let is_row = !is_comment && (fields == 1 || fields == len);
        if let Some(first) = heading
            .titles
            .iter()
            .find(|above| is_row && above.remark.is_none() && shape(above) == (fields, len))
        {
            return Err(self.grammar.refusal(first, Suspicion::Mistyped));
        }
        let is_misplaced = heading.size.is_some() && !is_comment;
        if is_misplaced || !titles::is_text(&title.text) || heading.titles.len() == MAX_TITLES {
            return Err(self.grammar.refusal(&title, Suspicion::Mistyped));
        }
        heading.titles.push(title);
        Ok(())
    }

    /// Whether a line is `---` or `|---|---|`, and its strokes are no cells of the boards beside it.
    fn is_separator(&mut self, unit: &Unit, above: Option<&Neighbour>) -> Result<bool> {
        let stroke = match unit.remark {
            Some(Remark::Border) => '-',
            Some(Remark::Rule(stroke)) => stroke,
            _ => return Ok(false),
        };
        let Some(rows) = unit.rows() else { return Ok(true) };
        let grammar = self.grammar.clone();
        let goes_with = |cells: &[Cell]| !cells.is_empty() && grammar.alphabet.fits(cells, stroke);
        let fills = |layout: Layout| layout.places() == rows.cells.len();
        let is_board = unit.remark != Some(Remark::Border)
            && (rows.whole || grammar.layout.map_or(grammar.form == Form::List, fills));
        if above.map_or(is_board, |above| stroke != '_' && goes_with(&above.cells)) {
            return Ok(false);
        }
        let place = if grammar.layout.is_some() { self.past_blanks(0)? } else { 0 };
        Ok(match self.peek(place)?.map(Unit::rows) {
            Some(Some(below)) => rows.whole && !below.whole || !goes_with(&below.cells[..1]),
            Some(None) => !rows.whole,
            None => !rows.whole && above.is_some(),
        })
    }

    /// A number at the top of the input, above a size line.
    fn count_of_boards(&mut self, unit: &Unit, is_top: bool) -> Result<Option<u64>> {
        let Some(Size::Side(count)) = size::parse(&unit.text).filter(|_| is_top) else {
            return Ok(None);
        };
        // A row must not wait for a line past the end of its board.
        if self.grammar.form != Form::Grid || self.starts_given_size(unit) {
            return Ok(None);
        }
        let place = self.past_blanks(0)?;
        let Some(below) = self.queue.remove(place) else { return Ok(None) };
        let is_row = self.grammar.states(&below).is_some_and(|row| {
            row.whole || self.grammar.states(unit).is_some_and(|above| above.lens == row.lens)
        });
        let size = self.size_line(&below, place, !is_row);
        self.queue.insert(place, below);
        Ok(size.is_ok_and(|size| size.is_some()).then_some(count as u64))
    }

    /// Whether a line is the first row of a board of the given size, or all of it.
    fn starts_given_size(&self, unit: &Unit) -> bool {
        self.grammar.states(unit).zip(self.grammar.layout).is_some_and(|(row, layout)| {
            [layout.row(0).len(), layout.places()].contains(&row.cells.len())
        })
    }

    /// `5`, `3 5` or `3x5`, if it `is_due` and fits the unit at `place` below it. Numbers that could be a
    /// row of the same board are left to [`Self::take_labels`].
    fn size_line(&mut self, unit: &Unit, place: usize, is_due: bool) -> Result<Option<Layout>> {
        let (rows, cols) = match size::parse(&unit.text) {
            Some(Size::Side(side)) => (side, side),
            Some(Size::Rectangle(rows, cols)) => (rows, cols),
            None => return Ok(None),
        };
        let (size, states) = (Layout::Grid { rows, cols }, self.grammar.states(unit));
        if !is_due || self.grammar.form != Form::Grid || rows.max(cols) > MAX_SIDE {
            return Ok(None);
        }
        if let Some(given) = self.grammar.layout {
            if given != size && unit.is_text() && unit.text.contains(['x', 'X', '×']) {
                return Err(unit.error(format!("this says the size is {size}, but it is {given}")));
            }
            return Ok((given == size && !self.starts_given_size(unit)).then_some(size));
        }
        // Two packed rows are a board, which must not wait for the next line. Only the likes of
        // `10 10` are also plausible as a size.
        let is_board = states.is_some_and(|rows| rows.whole);
        if is_board && rows.max(cols) >= 100 && (rows != cols || !rows.is_multiple_of(100)) {
            return Ok(None);
        }
        let place = self.past_blanks(place)?;
        let below = self.queue.get(place).filter(|below| below.remark != Some(Remark::Border));
        // A header with an empty corner starts in a later column than its rows.
        let below =
            below.filter(|below| margin(&unit.text) <= margin(&below.text)).and_then(Unit::rows);
        let Some(below) = below.filter(|below| !(is_board && below.whole)) else { return Ok(None) };
        let (width, alphabet) = (below.lens[0], &self.grammar.alphabet);
        let as_row = unit.rows().filter(|own| !own.whole && own.cells.len() == width);
        let is_row = as_row.is_some_and(|own| match states {
            Some(_) => alphabet.admits(&below.cells[..1], own.cells[0]),
            None => !below.are_states(alphabet),
        });
        if width != cols && states.is_none() && as_row.is_none() {
            let message =
                format!("this says the size is {size}, but the row below has {width} cells");
            return Err(unit.error(message));
        }
        // Above a second row, `1,2` numbers the columns.
        let is_header = [rows, width] == [1, 2]
            && !below.is_packed
            && self.peek(place + 1)?.is_some()
            && self.grammar.states(&self.queue[place + 1]).is_some_and(|row| row.lens == [2]);
        Ok((width == cols && !is_row && !is_header).then_some(size))
    }
}
