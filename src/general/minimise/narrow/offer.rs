//! Offers the dynamic program to the planner. A code is the kernel of many systems of equations,
//! and two are tried: the puzzle's own, and a parity-check matrix computed from the generators.

use super::Narrow;
use super::order::MAX_WIDTH_LOG2;
use crate::general::algebra::{Howell, System};
use crate::general::minimise::classes::Classes;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::method::{Job, Method};
use crate::general::minimise::task_log::TaskLog;
use crate::general::problem::Equations;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Preparing takes about this long for each column, so it has to save more than that.
const COLUMN_NS: f64 = 2000.0;

fn is_worthwhile(job: &Job, columns: usize) -> bool {
    job.rival_log2 > (columns as f64 * COLUMN_NS).log2() || job.policy.is_trial()
}

/// Takes any modulus, costs and weights, if the puzzle's own equations are narrow.
pub(crate) fn offer_sparse(job: &Job) -> Option<Box<dyn Method>> {
    let columns = job.code.matrix.cols();
    let equations = is_worthwhile(job, columns).then(job.equations)??;
    Some(Box::new(Trellis {
        narrow: Narrow::new(&equations, job.rival_log2)?,
        classes: (0..columns).collect(),
    }))
}

/// Takes a code with few parity checks. Once equal columns are merged, a ring of lamps or a wiring
/// with far more buttons than cells has only a few, however many cells it has.
pub(crate) fn offer_checks(job: &Job) -> Option<Box<dyn Method>> {
    let matrix = &job.code.matrix;
    let classes = is_worthwhile(job, job.code.pivots.len()).then(|| Classes::merged(matrix))?;
    let fewest = classes.first.len().saturating_sub(job.code.pivots.len());
    if fewest as f64 * f64::from(matrix.ring().modulus()).log2()
        > MAX_WIDTH_LOG2.min(job.rival_log2)
    {
        return None;
    }
    let checks = System::new(job.cpu, &classes.columns(matrix).transposed()).kernel.matrix;
    let mut equations = Equations::new(matrix.ring());
    for class in 0..classes.first.len() {
        let terms = (0..checks.rows()).map(|row| (row as u32, checks.get(row, class)));
        equations.push((0, class as u32), &mut Vec::from_iter(terms));
    }
    let narrow = Narrow::new(&equations, job.rival_log2)?;
    Some(Box::new(Trellis { narrow, classes: classes.iter().flatten().collect() }))
}

struct Trellis {
    narrow: Narrow,
    /// For each column of the code, the column of the equations that stands for it.
    classes: Vec<usize>,
}

impl Method for Trellis {
    fn time_log2(&self) -> f64 {
        self.narrow.time_log2()
    }

    fn minimise(&self, cpu: Cpu, _: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let start = Bounds::at_most(coset.cost());
        let ring = coset.ring.clone();
        let modulus = usize::from(ring.modulus());
        let mut costs = vec![0; self.classes.len() * modulus];
        for (col, &class) in self.classes.iter().enumerate() {
            for (added, cost) in (0..ring.modulus()).zip(&mut costs[class * modulus..]) {
                *cost += coset.cost_of(col, ring.add(coset.get(col), added));
            }
        }

        let cost = |class: usize, added: u8| costs[class * modulus + usize::from(added)];
        let Some(added) = self.narrow.solve(
            cpu,
            &cost,
            &|| watch.poll(start, &|| coset.clone()),
            &TaskLog::new(watch),
        ) else {
            return start;
        };
        for (col, &class) in self.classes.iter().enumerate() {
            let value = ring.add(coset.get(col), added[class]);
            ring.set(&mut coset.member, col, value);
        }
        Bounds::exact(coset.cost())
    }
}
