//! The arithmetic of a [circuit](super): linear combinations mod M, for a block of boards.
//!
//! A *wire* holds a value for each board, and a *gate* adds up *inputs*, each a function of a wire.
//!
//! ```text
//!            board 0   1   2  …  127
//! wire a         │ 2 │ 0 │ 1 │ … │ 2 │ ── table s ──╮
//! wire b         │ 1 │ 1 │ 0 │ … │ 2 │ ── table t ──+── mod M ──▶ wire c
//! ```
//!
//! Up to mod 16, a value fits in a nibble, so one byte shuffle (`pshufb`) applies any function to it,
//! and a byte can hold the sum of many values before it is reduced. Several small values can also
//! share a wire as its base-M digits, so one shuffle handles four cells mod 2. Above mod 16, a
//! multiplication takes a shuffle for each nibble, and the sum is reduced after every term.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::simd;
use crate::simd::lanes::{BLOCK, Lanes, Table, Values, load, shuffle, store};

/// The largest modulus whose values index a byte shuffle.
pub(super) const MAX_NIBBLE_MODULUS: u8 = 16;

/// The index of a wire. The first wires are the inputs of the circuit: the need of each place.
pub(super) type Wire = u32;

/// One term of a gate: a wire, and the index of the table that is applied to it.
///
/// Above [`MAX_NIBBLE_MODULUS`], terms are subtracted and not added. Then `table` is applied to the
/// low nibble and `table + 1` to the high one, unless it is [`NO_TABLE`].
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) wire: Wire,
    pub(super) table: u32,
}

/// Marks an [`Input`] whose wire is subtracted as it is.
pub(super) const NO_TABLE: u32 = u32::MAX;

/// What a gate does with the sum of its inputs.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// Keeps it as it is, because it is known to be below 16.
    Keep,
    /// Reduces it mod M.
    Reduce,
    /// Reduces it, and divides it by this, rounding down.
    Divide(u8),
}

/// Sums the next `inputs` entries of [`Gates::inputs`] into the wire `output`. Up to
/// [`MAX_NIBBLE_MODULUS`], that sum must fit in a byte.
pub(super) struct Gate {
    pub(super) inputs: u32,
    pub(super) output: Wire,
    pub(super) finish: Finish,
}

/// A straight-line program: gates in the order that they run, and the inputs of each in turn.
#[derive(Default)]
pub(super) struct Gates {
    pub(super) modulus: u8,
    pub(super) tables: Vec<Table>,
    pub(super) gates: Vec<Gate>,
    pub(super) inputs: Vec<Input>,
}

/// `a - b` mod `modulus`, where `b` may be the modulus itself.
#[inline(always)]
pub(super) fn sub_mod<S: Simd>(a: u8x64<S>, b: u8x64<S>, modulus: u8) -> u8x64<S> {
    // The candidates are `a - b` and `a + (M - b)`. The wrong one has wrapped round or passed M, so
    // it is the larger.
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
                _ if self.modulus > MAX_NIBBLE_MODULUS => self.wide_sum(simd, inputs, wires),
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

    /// Reduces each byte mod M. `residues` has the residue of every low nibble, and of every high
    /// one.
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

    /// The reduced sum of a gate, for a modulus above [`MAX_NIBBLE_MODULUS`].
    #[inline(always)]
    fn wide_sum<S: Simd>(&self, simd: S, inputs: &[Input], wires: &[Lanes<u8>]) -> Values<S> {
        let modulus = self.modulus;
        let mut sum = [u8x64::splat(simd, 0); BLOCK / 64];
        for input in inputs {
            let values = load(simd, &wires[input.wire as usize]);
            if input.table == NO_TABLE {
                sum = [sub_mod(sum[0], values[0], modulus), sub_mod(sum[1], values[1], modulus)];
                continue;
            }
            let tables = &self.tables[input.table as usize..][..2];
            for (sum, value) in sum.iter_mut().zip(values) {
                *sum = sub_mod(*sum, simd::lookup(simd, &tables[0], value & 15), modulus);
                *sum = sub_mod(*sum, simd::lookup(simd, &tables[1], value >> 4), modulus);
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
