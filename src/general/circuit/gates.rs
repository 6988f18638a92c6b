//! The arithmetic of a [circuit](super::run): sums of multiples mod M, for a block of boards.
//!
//! A *wire* holds a value for each board, and a *gate* adds up *inputs*, each a function of a wire.
//!
//! ```text
//!            board 0   1   2  …  127
//! wire a         │ 2 │ 0 │ 1 │ … │ 2 │ ── table s ──╮
//! wire b         │ 1 │ 1 │ 0 │ … │ 2 │ ── table t ──+── mod M ──▶ wire c
//! ```
//!
//! Up to mod 16 a byte shuffle is any function of a value, and a byte holds a sum of many. Several
//! small values can share a wire as its digits, so one shuffle takes four cells mod 2. Above mod 16,
//! a multiple is a shuffle for each half of the byte, and the sum is reduced at every step.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simd;
use crate::simd::lanes::{BLOCK, Lanes, Table, Values, load, shuffle, store};

/// The largest modulus whose values index a byte shuffle.
pub(super) const NARROW: u8 = 16;

/// The index of a wire. The first are what each place needs.
pub(super) type Wire = u32;

/// A wire through a table. Above [`NARROW`], it is taken away: as it is if the table is [`PLAIN`], and
/// otherwise through that table for its low half and the next for its high half.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) wire: Wire,
    pub(super) table: u32,
}

pub(super) const PLAIN: u32 = u32::MAX;

/// What a gate does with the sum of its inputs.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// Nothing, since it is below 16 already.
    Keep,
    Reduce,
    /// Reduces it, and divides it by this, rounding down.
    Divide(u8),
}

/// Takes the next `inputs` of the list. Up to [`NARROW`], their sum fits a byte.
pub(super) struct Gate {
    pub(super) inputs: u32,
    pub(super) output: Wire,
    pub(super) finish: Finish,
}

#[derive(Default)]
pub(super) struct Gates {
    pub(super) modulus: u8,
    pub(super) tables: Vec<Table>,
    pub(super) gates: Vec<Gate>,
    pub(super) inputs: Vec<Input>,
}

/// `a - b` mod `modulus`, where `b` may be the modulus itself.
#[inline(always)]
pub(super) fn minus<S: Simd>(a: u8x64<S>, b: u8x64<S>, modulus: u8) -> u8x64<S> {
    // Whichever of these is wrong has wrapped round or gone past the modulus, so it is the larger.
    (a - b).min(a.saturating_add(u8x64::splat(a.simd, modulus) - b))
}

impl Gates {
    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, wires: &mut [Lanes<u8>]) {
        let modulus = usize::from(self.modulus);
        let residues = [1, 16].map(|unit| std::array::from_fn(|n| (unit * n % modulus) as u8));
        let mut rest = &self.inputs[..];
        for gate in &self.gates {
            let (inputs, later) = rest.split_at(gate.inputs as usize);
            rest = later;
            let sum = match gate.finish {
                _ if self.modulus > NARROW => self.wide_sum(simd, inputs, wires),
                Finish::Keep => self.sum(simd, inputs, wires),
                _ => self.reduced(simd, self.sum(simd, inputs, wires), &residues),
            };
            let output = &mut wires[gate.output as usize];
            store(sum, output);
            if let Finish::Divide(divisor) = gate.finish {
                divide(output, divisor);
            }
        }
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

    /// `residues` are those of a byte's low half and of its high half.
    #[inline(always)]
    fn reduced<S: Simd>(&self, simd: S, [a, b]: Values<S>, residues: &[Table; 2]) -> Values<S> {
        let modulus = self.modulus;
        if modulus.is_power_of_two() {
            return [a & (modulus - 1), b & (modulus - 1)];
        }
        let low = shuffle(simd, &residues[0], [a & 15, b & 15]);
        let high = shuffle(simd, &residues[1], [a >> 4, b >> 4]);
        let [a, b] = [low[0] + high[0], low[1] + high[1]];
        // Below the modulus, the difference wraps round to something larger.
        [a.min(a - modulus), b.min(b - modulus)]
    }

    #[inline(always)]
    fn wide_sum<S: Simd>(&self, simd: S, inputs: &[Input], wires: &[Lanes<u8>]) -> Values<S> {
        let modulus = self.modulus;
        let mut sum = [u8x64::splat(simd, 0); BLOCK / 64];
        for input in inputs {
            let values = load(simd, &wires[input.wire as usize]);
            if input.table == PLAIN {
                sum = [minus(sum[0], values[0], modulus), minus(sum[1], values[1], modulus)];
                continue;
            }
            let tables = &self.tables[input.table as usize..][..2];
            for (sum, value) in sum.iter_mut().zip(values) {
                *sum = minus(*sum, simd::lookup(simd, &tables[0], value & 15), modulus);
                *sum = minus(*sum, simd::lookup(simd, &tables[1], value >> 4), modulus);
            }
        }
        sum
    }
}

/// Few gates divide, so this need not be quick.
#[inline(never)]
fn divide(wire: &mut Lanes<u8>, divisor: u8) {
    let reciprocal = (1_u32 << 16).div_ceil(divisor.into());
    wire.0.iter_mut().for_each(|value| *value = ((u32::from(*value) * reciprocal) >> 16) as u8);
}
