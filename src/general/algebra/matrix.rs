//! Dense matrices over Z/M, stored row by row. Each row is a [packed vector](super::ring) of whole
//! cache lines, so a row operation is a plain SIMD loop.

use super::ring::{Block, Ring};
use crate::model::interrupt;
use crate::model::transpose_bits;
use crate::simd::threads::share;
use crate::simd::{Cpu, dispatch};

/// A matrix over Z/M. Entries past the last column are zero.
#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    ring: Ring,
    cols: usize,
    /// The number of blocks in a row, which is at least one.
    stride: usize,
    blocks: Vec<Block>,
}

impl Matrix {
    pub(crate) fn zeros(ring: &Ring, rows: usize, cols: usize) -> Self {
        let stride = ring.blocks(cols).max(1);
        Self { ring: ring.clone(), cols, stride, blocks: vec![Block::default(); rows * stride] }
    }

    pub(crate) fn from_fn(
        ring: &Ring,
        rows: usize,
        cols: usize,
        entry: impl Fn(usize, usize) -> u8,
    ) -> Self {
        let mut matrix = Self::zeros(ring, rows, cols);
        for (row, blocks) in matrix.blocks.chunks_mut(matrix.stride).enumerate() {
            interrupt::poll();
            (0..cols).for_each(|col| ring.set(blocks, col, entry(row, col)));
        }
        matrix
    }

    #[inline(always)]
    pub(crate) fn ring(&self) -> &Ring {
        &self.ring
    }

    pub(crate) fn rows(&self) -> usize {
        self.blocks.len() / self.stride
    }

    pub(crate) fn cols(&self) -> usize {
        self.cols
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[Block] {
        &self.blocks[row * self.stride..][..self.stride]
    }

    /// The blocks of all the rows, one row after another.
    #[inline(always)]
    pub(super) fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [Block] {
        &mut self.blocks[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: usize, col: usize) -> u8 {
        self.ring.get(self.row(row), col)
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, row: usize, col: usize, value: u8) {
        self.ring.set(&mut self.blocks[row * self.stride..][..self.stride], col, value);
    }

    /// The column and value of each entry of a row that is not zero.
    pub(crate) fn support(&self, row: usize) -> impl Iterator<Item = (usize, u8)> + '_ {
        self.poll_if_long();
        self.ring.support(self.row(row))
    }

    /// Lets a time limit [interrupt](interrupt::poll) work on a wide matrix. Most such work goes
    /// row by row, so the methods that handle one row call this.
    #[inline(always)]
    fn poll_if_long(&self) {
        if self.cols >= 1024 {
            interrupt::poll();
        }
    }

    pub(crate) fn push_row(&mut self, row: &[Block]) {
        debug_assert_eq!(row.len(), self.stride);
        self.poll_if_long();
        self.blocks.extend_from_slice(row);
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.blocks.truncate(rows * self.stride);
    }

    pub(crate) fn swap_rows(&mut self, a: usize, b: usize) {
        for block in 0..self.stride {
            self.blocks.swap(a * self.stride + block, b * self.stride + block);
        }
    }

    /// The given rows, in the given order.
    pub(crate) fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut matrix = Self::zeros(&self.ring, 0, self.cols);
        rows.into_iter().for_each(|row| matrix.push_row(self.row(row)));
        matrix
    }

    /// The given columns, in the given order.
    pub(crate) fn select_columns(&self, cols: &[usize]) -> Self {
        let mut matrix = Self::zeros(&self.ring, self.rows(), cols.len());
        for row in 0..self.rows() {
            matrix.poll_if_long();
            let from = self.row(row);
            self.ring.fill(matrix.row_mut(row), cols, |&col| self.ring.get(from, col));
        }
        matrix
    }

    pub(crate) fn transposed(&self) -> Self {
        let rows = self.rows();
        let mut matrix = Self::zeros(&self.ring, self.cols, rows);
        if self.ring.modulus() > 2 {
            for row in 0..rows {
                self.support(row).for_each(|(col, value)| matrix.set(col, row, value));
            }
            return matrix;
        }
        // Mod 2, transpose one square of 64×64 bits at a time.
        for down in 0..rows.div_ceil(64) {
            self.poll_if_long();
            for across in 0..self.cols.div_ceil(64) {
                let mut square = [0; 64];
                for (word, row) in square.iter_mut().zip(64 * down..rows) {
                    *word = self.row(row)[across / 8].0[across % 8];
                }
                transpose_bits(&mut square);
                for (word, col) in square.into_iter().zip(64 * across..self.cols) {
                    matrix.row_mut(col)[down / 8].0[down % 8] = word;
                }
            }
        }
        matrix
    }

    /// Each column as a bit mask, with row 0 in bit 0. The matrix must be mod 2, with at most 128
    /// rows.
    pub(crate) fn bit_columns(&self) -> Vec<u128> {
        let mut columns = vec![0; self.cols];
        for row in 0..self.rows() {
            self.support(row).for_each(|(col, _)| columns[col] |= 1 << row);
        }
        columns
    }

    /// One step of Gauss-Jordan elimination.
    ///
    /// Scales row `pivot` by a unit so that its entry in `col` divides M. Then subtracts multiples
    /// of it from the other rows, until their entries in `col` are smaller than that divisor. For a
    /// divisor of 1, they become zero.
    pub(crate) fn eliminate(&mut self, cpu: Cpu, pivot: usize, col: usize) {
        /// A thread takes about this many blocks at a time.
        const TASK_BLOCKS: usize = 1 << 12;
        /// A matrix with fewer blocks is not worth waking other threads for.
        const MIN_PARALLEL_BLOCKS: usize = 1 << 15;

        let (ring, stride) = (&self.ring, self.stride);
        let (entry, old) = (self.get(pivot, col), self.row(pivot));
        let (unit, divisor) = (ring.normalising_unit(entry), ring.divisor(entry));
        let mut source = vec![Block::default(); stride];
        ring.add_multiple(cpu, &mut source, old, unit);
        let start = source.iter().take_while(|block| block.is_zero()).count();

        let is_parallel = self.blocks.len() >= MIN_PARALLEL_BLOCKS;
        share(
            self.blocks.chunks_mut(stride * TASK_BLOCKS.div_ceil(stride)),
            is_parallel,
            |tasks| {
                dispatch!(cpu, simd => for task in tasks {
                    for row in task.chunks_exact_mut(stride) {
                        let entry = ring.get(row, col);
                        let times = if divisor == 1 { entry } else { entry / divisor };
                        ring.add_scaled(simd, &mut row[start..], &source[start..], ring.neg(times));
                    }
                });
            },
        );
        self.row_mut(pivot).copy_from_slice(&source);
    }
}
