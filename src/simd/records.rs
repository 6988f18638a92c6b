//! From records of bytes, one after another, to lanes: a transposition, then a check and a shuffle of
//! each byte of every record at once. Presses leave by the same transposition.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::lanes::{BLOCK, Lanes, Table, load, shuffle, store};
use crate::Puzzle;
use crate::simd::{Cpu, dispatch};

/// The bytes of a record that are transposed at a time, and the records.
const STRIP: usize = 16;

/// What one byte of a record is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    /// It is this in every record.
    Fixed(u8),
    /// The symbol of the cell at this place.
    Cell(u16),
}

/// How a board is laid out in bytes.
#[derive(Clone, Debug)]
pub(crate) struct Format {
    fields: Vec<Field>,
    /// The four bits of a symbol from here on tell it from the others, and index these tables. An
    /// unused entry has a symbol whose own bits lead elsewhere.
    shift: u32,
    symbols: Table,
    values: Table,
    /// If each cell's byte is its own value, the modulus. The tables are then unused.
    modulus: Option<u8>,
}

impl Format {
    /// `legend` has each symbol with its value. `None` if no four bits tell the symbols apart.
    pub(crate) fn new(fields: Vec<Field>, legend: &[(u8, u8)]) -> Option<Self> {
        let index = |symbol: u8, shift: u32| usize::from(symbol >> shift & 15);
        let tells_apart = |&shift: &u32| {
            let used =
                legend.iter().fold(0_u16, |used, &(symbol, _)| used | 1 << index(symbol, shift));
            used.count_ones() as usize == legend.len()
        };
        let shift = (0..=4).find(tells_apart)?;
        let mut symbols = [legend.first()?.0; 16];
        let mut values = [0; 16];
        for &(symbol, value) in legend {
            symbols[index(symbol, shift)] = symbol;
            values[index(symbol, shift)] = value;
        }
        Some(Self { fields, shift, symbols, values, modulus: None })
    }

    /// For `len` bytes that are the values themselves, and 0 wherever nothing `exists`. `len` must fit a field.
    pub(crate) fn of_values(len: usize, exists: impl Fn(usize) -> bool, modulus: u8) -> Self {
        let field = |at: usize| if exists(at) { Field::Cell(at as u16) } else { Field::Fixed(0) };
        let fields = (0..len).map(field).collect();
        Self { fields, shift: 0, symbols: [0; 16], values: [0; 16], modulus: Some(modulus) }
    }

    pub(crate) fn of_boards(puzzle: &Puzzle) -> Self {
        Self::of_values(puzzle.places(), |place| puzzle.has_cell(place), puzzle.modulus())
    }

    /// For each byte, itself if it is a symbol, and otherwise another.
    #[inline(always)]
    pub(crate) fn as_symbols<S: Simd>(&self, simd: S, bytes: u8x64<S>) -> u8x64<S> {
        crate::simd::lookup(simd, &self.symbols, bytes >> self.shift & 15)
    }

    pub(crate) fn stride(&self) -> usize {
        self.fields.len()
    }

    /// Reads the first `count` records, up to a block, into a line for each place. Returns false if
    /// any of them is malformed. Lanes past the count repeat the last record.
    #[inline(always)]
    pub(crate) fn read<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        count: usize,
        cells: &mut [Lanes<u8>],
    ) -> bool {
        debug_assert!((1..=BLOCK).contains(&count) && count * self.stride() <= bytes.len());
        let mut strip = [Lanes::default(); STRIP];
        let mut stray = u8x64::splat(simd, 0);
        for (offset, fields) in (0..).step_by(STRIP).zip(self.fields.chunks(STRIP)) {
            for first in (0..BLOCK).step_by(STRIP) {
                let square = self.square(simd, &bytes[offset..], first, count);
                for (line, column) in strip.iter_mut().zip(transposed(square)) {
                    column.store_slice(&mut line.0[first..first + STRIP]);
                }
            }
            for (line, &field) in strip.iter().zip(fields) {
                let [low, high] = load(simd, line);
                let expected = match (field, self.modulus) {
                    (Field::Fixed(byte), _) => [u8x64::splat(simd, byte); 2],
                    (Field::Cell(place), Some(modulus)) => {
                        let top = u8x64::splat(simd, modulus - 1);
                        let values = [low.min(top), high.min(top)];
                        store(values, &mut cells[usize::from(place)]);
                        values
                    }
                    (Field::Cell(place), None) => {
                        let indices = [low >> self.shift & 15, high >> self.shift & 15];
                        store(shuffle(simd, &self.values, indices), &mut cells[usize::from(place)]);
                        shuffle(simd, &self.symbols, indices)
                    }
                };
                stray |= (low ^ expected[0]) | (high ^ expected[1]);
            }
        }
        stray.simd_eq(0).all_true()
    }

    /// The first bytes of some records from the `first` on.
    #[inline(always)]
    fn square<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        first: usize,
        count: usize,
    ) -> [u8x16<S>; STRIP] {
        let stride = self.stride();
        let mut rows = [u8x16::splat(simd, 0); STRIP];
        let whole = bytes.get(first * stride..(first + STRIP - 1) * stride + STRIP);
        if let Some(whole) = whole.filter(|_| first + STRIP <= count) {
            for (index, row) in rows.iter_mut().enumerate() {
                *row = u8x16::from_slice(simd, &whole[index * stride..][..STRIP]);
            }
        } else {
            let padded = padded_square(bytes, stride, first, count);
            for (row, padded) in rows.iter_mut().zip(&padded) {
                *row = u8x16::from_slice(simd, padded);
            }
        }
        rows
    }
}

/// Fills `records`, up to a block of them, with a byte from each line.
pub(crate) fn write(cpu: Cpu, lines: &[Lanes<u8>], records: &mut [u8]) {
    write_from(cpu, lines.len(), |index| &lines[index], records);
}

/// Fills `records`, up to a block of them, with a byte from each of `stride` lines.
pub(crate) fn write_from<'a>(
    cpu: Cpu,
    stride: usize,
    line: impl Fn(usize) -> &'a Lanes<u8>,
    records: &mut [u8],
) {
    // A short last strip spills into the start of the next record, so that is written after it.
    for start in (0..stride).step_by(STRIP).rev() {
        write_strip(
            cpu,
            &std::array::from_fn(|index| line((start + index).min(stride - 1))),
            start,
            stride,
            records,
        );
    }
}

fn write_strip(
    cpu: Cpu,
    strip: &[&Lanes<u8>; STRIP],
    start: usize,
    stride: usize,
    records: &mut [u8],
) {
    let count = records.len() / stride;
    debug_assert!(count <= BLOCK && count * stride == records.len());
    dispatch!(cpu, simd => {
        for first in (0..count).step_by(STRIP) {
            let mut square = [u8x16::splat(simd, 0); STRIP];
            for (row, line) in square.iter_mut().zip(strip) {
                *row = u8x16::from_slice(simd, &line.0[first..first + STRIP]);
            }
            let square = transposed(square);
            let rest = &mut records[first * stride + start..];
            if let Some(whole) = rest.get_mut(..(STRIP - 1) * stride + STRIP).filter(|_| first + STRIP <= count) {
                for (record, bytes) in square.iter().enumerate() {
                    bytes.store_slice(&mut whole[record * stride..][..STRIP]);
                }
            } else {
                let mut rows = [[0; STRIP]; STRIP];
                for (row, bytes) in rows.iter_mut().zip(&square) {
                    bytes.store_slice(row);
                }
                write_cut_short(&rows[..STRIP.min(count - first)], stride, rest);
            }
        }
    });
}

/// Writes a square that reaches past the last record, or past the last byte.
#[inline(never)]
fn write_cut_short(rows: &[[u8; STRIP]], stride: usize, bytes: &mut [u8]) {
    for (index, row) in rows.iter().enumerate() {
        let rest = &mut bytes[index * stride..];
        let len = rest.len().min(STRIP);
        rest[..len].copy_from_slice(&row[..len]);
    }
}

/// Reads a square that reaches past the last record, or past the last byte.
#[inline(never)]
fn padded_square(bytes: &[u8], stride: usize, first: usize, count: usize) -> [[u8; STRIP]; STRIP] {
    std::array::from_fn(|index| {
        let rest = &bytes[(first + index).min(count - 1) * stride..];
        let padded = || std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        rest.first_chunk().copied().unwrap_or_else(padded)
    })
}

/// A perfect shuffle of the rows rotates the eight bits of (row, column) by one, so four swap them.
#[inline(always)]
fn transposed<S: Simd>(rows: [u8x16<S>; STRIP]) -> [u8x16<S>; STRIP] {
    riffled(riffled(riffled(riffled(rows))))
}

#[inline(always)]
fn riffled<S: Simd>(rows: [u8x16<S>; STRIP]) -> [u8x16<S>; STRIP] {
    let mut next = rows;
    for index in 0..STRIP / 2 {
        next[2 * index] = rows[index].zip_low(rows[index + STRIP / 2]);
        next[2 * index + 1] = rows[index].zip_high(rows[index + STRIP / 2]);
    }
    next
}
