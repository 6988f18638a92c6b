//! Elimination of a large matrix, many pivots at a time.
//!
//! One pivot at a time, the whole matrix passes through the cache for each. So it is cut into
//! *strips*, each a block wide. The row operations that clear one strip are found on it alone, and
//! then replayed on each later strip while that is in the cache.

use super::matrix::Matrix;
use super::pivot::Pivot;
use super::ring::{Block, Ring};
use crate::model::interrupt;
use crate::simd::Cpu;
use crate::simd::threads::share;

/// Blocks that pay for waking the other threads: about a millisecond.
const HEAVY: usize = 1 << 15;

/// A block of each row.
pub(super) type Strip = Vec<Block>;

/// Which rows a pivot is cleared from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clear {
    /// That is half the work, and enough to solve by.
    Below,
    Everywhere,
}

/// The row operations that clear a strip.
pub(super) trait Operations: Sync {
    /// Clears a strip whose first `rank` rows have pivots before it. The new pivots are in the rows
    /// that follow, and their columns count from the start of the strip.
    fn find(cpu: Cpu, ring: &Ring, strip: &mut Strip, rank: usize, clear: Clear) -> Self;

    fn pivots(&self) -> impl Iterator<Item = Pivot>;

    /// Does the same to other strips. That may add rows.
    fn replay(&self, cpu: Cpu, strips: &mut dyn Iterator<Item = &mut Strip>);
}

/// Leaves a row for each pivot, and returns the pivots.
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
        let heavy = later.len() * rows >= HEAVY;
        share(later.iter_mut(), heavy, |strips| operations.replay(cpu, strips));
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
