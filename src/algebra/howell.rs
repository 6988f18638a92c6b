//! Linear systems over Z/M, prime or not.
//!
//! When M is composite a pivot may be a zero divisor, and plain elimination loses solutions: mod
//! 4, the row `2 1` also spans `0 2`, which no pivot shows. The Howell form adds each such multiple
//! as a row of its own. Then a vector is in the span exactly when it reduces to zero from left to
//! right, and each member of the span is one combination with coefficients below the rows' orders.
//! For a prime it is the reduced row echelon form.

use fearless_simd::Simd;

use super::matrix::Matrix;
use super::ring::Block;
use super::russians;
use crate::simd::{Cpu, dispatch};

/// The leading entry of a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot {
    pub(crate) col: usize,
    /// A divisor of M. If it is 1, the rest of its column is zero.
    pub(crate) value: u8,
    /// False only if its row is zero at every later pivot, so that none need wait for it.
    feeds_later: bool,
}

/// A matrix in Howell form, with no zero rows.
#[derive(Clone, Debug)]
pub(crate) struct Howell {
    pub(crate) matrix: Matrix,
    pub(crate) pivots: Vec<Pivot>,
}

impl Howell {
    pub(crate) fn new(cpu: Cpu, mut matrix: Matrix) -> Self {
        if matrix.ring().modulus() > 2 || matrix.rows() < russians::MIN_ROWS {
            return Self::pivot_by_pivot(cpu, matrix);
        }
        let cols = russians::reduce(cpu, &mut matrix);
        matrix.truncate(cols.len());
        let pivot = |col| Pivot { col, value: 1, feeds_later: true };
        Self { matrix, pivots: cols.into_iter().map(pivot).collect() }
    }

    fn pivot_by_pivot(cpu: Cpu, mut matrix: Matrix) -> Self {
        let ring = matrix.ring().clone();
        let mut pivots = Vec::new();
        for col in 0..matrix.cols() {
            let row = pivots.len();
            if row == matrix.rows() {
                break;
            }
            let Some(value) = gather_pivot(cpu, &mut matrix, row, col) else { continue };
            matrix.eliminate(cpu, row, col);
            pivots.push(Pivot { col, value, feeds_later: true });
            if value > 1 {
                let (mut multiple, order) = (ring.zeros(matrix.cols()), ring.modulus() / value);
                dispatch!(cpu, simd => ring.add_scaled(simd, &mut multiple, matrix.row(row), order));
                if ring.support(&multiple).next().is_some() {
                    matrix.push_row(&multiple);
                }
            }
        }
        matrix.truncate(pivots.len());
        Self { matrix, pivots }
    }

    /// Builds in `sum` the combination of rows that equals `b` at the pivots, if there is one.
    /// `sum` starts at zero.
    #[inline(always)]
    pub(crate) fn combine<S: Simd>(&self, simd: S, b: &[u8], sum: &mut [Block]) {
        let (ring, matrix) = (self.matrix.ring(), &self.matrix);
        let rows = || self.pivots.iter().enumerate();
        // A pivot of 1 is alone in its column, so its coefficient can be read straight from `b`.
        // Any other makes up what is missing.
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
        // A short sum stays in a register, and a branch would cost more than an addition.
        debug_assert_eq!(matrix.blocks().len(), self.pivots.len());
        let units = matrix.blocks().iter().zip(&self.pivots).filter(|(_, pivot)| pivot.value == 1);
        let mut total = ring.combination(simd, units.map(|(row, pivot)| (row, b[pivot.col])));
        sum[0].store(total);
        for (row, pivot) in rows().filter(|(_, pivot)| pivot.value > 1) {
            let term = ring.scaled(simd, matrix.row(row)[0].load(simd), times(pivot, sum));
            total = ring.sum(simd, total, term);
            if pivot.feeds_later {
                sum[0].store(total);
            }
        }
        sum[0].store(total);
    }

    /// How many distinct coefficients each row takes. Their product is the size of the span.
    pub(crate) fn orders(&self) -> impl Iterator<Item = u8> + '_ {
        self.pivots.iter().map(|pivot| self.matrix.ring().modulus() / pivot.value)
    }

    /// Adds to a vector the member of the span that has this number, in mixed radix.
    pub(crate) fn add_member(&self, cpu: Cpu, vector: &mut [Block], mut number: u64) {
        dispatch!(cpu, simd => for (row, order) in self.orders().map(u64::from).enumerate() {
            let times = (number % order) as u8;
            self.matrix.ring().add_scaled(simd, vector, self.matrix.row(row), times);
            number /= order;
        });
        debug_assert_eq!(number, 0);
    }

    /// The size of the span, which must fit a word.
    pub(crate) fn size(&self) -> u64 {
        self.orders().map(u64::from).product()
    }

    /// The size of the span, as a power of two.
    pub(crate) fn size_log2(&self) -> f64 {
        self.orders().map(|order| f64::from(order).log2()).sum()
    }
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
            // Some `a + t·b` has the divisor gcd(a, b, M), and none has a smaller one.
            let divisor_with = |t: &u8| ring.divisor(ring.add(a, ring.mul(*t, b)));
            let t = (0..ring.modulus()).min_by_key(divisor_with)?;
            let source = matrix.row(other).to_vec();
            dispatch!(cpu, simd => ring.add_scaled(simd, matrix.row_mut(row), &source, t));
            divisor = divisor_with(&t);
        }
    }
    Some(divisor)
}

/// `x·A = b`, prepared for any `b`.
///
/// The rows of `[A | I]` are brought to Howell form. Each is some `[x·A | x]`, so a combination that
/// starts with `b` ends with a solution, and the rows that start in the right half span the kernel.
#[derive(Clone, Debug)]
pub(crate) struct System {
    /// The rows that start in the left half.
    pub(crate) image: Howell,
    pub(crate) kernel: Howell,
    /// The length of `b`, and so the index at which `x` starts.
    equations: usize,
}

impl System {
    pub(crate) fn new(cpu: Cpu, a: &Matrix) -> Self {
        let (ring, unknowns, equations) = (a.ring(), a.rows(), a.cols());
        let mut joined = Matrix::zeros(ring, unknowns, equations + unknowns);
        for row in 0..unknowns {
            joined.row_mut(row)[..a.row(row).len()].copy_from_slice(a.row(row));
            joined.set(row, equations + row, 1);
        }
        let mut image = Howell::new(cpu, joined);
        let rank = image.pivots.partition_point(|pivot| pivot.col < equations);
        let mut pivots = image.pivots.split_off(rank);
        pivots.iter_mut().for_each(|pivot| pivot.col -= equations);
        let mut matrix = Matrix::zeros(ring, pivots.len(), unknowns);
        for row in 0..pivots.len() {
            for (col, value) in image.matrix.support(rank + row) {
                matrix.set(row, col - equations, value);
            }
        }
        image.matrix.truncate(rank);
        for row in 0..rank {
            let feeds = |later: &Pivot| image.matrix.get(row, later.col) != 0;
            if image.pivots[row].value > 1 {
                image.pivots[row].feeds_later = image.pivots[row + 1..].iter().any(feeds);
            }
        }
        Self { image, kernel: Howell { matrix, pivots }, equations }
    }

    /// Some `x` with `x·A = b`, if there is one.
    pub(crate) fn solve<'a>(
        &self,
        cpu: Cpu,
        b: &[u8],
        work: &'a mut Workspace,
    ) -> Option<&'a [u8]> {
        let (ring, len) = (self.image.matrix.ring(), self.image.matrix.cols());
        work.sum.clear();
        work.sum.resize(ring.blocks(len).max(1), Block::default());
        dispatch!(cpu, simd => self.image.combine(simd, b, &mut work.sum));
        ring.unpack(&work.sum, len, &mut work.values);
        let (reached, x) = work.values.split_at(self.equations);
        (reached == b).then_some(x)
    }
}

/// Buffers that one [`System::solve`] after another can reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    sum: Vec<Block>,
    values: Vec<u8>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Backend;
    use crate::algebra::Ring;
    use crate::random::Random;

    #[test]
    fn four_russians_give_the_same_form_as_plain_elimination() {
        let mut random = Random::new(1);
        // Dense and sparse, tall and wide, with repeated rows and empty columns.
        for (rows, cols, one_in) in [(256, 63, 2), (300, 300, 2), (257, 2600, 2), (600, 700, 400)] {
            let mut matrix = Matrix::zeros(&Ring::new(2), rows, cols);
            for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                let is_set = col % 97 != 5 && random.below(one_in) == 0;
                let value = if row % 50 == 49 { matrix.get(row - 7, col) } else { is_set.into() };
                matrix.set(row, col, value);
            }
            assert_eq!(matrix.transposed().get(cols - 1, 3), matrix.get(3, cols - 1));
            assert_eq!(matrix.transposed().transposed().blocks(), matrix.blocks());
            let plain = Howell::pivot_by_pivot(Cpu::best(), matrix.clone());
            for backend in Backend::available() {
                let form = Howell::new(Cpu::new(backend).unwrap(), matrix.clone());
                assert_eq!(form.matrix.blocks(), plain.matrix.blocks(), "{backend}");
                assert!(form.pivots.iter().zip(&plain.pivots).all(|(a, b)| a.col == b.col));
            }
        }
    }
}
