//! The Howell form: reduced row echelon form, generalised to a modulus that need not be prime.
//!
//! When M is composite, a pivot may be a zero divisor, and plain elimination loses solutions. Mod
//! 4, the row `2 1` also spans `0 2`, which no pivot shows. The Howell form adds each such multiple
//! as a row of its own. It then has the two properties that a basis has over a field:
//!
//! - A vector is in the span exactly if the rows reduce it to zero from left to right.
//! - Each member of the span is exactly one combination of the rows, where each coefficient is
//!   below its row's [order](Howell::orders).

use fearless_simd::Simd;

use super::four_russians::FourRussians;
use super::matrix::Matrix;
use super::panel::Panel;
use super::pivot::{self, Pivot};
use super::ring::Block;
use super::strips::{self, Clear};
use crate::simd::{Cpu, dispatch};

/// A matrix in Howell form, with no zero rows.
#[derive(Clone, Debug)]
pub(crate) struct Howell {
    pub(crate) matrix: Matrix,
    pub(crate) pivots: Vec<Pivot>,
}

impl Howell {
    pub(crate) fn new(cpu: Cpu, mut matrix: Matrix) -> Self {
        let pivots = eliminate(cpu, &mut matrix, Clear::Everywhere);
        Self { matrix, pivots }
    }

    /// Builds in `sum` the combination of rows that equals `b` at the pivots, if there is one.
    /// `sum` starts at zero.
    #[inline(always)]
    pub(crate) fn combine<S: Simd>(&self, simd: S, b: &[u8], sum: &mut [Block]) {
        let (ring, matrix) = (self.matrix.ring(), &self.matrix);
        let rows = || self.pivots.iter().enumerate();
        // A pivot of 1 is alone in its column, so its coefficient is the entry of `b` there. Any
        // other pivot must supply the difference between `b` and the sum so far.
        let times = |pivot: &Pivot, sum: &[Block]| {
            ring.sub(b[pivot.col], ring.get(sum, pivot.col)) / pivot.value
        };
        if sum.len() > 1 {
            for (row, pivot) in rows().filter(|(_, pivot)| pivot.value == 1) {
                ring.add_scaled(simd, sum, matrix.row(row), b[pivot.col]);
            }
            for (row, pivot) in rows().filter(|(_, pivot)| pivot.value > 1) {
                ring.add_scaled(simd, sum, matrix.row(row), times(pivot, sum));
            }
            return;
        }
        // A sum of one block stays in a register. Rows with a coefficient of zero are added too,
        // since a branch would cost more than the addition.
        debug_assert_eq!(matrix.blocks().len(), self.pivots.len());
        let units = matrix.blocks().iter().zip(&self.pivots).filter(|(_, pivot)| pivot.value == 1);
        let mut total = ring.combination(simd, units.map(|(row, pivot)| (row, b[pivot.col])));
        sum[0].store(total);
        for (row, pivot) in rows().filter(|(_, pivot)| pivot.value > 1) {
            let term = ring.scaled(simd, matrix.row(row)[0].load(simd), times(pivot, sum));
            total = ring.sum(simd, total, term);
            if pivot.affects_later {
                sum[0].store(total);
            }
        }
        sum[0].store(total);
    }

    /// The *order* of each row: M over its pivot, which is the number of coefficients that it can
    /// take. The product of the orders is the size of the span.
    pub(crate) fn orders(&self) -> impl Iterator<Item = u8> + '_ {
        self.pivots.iter().map(|pivot| self.matrix.ring().modulus() / pivot.value)
    }

    /// Adds one member of the span to `vector`. Its coefficients are the digits of `number`, in the
    /// mixed radix of the [orders](Self::orders).
    pub(crate) fn add_member(&self, cpu: Cpu, vector: &mut [Block], mut number: u64) {
        dispatch!(cpu, simd => for (row, order) in self.orders().map(u64::from).enumerate() {
            let times = (number % order) as u8;
            self.matrix.ring().add_scaled(simd, vector, self.matrix.row(row), times);
            number /= order;
        });
        debug_assert_eq!(number, 0);
    }

    /// The number of vectors in the span, which must fit in a `u64`.
    pub(crate) fn size(&self) -> u64 {
        self.orders().map(u64::from).product()
    }

    /// The base-2 logarithm of the number of vectors in the span.
    pub(crate) fn size_log2(&self) -> f64 {
        self.orders().map(|order| f64::from(order).log2()).sum()
    }
}

/// Whether a matrix has enough rows for [blocked elimination](strips) to be faster.
pub(super) fn is_large(matrix: &Matrix) -> bool {
    let min_rows = match matrix.ring().modulus() {
        2 => 256,
        4 => 768,
        _ => 128,
    };
    matrix.rows() >= min_rows
}

/// Brings a matrix to Howell form. With [`Clear::Below`], a large matrix is not reduced above its
/// pivots.
pub(super) fn eliminate(cpu: Cpu, matrix: &mut Matrix, clear: Clear) -> Vec<Pivot> {
    match matrix.ring().modulus() {
        _ if !is_large(matrix) => pivot::eliminate(cpu, matrix),
        2 => strips::eliminate::<FourRussians>(cpu, matrix, clear),
        _ => strips::eliminate::<Panel>(cpu, matrix, clear),
    }
}
