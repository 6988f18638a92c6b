//! One independent part of a kernel, and the choice of method for it.

use super::sublattice::Sublattices;
use super::syndrome::Trellis;
use super::{local, transform, walk};
use crate::algebra::{Block, Howell, Matrix, Ring};
use crate::model::Watch;
use crate::simd::{Cpu, dispatch};

/// Costs are rough nanoseconds, as powers of two. They depend only on the kernel, never on the
/// machine, so that the same presses come out everywhere.
///
/// Above this, local search runs first, in case the time runs out.
const SLOW: f64 = 29.0;
/// Above this, days of work, an exact method is not started.
const HOPELESS: f64 = 48.0;
/// Rounds of local search with no gain before it gives up, as a warm-up and as the last resort.
const WARM_UP: u32 = 100;
const LAST_RESORT: u32 = 100_000;

/// A member of a coset, and what each of its columns costs for each unit of its value.
#[derive(Clone)]
pub(super) struct Coset {
    pub(super) ring: Ring,
    pub(super) member: Vec<Block>,
    /// All 1 unless the ring is binary.
    pub(super) weights: Vec<u64>,
}

impl Coset {
    pub(super) fn get(&self, col: usize) -> u8 {
        self.ring.get(&self.member, col)
    }

    pub(super) fn cost(&self) -> u64 {
        self.ring
            .support(&self.member)
            .map(|(col, value)| self.weights[col] * u64::from(value))
            .sum()
    }

    pub(super) fn add(&mut self, cpu: Cpu, row: &[Block], times: u8) {
        dispatch!(cpu, simd => self.ring.add_scaled(simd, &mut self.member, row, times));
    }

    /// Adds the rows of a binary code that the bits of `choice` name.
    pub(super) fn add_rows(&mut self, cpu: Cpu, code: &Matrix, choice: u128) {
        for row in (0..code.rows()).filter(|row| choice >> row & 1 == 1) {
            self.add(cpu, code.row(row), 1);
        }
    }
}

pub(super) enum Method {
    /// Every member, by the Walsh–Hadamard transform of these columns.
    Transform(Vec<u128>),
    /// Every member, by a walk.
    Walk,
    Syndromes(Trellis),
    Sublattices(Box<Sublattices>),
    /// No proof is within reach.
    Local,
}

pub(super) struct Part {
    cpu: Cpu,
    /// The class of each column.
    pub(super) columns: Vec<usize>,
    pub(super) code: Howell,
    pub(super) method: Method,
    pub(super) cost_log2: f64,
}

impl Part {
    pub(super) fn new(cpu: Cpu, columns: Vec<usize>, code: Howell, hint: Option<&[usize]>) -> Self {
        let (mut method, mut cost_log2) = Self::exhaustive(&code);
        if let Some(trellis) = Trellis::new(cpu, &code, cost_log2) {
            (cost_log2, method) = (trellis.cost_log2(), Method::Syndromes(trellis));
        }
        if let Some(search) = hint.and_then(|hint| Sublattices::new(&code.matrix, hint, cost_log2))
        {
            (cost_log2, method) = (search.cost_log2(), Method::Sublattices(Box::new(search)));
        }
        Self { cpu, columns, code, method, cost_log2 }
    }

    fn exhaustive(code: &Howell) -> (Method, f64) {
        let binary = code.matrix.ring().modulus() == 2;
        let words = code.matrix.cols().div_ceil(code.matrix.ring().per_word());
        let cost = code.size_log2() + if binary { -3.0 } else { (words as f64).log2() - 1.0 };
        match binary {
            _ if cost > HOPELESS => (Method::Local, HOPELESS),
            true => (Method::Transform(code.matrix.bit_columns()), cost),
            false => (Method::Walk, cost),
        }
    }

    pub(super) fn is_slow(&self) -> bool {
        self.cost_log2 > SLOW
    }

    pub(super) fn warm_up(&self, coset: &mut Coset, watch: &Watch) {
        local::improve(self.cpu, &self.code, coset, WARM_UP, watch);
    }

    /// Moves to the least member found, and returns a lower bound on its cost.
    pub(super) fn minimise(&self, coset: &mut Coset, watch: &Watch) -> u64 {
        if coset.cost() == 0 {
            return 0;
        }
        let mut lower = self.run(&self.method, coset, watch);
        if lower < coset.cost() && matches!(self.method, Method::Sublattices(_)) && !watch.stopped()
        {
            lower = lower.max(self.run(&Self::exhaustive(&self.code).0, coset, watch));
        }
        lower
    }

    pub(super) fn run(&self, method: &Method, coset: &mut Coset, watch: &Watch) -> u64 {
        let (cpu, code) = (self.cpu, &self.code);
        let complete = match method {
            Method::Transform(columns) => {
                transform::minimise(cpu, &code.matrix, columns, coset, watch)
            }
            Method::Walk => walk::minimise(cpu, code, coset, watch),
            Method::Syndromes(trellis) => trellis.minimise(coset, watch).is_some(),
            Method::Sublattices(search) => return search.minimise(cpu, &code.matrix, coset, watch),
            Method::Local => {
                local::improve(cpu, code, coset, LAST_RESORT, watch);
                false
            }
        };
        if complete { coset.cost() } else { 0 }
    }
}
