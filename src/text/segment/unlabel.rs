//! Strips the header and the row labels from a board that is typed as a table.
//!
//! [`labels::labellings`] lists the ways to divide the table into labels and cells. The given size
//! and the earlier boards choose among them. If several are left, that is an error.

use std::collections::HashSet;
use std::io::Read;

use super::classify::{Content, LogicalLine, LogicalLines};
use crate::Result;
use crate::model::{Layout, MAX_SIDE, excerpt};
use crate::text::cells::draft::Geometry;
use crate::text::cells::row::Rows;
use crate::text::labels::{self, FirstLine, Labelling};
use crate::text::lex::markup::{self, Markup};
use crate::text::lex::size;
use crate::text::lex::tokens::{self, fields, tokens};
use crate::text::meaning;

/// The labelling that was chosen for a board.
#[derive(Clone, Copy, Default)]
pub(super) struct ChosenLabels {
    pub(super) labelling: Labelling,
    /// Whether numbers that could be cells were taken for labels, because of earlier boards.
    pub(super) are_inferred: bool,
}

/// The sizes and labellings of the earlier boards. Nothing is ever removed, so a board that is
/// repeated is parsed the same way again, as templates require.
#[derive(Default)]
pub(super) struct History {
    sizes: HashSet<(usize, usize)>,
    labellings: HashSet<Labelling>,
    first: Option<Labelling>,
    /// Whether a board had a border below its first row of cells, where Markdown has one below a
    /// header.
    pub(super) underlines_rows: bool,
}

/// A header in words says nothing about numbers that look like labels, so [`History`] leaves it out.
fn without_header(labelling: Labelling) -> Labelling {
    Labelling {
        first_line: if labelling.first_line == FirstLine::Header {
            FirstLine::Row
        } else {
            labelling.first_line
        },
        ..labelling
    }
}

impl History {
    pub(super) fn add(&mut self, labelling: Labelling) {
        self.sizes.insert((labelling.rows, labelling.cols));
        self.labellings.insert(without_header(labelling));
        self.first.get_or_insert(without_header(labelling));
    }

    pub(super) fn has_size(&self, rows: usize, cols: usize) -> bool {
        self.sizes.contains(&(rows, cols))
    }

    /// The index of the labelling that the earlier boards suggest. One that a board has had wins.
    /// Failing that, one with the same kinds of labels as the first board wins, unless another
    /// gives a size that has been seen.
    fn choose(&self, labellings: &[Labelling]) -> Option<usize> {
        let is_like_first = |labelling: &Labelling| {
            let is_rival =
                |other: &Labelling| other != labelling && self.has_size(other.rows, other.cols);
            let first = self.first.map(|first| Labelling {
                rows: labelling.rows,
                cols: labelling.cols,
                ..first
            });
            first == Some(without_header(*labelling)) && !labellings.iter().any(is_rival)
        };
        let seen = labellings
            .iter()
            .position(|&labelling| self.labellings.contains(&without_header(labelling)));
        seen.or_else(|| labellings.iter().position(is_like_first))
    }
}

/// Whether a line is a table's border. `| - | - |` is not: it is a row of dark cells.
fn is_border(line: &LogicalLine) -> bool {
    line.markup == Some(Markup::Border) && (line.rows().is_none() || !line.text.contains(" - "))
}

impl<R: Read> LogicalLines<R> {
    /// If a table with labels starts at `first`, strips them from its rows. `stated` is the size
    /// from a size line.
    pub(super) fn take_labels(
        &mut self,
        first: &mut LogicalLine,
        stated: Option<Layout>,
        history: &History,
    ) -> Result<ChosenLabels> {
        // A packed row has no labels, and one this long is no size. So the rest need not be read ahead.
        let is_long_and_packed =
            |row: &Rows| row.cells.len() == first.text.len() && row.cells.len() >= 8;
        if self.grammar.states(first).is_some_and(is_long_and_packed) {
            return Ok(ChosenLabels::default());
        }
        let layout = stated.or(self.grammar.layout);
        let counts = labels::counts_up(&Vec::from_iter(tokens(&first.text).take(256)));
        // If the size is known, a valid row is no header unless it counts up. Even then, a line
        // that is a whole board must not wait for the next, unless it is delimited as a program's
        // header would be.
        let is_row = self.grammar.states(first).zip(layout).is_some_and(|(row, layout)| {
            let is_export = history.first.is_none() && tokens::delimiter(&first.text).is_some();
            !counts || row.cells.len() == layout.places() && !is_export && !first.text.contains('|')
        });
        if is_row || !self.is_table_row(first) || !labels::may_start_table(&first.text) {
            return Ok(ChosenLabels::default());
        }
        let is_size_given =
            stated.is_some() || self.grammar.is_size_given || history.first.is_some();
        let (mut labellings, len) = self.labellings(first, layout, is_size_given, history)?;
        let chosen =
            if self.is_own_output(first, len) { Some(0) } else { history.choose(&labellings) };
        if let Some(index) = chosen {
            labellings = vec![labellings[index]];
        }
        let Labelling { rows, cols, .. } = labellings[0];
        let as_cells = match self.grammar.geometry {
            Geometry::Grid => format!("give ⟨size={rows}x{cols}⟩"),
            _ => format!("give ⟨size={}⟩", layout.map_or(rows * cols, Layout::places)),
        };
        let meanings =
            labellings.iter().map(|labelling| labelling.meaning(*labelling, &as_cells)).collect();
        let labelling =
            meaning::unique(meanings).map_err(|error| error.at(first.number, &first.text))?;
        // If the table has one row too many, refuse it now. Otherwise its first rows would be
        // answered as a board before the error came.
        if let Some(rows @ 2..) = layout.map(Layout::rows).filter(|_| history.first.is_none())
            && (labelling.first_line == FirstLine::Row && !labelling.has_row_labels && counts)
            && self.peek(rows - 1)?.is_some_and(|line| line.rows().is_some())
            && self.queue.range(..rows).all(|line| line.rows().is_some())
            && self.peek(rows)?.is_none_or(LogicalLine::is_blank)
        {
            return Err(first.error(
                "the table has a row too many for its size; if this line is a header, delete it",
            ));
        }
        if labelling.first_line == FirstLine::Header {
            self.check_header(first, labelling)?;
        }

        let rows = (labelling.first_line == FirstLine::Row).then_some(first).into_iter();
        for row in rows.chain(self.queue.range_mut(..len)) {
            if labelling.has_row_labels && !is_border(row) {
                let cells = self.grammar.rows(labelling.values(&row.text));
                row.content = Content::of(cells.map_err(|error| error.at(row.number, &row.text))?);
                row.text = labelling.values(&row.text).to_owned();
            }
        }
        Ok(ChosenLabels { labelling, are_inferred: chosen > Some(0) })
    }

    /// Whether a line could be in a table with labels. Lists, one-line boards and hexagons never
    /// are.
    fn is_table_row(&self, line: &LogicalLine) -> bool {
        let is_comment = line.text.split(' ').next().is_some_and(markup::is_comment_mark);
        let is_row = line.rows().map_or(line.is_text() && !is_comment, |rows| !rows.is_board);
        is_row
            && !line.is_list
            && !tokens::has_decimal_commas(&line.text, true)
            && self.grammar.geometry != Geometry::Hex
    }

    /// The labellings that fit both the table at `first` and the `layout`, and the number of the
    /// table's lines in the queue. It doubles its lookahead for as long as there may be labels.
    fn labellings(
        &mut self,
        first: &LogicalLine,
        layout: Option<Layout>,
        is_size_given: bool,
        history: &History,
    ) -> Result<(Vec<Labelling>, usize)> {
        // The number of lines below `first`, and how many of them are rows and not borders.
        let (mut len, mut rows) = (0, 0);
        let mut wanted = 1;
        loop {
            while rows < wanted && len <= 2 * rows + 1 && self.peek(len)?.is_some() {
                if !is_border(&self.queue[len]) && !self.is_table_row(&self.queue[len]) {
                    break;
                }
                (len, rows) = (len + 1, rows + usize::from(!is_border(&self.queue[len])));
            }
            let mut labellings = self.labellings_so_far(first, len, history)?;
            let plain =
                Labelling { first_line: FirstLine::Row, has_row_labels: false, ..labellings[0] };
            let mut most = MAX_SIDE;
            if let Some(layout) = layout {
                // A given size says that every number is a cell.
                if is_size_given && labellings[0] == plain {
                    labellings.truncate(1);
                }
                meaning::narrow(&mut labellings, |labelling| match layout {
                    Layout::Grid { cols, .. } => [cols, layout.places()].contains(&labelling.cols),
                    _ => layout.places().is_multiple_of(labelling.cols),
                });
                if layout.rows() > 1 && labellings[0].cols == layout.cols() {
                    most = layout.rows() - usize::from(labellings[0].first_line == FirstLine::Row);
                }
            }
            let may_be_size = layout.is_none() && size::parse(&first.text).is_some();
            let is_undecided = labellings.len() > 1
                || labellings[0].has_row_labels
                || labellings[0].is_too_small()
                || may_be_size;
            if is_undecided && rows == wanted && rows < most {
                wanted = most.min(2 * wanted);
                continue;
            }
            match layout.map(Layout::places) {
                Some(places) => {
                    meaning::narrow(&mut labellings, |f| (f.rows * f.cols).is_multiple_of(places))
                }
                None => labellings.retain(|labelling| !labelling.is_too_small()),
            }
            labellings.extend(labellings.is_empty().then_some(plain));
            return Ok((labellings, len));
        }
    }

    /// The labellings of `first` and the next `len` lines.
    fn labellings_so_far(
        &self,
        first: &LogicalLine,
        len: usize,
        history: &History,
    ) -> Result<Vec<Labelling>> {
        let below = self.queue.range(..len).filter(|line| !is_border(line));
        let lines: Vec<&str> = [first].into_iter().chain(below).map(|line| &*line.text).collect();
        let is_underlined = len > 0
            && markup::underlines(&self.queue[0].text)
            && !(history.underlines_rows && self.grammar.states(first).is_some());
        // Text above a size line is a title and not a header.
        let is_size = |below: &LogicalLine| {
            size::parse(&below.text).is_some() && self.grammar.states(below).is_none()
        };
        let is_title = first.is_text()
            && self.queue.front().is_some_and(|below| {
                is_size(below)
                    && fields(&first.text).count() > 1
                    && tokens::margin(&first.text) == 0
            });
        // The last field of a row is never a label, so it shows which symbols the board uses.
        let last = lines.get(1).filter(|_| !is_title).and_then(|line| tokens(line).last());
        let Some(sample) = last.and_then(|last| self.grammar.rows(&format!("{last} {last}")).ok())
        else {
            return Ok(vec![Labelling::default()]);
        };
        let is_value = |field: &str| self.grammar.alphabet.is_state(&sample.cells, field);
        labels::labellings(&lines, is_underlined, &is_value)
            .map_err(|error| error.at(first.number, &first.text))
    }

    /// Whether a table is written as douse writes a board whose states need separators: with single
    /// spaces, and a blank line after it. douse writes no labels.
    fn is_own_output(&self, first: &LogicalLine, len: usize) -> bool {
        let is_spaced = |line: &LogicalLine| line.text.split(' ').eq(tokens(&line.text));
        (self.grammar.alphabet.is_multidigit() || self.grammar.alphabet.words.is_some())
            && self.queue.get(len).is_some_and(|after| after.text.is_empty())
            && self.queue.range(..len).chain([first]).all(is_spaced)
    }

    /// Fails if a header shows that the table is a list of coordinates, or has a wiring's cells in
    /// another order.
    fn check_header(&self, header: &LogicalLine, labelling: Labelling) -> Result<()> {
        if self.grammar.geometry == Geometry::Grid && labels::names_coordinates(&header.text) {
            return Err(header.error(
                "this table lists places; name those cells in ⟨lit⟩, as in r1c2, or delete this line if the rows are a board",
            ));
        }
        let labels: Vec<&str> = fields(&header.text).collect();
        let labels = &labels[labels.len().saturating_sub(labelling.cols)..];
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
