//! The least member of a coset whose columns split into a few parts, each of about half the rank.
//!
//! On a big plus-rule grid, the parts are the four sublattices of (row parity, column parity). A
//! part sees only about k/2 bits of a k-bit codeword, its *key*, and two parts' keys nearly fix
//! the codeword. The ranks are measured, never assumed.
//!
//! Transform each part alone and list its lightest keys. Then *pass* the lists a level at a time,
//! pairing each newly passed key with those already passed in the other lists, and weighing the
//! codewords that have both keys.
//!
//! # Why the pruning is sound
//!
//! Call the cost of a part's first level not yet passed its *frontier*. Frontiers only rise, and a
//! key that is not passed costs at least its frontier.
//!
//! Take any codeword, and the moment when the second of its keys is passed. Its other keys are not
//! passed yet, so it costs at least those two keys plus the other frontiers. A pair is skipped only
//! if that sum is above the best cost so far, so no better codeword is skipped at that moment.
//!
//! A codeword that has not had that moment has at most one passed key, say in part `i`. It costs at
//! least part `i`'s lightest key plus the other frontiers. The least such sum over `i` is a lower
//! bound on everything not yet weighed, and the search ends when it reaches the best cost.
//!
//! A list holds whole levels only, so ties need no care. When a frontier reaches the end of its
//! list, the list is widened by transforming again.

mod linear;
mod list;
mod pairs;

use self::linear::{Basis, Linear, gather};
use self::list::{List, NEVER};
use self::pairs::{Join, Pairing, Scale};
use super::least::Least;
use super::part::Coset;
use super::transform::Column;
use crate::algebra::Matrix;
use crate::model::Watch;
use crate::simd::Cpu;

/// The most bits of a key, and the most columns.
const MAX_RANK: usize = 44;
const MAX_COLUMNS: usize = 1 << 18;
/// Below this rank, setting up costs more than a full transform.
const MIN_RANK: usize = 24;
/// The most keys in a list. Four lists and one being built stay under 2 GiB.
const MAX_LIST: usize = 1 << 25;

struct Lattice {
    /// Each column's index in the code, and its bits as a function of the key.
    columns: Vec<(usize, u64)>,
    /// The bits of a key, as functions of the codeword.
    basis: Basis,
    key: Linear<u64>,
}

impl Lattice {
    fn new(columns: &[u128], members: Vec<usize>, width: u32) -> Option<Self> {
        let mut basis = Basis::default();
        for &col in &members {
            basis.insert(columns[col], 0);
        }
        if basis.rows.len() > MAX_RANK {
            return None;
        }
        let key_of = |bit: u32| {
            basis.rows.iter().rev().fold(0, |key, row| key << 1 | (row.0 >> bit) as u64 & 1)
        };
        let key = Linear::new(&(0..width).map(key_of).collect::<Vec<_>>());
        let columns =
            members.into_iter().map(|col| (col, gather(columns[col], basis.pivots()))).collect();
        Some(Self { columns, basis, key })
    }

    fn rank(&self) -> u32 {
        self.basis.rows.len() as u32
    }
}

pub(super) struct Sublattices {
    width: u32,
    lattices: Vec<Lattice>,
    /// For each lattice, its join with each earlier one.
    joins: Vec<Vec<Join>>,
    /// The first capacity of a list, if not the usual one. Tests make it tiny.
    pub(super) capacity: Option<usize>,
    /// Go on even when a full transform would be quicker, as tests on small kernels must.
    pub(super) patient: bool,
}

impl Sublattices {
    /// `None` unless the parts that `hint` names have the structure, and beat `rival_log2`.
    pub(super) fn new(code: &Matrix, hint: &[usize], rival_log2: f64) -> Option<Self> {
        let worthwhile = code.rows() >= MIN_RANK && code.cols() <= MAX_COLUMNS;
        worthwhile
            .then(|| Self::measure(code, hint))?
            .filter(|search| search.cost_log2() < rival_log2)
    }

    pub(super) fn measure(code: &Matrix, hint: &[usize]) -> Option<Self> {
        if code.ring().modulus() != 2 || code.rows() > 128 {
            return None;
        }
        let (columns, width) = (code.bit_columns(), code.rows() as u32);
        let members =
            |part: usize| (0..hint.len()).filter(|&col| hint[col] == part).collect::<Vec<_>>();
        let parts = (0..=*hint.iter().max()?).map(members).filter(|members| !members.is_empty());
        let lattices: Vec<_> =
            parts.map(|part| Lattice::new(&columns, part, width)).collect::<Option<_>>()?;
        let joins_of = |(index, lattice): (usize, &Lattice)| {
            lattices[..index].iter().map(|earlier| Join::new(earlier, lattice, width)).collect()
        };
        let joins = lattices.iter().enumerate().map(joins_of).collect::<Option<_>>()?;
        (lattices.len() >= 3).then_some(Self {
            width,
            lattices,
            joins,
            capacity: None,
            patient: false,
        })
    }

    /// The transforms, and an allowance for the pairs.
    pub(super) fn cost_log2(&self) -> f64 {
        let widest = self.lattices.iter().map(Lattice::rank).max().unwrap_or(0);
        let unfixed = self.joins.iter().flatten().map(Join::unfixed_log2).max().unwrap_or(0);
        f64::from(widest + unfixed / 2)
    }

    /// Moves a coset to the least member found, and returns a lower bound on its cost.
    pub(super) fn minimise(
        &self,
        cpu: Cpu,
        code: &Matrix,
        coset: &mut Coset,
        watch: &Watch,
    ) -> u64 {
        let least = Least::new(coset.cost());
        let mut lower = 0;
        self.search(cpu, coset, &least, &mut lower, watch);
        coset.add_rows(cpu, code, least.index());
        lower.min(least.cost())
    }

    /// Raises `lower` to the least cost, unless it is stopped or gives up.
    fn search(
        &self,
        cpu: Cpu,
        coset: &Coset,
        least: &Least,
        lower: &mut u64,
        watch: &Watch,
    ) -> Option<()> {
        let signed = |lattice: &Lattice| -> Vec<Column> {
            lattice.columns.iter().map(|&(col, bits)| Column::new(bits, coset, col)).collect()
        };
        let columns: Vec<_> = self.lattices.iter().map(signed).collect();
        let scales: Vec<_> =
            self.lattices.iter().zip(&columns).map(|(l, c)| Scale::new(l.rank(), c)).collect();
        let list = |part: usize, capacity: usize, lower: u64| {
            let rank = self.lattices[part].rank();
            List::new(cpu, &columns[part], rank, capacity, &|| least.stopped(watch, lower))
        };

        let parts = 0..self.lattices.len();
        let mut lists = Vec::new();
        for part in parts.clone() {
            let usual = 1 << self.lattices[part].rank().saturating_sub(13).clamp(10, 22);
            lists.push(list(part, self.capacity.unwrap_or(usual), *lower)?);
            *lower += lists[part].cost(0);
        }

        let mut passed = vec![0; lists.len()];
        // Past this many pairs, a full transform would have been quicker.
        let mut budget = if self.patient { u128::MAX } else { 1 << self.width.saturating_sub(4) };
        loop {
            let frontiers: Vec<u64> =
                parts.clone().map(|part| lists[part].cost(passed[part])).collect();
            let all: u64 = frontiers.iter().sum();
            *lower = parts.clone().map(|part| all - frontiers[part] + lists[part].cost(0)).min()?;
            if *lower >= least.cost() || least.stopped(watch, *lower) {
                return Some(());
            }

            // Keep the lists in step, by the share of their keys that is passed.
            let exhausted = |part: usize| passed[part] == lists[part].levels.len();
            let open = |&part: &usize| {
                frontiers[part] < NEVER && !(exhausted(part) && lists[part].capacity >= MAX_LIST)
            };
            let share = |&part: &usize| {
                let through = lists[part]
                    .levels
                    .get(passed[part])
                    .map_or(lists[part].capacity, |level| level.1);
                (through as u128) << (MAX_RANK as u32 - self.lattices[part].rank())
            };
            let next = parts.clone().filter(open).min_by_key(share)?;
            if exhausted(next) {
                let capacity = (16 * lists[next].capacity).min(MAX_LIST);
                lists[next].keys = Vec::new();
                lists[next] = list(next, capacity, *lower)?;
                continue;
            }

            let best = least.cost();
            for other in parts.clone().filter(|&other| other != next) {
                let affordable =
                    |&level: &usize| all - frontiers[other] + lists[other].cost(level) <= best;
                let levels = (0..passed[other]).take_while(affordable).count();
                let join = &self.joins[next.max(other)][next.min(other)];
                let keys = lists[next].keys(passed[next]);
                let pairs = join.pairs(lists[other].before(levels), keys.len());
                budget = budget.checked_sub(pairs)?;
                let rest = parts.clone().filter(|&part| part != next && part != other);
                let rest = rest
                    .map(|part| (&self.lattices[part].key, &scales[part], frontiers[part]))
                    .collect();
                let pairing =
                    Pairing { cpu, join, later: next > other, cost: frontiers[next], rest, least };
                pairing
                    .run(keys, &lists[other], levels, &|| least.stopped(watch, *lower))
                    .then_some(())?;
            }
            passed[next] += 1;
        }
    }
}
