//! Computes the cost of every member of a binary coset, by the fast Walsh–Hadamard transform.
//!
//! Give each column the sign + if it is unpressed and - if it is pressed. Adding the codeword with
//! coefficients `t` flips each column `c` for which `c·t` is odd. So the *score* `Σ ±weight ·
//! (-1)^(c·t)` is the total weight minus twice the cost. That sum is the transform, at `t`, of a
//! table indexed by column, and takes a few additions for each `t` however many columns there are.
//!
//! The bits of `t` are split in three. A *block* is transformed at a time, a *slot* is one SIMD
//! vector of the block, and a *lane* is one element of that vector:
//!
//! ```text
//! t = │ block: a task │ slot: a vector of the block │ lane │
//! ```
//!
//! The lane bits are transformed in advance, by adding each column to its slot as a vector of
//! signs, and the block bits only change those signs. So every butterfly is between whole vectors,
//! and nothing is ever shuffled.

use fearless_simd::prelude::*;

use super::best::Best;
use super::coset::Coset;
use super::method::{Job, Method};
use super::sink::Sink;
use super::task_log::{Stage, TaskLog};
use crate::general::algebra::{Howell, Matrix};
use crate::model::{Bounds, Watch};
use crate::simd::{Cpu, dispatch};

/// A *leaf* is a run of slots that fits the first-level cache. These are its bits.
const LEAF_BITS: u32 = 9;
const LEAF: usize = 1 << LEAF_BITS;
/// The last slot bits, whose butterflies run in registers as the scores are compared.
const FINAL_BITS: u32 = 3;
/// The usual slot bits of a block, which then fits the second-level cache.
const SLOT_BITS: u32 = LEAF_BITS + FINAL_BITS;
/// The slot bits when there are so many columns that adding them all to a smaller block would cost
/// more than its transform.
const WIDE_SLOT_BITS: u32 = 15;
/// A member takes about an eighth of a nanosecond, in 16-bit lanes of the widest vectors.
pub(super) const MEMBER_LOG2: f64 = -3.0;
/// Up to this rank, a search is over too soon to be worth stopping.
const UNINTERRUPTED_RANK: u32 = 20;
/// From this rank on, a search pays for waking the other threads.
const PARALLEL_RANK: u32 = 22;
/// After this many hits, they go to the sink, which may then give a tighter limit.
const FLUSH_AT: usize = 256;
/// The most bits of a block on any backend: those of the slots, and 5 for 32 lanes.
pub(super) const MAX_BLOCK_BITS: u32 = WIDE_SLOT_BITS + 5;

/// One column of the code, as it stands in one coset.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) col: usize,
    /// The column's entry in each generator.
    pub(super) bits: u64,
    /// What a flip adds to the cost: negative if the column is pressed.
    pub(super) weight: i64,
}

impl Column {
    pub(super) fn new(bits: u64, coset: &Coset, col: usize) -> Self {
        let weight = coset.cost_of(col, 1) as i64;
        Self { col, bits, weight: if coset.get(col) == 1 { -weight } else { weight } }
    }
}

/// Several cosets of one code, each with its own weights. In a member's index, the coset's number
/// is above the bits of the codeword.
pub(super) struct Family<'a> {
    pub(super) cosets: u64,
    /// An upper bound on the sum of the absolute weights in any one coset.
    pub(super) heaviest: i64,
    /// Sets the weights for the coset with this number, and returns the cost that remains when
    /// every column has its cheaper value.
    pub(super) weigh: &'a (dyn Fn(u64, &mut [Column]) -> u64 + Sync),
}

/// Takes any binary code, with any weights.
pub(super) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let time_log2 = job.code.size_log2() + MEMBER_LOG2;
    if !job.is_binary() || time_log2 >= job.rival_log2 {
        return None;
    }
    Some(Box::new(Transform { columns: job.code.matrix.bit_columns(), time_log2 }))
}

struct Transform {
    columns: Vec<u128>,
    time_log2: f64,
}

impl Method for Transform {
    fn time_log2(&self) -> f64 {
        self.time_log2
    }

    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        minimise(cpu, &code.matrix, &self.columns, coset, watch)
    }
}

/// Moves a coset to its least member. `columns` are those of `code`.
pub(super) fn minimise(
    cpu: Cpu,
    code: &Matrix,
    columns: &[u128],
    coset: &mut Coset,
    watch: &Watch<Coset>,
) -> Bounds {
    let signed =
        columns.iter().enumerate().map(|(col, &bits)| Column::new(bits as u64, coset, col));
    let best = Best::new(coset.cost());
    let member = |index: u128| coset.plus_rows(cpu, code, index);
    let rank = code.rows() as u32;
    let stopped = || rank > UNINTERRUPTED_RANK && best.poll(watch, 0, member);
    let complete = TaskLog::new(watch)
        .single_stage(&best, &stopped, |stage| scan(cpu, signed.collect(), rank, &best, stage));
    *coset = member(best.index());
    Bounds::exact_if(complete, best.cost())
}

/// Passes to `sink` every member within its limit, of a coset of rank `rank`. Returns false if it
/// was stopped first.
pub(super) fn scan(
    cpu: Cpu,
    mut columns: Vec<Column>,
    rank: u32,
    sink: &dyn Sink,
    stage: &Stage,
) -> bool {
    columns.retain(|column| column.weight != 0);
    let family = Family { cosets: 1, heaviest: total_weight(&columns), weigh: &|_, _| 0 };
    scan_family(cpu, columns, rank, family, sink, stage)
}

/// [`scan`], for each of some cosets.
pub(super) fn scan_family(
    cpu: Cpu,
    columns: Vec<Column>,
    rank: u32,
    family: Family,
    sink: &dyn Sink,
    stage: &Stage,
) -> bool {
    debug_assert!(rank + family.cosets.ilog2() < 64);
    debug_assert!(columns.iter().all(|column| column.bits >> rank == 0));
    // No score or partial sum is larger than the total, which picks the narrowest lanes.
    let heaviest = family.heaviest;
    let scan = Scan { columns, rank, family, sink, stage };
    if heaviest <= i16::MAX.into() {
        scan.run::<i16>(cpu)
    } else if heaviest <= i32::MAX.into() {
        scan.run::<i32>(cpu)
    } else {
        scan.run::<i64>(cpu)
    }
}

fn total_weight(columns: &[Column]) -> i64 {
    columns.iter().map(|column| column.weight.abs()).sum()
}

/// The integer type of a score. A narrower type has more lanes.
trait Score: fearless_simd::SimdIntElement + Into<i64> {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;

    fn narrow(value: i64) -> Self;
}

macro_rules! score {
    ($($lane:ident: $vector:ident),+) => {$(
        impl Score for $lane {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn narrow(value: i64) -> Self {
                value as Self
            }
        }
    )+};
}
score!(i16: i16s, i32: i32s, i64: i64s);

struct Scan<'a> {
    columns: Vec<Column>,
    rank: u32,
    family: Family<'a>,
    sink: &'a dyn Sink,
    stage: &'a Stage<'a>,
}

/// The coset of the family that a thread is working on.
#[derive(Clone, Copy)]
struct CurrentCoset {
    /// The number of its first member.
    origin: u64,
    /// A member costs `cheapest + (total - score) / 2`.
    cheapest: u64,
    total: i64,
}

impl Scan<'_> {
    fn run<T: Score>(mut self, cpu: Cpu) -> bool {
        let lane_bits = dispatch!(cpu, simd => lane_bits::<_, T>(simd));
        // A block should outnumber the columns, which are all added to each block.
        let wanted = if self.columns.len() > 1 << SLOT_BITS { WIDE_SLOT_BITS } else { SLOT_BITS };
        let slot_bits = wanted.min(self.rank.saturating_sub(lane_bits)).max(FINAL_BITS);
        let block_bits = lane_bits + slot_bits;
        if slot_bits > LEAF_BITS {
            let leaf = |bits: u64| (bits & ((1 << block_bits) - 1)) >> (lane_bits + LEAF_BITS);
            self.columns.sort_unstable_by_key(|column| leaf(column.bits));
        }

        // A task is a block of the widest lanes, so that it is the same on every backend.
        let task_bits = self.rank.min(wanted + MAX_BLOCK_BITS - WIDE_SLOT_BITS);
        let tasks = 0..self.family.cosets << (self.rank - task_bits);
        let per_task = task_bits.saturating_sub(block_bits);
        let is_parallel = self.rank + self.family.cosets.ilog2() >= PARALLEL_RANK;
        self.stage.share(tasks, is_parallel, &|tasks| {
            let blocks = &mut tasks.flat_map(|task| task << per_task..(task + 1) << per_task);
            dispatch!(cpu, simd => self.work::<_, T>(simd, slot_bits, blocks));
        })
    }

    #[inline(always)]
    fn work<S: Simd, T: Score>(
        &self,
        simd: S,
        slot_bits: u32,
        blocks: &mut dyn Iterator<Item = u64>,
    ) {
        let lane_bits = lane_bits::<S, T>(simd);
        let zero = T::Vector::<S>::splat(simd, T::narrow(0));
        let signs = signs::<S, T>(simd);
        let mut slots = vec![zero; LEAF.max(1 << slot_bits)];
        let mut found = Vec::new();
        let slot_of =
            |column: &Column| (column.bits >> lane_bits) as usize & ((1 << slot_bits) - 1);
        let mut columns = self.columns.clone();
        let mut leaves = vec![0; slots.len() / LEAF];
        columns.iter().for_each(|column| leaves[slot_of(column) / LEAF] += 1);
        let inner_bits = LEAF_BITS.min(slot_bits - FINAL_BITS);
        let block_bits = self.rank.min(lane_bits + slot_bits);
        let mut last = None;

        for first in blocks.map(|block| block << block_bits) {
            let origin = first >> self.rank << self.rank;
            let coset =
                last.filter(|last: &CurrentCoset| last.origin == origin).unwrap_or_else(|| {
                    let cheapest = (self.family.weigh)(first >> self.rank, &mut columns);
                    CurrentCoset { origin, cheapest, total: total_weight(&columns) }
                });
            last = Some(coset);
            let Some(cutoff) = self.cutoff(coset, first) else { continue };

            let mut rest = &columns[..];
            for (leaf, &len) in slots.as_chunks_mut::<LEAF>().0.iter_mut().zip(&leaves) {
                let own = rest.split_off(..len).expect("the columns are sorted by leaf");
                leaf.fill(zero);
                add_columns::<S, T>(leaf, own, first, slot_bits, &signs);
                if inner_bits == LEAF_BITS {
                    // With constant strides there are no bounds checks.
                    pass::<S, _, 8>(leaf, 1);
                    pass::<S, _, 8>(leaf, 8);
                    pass::<S, _, 8>(leaf, 64);
                } else {
                    stages(&mut leaf[..LEAF.min(1 << slot_bits)], 0, inner_bits);
                }
            }
            let slots = &mut slots[..1 << slot_bits];
            stages(slots, inner_bits, slot_bits - FINAL_BITS);

            self.collect_hits::<S, T>(slots, coset, first, cutoff, &mut found);
            self.flush(&mut found);
        }
    }

    /// The lowest score that the sink wants from member `first` on, or `None` if it wants nothing
    /// more from this coset.
    fn cutoff(
        &self,
        CurrentCoset { cheapest, total, .. }: CurrentCoset,
        first: u64,
    ) -> Option<i64> {
        let limit = self.sink.limit(first)?.checked_sub(cheapest)?;
        Some(total - 2 * limit.min(total as u64) as i64)
    }

    fn flush(&self, found: &mut Vec<(u64, u64)>) {
        if !found.is_empty() {
            self.sink.accept(found);
            found.clear();
        }
    }

    /// Runs the last three stages of butterflies in registers, and collects the members whose score
    /// reaches `cutoff`.
    #[inline(always)]
    fn collect_hits<S: Simd, T: Score>(
        &self,
        slots: &[T::Vector<S>],
        coset: CurrentCoset,
        first: u64,
        mut cutoff: i64,
        found: &mut Vec<(u64, u64)>,
    ) {
        debug_assert!(slots.len().is_power_of_two() && slots.len() >= 1 << FINAL_BITS);
        let lanes = T::Vector::<S>::LEN;
        let gap = slots.len() >> FINAL_BITS;
        let wants_only_best = self.sink.wants_only_best();
        let mut rows = [&slots[..gap]; 8];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &slots[index * gap..][..gap];
        }
        for slot in 0..gap {
            let mut scores = [rows[0][slot]; 8];
            for (score, row) in scores.iter_mut().zip(rows) {
                *score = row[slot];
            }
            butterflies(&mut scores);
            let [a, b, c, d, e, f, g, h] = scores;
            let highest = a.max(b).max(c.max(d)).max(e.max(f).max(g.max(h)));
            if highest.simd_ge(T::narrow(cutoff)).all_false() {
                continue;
            }
            // Naming the copy here keeps the scores out of memory on the usual path.
            let scores = [a, b, c, d, e, f, g, h];
            for (index, scores) in scores.iter().enumerate() {
                let mut hits = scores.simd_ge(T::narrow(cutoff)).to_bitmask();
                while hits != 0 {
                    let lane = hits.trailing_zeros() as usize;
                    hits &= hits - 1;
                    let member = first + ((slot + index * gap) * lanes + lane) as u64;
                    let score: i64 = scores[lane].into();
                    // A small code does not fill one block.
                    if score >= cutoff && (member - coset.origin) >> self.rank == 0 {
                        found.push((coset.cheapest + (coset.total - score) as u64 / 2, member));
                        cutoff = if wants_only_best { score } else { cutoff };
                    }
                }
            }
            // The first block starts with a loose limit, so tighten it part way through.
            if found.len() >= FLUSH_AT {
                self.flush(found);
                let Some(tighter) = self.cutoff(coset, first) else { return };
                cutoff = tighter;
            }
        }
    }
}

#[inline(always)]
fn lane_bits<S: Simd, T: Score>(_: S) -> u32 {
    T::Vector::<S>::LEN.ilog2()
}

/// Adds a leaf's columns to it, with the signs that they have in the block that starts at member
/// `first`.
#[inline(always)]
fn add_columns<S: Simd, T: Score>(
    leaf: &mut [T::Vector<S>; LEAF],
    columns: &[Column],
    first: u64,
    slot_bits: u32,
    signs: &[[T::Vector<S>; 2]],
) {
    let lanes = T::Vector::<S>::LEN;
    for column in columns {
        let odd = (column.bits & first).count_ones() as usize % 2;
        let slot = (column.bits as usize / lanes) & ((1 << slot_bits) - 1);
        leaf[slot % LEAF] += signs[column.bits as usize % lanes][odd] * T::narrow(column.weight);
    }
}

/// For each value of a column's lane bits, its sign in every lane, and the opposite.
#[inline(always)]
fn signs<S: Simd, T: Score>(simd: S) -> Vec<[T::Vector<S>; 2]> {
    let lanes = T::Vector::<S>::LEN;
    let zero = T::narrow(0);
    let one = T::Vector::<S>::splat(simd, T::narrow(1));
    let ramp = T::Vector::<S>::from_fn(simd, |lane| T::narrow(lane as i64));
    let mut signs = Vec::with_capacity(lanes);
    for bits in 0..lanes {
        let even = ((ramp & T::narrow(bits as i64)).count_ones() & one).simd_eq(zero);
        let minus = !one + one;
        signs.push([even.select(one, minus), even.select(minus, one)]);
    }
    signs
}

/// Transforms the slot bits `from..to`, up to three in each pass over memory.
#[inline(always)]
fn stages<S: Simd, V: SimdInt<S>>(slots: &mut [V], mut from: u32, to: u32) {
    while from < to {
        match to - from {
            1 => pass::<S, V, 2>(slots, 1 << from),
            2 => pass::<S, V, 4>(slots, 1 << from),
            _ => pass::<S, V, 8>(slots, 1 << from),
        }
        from += 3;
    }
}

/// One radix-`N` pass of the transform, between slots that are `gap` apart.
#[inline(always)]
fn pass<S: Simd, V: SimdInt<S>, const N: usize>(slots: &mut [V], gap: usize) {
    for group in slots.chunks_exact_mut(N * gap) {
        for slot in 0..gap {
            let mut values = [group[slot]; N];
            for (index, value) in values.iter_mut().enumerate() {
                *value = group[slot + index * gap];
            }
            butterflies(&mut values);
            for (index, value) in values.into_iter().enumerate() {
                group[slot + index * gap] = value;
            }
        }
    }
}

/// The Walsh–Hadamard transform of `N` vectors, in place.
#[inline(always)]
fn butterflies<S: Simd, V: SimdInt<S>, const N: usize>(values: &mut [V; N]) {
    for stage in 0..N.ilog2() {
        for low in 0..N {
            let high = low | 1 << stage;
            if high != low {
                (values[low], values[high]) =
                    (values[low] + values[high], values[low] - values[high]);
            }
        }
    }
}
