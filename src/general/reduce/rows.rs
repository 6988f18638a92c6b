//! Chasing Lights Out rows of any width.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::Board;
use crate::model::low_bits;

/// Words in a vector, and zero words kept on each side of a row so that its ends need no care.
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

    /// Moves down a row: the next presses are what the current ones leave lit of `lit`, which has
    /// no bits past the width.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(&mut self, simd: S, lit: &[u64]) {
        self.advance::<S, true>(simd, lit);
    }

    /// Replaces the row by its effect on its own row, plus `term`: a step with no row above.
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

/// The rows of a two-state board, one at a time.
pub(super) struct BoardRows<'a> {
    board: &'a Board,
    width: usize,
    row: Vec<u64>,
    loaded: bool,
}

impl<'a> BoardRows<'a> {
    pub(super) fn new(board: &'a Board, width: usize) -> Self {
        Self { board, width, row: vec![0; Chaser::words(width)], loaded: false }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, row: usize) -> &[u64] {
        if !self.loaded {
            let words = self.width.div_ceil(64);
            self.board.copy_words(row * self.width, &mut self.row[..words]);
            self.row[words - 1] &= low_bits(self.width - 64 * (words - 1));
            self.loaded = self.board.constant().is_some();
        }
        &self.row
    }
}
