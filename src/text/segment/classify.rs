//! Reads the input as *logical lines*, each a line of text or a list that spans several, and
//! classifies each by its own form: blank, cells, JSON, a Flip ID or other text.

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
    /// Whether a grid of one row is accepted with no given size, as it is for masks and stencils.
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

    /// Parses a line with no list as cells. Fails if its symbols cannot share a board.
    pub(super) fn rows(&self, text: &str) -> Result<Rows> {
        let rows = Rows::parse(text, self.syntax())?;
        self.alphabet.admit_all(&rows.cells).map(|()| rows)
    }

    /// The cells of a line, if they are all below the modulus.
    pub(super) fn states<'a>(&self, line: &'a LogicalLine) -> Option<&'a Rows> {
        line.rows().filter(|rows| rows.are_states(&self.alphabet))
    }

    /// Parses text as a Flip ID, or else as cells.
    pub(super) fn content(&self, text: &str) -> Result<Content> {
        let id = text.trim_matches(is_separator);
        if !self.alphabet.is_custom() && flip::is_id(id) {
            return Ok(Content::Flip(id.to_owned()));
        }
        self.rows(text).map(Content::of)
    }

    /// Parses a line as a level, `NAME PAR ROWS`. `whole` is the same line parsed as cells: if that
    /// is a valid board, the line is not a level.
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

    /// If a line is cells followed by a comment, the text of the cells and their parse. The comment
    /// must have a word, and its mark must not be a cell.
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
        // One spreadsheet error could be a word of a title, and among cells it is caught as a typo.
        // It takes two to refuse the line here.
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

/// What a logical line holds.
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

/// The name and the par at the start of a level's line.
pub(super) struct Level {
    pub(super) name: Option<String>,
    pub(super) par: u64,
}

/// A line, or a list that spans lines.
pub(super) struct LogicalLine {
    pub(super) content: Content,
    /// Set if it looks like a comment, a rule or a border. It may be valid as a row too.
    pub(super) markup: Option<Markup>,
    pub(super) level: Option<Level>,
    /// Whether it is in brackets, and so has no labels.
    pub(super) is_list: bool,
    /// The number of its first line, from 1.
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

/// A stream of logical lines, with lookahead.
pub(crate) struct LogicalLines<R> {
    pub(crate) lines: Lines<R>,
    pub(crate) grammar: Grammar,
    /// The lines that have been read ahead.
    pub(super) queue: VecDeque<LogicalLine>,
    /// The list that is being read.
    list: Option<OpenList>,
}

impl<R: Read> LogicalLines<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self { lines: Lines::new(source), grammar, queue: VecDeque::new(), list: None }
    }

    /// How many lists of boards are open. `None` if anything has been read ahead, so that the next
    /// logical line does not start at the next unread byte.
    pub(super) fn depth(&self) -> Option<usize> {
        let depth = self.list.as_ref().map_or(Some(0), OpenList::depth_between_items);
        depth.filter(|_| self.queue.is_empty())
    }

    /// The next logical line. Long packed rows are added straight to `draft` and are not returned;
    /// if they complete it, the result is `None`.
    pub(super) fn next(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<LogicalLine>> {
        while self.queue.is_empty() && self.read_more(draft.as_deref_mut())? {}
        Ok(self.queue.pop_front())
    }

    /// Looks ahead at the line that comes after `others` more, without consuming any.
    pub(super) fn peek(&mut self, others: usize) -> Result<Option<&LogicalLine>> {
        while self.queue.len() <= others && self.read_more(None)? {}
        Ok(self.queue.get(others))
    }

    /// The index for [`Self::peek`] of the first line from `ahead` on that is not blank. A run of
    /// blank lines is collapsed to one, which bounds the queue.
    pub(super) fn past_blanks(&mut self, ahead: usize) -> Result<usize> {
        if !self.peek(ahead)?.is_some_and(LogicalLine::is_blank) {
            return Ok(ahead);
        }
        while self.peek(ahead + 1)?.is_some_and(LogicalLine::is_blank) {
            self.queue.remove(ahead + 1);
        }
        Ok(ahead + 1)
    }

    /// Puts a line back. If possible it returns to the byte buffer, where a template can match it.
    pub(super) fn put_back(&mut self, line: LogicalLine) {
        if line.number != self.lines.number || self.depth() != Some(0) || !self.lines.unread_line()
        {
            self.queue.push_front(line);
        }
    }

    /// Queues the boards of a list, such as a pack of levels, ahead of all other input.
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

    /// Parses the next item of a list, and queues what it holds.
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

    /// Looks ahead for the lengths that the next board could have, given that its cells may wrap
    /// over several lines. Returns `None` if a JSON object or a Flip ID comes first.
    ///
    /// It stops after the first line if that has `enough` cells, and otherwise once it has seen
    /// more than `most`.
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
        // The run of rows has ended, so a board's length must divide their total.
        let total = counts.last().copied().unwrap_or(0);
        counts.retain(|count| total.is_multiple_of(*count));
        Ok(Some(counts))
    }
}
