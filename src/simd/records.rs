//! From records of bytes, one after another, to lanes: a transposition, then a check and a shuffle of
//! each byte of every record at once. Presses leave by the same transposition.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::bits::Bits;
use super::lanes::{BLOCK, Lanes, Table, load, shuffle, store};
use crate::Puzzle;
use crate::simd::{Cpu, dispatch};

/// The bytes of a record that are transposed at a time, and the records.
pub(super) const STRIP: usize = 16;

/// What one byte of a record is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Field {
    /// It is this in every record.
    Fixed(u8),
    /// The symbol of the cell at this place.
    Cell(u16),
}

/// How the bytes of a record stand for values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// Every byte is a cell, and is its own value.
    Values,
    /// A cell's value is its symbol xor the symbol of 0.
    Digits,
    /// Any other.
    Symbols,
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
    /// The record whose cells are all 0, and a mask of its cells. Both repeat for a vector past their end.
    zeros: Vec<u8>,
    cells: Vec<u8>,
    /// The symbols of the first four values, each xor the symbol of 0. It is 0 for a value with no symbol.
    differences: [u8; 4],
    cell_count: usize,
}

impl Format {
    /// `legend` has each symbol with its value, in order. `None` if no four bits tell the symbols apart.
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
        let zero = legend[0].0;
        let differences =
            std::array::from_fn(|value| legend.get(value).map_or(0, |entry| entry.0 ^ zero));
        Some(Self { shift, symbols, values, differences, ..Self::of_fields(fields, zero) })
    }

    /// For `len` bytes that are the values themselves, and 0 wherever nothing `exists`. `len` must fit a field.
    pub(crate) fn of_values(len: usize, exists: impl Fn(usize) -> bool, modulus: u8) -> Self {
        let field = |at: usize| if exists(at) { Field::Cell(at as u16) } else { Field::Fixed(0) };
        let fields = (0..len).map(field).collect();
        Self { modulus: Some(modulus), ..Self::of_fields(fields, 0) }
    }

    fn of_fields(fields: Vec<Field>, zero: u8) -> Self {
        let bytes = |field: &Field| match *field {
            Field::Fixed(byte) => (byte, 0),
            Field::Cell(_) => (zero, u8::MAX),
        };
        let (zeros, cells) = fields.iter().cycle().take(fields.len() + 64).map(bytes).unzip();
        let (symbols, values, differences) = ([0; 16], [0; 16], [0, 1, 2, 3]);
        let cell_count = fields.iter().filter(|field| matches!(field, Field::Cell(_))).count();
        Self {
            fields,
            shift: 0,
            symbols,
            values,
            modulus: None,
            zeros,
            cells,
            differences,
            cell_count,
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cell_count
    }

    /// Whether records are a byte a value, and these are all valid. The modulus must be a power of two.
    pub(crate) fn are_values(&self, records: &[u8]) -> bool {
        let Some(modulus) = self.modulus else { return false };
        let any = |bytes: &[u8]| bytes.iter().fold(0, |any, byte| any | byte);
        let is_empty_outside =
            |record: &[u8]| record.iter().zip(&self.cells).all(|(byte, cell)| byte & !cell == 0);
        any(records) < modulus
            && (self.cell_count == self.stride()
                || records.chunks(self.stride()).all(is_empty_outside))
    }

    pub(super) fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The simplest encoding that describes its values of so many bits.
    pub(super) fn encoding(&self, bits: usize) -> Encoding {
        if self.modulus.is_some() && self.cell_count == self.stride() {
            Encoding::Values
        } else if (1..1 << bits).all(|value| self.difference_of(value) == value) {
            Encoding::Digits
        } else {
            Encoding::Symbols
        }
    }

    #[inline(always)]
    pub(super) fn difference_of(&self, value: u8) -> u8 {
        self.differences[usize::from(value)]
    }

    /// A vector of records of zeros from byte `at` on, and the mask of its cells.
    #[inline(always)]
    pub(super) fn expected_at<S: Simd>(&self, simd: S, at: usize) -> (Bits<S>, Bits<S>) {
        let offset = at as u32 % self.stride() as u32;
        let range = offset as usize..offset as usize + S::u8s::LEN;
        let zeros = S::u8s::from_slice(simd, &self.zeros[range.clone()]);
        let cells = S::u8s::from_slice(simd, &self.cells[range]);
        (Bits::<S>::from_bytes(zeros), Bits::<S>::from_bytes(cells))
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

/// Transposes one square.
#[inline(always)]
fn transposed<S: Simd>(rows: [u8x16<S>; STRIP]) -> [u8x16<S>; STRIP] {
    transposed_by(
        rows,
        #[inline(always)]
        |a, b| [a.zip_low(b), a.zip_high(b)],
    )
}

/// Transposes 16×16 bytes, given how to interleave two rows. A perfect shuffle of the rows rotates the
/// eight bits of (row, column) by one, so four of them swap the row and the column.
#[inline(always)]
pub(super) fn transposed_by<V: Copy>(
    rows: [V; STRIP],
    interleave: impl Fn(V, V) -> [V; 2] + Copy,
) -> [V; STRIP] {
    let twice = shuffled(shuffled(rows, interleave), interleave);
    shuffled(shuffled(twice, interleave), interleave)
}

#[inline(always)]
fn shuffled<V: Copy>(rows: [V; STRIP], interleave: impl Fn(V, V) -> [V; 2]) -> [V; STRIP] {
    let mut next = rows;
    for index in 0..STRIP / 2 {
        [next[2 * index], next[2 * index + 1]] = interleave(rows[index], rows[index + STRIP / 2]);
    }
    next
}
