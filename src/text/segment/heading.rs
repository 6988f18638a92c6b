//! What stands above a board, and whether all of it can safely be left out of the board.

use super::title::{Neighbour, Suspicion, Title, is_series};
use crate::model::{Layout, excerpt};
use crate::text::cells::row::is_separator;
use crate::text::cells::symbols::Alphabet;
use crate::text::lex::remarks;
use crate::text::readings::flip;
use crate::{Message, Result};

/// The most lines of titles above one board.
const MAX_TITLES: usize = 100;

#[derive(Default)]
pub(crate) struct Heading {
    pub(crate) titles: Vec<Title>,
    pub(crate) size: Option<Layout>,
    /// From the line of a level.
    pub(crate) name: Option<String>,
    pub(crate) par: Option<u64>,
    pub(crate) notes: Vec<Message>,
}

/// What the input has shown so far, that titles are judged by.
#[derive(Default)]
pub(crate) struct History {
    pub(crate) last_board: Option<Neighbour>,
    /// The stems of the last titles. One that differs only in its digits is the next of a series.
    stems: Vec<String>,
}

impl Heading {
    pub(crate) fn add_title(&mut self, title: Title) -> Result<()> {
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
    pub(crate) fn continues_series(&self, board: &Neighbour, history: &History) -> bool {
        let is_as_wide =
            |last: &Neighbour| (last.width, last.on_one_line) == (board.width, board.on_one_line);
        matches!(&self.titles[..], [title] if is_series(&title.text) && history.stems == [title.stem()])
            && history.last_board.as_ref().is_some_and(is_as_wide)
    }

    /// Keeps the name, and leaves no title to be checked.
    pub(crate) fn accept_titles(&mut self) {
        self.name = self.name();
        self.titles.clear();
    }

    /// Fails if a title is a mistyped row of a board. This needs only the board's first row.
    pub(crate) fn refuse_mistyped(&mut self, alphabet: &Alphabet, board: &Neighbour) -> Result<()> {
        self.refuse(|title| title.is_mistyped_row(alphabet, board).then_some(Suspicion::Mistyped))
    }

    /// Checks the titles above a board, whose size is `own` unless it was given.
    pub(crate) fn check(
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

        // A square is whole, as far as anybody can tell, and so is a board of the size given.
        let is_whole = board.width.pow(2) == board.places || own.is_none() && !board.flows;
        let mut serials = Vec::new();
        for (index, title) in self.titles.iter().enumerate().filter(|(_, title)| is_new(title)) {
            match title.holds_cells(alphabet, board) {
                None => {}
                Some(Suspicion::Serial) if is_whole && !board.on_one_line => {
                    serials.push(excerpt(&title.text))
                }
                Some(suspicion) => return Err(self.titles.remove(index).refusal(suspicion)),
            }
        }
        self.notes.extend(
            serials
                .iter()
                .map(|title| Message(format!("`{title}` is read as a title, not as a row"))),
        );

        if let Some(above) = history.last_board.as_ref().filter(|above| above.on_one_line) {
            self.refuse(|title| title.holds_cells(alphabet, above).filter(|_| is_new(title)))?;
        }
        history.stems = self.titles.iter().map(Title::stem).collect();
        Ok(())
    }

    /// Fails if a title is a damaged JSON object or Flip ID.
    pub(crate) fn refuse_damaged_puzzles(&mut self) -> Result<()> {
        self.refuse(|title| {
            let is_damaged =
                title.text.contains(['{', '}', '[', ']']) || flip::resembles_id(&title.text);
            is_damaged.then_some(Suspicion::Mistyped)
        })
    }

    /// Checks what is left at the end of the input: it must all be comments.
    pub(crate) fn check_end(&mut self, alphabet: &Alphabet, history: &History) -> Result<()> {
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

    pub(crate) fn name(&self) -> Option<String> {
        let title = self.titles.first().map(|title| title.text.trim_matches(is_separator));
        self.name.as_deref().or(title).map(str::to_owned)
    }
}
