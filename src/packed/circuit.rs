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

use super::lanes::{BLOCK, Lanes};
use crate::Count;
use crate::simd::{Cpu, dispatch, lookup};

/// The index of a wire. The first are what each place needs.
pub(super) type Wire = u32;
pub(super) type Table = [u8; 16];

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
    /// The cost of the buttons that every solution presses alike, and for each solution that of the
    /// others.
    pub(super) common_costs: Vec<Input>,
    pub(super) solution_costs: Vec<Vec<Input>>,
    /// How many costs can be added up in a byte.
    pub(super) costs_per_byte: usize,
}

/// A byte for each board of a block.
type Values<S> = [u8x64<S>; BLOCK / 64];
/// A total for each: those of the even boards of a vector, then those of the odd ones.
type Totals<S> = [[u16x32<S>; 2]; BLOCK / 64];

thread_local! {
    /// A few hundred kilobytes, which would take as long to clear as a block takes to solve.
    static WIRES: RefCell<Vec<Lanes<u8>>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes<u8>) -> Values<S> {
    [u8x64::from_slice(simd, &lanes.0[..64]), u8x64::from_slice(simd, &lanes.0[64..])]
}

#[inline(always)]
pub(super) fn store<S: Simd>([low, high]: Values<S>, lanes: &mut Lanes<u8>) {
    low.store_slice(&mut lanes.0[..64]);
    high.store_slice(&mut lanes.0[64..]);
}

/// Looks up every byte, each below 16, in a table.
#[inline(always)]
pub(super) fn shuffle<S: Simd>(simd: S, table: &Table, [low, high]: Values<S>) -> Values<S> {
    [lookup(simd, table, low), lookup(simd, table, high)]
}

impl Circuit {
    /// About how many shuffles a board takes.
    pub(crate) fn work(&self) -> usize {
        let weighing = self.solution_costs.iter().map(Vec::len).sum::<usize>();
        self.needs.len() * (self.inputs.len() + weighing)
    }

    /// The minima of the boards in `blocks`, which hold a line for each place of each block.
    pub(crate) fn batch(&self, blocks: &[Lanes<u8>], counts: &mut [Count]) {
        let blocks = blocks.chunks(self.needs[0].len());
        WIRES.with_borrow_mut(|wires| {
            if wires.len() < self.wires {
                wires.resize(self.wires, Lanes::default());
            }
            dispatch!(self.cpu, simd => for (block, counts) in blocks.zip(counts.chunks_mut(BLOCK)) {
                let minima = self.solve_block(simd, block, wires);
                for (count, &minimum) in counts.iter_mut().zip(&minima.0) {
                    *count = Count::from_lane((minimum as i16).into());
                }
            });
        });
    }

    /// Each board's minimum, or all ones if it has none.
    #[inline(always)]
    fn solve_block<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes<u8>],
        wires: &mut [Lanes<u8>],
    ) -> Lanes<u16> {
        let none = u16x32::splat(simd, u16::MAX);
        let mut least: Totals<S> = [[none; 2]; BLOCK / 64];
        for needs in &self.needs {
            for ((wire, cell), &table) in wires.iter_mut().zip(block).zip(needs) {
                store(shuffle(simd, &self.tables[table as usize], load(simd, cell)), wire);
            }
            self.run_gates(simd, wires);

            let mut wrong = [u8x64::splat(simd, 0); BLOCK / 64];
            for &check in &self.checks {
                let [low, high] = load(simd, &wires[check as usize]);
                wrong = [wrong[0] | low, wrong[1] | high];
            }
            if (wrong[0].min(wrong[1])).simd_ne(0).all_true() {
                continue;
            }
            let totals = self.weigh(simd, wires);
            for half in 0..BLOCK / 64 {
                let wrong = widen(wrong[half]);
                for parity in 0..2 {
                    let total = wrong[parity].simd_eq(0).select(totals[half][parity], none);
                    least[half][parity] = least[half][parity].min(total);
                }
            }
        }

        let mut minima = Lanes::default();
        for (minima, [even, odd]) in minima.0.chunks_exact_mut(64).zip(least) {
            even.zip_low(odd).store_slice(&mut minima[..32]);
            even.zip_high(odd).store_slice(&mut minima[32..]);
        }
        minima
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
        let mut least = [[u16x32::splat(simd, u16::MAX); 2]; BLOCK / 64];
        for costs in &self.solution_costs {
            let totals = self.add_costs(simd, common, costs, wires);
            for (least, totals) in least.iter_mut().zip(totals) {
                *least = [least[0].min(totals[0]), least[1].min(totals[1])];
            }
        }
        least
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

/// The even bytes, and the odd ones.
#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>) -> [u16x32<S>; 2] {
    let pairs: u16x32<S> = bytes.bitcast();
    [pairs & 0xff, pairs >> 8]
}
