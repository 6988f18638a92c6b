//! Any puzzle with few solutions a board, with a board to a byte lane.
//!
//! Solving is the same list of additions for every board, so it is compiled once into a *circuit*,
//! and run on a block of boards at a time. Its [gates](super::gates) find one solution, and its
//! [scales](super::weights) weigh all the others.

use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::gates::{Gates, Wire, minus};
use super::quiet::Quiet;
use super::weights::{Scales, Totals, board_at};
use crate::Count;
use crate::simd::lanes::{BLOCK, Lanes, load, store};
use crate::simd::records;
use crate::simd::{Cpu, dispatch};

pub(crate) struct Circuit {
    pub(super) cpu: Cpu,
    pub(super) wires: usize,
    /// Each board that meets the target.
    pub(super) aims: Vec<Vec<u8>>,
    pub(super) gates: Gates,
    /// Wires that are 0 exactly if the board is solvable.
    pub(super) checks: Vec<Wire>,
    /// For each slot, its presses in some solution.
    pub(super) presses: Vec<Wire>,
    pub(super) quiet: Arc<Quiet>,
    pub(super) weighing: Weighing,
}

pub(super) enum Weighing {
    Moves(Box<Scales>),
    /// For each binary digit of the weights, the moves of the buttons that have it.
    Costs(Vec<(u32, Scales)>),
}

/// In a lane, no total or no choice.
const NONE: u32 = u32::MAX;

/// A cost for each board of a block, in the order of [`Totals`].
type Costs = [u64; BLOCK];

/// What a block is solved in. It would take as long to clear as the block takes to solve.
#[derive(Default)]
struct Scratch {
    wires: Vec<Lanes<u8>>,
    /// For each quiet pattern.
    totals: Vec<Totals>,
    costs: Vec<Costs>,
    /// The presses of some solution, board after board.
    found: Vec<u8>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Circuit {
    /// About how many shuffles a board takes.
    pub(crate) fn work(&self) -> usize {
        let keys = |scales: &Scales| scales.varying.iter().map(|stretch| stretch.keys.len()).sum();
        let weighing: usize = match &self.weighing {
            Weighing::Moves(scales) => keys(scales),
            Weighing::Costs(digits) => digits.iter().map(|(_, scales)| keys(scales)).sum(),
        };
        self.aims.len() * (self.gates.inputs.len() + weighing)
    }

    /// How many times each solution is weighed.
    pub(crate) fn passes(&self) -> usize {
        match &self.weighing {
            Weighing::Moves(_) => 1,
            Weighing::Costs(digits) => digits.len(),
        }
    }

    /// Solves the boards in `blocks`, which hold a line for each place of each block. If there is room
    /// for the `presses`, a byte each, it writes those of the solvable ones.
    pub(crate) fn batch(&self, blocks: &[Lanes<u8>], counts: &mut [Count], mut presses: &mut [u8]) {
        let slots = if presses.is_empty() { 0 } else { self.presses.len() };
        counts.fill(Count::UNSOLVABLE);
        SCRATCH.with_borrow_mut(|scratch| {
            let Scratch { wires, totals, costs, found } = scratch;
            wires.resize(wires.len().max(self.wires), Lanes::default());
            let patterns = self.quiet.patterns().len();
            totals.resize(totals.len().max(patterns), Totals::default());
            let totals = &mut totals[..patterns];
            for (block, counts) in blocks.chunks(self.aims[0].len()).zip(counts.chunks_mut(BLOCK)) {
                let presses = presses.split_off_mut(..counts.len() * slots).expect("each has room");
                for aim in &self.aims {
                    let Some(wrong) = self.evaluate(aim, block, wires) else { continue };
                    let (minima, least) = match &self.weighing {
                        Weighing::Moves(scales) => self.weigh_moves(scales, wires, totals),
                        Weighing::Costs(digits) => self.weigh_costs(digits, wires, totals, costs),
                    };
                    let mut choices = [NONE; BLOCK];
                    if slots > 0 {
                        found.resize(found.len().max(presses.len()), 0);
                        let line = |slot: usize| &wires[self.presses[slot] as usize];
                        records::write_from(self.cpu, slots, line, &mut found[..presses.len()]);
                        self.choose(totals, &least, &wrong.0[..counts.len()], found, &mut choices);
                    }
                    let minima = in_order(&minima, &wrong);
                    for (board, (count, minimum)) in counts.iter_mut().zip(minima).enumerate() {
                        // No solution counts as more than any.
                        let is_better = minimum < count.minimum().unwrap_or(u64::MAX);
                        *count =
                            select_unpredictable(is_better, Count::from_wide_lane(minimum), *count);
                        if slots > 0 && is_better {
                            self.write(
                                &found[board * slots..],
                                choices[board],
                                &mut presses[board * slots..][..slots],
                            );
                        }
                    }
                }
            }
        });
    }

    /// Runs the gates for one aim, and returns bytes that are 0 for the boards that can reach it,
    /// unless none can.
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
                store([minus(aim, low, modulus), minus(aim, high, modulus)], wire);
            }
            self.gates.run(simd, wires);

            let mut wrong = [u8x64::splat(simd, 0); BLOCK / 64];
            for &check in &self.checks {
                let [low, high] = load(simd, &wires[check as usize]);
                wrong = [wrong[0] | low, wrong[1] | high];
            }
            let mut lanes = Lanes::default();
            store(wrong, &mut lanes);
            wrong[0].min(wrong[1]).simd_eq(0).any_true().then_some(lanes)
        })
    }

    /// Returns the minima, and which of the totals that it fills in stands for each.
    fn weigh_moves(
        &self,
        scales: &Scales,
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
    ) -> (Costs, Totals) {
        dispatch!(self.cpu, simd => {
            let common = scales.weigh(simd, wires, totals);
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

    /// The same for costs, which outgrow a total. So each total only says whether its cost is above the least.
    fn weigh_costs(
        &self,
        digits: &[(u32, Scales)],
        wires: &[Lanes<u8>],
        totals: &mut [Totals],
        costs: &mut Vec<Costs>,
    ) -> (Costs, Totals) {
        costs.clear();
        costs.resize(totals.len(), [0; BLOCK]);
        dispatch!(self.cpu, simd => {
            for (shift, scales) in digits {
                let common = scales.weigh(simd, wires, totals);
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

    /// For each board that is not `wrong`, the quiet pattern that gives its first least solution in
    /// reading order.
    fn choose(
        &self,
        totals: &[Totals],
        least: &Totals,
        wrong: &[u8],
        found: &[u8],
        choices: &mut [u32; BLOCK],
    ) {
        let slots = self.presses.len();
        let is_wanted = |index: usize| wrong.get(board_at(index)) == Some(&0);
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
                let board = board_at(hits.trailing_zeros() as usize);
                hits &= hits - 1;
                choices[board] = match choices[board] {
                    NONE => pattern,
                    other => self.quiet.earlier(&found[board * slots..], other as usize, pattern),
                } as u32;
            }
        });
    }

    fn write(&self, found: &[u8], pattern: u32, presses: &mut [u8]) {
        presses.copy_from_slice(&found[..presses.len()]);
        if pattern > 0 {
            self.quiet.add_to(presses, pattern as usize);
        }
    }
}

/// The minimum of each board in their order, or all ones for none.
fn in_order(minima: &Costs, wrong: &Lanes<u8>) -> [u64; BLOCK] {
    let mut ordered = [0; BLOCK];
    for index in 0..BLOCK {
        ordered[board_at(index)] = minima[index];
    }
    std::array::from_fn(|board| if wrong.0[board] == 0 { ordered[board] } else { u64::MAX })
}
