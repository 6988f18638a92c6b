//! Boards in any notation, at about the speed of copying their text.
//!
//! The text of each value is made once. Every piece is then copied as a whole [`BLOCK`], whatever its
//! length, and the next piece overwrites what was too much. If each cell is one byte, a byte shuffle
//! spells them all, and rows are copied in place of cells.

use std::borrow::Borrow;
use std::io::{self, Write};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::snippet::{BLOCK, Snippet, longest};
use crate::simd::{Cpu, dispatch, lookup};
use crate::{Board, Puzzle, Result};

/// The text that is gathered for one write.
const FLUSH_BYTES: usize = 1 << 16;

/// How a board is written.
pub(super) struct Notation {
    /// What stands for each value.
    pub(super) words: Vec<String>,
    pub(super) hole: &'static str,
    /// What stands between the cells of a row.
    pub(super) gap: &'static str,
    pub(super) open: &'static str,
    pub(super) between_rows: &'static str,
    pub(super) close: &'static str,
}

/// Copies the first `len` of `bytes` to `at` as a [`Snippet`] would, and returns where they end. Both
/// slices must have room for a block.
#[inline(always)]
fn put_row(bytes: &[u8], len: usize, text: &mut [u8], at: usize) -> usize {
    #[cold]
    fn put_long(bytes: &[u8], text: &mut [u8]) {
        text[..bytes.len()].copy_from_slice(bytes);
    }

    text[at..at + BLOCK].copy_from_slice(&bytes[..BLOCK]);
    if len > BLOCK {
        put_long(&bytes[..len], &mut text[at..]);
    }
    at + len
}

/// A notation, prepared for the boards of one puzzle.
pub(super) struct BoardFormatter<'a> {
    puzzle: &'a Puzzle,
    cpu: Cpu,
    notation: Notation,
    /// Each value and the gap after it. A hole counts as the value after the last.
    cells: Vec<Snippet>,
    /// The same as a byte shuffle, if it can be.
    shuffle: Option<[u8; 16]>,
    between_rows: Snippet,
    /// The value of a hole at each hole, and 0 elsewhere. It is empty if there are none.
    holes: Vec<u8>,
    /// The length of each row.
    rows: Vec<usize>,
    /// No row's text is longer.
    row_bytes: usize,
}

impl<'a> BoardFormatter<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, notation: Notation) -> Self {
        let words = notation.words.iter().map(String::as_str).chain([notation.hole]);
        let texts: Vec<String> = words.map(|word| [word, notation.gap].concat()).collect();
        let cells: Vec<Snippet> = texts.iter().map(Snippet::new).collect();
        let longest = longest(&cells);
        let byte = |value: usize| texts.get(value).map_or(0, |text| text.as_bytes()[0]);
        let shuffle = (longest == 1 && cells.len() <= 16).then(|| std::array::from_fn(byte));
        let shape = puzzle.0.shape.iter().flat_map(Board::iter);
        Self {
            puzzle,
            cpu: Cpu::best(),
            cells,
            shuffle,
            between_rows: Snippet::new(notation.between_rows),
            holes: shape.map(|exists| (1 - exists) * puzzle.modulus()).collect(),
            rows: puzzle.rows().map(|row| row.len()).collect(),
            row_bytes: puzzle.columns() * longest + notation.between_rows.len(),
            notation,
        }
    }

    /// Writes each board between `head` and `tail`, up to one that is no state of the puzzle.
    pub(super) fn write_all(
        &self,
        head: &[u8],
        boards: impl IntoIterator<Item = impl Borrow<Board>>,
        tail: &[u8],
        mut out: impl Write,
    ) -> Result<()> {
        let open = Snippet::new([head, self.notation.open.as_bytes()].concat());
        let close = Snippet::new([self.notation.close.as_bytes(), tail].concat());
        // A giant board is written a band of rows at a time.
        let band = FLUSH_BYTES.div_ceil(self.row_bytes).min(self.rows.len());
        let bands: Vec<_> = self.rows.chunks(band).map(|rows| (rows, rows.iter().sum())).collect();
        let room = open.len + band * self.row_bytes + close.len + 2 * BLOCK;
        let mut values = vec![0; (band * self.puzzle.columns() + BLOCK).next_multiple_of(64)];
        let mut text = vec![0; room];
        let mut end = 0;
        for board in boards {
            let board = board.borrow();
            if let Err(error) = self.puzzle.check(board) {
                out.write_all(&text[..end])?;
                return Err(error);
            }
            let mut start = 0;
            for &(rows, places) in &bands {
                end = make_room(&mut text, end, room, &mut out)?;
                end = if start == 0 { &open } else { &self.between_rows }.put(&mut text, end);
                self.load(board, start, &mut values, places);
                end = self.put_rows(rows, &values, &mut text, end) - self.between_rows.len;
                start += places;
            }
            end = close.put(&mut text, end);
        }
        Ok(out.write_all(&text[..end])?)
    }

    /// Puts some places from `start` on into `values`, with the holes marked, and shuffled if they can be.
    fn load(&self, board: &Board, start: usize, values: &mut [u8], places: usize) {
        board.copy_values(start, &mut values[..places]);
        let holes = self.holes.get(start..start + places).unwrap_or_default();
        values.iter_mut().zip(holes).for_each(|(value, hole)| *value |= hole);
        let Some(table) = &self.shuffle else { return };
        dispatch!(self.cpu, simd => for values in values.as_chunks_mut::<64>().0 {
            lookup(simd, table, u8x64::from_slice(simd, values) & 15).store_slice(values);
        });
    }

    /// Writes rows of these lengths at `at`, each with what comes between rows, and returns their end.
    fn put_rows(&self, rows: &[usize], mut values: &[u8], text: &mut [u8], mut at: usize) -> usize {
        if self.shuffle.is_some() {
            for &len in rows {
                at = put_row(values, len, text, at);
                at = self.between_rows.put(text, at);
                values = &values[len..];
            }
            return at;
        }
        for &len in rows {
            for &value in &values[..len] {
                at = self.cells[usize::from(value)].put(text, at);
            }
            at = self.between_rows.put(text, at - self.notation.gap.len());
            values = &values[len..];
        }
        at
    }
}

/// Sees that `room` bytes follow the text up to `end`, by writing it out or by growing. Returns its end.
#[inline]
fn make_room(
    text: &mut Vec<u8>,
    end: usize,
    room: usize,
    out: &mut dyn Write,
) -> io::Result<usize> {
    if end >= FLUSH_BYTES {
        return out.write_all(&text[..end]).map(|()| 0);
    }
    if text.len() < end + room {
        text.resize(end + room, 0);
    }
    Ok(end)
}
