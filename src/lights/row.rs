//! A row of lights is a `u16`, and pressing cells of a row is a shift-xor.
//!
//! ```text
//! column                         9 8 7 6 5 4 3 2 1 0    (bits 10 to 15 are unused)
//! presses     p                  0 0 0 0 0 1 0 0 0 1
//!
//! row above   p                  0 0 0 0 0 1 0 0 0 1
//! their row   p ^ p<<1 ^ p>>1    0 0 0 0 1 1 1 0 1 1
//! row below   p                  0 0 0 0 0 1 0 0 0 1
//! ```
//!
//! A light that is still on after its own row's presses can only be put out from the row below. So the
//! first row of presses decides all the others, which is called *light chasing*. What stays lit in the
//! last row is the *residue*, and a solution is a first row whose residue is zero.

use crate::Board;
use crate::model::{low_bits, word_at};

/// The most rows, and the most columns.
pub(crate) const MAX: usize = u16::BITS as usize;

/// Lit cells or presses. Column 0 is the lowest bit, and unused rows are zero.
pub(crate) type Rows = [u16; MAX];

/// The cells of a board in reading order, a bit each. Bits past its last cell mean nothing.
pub(crate) type Words = [u64; MAX * MAX / 64];

/// The cells of a row that some presses in that same row toggle.
#[inline(always)]
pub(crate) fn press(presses: u16, mask: u16) -> u16 {
    (presses ^ presses << 1 ^ presses >> 1) & mask
}

/// The number of presses.
#[inline(always)]
pub(crate) fn weight(rows: &Rows) -> u32 {
    let word = |four: &[u16; 4]| four.iter().rfold(0, |word, &row| word << 16 | u64::from(row));
    rows.as_chunks().0.iter().map(|four| word(four).count_ones()).sum()
}

/// The size of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Shape {
    /// The bit-sliced kernels are compiled apart for this size, with every loop of a known length.
    pub(crate) const TEN_BY_TEN: Self = Self { rows: 10, cols: 10 };

    #[inline(always)]
    pub(crate) fn cells(self) -> usize {
        self.rows * self.cols
    }

    /// The bits of a row that are cells.
    #[inline(always)]
    pub(crate) fn mask(self) -> u16 {
        low_bits(self.cols) as u16
    }

    /// The presses that follow from a first row, and their residue.
    #[inline(always)]
    pub(crate) fn chase(self, lit: &Rows, first: u16) -> (Rows, u16) {
        let mut presses = [0; MAX];
        let (mut above, mut here) = (0, first);
        for row in 0..self.rows.min(MAX) {
            presses[row] = here;
            (above, here) = (here, lit[row] ^ above ^ press(here, self.mask()));
        }
        (presses, here)
    }

    /// The cells of a board, 64 to a word.
    #[inline(always)]
    pub(crate) fn words(self, board: &Board) -> Words {
        let mut words = Words::default();
        for (index, word) in words.iter_mut().enumerate().take(self.cells().div_ceil(64)) {
            *word = board.word(64 * index);
        }
        words
    }

    /// Cuts the cells into rows.
    #[inline(always)]
    pub(crate) fn pack(self, words: &Words) -> Rows {
        let mut rows = [0; MAX];
        // Four rows always fit a word.
        for (top, four) in (0..self.rows).step_by(4).zip(rows.as_chunks_mut::<4>().0) {
            let word = word_at(words, top * self.cols) & low_bits((self.rows - top) * self.cols);
            *four = [0, 1, 2, 3].map(|row| (word >> (row * self.cols)) as u16 & self.mask());
        }
        rows
    }

    pub(crate) fn unpack(self, rows: &Rows) -> Board {
        Board::from_rows(&rows[..self.rows], self.cols)
    }
}
