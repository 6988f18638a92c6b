//! From records of Lights Out whose rows are unbroken, to `u16` rows in lanes.
//!
//! A record is compared 64 bytes at a time with the all-dark and the all-lit record. The lit masks of
//! a block of boards are then cut into rows, a board to a lane. It reads memory strictly in order, and
//! takes under half the time of a [transposition](crate::simd::records).

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::Shape;
use crate::simd::lanes::{BLOCK, Lanes};

/// The most 64-byte pieces of a record.
const MAX_PIECES: usize = 6;

/// For each piece of a block of records, which bytes are lit. A row may look one piece further.
pub(crate) type Masks = [Lanes<u64>; MAX_PIECES + 1];

/// 64 bytes of the all-dark record, of the all-lit one, and of a mask of the record's extent.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Piece {
    dark: [u8; 64],
    lit: [u8; 64],
    inside: [u8; 64],
}

/// How a board is laid out in bytes.
#[derive(Clone, Debug)]
pub(crate) struct RowFormat {
    shape: Shape,
    pub(crate) stride: usize,
    pieces: Vec<Piece>,
    /// The offset of each row.
    starts: Vec<usize>,
}

impl RowFormat {
    /// `cells` has the offset of each cell in the all-dark and the all-lit record. `None` if a row is
    /// broken up, or the records are too long.
    pub(crate) fn new(shape: Shape, cells: &[u16], dark: &[u8], lit: &[u8]) -> Option<Self> {
        let is_unbroken = |row: &[u16]| usize::from(row[shape.cols - 1] - row[0]) == shape.cols - 1;
        if dark.len() > 64 * MAX_PIECES || !cells.chunks(shape.cols).all(is_unbroken) {
            return None;
        }
        let padded = |bytes: &[u8]| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        let piece = |(dark, lit): (&[u8], &[u8])| Piece {
            dark: padded(dark),
            lit: padded(lit),
            inside: padded(&[u8::MAX; 64][..dark.len()]),
        };
        Some(Self {
            shape,
            stride: dark.len(),
            pieces: dark.chunks(64).zip(lit.chunks(64)).map(piece).collect(),
            starts: cells.iter().step_by(shape.cols).map(|&at| at.into()).collect(),
        })
    }

    /// Reads up to `most` of the records at the start of `bytes`, which has at least one. Returns how
    /// many, or `None` if any of them is malformed.
    #[inline(always)]
    pub(crate) fn read<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        most: usize,
        masks: &mut Masks,
    ) -> Option<usize> {
        match self.pieces.len() {
            // The 10×10 board, with its loop unrolled.
            2 => self.compare(simd, &self.pieces[..2], bytes, most, masks),
            _ => self.compare(simd, &self.pieces, bytes, most, masks),
        }
    }

    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        pieces: &[Piece],
        bytes: &[u8],
        most: usize,
        masks: &mut Masks,
    ) -> Option<usize> {
        let stride = self.stride;
        let reach = 64 * pieces.len();
        debug_assert!(stride <= reach && stride <= bytes.len());
        // The last pieces of the last records would reach past the end, so those are copied.
        let mut padded = [0; 2 * 64 * MAX_PIECES];
        let (source, available) = if bytes.len() >= reach {
            (bytes, (bytes.len() - reach) / stride + 1)
        } else {
            padded[..bytes.len()].copy_from_slice(bytes);
            (&padded[..], bytes.len() / stride)
        };
        let count = available.min(most).min(BLOCK);
        let mut stray = u8x64::splat(simd, 0);
        for board in 0..count {
            let record = source[board * stride..][..reach].as_chunks::<64>().0;
            for ((text, piece), masks) in record.iter().zip(pieces).zip(&mut *masks) {
                let text = u8x64::from_slice(simd, text);
                let dark = u8x64::from_slice(simd, &piece.dark);
                let lit = u8x64::from_slice(simd, &piece.lit);
                stray |= (text ^ dark).min(text ^ lit) & u8x64::from_slice(simd, &piece.inside);
                masks.0[board] = text.simd_eq(lit).to_bitmask();
            }
        }
        stray.simd_eq(0).all_true().then_some(count)
    }

    /// One row of each board that was read.
    #[inline(always)]
    pub(crate) fn cut_row(&self, row: usize, masks: &Masks, lanes: &mut [u16]) {
        let start = self.starts[row];
        let low = &masks[start / 64].0;
        let high = &masks[start / 64 + 1].0;
        let shift = start % 64;
        for ((lane, low), high) in lanes.iter_mut().zip(low).zip(high) {
            *lane = (low >> shift | high << 1 << (63 - shift)) as u16 & self.shape.mask();
        }
    }
}
