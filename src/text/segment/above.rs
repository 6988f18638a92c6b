//! What a line is when no board is being read: a named rule for each kind, in one ordered table.

use std::io::Read;

use super::heading::{Heading, History};
use super::units::{Content, Unit, Units};
use crate::model::{Layout, MAX_SIDE, Size, excerpt};
use crate::text::cells::draft::Form;
use crate::text::cells::row::Rows;
use crate::text::cells::symbols::{Alphabet, Cell};
use crate::text::lex::remarks::{self, Remark};
use crate::text::lex::tokens;
use crate::text::lex::{labels, size};
use crate::{Error, Message, Result};

pub(super) enum Role {
    /// It counts the boards of the input.
    Count(u64),
    Size(Layout),
    /// It says nothing, though the user may need a note on that.
    Skipped(Option<Message>),
    /// It starts a board with these cells, and ends in a comment.
    Commented(Rows),
    /// It is what its content says: a title, or the start of a board.
    Plain,
}

/// A line, with what lies around it.
pub(super) struct Above<'a, R> {
    pub(super) unit: &'a Unit,
    /// What comes after it, for looking ahead.
    pub(super) units: &'a mut Units<R>,
    pub(super) heading: &'a Heading,
    pub(super) history: &'a History,
}

type Rule<T> = fn(&mut T) -> Result<Option<Role>>;

impl<R: Read> Above<'_, R> {
    /// The first that applies decides.
    const RULES: [Rule<Self>; 9] = [
        Self::count_of_boards,
        Self::markdown_header,
        Self::size_line,
        Self::numbered_header,
        Self::rule_or_border,
        Self::programs_note,
        Self::row_too_many,
        Self::row_with_a_gap,
        Self::commented_row,
    ];

    pub(super) fn role(mut self) -> Result<Role> {
        let mut roles = Self::RULES.iter().filter_map(|rule| rule(&mut self).transpose());
        roles.next().unwrap_or(Ok(Role::Plain))
    }

    /// A number at the top of the input, above a size line.
    fn count_of_boards(&mut self) -> Result<Option<Role>> {
        let grammar = self.units.grammar.clone();
        let is_top = self.history.last_board.is_none() && self.heading.lines == 0;
        // A row must not wait for a line past the end of its board.
        let as_row = self.as_row().map(|row| row.cells.len());
        let starts_board = as_row
            .zip(grammar.layout)
            .is_some_and(|(cells, layout)| [layout.row(0).len(), layout.places()].contains(&cells));
        let may_count = is_top && grammar.form == Form::Grid && !starts_board;
        let Some(Size::Side(count)) = size::parse(&self.unit.text).filter(|_| may_count) else {
            return Ok(None);
        };
        let place = self.units.past_blanks(0)?;
        let below = self.units.peek(place)?.and_then(|below| Stated::new(below, &grammar.alphabet));
        let is_size = match below.filter(|below| !below.is_board && as_row != Some(below.cells)) {
            Some(stated) => matches!(stated.judge(self.units, place + 1)?, Ok(Some(_))),
            None => false,
        };
        Ok(is_size.then_some(Role::Count(count as u64)))
    }

    /// `5`, `3 5` or `3x5`.
    fn size_line(&mut self) -> Result<Option<Role>> {
        let is_due = self.units.grammar.form == Form::Grid && self.heading.size.is_none();
        let Some(stated) = Stated::new(self.unit, &self.units.grammar.alphabet).filter(|_| is_due)
        else {
            return Ok(None);
        };
        let size = stated.judge(self.units, 0)?.map_err(|message| self.unit.refusal(message))?;
        Ok(size.map(Role::Size))
    }

    /// The line below, if this one numbers the columns and is not a whole board.
    fn below_numbers(&mut self) -> Result<Option<&Unit>> {
        let Unit { text, .. } = self.unit;
        let fills =
            |layout: Layout| self.as_row().is_some_and(|row| row.cells.len() == layout.places());
        let is_header = labels::numbers_the_columns(text) && tokens::delimiter(text).is_some();
        if !is_header || self.heading.size.or(self.units.grammar.layout).is_some_and(fills) {
            return Ok(None);
        }
        self.units.peek(0)
    }

    fn as_row(&self) -> Option<&Rows> {
        self.unit.rows().filter(|rows| rows.are_states(&self.units.grammar.alphabet))
    }

    fn header(&self, remedy: Option<&str>) -> Role {
        let shown = excerpt(&self.unit.text);
        Role::Skipped(remedy.map(|remedy| {
            Message(format!("`{shown}` is read as a header; if it is a row, {remedy}"))
        }))
    }

    /// `| 1 | 2 | 3 |` above a Markdown border.
    fn markdown_header(&mut self) -> Result<Option<Role>> {
        let is_header = self.below_numbers()?.is_some_and(|below| remarks::underlines(&below.text));
        Ok(is_header.then(|| self.header(self.as_row().map(|_| "drop the border below it"))))
    }

    /// `0,1,2`, where that is no row of the board below it.
    fn numbered_header(&mut self) -> Result<Option<Role>> {
        let (is_row, width) = (self.as_row().is_some(), tokens::tokens(&self.unit.text).count());
        let is_grid = self.units.grammar.form == Form::Grid;
        let below =
            self.below_numbers()?.and_then(Unit::rows).filter(|row| is_grid && row.lens == [width]);
        let is_header = below.is_some_and(|row| !is_row || matches!(row.cells[0], Cell::Symbol(_)));
        Ok(is_header.then(|| self.header(Some("give the ⟨mod⟩ that it needs"))))
    }

    /// `---` or `|---|---|`, unless its strokes are cells of the boards beside it.
    fn rule_or_border(&mut self) -> Result<Option<Role>> {
        let (stroke, is_border) = match self.unit.remark {
            Some(Remark::Border) => ('-', true),
            Some(Remark::Rule(stroke)) => (stroke, false),
            _ => return Ok(None),
        };
        let is_under_header =
            is_border && self.heading.ends_in_bars && !self.heading.ends_in_border;
        let skipped = |is_rule: bool| Ok(is_rule.then_some(Role::Skipped(None)));
        let Some(rows) = self.unit.rows().filter(|_| !is_under_header) else {
            return skipped(true);
        };

        let grammar = self.units.grammar.clone();
        let fills = |layout: Layout| layout.places() == rows.cells.len();
        let is_whole = rows.whole || grammar.layout.map_or(grammar.form == Form::List, fills);
        let above = self.history.last_board.as_ref().map(|board| &board.cells[..]);
        let goes_with = |cells: &[Cell]| !cells.is_empty() && grammar.alphabet.fits(cells, stroke);
        if above.map_or(is_whole && !is_border, |above| stroke != '_' && goes_with(above)) {
            return skipped(false);
        }
        let place = if grammar.layout.is_some() { self.units.past_blanks(0)? } else { 0 };
        skipped(
            match self
                .units
                .peek(place)?
                .map(|below| below.rows().filter(|_| below.level.is_none()))
            {
                Some(Some(below)) => rows.whole && !below.whole || !goes_with(&below.cells[..1]),
                Some(None) => !rows.whole,
                None => !rows.whole && above.is_some(),
            },
        )
    }

    /// A spreadsheet's `sep=;`, or the language of a Markdown fence.
    fn programs_note(&mut self) -> Result<Option<Role>> {
        let Unit { content, is_fence, text, .. } = self.unit;
        let is_note = *is_fence || remarks::names_a_separator(text);
        Ok((is_note && matches!(content, Content::Other(_))).then_some(Role::Skipped(None)))
    }

    /// The row that it is, if it comes straight below the last board.
    fn row_below_board(&self) -> Option<&Rows> {
        let is_adjacent = self.heading.lines == 0 && !self.heading.has_blank;
        self.unit.rows().filter(|rows| is_adjacent && !rows.whole)
    }

    /// A row straight below a board that ended at the size that it gave itself.
    fn row_too_many(&mut self) -> Result<Option<Role>> {
        match self.row_below_board().filter(|_| self.history.is_self_sized) {
            Some(_) => Err(self
                .unit
                .refusal("a row too many for the size above; part boards with a blank line")),
            None => Ok(None),
        }
    }

    /// A row below the likes of `01 10`, which was then more likely a row with a gap in it.
    fn row_with_a_gap(&mut self) -> Result<Option<Role>> {
        let is_open = self.units.grammar.form == Form::Grid && self.units.grammar.layout.is_none();
        let above = self.history.last_board.as_ref().filter(|above| is_open && above.on_one_line);
        let lost = above
            .zip(self.row_below_board())
            .and_then(|(above, row)| row.cells.len().checked_sub(above.places));
        if lost.is_some_and(|lost| lost <= 1) {
            let message = "this line is one board, but as long as the row below it; close its gaps, or part the boards with a blank line";
            return Err(Error::invalid(message).at(self.unit.line - 1, ""));
        }
        Ok(None)
    }

    /// `0 1 0 # top`, if it is as long as a row should be. If not, it is a title with a number.
    fn commented_row(&mut self) -> Result<Option<Role>> {
        /// Fewer cells between slashes may be a date.
        const USUAL_BOARD: usize = 9;
        let is_text = matches!(self.unit.content, Content::Other(_)) && self.unit.level.is_none();
        let Some(rows) =
            is_text.then(|| self.units.grammar.before_comment(&self.unit.text)).flatten()
        else {
            return Ok(None);
        };
        let grammar = self.units.grammar.clone();
        let len = rows.cells.len();
        let is_row = match self.heading.size.or(grammar.layout) {
            Some(layout) => len == layout.places() || !rows.whole && len == layout.cols(),
            None if rows.whole => len >= USUAL_BOARD,
            None => self.units.peek(0)?.is_some_and(|below| {
                let commented = grammar.before_comment(&below.text);
                below.rows().or(commented.as_ref()).is_some_and(|below| below.lens == rows.lens)
            }),
        };
        Ok(is_row.then_some(Role::Commented(rows)))
    }
}

/// A line that has the shape of a size.
struct Stated {
    size: Layout,
    /// Its cells, if it has any; and whether they could be a row, or a whole board.
    cells: usize,
    is_row: bool,
    is_board: bool,
}

impl Stated {
    fn new(unit: &Unit, alphabet: &Alphabet) -> Option<Self> {
        let (rows, cols) = match size::parse(&unit.text)? {
            Size::Side(side) => (side, side),
            Size::Rectangle(rows, cols) => (rows, cols),
        };
        let states = unit.rows().filter(|rows| rows.are_states(alphabet));
        (rows.max(cols) <= MAX_SIDE).then(|| Self {
            size: Layout::Grid { rows, cols },
            cells: unit.rows().map_or(0, |rows| rows.cells.len()),
            is_row: states.is_some_and(|rows| !rows.whole),
            is_board: states.is_some_and(|rows| rows.whole),
        })
    }

    /// The size, if that is what it is, going by the unit at `place` below it. Numbers that could be a
    /// row are one, unless the row below is unlike them. The inner error says why it is neither.
    fn judge(
        self,
        units: &mut Units<impl Read>,
        place: usize,
    ) -> Result<Result<Option<Layout>, String>> {
        let Self { size, cells, is_row, is_board } = self;
        if let Some(given) = units.grammar.layout {
            let is_row = is_row && [given.cols(), given.places()].contains(&cells);
            return Ok(Ok((!is_row && given == size).then_some(given)));
        }
        // Two packed rows are a board, which must not wait for the next line. Only the likes of
        // `10 10` are also plausible as a size.
        let (rows, cols) = (size.rows(), size.cols());
        if is_board && rows.max(cols) >= 100 && (rows != cols || !rows.is_multiple_of(100)) {
            return Ok(Ok(None));
        }
        let place = units.past_blanks(place)?;
        let grammar = units.grammar.clone();
        let width = units.peek(place)?.filter(|below| below.level.is_none()).and_then(|below| {
            let commented = grammar.before_comment(&below.text);
            let below =
                below.rows().or(commented.as_ref()).filter(|below| !(is_board && below.whole));
            below.map(|below| (below.lens[0], matches!(below.cells[0], Cell::Symbol(_))))
        });
        Ok(match width {
            Some((width, is_symbols))
                if width == cols && (is_symbols || !is_row || cells != width) =>
            {
                Ok(Some(size))
            }
            Some((width, _)) if !is_board && !is_row && cells != width => {
                Err(format!("this says the size is {size}, but the row below has {width} cells"))
            }
            _ => Ok(None),
        })
    }
}
