//! `x·A = b`, prepared for any `b`.
//!
//! The rows of `[A | I]` are brought to Howell form. Each is some `[x·A | x]`, so a combination that
//! starts with `b` ends with a solution, and the rows that start in the right half span the kernel.
//!
//! Half of that work is above the pivots, and only lets each row's coefficient be read straight
//! from `b`. A large system leaves it undone, and finds the coefficients one after another.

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

/// The rows of the Howell form that start in the left half. It derefs to them.
#[derive(Clone, Debug)]
pub(crate) enum Image {
    Whole(Howell),
    /// The form is finished only if someone reads it.
    Deferred(Echelon, OnceLock<Howell>),
}

/// All the rows of the form, as they are before anything above a pivot is cleared.
#[derive(Clone, Debug)]
pub(crate) struct Echelon {
    cpu: Cpu,
    matrix: Matrix,
    pivots: Vec<Pivot>,
    /// How many start in the left half.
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
        let mut quiet = Matrix::zeros(ring, pivots.len() - rank, unknowns);
        for row in 0..quiet.rows() {
            for (col, value) in matrix.support(rank + row) {
                quiet.set(row, col - equations, value);
            }
        }

        if !howell::is_large(a) {
            let shifted = |pivot: &Pivot| Pivot { col: pivot.col - equations, ..*pivot };
            let kernel =
                Howell { matrix: quiet, pivots: pivots[rank..].iter().map(shifted).collect() };
            let image = Image::Whole(first_rows(Howell { matrix, pivots }, rank));
            return Self { image, kernel, equations };
        }
        // Both ways of solving give the one `x` that is zero at the kernel's pivots, if those are 1.
        // If not, they could differ.
        let agree = pivots[rank..].iter().all(|pivot| pivot.value == 1);
        let echelon = Echelon { cpu, matrix, pivots, rank };
        let image = match agree {
            true => Image::Deferred(echelon, OnceLock::new()),
            false => Image::Whole(first_rows(Howell::new(cpu, echelon.matrix), rank)),
        };
        Self { image, kernel: Howell::new(cpu, quiet), equations }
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
            Image::Whole(image) => dispatch!(cpu, simd => image.combine(simd, b, &mut work.sum)),
            Image::Deferred(echelon, _) => echelon.combine(cpu, b, &mut work.sum),
        }
        ring.unpack(&work.sum, len, &mut work.values);
        let (reached, x) = work.values.split_at(self.equations);
        (reached == b).then_some(x)
    }
}

impl Echelon {
    /// As [`Howell::combine`] does: each row makes up what is missing at its pivot.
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
            Self::Whole(image) => image,
            // Not under the lock: a thread that waits for its helpers may take up a task that reads it.
            Self::Deferred(echelon, whole) => whole.get().unwrap_or_else(|| {
                let form = Howell::new(echelon.cpu, echelon.matrix.clone());
                whole.get_or_init(|| first_rows(form, echelon.rank))
            }),
        }
    }
}

/// The first rows of a form, ready for [`Howell::combine`].
fn first_rows(mut form: Howell, count: usize) -> Howell {
    form.matrix.truncate(count);
    form.pivots.truncate(count);
    for row in 0..count {
        let feeds = |later: &Pivot| form.matrix.get(row, later.col) != 0;
        if form.pivots[row].value > 1 {
            form.pivots[row].feeds_later = form.pivots[row + 1..].iter().any(feeds);
        }
    }
    form
}

/// Buffers that one [`System::solve`] after another can reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    sum: Vec<Block>,
    values: Vec<u8>,
}
