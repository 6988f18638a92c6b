//! Schedules an information-set search within a budget: first random guesses, then a proof.
//!
//! A proof is planned in full before it runs, as a list of [`Round`]s that each try one level of
//! one set. So its time is known, and it can go past the budget when the end is near.

use super::levels::Levels;
use super::set::{InformationSet, LevelPlan};
use super::shared::SharedState;
use crate::general::algebra::Howell;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::task_log::{SavedResults, Sharding, Stage, TaskLog, WorkEstimate};
use crate::model::random::Random;
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Skip a code whose entries times its modulus exceed this. Its moves could take as many bytes.
const MAX_ENTRIES: usize = 1 << 26;
/// The most information sets in a proof.
const MAX_SETS: usize = 256;
/// The most attempts to find sets that overlap less.
const MAX_TRIES: usize = 12;
/// A guess tries levels until one would take this many times as long as making its set.
const GUESS_SHARE: f64 = 8.0;
/// Before a long proof, this share of its time goes on more guesses. A shard that neither starts
/// with the cheapest member nor comes across it has to prove a higher bound, which takes longer.
const LAST_GUESS_SHARE: f64 = 1.0 / 64.0;
/// Work that takes longer than this pays for waking the other threads.
const PARALLEL_NS: f64 = 500_000.0;
/// A parallel round is cut into tasks of about this long, but their number stays within these
/// limits.
const TASK_NS: f64 = 2e7;
const MIN_TASKS: f64 = 64.0;
const MAX_TASKS: f64 = 65_536.0;
/// Every shard runs a proof's short rounds. A round is divided once it is at least this fraction of
/// the work that each shard has left.
const REPLICATED_SHARE: f64 = 1.0 / 32.0;

/// How long to search, in estimated nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Half of this goes on guessing, and half on raising the lower bound.
    pub(crate) ns: f64,
    /// A proof that takes no longer than this is finished, even past `ns`.
    pub(crate) proof_ns: f64,
    /// The most memory for the tables of one set.
    pub(crate) table_bytes: usize,
}

impl Effort {
    pub(crate) fn new(log2: f64, proof_log2: f64) -> Self {
        Self { ns: log2.exp2(), proof_ns: proof_log2.exp2(), table_bytes: 1 << 22 }
    }
}

/// Moves a coset with known `bounds` to the cheapest member found, and returns the new bounds. It
/// accepts any modulus, costs and weights.
pub(crate) fn search(
    cpu: Cpu,
    code: &Howell,
    coset: &mut Coset,
    bounds: Bounds,
    effort: Effort,
    watch: &Watch<Coset>,
) -> Bounds {
    let matrix = &code.matrix;
    let entries =
        matrix.rows().saturating_mul(matrix.cols()).saturating_mul(coset.ring.modulus().into());
    let build_ns = InformationSet::build_ns(code);
    if entries > MAX_ENTRIES || 2.0 * build_ns > effort.ns {
        return bounds;
    }
    let mut shared = SharedState::new(coset, bounds, watch);
    let search = SetSearch { cpu, code, coset, effort, build_ns, log: TaskLog::new(watch) };
    // Seeding by the effort makes each longer search try different sets.
    let mut random = Random::new(effort.ns.to_bits());
    if search.guess(&shared, random.word(), effort.ns / 2.0) {
        search.prove(&mut shared, &mut random);
    }
    *coset = shared.member();
    shared.bounds()
}

struct SetSearch<'a> {
    cpu: Cpu,
    code: &'a Howell,
    coset: &'a Coset,
    effort: Effort,
    build_ns: f64,
    log: TaskLog<'a>,
}

/// An information set in a proof, with what it contributes to the lower bound.
struct ProofSet {
    set: InformationSet,
    /// The least weight of a fresh column.
    weight: u64,
    /// The most levels that the columns shared with earlier sets can account for.
    overlap: usize,
}

/// One level of one set, and the lower bound once it has been tried.
struct Round {
    set_index: usize,
    level: usize,
    work: LevelPlan,
    lower: u64,
}

/// The number of the first task of a guess or a round, which breaks ties. Guesses come before
/// rounds, and the low 64 bits are left to count the tasks.
fn first_task(is_round: bool, index: usize, level: usize) -> u128 {
    u128::from(is_round) << 127 | (index as u128 + 1) << 72 | (level as u128) << 64
}

/// How long the rounds take to raise the lower bound to `best`.
fn proof_ns(rounds: &[Round], best: u64) -> f64 {
    let last = rounds.iter().position(|round| round.lower >= best);
    last.map_or(f64::INFINITY, |last| rounds[..=last].iter().map(|round| round.work.ns).sum())
}

impl SetSearch<'_> {
    fn shuffled_columns(&self, random: &mut Random) -> Vec<usize> {
        let mut columns: Vec<usize> = (0..self.code.matrix.cols()).collect();
        random.choose(&mut columns, usize::MAX);
        columns
    }

    /// Tries the lowest levels of random sets, for about `ns`. Returns false if it was stopped.
    fn guess(&self, shared: &SharedState, seed: u64, ns: f64) -> bool {
        let level_ns = (GUESS_SHARE * self.build_ns).min(self.effort.ns / 4.0);
        let guesses = (ns / (self.build_ns + level_ns)).max(1.0) as usize;
        let is_parallel = ns > PARALLEL_NS;
        let work = |guesses: &mut dyn Iterator<Item = usize>| {
            for guess in guesses {
                if shared.limit(first_task(false, guess, 0)).is_none() {
                    return;
                }
                let order =
                    self.shuffled_columns(&mut Random::new(seed.wrapping_add(guess as u64)));
                let Some(set) = InformationSet::new(self.cpu, self.code, self.coset, &order) else {
                    continue;
                };
                let work = |level| Some((level, set.work(level, self.effort.table_bytes)?));
                let affordable = (0..).map_while(work).take_while(|(_, work)| work.ns <= level_ns);
                let Some((highest, work)) = affordable.last() else { continue };
                let levels = Levels::new(self.cpu, &set, self.coset, highest, work.depth);
                let stopped = || set.unpivoted.size() > 1 && shared.poll();
                for level in 0..=highest {
                    let first = first_task(false, guess, level);
                    levels.search(level, first, 1.0, shared, &Stage::unlogged(&stopped));
                }
            }
        };
        let run = |stage: &Stage| {
            stage.share(0..guesses, is_parallel, &work) && !shared.was_interrupted()
        };
        self.log.stage(Sharding::Replicated, None, shared, &|| shared.poll(), run)
            && !shared.is_stopped()
    }

    /// Raises the lower bound for as long as the effort allows.
    fn prove(&self, shared: &mut SharedState, random: &mut Random) {
        // Planning that was stopped early gives different rounds, which must not reach the ledger.
        let Some((proof_sets, rounds)) = self.plan(shared, random).filter(|_| !shared.is_stopped())
        else {
            return;
        };
        let whole = proof_ns(&rounds, shared.bounds().best);
        if (self.effort.ns..=self.effort.proof_ns).contains(&whole)
            && !self.guess(shared, random.word(), LAST_GUESS_SHARE * whole)
        {
            return;
        }
        let mut spent = 0.0;
        for (index, round) in rounds.iter().enumerate() {
            let bounds = shared.bounds();
            let (ns, left) = (round.work.ns, proof_ns(&rounds[index..], bounds.best));
            let will_finish = left <= self.effort.proof_ns;
            let estimate =
                will_finish.then_some(WorkEstimate { before: spent, own: ns, after: left - ns });
            spent += ns;
            if bounds.proved() || !(will_finish || spent <= self.effort.ns / 2.0) || shared.poll() {
                return;
            }
            let is_sharded =
                will_finish && ns * f64::from(self.log.shard().count()) >= REPLICATED_SHARE * left;
            let set = &proof_sets[round.set_index].set;
            let cuts =
                if ns > PARALLEL_NS { (ns / TASK_NS).clamp(MIN_TASKS, MAX_TASKS) } else { 1.0 };
            let stopped = || (ns > PARALLEL_NS || set.unpivoted.size() > 1) && shared.poll();
            let run = |stage: &Stage| {
                let levels = Levels::new(self.cpu, set, self.coset, round.level, round.work.depth);
                levels.search(round.level, first_task(true, index, 0), cuts, shared, stage)
            };
            let sharding = if is_sharded { Sharding::ByTask } else { Sharding::Replicated };
            if !self.log.stage(sharding, estimate, shared, &stopped, run) {
                return;
            }
            shared.lower = shared.lower.max(round.lower);
        }
    }

    /// Tries a few choices of sets, and returns the one with the quickest proof, and its rounds.
    fn plan(
        &self,
        shared: &SharedState,
        random: &mut Random,
    ) -> Option<(Vec<ProofSet>, Vec<Round>)> {
        let cost = shared.bounds().best;
        // The number of sets that there is time to build.
        let mut left = (self.effort.ns / 4.0 / self.build_ns).max(2.0) as usize;
        let mut quickest: Option<(f64, Vec<ProofSet>, Vec<Round>)> = None;
        for _ in 0..MAX_TRIES {
            let proof_sets = self.proof_sets(left.min(MAX_SETS).min(cost as usize), shared, random);
            let rounds = self.rounds(&proof_sets, cost);
            let ns = proof_ns(&rounds, cost);
            let sets = proof_sets.len().max(1);
            if quickest.as_ref().is_none_or(|(least, ..)| ns < *least) {
                quickest = Some((ns, proof_sets, rounds));
            }
            left = left.saturating_sub(sets);
            if left < sets || ns < (MAX_TRIES * sets) as f64 * self.build_ns {
                break;
            }
        }
        quickest.map(|(_, proof_sets, rounds)| (proof_sets, rounds))
    }

    /// Up to `most` sets, each with as many fresh columns as it can get, the heaviest first.
    fn proof_sets(&self, most: usize, shared: &SharedState, random: &mut Random) -> Vec<ProofSet> {
        let weights = &self.coset.weights;
        // A column that costs nothing adds nothing to a bound.
        let mut is_fresh: Vec<bool> = weights.iter().map(|&weight| weight > 0).collect();
        let mut order = self.shuffled_columns(random);
        let mut proof_sets = Vec::new();
        while proof_sets.len() < most && is_fresh.contains(&true) && !shared.is_stopped() {
            order.sort_by_key(|&col| std::cmp::Reverse((is_fresh[col], weights[col])));
            let Some(set) = InformationSet::new(self.cpu, self.code, self.coset, &order) else {
                break;
            };
            let fresh: Vec<usize> =
                set.pivots.iter().copied().filter(|&col| is_fresh[col]).collect();
            let Some(weight) = fresh.iter().map(|&col| weights[col]).min() else { break };
            fresh.iter().for_each(|&col| is_fresh[col] = false);
            let overlap = (set.pivots.len() - fresh.len()) * self.coset.costs.highest() as usize;
            proof_sets.push(ProofSet { set, weight, overlap });
        }
        proof_sets
    }

    /// Plans rounds that raise the lower bound to `cost`, or as far as they can. It greedily takes
    /// the set that adds the most to the bound per unit of time.
    fn rounds(&self, proof_sets: &[ProofSet], cost: u64) -> Vec<Round> {
        // The levels from `first` on that it takes for a set to add its weight to the bound.
        let next_gain = |ProofSet { set, overlap, .. }: &ProofSet, first: usize| {
            let levels = first..=first.max(*overlap).min(set.top);
            levels
                .map(|level| Some((level, set.work(level, self.effort.table_bytes)?)))
                .collect::<Option<Vec<_>>>()
        };
        let mut gains: Vec<_> = proof_sets.iter().map(|set| next_gain(set, 0)).collect();
        let mut rounds = Vec::new();
        let mut lower = 0;
        while lower < cost {
            let price = |(set_index, gain): (usize, &Option<Vec<(usize, LevelPlan)>>)| {
                let ns: f64 = gain.as_ref()?.iter().map(|(_, work)| work.ns).sum();
                Some((set_index, ns / proof_sets[set_index].weight as f64))
            };
            let cheapest =
                gains.iter().enumerate().filter_map(price).min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((set_index, _)) = cheapest else { break };
            let ProofSet { set, weight, overlap } = &proof_sets[set_index];
            let mut next = 0;
            for (level, work) in gains[set_index].take().into_iter().flatten() {
                if level == set.top {
                    // Every member has been seen.
                    lower = u64::MAX;
                } else if level >= *overlap {
                    lower += weight;
                }
                rounds.push(Round { set_index, level, work, lower });
                next = level + 1;
            }
            gains[set_index] = next_gain(&proof_sets[set_index], next);
        }
        rounds
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::general::algebra::{Matrix, Ring};
    use crate::general::problem::Costs;
    use crate::model::Clock;

    /// A search usually finds the cheapest member early, so its answer alone would not reveal a
    /// wrong bound.
    #[test]
    fn after_each_round_no_unseen_member_is_below_the_bound() {
        let (cpu, random, watch) = (Cpu::best(), &mut Random::new(1), Clock::endless().silent());
        let mut met = 0;
        for (modulus, rows, cols) in
            [(2, 8, 20), (3, 6, 9), (3, 6, 14), (5, 4, 5), (5, 4, 9), (7, 4, 6)].repeat(10)
        {
            let ring = Ring::new(modulus);
            let entries: Vec<u8> =
                (0..(rows + 1) * cols).map(|_| random.below(modulus.into()) as u8).collect();
            let code = &Howell::new(
                cpu,
                Matrix::from_fn(&ring, rows, cols, |row, col| entries[row * cols + col]),
            );
            let member = ring.pack(entries[rows * cols..].iter().copied());
            let heaviest = 1 + random.below(3);
            let weights = (0..cols).map(|_| 1 + random.below(heaviest) as u64).collect();
            let coset = &Coset { costs: Costs::linear(modulus), ring, member, weights };

            let search = SetSearch {
                cpu,
                code,
                coset,
                effort: Effort::new(30.0, 30.0),
                build_ns: 0.0,
                log: TaskLog::new(&watch),
            };
            let shared = SharedState::new(coset, Bounds::at_most(coset.cost()), &watch);
            let proof_sets = search.proof_sets(MAX_SETS, &shared, random);
            let member = |number: u64| {
                let mut member = coset.clone();
                code.add_member(cpu, &mut member.member, number);
                member
            };
            let mut unseen: Vec<Coset> = (0..code.size()).map(member).collect();
            for Round { set_index, level, lower, .. } in search.rounds(&proof_sets, u64::MAX) {
                let pivots = &proof_sets[set_index].set.pivots;
                unseen.retain(|member| {
                    pivots.iter().map(|&col| usize::from(member.get(col))).sum::<usize>() != level
                });
                let least = unseen.iter().map(Coset::cost).min().unwrap_or(u64::MAX);
                assert!(lower <= least, "mod {modulus}, {rows}x{cols}: {lower} is above {least}");
                met += usize::from(lower == least && least < u64::MAX);
            }
            assert!(unseen.is_empty());
        }
        assert!(met > 30, "the bound was tight only {met} times");
    }
}
