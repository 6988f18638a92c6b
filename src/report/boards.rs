//! Writes boards as bare rows of text, in the form that the reader parses.

use std::fmt;
use std::io::Write;

use super::board_formatter::{BoardFormatter, Notation};
use crate::{Board, Puzzle};

/// A line for each row, with spaces between cells only if a cell can take several characters.
fn bare_rows(puzzle: &Puzzle) -> Notation {
    let is_spaced =
        puzzle.0.states.as_ref().map_or(puzzle.modulus() > 10, |states| states.symbols().is_none());
    Notation {
        words: (0..puzzle.modulus()).map(|value| puzzle.symbol(value)).collect(),
        hole: "_",
        gap: if is_spaced { " " } else { "" },
        open: "",
        between_rows: "\n",
        close: "\n",
    }
}

impl Puzzle {
    /// Writes a board as bare rows, each on a line. Cells are packed unless they can take more than
    /// a character, and `_` is a hole.
    pub fn write_board(&self, board: &Board, out: impl Write) -> crate::Result<()> {
        BoardFormatter::new(self, bare_rows(self)).write_all(b"", [board], b"", out)
    }

    /// Writes boards as [`Self::write_board`] does, with a blank line after each. This is far quicker
    /// for many. After an error, the boards before the bad one have been written.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 2)?;
    /// let mut text = Vec::new();
    /// puzzle.write_boards([puzzle.all_on(), puzzle.solved_board()], &mut text)?;
    /// assert_eq!(text, b"11\n11\n\n00\n00\n\n");
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn write_boards(
        &self,
        boards: impl IntoIterator<Item = Board>,
        out: impl Write,
    ) -> crate::Result<()> {
        BoardFormatter::new(self, bare_rows(self)).write_all(b"", boards, b"\n", out)
    }

    /// A board as [`Self::write_board`] writes it, less the last line break. A board that is no
    /// state of this puzzle shows the reason.
    pub fn display<'a>(&'a self, board: &'a Board) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            let mut text = Vec::new();
            match self.write_board(board, &mut text) {
                Ok(()) => f.write_str(String::from_utf8_lossy(&text).trim_end()),
                Err(error) => write!(f, "({error})"),
            }
        })
    }
}
