//! The forgiving reader's grammar: which lines make a board.
//!
//! A line is a row, or it is left out of the board. Only these are ever left out: blank lines, a size
//! line, rules and borders whose strokes are not cells of the boards beside them, and titles and
//! comments that hold no cells (see [`Title`]). Anything else is an error.

use std::io::Read;

use super::doubts;
use super::heading::{Heading, History};
use super::title::{Neighbour, Title};
use super::units::{Content, Grammar, Unit, Units};
use crate::model::{Layout, MAX_SIDE, Size, fail};
use crate::text::cells::draft::{Draft, Form, Typed};
use crate::text::cells::row::{Rows, is_separator};
use crate::text::cells::symbols::{Cell, Memory};
use crate::text::lex::remarks;
use crate::text::lex::size;
use crate::text::readings::level;
use crate::{Error, Message, Result};

/// The most comments and rules in a row inside a board or straight after it.
const MAX_DIVIDERS: usize = 100;

impl Grammar {
    /// Reads a text that holds one board and nothing else.
    pub(crate) fn parse(&self, text: &str) -> Result<Typed> {
        let mut scanner = Scanner::new(text.as_bytes(), self.clone());
        match (scanner.next()?, scanner.next()?) {
            (Some(Scanned { body: Body::Board(typed), .. }), None) => Ok(typed),
            (None, _) => fail!(Invalid, "there is no board here"),
            _ => fail!(Invalid, "expected one board, as rows such as 010/111"),
        }
    }
}

pub(crate) enum Body {
    Board(Typed),
    Json(String),
    Flip(String),
}

pub(crate) struct Scanned {
    pub(crate) body: Body,
    pub(crate) line: u64,
    pub(crate) name: Option<String>,
    pub(crate) par: Option<u64>,
    pub(crate) notes: Vec<Message>,
    /// Any text that differs from it only in the values of its cells would be read the same way.
    pub(crate) bare: bool,
}

pub(crate) struct Scanner<R> {
    pub(crate) units: Units<R>,
    pub(crate) memory: Memory,
    history: History,
    /// The last board ended at the size that it gave itself, so no row may follow at once.
    self_sized: bool,
    /// The last board was a square that only a comment or a rule on this line ended. Unless the next
    /// is a square too, that line was inside a board.
    divided_at: Option<u64>,
    /// For the board being read: see [`Scanned::bare`].
    bare: bool,
}

fn inside_or_between(line: u64) -> Error {
    let message = "this line could be inside a board or between two; part boards with a blank line, or give ⟨size⟩";
    Error::invalid(message).at(line, "")
}

impl<R: Read> Scanner<R> {
    pub(crate) fn new(source: R, grammar: Grammar) -> Self {
        Self {
            units: Units::new(source, grammar),
            memory: Memory::default(),
            history: History::default(),
            self_sized: false,
            divided_at: None,
            bare: false,
        }
    }

    /// Whether the next board starts at the next unread byte, and owes nothing to the last.
    fn is_between_boards(&self) -> bool {
        self.units.is_drained() && !self.self_sized
    }

    pub(crate) fn next(&mut self) -> Result<Option<Scanned>> {
        let mut heading = Heading::default();
        self.bare = self.is_between_boards();
        self.units.lines.mark();
        let Some(Unit { content, line, text }) = self.read_heading(&mut heading)? else {
            if heading.size.is_some() {
                let error = Error::invalid("no board follows the size line");
                return Err(error.at(self.units.lines.number, ""));
            }
            return heading.check_end(&self.units.grammar.alphabet, &self.history).map(|()| None);
        };
        let body = match content {
            Content::Rows(rows) => {
                Body::Board(self.read_board(&mut heading, &rows, line, &text)?)
            }
            Content::Json(json) => Body::Json(json),
            Content::Flip(id) => Body::Flip(id),
            _ => unreachable!("a heading ends at a board"),
        };
        if !matches!(body, Body::Board(_)) {
            let board = Neighbour { places: usize::MAX, on_one_line: true, ..Neighbour::default() };
            heading.refuse_damaged_puzzles()?;
            heading.check(&self.units.grammar.alphabet, &board, None, &mut self.history)?;
            self.history.last_board = Some(board);
        }
        let name = heading.name();
        let bare = self.bare && self.is_between_boards();
        Ok(Some(Scanned { body, line, name, par: heading.par, notes: heading.notes, bare }))
    }

    /// Reads what stands above a board, and returns the unit that starts it.
    fn read_heading(&mut self, heading: &mut Heading) -> Result<Option<Unit>> {
        // Whether the line above could be the header of a Markdown table.
        let mut below_bars = false;
        let next_line = self.units.lines.number + u64::from(self.units.is_drained());
        while let Some(unit) = self.units.next(None)? {
            let follows_rows = std::mem::take(&mut self.self_sized);
            let under_header = std::mem::replace(&mut below_bars, unit.text.contains('|'));
            if let Some(layout) = self.size_line(&unit, heading)? {
                heading.size = Some(layout);
                self.bare = false;
                continue;
            }
            if self.is_rule_above(&unit, under_header)? {
                self.bare = false;
                continue;
            }
            let Unit { content, line, text } = unit;
            let content =
                self.as_level(content, &text, heading).map_err(|error| error.at(line, &text))?;
            match content {
                Content::Blank => self.bare &= !below_bars,
                Content::Rows(rows) if follows_rows && !rows.whole => {
                    let message =
                        "a row too many for the size above; part boards with a blank line";
                    return Err(Error::invalid(message).at(line, &text));
                }
                Content::Rows(rows) if line == next_line && self.is_split_row_above(&rows) => {
                    let message = "this line is one board, but as long as the row below it; close its gaps, or part the boards with a blank line";
                    return Err(Error::invalid(message).at(line - 1, ""));
                }
                // A spreadsheet's note of its separator.
                Content::Other(_) if text.trim_matches(is_separator) == "sep=" => self.bare = false,
                Content::Fence(_)
                    if text.trim().chars().all(|c| c.is_ascii_lowercase() || c == '+') =>
                {
                    self.bare = false;
                }
                Content::Other(error) | Content::Fence(error) => {
                    heading.add_title(Title::new(text, line, error)?)?
                }
                content => return Ok(Some(Unit { content, line, text })),
            }
        }
        Ok(None)
    }

    /// Whether the last board, such as `01 10`, was more likely a row like this with a gap in it.
    fn is_split_row_above(&self, row: &Rows) -> bool {
        let Grammar { form, layout, .. } = self.units.grammar;
        let is_as_long = |above: &Neighbour| {
            above.on_one_line
                && row.cells.len().checked_sub(above.places).is_some_and(|lost| lost <= 1)
        };
        form == Form::Grid
            && layout.is_none()
            && !row.whole
            && self.history.last_board.as_ref().is_some_and(is_as_long)
    }

    /// Whether a line before a board is a rule or a table's border, and no row.
    fn is_rule_above(&mut self, unit: &Unit, under_header: bool) -> Result<bool> {
        let is_border = remarks::is_border(&unit.text);
        let Some(stroke) = remarks::rule(&unit.text).or(is_border.then_some('-')) else {
            return Ok(false);
        };
        let Content::Rows(rows) = &unit.content else { return Ok(true) };
        if is_border && under_header {
            return Ok(true);
        }

        let Grammar { alphabet, form, layout, .. } = self.units.grammar.clone();
        let is_whole = rows.whole
            || layout.map_or(form == Form::List, |layout| layout.places() == rows.cells.len());
        let above = self.history.last_board.as_ref().map(|board| &board.cells[..]);
        match above {
            Some(above) if !above.is_empty() && stroke != '_' && alphabet.fits(above, stroke) => {
                return Ok(false);
            }
            None if is_whole && !is_border => return Ok(false),
            _ => self.bare = false,
        }
        let (is_first, is_sized) = (above.is_none(), layout.is_some());
        while is_sized && matches!(self.units.peek()?, Some(Unit { content: Content::Blank, .. })) {
            self.units.queue.pop_front();
        }
        Ok(match self.units.peek()? {
            Some(Unit { content: Content::Rows(below), .. }) => {
                rows.whole && !below.whole || !alphabet.fits(&below.cells[..1], stroke)
            }
            Some(_) => !rows.whole,
            None => !rows.whole && !is_first,
        })
    }

    /// Reads a board from its first rows on.
    fn read_board(
        &mut self,
        heading: &mut Heading,
        rows: &Rows,
        line: u64,
        text: &str,
    ) -> Result<Typed> {
        let Grammar { alphabet, form, layout: given, one_row } = self.units.grammar.clone();
        let mut draft = Draft::new(form, heading.size.or(given));
        let is_sized = draft.layout.is_some();
        let divided_at = self.divided_at.take();
        let pushed = self.push(&mut draft, rows, line, text);
        let mut board = Neighbour {
            cells: draft.seen.clone(),
            width: draft.width,
            places: 0,
            on_one_line: draft.is_complete(),
            flows: form == Form::List,
        };
        let may_be_next = pushed.is_ok() && heading.continues_series(&board, &self.history);
        if !may_be_next {
            heading.refuse_mistyped(&alphabet, &board)?;
        }
        pushed?;
        self.fill(&mut draft)?;

        board.places = draft.len();
        let last_places = self.history.last_board.as_ref().map(|last| last.places);
        if may_be_next && last_places == Some(board.places) {
            heading.accept_titles();
        } else if may_be_next {
            heading.refuse_mistyped(&alphabet, &board)?;
        }
        if let Some(divider) = divided_at.filter(|_| draft.rows != draft.width) {
            return Err(inside_or_between(divider));
        }
        if let Some(title) =
            heading.titles.last().filter(|_| form == Form::Grid && !rows.whole && !is_sized)
            && doubts::heads_labelled_rows(
                &title.text,
                draft.rows,
                draft.width,
                draft.has_numbered_rows(),
            )
        {
            return Err(doubts::labels().at(title.line, &title.text));
        }
        if heading
            .titles
            .last()
            .is_some_and(|title| doubts::heads_an_empty_column(&title.text, draft.width))
            && form == Form::Grid
            && !is_sized
        {
            return Err(doubts::empty_column().at(line, text));
        }
        if form == Form::List && !is_sized && draft.rows > 1 {
            let below = draft.len() - rows.cells.len();
            if below > 2 && size::parse(text) == Some(Size::Side(below)) {
                return Err(doubts::count_above(below).at(line, text));
            }
            self.bare = false;
        }
        self.bare &= !draft.is_unevenly_spaced;
        self.self_sized = draft.is_complete() && draft.layout != given && !rows.whole;

        let typed = draft.finish(&alphabet, &mut self.memory, one_row)?;
        heading.check(&alphabet, &board, (!is_sized).then_some(typed.layout), &mut self.history)?;
        // Only what holds for every board in the same symbols may be remembered.
        let symbols = match (
            board.cells.iter().find(|cell| !matches!(cell, Cell::Hole | Cell::Any)),
            &alphabet.states,
        ) {
            (Some(Cell::Symbol(_)), Some(states)) => vec![Cell::Symbol(states[0])],
            (Some(Cell::Symbol(_)), None) => {
                self.memory.legend.iter().map(|entry| Cell::Symbol(entry.0)).collect()
            }
            _ => vec![Cell::Number(0)],
        };
        self.history.last_board = Some(Neighbour { cells: symbols, ..board });
        Ok(typed)
    }

    /// Adds a line to a board, unless its commas are decimal ones.
    fn push(&mut self, draft: &mut Draft, rows: &Rows, line: u64, text: &str) -> Result<()> {
        if doubts::has_decimal_commas(text, false) {
            self.bare = false;
            // By itself, `1,0;0,0` is two rows.
            let is_whole = rows.whole && draft.rows == 0 && self.units.grammar.form == Form::Grid;
            let is_decimal = |text: &str| doubts::has_decimal_commas(text, true);
            if is_decimal(text)
                && (!is_whole || self.units.peek()?.is_some_and(|below| is_decimal(&below.text)))
            {
                return Err(doubts::decimal_commas().at(line, text));
            }
        }
        draft
            .push(rows, &self.units.grammar.alphabet, line, text)
            .map_err(|error| error.at(line, text))
    }

    /// Reads the rest of a board.
    fn fill(&mut self, draft: &mut Draft) -> Result<()> {
        while !draft.is_complete() {
            let Some(unit) = self.units.next(Some(draft))? else { break };
            if remarks::is_border(&unit.text) && !self.continues(draft, &unit) {
                if draft.rows == 1 && doubts::numbers_the_columns(draft.first_line()) {
                    return Err(draft.blame(doubts::labels()));
                }
                continue;
            }
            if self.divides(draft, &unit) {
                self.bare = false;
                if draft.layout.is_none() {
                    return self.end_at(draft, unit);
                }
                continue;
            }
            let Unit { content, line, text } = unit;
            match content {
                Content::Blank if self.units.grammar.layout.is_some() => {}
                Content::Blank => break,
                Content::Rows(rows) => self.push(draft, &rows, line, &text)?,
                Content::Other(error) | Content::Fence(error) => return Err(error.at(line, &text)),
                Content::Json(_) | Content::Flip(_) => {
                    let message =
                        "a new puzzle starts inside the board above; finish that board first";
                    return Err(Error::invalid(message).at(line, &text));
                }
            }
        }
        Ok(())
    }

    /// Whether a line could be the next row of a board, going by its symbols.
    fn continues(&self, draft: &Draft, unit: &Unit) -> bool {
        let Content::Rows(rows) = &unit.content else { return false };
        let alphabet = &self.units.grammar.alphabet;
        !rows.whole
            && (draft.seen.contains(&rows.cells[0])
                || alphabet.admit(&draft.seen, rows.cells[0]).is_ok())
    }

    /// Whether a line that follows rows of a board is a rule, or a comment that holds no cells.
    fn divides(&self, draft: &Draft, unit: &Unit) -> bool {
        if remarks::rule(&unit.text).is_some() {
            return !self.continues(draft, unit);
        }
        if !matches!(unit.content, Content::Other(_)) || !remarks::is_comment(&unit.text) {
            return false;
        }
        let alphabet = &self.units.grammar.alphabet;
        let board = Neighbour {
            cells: draft.seen.clone(),
            width: draft.width,
            places: draft.len(),
            ..Neighbour::default()
        };
        Title::new(unit.text.clone(), unit.line, Error::invalid("")).is_ok_and(|comment| {
            !comment.is_mistyped_row(alphabet, &board)
                && !comment.has_cells_for(alphabet, &board)
                && comment.holds_cells(alphabet, &board).is_none()
        })
    }

    /// Ends a board of no known size at a comment or a rule, unless it could well go on below.
    fn end_at(&mut self, draft: &Draft, divider: Unit) -> Result<()> {
        let line = divider.line;
        let mut dividers = vec![divider];
        let below = loop {
            match self.units.next(None)? {
                Some(unit) if dividers.len() < MAX_DIVIDERS && self.divides(draft, &unit) => {
                    dividers.push(unit)
                }
                below => break below,
            }
        };
        let goes_on = |unit: &Unit| {
            self.continues(draft, unit)
                && (self.units.grammar.form != Form::Grid || unit.len_as_row() == draft.width)
        };
        if below.as_ref().is_some_and(goes_on) {
            if self.units.grammar.form != Form::Grid || draft.rows != draft.width {
                return Err(inside_or_between(line));
            }
            self.divided_at = Some(line);
        }
        // A comment may name the next board.
        dividers.retain(|unit| remarks::rule(&unit.text).is_none());
        for unit in dividers.into_iter().chain(below).rev() {
            self.units.queue.push_front(unit);
        }
        Ok(())
    }

    /// The size that `unit` states, if it is a size line. Numbers that could be a row are one,
    /// unless the row below has another length.
    fn size_line(&mut self, unit: &Unit, heading: &Heading) -> Result<Option<Layout>> {
        let (rows, cols) = match size::parse(&unit.text) {
            _ if self.units.grammar.form != Form::Grid || heading.size.is_some() => {
                return Ok(None);
            }
            Some(Size::Side(side)) => (side, side),
            Some(Size::Rectangle(rows, cols)) => (rows, cols),
            None => return Ok(None),
        };
        let stated = Layout::Grid { rows, cols };
        let alphabet = self.units.grammar.alphabet.clone();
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

    /// The board of a line that is a level of a pack, whose name and par go into the heading. Any
    /// other line is left as it is.
    fn as_level(&self, content: Content, text: &str, heading: &mut Heading) -> Result<Content> {
        let Some(level) =
            matches!(content, Content::Other(_)).then(|| level::split(text)).flatten()
        else {
            return Ok(content);
        };
        let board = self.units.classify(level.board);
        // A title of many words may end in a date or a fraction.
        let is_board = match &board {
            Content::Rows(rows) => {
                rows.lens.iter().all(|&len| len > 1) && rows.lens.first() == rows.lens.last()
            }
            other => matches!(other, Content::Flip(_)),
        };
        if !is_board && level.name.is_some_and(|name| name.contains(char::is_whitespace)) {
            return Ok(content);
        }
        if let Content::Other(error) = board {
            return Err(error);
        }
        heading.name = level.name.map(str::to_owned);
        heading.par = Some(level.par);
        Ok(board)
    }
}
