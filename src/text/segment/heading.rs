//! What stands above a board, and whether all of it can safely be left out of the board.

use std::collections::HashSet;

use super::title::{Neighbour, Suspicion, Title, is_series};
use super::units::{MAX_TITLES, Unit};
use crate::model::{Layout, excerpt};
use crate::text::cells::row::Rows;
use crate::text::cells::symbols::Alphabet;
use crate::text::lex::remarks::{self, Remark};
use crate::text::lex::tokens::{self, is_separator, tokens};
use crate::text::readings::flip;
use crate::{Message, Result};

#[derive(Default)]
pub(super) struct Heading {
    pub(super) titles: Vec<Title>,
    pub(super) size: Option<Layout>,
    /// From the line of a level.
    pub(super) name: Option<String>,
    pub(super) par: Option<u64>,
    pub(super) notes: Vec<Message>,
    /// How many of its lines are not blank, and whether any is.
    pub(super) lines: usize,
    pub(super) has_blank: bool,
    /// Whether its last line could be the header of a Markdown table, and whether that is a border.
    pub(super) ends_in_bars: bool,
    pub(super) ends_in_border: bool,
    /// Whether it has more than titles, a size and blank lines.
    pub(super) is_decorated: bool,
}

/// What the input has shown so far, that titles are judged by.
#[derive(Default)]
pub(super) struct History {
    pub(super) last_board: Option<Neighbour>,
    /// It ended at the size that it gave itself, so no row may follow at once.
    pub(super) is_self_sized: bool,
    /// The [shapes](Neighbour::shape) of the boards that have had one title.
    pub(super) titled: HashSet<(usize, usize)>,
    /// The stems of the last titles. One that differs only in its digits is the next of a series.
    stems: Vec<String>,
}

impl Heading {
    /// Moves past one of its lines.
    pub(super) fn pass(&mut self, unit: &Unit) {
        self.lines += usize::from(!unit.is_blank());
        self.has_blank |= unit.is_blank();
        self.ends_in_bars = unit.text.contains('|');
        self.ends_in_border = unit.remark == Some(Remark::Border);
        self.is_decorated |= unit.is_blank() && self.ends_in_bars;
    }

    /// Whether its last title has a label for each cell of a row.
    pub(super) fn labels(&self, row: &Rows) -> bool {
        let is_header = |title: &Title| tokens::delimiter(&title.text).is_some();
        self.titles
            .last()
            .is_some_and(|title| is_header(title) && row.lens == [tokens(&title.text).count()])
    }

    pub(super) fn add_title(&mut self, title: Title) -> Result<()> {
        // Lines of one shape are a board in unknown symbols, and must not vanish as titles.
        if !remarks::is_comment(&title.text) {
            self.refuse(|above| above.is_shaped_like(&title).then_some(Suspicion::Mistyped))?;
        }
        let follows_size = self.size.is_some() && !remarks::is_comment(&title.text);
        if follows_size || self.titles.len() == MAX_TITLES {
            return Err(title.refusal(Suspicion::Mistyped));
        }
        self.titles.push(title);
        Ok(())
    }

    /// Fails at the first title that is suspect.
    fn refuse(&mut self, suspect: impl Fn(&Title) -> Option<Suspicion>) -> Result<()> {
        let mut titles = self.titles.iter().enumerate();
        match titles.find_map(|(index, title)| Some((index, suspect(title)?))) {
            Some((index, suspicion)) => Err(self.titles.remove(index).refusal(suspicion)),
            None => Ok(()),
        }
    }

    /// Whether its one title is that of the last board but for its numbers, and `board` is as wide. If
    /// `board` is as long too, it has lost no row to the title, though that be `Level 10110`.
    pub(super) fn continues_series(&self, board: &Neighbour, history: &History) -> bool {
        let is_as_wide =
            |last: &Neighbour| (last.width, last.on_one_line) == (board.width, board.on_one_line);
        matches!(&self.titles[..], [title] if is_series(&title.text) && history.stems == [title.stem()])
            && history.last_board.as_ref().is_some_and(is_as_wide)
    }

    /// Keeps the name, and leaves no title to be checked.
    pub(super) fn accept_titles(&mut self) {
        self.name = self.name();
        self.titles.clear();
    }

    /// Fails if a title is a mistyped row of a board. This needs only the board's first row.
    pub(super) fn refuse_mistyped(&mut self, alphabet: &Alphabet, board: &Neighbour) -> Result<()> {
        self.refuse(|title| title.is_mistyped_row(alphabet, board).then_some(Suspicion::Mistyped))
    }

    /// Checks the titles above a board, whose size is `own` unless it was given.
    pub(super) fn check(
        &mut self,
        alphabet: &Alphabet,
        board: &Neighbour,
        own: Option<Layout>,
        history: &mut History,
    ) -> Result<()> {
        if self.titles.is_empty() {
            return Ok(());
        }
        let is_new = |title: &Title| !history.stems.contains(&title.stem());
        if own.is_some_and(|own| !board.on_one_line && own.rows() + 1 == own.cols()) {
            // With a title for a row, the board would be a square.
            self.refuse(|title| title.is_scramble(board.width).then_some(Suspicion::Mistyped))?;
            let last = self.titles.last().map_or(0, |title| title.line);
            self.refuse(|title| {
                let is_row =
                    title.line == last && is_new(title) && title.has_cells_for(alphabet, board);
                is_row.then_some(Suspicion::HoldsCells)
            })?;
        }

        for (index, title) in self.titles.iter().enumerate().filter(|(_, title)| is_new(title)) {
            match title.holds_cells(alphabet, board) {
                None => {}
                Some(Suspicion::Slight) => self.notes.push(Message(format!(
                    "`{}` is read as a title; if it holds cells, leave only the cells",
                    excerpt(&title.text)
                ))),
                Some(suspicion) => return Err(self.titles.remove(index).refusal(suspicion)),
            }
        }

        if let Some(above) = history.last_board.as_ref().filter(|above| above.on_one_line) {
            let holds_board =
                |title: &Title| title.holds_cells(alphabet, above).filter(|_| is_new(title));
            self.refuse(|title| {
                holds_board(title).filter(|held| !matches!(held, Suspicion::Slight))
            })?;
        }
        history.stems = self.titles.iter().map(Title::stem).collect();
        Ok(())
    }

    /// Fails if a title is a damaged JSON object or Flip ID.
    pub(super) fn refuse_damaged_puzzles(&mut self) -> Result<()> {
        self.refuse(|title| {
            let is_damaged =
                title.text.contains(['{', '}', '[', ']']) || flip::resembles_id(&title.text);
            is_damaged.then_some(Suspicion::Mistyped)
        })
    }

    /// Checks what is left at the end of the input: it must all be comments.
    pub(super) fn check_end(&mut self, alphabet: &Alphabet, history: &History) -> Result<()> {
        let Some(above) = &history.last_board else {
            return self
                .titles
                .pop()
                .map_or(Ok(()), |title| Err(title.refusal(Suspicion::Mistyped)));
        };
        self.refuse_damaged_puzzles()?;
        if !above.cells.is_empty() {
            self.refuse_mistyped(alphabet, above)?;
        }
        self.refuse(|title| title.holds_cells(alphabet, above))?;
        self.refuse(|title| (!remarks::is_comment(&title.text)).then_some(Suspicion::Mistyped))
    }

    pub(super) fn name(&self) -> Option<String> {
        let title = self.titles.first().map(|title| title.text.trim_matches(is_separator));
        self.name.as_deref().or(title).map(str::to_owned)
    }
}
