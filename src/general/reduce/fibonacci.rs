//! Flat plus-rule boards mod 2 of any size, by polynomials.
//!
//! Let `x` be the effect of a row of presses on its own row. A chase down `h` rows multiplies the
//! first row by the Fibonacci polynomial `F(h)(x)`, so the first row `p` of a solution satisfies
//! `F(h)(x)·p = r`, where `r` is the residue of a chase from zero. Every row is some polynomial in
//! `x` applied to the first cell, unique modulo `x`'s characteristic polynomial `F(w)(x + 1)`. So
//! the solve is one extended gcd of the two, and the gcd's degree is the nullity. Each stage costs
//! about as much as a chase, and holds only a few rows.

use std::sync::OnceLock;

use super::room::affordable_patterns;
use super::rows::{BoardRows, Chaser};
use crate::Board;
use crate::general::algebra::{Matrix, Poly, Ring};
use crate::model::BoardWriter;
use crate::model::interrupt::{poll, polled};
use crate::simd::{Cpu, dispatch};

pub(super) const X: u64 = 0b10;
pub(super) const X_PLUS_1: u64 = 0b11;

/// The nullity of the plus rule on a torus whose sides are at least 3.
///
/// A cycle is not cyclic as a module: it splits into two parts, each a polynomial ring. The nullity
/// is a sum of gcds, one for each pair of parts.
pub(crate) fn torus_nullity(cpu: Cpu, rows: usize, cols: usize) -> usize {
    let parts = |n: usize, x: u64| {
        let times_x = |poly: &Poly| Poly::default().plus_multiple(cpu, poly, x);
        let below = Poly::fibonacci(cpu, n / 2 - 1, x);
        if n.is_multiple_of(2) {
            return [times_x(&below), times_x(&below)];
        }
        let root = Poly::fibonacci(cpu, n / 2, x).plus_multiple(cpu, &below, 1);
        [times_x(&root), root]
    };
    let (down, across) = (parts(rows, X), parts(cols, X_PLUS_1));
    let pairs = down.iter().flat_map(|a| across.iter().map(move |b| (a.clone(), b.clone())));
    pairs.map(|(a, b)| Poly::gcd(cpu, a, b).degree()).sum()
}

/// One size of board, prepared. Its methods work on boards as they are chased: see
/// [`Self::orient`].
pub(crate) struct Plus {
    pub(super) cpu: Cpu,
    /// The rows and columns as chased.
    pub(crate) height: usize,
    pub(crate) width: usize,
    sideways: bool,
    gcd: Poly,
    /// `inverse · F(height) = gcd`, modulo the characteristic polynomial.
    inverse: Poly,
    /// The first row of a quiet pattern that generates all the others.
    quiet: OnceLock<Vec<u64>>,
}

impl Plus {
    pub(crate) fn new(cpu: Cpu, rows: usize, cols: usize) -> Self {
        // The algebra costs the square of the width. Turning a board costs a copy of it, so only
        // thin ones are turned.
        const THIN: usize = 8;
        let sideways = cols > THIN * rows;
        let (height, width) = if sideways { (cols, rows) } else { (rows, cols) };
        Self::upright(cpu, height, width, sideways)
    }

    pub(super) fn upright(cpu: Cpu, height: usize, width: usize, sideways: bool) -> Self {
        let characteristic = Poly::fibonacci(cpu, width, X_PLUS_1);
        let (gcd, inverse) =
            Poly::extended_gcd(cpu, Poly::fibonacci(cpu, height, X), characteristic);
        Self { cpu, height, width, sideways, gcd, inverse, quiet: OnceLock::new() }
    }

    pub(crate) fn nullity(&self) -> usize {
        self.gcd.degree()
    }

    /// A board of the puzzle, turned the way that it is chased.
    pub(crate) fn orient(&self, board: Board) -> Board {
        if self.sideways { board.transposed(self.height) } else { board }
    }

    /// The inverse of [`Self::orient`].
    pub(crate) fn restore(&self, board: Board) -> Board {
        if self.sideways { board.transposed(self.width) } else { board }
    }

    /// Chases a board from a first row, shows `visit` each row of presses, and returns the residue.
    #[inline(always)]
    pub(super) fn chase(
        &self,
        lit: &Board,
        first: &[u64],
        mut visit: impl FnMut(usize, &Chaser),
    ) -> Vec<u64> {
        let mut chaser = Chaser::new(self.width, first);
        let mut rows = BoardRows::new(lit, self.width);
        dispatch!(self.cpu, simd => for row in polled(0..self.height) {
            visit(row, &chaser);
            chaser.step(simd, rows.get(row));
        });
        chaser.row().to_vec()
    }

    /// The presses that follow from a first row.
    pub(crate) fn presses(&self, lit: &Board, first: &[u64]) -> Board {
        let mut writer = BoardWriter::default();
        self.chase(lit, first, |_, chaser| writer.push_words(chaser.row(), self.width));
        writer.finish()
    }

    /// The number of presses that follow from a first row.
    pub(crate) fn count(&self, lit: &Board, first: &[u64]) -> u64 {
        let mut chaser = Chaser::new(self.width, first);
        let mut rows = BoardRows::new(lit, self.width);
        let mut count = 0;
        dispatch!(self.cpu, simd => for row in polled(0..self.height) {
            count += chaser.count(simd);
            chaser.step(simd, rows.get(row));
        });
        count
    }

    /// `poly(x)·row`, by Horner's rule.
    fn apply(&self, poly: &Poly, row: &[u64]) -> Vec<u64> {
        let zeros = vec![0; Chaser::words(self.width)];
        let mut padded = zeros.clone();
        padded[..row.len()].copy_from_slice(row);
        let mut sum = Chaser::new(self.width, &[]);
        dispatch!(self.cpu, simd => for power in polled((0..poly.len()).rev()) {
            sum.multiply_add(simd, if poly.coefficient(power) { &padded } else { &zeros });
        });
        sum.row().to_vec()
    }

    /// The polynomial that takes the first cell to `row`. Cell `j` is `F(j)(x + 1)` of the first,
    /// and Clenshaw's recurrence sums those.
    fn polynomial(&self, row: &[u64]) -> Poly {
        let (mut before, mut here) = (Poly::default(), Poly::default());
        for col in polled((0..self.width).rev()) {
            let cell = Poly::small(row[col / 64] >> (col % 64) & 1);
            let next =
                before.plus_multiple(self.cpu, &here, X_PLUS_1).plus_multiple(self.cpu, &cell, 1);
            (before, here) = (here, next);
        }
        here
    }

    /// The first row of some solution.
    pub(crate) fn first_row(&self, lit: &Board) -> Option<Vec<u64>> {
        let mut residue = self.chase(lit, &[], |_, _| {});
        if self.nullity() > 0 {
            residue = self.apply(&self.polynomial(&residue).divided(self.cpu, &self.gcd)?, &[1]);
        }
        Some(self.apply(&self.inverse, &residue))
    }

    /// The first rows of a basis of the quiet patterns.
    fn quiet_rows(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        let generator = self.quiet.get_or_init(|| {
            let cofactor =
                Poly::fibonacci(self.cpu, self.width, X_PLUS_1).divided(self.cpu, &self.gcd);
            self.apply(&cofactor.expect("a gcd divides its arguments"), &[1])
        });
        let times_x = |row: &Vec<u64>| Some(self.apply(&Poly::small(X), row));
        std::iter::successors(Some(generator.clone()), times_x).take(self.nullity())
    }

    /// A basis of the quiet patterns: `most` of them, or as many as there is room for.
    pub(crate) fn kernel(&self, most: usize) -> Matrix {
        let places = self.height * self.width;
        let count = self.nullity().min(most).min(affordable_patterns(places));
        let mut kernel = Matrix::zeros(&Ring::new(2), count, places);
        for (index, first) in self.quiet_rows().take(count).enumerate() {
            poll();
            let pattern = self.restore(self.presses(&Board::filled(places, 0), &first));
            for (at, block) in kernel.row_mut(index).iter_mut().enumerate() {
                pattern.copy_words(512 * at, &mut block.0);
            }
        }
        kernel
    }

    /// A quiet pattern that covers an odd number of lit cells. The rule is symmetric, so every
    /// press flips an even number of that pattern's cells.
    pub(crate) fn witness(&self, lit: &Board) -> Option<Board> {
        // Chasing leaves only the last row lit, so look for a last row that meets it oddly.
        let residue = self.chase(lit, &[], |_, _| {});
        let odd = |row: &Vec<u64>| {
            row.iter().zip(&residue).fold(0, |sum, (a, b)| sum ^ (a & b)).count_ones() % 2 == 1
        };
        Some(self.quiet_above(&self.quiet_rows().find(odd)?, lit.len()))
    }

    /// Every witness of a board of so many cells, in the order that they are tried.
    pub(crate) fn witnesses(&self, cells: usize) -> impl Iterator<Item = Board> {
        self.quiet_rows().map(move |last| self.quiet_above(&last, cells))
    }

    /// The quiet pattern with this last row.
    fn quiet_above(&self, last: &[u64], cells: usize) -> Board {
        // Upside down, a quiet pattern is quiet too: its last row is the first row of another.
        let dark = Board::filled(cells, 0);
        let mut first = Vec::new();
        self.chase(&dark, last, |row, chaser| {
            if row + 1 == self.height {
                first = chaser.row().to_vec();
            }
        });
        self.presses(&dark, &first)
    }
}
