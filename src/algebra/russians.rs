//! Elimination mod 2 by the method of the Four Russians.
//!
//! Plain elimination adds half of the pivot rows to every other row. Here the pivots of a word of
//! columns are taken together, and the 256 sums of each eight of their rows are tabulated. A row's
//! word then names the eight sums that clear it: 8 additions in place of 32, and one pass over the
//! matrix in place of 64.

use super::matrix::Matrix;
use super::ring::Block;
use crate::parallel::share;
use crate::simd::{Cpu, dispatch};

/// With fewer rows than this, the tables take longer to fill than they save.
pub(super) const MIN_ROWS: usize = 256;
/// The blocks of a row that are cleared at a time. Their tables, 512 KiB, stay in the second-level
/// cache.
const STRIP: usize = 4;
/// Rows in a task, and in a job that is worth sharing out.
const TASK: usize = 512;
const HEAVY: usize = 4096;

/// For each byte of a word and each value of it, a strip of the sum of the pivot rows that it names.
type Tables = [[[Block; STRIP]; 256]; 8];

/// Brings a matrix to reduced row echelon form, and returns the column of each pivot.
pub(super) fn reduce(cpu: Cpu, matrix: &mut Matrix) -> Vec<usize> {
    debug_assert_eq!(matrix.ring().modulus(), 2);
    let mut room = vec![[Block::default(); STRIP]; 8 * 256];
    let tables: &mut Tables = room.as_chunks_mut().0.try_into().expect("there are eight");
    let mut pivots = Vec::new();
    let mut keys = Vec::new();
    for word in 0..matrix.cols().div_ceil(64) {
        let rank = pivots.len();
        let bits = gather_pivot_rows(matrix, rank, word);
        if bits.is_empty() {
            continue;
        }
        reduce_pivot_rows(cpu, matrix, rank, word, &bits);
        let own = rank..rank + bits.len();
        keys.clear();
        keys.extend((0..matrix.rows()).map(|row| word_of(matrix, row, word)));
        keys[own.clone()].fill(0);

        // The pivot rows are zero before this word, and often towards their end.
        let end = |row| matrix.row(row).iter().rposition(|&block| block != Block::default());
        let end = own.filter_map(end).max().map_or(0, |last| last + 1);
        for start in (word / 8..end).step_by(STRIP) {
            let strip = start..end.min(start + STRIP);
            tabulate(cpu, matrix, rank, &bits, strip.clone(), tables);
            clear(cpu, matrix, &keys, strip, tables);
        }
        pivots.extend(bits.iter().map(|bit| 64 * word + bit));
    }
    pivots
}

#[inline(always)]
fn word_of(matrix: &Matrix, row: usize, word: usize) -> u64 {
    matrix.row(row)[word / 8].0[word % 8]
}

/// Moves up to `rank` and on some rows that span this word of all those below, and returns the bits
/// that their pivots will be.
fn gather_pivot_rows(matrix: &mut Matrix, rank: usize, word: usize) -> Vec<usize> {
    let mut by_lowest_bit = [0_u64; 64];
    let mut found = 0;
    for row in rank..matrix.rows() {
        let mut rest = word_of(matrix, row, word);
        while rest != 0 && by_lowest_bit[rest.trailing_zeros() as usize] != 0 {
            rest ^= by_lowest_bit[rest.trailing_zeros() as usize];
        }
        if rest != 0 {
            by_lowest_bit[rest.trailing_zeros() as usize] = rest;
            matrix.swap_rows(rank + found, row);
            found += 1;
            if found == 64 {
                break;
            }
        }
    }
    (0..64).filter(|&bit| by_lowest_bit[bit] != 0).collect()
}

/// Plain elimination among those rows.
fn reduce_pivot_rows(cpu: Cpu, matrix: &mut Matrix, rank: usize, word: usize, bits: &[usize]) {
    let own = rank..rank + bits.len();
    let mut source = Vec::new();
    dispatch!(cpu, simd => for (pivot, &bit) in own.clone().zip(bits) {
        let has_bit = |matrix: &Matrix, row: usize| word_of(matrix, row, word) >> bit & 1 == 1;
        let first = (pivot..own.end).find(|&row| has_bit(matrix, row));
        matrix.swap_rows(pivot, first.expect("the rows have a pivot at each bit"));
        source.clear();
        source.extend_from_slice(&matrix.row(pivot)[word / 8..]);
        for row in own.clone() {
            if row != pivot && has_bit(matrix, row) {
                for (to, from) in matrix.row_mut(row)[word / 8..].iter_mut().zip(&source) {
                    to.store(to.load(simd) ^ from.load(simd));
                }
            }
        }
    });
}

/// Fills the tables for a strip. A bit with no pivot adds nothing.
fn tabulate(
    cpu: Cpu,
    matrix: &Matrix,
    rank: usize,
    bits: &[usize],
    strip: std::ops::Range<usize>,
    tables: &mut Tables,
) {
    let mut rows = [[Block::default(); STRIP]; 64];
    for (row, &bit) in (rank..).zip(bits) {
        rows[bit][..strip.len()].copy_from_slice(&matrix.row(row)[strip.clone()]);
    }
    dispatch!(cpu, simd => for (table, rows) in tables.iter_mut().zip(rows.chunks(8)) {
        for (bit, row) in rows.iter().enumerate() {
            let (without, with) = table.split_at_mut(1 << bit);
            for (with, without) in with.iter_mut().zip(&*without) {
                for ((sum, a), b) in with.iter_mut().zip(without).zip(&row[..strip.len()]) {
                    sum.store(a.load(simd) ^ b.load(simd));
                }
            }
        }
    });
}

/// Adds to a strip of each row the sums that its key names.
fn clear(
    cpu: Cpu,
    matrix: &mut Matrix,
    keys: &[u64],
    strip: std::ops::Range<usize>,
    tables: &Tables,
) {
    let stride = matrix.row(0).len();
    let tasks = matrix.blocks_mut().chunks_mut(TASK * stride).zip(keys.chunks(TASK));
    share(tasks, keys.len() >= HEAVY, |tasks| {
        dispatch!(cpu, simd => for (rows, keys) in tasks {
            for (row, &key) in rows.chunks_exact_mut(stride).zip(keys).filter(|row| *row.1 != 0) {
                for (index, block) in (0..STRIP).zip(&mut row[strip.clone()]) {
                    let mut sum = block.load(simd);
                    for (table, byte) in tables.iter().zip(key.to_le_bytes()) {
                        sum ^= table[usize::from(byte)][index].load(simd);
                    }
                    block.store(sum);
                }
            }
        });
    });
}
