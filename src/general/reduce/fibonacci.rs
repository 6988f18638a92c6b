//! Solves plain Lights Out (the plus rule, mod 2, no wrapping) of any size, with Fibonacci
//! polynomials over GF(2).
//!
//! Let `x` be the linear map from a row of presses to its effect on that same row. Chasing down `h`
//! rows multiplies the first row by the [Fibonacci polynomial](Poly::fibonacci) `F(h)(x)`. So the
//! first row `p` of a solution satisfies `F(h)(x)·p = r`, where the *residue* `r` is what stays lit
//! after a chase from an empty first row.
//!
//! Every row of width `w` is some polynomial in `x` applied to the row that has only its first cell
//! set. That polynomial is unique modulo the characteristic polynomial of `x`, which is
//! `F(w)(x + 1)`. Solving for `p` is therefore a division modulo `F(w)(x + 1)`, by the extended
//! Euclidean algorithm, and the nullity is the degree of `gcd(F(h)(x), F(w)(x + 1))`.
//!
//! Each stage costs about as much as one chase, and keeps only a few rows in memory.

use std::sync::OnceLock;

use super::rows::{BoardRows, Chaser};
use crate::Board;
use crate::general::algebra::{Matrix, Poly, Ring};
use crate::general::problem::max_kernel_rows;
use crate::model::BoardWriter;
use crate::model::interrupt::{poll, polled};
use crate::simd::{Cpu, dispatch};

/// The polynomials `x` and `x + 1`, as [`Poly::small`] takes them.
pub(super) const X: u64 = 0b10;
pub(super) const X_PLUS_1: u64 = 0b11;

/// The nullity of the plus rule on a torus whose sides are at least 3.
///
/// When a row wraps, no single cell generates every row under `x`. The rows split into two cyclic
/// modules, each with its own polynomial, and so do the columns. The nullity is the sum of the
/// degrees of the four gcds between those.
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

/// The polynomials for one size of board. A very wide board is chased transposed, so the methods
/// take boards that have been through [`Self::orient`].
pub(crate) struct FibonacciChase {
    pub(super) cpu: Cpu,
    /// The size of an oriented board.
    pub(crate) height: usize,
    pub(crate) width: usize,
    is_transposed: bool,
    /// `gcd(F(height)(x), F(width)(x + 1))`.
    gcd: Poly,
    /// `inverse · F(height) = gcd`, modulo the characteristic polynomial.
    inverse: Poly,
    /// The first row of a quiet pattern whose multiples by powers of `x` span all the others.
    generator: OnceLock<Vec<u64>>,
}

impl FibonacciChase {
    pub(crate) fn new(cpu: Cpu, rows: usize, cols: usize) -> Self {
        // The polynomial work grows as the square of the width. Transposing costs a copy of each
        // board, so it pays only for boards that are much wider than tall.
        const MAX_ASPECT_RATIO: usize = 8;
        let is_transposed = cols > MAX_ASPECT_RATIO * rows;
        let (height, width) = if is_transposed { (cols, rows) } else { (rows, cols) };
        Self::oriented(cpu, height, width, is_transposed)
    }

    /// Prepares a board that is chased as `height` rows of `width` cells.
    pub(super) fn oriented(cpu: Cpu, height: usize, width: usize, is_transposed: bool) -> Self {
        let characteristic = Poly::fibonacci(cpu, width, X_PLUS_1);
        let (gcd, inverse) =
            Poly::extended_gcd(cpu, Poly::fibonacci(cpu, height, X), characteristic);
        Self { cpu, height, width, is_transposed, gcd, inverse, generator: OnceLock::new() }
    }

    pub(crate) fn nullity(&self) -> usize {
        self.gcd.degree()
    }

    /// Transposes a board of the puzzle, if it is chased that way.
    pub(crate) fn orient(&self, board: Board) -> Board {
        if self.is_transposed { board.transposed(self.height) } else { board }
    }

    /// The inverse of [`Self::orient`].
    pub(crate) fn restore(&self, board: Board) -> Board {
        if self.is_transposed { board.transposed(self.width) } else { board }
    }

    /// Chases `lit` from the first row `first`, calls `visit` with each row of presses, and returns
    /// the residue.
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

    /// The inverse of [`Self::apply`] on the first cell: the polynomial that takes that cell to
    /// `row`. The one for cell `j` alone is `F(j)(x + 1)`, and Clenshaw's recurrence sums those.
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

    /// The first row of presses of some solution. `None` if the board is unsolvable.
    pub(crate) fn first_row(&self, lit: &Board) -> Option<Vec<u64>> {
        let mut residue = self.chase(lit, &[], |_, _| {});
        if self.nullity() > 0 {
            residue = self.apply(&self.polynomial(&residue).divided(self.cpu, &self.gcd)?, &[1]);
        }
        Some(self.apply(&self.inverse, &residue))
    }

    /// The first rows of a basis of the quiet patterns.
    fn quiet_rows(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        let generator = self.generator.get_or_init(|| {
            let cofactor =
                Poly::fibonacci(self.cpu, self.width, X_PLUS_1).divided(self.cpu, &self.gcd);
            self.apply(&cofactor.expect("a gcd divides its arguments"), &[1])
        });
        let times_x = |row: &Vec<u64>| Some(self.apply(&Poly::small(X), row));
        std::iter::successors(Some(generator.clone()), times_x).take(self.nullity())
    }

    /// Independent quiet patterns of the board as the puzzle has it, not oriented. There are at
    /// most `limit`, and at most [`max_kernel_rows`].
    pub(crate) fn kernel(&self, limit: usize) -> Matrix {
        let places = self.height * self.width;
        let count = self.nullity().min(limit).min(max_kernel_rows(places));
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

    /// A witness that `lit` is unsolvable: a quiet pattern that covers an odd number of lit cells.
    /// The press matrix is symmetric, so every press flips an even number of its cells.
    pub(crate) fn witness(&self, lit: &Board) -> Option<Board> {
        // Chasing leaves only the last row lit, so it is enough to find the last row of such a
        // pattern. By symmetry, the possible last rows are the possible first rows.
        let residue = self.chase(lit, &[], |_, _| {});
        let odd = |row: &Vec<u64>| {
            row.iter().zip(&residue).fold(0, |sum, (a, b)| sum ^ (a & b)).count_ones() % 2 == 1
        };
        Some(self.quiet_with_last_row(&self.quiet_rows().find(odd)?, lit.len()))
    }

    /// Every witness that [`Self::witness`] can return, in the order that it tries them. `cells` is
    /// the area of the board.
    pub(crate) fn witnesses(&self, cells: usize) -> impl Iterator<Item = Board> {
        self.quiet_rows().map(move |last| self.quiet_with_last_row(&last, cells))
    }

    /// The quiet pattern with this last row.
    fn quiet_with_last_row(&self, last: &[u64], cells: usize) -> Board {
        // A quiet pattern is still quiet upside down, so chasing from its last row ends at its
        // first.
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
