//! From lines to units, each classified once: a row, a board on one line, a JSON object, or something else.

use std::collections::VecDeque;
use std::io::Read;

use super::lists::OpenList;
use crate::model::{Layout, excerpt};
use crate::text::cells::draft::{Draft, Form};
use crate::text::cells::nested::{self, Item};
use crate::text::cells::row::{Rows, Style};
use crate::text::cells::symbols::Alphabet;
use crate::text::lex::brackets::{self, Lists};
use crate::text::lex::lines::Lines;
use crate::text::lex::remarks::{self, Remark};
use crate::text::lex::tokens::is_separator;
use crate::text::readings::{flip, level};
use crate::{Error, Result};

/// The most lines of titles above one board.
pub(super) const MAX_TITLES: usize = 100;

/// What the settings say about boards.
#[derive(Clone)]
pub(crate) struct Grammar {
    pub(crate) alphabet: Alphabet,
    pub(crate) form: Form,
    pub(crate) layout: Option<Layout>,
    /// A grid of one row needs no size: for masks and stencils.
    pub(crate) one_row: bool,
}

impl Grammar {
    pub(crate) fn of_masks() -> Self {
        Self { alphabet: Alphabet::DIGITS, form: Form::Grid, layout: None, one_row: true }
    }

    fn style(&self) -> Style<'_> {
        let single = self.layout.is_some_and(|layout| layout.cols() == 1);
        Style {
            alphabet: &self.alphabet,
            ragged: self.form != Form::Grid,
            single,
            layout: self.layout,
        }
    }

    /// What a line with no list is.
    pub(crate) fn classify(&self, text: &str) -> Content {
        /// The characters that are looked at to tell a binary file.
        const SAMPLE: usize = 4096;
        if !self.alphabet.is_custom() && flip::is_id(text.trim_matches(is_separator)) {
            return Content::Flip(text.trim_matches(is_separator).to_owned());
        }
        let content =
            Rows::parse(text, self.style()).map_or_else(Content::Other, |rows| self.admitted(rows));
        let is_junk =
            |&c: &char| c == char::REPLACEMENT_CHARACTER || c.is_control() && !is_separator(c);
        if matches!(content, Content::Other(_))
            && text.chars().take(SAMPLE).filter(is_junk).count() > 2
        {
            return Content::Other(Error::invalid(
                "this looks like a binary file, not UTF-8 or UTF-16 text",
            ));
        }
        content
    }

    /// Rows count as such only if their symbols go together.
    fn admitted(&self, rows: Rows) -> Content {
        match self.alphabet.admit_all(&rows.cells) {
            Err(error) => Content::Other(error),
            Ok(()) if rows.cells.is_empty() => Content::Blank,
            Ok(()) => Content::Rows(rows),
        }
    }

    /// The board of a line that is a level of a pack, and its name and par. A line of
    /// numbers is one only if it is no board itself.
    fn level(&self, whole: &Content, text: &str) -> Option<(Content, Claim)> {
        let is_ragged =
            |rows: &Rows| self.form == Form::Grid && rows.lens.first() != rows.lens.last();
        let is_no_board = match whole {
            Content::Rows(rows) => {
                rows.whole && (is_ragged(rows) || !rows.are_states(&self.alphabet))
            }
            other => matches!(other, Content::Other(_)),
        };
        let level = is_no_board.then(|| level::split(text))??;
        let board = self.classify(level.board);
        // A title of many words may end in a date or a fraction.
        let is_board = match &board {
            Content::Rows(rows) => {
                rows.lens.iter().all(|&len| len > 1) && rows.lens.first() == rows.lens.last()
            }
            other => matches!(other, Content::Flip(_)),
        };
        let has_words = level.name.is_some_and(|name| name.contains(char::is_whitespace));
        let is_title = !is_board && (has_words || matches!(whole, Content::Rows(_)));
        (!is_title).then(|| (board, Claim { name: level.name.map(str::to_owned), par: level.par }))
    }

    /// The cells of a line that ends in a comment, whose mark is no cell and which has a word.
    pub(super) fn before_comment(&self, text: &str) -> Option<Rows> {
        let (cells, comment) = remarks::trailing_comments(text).next()?;
        let Content::Rows(rows) = self.classify(cells) else { return None };
        let is_foreign = |c: char| !self.alphabet.fits(&rows.cells[..], c);
        let is_word = |run: &str| run.chars().filter(|&c| is_foreign(c)).count() >= 2;
        let has_word = comment.split(|c: char| !c.is_alphabetic()).any(is_word);
        let is_marked =
            comment.split_whitespace().next().is_some_and(remarks::surely_starts_comment);
        (is_marked && has_word && comment.starts_with(is_foreign)).then_some(rows)
    }
}

pub(crate) enum Content {
    Blank,
    Rows(Rows),
    Json(String),
    Flip(String),
    /// Why it is none of those.
    Other(Error),
}

/// What the line of a level has before its board.
pub(super) struct Claim {
    pub(super) name: Option<String>,
    pub(super) par: u64,
}

/// A line, or a list that spans lines.
pub(super) struct Unit {
    pub(super) content: Content,
    /// Its shape as a remark, whether or not it is a row too.
    pub(super) remark: Option<Remark>,
    pub(super) level: Option<Claim>,
    /// Whether it opens a Markdown fence, and names a language.
    pub(super) is_fence: bool,
    pub(super) line: u64,
    pub(super) text: String,
}

impl Unit {
    pub(super) fn rows(&self) -> Option<&Rows> {
        if let Content::Rows(rows) = &self.content { Some(rows) } else { None }
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self.content, Content::Blank)
    }

    pub(super) fn refusal(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.line, &self.text)
    }
}

pub(crate) struct Units<R> {
    pub(crate) lines: Lines<R>,
    pub(crate) grammar: Grammar,
    /// Units that were read ahead.
    pub(super) queue: VecDeque<Unit>,
    /// The list that is being read.
    list: Option<OpenList>,
}

impl<R: Read> Units<R> {
    pub(super) fn new(source: R, grammar: Grammar) -> Self {
        Self { lines: Lines::new(source), grammar, queue: VecDeque::new(), list: None }
    }

    /// If the next unit starts at the next unread byte, how many lists of boards it is in.
    pub(super) fn depth(&self) -> Option<usize> {
        self.list
            .as_ref()
            .map_or(Some(0), OpenList::depth_between_items)
            .filter(|_| self.queue.is_empty())
    }

    /// The next unit. Plain rows go straight into `draft`, as long as it needs more.
    pub(super) fn next(&mut self, mut draft: Option<&mut Draft>) -> Result<Option<Unit>> {
        while self.queue.is_empty() && self.read_more(draft.as_deref_mut())? {}
        Ok(self.queue.pop_front())
    }

    /// The unit after so many others, which are all left to be read.
    pub(super) fn peek(&mut self, others: usize) -> Result<Option<&Unit>> {
        while self.queue.len() <= others && self.read_more(None)? {}
        Ok(self.queue.get(others))
    }

    /// The place for [`Self::peek`] of the first unit from `place` on that is not blank. Of several
    /// blank lines, one is kept.
    pub(super) fn past_blanks(&mut self, place: usize) -> Result<usize> {
        if !self.peek(place)?.is_some_and(Unit::is_blank) {
            return Ok(place);
        }
        while self.peek(place + 1)?.is_some_and(Unit::is_blank) {
            self.queue.remove(place + 1);
        }
        Ok(place + 1)
    }

    /// Reads a list of boards before anything else.
    pub(crate) fn insert_list(&mut self, text: &str, line: u64) -> Result<()> {
        let later = std::mem::take(&mut self.queue);
        let mut list = OpenList::new(text.to_owned(), 0, line);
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
        let line = self.lines.number;
        if let Some(draft) = draft
            && self.grammar.alphabet.words.is_none()
            && draft.push_packed(text.as_bytes()).map_err(|error| error.at(line, &text))?
        {
            return Ok(!draft.is_complete());
        }

        let is_fence = remarks::names_a_language(&text);
        if let Some(inside) = remarks::unfenced(&text) {
            text = inside.to_owned();
        }
        if let Some(start) = brackets::start(&text) {
            self.list = Some(OpenList::new(text, start, line));
            return Ok(true);
        }
        let content = self.grammar.classify(&text);
        // One such field may be a title's word, and among cells it shows as a mistyped row.
        if matches!(content, Content::Other(_))
            && let Some(error) = remarks::spreadsheet_errors(&text).nth(1)
        {
            return Err(error.at(line, &text));
        }
        let (content, level) = match self.grammar.level(&content, &text) {
            Some((board, claim)) => (board, Some(claim)),
            None => (content, None),
        };
        self.queue.push_back(Unit {
            content,
            remark: Remark::of(&text),
            level,
            is_fence,
            line,
            text,
        });
        Ok(true)
    }

    /// Queues the units of the next piece of a list.
    fn read_from(&mut self, list: &mut OpenList) -> Result<()> {
        let opening = list.opening().to_owned();
        let Some(piece) = list.next(&mut self.lines)? else { return Ok(()) };
        let text =
            if piece.is_item { excerpt(piece.text.lines().next().unwrap_or("")) } else { opening };
        let blame = |error: Error| error.at(piece.line, &text);
        let lists = Lists::new(piece.text, piece.line);
        let mut queue = |content: Content, line: u64| {
            let text = text.clone();
            self.queue.push_back(Unit {
                content,
                remark: None,
                level: None,
                is_fence: false,
                line,
                text,
            });
        };
        // A remark in brackets may be a title.
        let may_be_title = !piece.is_item && !piece.text[1..].contains(['\n', '[', '{', '(']);
        let items = match nested::parse(lists, self.grammar.style()) {
            Err(error) if may_be_title && self.grammar.alphabet.words.is_some() => {
                queue(Content::Other(error), piece.line);
                return Ok(());
            }
            items => items.map_err(blame)?,
        };
        for item in items {
            let (content, line) = match item {
                Item::Rows(rows) if !rows.whole && piece.is_item => {
                    return Err(blame(Error::invalid("a list mixes boards with rows")));
                }
                Item::Rows(rows) if !rows.whole && !piece.text.contains('\n') => {
                    (self.grammar.admitted(rows), piece.line)
                }
                Item::Rows(rows) => (Content::Rows(rows), piece.line),
                Item::Json(object) => (Content::Json(object.text.to_owned()), object.line),
            };
            queue(content, line);
        }
        Ok(())
    }

    /// The cells that the next board could have if it is a list: those up to the end of each of its
    /// lines, until there are `enough`. It is left to be read. `None` if an object comes first.
    pub(crate) fn count_ahead(&mut self, enough: usize) -> Result<Option<Vec<usize>>> {
        let mut counts: Vec<usize> = Vec::new();
        for place in 0..enough + MAX_TITLES {
            let sum = counts.last().copied().unwrap_or(0);
            let grammar = self.grammar.clone();
            let Some(unit) = self.peek(place)? else { break };
            let cells = match &unit.content {
                Content::Rows(rows) => rows.cells.len(),
                Content::Other(_) => {
                    grammar.before_comment(&unit.text).map_or(0, |rows| rows.cells.len())
                }
                Content::Blank if sum == 0 => 0,
                Content::Json(_) | Content::Flip(_) if sum == 0 => return Ok(None),
                _ => break,
            };
            counts.extend((cells > 0).then_some(sum + cells));
            if sum + cells >= enough {
                break;
            }
        }
        Ok(Some(counts))
    }
}
