//! The sublattice method: checks that a code has the structure, and presents each coset to the list
//! search.

use super::join::{Join, Pairing, Unpaired};
use super::lattice::Lattice;
use super::symmetry::{Orbits, Reflector};
use super::weigher::Weigher;
use crate::general::algebra::{Howell, Matrix};
use crate::general::minimise::best::Best;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::lists::{self, JoinStep, Limits, SplitCoset};
use crate::general::minimise::method::{Job, Method};
use crate::general::minimise::policy::Policy;
use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::Stage;
use crate::general::minimise::transform::{self, Column, MAX_BLOCK_BITS};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// The most columns. The weighers take about 200 bytes for each set bit of each column's weight.
const MAX_COLUMNS: usize = 1 << 18;
/// Below this rank, setting up costs more than a full transform.
const MIN_RANK: usize = 24;
/// Below this rank, the scans are too short for symmetry to help.
const MIN_REFLECTED_RANK: usize = 48;
/// Use symmetry only if a key has this many bits above those of a block. With fewer, most blocks
/// are their own images, and little is saved.
const MIN_ORBIT_BITS: u32 = 4;
/// Weighing a pair takes about as long as 2^4 members of a transform.
const MEMBERS_PER_PAIR_LOG2: u32 = 4;

/// Takes a binary code with any weights, if its sublattices have the structure.
pub(crate) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let (code, policy) = (&job.code.matrix, job.policy);
    let is_worth = |rank: usize| code.rows() >= rank || policy.is_trial();
    if !is_worth(MIN_RANK) || code.cols() > MAX_COLUMNS {
        return None;
    }
    let parities: Vec<usize> =
        job.positions?.iter().map(|(row, col)| row % 2 * 2 + col % 2).collect();
    let mut search = Sublattices::measure(code, &parities)?;
    if is_worth(MIN_REFLECTED_RANK) {
        search.reflections = (job.reflections)();
    }
    if policy.is_trial() {
        // Make a trial exercise the widening of lists, and never give up.
        search.limits = Limits { capacity: Some(1), budget: u128::MAX };
    }
    Some(Box::new(Sublattices { policy: policy.clone(), ..search }))
}

pub(crate) struct Sublattices {
    /// The number of bits in a codeword, which is the rank of the code.
    width: u32,
    lattices: Vec<Lattice>,
    /// For each lattice, its join with each earlier one.
    joins: Vec<Vec<Join>>,
    /// See [`Job::reflections`].
    pub(crate) reflections: Vec<Vec<usize>>,
    pub(crate) limits: Limits,
    policy: Policy,
}

impl Sublattices {
    /// `hint` gives the sublattice of each column. `None` unless there are at least three, each
    /// with a short key, and any two nearly determine the codeword.
    pub(crate) fn measure(code: &Matrix, hint: &[usize]) -> Option<Self> {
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
        // Past this many pairs, a full transform would have been quicker.
        let budget = 1 << width.saturating_sub(MEMBERS_PER_PAIR_LOG2);
        Some(Self {
            width,
            lattices,
            joins,
            reflections: Vec::new(),
            limits: Limits { capacity: None, budget },
            policy: Policy::default(),
        })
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
        let weigher =
            |(lattice, columns): (&Lattice, &Vec<Column>)| Weigher::new(lattice.rank(), columns);
        let best = Best::new(coset.cost());
        let member = |codeword: u128| coset.plus_rows(cpu, &code.matrix, codeword);
        let weighers = self.lattices.iter().zip(&columns).map(weigher).collect();
        let split = CosetLattices { cpu, plan: self, columns, weighers };
        let lower = lists::search(&split, self.limits, &best, watch, &|lower| {
            best.poll(watch, lower, member)
        });
        *coset = member(best.index());
        Bounds { lower, best: best.cost() }
    }
}

/// The lattices of one coset.
struct CosetLattices<'a> {
    cpu: Cpu,
    plan: &'a Sublattices,
    columns: Vec<Vec<Column>>,
    weighers: Vec<Weigher>,
}

impl CosetLattices<'_> {
    fn join(&self, [a, b]: [usize; 2]) -> &Join {
        &self.plan.joins[a.max(b)][a.min(b)]
    }
}

impl SplitCoset for CosetLattices<'_> {
    fn key_bits(&self) -> Vec<u32> {
        self.plan.lattices.iter().map(Lattice::rank).collect()
    }

    fn scan(&self, part: usize, sink: &dyn Sink, stage: &Stage) -> bool {
        let rank = self.plan.lattices[part].rank();
        let columns = &self.columns[part];
        let Sublattices { reflections, policy, .. } = self.plan;
        let block_bits = match policy.is_trial() {
            true => Some(rank / 3),
            false => Some(MAX_BLOCK_BITS).filter(|bits| rank >= bits + MIN_ORBIT_BITS),
        };
        let Some(orbits) =
            &block_bits.and_then(|bits| Orbits::new(rank, bits, columns, reflections))
        else {
            return transform::scan(self.cpu, columns.clone(), rank, sink, stage);
        };
        policy.record_run("symmetry");
        let columns = columns.iter().map(|column| orbits.renumbered(column)).collect();
        transform::scan(self.cpu, columns, rank, &Reflector { orbits, sink }, stage)
    }

    fn codewords(&self, parts: [usize; 2]) -> f64 {
        self.join(parts).codewords()
    }

    fn pair(&self, step: &JoinStep, best: &Best, stage: &Stage) -> bool {
        let unpaired = |part: usize| Unpaired {
            key: &self.plan.lattices[part].key,
            weigher: &self.weighers[part],
            frontier: step.frontiers[part],
        };
        let rest =
            (0..self.weighers.len()).filter(|&part| part != step.new_part && part != step.old_part);
        let pairing = Pairing {
            cpu: self.cpu,
            join: self.join([step.new_part, step.old_part]),
            later: step.new_part > step.old_part,
            cost: step.frontiers[step.new_part],
            rest: rest.map(unpaired).collect(),
            best,
        };
        pairing.run(step.new_keys, step.old_list, step.old_levels, stage)
    }
}
