//! Blocked Gaussian elimination, for matrices that are too large for the cache.
//!
//! Eliminating one pivot at a time reads the whole matrix once for each pivot. Here the matrix is
//! cut into vertical *strips*, each one [`Block`] wide. The row operations that clear one strip are
//! found on that strip alone, and recorded. They are then replayed on each later strip while it is
//! in the cache, and different strips can go to different threads.

use super::matrix::Matrix;
use super::pivot::Pivot;
use super::ring::{Block, Ring};
use crate::model::interrupt;
use crate::simd::Cpu;
use crate::simd::threads::share;

/// A replay on this many blocks takes about a millisecond, which is worth waking other threads for.
const MIN_PARALLEL_BLOCKS: usize = 1 << 15;

/// The same block of every row.
pub(super) type Strip = Vec<Block>;

/// Which rows a pivot is cleared from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clear {
    /// Only the rows below it. This gives row echelon form for half the work.
    Below,
    /// All other rows. This gives the reduced form.
    Everywhere,
}

/// The row operations that clear a strip.
pub(super) trait Operations: Sync {
    /// Eliminates a strip, and records the operations. The first `rank` rows already have pivots in
    /// earlier strips. The new pivots go in the rows after those.
    fn find(cpu: Cpu, ring: &Ring, strip: &mut Strip, rank: usize, clear: Clear) -> Self;

    /// The new pivots. Their columns count from the start of the strip.
    fn pivots(&self) -> impl Iterator<Item = Pivot>;

    /// Applies the recorded operations to other strips. With a composite modulus, that may add
    /// rows.
    fn replay(&self, cpu: Cpu, strips: &mut dyn Iterator<Item = &mut Strip>);
}

/// Brings a matrix to echelon form, drops its zero rows, and returns the pivots.
pub(super) fn eliminate<O: Operations>(cpu: Cpu, matrix: &mut Matrix, clear: Clear) -> Vec<Pivot> {
    let (ring, rows, width) = (matrix.ring().clone(), matrix.rows(), matrix.row(0).len());
    let mut strips: Vec<Strip> = (0..width).map(|_| Vec::with_capacity(rows)).collect();
    for row in 0..rows {
        interrupt::poll();
        strips.iter_mut().zip(matrix.row(row)).for_each(|(strip, &block)| strip.push(block));
    }

    let mut pivots = Vec::new();
    for index in 0..width {
        let (strip, later) = strips[index..].split_first_mut().expect("the strip is there");
        let (rank, start) = (pivots.len(), index * ring.per_block());
        if strip[rank..].iter().all(Block::is_zero) {
            continue;
        }
        let operations = O::find(cpu, &ring, strip, rank, clear);
        pivots.extend(operations.pivots().map(|pivot| Pivot { col: start + pivot.col, ..pivot }));
        let is_parallel = later.len() * rows >= MIN_PARALLEL_BLOCKS;
        share(later.iter_mut(), is_parallel, |strips| operations.replay(cpu, strips));
    }

    matrix.truncate(0);
    let mut blocks = Vec::new();
    for row in 0..pivots.len() {
        // A row that was added after a strip was cleared is zero in it.
        blocks.clear();
        blocks.extend(strips.iter().map(|strip| strip.get(row).copied().unwrap_or_default()));
        matrix.push_row(&blocks);
    }
    pivots
}
