//! Bit-sliced chasing: a vector for each *column*, and a separate chase in each bit of those vectors.
//!
//! ```text
//!              column 0     column 1     column 2    …
//! chase 0        bit 0        bit 0        bit 0
//! chase 1        bit 1        bit 1        bit 1
//!   …
//! chase 511     bit 511      bit 511      bit 511
//! ```
//!
//! A cell's neighbours are then other vectors, so nothing is shifted or masked: a cell takes two three-way
//! xors for 512 chases. Here the chases are the first rows of one board. In a [batch](super::batch) they
//! are different boards.

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over constant indices unrolls, and its vectors stay in registers"
)]

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::row::{MAX, Rows, Shape};
use super::sweep::keep_least;
use crate::simd::bits::{Bits, splat, xor3};

/// A vector for each column.
pub(super) type Row<S> = [Bits<S>; MAX];

/// Chases from some first rows, and returns their residues. `lit` gives the cell at a row and a column, and
/// `visit` is shown each row of presses.
#[inline(always)]
pub(super) fn chase<S: Simd>(
    simd: S,
    Shape { rows, cols }: Shape,
    first: Row<S>,
    lit: impl Fn(usize, usize) -> Bits<S>,
    mut visit: impl FnMut(usize, &Row<S>),
) -> Row<S> {
    // Each row of presses overwrites the one two above it, so nothing is moved between registers.
    let (mut even, mut odd) = (first, [splat(simd, 0); MAX]);
    for pair in 0..rows.div_ceil(2) {
        let row = 2 * pair;
        visit(row, &even);
        step(
            simd,
            cols,
            &even,
            &mut odd,
            #[inline(always)]
            |col| lit(row, col),
        );
        if row + 1 == rows {
            return odd;
        }
        visit(row + 1, &odd);
        step(
            simd,
            cols,
            &odd,
            &mut even,
            #[inline(always)]
            |col| lit(row + 1, col),
        );
    }
    even
}

/// Replaces the presses above a row with those below it, which put out what is still lit in that row.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    cols: usize,
    here: &Row<S>,
    other: &mut Row<S>,
    lit: impl Fn(usize) -> Bits<S>,
) {
    for col in 0..cols.min(MAX) {
        let column = xor3(simd, other[col], here[col], lit(col));
        other[col] = match (col > 0, col + 1 < cols.min(MAX)) {
            (true, true) => xor3(simd, column, here[col - 1], here[col + 1]),
            (true, false) => column ^ here[col - 1],
            (false, true) => column ^ here[col + 1],
            (false, false) => column,
        };
    }
}

/// The chases in which some cell of a residue is lit.
#[inline(always)]
pub(super) fn any_lit<S: Simd>(simd: S, cols: usize, residue: &Row<S>) -> Bits<S> {
    let mut any = splat(simd, 0);
    for &column in &residue[..cols] {
        any |= column;
    }
    any
}

/// The least presses that put out `lit`, by chasing every first row. First row `n` is bit `n`.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, shape: Shape, lit: &Rows) -> Option<(Rows, u32)> {
    /// For the five lowest columns, which of 32 consecutive first rows press it.
    const IN_A_WORD: [u32; 5] = [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];
    let Shape { rows, cols } = shape;
    let words = Bits::<S>::LEN;

    // A word of ones for each lit cell. Loading one into every lane of a vector is then free.
    let mut cells = [u32x16::splat(simd, 0); MAX];
    let column_bits = u32x16::from_fn(simd, |col| 1 << col);
    for (cells, &row) in cells.iter_mut().zip(lit).take(rows) {
        *cells = (column_bits & u32::from(row)).simd_eq(column_bits).to_vector().cast_unsigned();
    }

    let word_numbers = Bits::<S>::from_fn(simd, |word| word as u32);
    let mut least = None;
    // Solutions are looked for only after each 1,024 first rows, since where they lie cannot be predicted.
    for base in (0..1 << cols).step_by(1024) {
        let (mut dark, mut hits) = ([0; 32], 0);
        for start in (0..32.min((1_usize << cols).div_ceil(32))).step_by(words) {
            let numbers = word_numbers + (base / 32 + start) as u32;
            let mut first = [splat(simd, 0); MAX];
            for col in 0..cols.min(MAX) {
                first[col] = match IN_A_WORD.get(col) {
                    Some(&pattern) => splat(simd, pattern),
                    None => splat(simd, 0) - (numbers >> (col as u32 - 5) & 1),
                };
            }
            let residue = chase(
                simd,
                shape,
                first,
                #[inline(always)]
                |row, col| splat(simd, cells[row % MAX][col]),
                |_, _| (),
            );
            let solutions = !any_lit(simd, cols, &residue);
            solutions.store_slice(&mut dark[start..start + words]);
            hits |= solutions.simd_ne(0).to_bitmask() << start;
        }
        while hits != 0 {
            let word = hits.trailing_zeros() as usize;
            hits &= hits - 1;
            keep_least(shape, lit, base + 32 * word, dark[word % 32].into(), &mut least);
        }
    }
    least
}
