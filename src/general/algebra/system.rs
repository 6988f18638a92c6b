//! Solves the linear system `x·A = b` over Z/M, for one `A` and any number of `b`.
//!
//! `x` is a row vector: `A` has a row for each unknown, and a column for each equation. The
//! augmented matrix `[A | I]` is brought to [Howell form](super::howell). Every row of that is
//! `[x·A | x]` for some `x`. So a combination of rows whose left half is `b` has a solution as its
//! right half, and the rows whose left half is zero span the kernel.
//!
//! Half of the elimination goes into clearing the entries above the pivots, which only makes each
//! solve a little faster. A large system skips that half, and solves by substitution.

use std::ops::Deref;
use std::sync::OnceLock;

use super::howell::{self, Howell};
use super::matrix::Matrix;
use super::pivot::Pivot;
use super::ring::Block;
use super::strips::Clear;
use crate::model::interrupt;
use crate::simd::{Cpu, dispatch};

/// The solutions of `x·A = b`, for every `b`.
#[derive(Clone, Debug)]
pub(crate) struct System {
    pub(crate) image: Image,
    pub(crate) kernel: Howell,
    /// The length of `b`, and so the index at which `x` starts.
    equations: usize,
}

/// The rows of the Howell form whose pivots are in the left half. Their left halves span the image
/// of `A`. It derefs to those rows, fully reduced.
#[derive(Clone, Debug)]
pub(crate) enum Image {
    Reduced(Howell),
    /// Not cleared above the pivots. The reduced form is computed on the first deref.
    Deferred(Echelon, OnceLock<Howell>),
}

/// `[A | I]` in row echelon form: cleared below the pivots, but not above them.
#[derive(Clone, Debug)]
pub(crate) struct Echelon {
    cpu: Cpu,
    matrix: Matrix,
    pivots: Vec<Pivot>,
    /// The number of rows whose pivots are in the left half.
    rank: usize,
}

impl System {
    pub(crate) fn new(cpu: Cpu, a: &Matrix) -> Self {
        let (ring, unknowns, equations) = (a.ring(), a.rows(), a.cols());
        let mut matrix = Matrix::zeros(ring, unknowns, equations + unknowns);
        for row in 0..unknowns {
            interrupt::poll();
            matrix.row_mut(row)[..a.row(row).len()].copy_from_slice(a.row(row));
            matrix.set(row, equations + row, 1);
        }
        let pivots = howell::eliminate(cpu, &mut matrix, Clear::Below);
        let rank = pivots.partition_point(|pivot| pivot.col < equations);
        let mut kernel_rows = Matrix::zeros(ring, pivots.len() - rank, unknowns);
        for row in 0..kernel_rows.rows() {
            for (col, value) in matrix.support(rank + row) {
                kernel_rows.set(row, col - equations, value);
            }
        }

        // A small matrix is always reduced fully, whatever `Clear` asks for.
        if !howell::is_large(a) {
            let shifted = |pivot: &Pivot| Pivot { col: pivot.col - equations, ..*pivot };
            let kernel = Howell {
                matrix: kernel_rows,
                pivots: pivots[rank..].iter().map(shifted).collect(),
            };
            let image = Image::Reduced(first_rows(Howell { matrix, pivots }, rank));
            return Self { image, kernel, equations };
        }
        // If the kernel's pivots are all 1, exactly one solution is zero at all of them, and both
        // substitution and the reduced form find it. Otherwise the two could return different
        // solutions, so the form is reduced now.
        let has_unit_pivots = pivots[rank..].iter().all(|pivot| pivot.value == 1);
        let echelon = Echelon { cpu, matrix, pivots, rank };
        let image = match has_unit_pivots {
            true => Image::Deferred(echelon, OnceLock::new()),
            false => Image::Reduced(first_rows(Howell::new(cpu, echelon.matrix), rank)),
        };
        Self { image, kernel: Howell::new(cpu, kernel_rows), equations }
    }

    /// Some `x` with `x·A = b`, if there is one.
    pub(crate) fn solve<'a>(
        &self,
        cpu: Cpu,
        b: &[u8],
        work: &'a mut Workspace,
    ) -> Option<&'a [u8]> {
        let (ring, len) = (self.kernel.matrix.ring(), self.equations + self.kernel.matrix.cols());
        work.sum.clear();
        work.sum.resize(ring.blocks(len).max(1), Block::default());
        match &self.image {
            Image::Reduced(image) => dispatch!(cpu, simd => image.combine(simd, b, &mut work.sum)),
            Image::Deferred(echelon, _) => echelon.combine(cpu, b, &mut work.sum),
        }
        ring.unpack(&work.sum, len, &mut work.values);
        let (reached, x) = work.values.split_at(self.equations);
        (reached == b).then_some(x)
    }
}

impl Echelon {
    /// [`Howell::combine`] by substitution: each row in turn is added as many times as it takes to
    /// make `sum` equal `b` at its pivot.
    fn combine(&self, cpu: Cpu, b: &[u8], sum: &mut [Block]) {
        let ring = self.matrix.ring();
        for (row, pivot) in self.pivots.iter().enumerate() {
            let wanted = b.get(pivot.col).copied().unwrap_or(0);
            let times = ring.sub(wanted, ring.get(sum, pivot.col)) / pivot.value;
            let start = ring.block_of(pivot.col);
            ring.add_multiple(cpu, &mut sum[start..], &self.matrix.row(row)[start..], times);
        }
    }
}

impl Deref for Image {
    type Target = Howell;

    fn deref(&self) -> &Howell {
        match self {
            Self::Reduced(image) => image,
            // Eliminate outside `get_or_init`. A thread that waits for its rayon helpers may steal
            // a task that derefs this same image, and would deadlock.
            Self::Deferred(echelon, reduced) => reduced.get().unwrap_or_else(|| {
                let form = Howell::new(echelon.cpu, echelon.matrix.clone());
                reduced.get_or_init(|| first_rows(form, echelon.rank))
            }),
        }
    }
}

/// Keeps the first `count` rows of a form, and works out [`Pivot::affects_later`] for them.
fn first_rows(mut form: Howell, count: usize) -> Howell {
    form.matrix.truncate(count);
    form.pivots.truncate(count);
    for row in 0..count {
        let affects = |later: &Pivot| form.matrix.get(row, later.col) != 0;
        if form.pivots[row].value > 1 {
            form.pivots[row].affects_later = form.pivots[row + 1..].iter().any(affects);
        }
    }
    form
}

/// Buffers for [`System::solve`], so that repeated calls allocate nothing.
#[derive(Default)]
pub(crate) struct Workspace {
    sum: Vec<Block>,
    values: Vec<u8>,
}
