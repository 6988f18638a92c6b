//! Light chasing on rows of any width, with a bit for each cell.
//!
//! The next row of presses is whatever is still lit in this row:
//! `lit ^ p ^ (p << 1) ^ (p >> 1) ^ above`, where `p` is this row of presses and `above` the one
//! before. Here a row is many words long, so the shifts carry between words.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::Board;
use crate::model::low_bits;

/// The number of words in a vector. A row has this many zero words on each side, so the loads of
/// neighbouring words need no special case at its ends.
const PAD: usize = 8;

/// The last two rows of presses of a chase.
#[derive(Clone)]
pub(crate) struct Chaser {
    width: usize,
    above: Vec<u64>,
    here: Vec<u64>,
}

impl Chaser {
    /// Starts from a first row, which may be short or empty.
    pub(crate) fn new(width: usize, first: &[u64]) -> Self {
        let above = vec![0; Self::words(width) + 2 * PAD];
        let mut here = above.clone();
        here[PAD..][..first.len()].copy_from_slice(first);
        Self { width, above, here }
    }

    /// The length of the rows that [`Self::step`] takes: a whole number of vectors.
    pub(crate) fn words(width: usize) -> usize {
        width.div_ceil(64).next_multiple_of(PAD)
    }

    /// The current presses, padded with zeros to [`Self::words`].
    #[inline(always)]
    pub(crate) fn row(&self) -> &[u64] {
        &self.here[PAD..self.here.len() - PAD]
    }

    #[inline(always)]
    pub(crate) fn count<S: Simd>(&self, simd: S) -> u64 {
        let mut counts = u64x8::splat(simd, 0);
        for words in self.row().as_chunks::<PAD>().0 {
            counts += u64x8::from_slice(simd, words).count_ones();
        }
        counts.reduce_sum()
    }

    /// Moves down one row. The next presses are the cells of `lit` that are still on after the
    /// current presses and those above. `lit` must have no bits past the width.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(&mut self, simd: S, lit: &[u64]) {
        self.advance::<S, true>(simd, lit);
    }

    /// `row = x·row + term`, where `x` is the effect of presses on their own row. This is one step
    /// of Horner's rule, and the same as [`Self::step`] with no row above.
    #[inline(always)]
    pub(super) fn multiply_add<S: Simd>(&mut self, simd: S, term: &[u64]) {
        self.advance::<S, false>(simd, term);
    }

    #[inline(always)]
    fn advance<S: Simd, const ABOVE: bool>(&mut self, simd: S, lit: &[u64]) {
        let shifted = |offset: usize| self.here[offset..].as_chunks::<PAD>().0.iter();
        let neighbours = shifted(PAD - 1).zip(shifted(PAD)).zip(shifted(PAD + 1));
        let rows =
            self.above[PAD..].as_chunks_mut::<PAD>().0.iter_mut().zip(lit.as_chunks::<PAD>().0);
        for ((above, lit), ((before, p), after)) in rows.zip(neighbours) {
            let p = u64x8::from_slice(simd, p);
            let left = p << 1 | u64x8::from_slice(simd, before) >> 63;
            let right = p >> 1 | u64x8::from_slice(simd, after) << 63;
            let next = u64x8::from_slice(simd, lit) ^ p ^ left ^ right;
            if ABOVE { next ^ u64x8::from_slice(simd, above) } else { next }.store_slice(above);
        }
        self.above[PAD + self.width / 64] &= low_bits(self.width % 64);
        std::mem::swap(&mut self.above, &mut self.here);
    }
}

/// Reads the rows of a two-state board into a buffer that is padded for [`Chaser::step`].
pub(super) struct BoardRows<'a> {
    board: &'a Board,
    width: usize,
    row: Vec<u64>,
    /// Set once `row` holds a row of a constant board, which need not be read again.
    is_constant: bool,
}

impl<'a> BoardRows<'a> {
    pub(super) fn new(board: &'a Board, width: usize) -> Self {
        Self { board, width, row: vec![0; Chaser::words(width)], is_constant: false }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, row: usize) -> &[u64] {
        if !self.is_constant {
            let words = self.width.div_ceil(64);
            self.board.copy_words(row * self.width, &mut self.row[..words]);
            self.row[words - 1] &= low_bits(self.width - 64 * (words - 1));
            self.is_constant = self.board.constant().is_some();
        }
        &self.row
    }
}
