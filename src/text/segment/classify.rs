//! From lines to *units*: lines, and lists that span lines, each classified once by its own form.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::lists::OpenList;
use crate::model::{Layout, excerpt};
use crate::text::cells::draft::{Draft, Geometry};
use crate::text::cells::nested::{self, Item};
use crate::text::cells::row::{RowSyntax, Rows};
use crate::text::cells::symbols::Alphabet;
use crate::text::formats::{flip, level};
use crate::text::lex::brackets::{self, Lists};
use crate::text::lex::lines::Lines;
use crate::text::lex::markup::{self, Markup};
use crate::text::lex::tokens::{is_bracket, is_separator};
use crate::text::titles::{self, MAX_TITLES, Objection};
use crate::{Error, Result};

/// What the settings say about boards.
#[derive(Clone)]
pub(crate) struct Grammar {
    pub(crate) alphabet: Alphabet,
    pub(crate) geometry: Geometry,
    pub(crate) layout: Option<Layout>,
    /// Whether that size was given as such, and does not just follow from a wiring.
    pub(crate) is_size_given: bool,
    /// A grid of one row needs no size: for masks and stencils.
    pub(crate) allows_one_row: bool,
    /// The names of a wiring's cells, for comparing with a header.
    pub(crate) names: Arc<[String]>,
}

impl Grammar {
    pub(crate) fn new(alphabet: Alphabet, geometry: Geometry, layout: Option<Layout>) -> Self {
        Self {
            alphabet,
            geometry,
            layout,
            is_size_given: true,
            allows_one_row: false,
            names: [].into(),
        }
    }

    fn syntax(&self) -> RowSyntax<'_> {
        RowSyntax {
            alphabet: &self.alphabet,
            is_ragged: self.geometry != Geometry::Grid,
            is_single_column: self.layout.is_some_and(|layout| layout.cols() == 1),
            layout: self.layout,
        }
    }

    /// The cells of a line with no list, if their symbols go together.
    pub(super) fn rows(&self, text: &str) -> Result<Rows> {
        let rows = Rows::parse(text, self.syntax())?;
        self.alphabet.admit_all(&rows.cells).map(|()| rows)
    }

    /// The cells of a unit, if they are all states.
    pub(super) fn states<'a>(&self, line: &'a LogicalLine) -> Option<&'a Rows> {
        line.rows().filter(|rows| rows.are_states(&self.alphabet))
    }

    /// What a line with no list, no level and no comment is.
    pub(super) fn content(&self, text: &str) -> Result<Content> {
        let id = text.trim_matches(is_separator);
        if !self.alphabet.is_custom() && flip::is_id(id) {
            return Ok(Content::Flip(id.to_owned()));
        }
        self.rows(text).map(Content::of)
    }

    /// The level on a line. `whole` is the line as cells, and a line of numbers is a level only if it is
    /// no board itself.
    fn level(&self, whole: &Content, text: &str) -> Result<Option<(Content, Level)>> {
        let is_ragged =
            |rows: &Rows| self.geometry == Geometry::Grid && rows.lens.first() != rows.lens.last();
        let is_no_board = match whole {
            Content::Rows(rows) => {
                rows.is_board && (is_ragged(rows) || !rows.are_states(&self.alphabet))
            }
            other => matches!(other, Content::Text),
        };
        let Some((name, par, board)) = is_no_board.then(|| level::split(text)).flatten() else {
            return Ok(None);
        };
        let board = self.content(board);
        // A title of many words may end in a date or a fraction.
        let is_board = match &board {
            Ok(Content::Rows(rows)) => rows.lens.iter().all(|&len| len > 1 && len == rows.lens[0]),
            other => matches!(other, Ok(Content::Flip(_))),
        };
        let has_words = name.is_some_and(|name| name.contains(char::is_whitespace));
        if !is_board && (has_words || matches!(whole, Content::Rows(_))) {
            return Ok(None);
        }
        Ok(Some((board?, Level { name: name.map(str::to_owned), par })))
    }

    /// The start of a line that is cells and then a comment, whose mark is no cell and which has a word.
    fn before_comment<'a>(&self, text: &'a str) -> Option<(&'a str, Rows)> {
        let (cells, comment) = markup::trailing_comments(text).next()?;
        let rows = self.rows(cells).ok().filter(|rows| !rows.cells.is_empty())?;
        let is_foreign = |c: char| !self.alphabet.fits(&rows.cells, c);
        let is_word = |run: &str| run.chars().filter(|&c| is_foreign(c)).count() >= 2;
        let is_comment = comment.starts_with(is_foreign)
            && comment.split_whitespace().next().is_some_and(markup::surely_starts_comment)
            && comment.split(|c: char| !c.is_alphabetic()).any(is_word);
        is_comment.then_some((cells, rows))
    }

    /// Classifies a line with no list.
    fn classify(&self, text: String, number: u64) -> Result<LogicalLine> {
        let mut line = LogicalLine {
            markup: Markup::of(&text),
            ..LogicalLine::new(Content::Text, text, number)
        };
        if titles::is_plain(&line.text, &self.alphabet) {
            return Ok(line);
        }
        line.content = self.content(&line.text).unwrap_or(Content::Text);
        // One such field may be a title's word, and among cells it shows as a mistyped row.
        if line.is_text()
            && let Some(error) = markup::spreadsheet_errors(&line.text).nth(1)
        {
            return Err(error.at(number, &line.text));
        }
        let level = self.level(&line.content, &line.text);
        if let Some((board, level)) = level.map_err(|error| error.at(number, &line.text))? {
            (line.content, line.level) = (board, Some(level));
        } else if line.is_text()
            && let Some((cells, rows)) = self.before_comment(&line.text)
        {
            line = LogicalLine::new(Content::Rows(rows), cells.to_owned(), number);
        }
        Ok(line)
    }

    /// The error for a line of text that cannot be skipped.
    pub(super) fn refusal(&self, line: &LogicalLine, objection: Objection) -> Error {
        let is_worded = line.text.split(|c: char| !c.is_alphabetic()).any(|run| run.len() > 1);
        let error = match (objection, self.rows(line.text.trim_matches(is_bracket)).err()) {
            _ if line.text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
                Error::invalid("this looks like a binary file, not text")
            }
            (Objection::Mistyped, Some(error)) if is_worded => {
                error.advising("or reword the line, if it is a title")
            }
            (Objection::Mistyped, Some(error)) => error,
            _ => Error::invalid(
                "this line has cells among other text; leave only the cells, write a level as NAME \
                 PAR ROWS, or reword it if it is a title or a comment",
            ),
        };
        error.at(line.number, &line.text)
    }
}

pub(crate) enum Content {
    Blank,
    Rows(Rows),
    Json(String),
    Flip(String),
    /// None of those: a title, a comment, a header, or a mistake.
    Text,
}

impl Content {
    pub(super) fn of(rows: Rows) -> Self {
        if rows.cells.is_empty() { Self::Blank } else { Self::Rows(rows) }
    }
}

/// What the line of a level has before its board.
pub(super) struct Level {
    pub(super) name: Option<String>,
    pub(super) par: u64,
}

/// A line, or a list that spans lines.
pub(super) struct LogicalLine {
    pub(super) content: Content,
    /// Its form as a comment or a separator, whether or not it is a row too.
    pub(super) markup: Option<Markup>,
    pub(super) level: Option<Level>,
    /// Whether it is in brackets, and so has no labels.
    pub(super) is_list: bool,
    pub(super) number: u64,
    pub(super) text: String,
}

impl LogicalLine {
    fn new(content: Content, text: String, number: u64) -> Self {
        Self { content, markup: None, level: None, is_list: false, number, text }
    }

    /// Its cells, unless it is a level.
    pub(super) fn rows(&self) -> Option<&Rows> {
        if let (Content::Rows(rows), None) = (&self.content, &self.level) {
            Some(rows)
        } else {
            None
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self.content, Content::Blank)
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.content, Content::Text)
    }

    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.number, &self.text)
    }
}

pub(crate) struct LogicalLines<R> {
    pub(crate) lines: Lines<R>,
    pub(crate) grammar: Grammar,
    /// Units that were read ahead.
    pub(super) queue: VecDeque<LogicalLine>,
    /// The list that is being read.
    list: Option<OpenList>,
}

impl<R: Read> LogicalLines<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self { lines: Lines::new(source), grammar, queue: VecDeque::new(), list: None }
    }

    /// If the next unit starts at the next unread byte, how many lists of boards it is in.
    pub(super) fn depth(&self) -> Option<usize> {
        let depth = self.list.as_ref().map_or(Some(0), OpenList::depth_between_items);
        depth.filter(|_| self.queue.is_empty())
    }

    /// The next unit. Plain rows go straight into `draft`, as long as it needs more.
    pub(super) fn next(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<LogicalLine>> {
        while self.queue.is_empty() && self.read_more(draft.as_deref_mut())? {}
        Ok(self.queue.pop_front())
    }

    /// The unit after so many others, which are all left to be read.
    pub(super) fn peek(&mut self, others: usize) -> Result<Option<&LogicalLine>> {
        while self.queue.len() <= others && self.read_more(None)? {}
        Ok(self.queue.get(others))
    }

    /// The place for [`Self::peek`] of the first unit from `place` on that is not blank. Of several
    /// blank lines, one is kept.
    pub(super) fn past_blanks(&mut self, ahead: usize) -> Result<usize> {
        if !self.peek(ahead)?.is_some_and(LogicalLine::is_blank) {
            return Ok(ahead);
        }
        while self.peek(ahead + 1)?.is_some_and(LogicalLine::is_blank) {
            self.queue.remove(ahead + 1);
        }
        Ok(ahead + 1)
    }

    /// Leaves a line to be read again: as bytes, where the fast path can see it, if it was the last.
    pub(super) fn put_back(&mut self, line: LogicalLine) {
        if line.number != self.lines.number || self.depth() != Some(0) || !self.lines.unread_line()
        {
            self.queue.push_front(line);
        }
    }

    /// Reads a list of boards before anything else.
    pub(crate) fn insert_list(&mut self, text: &str, number: u64) -> Result<()> {
        let later = std::mem::take(&mut self.queue);
        let mut list = OpenList::new(text.to_owned(), 0, number);
        while !list.is_finished() {
            self.read_from(&mut list)?;
        }
        self.queue.extend(later);
        Ok(())
    }

    /// Reads a line, or a piece of a list. Returns false at the end of the input, or of the draft.
    fn read_more(&mut self, draft: Option<&mut Draft>) -> Result<bool> {
        if let Some(mut list) = self.list.take() {
            self.read_from(&mut list)?;
            self.list = (!list.is_finished()).then_some(list);
            return Ok(true);
        }
        let mut text = String::new();
        if !self.lines.read_line(&mut text)? {
            return Ok(false);
        }
        let (number, alphabet) = (self.lines.number, &self.grammar.alphabet);
        if let Some(draft) = draft
            && alphabet.words.is_none()
            && draft.push_packed(text.as_bytes()).map_err(|error| error.at(number, &text))?
        {
            return Ok(!draft.is_complete());
        }

        let is_for_a_program = markup::names_a_language(&text) || markup::names_a_separator(&text);
        if let Some(inside) = markup::unfenced(&text) {
            text = inside.to_owned();
        }
        if !text.is_ascii() && !markup::is_comment(&text) {
            text = markup::without_box_drawing(&text, |c| alphabet.names(c));
        }
        if let Some(start) = brackets::start(&text) {
            self.list = Some(OpenList::new(text, start, number));
            return Ok(true);
        }
        let mut line = self.grammar.classify(text, number)?;
        if is_for_a_program && line.is_text() {
            line.content = Content::Blank;
        }
        self.queue.push_back(line);
        Ok(true)
    }

    /// Queues the units of the next piece of a list.
    fn read_from(&mut self, list: &mut OpenList) -> Result<()> {
        let opening = list.opening().to_owned();
        let Some(piece) = list.next(&mut self.lines)? else { return Ok(()) };
        let text =
            if piece.is_item { excerpt(piece.text.lines().next().unwrap_or("")) } else { opening };
        let mut queue = |content: Content, number: u64| {
            self.queue.push_back(LogicalLine {
                is_list: true,
                ..LogicalLine::new(content, text.clone(), number)
            });
        };
        // One flat list by itself may be a title, such as `[easy]`.
        let may_be_title = !piece.is_item && !piece.text[1..].contains(['\n', '[', '{', '(']);
        let alphabet = &self.grammar.alphabet;
        let items = match nested::parse(Lists::new(piece.text, piece.line), self.grammar.syntax()) {
            Err(_) if may_be_title && alphabet.words.is_some() => vec![Item::Text],
            items => items.map_err(|error| error.at(piece.line, &text))?,
        };
        for item in items {
            match item {
                Item::Rows(rows) if !rows.is_board && piece.is_item => {
                    let error = Error::invalid("a list mixes boards with rows");
                    return Err(error.at(piece.line, &text));
                }
                Item::Rows(rows) if !may_be_title || alphabet.admit_all(&rows.cells).is_ok() => {
                    queue(Content::Rows(rows), piece.line)
                }
                Item::Rows(_) | Item::Text => queue(Content::Text, piece.line),
                Item::Json(object) => queue(Content::Json(object.text.to_owned()), object.line),
            }
        }
        Ok(())
    }

    /// The numbers of cells that the next board could have, if cells flow over lines. The board is left
    /// to be read. A first line of `enough` cells is all that is looked at, and otherwise lines until
    /// there are more than `most`. `None` if an object comes first.
    pub(crate) fn count_ahead(&mut self, enough: usize, most: usize) -> Result<Option<Vec<usize>>> {
        let mut counts: Vec<usize> = Vec::new();
        for ahead in 0..most + MAX_TITLES {
            let sum = counts.last().copied().unwrap_or(0);
            if sum > most || counts.len() == 1 && sum >= enough {
                return Ok(Some(counts));
            }
            match self.peek(ahead)?.map(|line| &line.content) {
                Some(Content::Rows(rows)) => counts.push(sum + rows.cells.len()),
                Some(Content::Json(_) | Content::Flip(_)) if sum == 0 => return Ok(None),
                Some(Content::Blank) if sum == 0 => {}
                Some(Content::Text) => {}
                _ => break,
            }
        }
        // The lines have ended, and must have made whole boards.
        let total = counts.last().copied().unwrap_or(0);
        counts.retain(|count| total.is_multiple_of(*count));
        Ok(Some(counts))
    }
}
