//! Boards as text that the reader takes back.

use std::fmt;
use std::io::Write;

use crate::{Board, Puzzle};

/// The text that is gathered for one write.
const CHUNK: usize = 1 << 16;

impl Puzzle {
    /// Writes a board as bare rows, each on a line. Cells are packed unless they can take more than
    /// a character, and `_` is a hole.
    pub fn write_board(&self, board: &Board, mut out: impl Write) -> crate::Result<()> {
        self.check(board)?;
        let plain = self.modulus() <= 10 && self.0.states.is_none() && self.0.shape.is_none();
        let is_spaced =
            self.0.states.as_ref().map_or(self.modulus() > 10, |states| states.symbols().is_none());
        let gap = if is_spaced { " " } else { "" };
        let mut text = Vec::with_capacity((self.places() + self.rows().len()).min(CHUNK));
        for row in self.rows() {
            if plain {
                text.extend(row.map(|place| b'0' + board.at(place)));
            } else {
                let cell = |place: usize| {
                    if self.has_cell(place) { self.symbol(board.at(place)) } else { "_".into() }
                };
                text.extend(row.map(cell).collect::<Vec<_>>().join(gap).bytes());
            }
            text.push(b'\n');
            if text.len() >= CHUNK {
                out.write_all(&std::mem::take(&mut text))?;
            }
        }
        Ok(out.write_all(&text)?)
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
