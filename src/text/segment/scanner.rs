//! Cuts the input into blocks: a heading, and the board or the object below it.
//!
//! A line is a row, or it is left out of the board. Only these are ever left out: blank lines, a count,
//! a size line, rules and borders whose strokes are not cells of the boards beside them, and titles and
//! comments that hold no cells (see [`Title`]). Anything else is an error.

use std::cell::OnceCell;
use std::io::Read;

use super::above::{Above, Role};
use super::heading::{Heading, History};
use super::title::{Neighbour, Title};
use super::units::{Content, Grammar, Unit, Units};
use crate::model::fail;
use crate::skeleton::Titles;
use crate::text::cells::draft::{Draft, Form, Typed};
use crate::text::cells::row::{Rows, WORDS};
use crate::text::cells::symbols::{Cell, Memory};
use crate::text::lex::labels::{self, LABELS};
use crate::text::lex::remarks::Remark;
use crate::text::lex::tokens::{DECIMAL_COMMAS, has_decimal_commas};
use crate::text::readings::board::Paste;
use crate::{Error, Message, Result};

/// The most comments and rules in a row inside a board or straight after it.
const MAX_DIVIDERS: usize = 100;
/// The most shapes of titled boards that are remembered.
const MAX_TITLED: usize = 1 << 14;

impl Grammar {
    /// Reads a text that holds one board and nothing else.
    pub(crate) fn parse(&self, text: &str) -> Result<Typed> {
        self.parse_noting(text, &mut Vec::new())
    }

    /// The same, if it is [steady](Block::is_steady) and has no name.
    pub(crate) fn parse_steady(&self, text: &str) -> Option<Typed> {
        match Scanner::new(text.as_bytes(), self.clone()).next() {
            Ok(Some(Block { body: Body::Board(typed), is_steady: true, name: None, .. })) => {
                Some(typed)
            }
            _ => None,
        }
    }

    /// The same, with any notes on how it was read.
    pub(crate) fn parse_noting(&self, text: &str, notes: &mut Vec<Message>) -> Result<Typed> {
        let mut scanner = Scanner::new(text.as_bytes(), self.clone());
        match (scanner.next()?, scanner.next()?) {
            (Some(Block { body: Body::Board(typed), notes: own, .. }), None) => {
                notes.extend(own);
                Ok(typed)
            }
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

pub(crate) struct Block {
    pub(crate) body: Body,
    pub(crate) line: u64,
    pub(crate) name: Option<String>,
    pub(crate) par: Option<u64>,
    pub(crate) notes: Vec<Message>,
    /// Any text that differs from it only in the values of its cells, or in a plain title, would be read
    /// the same way.
    pub(crate) is_steady: bool,
    pub(crate) starts_with_row: bool,
}

/// What a block leaves behind for the next to be judged by.
pub(crate) struct Ending {
    board: Option<Neighbour>,
    is_self_sized: bool,
    legend: Vec<(char, u8)>,
    depth: Option<usize>,
    /// Whether a row straight below it could be refused.
    pub(crate) bars_rows: bool,
}

pub(crate) struct Scanner<R> {
    pub(crate) units: Units<R>,
    pub(crate) memory: Memory,
    history: History,
    /// The last board was a square that only a comment or a rule on this line ended. Unless the next
    /// is a square too, that line was inside a board.
    divided_at: Option<u64>,
    /// The line that counts the boards, and its count; and how many there have been.
    count: Option<(u64, u64)>,
    pub(crate) boards: u64,
    titles: OnceCell<Titles>,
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
            divided_at: None,
            count: None,
            boards: 0,
            titles: OnceCell::new(),
        }
    }

    pub(crate) fn titles(&self) -> &Titles {
        let alphabet = &self.units.grammar.alphabet;
        let words = || {
            WORDS.iter().map(|word| word.0.into()).chain(alphabet.words.iter().flatten().cloned())
        };
        // Beside the lit symbols any one may be the dark one, but a plain title has two others.
        let is_cell = |c: char| match &alphabet.on {
            Some(on) => on.iter().any(|lit| lit.eq_ignore_ascii_case(&c)),
            None => alphabet.fits(&[], c),
        };
        self.titles.get_or_init(|| Titles::new(is_cell, words().collect()))
    }

    pub(crate) fn bars_rows(&self) -> bool {
        let is_on_one_line =
            self.history.last_board.as_ref().is_some_and(|board| board.on_one_line);
        let Grammar { form, layout, .. } = self.units.grammar;
        self.history.is_self_sized || is_on_one_line && form == Form::Grid && layout.is_none()
    }

    /// That of the last block.
    pub(crate) fn ending(&self) -> Ending {
        let History { last_board, is_self_sized, .. } = &self.history;
        let legend = self.memory.legend.clone();
        Ending {
            board: last_board.clone(),
            is_self_sized: *is_self_sized,
            legend,
            depth: self.units.depth(),
            bars_rows: self.bars_rows(),
        }
    }

    /// Whether a block like one that had this ending could start at the next unread byte, and be read as
    /// that was: the symbols must be the same as they were.
    pub(crate) fn could_meet(&self, ending: &Ending) -> bool {
        let [then, now] = [&ending.board, &self.history.last_board]
            .map(|board| board.as_ref().map(|board| &board.cells));
        self.units.depth() == ending.depth && then == now && ending.legend == self.memory.legend
    }

    /// Moves past such blocks, the last of which had this ending.
    pub(crate) fn pass(&mut self, bytes: usize, lines: u64, boards: u64, ending: &Ending) {
        self.units.lines.consume(bytes, lines);
        self.boards += boards;
        self.history.last_board.clone_from(&ending.board);
        self.history.is_self_sized = ending.is_self_sized;
    }

    pub(crate) fn next(&mut self) -> Result<Option<Block>> {
        let depth = self.units.depth();
        let mut is_steady = depth.is_some();
        self.units.lines.mark();
        let mut heading = Heading::default();
        let Some(Unit { content, line, text, .. }) = self.read_heading(&mut heading)? else {
            return self.finish(heading).map(|()| None);
        };
        self.boards += 1;
        self.history.is_self_sized = false;
        let is_adjacent = heading.lines == 0 && !heading.has_blank;
        let starts_with_row = is_adjacent && matches!(&content, Content::Rows(rows) if !rows.whole);
        let body = match content {
            Content::Rows(rows) => {
                let (typed, is_plain) = self.read_board(&mut heading, &rows, line, &text)?;
                is_steady &= is_plain;
                Body::Board(typed)
            }
            Content::Json(json) => Body::Json(json),
            Content::Flip(id) => Body::Flip(id),
            Content::Blank | Content::Other(_) => unreachable!("a heading ends at a board"),
        };
        if !matches!(body, Body::Board(_)) {
            let board = Neighbour { places: usize::MAX, on_one_line: true, ..Neighbour::default() };
            heading.refuse_damaged_puzzles()?;
            heading.check(&self.units.grammar.alphabet, &board, None, &mut self.history)?;
            self.history.last_board = Some(board);
        }
        is_steady &= !heading.is_decorated && self.units.depth() == depth;
        Ok(Some(Block {
            body,
            line,
            name: heading.name(),
            par: heading.par,
            notes: heading.notes,
            is_steady,
            starts_with_row,
        }))
    }

    /// Reads what stands above a board, and returns the unit that starts it.
    fn read_heading(&mut self, heading: &mut Heading) -> Result<Option<Unit>> {
        while let Some(mut unit) = self.units.next(None)? {
            let role =
                Above { unit: &unit, units: &mut self.units, heading, history: &self.history }
                    .role()?;
            let starts_board = !matches!(unit.content, Content::Blank | Content::Other(_));
            match role {
                Role::Commented(_) => {}
                Role::Plain if starts_board => {}
                _ => heading.pass(&unit),
            }
            heading.is_decorated |= !matches!(role, Role::Plain | Role::Size(_));
            match role {
                Role::Count(count) => self.count = Some((unit.line, count)),
                Role::Size(layout) => heading.size = Some(layout),
                Role::Skipped(note) => heading.notes.extend(note),
                Role::Commented(rows) => {
                    return Ok(Some(Unit { content: Content::Rows(rows), ..unit }));
                }
                Role::Plain => match (unit.content, unit.level.take()) {
                    (Content::Blank, _) => {}
                    (Content::Other(error), Some(_)) => return Err(error.at(unit.line, &unit.text)),
                    (Content::Other(error), None) => {
                        heading.add_title(Title::new(unit.text, unit.line, error)?)?
                    }
                    (content, level) => {
                        heading.par = level.as_ref().map(|level| level.par);
                        heading.name = level.and_then(|level| level.name);
                        return Ok(Some(Unit { content, ..unit }));
                    }
                },
            }
        }
        Ok(None)
    }

    /// Checks what is left at the end of the input.
    fn finish(&mut self, mut heading: Heading) -> Result<()> {
        if heading.size.is_some() {
            return Err(
                Error::invalid("no board follows the size line").at(self.units.lines.number, "")
            );
        }
        heading.check_end(&self.units.grammar.alphabet, &self.history)?;
        match self.count.filter(|&(_, count)| count != self.boards) {
            None => Ok(()),
            Some((line, count)) => {
                let message = format!(
                    "this counts {count} boards, but the input has {}; mend it, or drop it",
                    self.boards
                );
                Err(Error::invalid(message).at(line, ""))
            }
        }
    }

    /// Reads a board from its first rows on. Says too whether other cells would raise no doubt.
    fn read_board(
        &mut self,
        heading: &mut Heading,
        rows: &Rows,
        line: u64,
        text: &str,
    ) -> Result<(Typed, bool)> {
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
        // The next title of a series is a title above a board as large as the last, and a plain one above
        // a board as large as any that had a title.
        let has_one_title = heading.titles.len() == 1 && heading.par.is_none();
        let is_plain =
            |title: &Title| self.titles().title(title.text.as_bytes()) == Some(title.text.len());
        let has_plain_title = has_one_title && is_plain(&heading.titles[0]);
        let is_bare = heading.titles.is_empty();
        let may_be_next = heading.continues_series(&board, &self.history);
        let may_be_title =
            pushed.is_ok() && (may_be_next || has_plain_title && !self.history.titled.is_empty());
        if !may_be_title {
            heading.refuse_mistyped(&alphabet, &board)?;
        }
        pushed?;
        self.fill(&mut draft, heading)?;
        board.places = draft.len();
        let is_next = may_be_next
            && self.history.last_board.as_ref().is_some_and(|last| last.places == board.places);
        if is_next || has_plain_title && self.history.titled.contains(&board.shape()) {
            heading.accept_titles();
        } else if may_be_title {
            heading.refuse_mistyped(&alphabet, &board)?;
        }
        if has_one_title && self.history.titled.len() < MAX_TITLED {
            self.history.titled.insert(board.shape());
        }
        let is_known = is_bare || has_plain_title && self.history.titled.contains(&board.shape());
        if let Some(divider) = divided_at.filter(|_| draft.rows != draft.width) {
            return Err(inside_or_between(divider));
        }

        let settled = draft.settle(&alphabet, &mut self.memory, one_row);
        let title = heading.titles.last().map(|title| (title.text.as_str(), title.line));
        let is_first = self.history.last_board.is_none() && heading.size.is_none();
        let first = (rows.cells.len(), text);
        Paste { draft: &draft, memory: &self.memory, first, title, is_sized, is_first }
            .judge(&mut heading.notes)?;
        let (layout, values) = settled?;
        heading.check(&alphabet, &board, (!is_sized).then_some(layout), &mut self.history)?;

        self.history.is_self_sized = draft.is_complete() && draft.layout != given && !rows.whole;
        self.history.last_board =
            Some(Neighbour { cells: self.symbols_like(&board.cells), ..board });
        let may_have_count = form == Form::List && !is_sized && draft.rows > 1;
        let is_steady = is_known && !may_have_count && !draft.look.has_inner_commas;
        Ok((draft.finish(layout, values), is_steady))
    }

    /// Cells that stand for any board in the same symbols, since the fast path may read such boards.
    fn symbols_like(&self, cells: &[Cell]) -> Vec<Cell> {
        let first = cells.iter().find(|cell| !matches!(cell, Cell::Hole | Cell::Any));
        match (first, &self.units.grammar.alphabet.states) {
            (Some(Cell::Symbol(_)), Some(states)) => vec![Cell::Symbol(states[0])],
            (Some(Cell::Symbol(_)), None) => {
                self.memory.legend.iter().map(|entry| Cell::Symbol(entry.0)).collect()
            }
            _ => vec![Cell::Number(0)],
        }
    }

    /// Adds a line to a board, unless its commas are decimal ones.
    fn push(&mut self, draft: &mut Draft, rows: &Rows, line: u64, text: &str) -> Result<()> {
        // By itself, `1,0;0,0` is two rows.
        let is_whole = rows.whole && draft.rows == 0 && draft.form == Form::Grid;
        if has_decimal_commas(text, true)
            && (!is_whole
                || self.units.peek(0)?.is_some_and(|below| has_decimal_commas(&below.text, true)))
        {
            return Err(Error::invalid(DECIMAL_COMMAS).at(line, text));
        }
        draft
            .push(rows, &self.units.grammar.alphabet, line, text)
            .map_err(|error| error.at(line, text))
    }

    /// Reads the rest of a board.
    fn fill(&mut self, draft: &mut Draft, heading: &Heading) -> Result<()> {
        while !draft.is_complete() {
            let Some(unit) = self.units.next(Some(draft))? else { break };
            if unit.remark == Some(Remark::Border) && !self.continues(draft, &unit) {
                if draft.rows == 1
                    && labels::numbers_the_columns(draft.first_line())
                    && !heading.ends_in_border
                {
                    return Err(draft.blame(Error::invalid(LABELS)));
                }
                continue;
            }
            if self.divides(draft, &unit) {
                if draft.layout.is_none() {
                    return self.end_at(draft, unit);
                }
                continue;
            }
            let Unit { content, line, text, level, .. } = unit;
            let rows = match (content, level) {
                (Content::Blank, _) if self.units.grammar.layout.is_some() => continue,
                (Content::Blank, _) => break,
                (Content::Rows(rows), None) => rows,
                (Content::Other(error), _) => {
                    self.units.grammar.before_comment(&text).ok_or_else(|| error.at(line, &text))?
                }
                _ => {
                    let message =
                        "a new puzzle starts inside the board above; finish that board first";
                    return Err(Error::invalid(message).at(line, &text));
                }
            };
            if draft.rows == 1
                && draft.layout.is_none()
                && rows.lens != [draft.width]
                && heading.labels(&rows)
            {
                let (first, others) = (draft.width, rows.cells.len());
                let message =
                    format!("row 1 has {first} cells, but the header and row 2 have {others}");
                return Err(draft.blame(Error::invalid(message)));
            }
            self.push(draft, &rows, line, &text)?;
        }
        Ok(())
    }

    /// Whether a line could be the next row of a board, going by its symbols.
    fn continues(&self, draft: &Draft, unit: &Unit) -> bool {
        let goes_with = |first: Cell| {
            draft.seen.contains(&first)
                || self.units.grammar.alphabet.admit(&draft.seen, first).is_ok()
        };
        unit.rows().is_some_and(|rows| !rows.whole && goes_with(rows.cells[0]))
    }

    /// Whether a line that follows rows of a board is a rule, or a comment that holds no cells.
    fn divides(&self, draft: &Draft, unit: &Unit) -> bool {
        match (unit.remark, &unit.content) {
            (Some(Remark::Rule(_)), _) => !self.continues(draft, unit),
            (Some(Remark::Comment), Content::Other(_)) => {
                let (width, places) = (draft.width, draft.len());
                let board =
                    Neighbour { cells: draft.seen.clone(), width, places, ..Neighbour::default() };
                let comment = Title::new(unit.text.clone(), unit.line, Error::invalid(""));
                comment
                    .is_ok_and(|comment| comment.is_harmless(&self.units.grammar.alphabet, &board))
            }
            _ => false,
        }
    }

    /// Ends a board of no known size at a comment or a rule, unless it could well go on below.
    fn end_at(&mut self, draft: &Draft, divider: Unit) -> Result<()> {
        let line = divider.line;
        self.units.queue.push_front(divider);
        let mut place = 1;
        while self.units.peek(place)?.is_some()
            && place < MAX_DIVIDERS
            && self.divides(draft, &self.units.queue[place])
        {
            place += 1;
        }
        let is_as_wide = |rows: &Rows| draft.form != Form::Grid || rows.cells.len() == draft.width;
        let goes_on =
            |unit: &Unit| self.continues(draft, unit) && unit.rows().is_some_and(is_as_wide);
        if self.units.queue.get(place).is_some_and(goes_on) {
            if draft.form != Form::Grid || draft.rows != draft.width {
                return Err(inside_or_between(line));
            }
            self.divided_at = Some(line);
        }
        // A comment may name the next board. A rule leaves a gap.
        for unit in
            self.units.queue.range_mut(..place).filter(|unit| unit.remark != Some(Remark::Comment))
        {
            (unit.content, unit.remark) = (Content::Blank, None);
        }
        Ok(())
    }
}
