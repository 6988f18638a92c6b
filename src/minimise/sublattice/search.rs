//! The passing of the lists.

use super::lattice::{Lattice, MAX_KEY_BITS};
use super::list::{List, NEVER};
use super::pairs::{Join, Pairing, Unpaired};
use super::scale::Scale;
use crate::algebra::{Howell, Matrix};
use crate::minimise::coset::Coset;
use crate::minimise::least::Least;
use crate::minimise::method::{Job, Method};
use crate::minimise::transform::Column;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// The most columns. The scales take about 200 bytes for each digit of each one's weight.
const MAX_COLUMNS: usize = 1 << 18;
/// Below this rank, setting up costs more than a full transform.
const MIN_RANK: usize = 24;
/// A list starts with one key in 2^13, but with at least 2^10 keys, which cost next to nothing, and
/// at most 2^22, which take 64 MiB while they are sorted.
const FIRST_SHARE_LOG2: u32 = 13;
const FIRST_LIST_LOG2: (u32, u32) = (10, 22);
/// Widening a list costs a whole transform, so it grows by this much at once.
const WIDENING: usize = 16;
/// The most keys in a list. Four lists and one being built stay under 2 GiB.
const MAX_LIST: usize = 1 << 25;
/// Weighing a pair takes about as long as 2^4 members of a transform.
const MEMBERS_PER_PAIR_LOG2: u32 = 4;

/// Takes a binary code with any weights, if its sublattices have the structure.
pub(in crate::minimise) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let code = &job.code.matrix;
    if code.rows() < MIN_RANK || code.cols() > MAX_COLUMNS {
        return None;
    }
    Some(Box::new(Sublattices::measure(code, job.sublattices?)?))
}

pub(in crate::minimise) struct Sublattices {
    /// The bits of a codeword.
    width: u32,
    lattices: Vec<Lattice>,
    /// For each lattice, its join with each earlier one.
    joins: Vec<Vec<Join>>,
    /// The first capacity of a list, if not the usual one. Tests make it tiny.
    pub(in crate::minimise) capacity: Option<usize>,
    /// The pairs after which it gives up, since a full transform would have been quicker.
    pub(in crate::minimise) budget: u128,
}

impl Sublattices {
    /// `None` unless the parts that `hint` gives the columns have the structure.
    pub(in crate::minimise) fn measure(code: &Matrix, hint: &[usize]) -> Option<Self> {
        if code.ring().modulus() != 2 || code.rows() > 128 {
            return None;
        }
        let columns = code.bit_columns();
        let width = code.rows() as u32;
        let members =
            |part: usize| (0..hint.len()).filter(|&col| hint[col] == part).collect::<Vec<_>>();
        let parts = (0..=*hint.iter().max()?).map(members).filter(|members| !members.is_empty());
        let lattices: Vec<_> =
            parts.map(|part| Lattice::new(&columns, part, width)).collect::<Option<_>>()?;
        if lattices.len() < 3 {
            return None;
        }
        let joins_of = |(index, lattice): (usize, &Lattice)| {
            lattices[..index].iter().map(|earlier| Join::new(earlier, lattice, width)).collect()
        };
        let joins = lattices.iter().enumerate().map(joins_of).collect::<Option<_>>()?;
        let budget = 1 << width.saturating_sub(MEMBERS_PER_PAIR_LOG2);
        Some(Self { width, lattices, joins, capacity: None, budget })
    }
}

impl Method for Sublattices {
    /// The transforms of the widest key, and an allowance for the pairs.
    fn time_log2(&self) -> f64 {
        let widest = self.lattices.iter().map(Lattice::rank).max().unwrap_or(0);
        let unfixed = self.joins.iter().flatten().map(Join::unfixed_log2).max().unwrap_or(0);
        f64::from(widest + unfixed / 2)
    }

    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        debug_assert_eq!(code.matrix.rows(), self.width as usize);
        let signed = |lattice: &Lattice| -> Vec<Column> {
            lattice.columns.iter().map(|&(col, bits)| Column::new(bits, coset, col)).collect()
        };
        let columns: Vec<_> = self.lattices.iter().map(signed).collect();
        let scale =
            |(lattice, columns): (&Lattice, &Vec<Column>)| Scale::new(lattice.rank(), columns);
        let least = Least::new(coset.cost());
        let member = |codeword: u128| coset.plus_rows(cpu, &code.matrix, codeword);
        let mut search = Search {
            cpu,
            plan: self,
            scales: self.lattices.iter().zip(&columns).map(scale).collect(),
            columns,
            lists: Vec::new(),
            passed: vec![0; self.lattices.len()],
            budget: self.budget,
            lower: 0,
            least: &least,
            poll: &|lower| least.poll(watch, lower, member),
        };
        // However it ends, its bounds hold.
        let _ = search.run();
        let bounds = Bounds { lower: search.lower.min(least.cost()), best: least.cost() };
        *coset = member(least.index());
        bounds
    }
}

/// The search of one coset. Its methods return `None` if it is stopped or gives up.
struct Search<'a> {
    cpu: Cpu,
    plan: &'a Sublattices,
    /// For each lattice: its signed columns, its scale, its list, and the levels that are passed.
    columns: Vec<Vec<Column>>,
    scales: Vec<Scale>,
    lists: Vec<List>,
    passed: Vec<usize>,
    /// The pairs that may still be weighed.
    budget: u128,
    /// No codeword that is still to be weighed costs less.
    lower: u64,
    least: &'a Least,
    /// Takes the lower bound, and says whether to stop.
    poll: &'a (dyn Fn(u64) -> bool + Sync),
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        for (part, lattice) in self.plan.lattices.iter().enumerate() {
            let (fewest, most) = FIRST_LIST_LOG2;
            let usual = 1 << lattice.rank().saturating_sub(FIRST_SHARE_LOG2).clamp(fewest, most);
            let list = self.list(part, self.plan.capacity.unwrap_or(usual))?;
            self.lower += list.cost(0);
            self.lists.push(list);
        }

        loop {
            // A codeword that is not yet weighed has at most one key passed.
            let with_one_passed = |part| self.frontiers_but(part) + self.lists[part].cost(0);
            self.lower = self.parts().map(with_one_passed).min()?;
            if self.lower >= self.least.cost() {
                return Some(());
            }
            if (self.poll)(self.lower) {
                return None;
            }
            let next = self.next_part()?;
            if self.is_exhausted(next) {
                self.widen(next)?;
            } else {
                self.pass_level(next)?;
            }
        }
    }

    fn parts(&self) -> std::ops::Range<usize> {
        0..self.passed.len()
    }

    /// No key of this part that is not passed costs less.
    fn frontier(&self, part: usize) -> u64 {
        self.lists[part].cost(self.passed[part])
    }

    fn frontiers_but(&self, part: usize) -> u64 {
        self.parts().filter(|&other| other != part).map(|other| self.frontier(other)).sum()
    }

    fn is_exhausted(&self, part: usize) -> bool {
        self.passed[part] == self.lists[part].levels.len()
    }

    fn list(&self, part: usize, capacity: usize) -> Option<List> {
        let rank = self.plan.lattices[part].rank();
        List::new(self.cpu, &self.columns[part], rank, capacity, &|| (self.poll)(self.lower))
    }

    /// Keeps the lists in step, by the share of their keys that would be passed.
    fn next_part(&self) -> Option<usize> {
        let can_go_on = |&part: &usize| {
            let is_full = self.is_exhausted(part) && self.lists[part].capacity >= MAX_LIST;
            self.frontier(part) < NEVER && !is_full
        };
        let share = |&part: &usize| {
            let list = &self.lists[part];
            let through =
                list.levels.get(self.passed[part]).map_or(list.capacity, |level| level.end);
            (through as u128) << (MAX_KEY_BITS - self.plan.lattices[part].rank())
        };
        self.parts().filter(can_go_on).min_by_key(share)
    }

    fn widen(&mut self, part: usize) -> Option<()> {
        let capacity = (WIDENING * self.lists[part].capacity).min(MAX_LIST);
        // Make room for the new list.
        self.lists[part].keys = Vec::new();
        let wider = self.list(part, capacity)?;
        debug_assert!(wider.levels.starts_with(&self.lists[part].levels), "passed levels stay");
        self.lists[part] = wider;
        Some(())
    }

    /// Pairs a part's next level with the passed keys of every other part that could still win.
    fn pass_level(&mut self, next: usize) -> Option<()> {
        let best = self.least.cost();
        for other in self.parts().filter(|&other| other != next) {
            let keys = self.lists[next].keys(self.passed[next]);
            let list = &self.lists[other];
            let could_win = |&level: &usize| self.frontiers_but(other) + list.cost(level) <= best;
            let levels = (0..self.passed[other]).take_while(could_win).count();
            let join = &self.plan.joins[next.max(other)][next.min(other)];
            self.budget = self.budget.checked_sub(join.pairs(list.before(levels), keys.len()))?;

            let unpaired = |part: usize| Unpaired {
                key: &self.plan.lattices[part].key,
                scale: &self.scales[part],
                frontier: self.frontier(part),
            };
            let pairing = Pairing {
                cpu: self.cpu,
                join,
                later: next > other,
                cost: self.frontier(next),
                rest: self
                    .parts()
                    .filter(|&part| part != next && part != other)
                    .map(unpaired)
                    .collect(),
                least: self.least,
            };
            if !pairing.run(keys, list, levels, &|| (self.poll)(self.lower)) {
                return None;
            }
        }
        self.passed[next] += 1;
        Some(())
    }
}
