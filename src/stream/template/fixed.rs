//! Fixed-width cells: every token has the same length and only one byte of it varies, as with
//! digits, `O#` and `■□`. Each record then has its cells at the same offsets, and is checked 64
//! bytes at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Matched;
use super::sample::Sample;
use crate::Batch;
use crate::simd::Cpu;
use crate::simd::records::{Field, Format};

/// 64 bytes of the sample record. `cells` is 0xff at each cell, and `inside` has a bit for each
/// byte that is within the record.
struct Piece {
    text: [u8; 64],
    cells: [u8; 64],
    inside: u64,
}

pub(crate) struct Fixed {
    stride: usize,
    pieces: Vec<Piece>,
    /// The offset of each place's varying byte, or `None` for a hole; and the value of each such
    /// byte.
    offsets: Vec<Option<u32>>,
    values: [u8; 256],
    format: Format,
}

impl Fixed {
    pub(super) fn new(sample: &Sample) -> Option<Self> {
        let Sample { text, places, legend, .. } = sample;
        let (first, second) = (legend.first()?, legend.get(1)?);
        let telling = first.iter().zip(second).position(|(a, b)| a != b)?;
        let is_alike = |token: &Vec<u8>| {
            token.len() == first.len()
                && (0..first.len()).all(|at| at == telling || token[at] == first[at])
        };
        legend.iter().all(is_alike).then_some(())?;
        let symbols: Vec<(u8, u8)> =
            legend.iter().map(|token| token[telling]).zip(0..u8::MAX).collect();
        let mut values = [0; 256];
        symbols.iter().for_each(|&(symbol, value)| values[usize::from(symbol)] = value);

        let offset = |(span, is_cell): &(std::ops::Range<usize>, bool)| {
            is_cell.then_some((span.start + telling) as u32)
        };
        let offsets: Vec<Option<u32>> = places.iter().map(offset).collect();
        let mut fields: Vec<Field> = text.iter().map(|&byte| Field::Fixed(byte)).collect();
        for (place, at) in
            offsets.iter().enumerate().filter_map(|(place, at)| Some((place, (*at)?)))
        {
            fields[at as usize] = Field::Cell(place as u16);
        }
        let piece = |(text, fields): (&[u8], &[Field])| Piece {
            text: std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)),
            cells: std::array::from_fn(|at| {
                if matches!(fields.get(at), Some(Field::Cell(_))) { u8::MAX } else { 0 }
            }),
            inside: crate::model::low_bits(text.len()),
        };
        let pieces = text.chunks(64).zip(fields.chunks(64)).map(piece).collect();
        let format = Format::new(fields, &symbols)?;
        Some(Self { stride: text.len(), pieces, offsets, values, format })
    }

    /// The bytes of a record.
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub(super) fn matches<S: Simd>(&self, simd: S, bytes: &[u8]) -> Matched {
        for (index, piece) in self.pieces.iter().enumerate() {
            let bytes = u8x64::from_slice(simd, &bytes[64 * index..][..64]);
            let (text, cells) =
                (u8x64::from_slice(simd, &piece.text), u8x64::from_slice(simd, &piece.cells));
            let expected = self.format.as_symbols(simd, bytes) & cells | text & !cells;
            let wrong = !bytes.simd_eq(expected).to_bitmask() & piece.inside;
            if wrong != 0 {
                return Err(64 * index + wrong.trailing_zeros() as usize);
            }
        }
        Ok(self.stride)
    }

    /// Appends the records at the start of `bytes` to a batch, a block at a time until one has a bad
    /// byte. Returns how many.
    pub(crate) fn push(&self, cpu: Cpu, bytes: &[u8], batch: &mut Batch) -> usize {
        batch.push_records(cpu, &self.format, bytes)
    }

    pub(super) fn values(&self, record: &[u8]) -> Vec<u8> {
        let value = |at: u32| self.values[usize::from(record[at as usize])];
        self.offsets.iter().map(|at| at.map_or(0, value)).collect()
    }
}
