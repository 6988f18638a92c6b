//! Many boards of one puzzle with their answers, stored as flat arrays so that millions are cheap.

use anyhow::Result;

use super::source::Input;
use crate::cli::judge::Case;
use crate::cli::program::SharedBytes;
use crate::{Board, Control, Count, Puzzle, Solver};

pub struct Boards {
    pub puzzle: Puzzle,
    /// The boards one after another, with a byte for each place.
    pub bytes: SharedBytes,
    pub counts: Vec<Count>,
}

impl Boards {
    /// Solves the boards in `bytes`. Returns `None` if one could not be proved in time.
    pub fn solved(solver: &Solver, control: &Control, bytes: Vec<u8>) -> Result<Option<Self>> {
        let puzzle = solver.puzzle().clone();
        let mut counts = vec![Count::default(); bytes.len() / puzzle.places()];
        // Each unproved board uses its whole time limit, so start with one board and double the
        // batch.
        let mut done = 0;
        while done < counts.len() {
            let end = counts.len().min(done + done.clamp(1, 1 << 14));
            let boards = &bytes[done * puzzle.places()..end * puzzle.places()];
            solver.solve_each(boards, &mut counts[done..end], &mut [], control)?;
            if counts[done..end].iter().any(|count| count.is_bound()) {
                return Ok(None);
            }
            done = end;
        }
        Ok(Some(Self { puzzle, bytes: bytes.into(), counts }))
    }

    /// The first `count` of them.
    pub fn first(&self, count: usize) -> Self {
        let bytes = match count == self.counts.len() {
            true => self.bytes.clone(),
            false => self.bytes[..count * self.puzzle.places()].to_vec().into(),
        };
        Self { puzzle: self.puzzle.clone(), bytes, counts: self.counts[..count].to_vec() }
    }

    fn iter(&self) -> impl Iterator<Item = Board> {
        self.bytes.chunks(self.puzzle.places()).map(Board::from)
    }

    /// The boards as text, as `douse generate` prints them.
    pub fn text(&self) -> Result<SharedBytes> {
        let mut text = Vec::with_capacity(self.bytes.len() * 5 / 4);
        self.puzzle.write_boards(self.iter(), &mut text)?;
        Ok(text.into())
    }

    /// The right output: a line for each board, with its minimum or -1.
    pub fn expected(&self) -> Result<String> {
        let mut lines = Vec::with_capacity(3 * self.counts.len());
        for count in &self.counts {
            serde_json::to_writer(&mut lines, &i64::from(*count))?;
            lines.push(b'\n');
        }
        Ok(String::from_utf8(lines)?)
    }

    /// `count` of the boards from index `first`, as an input that can be shrunk or printed.
    pub fn input(&self, first: usize, count: usize) -> Input {
        self.iter().skip(first).take(count).map(|board| Case::new(&self.puzzle, board)).collect()
    }
}
