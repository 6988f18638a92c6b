//! Elimination one pivot at a time, for a small matrix or a small part of a large one.

use super::matrix::Matrix;
use crate::simd::Cpu;

/// The leading entry of a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub(crate) col: usize,
    /// A divisor of M. If it is 1, the rest of its column is zero.
    pub(crate) value: u8,
    /// False only if its row is zero at every later pivot, so that none need wait for it.
    pub(super) feeds_later: bool,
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
        let Some(value) = gather_pivot(cpu, matrix, row, col) else { continue };
        matrix.eliminate(cpu, row, col);
        pivots.push(Pivot { col, value, feeds_later: true });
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
    /// Makes `col` a column of zeros with a 1 in `row`, if the rows from there on can make a unit in it.
    /// Either way, the rows span what they did.
    pub(crate) fn pivot_on_unit(&mut self, cpu: Cpu, row: usize, col: usize) -> bool {
        let is_unit = gather_pivot(cpu, self, row, col) == Some(1);
        if is_unit {
            self.eliminate(cpu, row, col);
        }
        is_unit
    }
}

/// Puts in `row` an entry of `col` that divides all those below it, and returns its divisor.
fn gather_pivot(cpu: Cpu, matrix: &mut Matrix, row: usize, col: usize) -> Option<u8> {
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
            ring.add_multiple(cpu, matrix.row_mut(row), &source, ring.mixer(a, b));
            divisor = ring.divisor(matrix.get(row, col));
        }
    }
    Some(divisor)
}
