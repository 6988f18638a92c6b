//! Boards that are typed as tables: lets the facts choose among their [frames](labels::frames), and takes
//! the labels off.

use std::collections::HashSet;
use std::io::Read;

use super::classify::{Content, Unit, Units};
use crate::Result;
use crate::model::{Layout, MAX_SIDE, excerpt};
use crate::text::cells::draft::Form;
use crate::text::labels::{self, Frame, Top};
use crate::text::lex::markup::{self, Remark};
use crate::text::lex::size;
use crate::text::lex::tokens::{self, fields, tokens};
use crate::text::meaning;

/// The labels of a board.
#[derive(Clone, Copy, Default)]
pub(super) struct Labels {
    pub(super) frame: Frame,
    /// Whether numbers that could be cells were taken for labels, because of earlier boards.
    pub(super) are_inferred: bool,
}

/// The facts that earlier boards of the input have shown. They only ever grow, so a board that was
/// read once is read the same way later.
#[derive(Default)]
pub(super) struct History {
    sizes: HashSet<(usize, usize)>,
    frames: HashSet<Frame>,
    first: Option<Frame>,
    /// Whether one had its first row where a Markdown table has its header.
    pub(super) underlines_rows: bool,
}

/// A header in words says nothing about numbers that look like labels, so [`History`] leaves it out.
fn without_header(frame: Frame) -> Frame {
    Frame { top: if frame.top == Top::Header { Top::Row } else { frame.top }, ..frame }
}

impl History {
    pub(super) fn add(&mut self, frame: Frame) {
        self.sizes.insert((frame.rows, frame.cols));
        self.frames.insert(without_header(frame));
        self.first.get_or_insert(without_header(frame));
    }

    pub(super) fn has_size(&self, rows: usize, cols: usize) -> bool {
        self.sizes.contains(&(rows, cols))
    }

    /// Which of a table's frames the earlier boards call for: one that a board had, or else one with the
    /// labels of the first board, unless another frame gives a size that has been seen.
    fn choose(&self, frames: &[Frame]) -> Option<usize> {
        let is_like_first = |frame: &Frame| {
            let is_rival = |other: &Frame| other != frame && self.has_size(other.rows, other.cols);
            let first =
                self.first.map(|first| Frame { rows: frame.rows, cols: frame.cols, ..first });
            first == Some(without_header(*frame)) && !frames.iter().any(is_rival)
        };
        let seen = frames.iter().position(|&frame| self.frames.contains(&without_header(frame)));
        seen.or_else(|| frames.iter().position(is_like_first))
    }
}

/// `| - | - |` is a row of dark cells, and no border.
fn is_border(unit: &Unit) -> bool {
    unit.remark == Some(Remark::Border) && (unit.rows().is_none() || !unit.text.contains(" - "))
}

impl<R: Read> Units<R> {
    /// If a table with labels starts at `first`, takes them off its rows. `stated` is from a size line.
    pub(super) fn take_labels(
        &mut self,
        first: &mut Unit,
        stated: Option<Layout>,
        history: &History,
    ) -> Result<Labels> {
        let layout = stated.or(self.grammar.layout);
        let counts = labels::count(&Vec::from_iter(tokens(&first.text).take(256)));
        // With a size, a row that does not count is a row. A whole board must not wait for the next
        // line, unless it is laid out as a program writes a header.
        let is_row = self.grammar.states(first).zip(layout).is_some_and(|(row, layout)| {
            let is_export = history.first.is_none() && tokens::delimiter(&first.text).is_some();
            !counts || row.cells.len() == layout.places() && !is_export && !first.text.contains('|')
        });
        if is_row || !self.is_table_row(first) || !labels::may_start_table(&first.text) {
            return Ok(Labels::default());
        }
        let is_size_given =
            stated.is_some() || self.grammar.is_size_given || history.first.is_some();
        let (mut frames, len) = self.frames(first, layout, is_size_given, history)?;
        let settled =
            if self.is_own_output(first, len) { Some(0) } else { history.choose(&frames) };
        if let Some(index) = settled {
            frames = vec![frames[index]];
        }
        let Frame { rows, cols, .. } = frames[0];
        let as_cells = match self.grammar.form {
            Form::Grid => format!("give ⟨size={rows}x{cols}⟩"),
            _ => format!("give ⟨size={}⟩", layout.map_or(rows * cols, Layout::places)),
        };
        let meanings = frames.iter().map(|frame| frame.meaning(*frame, &as_cells)).collect();
        let frame = meaning::only(meanings).map_err(|error| error.at(first.line, &first.text))?;
        // Solving the first rows of such a table would print a count before the error.
        if let Some(rows @ 2..) = layout.map(Layout::rows).filter(|_| history.first.is_none())
            && (frame.top == Top::Row && !frame.has_row_labels && counts)
            && self.peek(rows - 1)?.is_some_and(|unit| unit.rows().is_some())
            && self.queue.range(..rows).all(|unit| unit.rows().is_some())
            && self.peek(rows)?.is_none_or(Unit::is_blank)
        {
            return Err(first.error(
                "the table has a row too many for its size; if this line is a header, delete it",
            ));
        }
        if frame.top == Top::Header {
            self.check_header(first, frame)?;
        }

        let rows = (frame.top == Top::Row).then_some(first).into_iter();
        for row in rows.chain(self.queue.range_mut(..len)) {
            if frame.has_row_labels && !is_border(row) {
                let cells = self.grammar.rows(frame.values(&row.text));
                row.content = Content::of(cells.map_err(|error| error.at(row.line, &row.text))?);
                row.text = frame.values(&row.text).to_owned();
            }
        }
        Ok(Labels { frame, are_inferred: settled > Some(0) })
    }

    /// Lists, rows on one line and hexagons never have labels.
    fn is_table_row(&self, unit: &Unit) -> bool {
        let is_comment = unit.text.split(' ').next().is_some_and(markup::is_comment_mark);
        let is_row = unit.rows().map_or(unit.is_text() && !is_comment, |rows| !rows.whole);
        is_row
            && !unit.is_list
            && !tokens::has_decimal_commas(&unit.text, true)
            && self.grammar.form != Form::Hex
    }

    /// The frames of the table that starts at `first` which fit the `layout`, and how many more of its
    /// units are in the queue. It reads ahead only for as long as there may be labels.
    fn frames(
        &mut self,
        first: &Unit,
        layout: Option<Layout>,
        is_size_given: bool,
        history: &History,
    ) -> Result<(Vec<Frame>, usize)> {
        // The units below `first`, and the rows among them.
        let (mut len, mut rows) = (0, 0);
        let mut wanted = 1;
        loop {
            while rows < wanted && len <= 2 * rows + 1 && self.peek(len)?.is_some() {
                if !is_border(&self.queue[len]) && !self.is_table_row(&self.queue[len]) {
                    break;
                }
                (len, rows) = (len + 1, rows + usize::from(!is_border(&self.queue[len])));
            }
            let mut frames = self.frames_so_far(first, len, history)?;
            let plain = Frame { top: Top::Row, has_row_labels: false, ..frames[0] };
            let mut most = MAX_SIDE;
            if let Some(layout) = layout {
                // A given size says that every number is a cell.
                frames.truncate(if is_size_given && frames[0] == plain { 1 } else { usize::MAX });
                meaning::narrow(&mut frames, |frame| match layout {
                    Layout::Grid { cols, .. } => [cols, layout.places()].contains(&frame.cols),
                    _ => layout.places().is_multiple_of(frame.cols),
                });
                if layout.rows() > 1 && frames[0].cols == layout.cols() {
                    most = layout.rows() - usize::from(frames[0].top == Top::Row);
                }
            }
            let may_be_size = layout.is_none() && size::parse(&first.text).is_some();
            let is_open = frames.len() > 1
                || frames[0].has_row_labels
                || frames[0].is_too_small()
                || may_be_size;
            if is_open && rows == wanted && rows < most {
                wanted = most.min(2 * wanted);
                continue;
            }
            match layout.map(Layout::places) {
                Some(places) => {
                    meaning::narrow(&mut frames, |f| (f.rows * f.cols).is_multiple_of(places))
                }
                None => frames.retain(|frame| !frame.is_too_small()),
            }
            frames.extend(frames.is_empty().then_some(plain));
            return Ok((frames, len));
        }
    }

    /// The frames of `first` and the next `len` units.
    fn frames_so_far(&self, first: &Unit, len: usize, history: &History) -> Result<Vec<Frame>> {
        let below = self.queue.range(..len).filter(|unit| !is_border(unit));
        let lines: Vec<&str> = [first].into_iter().chain(below).map(|unit| &*unit.text).collect();
        let is_underlined = len > 0
            && markup::underlines(&self.queue[0].text)
            && !(history.underlines_rows && self.grammar.states(first).is_some());
        // The last field of a row is no label, so it shows the board's symbols.
        let is_size = |below: &Unit| {
            size::parse(&below.text).is_some() && self.grammar.states(below).is_none()
        };
        let is_title = first.is_text()
            && self.queue.front().is_some_and(|below| {
                is_size(below)
                    && fields(&first.text).count() > 1
                    && tokens::margin(&first.text) == 0
            });
        let last = lines.get(1).filter(|_| !is_title).and_then(|line| tokens(line).last());
        let Some(sample) = last.and_then(|last| self.grammar.rows(&format!("{last} {last}")).ok())
        else {
            return Ok(vec![Frame::default()]);
        };
        let is_value = |field: &str| self.grammar.alphabet.is_state(&sample.cells, field);
        labels::frames(&lines, is_underlined, &is_value)
            .map_err(|error| error.at(first.line, &first.text))
    }

    /// Whether a table is written as douse writes a board whose states need separators: with single
    /// spaces, and a blank line after it. douse writes no labels.
    fn is_own_output(&self, first: &Unit, len: usize) -> bool {
        let is_spaced = |unit: &Unit| unit.text.split(' ').eq(tokens(&unit.text));
        (self.grammar.alphabet.is_wide() || self.grammar.alphabet.words.is_some())
            && self.queue.get(len).is_some_and(|after| after.text.is_empty())
            && self.queue.range(..len).chain([first]).all(is_spaced)
    }

    /// Fails if a header says that its columns are not the board's.
    fn check_header(&self, header: &Unit, frame: Frame) -> Result<()> {
        if self.grammar.form == Form::Grid && labels::name_coordinates(&header.text) {
            return Err(header.error(
                "this table lists places; name those cells in ⟨lit⟩, as in r1c2, or delete this line if the rows are a board",
            ));
        }
        let labels: Vec<&str> = fields(&header.text).collect();
        let labels = &labels[labels.len().saturating_sub(frame.cols)..];
        let names: HashSet<&str> = self.grammar.names.iter().map(String::as_str).collect();
        if *labels != *self.grammar.names && names == labels.iter().copied().collect() {
            return Err(header.error(format!(
                "the header has the cells in another order; add the entry `cells: {}` to the buttons",
                excerpt(&labels.join(" "))
            )));
        }
        Ok(())
    }
}
