//! Boards in any notation, at about the speed of copying their text.
//!
//! The text of each value is made once. Every piece is then copied as a whole [`STEP`], whatever its
//! length, and the next piece overwrites what was too much. If each cell is one byte, a byte shuffle
//! spells them all, and rows are copied in place of cells.

use std::borrow::Borrow;
use std::io::{self, Write};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simd::{Cpu, dispatch, lookup};
use crate::{Board, Puzzle, Result};

/// The text that is gathered for one write.
const CHUNK: usize = 1 << 16;
/// The bytes that are copied at a time.
const STEP: usize = 16;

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

/// Some text, with its first step at hand.
struct Piece {
    first: [u8; STEP],
    bytes: Vec<u8>,
}

impl Piece {
    fn new(parts: [&[u8]; 2]) -> Self {
        let bytes = parts.concat();
        Self { first: std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)), bytes }
    }

    #[inline(always)]
    fn put(&self, text: &mut [u8], at: usize) -> usize {
        put(&self.first, &self.bytes, text, at)
    }
}

/// Writes `bytes`, whose first step is `first`, at `at`, where a step must fit too. Returns their end.
#[inline(always)]
fn put(first: &[u8; STEP], bytes: &[u8], text: &mut [u8], at: usize) -> usize {
    #[cold]
    fn put_long(bytes: &[u8], text: &mut [u8]) {
        text[..bytes.len()].copy_from_slice(bytes);
    }

    text[at..at + STEP].copy_from_slice(first);
    if bytes.len() > STEP {
        put_long(bytes, &mut text[at..]);
    }
    at + bytes.len()
}

/// A notation, prepared for the boards of one puzzle.
pub(super) struct Printer<'a> {
    puzzle: &'a Puzzle,
    cpu: Cpu,
    notation: Notation,
    /// Each value and the gap after it. A hole counts as the value after the last.
    cells: Vec<Piece>,
    /// The same as a byte shuffle, if it can be.
    shuffle: Option<[u8; 16]>,
    between_rows: Piece,
    /// The value of a hole at each hole, and 0 elsewhere. It is empty if there are none.
    holes: Vec<u8>,
    /// The length of each row.
    rows: Vec<usize>,
    /// No row's text is longer.
    row_bytes: usize,
}

impl<'a> Printer<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, notation: Notation) -> Self {
        let words = notation.words.iter().map(String::as_str).chain([notation.hole]);
        let cells: Vec<_> =
            words.map(|word| Piece::new([word.as_bytes(), notation.gap.as_bytes()])).collect();
        let longest = cells.iter().map(|cell| cell.bytes.len()).fold(0, usize::max);
        let shuffle = (longest == 1 && cells.len() <= 16)
            .then(|| std::array::from_fn(|value| cells.get(value).map_or(0, |cell| cell.first[0])));
        let shape = puzzle.0.shape.iter().flat_map(Board::iter);
        Self {
            puzzle,
            cpu: Cpu::best(),
            cells,
            shuffle,
            between_rows: Piece::new([notation.between_rows.as_bytes(), b""]),
            holes: shape.map(|exists| (1 - exists) * puzzle.modulus()).collect(),
            rows: puzzle.rows().map(|row| row.len()).collect(),
            row_bytes: puzzle.columns() * longest + notation.between_rows.len(),
            notation,
        }
    }

    /// Writes each board between `head` and `tail`, up to one that is no state of the puzzle.
    pub(super) fn print_all(
        &self,
        head: &[u8],
        boards: impl IntoIterator<Item = impl Borrow<Board>>,
        tail: &[u8],
        mut out: impl Write,
    ) -> Result<()> {
        let open = Piece::new([head, self.notation.open.as_bytes()]);
        let close = Piece::new([self.notation.close.as_bytes(), tail]);
        // A giant board is written a band of rows at a time.
        let band = CHUNK.div_ceil(self.row_bytes).min(self.rows.len());
        let bands: Vec<_> = self.rows.chunks(band).map(|rows| (rows, rows.iter().sum())).collect();
        let room = open.bytes.len() + band * self.row_bytes + close.bytes.len() + 2 * STEP;
        let mut values = vec![0; (band * self.puzzle.columns() + STEP).next_multiple_of(64)];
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
                end = self.put_rows(rows, &values, &mut text, end) - self.between_rows.bytes.len();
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
                let first = values.first_chunk().expect("a step follows the values");
                at = put(first, &values[..len], text, at);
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
    if end >= CHUNK {
        return out.write_all(&text[..end]).map(|()| 0);
    }
    if text.len() < end + room {
        text.resize(end + room, 0);
    }
    Ok(end)
}
