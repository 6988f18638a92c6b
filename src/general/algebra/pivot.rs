//! Gauss-Jordan elimination to [Howell form](super::howell), one pivot at a time.
//!
//! This is the plain algorithm. It handles small matrices, and the small ones that arise within
//! [blocked elimination](super::strips).

use super::matrix::Matrix;
use crate::simd::Cpu;

/// The leading entry of a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub(crate) col: usize,
    /// A divisor of M. If it is 1, the rest of its column is zero.
    pub(crate) value: u8,
    /// Whether its row may be nonzero in a later pivot's column. If not, the coefficients of later
    /// rows do not depend on this one.
    pub(super) affects_later: bool,
}

/// Brings a matrix to Howell form, with a row for each pivot.
pub(super) fn eliminate(cpu: Cpu, matrix: &mut Matrix) -> Vec<Pivot> {
    let ring = matrix.ring().clone();
    let mut pivots = Vec::new();
    for col in 0..matrix.cols() {
        let row = pivots.len();
        if row == matrix.rows() {
            break;
        }
        let Some(value) = select_pivot(cpu, matrix, row, col) else { continue };
        matrix.eliminate(cpu, row, col);
        pivots.push(Pivot { col, value, affects_later: true });
        // The multiple of this row that cancels its pivot may be nonzero further right. The Howell
        // form needs that multiple as a row of its own.
        if value > 1 {
            let mut multiple = ring.zeros(matrix.cols());
            ring.add_multiple(cpu, &mut multiple, matrix.row(row), ring.modulus() / value);
            if ring.support(&multiple).next().is_some() {
                matrix.push_row(&multiple);
            }
        }
    }
    matrix.truncate(pivots.len());
    pivots
}

impl Matrix {
    /// Tries to make `col` zero except for a 1 in `row`, and returns whether it could. It can if
    /// some combination of the rows from `row` on has a unit in `col`. The span never changes.
    pub(crate) fn pivot_on_unit(&mut self, cpu: Cpu, row: usize, col: usize) -> bool {
        let is_unit = select_pivot(cpu, self, row, col) == Some(1);
        if is_unit {
            self.eliminate(cpu, row, col);
        }
        is_unit
    }
}

/// Swaps and adds rows until the entry at `(row, col)` divides every entry below it, and returns
/// its gcd with M. `None` if the column is zero from `row` down.
fn select_pivot(cpu: Cpu, matrix: &mut Matrix, row: usize, col: usize) -> Option<u8> {
    let first = (row..matrix.rows()).find(|&other| matrix.get(other, col) != 0)?;
    matrix.swap_rows(row, first);
    let ring = matrix.ring().clone();
    let mut divisor = ring.divisor(matrix.get(row, col));
    for other in first + 1..matrix.rows() {
        if divisor == 1 {
            break;
        }
        let (a, b) = (matrix.get(row, col), matrix.get(other, col));
        if b % divisor != 0 {
            let source = matrix.row(other).to_vec();
            ring.add_multiple(cpu, matrix.row_mut(row), &source, ring.gcd_multiplier(a, b));
            divisor = ring.divisor(matrix.get(row, col));
        }
    }
    Some(divisor)
}
