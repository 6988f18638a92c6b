//! Groups logical lines into blocks: a heading, and the board, JSON object or Flip ID below it.
//!
//! The hard part is where a board ends if no size is given. A blank line always ends it. A comment
//! or a rule ends it too, but is an error if the board could just as well go on below.

use std::collections::HashSet;
use std::io::Read;

use super::classify::{Content, Grammar, LogicalLine, LogicalLines};
use super::heading::Heading;
use super::unlabel::History;
use crate::model::fail;
use crate::text::cells::draft::{Draft, Geometry, ParsedBoard};
use crate::text::cells::row::Rows;
use crate::text::cells::symbols::{Cell, SymbolMemory};
use crate::text::labels::{FirstLine, Labelling};
use crate::text::lex::markup::{self, Markup};
use crate::text::lex::tokens::{self, DECIMAL_COMMAS, has_decimal_commas, is_separator};
use crate::text::titles::{self, AdjacentBoard, MAX_TITLES, Objection};
use crate::{Error, Result};

impl Grammar {
    /// Reads a text that holds one board and nothing else.
    pub(crate) fn parse(&self, text: &str) -> Result<ParsedBoard> {
        let mut scanner = Scanner::new(text.as_bytes(), self.clone());
        match (scanner.next()?, scanner.next()?) {
            (Some(Block { body: Body::Board(parsed), .. }), None) => Ok(parsed),
            (None, _) => fail!(Invalid, "there is no board here"),
            _ => fail!(Invalid, "expected one board, as rows such as 010/111"),
        }
    }
}

/// The main part of a block. JSON and Flip IDs are still text, and have parsers of their own.
pub(crate) enum Body {
    Board(ParsedBoard),
    Json(String),
    Flip(String),
}

/// One record of the input.
pub(crate) struct Block {
    pub(crate) body: Body,
    pub(crate) line: u64,
    pub(crate) name: Option<String>,
    pub(crate) par: Option<u64>,
    /// Set if a template may be built from this block: any text that differs from it only in its
    /// cells' values and in plain titles would be parsed the same way.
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

/// The scanner's state at the end of a block, which affects how the next is parsed.
#[derive(Clone, Default)]
pub(crate) struct BlockEnd {
    pub(crate) board: Option<AdjacentBoard>,
    /// Whether the board ended because it reached a size that it stated itself, as by a size line.
    has_stated_size: bool,
    /// Whether nothing but a comment or a rule ended the board.
    is_divided: bool,
    /// Whether a row straight below it could be refused.
    pub(crate) forbids_row_below: bool,
    /// The values of the symbols at that point.
    legend: Vec<(char, u8)>,
    /// See [`LogicalLines::depth`].
    depth: Option<usize>,
}

pub(crate) struct Scanner<R> {
    pub(crate) input: LogicalLines<R>,
    pub(crate) memory: SymbolMemory,
    pub(crate) last: BlockEnd,
    history: History,
    /// The [keys](titles::key) of the titles so far.
    title_keys: HashSet<(usize, usize, String)>,
    /// If the input starts with a count of its boards: that line's number, and the count.
    count: Option<(u64, u64)>,
    /// The number of boards so far.
    pub(crate) boards: u64,
}

const INSIDE_OR_BETWEEN: &str = "a comment or a separator could be inside a board or between two; part boards with a blank line, or give ⟨size⟩";

impl<R: Read> Scanner<R> {
    pub(crate) fn new(source: R, grammar: Grammar) -> Self {
        Self {
            input: LogicalLines::new(source, grammar),
            memory: SymbolMemory::default(),
            last: BlockEnd::default(),
            history: History::default(),
            title_keys: HashSet::new(),
            count: None,
            boards: 0,
        }
    }

    /// Whether a block like the one that had this `ending` would be parsed the same way at the next
    /// unread byte. The depth in lists and the symbols must be as they were.
    pub(crate) fn can_repeat(&self, ending: &BlockEnd) -> bool {
        let [then, now] =
            [ending, &self.last].map(|end| end.board.as_ref().map(|board| &board.cells));
        self.input.depth() == ending.depth && then == now && ending.legend == self.memory.legend
    }

    /// Skips blocks that templates have matched. The last of them had this `ending`.
    pub(crate) fn skip_blocks(&mut self, bytes: usize, lines: u64, boards: u64, ending: &BlockEnd) {
        self.input.lines.consume(bytes, lines);
        self.boards += boards;
        self.last.clone_from(ending);
    }

    /// Reads the next block, or returns `None` at the end of the input.
    pub(crate) fn next(&mut self) -> Result<Option<Block>> {
        let (depth, start) = (self.input.depth(), self.input.lines.number + 1);
        self.input.lines.mark();
        let mut heading = Heading::default();
        let first =
            self.input.read_heading(&mut heading, self.last.board.as_ref(), &self.history)?;
        self.count = self.count.or(heading.count);
        let Some(mut first) = first else { return self.finish(&heading).map(|()| None) };
        self.boards += 1;
        let level = first.level.take();
        let mut ending = BlockEnd::default();
        let mut is_repeatable =
            depth.is_some() && heading.count.is_none() && !heading.labels.are_inferred;
        let body = match &first.content {
            Content::Rows(rows) => {
                let draft = self.read_board(&heading, &first, rows, &mut ending)?;
                // No template is built if other values in the cells could turn the text into
                // decimal commas, a count, a header or row labels.
                let Labelling { first_line, has_row_labels, .. } = heading.labels.labelling;
                is_repeatable &= !draft.has_inner_commas
                    && (draft.layout.is_some()
                        || draft.geometry != Geometry::List
                        || draft.rows == 1)
                    && (!ending.is_divided || draft.geometry == Geometry::Grid)
                    && (draft.rows > 1 || !first.text.contains('|') || rows.is_board)
                    && (first_line != FirstLine::Row || !has_row_labels);
                Body::Board(self.finish_board(draft, &heading, &mut ending)?)
            }
            Content::Json(json) => Body::Json(json.clone()),
            Content::Flip(id) => Body::Flip(id.clone()),
            Content::Blank | Content::Text => {
                return Err(self.input.grammar.refusal(&first, Objection::Mistyped));
            }
        };
        let board = ending
            .board
            .get_or_insert(AdjacentBoard { on_one_line: true, ..AdjacentBoard::default() });
        let is_sized = ending.has_stated_size || self.input.grammar.layout.is_some();
        self.check_titles(&heading, board, is_sized)?;
        (ending.legend, ending.depth) = (self.memory.legend.clone(), self.input.depth());

        let outline = (is_repeatable && ending.depth == depth).then(|| Outline {
            titles: heading.titles.iter().map(|title| (title.number - start) as usize).collect(),
            first_row: (first.number - start) as usize,
            has_row_labels: heading.labels.labelling.has_row_labels,
            ends_at_comment: ending.is_divided && self.input.lines.is_unread(),
        });
        self.last = ending;
        let title =
            heading.titles.first().map(|title| title.text.trim_matches(is_separator).to_owned());
        let (name, par) = level.map_or((None, None), |level| (level.name, Some(level.par)));
        Ok(Some(Block { body, line: first.number, name: name.or(title), par, outline }))
    }

    /// Fails if a title could be a lost row of the board below it, or a lost one-line board like
    /// the one above. The check is laxer if the board's size is known, or if a board of this size
    /// has had such a title before.
    fn check_titles(
        &mut self,
        heading: &Heading,
        board: &AdjacentBoard,
        is_sized: bool,
    ) -> Result<()> {
        let alphabet = &self.input.grammar.alphabet;
        for title in &heading.titles {
            let has_all_rows = is_sized && !board.on_one_line && !board.has_gap
                || self.title_keys.contains(&titles::key(&title.text, board));
            let above = self.last.board.as_ref().filter(|above| above.on_one_line && !has_all_rows);
            let objection_to =
                |board: &AdjacentBoard| board.objection_to(&title.text, alphabet, has_all_rows);
            if let Some(objection) = objection_to(board).or_else(|| objection_to(above?)) {
                return Err(self.input.grammar.refusal(title, objection));
            }
        }
        /// Keeps memory from growing with the input.
        const MAX_KEYS: usize = 1 << 14;
        let room = MAX_KEYS.saturating_sub(self.title_keys.len());
        self.title_keys
            .extend(heading.titles.iter().take(room).map(|title| titles::key(&title.text, board)));
        Ok(())
    }

    /// Checks what is left at the end of the input: it must all be comments.
    fn finish(&self, heading: &Heading) -> Result<()> {
        let LogicalLines { grammar, lines, .. } = &self.input;
        if heading.size.is_some() {
            return Err(Error::invalid("no board follows the size line").at(lines.number, ""));
        }
        for title in &heading.titles {
            let is_comment = markup::is_comment(&title.text);
            let objection = match &self.last.board {
                Some(above) => above.objection_to(&title.text, &grammar.alphabet, false),
                None => Some(Objection::Mistyped),
            };
            if let Some(objection) = objection.or((!is_comment).then_some(Objection::Mistyped)) {
                return Err(grammar.refusal(title, objection));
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
        first: &LogicalLine,
        rows: &Rows,
        ending: &mut BlockEnd,
    ) -> Result<Draft> {
        let Grammar { geometry, layout: given, .. } = self.input.grammar;
        if self.last.forbids_row_below && !rows.is_board && !heading.has_blank && !heading.has_text
        {
            self.check_row_below_board(first, rows)?;
        }
        let mut draft = Draft::new(geometry, heading.size.or(given));
        self.push(&mut draft, first, rows)?;
        let mut board = self.adjacent_board(&draft);
        while !draft.is_complete() {
            let Some(line) = self.input.next(Some(&mut draft))? else { break };
            match (&line.content, line.rows()) {
                _ if line.markup == Some(Markup::Border) && !self.continues(&draft, &line) => {
                    self.history.underlines_rows |=
                        draft.rows == 1 && heading.labels.labelling.first_line == FirstLine::Row;
                }
                _ if self.is_divider(&draft, &line) => {
                    if draft.layout.is_none() {
                        ending.is_divided = true;
                        self.end_at(&draft, line)?;
                        break;
                    }
                }
                (Content::Blank, _) if given.is_some() => board.has_gap = true,
                (Content::Blank, _) => break,
                (_, Some(rows)) => self.push(&mut draft, &line, rows)?,
                (Content::Text, _) => {
                    return Err(self.input.grammar.refusal(&line, Objection::Mistyped));
                }
                _ => {
                    return Err(line.error(
                        "a new puzzle starts inside the board above; finish that board first",
                    ));
                }
            }
        }
        let is_as_wide = self.last.board.as_ref().is_some_and(|above| above.width == draft.width);
        if self.last.is_divided && !heading.has_blank && is_as_wide && !self.looks_complete(&draft)
        {
            return Err(first.error(INSIDE_OR_BETWEEN));
        }
        ending.has_stated_size = draft.is_complete() && draft.layout != given && !rows.is_board;
        ending.forbids_row_below = ending.has_stated_size
            || board.on_one_line && geometry == Geometry::Grid && given.is_none();
        ending.board =
            Some(AdjacentBoard { places: draft.len(), cells: draft.seen.clone(), ..board });
        Ok(draft)
    }

    /// Gives the cells their values, and adds the board to the history that later boards are parsed
    /// by.
    fn finish_board(
        &mut self,
        draft: Draft,
        heading: &Heading,
        ending: &mut BlockEnd,
    ) -> Result<ParsedBoard> {
        let Grammar { alphabet, allows_one_row, .. } = &self.input.grammar;
        let (rows, cols) = (draft.rows, draft.width);
        let first_line = if heading.size.is_some() {
            FirstLine::Size
        } else {
            heading.labels.labelling.first_line
        };
        let board = ending.board.as_mut().expect("the board has been read");
        let parsed = match draft.finish(alphabet, &mut self.memory, *allows_one_row) {
            Ok(parsed) => parsed,
            // A row that was taken for a title is the likelier fault.
            Err(error) => return self.check_titles(heading, board, false).and(Err(error)),
        };
        self.history.add(Labelling { first_line, rows, cols, ..heading.labels.labelling });
        // Templates will skip other boards in the same symbols without updating this. So keep cells
        // that stand for all such boards, and not those of this one.
        let has_symbols = board.cells.iter().any(|cell| cell.symbol().is_some());
        board.cells = match (has_symbols, &alphabet.states) {
            (true, Some(states)) => vec![Cell::Symbol(states[0])],
            (true, None) => self.memory.legend.iter().map(|entry| Cell::Symbol(entry.0)).collect(),
            (false, _) => vec![Cell::Number(0)],
        };
        Ok(parsed)
    }

    fn adjacent_board(&self, draft: &Draft) -> AdjacentBoard {
        AdjacentBoard {
            cells: draft.seen.clone(),
            width: draft.width,
            places: draft.len(),
            is_packed: draft.is_packed,
            on_one_line: draft.is_complete(),
            wraps_freely: draft.geometry == Geometry::List && draft.layout.is_none(),
            has_gap: false,
        }
    }

    /// Fails if a row straight below the last board may well be part of it.
    fn check_row_below_board(&self, line: &LogicalLine, row: &Rows) -> Result<()> {
        if self.last.has_stated_size {
            return Err(
                line.error("a row too many for the size above; part boards with a blank line")
            );
        }
        let above = self.last.board.as_ref().map_or(0, |above| above.places);
        if row.cells.len().checked_sub(above).is_some_and(|lost| lost <= 1) {
            let message = "this line is one board, but as long as the row below it; close its gaps, or part the boards with a blank line";
            return Err(Error::invalid(message).at(line.number - 1, ""));
        }
        Ok(())
    }

    /// Adds a line to a board. Alone, `1,0;0,0` or `01 00` is two rows. Above another such line it
    /// could also be two numbers, which is an error.
    fn push(&mut self, draft: &mut Draft, line: &LogicalLine, rows: &Rows) -> Result<()> {
        let is_board = rows.is_board && draft.rows == 0 && draft.geometry == Geometry::Grid;
        let mut is_repeated = |has_form: &dyn Fn(&str) -> bool| -> Result<bool> {
            Ok(has_form(&line.text)
                && (!is_board || self.input.peek(0)?.is_some_and(|below| has_form(&below.text))))
        };
        if is_repeated(&|line| has_decimal_commas(line, true))? {
            return Err(line.error(DECIMAL_COMMAS));
        }
        if is_board
            && draft.layout.is_none()
            && self.boards == 1
            && is_repeated(&tokens::is_zero_padded)?
        {
            return Err(line.error(
                "each line could be a board of packed rows or a row of numbers padded with zeros; give ⟨size⟩",
            ));
        }
        let pushed = draft.push(rows, &self.input.grammar.alphabet, line.number, &line.text);
        pushed.map_err(|error| error.at(line.number, &line.text))
    }

    /// Whether a line could be the next row of a board, going by its symbols.
    fn continues(&self, draft: &Draft, line: &LogicalLine) -> bool {
        let goes_with = |first: Cell| self.input.grammar.alphabet.admits(&draft.seen, first);
        line.rows().is_some_and(|rows| !rows.is_board && goes_with(rows.cells[0]))
    }

    /// Whether the rows so far are a square, or have the size of an earlier board.
    fn looks_complete(&self, draft: &Draft) -> bool {
        draft.geometry == Geometry::Grid
            && (draft.rows == draft.width || self.history.has_size(draft.rows, draft.width))
    }

    /// Whether a line below some rows of a board is a rule or a comment, and cannot be another row.
    fn is_divider(&self, draft: &Draft, line: &LogicalLine) -> bool {
        match line.markup {
            Some(Markup::Rule(_)) => !self.continues(draft, line),
            Some(Markup::Comment) if line.is_text() && titles::is_text(&line.text) => {
                let alphabet = &self.input.grammar.alphabet;
                let starts_with_cell = line.text.starts_with(|c| alphabet.fits(&draft.seen, c));
                let has_all_rows =
                    draft.layout.is_none() && self.history.has_size(draft.rows, draft.width);
                (!starts_with_cell || titles::is_plain(&line.text, alphabet))
                    && self
                        .adjacent_board(draft)
                        .objection_to(&line.text, alphabet, has_all_rows)
                        .is_none()
            }
            _ => false,
        }
    }

    /// Ends a board of unknown size at a comment or a rule. Fails if the board looks unfinished and
    /// a row that fits it comes next.
    fn end_at(&mut self, draft: &Draft, divider: LogicalLine) -> Result<()> {
        let mut ahead = 0;
        while !self.looks_complete(draft) && ahead < MAX_TITLES && self.input.peek(ahead)?.is_some()
        {
            let below = &self.input.queue[ahead];
            let is_as_wide =
                |rows: &Rows| draft.geometry != Geometry::Grid || rows.cells.len() == draft.width;
            if self.continues(draft, below) && below.rows().is_some_and(is_as_wide) {
                return Err(divider.error(INSIDE_OR_BETWEEN));
            } else if !self.is_divider(draft, below) {
                break;
            }
            ahead += 1;
        }
        // A comment may name the next board.
        if divider.markup == Some(Markup::Comment) {
            self.input.put_back(divider);
        }
        Ok(())
    }
}
