//! Formats boards as text, in any [`Notation`], at about the speed of copying that text.
//!
//! The text of each value is prepared once, as a [`Snippet`]. If every cell is a single byte, a
//! SIMD table lookup turns 64 values into characters at a time, and whole rows are copied.

use std::borrow::Borrow;
use std::io::{self, Write};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::snippet::{BLOCK, Snippet, longest};
use crate::simd::{Cpu, dispatch, lookup};
use crate::{Board, Puzzle, Result};

/// Text is buffered until there is this much.
const FLUSH_BYTES: usize = 1 << 16;

/// The words and the punctuation with which a board is written.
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
    /// The character of each value, if every cell is one byte and there are at most 16 kinds.
    shuffle: Option<[u8; 16]>,
    between_rows: Snippet,
    /// For each place, the value that stands for a hole, or 0 for a cell. It is empty if there are
    /// no holes.
    holes: Vec<u8>,
    /// The length of each row.
    rows: Vec<usize>,
    /// An upper bound on the bytes of a row.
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

    /// Writes each board between `head` and `tail`. At an invalid board it writes those before, and
    /// fails.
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

    /// Loads `places` values from `start` on, and marks the holes. With a shuffle, it also turns
    /// them into characters.
    fn load(&self, board: &Board, start: usize, values: &mut [u8], places: usize) {
        board.copy_values(start, &mut values[..places]);
        let holes = self.holes.get(start..start + places).unwrap_or_default();
        values.iter_mut().zip(holes).for_each(|(value, hole)| *value |= hole);
        let Some(table) = &self.shuffle else { return };
        dispatch!(self.cpu, simd => for values in values.as_chunks_mut::<64>().0 {
            lookup(simd, table, u8x64::from_slice(simd, values) & 15).store_slice(values);
        });
    }

    /// Writes rows of these lengths at `at`, each followed by the row separator, and returns where
    /// they end.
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

/// Makes room for `room` more bytes after `end`, by flushing the buffer or by growing it. Returns
/// the new `end`.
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
