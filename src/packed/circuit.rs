//! Any small puzzle, with a board to a byte lane.
//!
//! Solving is the same list of additions for every board, so it is compiled once into a *circuit*,
//! and run on a block of boards at a time. A *wire* holds a value below 16 for each board, and a
//! *gate* adds up byte shuffles of some wires. A shuffle can be any function of a value: a multiple,
//! a quotient, a cost.
//!
//! ```text
//!            board 0   1   2  …  127
//! wire a         │ 2 │ 0 │ 1 │ … │ 2 │ ── table s ──╮
//! wire b         │ 1 │ 1 │ 0 │ … │ 2 │ ── table t ──+── mod M ──▶ wire c
//! ```
//!
//! Several small values can share a wire as its digits, so one shuffle takes four cells mod 2. Every
//! solution is then weighed by a shuffle for each such group of buttons.

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::lanes::{BLOCK, Lanes, Table, Values, load, shuffle, store, widen_to_counts};
use super::records;
use crate::Count;
use crate::model::Bounds;
use crate::simd::{Cpu, dispatch};

/// The index of a wire. The first are what each place needs.
pub(super) type Wire = u32;

/// A wire through a table.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) wire: Wire,
    pub(super) table: u32,
}

/// Takes the next `inputs` of the circuit's list. Their sum fits a byte.
pub(super) struct Gate {
    pub(super) inputs: u32,
    pub(super) output: Wire,
    /// Whether the sum is taken mod M. If not, it is below 16 already.
    pub(super) reduces: bool,
}

pub(crate) struct Circuit {
    pub(super) cpu: Cpu,
    pub(super) modulus: u8,
    pub(super) wires: usize,
    pub(super) tables: Vec<Table>,
    /// For each aim, for each place, the table from its value to what it needs.
    pub(super) needs: Vec<Vec<u32>>,
    pub(super) gates: Vec<Gate>,
    pub(super) inputs: Vec<Input>,
    /// Wires that are 0 exactly if the board is solvable.
    pub(super) checks: Vec<Wire>,
    /// For each slot, its presses in some solution, unless they are always 0.
    pub(super) presses: Vec<Option<Wire>>,
    /// What each solution adds to those.
    pub(super) quiet: Vec<Vec<u8>>,
    /// The cost of the buttons that every solution presses alike, and for each solution that of the
    /// others.
    pub(super) common_costs: Vec<Input>,
    pub(super) solution_costs: Vec<Vec<Input>>,
    /// How many costs can be added up in a byte.
    pub(super) costs_per_byte: usize,
}

/// In a lane, no total or no choice.
const NONE: u16 = u16::MAX;

/// A total for each board of a block: those of the even boards of a vector, then those of the odd ones.
type Totals<S> = [[u16x32<S>; 2]; BLOCK / 64];

thread_local! {
    /// A few hundred kilobytes, which would take as long to clear as a block takes to solve.
    static WIRES: RefCell<Vec<Lanes<u8>>> = const { RefCell::new(Vec::new()) };
}

impl Circuit {
    /// About how many shuffles a board takes.
    pub(crate) fn work(&self) -> usize {
        let weighing = self.solution_costs.iter().map(Vec::len).sum::<usize>();
        self.needs.len() * (self.inputs.len() + weighing)
    }

    /// Lends room for the wires, and after them a line for each slot.
    fn with_wires(&self, work: impl FnOnce(&mut [Lanes<u8>], &mut [Lanes<u8>])) {
        WIRES.with_borrow_mut(|wires| {
            let len = self.wires + self.presses.len();
            if wires.len() < len {
                wires.resize(len, Lanes::default());
            }
            let (wires, lines) = wires[..len].split_at_mut(self.wires);
            work(wires, lines);
        });
    }

    /// The minima of the boards in `blocks`, which hold a line for each place of each block.
    pub(crate) fn batch(&self, blocks: &[Lanes<u8>], counts: &mut [Count]) {
        self.with_wires(|wires, _| {
            for (block, counts) in blocks.chunks(self.needs[0].len()).zip(counts.chunks_mut(BLOCK))
            {
                let mut minima = Lanes([NONE; BLOCK]);
                for needs in &self.needs {
                    if let Some(wrong) = self.evaluate(needs, block, wires) {
                        dispatch!(self.cpu, simd => {
                            keep_least(simd, self.weigh(simd, wires), &wrong, &mut minima);
                        });
                    }
                }
                widen_to_counts(&minima, counts);
            }
        });
    }

    /// Like [`Self::batch`], with the presses, a byte each. Where several solutions are least, it
    /// leaves the choice to the caller, and says so by making the count a bound.
    pub(crate) fn batch_presses(
        &self,
        blocks: &[Lanes<u8>],
        counts: &mut [Count],
        presses: &mut [u8],
    ) {
        let slots = self.presses.len();
        let mut found = vec![0; presses.len().min(BLOCK * slots)];
        counts.fill(Count::UNSOLVABLE);
        let answers = counts.chunks_mut(BLOCK).zip(presses.chunks_mut(BLOCK * slots));
        self.with_wires(|wires, lines| {
            for (block, (counts, presses)) in blocks.chunks(self.needs[0].len()).zip(answers) {
                let found = &mut found[..presses.len()];
                for needs in &self.needs {
                    let Some(wrong) = self.evaluate(needs, block, wires) else { continue };
                    for (line, wire) in lines.iter_mut().zip(&self.presses) {
                        *line = wire.map_or_else(Lanes::default, |wire| wires[wire as usize]);
                    }
                    records::write(self.cpu, lines, found);
                    dispatch!(self.cpu, simd => {
                        let mut minima = Lanes([NONE; BLOCK]);
                        let (totals, choices) = self.choose(simd, wires);
                        keep_least(simd, totals, &wrong, &mut minima);
                        self.settle(&minima, &in_order(choices), found, counts, presses);
                    });
                }
            }
        });
    }

    /// For each board that this aim suits better than any before, adds its chosen quiet pattern to
    /// the solution that was found.
    #[inline(always)]
    fn settle(
        &self,
        minima: &Lanes<u16>,
        choices: &Lanes<u16>,
        found: &[u8],
        counts: &mut [Count],
        presses: &mut [u8],
    ) {
        let slots = self.presses.len();
        let solutions = presses.chunks_exact_mut(slots).zip(found.chunks_exact(slots));
        for (lane, (count, (presses, found))) in counts.iter_mut().zip(solutions).enumerate() {
            let minimum = u64::from(minima.0[lane]);
            if minimum >= count.presses().unwrap_or(NONE.into()) {
                continue;
            }
            let quiet = self.quiet.get(usize::from(choices.0[lane]));
            *count = Bounds::exact_if(quiet.is_some(), minimum).count();
            for ((press, found), added) in
                presses.iter_mut().zip(found).zip(quiet.map_or(&[][..], Vec::as_slice))
            {
                *press = (found + added).min((found + added).wrapping_sub(self.modulus));
            }
        }
    }

    /// Runs the gates for one aim, and returns bytes that are 0 for the boards that can reach it,
    /// unless none can.
    fn evaluate(
        &self,
        needs: &[u32],
        block: &[Lanes<u8>],
        wires: &mut [Lanes<u8>],
    ) -> Option<Lanes<u8>> {
        dispatch!(self.cpu, simd => {
            for ((wire, cell), &table) in wires.iter_mut().zip(block).zip(needs) {
                store(shuffle(simd, &self.tables[table as usize], load(simd, cell)), wire);
            }
            self.run_gates(simd, wires);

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

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, inputs: &[Input], wires: &[Lanes<u8>]) -> Values<S> {
        let mut sum = [u8x64::splat(simd, 0); BLOCK / 64];
        for input in inputs {
            let values = load(simd, &wires[input.wire as usize]);
            let [low, high] = shuffle(simd, &self.tables[input.table as usize], values);
            sum = [sum[0] + low, sum[1] + high];
        }
        sum
    }

    #[inline(always)]
    fn run_gates<S: Simd>(&self, simd: S, wires: &mut [Lanes<u8>]) {
        let modulus = self.modulus;
        let residues = |unit: usize| -> Table {
            std::array::from_fn(|n| (unit * n % usize::from(modulus)) as u8)
        };
        let (of_low, of_high) = (residues(1), residues(16));
        let mut rest = &self.inputs[..];
        for gate in &self.gates {
            let (inputs, later) = rest.split_at(gate.inputs as usize);
            rest = later;
            let [a, b] = self.sum(simd, inputs, wires);
            let output = if !gate.reduces {
                [a, b]
            } else if modulus.is_power_of_two() {
                [a & (modulus - 1), b & (modulus - 1)]
            } else {
                let low = shuffle(simd, &of_low, [a & 15, b & 15]);
                let high = shuffle(simd, &of_high, [a >> 4, b >> 4]);
                let [a, b] = [low[0] + high[0], low[1] + high[1]];
                // Below the modulus, the difference wraps round to something larger.
                [a.min(a - modulus), b.min(b - modulus)]
            };
            store(output, &mut wires[gate.output as usize]);
        }
    }

    /// The cost of each board's least solution, if it has one.
    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, wires: &[Lanes<u8>]) -> Totals<S> {
        let zero = [[u16x32::splat(simd, 0); 2]; BLOCK / 64];
        let common = self.add_costs(simd, zero, &self.common_costs, wires);
        let mut least = [[u16x32::splat(simd, NONE); 2]; BLOCK / 64];
        for costs in &self.solution_costs {
            let totals = self.add_costs(simd, common, costs, wires);
            for (least, totals) in least.iter_mut().zip(totals) {
                *least = [least[0].min(totals[0]), least[1].min(totals[1])];
            }
        }
        least
    }

    /// [`Self::weigh`], and the index of that solution, or [`NONE`] if several are least.
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, wires: &[Lanes<u8>]) -> (Totals<S>, Totals<S>) {
        let none = u16x32::splat(simd, NONE);
        let zero = [[u16x32::splat(simd, 0); 2]; BLOCK / 64];
        let common = self.add_costs(simd, zero, &self.common_costs, wires);
        let mut least = [[none; 2]; BLOCK / 64];
        let mut choices = least;
        for (index, costs) in self.solution_costs.iter().enumerate() {
            let index = u16x32::splat(simd, index as u16);
            let totals = self.add_costs(simd, common, costs, wires);
            let kept = least.as_flattened_mut().iter_mut().zip(choices.as_flattened_mut());
            for ((least, choice), &total) in kept.zip(totals.as_flattened()) {
                let unless_better = total.simd_eq(*least).select(none, *choice);
                *choice = total.simd_lt(*least).select(index, unless_better);
                *least = total.min(*least);
            }
        }
        (least, choices)
    }

    #[inline(always)]
    fn add_costs<S: Simd>(
        &self,
        simd: S,
        mut totals: Totals<S>,
        mut costs: &[Input],
        wires: &[Lanes<u8>],
    ) -> Totals<S> {
        while !costs.is_empty() {
            let (now, later) = costs.split_at(costs.len().min(self.costs_per_byte));
            costs = later;
            for (totals, sum) in totals.iter_mut().zip(self.sum(simd, now, wires)) {
                let [even, odd] = widen(sum);
                *totals = [totals[0] + even, totals[1] + odd];
            }
        }
        totals
    }
}

/// Lowers the minima to the totals, for the boards that are not wrong.
#[inline(always)]
fn keep_least<S: Simd>(simd: S, mut totals: Totals<S>, wrong: &Lanes<u8>, minima: &mut Lanes<u16>) {
    for (totals, wrong) in totals.iter_mut().zip(load(simd, wrong)) {
        for (total, wrong) in totals.iter_mut().zip(widen(wrong)) {
            *total = wrong.simd_eq(0).select(*total, u16x32::splat(simd, NONE));
        }
    }
    for (minimum, total) in minima.0.iter_mut().zip(in_order(totals).0) {
        *minimum = total.min(*minimum);
    }
}

/// Totals in the order of their boards.
#[inline(always)]
fn in_order<S: Simd>(totals: Totals<S>) -> Lanes<u16> {
    let mut lanes = Lanes::default();
    for (lanes, [even, odd]) in lanes.0.chunks_exact_mut(64).zip(totals) {
        even.zip_low(odd).store_slice(&mut lanes[..32]);
        even.zip_high(odd).store_slice(&mut lanes[32..]);
    }
    lanes
}

/// The even bytes, and the odd ones.
#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>) -> [u16x32<S>; 2] {
    let pairs: u16x32<S> = bytes.bitcast();
    [pairs & 0xff, pairs >> 8]
}
