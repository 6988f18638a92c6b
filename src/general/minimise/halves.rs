//! Exhaustive search for an even modulus M, by one binary [transform](super::transform) per
//! subcoset.
//!
//! The codewords whose entries are all 0 or M/2 form a binary subcode. Within a coset of that
//! subcode, each column has just two possible values, so only the difference of their costs
//! matters. That is a weighted binary problem, and the transform solves it in a time per member
//! that does not depend on the number of columns, unlike the [walk](super::walk).

use super::best::Best;
use super::coset::Coset;
use super::method::{Job, Method};
use super::task_log::TaskLog;
use super::transform::{self, Column, Family, MEMBER_LOG2};
use crate::general::algebra::{Howell, Matrix, Ring};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Setting up takes some tens of microseconds, so it has to save more than that.
const WORTHWHILE_LOG2: f64 = 20.0;
/// The time to set up each column of a binary coset.
const COLUMN_NS: f64 = 8.0;
/// The time to set up a binary coset, apart from its columns.
const COSET_NS: f64 = 500.0;

/// Takes an even modulus above 2, with any costs and weights.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let modulus = job.code.matrix.ring().modulus();
    let fewest_log2 = job.code.size_log2() + MEMBER_LOG2;
    if job.is_binary() || modulus % 2 == 1 || job.rival_log2 <= WORTHWHILE_LOG2.max(fewest_log2) {
        return None;
    }
    Some(Box::new(Halves::new(job.cpu, &job.code.matrix)))
}

struct Halves {
    /// The generators of the binary subcode.
    halved: Matrix,
    /// The columns of that subcode, with a bit for each generator.
    columns: Vec<u128>,
    /// Spans one representative of each coset of the subcode.
    others: Howell,
}

impl Halves {
    fn new(cpu: Cpu, code: &Matrix) -> Self {
        // Reduce the rows [2c | c] to Howell form. Those whose left half is zero span the codewords
        // with 2c = 0, which is the binary subcode.
        let (ring, len) = (code.ring(), code.cols());
        let entry =
            |row, col: usize| ring.mul(code.get(row, col % len), if col < len { 2 } else { 1 });
        let mut form = Howell::new(cpu, Matrix::from_fn(ring, code.rows(), 2 * len, entry));
        let doubled = form.pivots.partition_point(|pivot| pivot.col < len);
        let words = form.matrix.select_columns(&Vec::from_iter(len..2 * len));
        let halved = words.select_rows(doubled..words.rows());
        let bit = |row, col| u8::from(halved.get(row, col) != 0);
        let columns = Matrix::from_fn(&Ring::new(2), halved.rows(), len, bit).bit_columns();
        form.pivots.truncate(doubled);
        Self { halved, columns, others: Howell { matrix: words.select_rows(0..doubled), ..form } }
    }

    /// The representative of the binary coset with this number.
    fn origin(&self, cpu: Cpu, start: &Coset, number: u64) -> Coset {
        let mut origin = start.clone();
        self.others.add_member(cpu, &mut origin.member, number);
        origin
    }
}

impl Method for Halves {
    fn time_log2(&self) -> f64 {
        let members = (self.halved.rows() as f64 + MEMBER_LOG2).exp2();
        self.others.size_log2()
            + (members + self.columns.len() as f64 * COLUMN_NS + COSET_NS).log2()
    }

    fn minimise(&self, cpu: Cpu, _: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let rank = self.halved.rows() as u32;
        let ring = &coset.ring;
        let weigh = |number: u64, columns: &mut [Column]| {
            let origin = self.origin(cpu, coset, number);
            let mut cheapest = 0;
            for Column { col, bits, weight } in columns {
                let value = origin.get(*col);
                let flipped = if *bits == 0 { value } else { ring.add(value, ring.modulus() / 2) };
                let [kept, flipped] = [value, flipped].map(|value| origin.cost_of(*col, value));
                *weight = flipped as i64 - kept as i64;
                cheapest += kept.min(flipped);
            }
            cheapest
        };
        let heaviest = (coset.weights.iter().sum::<u64>() * coset.costs.highest()) as i64;
        let family = Family { cosets: self.others.size(), heaviest, weigh: &weigh };
        let column = |(col, &bits): (usize, &u128)| Column { col, bits: bits as u64, weight: 0 };
        let columns = self.columns.iter().enumerate().map(column).collect();

        let best = Best::new(coset.cost());
        let member = |index: u128| {
            self.origin(cpu, coset, (index >> rank) as u64).plus_rows(cpu, &self.halved, index)
        };
        let complete =
            TaskLog::new(watch).single_stage(&best, &|| best.poll(watch, 0, member), |stage| {
                transform::scan_family(cpu, columns, rank, family, &best, stage)
            });
        *coset = member(best.index());
        Bounds::exact_if(complete, best.cost())
    }
}
