//! Cuts the input into blocks: a heading, and the board or the object below it.

use std::collections::HashSet;
use std::io::Read;

use super::classify::{Content, Grammar, Unit, Units};
use super::heading::Heading;
use super::unlabel::History;
use crate::model::fail;
use crate::text::cells::draft::{Draft, Form, Typed};
use crate::text::cells::row::Rows;
use crate::text::cells::symbols::{Cell, Memory};
use crate::text::labels::{Frame, Top};
use crate::text::lex::markup::{self, Remark};
use crate::text::lex::tokens::{self, DECIMAL_COMMAS, has_decimal_commas, is_separator};
use crate::text::titles::{self, MAX_TITLES, Neighbour, Suspicion};
use crate::{Error, Result};

impl Grammar {
    /// Reads a text that holds one board and nothing else.
    pub(crate) fn parse(&self, text: &str) -> Result<Typed> {
        let mut scanner = Scanner::new(text.as_bytes(), self.clone());
        match (scanner.next()?, scanner.next()?) {
            (Some(Block { body: Body::Board(typed), .. }), None) => Ok(typed),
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
    /// Its parts, if any text that differs from it only in the values of its cells and in plain titles
    /// would be read the same way.
    pub(crate) outline: Option<Outline>,
}

/// Where the parts of a block are, counted in lines from its start.
pub(crate) struct Outline {
    pub(crate) titles: Vec<usize>,
    pub(crate) first_row: usize,
    pub(crate) has_row_labels: bool,
    /// Whether nothing but the comment below it ended the board.
    pub(crate) ends_at_comment: bool,
}

/// What a block leaves behind for the next to be judged by.
#[derive(Clone, Default)]
pub(crate) struct Ending {
    pub(crate) board: Option<Neighbour>,
    /// The board ended at the size that it gave itself.
    is_self_sized: bool,
    /// Only a comment or a separator ended the board.
    is_divided: bool,
    /// Whether a row straight below it could be refused.
    pub(crate) bars_rows: bool,
    legend: Vec<(char, u8)>,
    depth: Option<usize>,
}

pub(crate) struct Scanner<R> {
    pub(crate) units: Units<R>,
    pub(crate) memory: Memory,
    pub(crate) last: Ending,
    history: History,
    /// The [keys](titles::key) of the titles so far.
    titled: HashSet<(usize, usize, String)>,
    /// The line that counts the boards, and its count; and how many there have been.
    count: Option<(u64, u64)>,
    pub(crate) boards: u64,
}

const INSIDE_OR_BETWEEN: &str = "a comment or a separator could be inside a board or between two; part boards with a blank line, or give ⟨size⟩";

impl<R: Read> Scanner<R> {
    pub(crate) fn new(source: R, grammar: Grammar) -> Self {
        Self {
            units: Units::new(source, grammar),
            memory: Memory::default(),
            last: Ending::default(),
            history: History::default(),
            titled: HashSet::new(),
            count: None,
            boards: 0,
        }
    }

    /// Whether a block like one that had this ending could start at the next unread byte, and be read as
    /// that was: the symbols must be the same as they were.
    pub(crate) fn could_meet(&self, ending: &Ending) -> bool {
        let [then, now] =
            [ending, &self.last].map(|end| end.board.as_ref().map(|board| &board.cells));
        self.units.depth() == ending.depth && then == now && ending.legend == self.memory.legend
    }

    /// Moves past such blocks, the last of which had this ending.
    pub(crate) fn pass(&mut self, bytes: usize, lines: u64, boards: u64, ending: &Ending) {
        self.units.lines.consume(bytes, lines);
        self.boards += boards;
        self.last.clone_from(ending);
    }

    pub(crate) fn next(&mut self) -> Result<Option<Block>> {
        let (depth, start) = (self.units.depth(), self.units.lines.number + 1);
        self.units.lines.mark();
        let mut heading = Heading::default();
        let first =
            self.units.read_heading(&mut heading, self.last.board.as_ref(), &self.history)?;
        self.count = self.count.or(heading.count);
        let Some(mut first) = first else { return self.finish(&heading).map(|()| None) };
        self.boards += 1;
        let level = first.level.take();
        let mut ending = Ending::default();
        let mut is_steady =
            depth.is_some() && heading.count.is_none() && !heading.labels.are_inferred;
        let body = match &first.content {
            Content::Rows(rows) => {
                let draft = self.read_board(&heading, &first, rows, &mut ending)?;
                // Other cells could make these a decimal comma, a count, a header or a header's labels.
                let Frame { top, has_row_labels, .. } = heading.labels.frame;
                is_steady &= !draft.has_inner_commas
                    && (draft.layout.is_some() || draft.form != Form::List || draft.rows == 1)
                    && (!ending.is_divided || draft.form == Form::Grid)
                    && (draft.rows > 1 || !first.text.contains('|') || rows.whole)
                    && (top != Top::Row || !has_row_labels);
                Body::Board(self.finish_board(draft, &heading, &mut ending)?)
            }
            Content::Json(json) => Body::Json(json.clone()),
            Content::Flip(id) => Body::Flip(id.clone()),
            Content::Blank | Content::Text => {
                return Err(self.units.grammar.refusal(&first, Suspicion::Mistyped));
            }
        };
        let board =
            ending.board.get_or_insert(Neighbour { on_one_line: true, ..Neighbour::default() });
        self.check_titles(
            &heading,
            board,
            ending.is_self_sized || self.units.grammar.layout.is_some(),
        )?;
        (ending.legend, ending.depth) = (self.memory.legend.clone(), self.units.depth());

        let outline = (is_steady && ending.depth == depth).then(|| Outline {
            titles: heading.titles.iter().map(|title| (title.line - start) as usize).collect(),
            first_row: (first.line - start) as usize,
            has_row_labels: heading.labels.frame.has_row_labels,
            ends_at_comment: ending.is_divided && self.units.lines.is_unread(),
        });
        self.last = ending;
        let title =
            heading.titles.first().map(|title| title.text.trim_matches(is_separator).to_owned());
        let (name, par) = level.map_or((None, None), |level| (level.name, Some(level.par)));
        Ok(Some(Block { body, line: first.line, name: name.or(title), par, outline }))
    }

    /// Fails if a title could be a row of the board below it, or a board like the one above. It cannot
    /// if the board has a size that was given, or if one like it has had such a title before.
    fn check_titles(&mut self, heading: &Heading, board: &Neighbour, is_sized: bool) -> Result<()> {
        let alphabet = &self.units.grammar.alphabet;
        for title in &heading.titles {
            let is_settled = is_sized && !board.on_one_line && !board.has_gap
                || self.titled.contains(&titles::key(&title.text, board));
            let above = self.last.board.as_ref().filter(|above| above.on_one_line && !is_settled);
            let suspects = |board: &Neighbour| board.suspects(&title.text, alphabet, is_settled);
            if let Some(suspicion) = suspects(board).or_else(|| suspects(above?)) {
                return Err(self.units.grammar.refusal(title, suspicion));
            }
        }
        /// With this, memory does not grow with the input.
        const MAX_KEYS: usize = 1 << 14;
        let room = MAX_KEYS.saturating_sub(self.titled.len());
        self.titled
            .extend(heading.titles.iter().take(room).map(|title| titles::key(&title.text, board)));
        Ok(())
    }

    /// Checks what is left at the end of the input: it must all be comments.
    fn finish(&self, heading: &Heading) -> Result<()> {
        let Units { grammar, lines, .. } = &self.units;
        if heading.size.is_some() {
            return Err(Error::invalid("no board follows the size line").at(lines.number, ""));
        }
        for title in &heading.titles {
            let is_comment = markup::is_comment(&title.text);
            let suspicion = match &self.last.board {
                Some(above) => above.suspects(&title.text, &grammar.alphabet, false),
                None => Some(Suspicion::Mistyped),
            };
            if let Some(suspicion) = suspicion.or((!is_comment).then_some(Suspicion::Mistyped)) {
                return Err(grammar.refusal(title, suspicion));
            }
        }
        if let Some((line, count)) = self.count.filter(|&(_, count)| count != self.boards) {
            let boards = self.boards;
            let message = format!(
                "this counts {count} boards, but the input has {boards}; mend it, or drop it"
            );
            return Err(Error::invalid(message).at(line, ""));
        }
        Ok(())
    }

    /// Reads the rows of a board.
    fn read_board(
        &mut self,
        heading: &Heading,
        first: &Unit,
        rows: &Rows,
        ending: &mut Ending,
    ) -> Result<Draft> {
        let Grammar { form, layout: given, .. } = self.units.grammar;
        if self.last.bars_rows && !rows.whole && !heading.has_blank && !heading.has_text {
            self.check_row_below_board(first, rows)?;
        }
        let mut draft = Draft::new(form, heading.size.or(given));
        self.push(&mut draft, first, rows)?;
        let mut board = self.neighbour(&draft);
        while !draft.is_complete() {
            let Some(unit) = self.units.next(Some(&mut draft))? else { break };
            match (&unit.content, unit.rows()) {
                _ if unit.remark == Some(Remark::Border) && !self.continues(&draft, &unit) => {
                    self.history.underlines_rows |=
                        draft.rows == 1 && heading.labels.frame.top == Top::Row;
                }
                _ if self.divides(&draft, &unit) => {
                    if draft.layout.is_none() {
                        ending.is_divided = true;
                        self.end_at(&draft, unit)?;
                        break;
                    }
                }
                (Content::Blank, _) if given.is_some() => board.has_gap = true,
                (Content::Blank, _) => break,
                (_, Some(rows)) => self.push(&mut draft, &unit, rows)?,
                (Content::Text, _) => {
                    return Err(self.units.grammar.refusal(&unit, Suspicion::Mistyped));
                }
                _ => {
                    return Err(unit.error(
                        "a new puzzle starts inside the board above; finish that board first",
                    ));
                }
            }
        }
        let is_as_wide = self.last.board.as_ref().is_some_and(|above| above.width == draft.width);
        if self.last.is_divided && !heading.has_blank && is_as_wide && !self.is_whole(&draft) {
            return Err(first.error(INSIDE_OR_BETWEEN));
        }
        ending.is_self_sized = draft.is_complete() && draft.layout != given && !rows.whole;
        ending.bars_rows =
            ending.is_self_sized || board.on_one_line && form == Form::Grid && given.is_none();
        ending.board = Some(Neighbour { places: draft.len(), cells: draft.seen.clone(), ..board });
        Ok(draft)
    }

    /// Gives the cells their values, and records the board as a fact for those to come.
    fn finish_board(
        &mut self,
        draft: Draft,
        heading: &Heading,
        ending: &mut Ending,
    ) -> Result<Typed> {
        let Grammar { alphabet, one_row, .. } = &self.units.grammar;
        let (rows, cols) = (draft.rows, draft.width);
        let top = if heading.size.is_some() { Top::Size } else { heading.labels.frame.top };
        let board = ending.board.as_mut().expect("the board has been read");
        let typed = match draft.finish(alphabet, &mut self.memory, *one_row) {
            Ok(typed) => typed,
            // A row that was taken for a title is the likelier fault.
            Err(error) => return self.check_titles(heading, board, false).and(Err(error)),
        };
        self.history.add(Frame { top, rows, cols, ..heading.labels.frame });
        // These must stand for any board in the same symbols, since the fast path may read such boards.
        board.cells = match (
            board.cells.iter().any(|cell| matches!(cell, Cell::Symbol(_))),
            &alphabet.states,
        ) {
            (true, Some(states)) => vec![Cell::Symbol(states[0])],
            (true, None) => self.memory.legend.iter().map(|entry| Cell::Symbol(entry.0)).collect(),
            (false, _) => vec![Cell::Number(0)],
        };
        Ok(typed)
    }

    fn neighbour(&self, draft: &Draft) -> Neighbour {
        Neighbour {
            cells: draft.seen.clone(),
            width: draft.width,
            places: draft.len(),
            is_packed: draft.is_packed,
            on_one_line: draft.is_complete(),
            flows: draft.form == Form::List && draft.layout.is_none(),
            has_gap: false,
        }
    }

    /// Fails if a row straight below the last board may well be part of it.
    fn check_row_below_board(&self, unit: &Unit, row: &Rows) -> Result<()> {
        if self.last.is_self_sized {
            return Err(
                unit.error("a row too many for the size above; part boards with a blank line")
            );
        }
        let above = self.last.board.as_ref().map_or(0, |above| above.places);
        if row.cells.len().checked_sub(above).is_some_and(|lost| lost <= 1) {
            let message = "this line is one board, but as long as the row below it; close its gaps, or part the boards with a blank line";
            return Err(Error::invalid(message).at(unit.line - 1, ""));
        }
        Ok(())
    }

    /// Adds a line to a board. By itself, `1,0;0,0` or `01 00` is two rows; but above another such line,
    /// it may be two numbers.
    fn push(&mut self, draft: &mut Draft, unit: &Unit, rows: &Rows) -> Result<()> {
        let is_board = rows.whole && draft.rows == 0 && draft.form == Form::Grid;
        let mut is_repeated = |has_form: &dyn Fn(&str) -> bool| -> Result<bool> {
            Ok(has_form(&unit.text)
                && (!is_board || self.units.peek(0)?.is_some_and(|below| has_form(&below.text))))
        };
        if is_repeated(&|line| has_decimal_commas(line, true))? {
            return Err(unit.error(DECIMAL_COMMAS));
        }
        if is_board
            && draft.layout.is_none()
            && self.boards == 1
            && is_repeated(&tokens::is_zero_padded)?
        {
            return Err(unit.error(
                "each line could be a board of packed rows or a row of numbers padded with zeros; give ⟨size⟩",
            ));
        }
        let pushed = draft.push(rows, &self.units.grammar.alphabet, unit.line, &unit.text);
        pushed.map_err(|error| error.at(unit.line, &unit.text))
    }

    /// Whether a line could be the next row of a board, going by its symbols.
    fn continues(&self, draft: &Draft, unit: &Unit) -> bool {
        let goes_with = |first: Cell| self.units.grammar.alphabet.admits(&draft.seen, first);
        unit.rows().is_some_and(|rows| !rows.whole && goes_with(rows.cells[0]))
    }

    /// Whether the rows so far are a square, or have the size of an earlier board.
    fn is_whole(&self, draft: &Draft) -> bool {
        draft.form == Form::Grid
            && (draft.rows == draft.width || self.history.has_size(draft.rows, draft.width))
    }

    /// Whether a line that follows rows of a board is a separator, or a comment that could be no row.
    fn divides(&self, draft: &Draft, unit: &Unit) -> bool {
        match unit.remark {
            Some(Remark::Rule(_)) => !self.continues(draft, unit),
            Some(Remark::Comment) if unit.is_text() && titles::is_text(&unit.text) => {
                let alphabet = &self.units.grammar.alphabet;
                let starts_with_cell = unit.text.starts_with(|c| alphabet.fits(&draft.seen, c));
                let is_settled =
                    draft.layout.is_none() && self.history.has_size(draft.rows, draft.width);
                (!starts_with_cell || titles::is_plain(&unit.text, alphabet))
                    && self.neighbour(draft).suspects(&unit.text, alphabet, is_settled).is_none()
            }
            _ => false,
        }
    }

    /// Ends a board of no known size at a comment or a separator, unless it could well go on below.
    fn end_at(&mut self, draft: &Draft, divider: Unit) -> Result<()> {
        let mut place = 0;
        while !self.is_whole(draft) && place < MAX_TITLES && self.units.peek(place)?.is_some() {
            let below = &self.units.queue[place];
            let is_as_wide =
                |rows: &Rows| draft.form != Form::Grid || rows.cells.len() == draft.width;
            if self.continues(draft, below) && below.rows().is_some_and(is_as_wide) {
                return Err(divider.error(INSIDE_OR_BETWEEN));
            } else if !self.divides(draft, below) {
                break;
            }
            place += 1;
        }
        // A comment may name the next board.
        if divider.remark == Some(Remark::Comment) {
            self.units.put_back(divider);
        }
        Ok(())
    }
}
