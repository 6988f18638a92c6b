//! Runs a compiled [`Circuit`] on a batch, a block of boards at a time.
//!
//! For each aim, the [gates](super::gates) find one solution of each board, and the
//! [weights](super::weights) of all the solutions give the minimum. If the presses are wanted, the
//! best quiet pattern is then added to the first solution.

use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::gates::{Gates, Wire, sub_mod};
use super::quiet::QuietPatterns;
use super::transform::Transform;
use super::weights::{MoveCounter, Totals, board_at};
use crate::Count;
use crate::simd::lanes::{BLOCK, Lanes, load, store};
use crate::simd::records;
use crate::simd::{Cpu, dispatch};

/// One puzzle's solver, as a straight-line program over byte lanes.
pub(crate) struct Circuit {
    pub(super) cpu: Cpu,
    /// The number of wires.
    pub(super) wires: usize,
    /// Each board that meets the target.
    pub(super) aims: Vec<Vec<u8>>,
    pub(super) gates: Gates,
    /// Wires that are 0 exactly if the board is solvable.
    pub(super) checks: Vec<Wire>,
    /// For each slot, its presses in some solution.
    pub(super) presses: Vec<Wire>,
    pub(super) quiet: Arc<QuietPatterns>,
    pub(super) objective: Objective,
}

/// What is minimised.
pub(super) enum Objective {
    /// The number of moves, when no button has a weight.
    Moves(Box<MoveCounter>),
    /// The weighted cost. For each bit of the weights, a counter counts the moves of the buttons
    /// whose weight has that bit, and its total is shifted left by the bit.
    Costs(Vec<(u32, MoveCounter)>),
    /// Either of those, for all the quiet patterns at once.
    Transform(Transform),
}

/// Marks a lane that has no total, or no chosen pattern.
const NONE: u32 = u32::MAX;

/// A cost for each board of a block.
type Costs = [u64; BLOCK];

/// Buffers that each thread keeps between calls, because zeroing new ones would take as long as
/// solving a block.
#[derive(Default)]
struct Scratch {
    wires: Vec<Lanes<u8>>,
    buffers: Buffers,
    /// The presses of some solution, board after board.
    found: Vec<u8>,
}

/// The buffers that weighing needs.
#[derive(Default)]
struct Buffers {
    /// For each quiet pattern, in the order of [`Totals`].
    totals: Vec<Totals>,
    costs: Vec<Costs>,
    /// The input of a [`Transform`].
    table: Vec<Lanes<u16>>,
}

/// For each solvable board of a block, chooses the quiet pattern that gives its lexicographically
/// first cheapest solution.
struct Ties<'a> {
    quiet: &'a QuietPatterns,
    /// A byte for each board, which is 0 if it is solvable.
    unsolvable: &'a [u8],
    /// The presses of some solution of each board, `slots` bytes each. That is 0 if no presses are
    /// wanted.
    found: &'a [u8],
    slots: usize,
    choices: [u32; BLOCK],
}

impl Ties<'_> {
    /// Considers a pattern that gives a board its minimum.
    #[inline]
    fn offer(&mut self, board: usize, pattern: usize) {
        if self.unsolvable.get(board) == Some(&0) {
            self.choices[board] = match self.choices[board] {
                NONE => pattern,
                other => {
                    self.quiet.earlier(&self.found[board * self.slots..], other as usize, pattern)
                }
            } as u32;
        }
    }
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Circuit {
    /// About how many shuffles a board takes.
    pub(crate) fn work(&self) -> usize {
        let keys =
            |counter: &MoveCounter| counter.varying.iter().map(|chunk| chunk.keys.len()).sum();
        let counting: usize = match &self.objective {
            Objective::Moves(counter) => keys(counter),
            Objective::Costs(digits) => digits.iter().map(|(_, counter)| keys(counter)).sum(),
            Objective::Transform(transform) => transform.work(),
        };
        self.aims.len() * (self.gates.inputs.len() + counting)
    }

    /// How many times the moves of each solution are counted: once for each bit that the weights
    /// use.
    pub(crate) fn passes(&self) -> usize {
        match &self.objective {
            Objective::Moves(_) | Objective::Transform(_) => 1,
            Objective::Costs(digits) => digits.len(),
        }
    }

    /// Solves the boards in `blocks`, which has one [`Lanes`] for each place of each block.
    ///
    /// Unless `presses` is empty, it gets the presses of each solvable board, with a byte for each
    /// slot.
    pub(crate) fn batch(&self, blocks: &[Lanes<u8>], counts: &mut [Count], mut presses: &mut [u8]) {
        let slots = if presses.is_empty() { 0 } else { self.presses.len() };
        counts.fill(Count::UNSOLVABLE);
        SCRATCH.with_borrow_mut(|scratch| {
            let Scratch { wires, buffers, found } = scratch;
            wires.resize(wires.len().max(self.wires), Lanes::default());
            for (block, counts) in blocks.chunks(self.aims[0].len()).zip(counts.chunks_mut(BLOCK)) {
                let presses = presses.split_off_mut(..counts.len() * slots).expect("each has room");
                for aim in &self.aims {
                    let Some(unsolvable) = self.evaluate(aim, block, wires) else { continue };
                    if slots > 0 {
                        found.resize(found.len().max(presses.len()), 0);
                        let line = |slot: usize| &wires[self.presses[slot] as usize];
                        records::write_from(self.cpu, slots, line, &mut found[..presses.len()]);
                    }
                    let mut ties = Ties {
                        quiet: &self.quiet,
                        unsolvable: &unsolvable.0[..counts.len()],
                        found,
                        slots,
                        choices: [NONE; BLOCK],
                    };
                    let minima = self.minima(wires, buffers, &mut ties);
                    let minima: Costs = std::array::from_fn(|board| {
                        if unsolvable.0[board] == 0 { minima[board] } else { u64::MAX }
                    });
                    for (board, (count, minimum)) in counts.iter_mut().zip(minima).enumerate() {
                        // An unsolvable board has the minimum `u64::MAX`, so it is never better.
                        let is_better = minimum < count.minimum().unwrap_or(u64::MAX);
                        *count =
                            select_unpredictable(is_better, Count::from_wide_lane(minimum), *count);
                        if slots > 0 && is_better {
                            self.write(
                                &found[board * slots..],
                                ties.choices[board],
                                &mut presses[board * slots..][..slots],
                            );
                        }
                    }
                }
            }
        });
    }

    /// Runs the gates for one aim. Returns a byte for each board, which is 0 if it can reach the
    /// aim; or `None` if no board can.
    fn evaluate(
        &self,
        aim: &[u8],
        block: &[Lanes<u8>],
        wires: &mut [Lanes<u8>],
    ) -> Option<Lanes<u8>> {
        let modulus = self.gates.modulus;
        dispatch!(self.cpu, simd => {
            for ((wire, cell), &aim) in wires.iter_mut().zip(block).zip(aim) {
                let (aim, [low, high]) = (u8x64::splat(simd, aim), load(simd, cell));
                store([sub_mod(aim, low, modulus), sub_mod(aim, high, modulus)], wire);
            }
            self.gates.run(simd, wires);

            let mut unsolvable = [u8x64::splat(simd, 0); BLOCK / 64];
            for &check in &self.checks {
                let [low, high] = load(simd, &wires[check as usize]);
                unsolvable = [unsolvable[0] | low, unsolvable[1] | high];
            }
            let mut lanes = Lanes::default();
            store(unsolvable, &mut lanes);
            unsolvable[0].min(unsolvable[1]).simd_eq(0).any_true().then_some(lanes)
        })
    }

    /// Each board's minimum, in board order. If presses are wanted, `ties` is offered every pattern
    /// that reaches it.
    fn minima(&self, wires: &[Lanes<u8>], buffers: &mut Buffers, ties: &mut Ties) -> Costs {
        let Buffers { totals, costs, table } = buffers;
        let (patterns, wants_presses) = (self.quiet.patterns().len(), ties.slots > 0);
        let (minima, least) = match &self.objective {
            Objective::Moves(counter) => self.least_moves(counter, wires, first(totals, patterns)),
            Objective::Costs(digits) => {
                self.least_costs(digits, wires, first(totals, patterns), costs)
            }
            Objective::Transform(transform) => {
                return dispatch!(self.cpu, simd => {
                    transform.tabulate(simd, wires, table);
                    let boards = ties.unsolvable.len();
                    let offer = |board, pattern| ties.offer(board, pattern);
                    transform.minima(simd, table, boards, wants_presses, offer)
                });
            }
        };
        if wants_presses {
            self.choose(&totals[..patterns], &least, ties);
        }
        let mut ordered = [0; BLOCK];
        for index in 0..BLOCK {
            ordered[board_at(index)] = minima[index];
        }
        ordered
    }

    /// Fills `totals` for every quiet pattern. Returns each board's minimum, and the value that its
    /// best patterns have in `totals`.
    fn least_moves(
        &self,
        counter: &MoveCounter,
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
    ) -> (Costs, Totals) {
        dispatch!(self.cpu, simd => {
            let common = counter.count(simd, wires, totals);
            let mut least = Lanes([NONE; BLOCK]);
            for totals in totals {
                least.0.iter_mut().zip(&totals.0).for_each(|(least, &total)| *least = total.min(*least));
            }
            let mut minima = [0; BLOCK];
            for ((minimum, &common), &least) in minima.iter_mut().zip(&common.0).zip(&least.0) {
                *minimum = (common + least).into();
            }
            (minima, least)
        })
    }

    /// [`Self::least_moves`] for weighted costs. Those can overflow 32 bits, so `totals` gets only
    /// 0 for each best pattern and 1 for the others.
    fn least_costs(
        &self,
        digits: &[(u32, MoveCounter)],
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
        costs: &mut Vec<Costs>,
    ) -> (Costs, Totals) {
        costs.clear();
        costs.resize(totals.len(), [0; BLOCK]);
        dispatch!(self.cpu, simd => {
            for (shift, counter) in digits {
                let common = counter.count(simd, wires, totals);
                for (costs, totals) in costs.iter_mut().zip(&*totals) {
                    for ((cost, &common), &total) in costs.iter_mut().zip(&common.0).zip(&totals.0) {
                        *cost += u64::from(common + total) << shift;
                    }
                }
            }
            let mut minima = [u64::MAX; BLOCK];
            for costs in &*costs {
                minima.iter_mut().zip(costs).for_each(|(least, &cost)| *least = cost.min(*least));
            }
            for (totals, costs) in totals.iter_mut().zip(&*costs) {
                for ((total, cost), least) in totals.0.iter_mut().zip(costs).zip(&minima) {
                    *total = u32::from(cost != least);
                }
            }
            (minima, Totals::default())
        })
    }

    /// Offers `ties` each pattern whose total is a board's `least`.
    fn choose(&self, totals: &[Totals], least: &Totals, ties: &mut Ties) {
        let is_wanted = |index: usize| ties.unsolvable.get(board_at(index)) == Some(&0);
        let least: [u32; BLOCK] =
            std::array::from_fn(|index| if is_wanted(index) { least.0[index] } else { NONE });
        dispatch!(self.cpu, simd => for (pattern, totals) in totals.iter().enumerate() {
            let mut hits = 0_u128;
            for start in (0..BLOCK).step_by(16) {
                let totals = u32x16::from_slice(simd, &totals.0[start..][..16]);
                let are_least = totals.simd_eq(u32x16::from_slice(simd, &least[start..][..16]));
                hits |= u128::from(are_least.to_bitmask()) << start;
            }
            while hits != 0 {
                ties.offer(board_at(hits.trailing_zeros() as usize), pattern);
                hits &= hits - 1;
            }
        });
    }

    /// Writes the solution `found` plus a quiet pattern to `presses`.
    fn write(&self, found: &[u8], pattern: u32, presses: &mut [u8]) {
        presses.copy_from_slice(&found[..presses.len()]);
        if pattern > 0 {
            self.quiet.add_to(presses, pattern as usize);
        }
    }
}

/// The first `len` entries of a buffer, which grows if it has fewer.
fn first(totals: &mut Vec<Totals>, len: usize) -> &mut [Totals] {
    totals.resize(totals.len().max(len), Totals::default());
    &mut totals[..len]
}
