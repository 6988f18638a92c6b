//! Joins the keys of two sublattices: finds the codewords that have both, and computes their costs.
//!
//! The two keys may overlap in a few bits, so it is a sort-merge join on those. They may also leave
//! a few bits of the codeword undetermined, and every value of those is tried.

use std::ops::BitXor;

use fearless_simd::prelude::*;

use super::lattice::Lattice;
use super::linear::{LinearMap, gather};
use super::weigher::Weigher;
use crate::general::algebra::{Basis, Block};
use crate::general::minimise::best::Best;
use crate::general::minimise::lists::List;
use crate::general::minimise::task_log::Stage;
use crate::simd::{Cpu, dispatch};

/// The most bits of a codeword that two keys may leave open.
const MAX_UNFIXED: usize = 10;
/// The new keys in a task. Their patterns stay in the first-level cache.
const NEW_KEYS: usize = 96;
/// The old keys in a task, times the codewords that each pair leaves open.
const OLD_KEYS: usize = 8192;
/// Making a new key's pattern takes about as long as weighing this many pairs.
const PAIRS_PER_NEW_KEY: usize = 16;
/// Pairs that pay for waking the other threads: about a tenth of a millisecond.
const PARALLEL_PAIRS: f64 = 65_536.0;

/// What one key contributes to a codeword.
#[derive(Clone, Copy, Default)]
struct Half {
    codeword: u128,
    /// The bits that both keys see. Two keys belong to a codeword only if these agree.
    shared: u64,
}

impl BitXor for Half {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self { codeword: self.codeword ^ other.codeword, shared: self.shared ^ other.shared }
    }
}

/// How the keys of two lattices combine. The codewords with both keys are the sum of the two keys'
/// halves and any one of the `unfixed` codewords, which have key 0 in both lattices.
pub(super) struct Join {
    halves: [LinearMap<Half>; 2],
    unfixed: Vec<u128>,
    shared_bits: u32,
}

impl Join {
    pub(super) fn new(first: &Lattice, second: &Lattice, width: u32) -> Option<Self> {
        // Take any codewords `a` and `b` with the two keys. One with both keys is `a + m = b + n`,
        // where `m` has key 0 in the first lattice and `n` has key 0 in the second. The tags of the
        // basis track `m`.
        let mut unseen = <Basis>::new();
        for vector in first.basis.orthogonal(width) {
            unseen.insert(vector, vector);
        }
        let both = second
            .basis
            .orthogonal(width)
            .into_iter()
            .filter_map(|vector| unseen.insert(vector, 0));
        let both: Vec<u128> = both.collect();
        if both.len() > MAX_UNFIXED {
            return None;
        }
        let shared: Vec<u32> = unseen.free_bits(width).collect();
        let halves = [(first, u128::MAX), (second, 0)].map(|(lattice, keep)| {
            let half = |pivot: u32| {
                let (left, codeword) = unseen.reduce(1 << pivot, 1 << pivot & keep);
                Half { codeword, shared: gather(left, shared.iter().copied()) }
            };
            LinearMap::new(&lattice.basis.pivots().map(half).collect::<Vec<_>>())
        });
        let unfixed = both.iter().fold(vec![0], |sums, generator| {
            sums.iter().flat_map(|&sum| [sum, sum ^ generator]).collect()
        });
        Some(Self { halves, unfixed, shared_bits: shared.len() as u32 })
    }

    pub(super) fn unfixed_log2(&self) -> u32 {
        self.unfixed.len().ilog2()
    }

    /// How many codewords two keys make, on average.
    pub(super) fn codewords(&self) -> f64 {
        self.unfixed.len() as f64 / (1_u128 << self.shared_bits) as f64
    }
}

/// A lattice whose key follows from the two that are paired.
#[derive(Clone, Copy)]
pub(super) struct Unpaired<'a> {
    pub(super) key: &'a LinearMap<u64>,
    pub(super) weigher: &'a Weigher,
    pub(super) frontier: u64,
}

/// Pairs one new level of a lattice with the joined keys of one other lattice.
pub(super) struct Pairing<'a> {
    pub(super) cpu: Cpu,
    pub(super) join: &'a Join,
    /// Whether the new keys are the join's second lattice.
    pub(super) later: bool,
    /// The cost of the new keys.
    pub(super) cost: u64,
    /// The remaining lattices: at least one.
    pub(super) rest: Vec<Unpaired<'a>>,
    pub(super) best: &'a Best,
}

impl Pairing<'_> {
    /// Pairs `keys` with the first `levels` of `list`. Returns false if it was stopped first.
    pub(super) fn run(&self, keys: &[u64], list: &List, levels: usize, stage: &Stage) -> bool {
        let [old_half, new_half] =
            [!self.later, self.later].map(|side| &self.join.halves[usize::from(side)]);
        let mut old: Vec<(Half, u64)> = Vec::with_capacity(list.before(levels));
        for level in 0..levels {
            old.extend(
                list.keys(level).iter().map(|&key| (old_half.apply(key.into()), list.cost(level))),
            );
        }
        old.sort_by_key(|(half, _)| half.shared);
        let mut new: Vec<Half> = keys.iter().map(|&key| new_half.apply(key.into())).collect();
        new.sort_by_key(|half| half.shared);

        let groups = new.chunk_by(|a, b| a.shared == b.shared).flat_map(|new| {
            let from = old.partition_point(|(half, _)| half.shared < new[0].shared);
            let to = old.partition_point(|(half, _)| half.shared <= new[0].shared);
            let old = old[from..to].chunks(OLD_KEYS / self.join.unfixed.len());
            old.flat_map(|old| new.chunks(NEW_KEYS).map(move |new| (old, new)))
        });
        let is_parallel =
            (old.len() + PAIRS_PER_NEW_KEY) as f64 * new.len() as f64 * self.join.codewords()
                > PARALLEL_PAIRS;
        stage.share(groups, is_parallel, &|tasks| {
            let mut scratch = Default::default();
            dispatch!(self.cpu, simd => for (old, new) in tasks {
                self.weigh(simd, old, new, &mut scratch);
            });
        })
    }

    /// Computes the cost of a third lattice for every pair, and that of any others only for the few
    /// pairs that could still win.
    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        simd: S,
        old: &[(Half, u64)],
        new: &[Half],
        scratch: &mut [Vec<Block>; 3],
    ) {
        let [patterns, pattern, spare] = scratch;
        let Unpaired { key, weigher, .. } = self.rest[0];
        let others = &self.rest[1..];
        debug_assert!(new.iter().all(|half| half.shared == old[0].0.shared));
        patterns.clear();
        patterns.resize(new.len() * weigher.blocks(), Block::default());
        for (half, pattern) in new.iter().zip(patterns.chunks_exact_mut(weigher.blocks())) {
            weigher.add_pattern(simd, key.apply(half.codeword), pattern);
        }

        let frontiers: u64 = others.iter().map(|other| other.frontier).sum();
        let mut best_cost = self.best.cost();
        for (half, cost) in old {
            for unfixed in &self.join.unfixed {
                let codeword = half.codeword ^ unfixed;
                let known = cost + self.cost;
                pattern.clone_from(&weigher.pressed);
                weigher.add_pattern(simd, key.apply(codeword), pattern);
                for (half, other) in new.iter().zip(patterns.chunks_exact(weigher.blocks())) {
                    let mut total = known + weigher.distance(simd, pattern, other);
                    if total + frontiers > best_cost {
                        continue;
                    }
                    let codeword = codeword ^ half.codeword;
                    for Unpaired { key, weigher, .. } in others {
                        total += weigher.cost(simd, key.apply(codeword), spare);
                    }
                    if total <= best_cost {
                        self.best.offer(total, codeword);
                        best_cost = total;
                    }
                }
            }
        }
    }
}
