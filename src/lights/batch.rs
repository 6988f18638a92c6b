//! 512 boards at once, [bit-sliced](crate::simd::planes): a vector for each cell, and a board in each bit.
//!
//! ```text
//! lit cells ──chase from nothing──> residue ──cancel──> first row ──chase──> presses ──count──> minimum
//! ```
//!
//! If the puzzle has quiet patterns, the presses plus each of them are counted too, and the least is kept.

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over constant indices unrolls, and its vectors stay in registers"
)]

use fearless_simd::prelude::*;

use super::residue::Residues;
use super::row::{MAX, Rows, Shape};
use super::sliced::{Row, any_lit, chase};
use crate::Count;
use crate::simd::bits::{Bits, mask_of, select, splat};
use crate::simd::counter::{add_bits, count_ones, keep_less, padded};
use crate::simd::planes::{Minima, Plane};

/// What a batch needs of a puzzle, with each bit widened to a word that a vector can load into every lane.
pub(super) struct Masks {
    /// [`Residues::cancel`], with a word for each column.
    cancel: [[u32; MAX]; MAX],
    /// The cells of each quiet pattern, [`padded`].
    quiet: Vec<Vec<u32>>,
}

impl Masks {
    pub(super) fn new(residues: &Residues) -> Self {
        let shape = residues.shape;
        let cells = |pattern: &Rows| {
            let mask = |cell| mask_of(u32::from(pattern[cell / shape.cols]) >> (cell % shape.cols));
            let mut masks: Vec<u32> = (0..shape.cells()).map(mask).collect();
            masks.resize(padded(shape.cells()), 0);
            masks
        };
        Self {
            cancel: residues
                .cancel
                .map(|row| std::array::from_fn(|col| mask_of(u32::from(row) >> col))),
            quiet: residues.quiet.iter().map(cells).collect(),
        }
    }

    /// Solves a block of boards of up to `WIDTH` columns, whose counts have up to `DIGITS` binary digits. `presses` has a plane for
    /// each cell, [`padded`]. If they are `wanted`, it is left with the least presses, or none for an
    /// unsolvable board.
    #[inline(always)]
    pub(super) fn solve<S: Simd, const WIDTH: usize, const DIGITS: usize>(
        &self,
        simd: S,
        shape: Shape,
        lit: &[Plane],
        (presses, wanted): (&mut [Plane], bool),
        counts: &mut [Count],
    ) {
        let (lit, presses) = (&lit[..shape.cells()], &mut presses[..padded(shape.cells())]);
        let mut minima = Minima::NONE;
        for part in 0..Plane::parts(simd) {
            let first = self.first_row(simd, shape, lit, part);
            if self.quiet.is_empty() && !wanted {
                // Every board has just this solution, so its presses are counted as they are found.
                let mut count = [splat(simd, 0); DIGITS];
                chase(
                    simd,
                    shape,
                    first,
                    cell(simd, shape, lit, part),
                    #[inline(always)]
                    |_, row| {
                        add_bits::<S, DIGITS, WIDTH>(
                            simd,
                            &mut count,
                            *row.first_chunk().expect("it is a row"),
                        );
                    },
                );
                minima.set(simd, part, &count, splat(simd, 0));
                continue;
            }
            let unsolvable = chase_and_keep(simd, shape, lit, first, presses, part);
            presses[shape.cells()..].fill(Plane::ZERO);
            let mut least = count_ones::<S, DIGITS>(simd, presses, None, part);
            // A quiet pattern is known by its first row, so only that is kept.
            let mut best = first;
            for quiet in &self.quiet {
                let count = count_ones(simd, presses, Some(quiet), part);
                let is_less = keep_less(simd, &mut least, &count);
                for col in 0..if wanted { shape.cols } else { 0 } {
                    best[col] = select(simd, is_less, first[col] ^ quiet[col], best[col]);
                }
            }
            if wanted && !self.quiet.is_empty() {
                chase_and_keep(simd, shape, lit, best, presses, part);
                for plane in presses.iter_mut() {
                    plane.store(simd, part, plane.load(simd, part) & !unsolvable);
                }
            }
            // Only a 16×16 board has more than 254 cells, and its quiet patterns keep its minimum far below that.
            minima.set(simd, part, &least, unsolvable);
        }
        minima.write(counts);
    }

    /// The first row of a solution, for each board that has one.
    #[inline(always)]
    fn first_row<S: Simd>(&self, simd: S, shape: Shape, lit: &[Plane], part: usize) -> Row<S> {
        let residue =
            chase(simd, shape, [splat(simd, 0); MAX], cell(simd, shape, lit, part), |_, _| ());
        let mut first = [splat(simd, 0); MAX];
        for bit in 0..shape.cols.min(MAX) {
            for col in 0..shape.cols.min(MAX) {
                first[col] ^= residue[bit] & self.cancel[bit][col];
            }
        }
        first
    }
}

/// Writes the presses that follow from a first row. Returns the boards that they do not put out.
#[inline(always)]
fn chase_and_keep<S: Simd>(
    simd: S,
    shape: Shape,
    lit: &[Plane],
    first: Row<S>,
    presses: &mut [Plane],
    part: usize,
) -> Bits<S> {
    let residue = chase(
        simd,
        shape,
        first,
        cell(simd, shape, lit, part),
        #[inline(always)]
        |row, here| {
            let presses = &mut presses[row * shape.cols..][..shape.cols];
            for col in 0..shape.cols.min(MAX) {
                presses[col].store(simd, part, here[col]);
            }
        },
    );
    any_lit(simd, shape.cols, &residue)
}

/// Loads the cell at a row and a column.
#[inline(always)]
fn cell<S: Simd>(
    simd: S,
    shape: Shape,
    lit: &[Plane],
    part: usize,
) -> impl Fn(usize, usize) -> Bits<S> {
    #[inline(always)]
    move |row, col| lit[row * shape.cols..][..shape.cols][col].load(simd, part)
}
