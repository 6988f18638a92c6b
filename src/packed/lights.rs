//! Lights Out up to 16×16, with a row in a `u16`.
//!
//! Pressing the cells `p` of a row changes that row by `p ^ p << 1 ^ p >> 1` and its two
//! neighbours by `p`. What stays lit in a row can only be put out from below, so it is the next
//! row's presses, and the first row decides everything. This is *chasing*. What stays lit in the
//! last row is the *residue*, and a solution is a first row whose residue is zero.
//!
//! - [`Lights::sweep`] chases every first row, one to a lane.
//! - [`Lights::direct`] uses that the residue is linear in the first row: chase from zero, look up
//!   the first row that cancels the residue, and chase again.
//! - [`Lights::batch`] is the direct method with a board to a lane.

use std::ops::{Add, BitAnd, BitXor, Shr};

use fearless_simd::prelude::*;

use super::lanes::{BLOCK, Lanes, lookup};
use crate::algebra::{Matrix, Ring, System};
use crate::model::low_bits;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Count};

/// The most rows, and the most columns.
pub(crate) const MAX: usize = crate::problem::MAX_PACKED_SIDE;

/// Lit cells or presses. Column 0 is the lowest bit, and unused rows are zero.
pub(crate) type Rows = [u16; MAX];

/// The size of a puzzle that fits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Shape {
    #[inline(always)]
    pub(crate) fn mask(self) -> u16 {
        low_bits(self.cols) as u16
    }

    #[inline]
    pub(crate) fn pack(self, board: &Board) -> Rows {
        let mut rows = [0; MAX];
        // Four rows always fit a word.
        for (top, four) in (0..self.rows).step_by(4).zip(rows.as_chunks_mut::<4>().0) {
            let word = board.word(top * self.cols) & low_bits((self.rows - top) * self.cols);
            *four = [0, 1, 2, 3].map(|row| (word >> (row * self.cols)) as u16 & self.mask());
        }
        rows
    }

    pub(crate) fn unpack(self, rows: &Rows) -> Board {
        Board::from_rows(&rows[..self.rows], self.cols)
    }

    /// The presses that follow from a first row, and their residue.
    #[inline(always)]
    fn chase(self, lit: &Rows, first: u16) -> (Rows, u16) {
        let mut presses = [0; MAX];
        let (mut above, mut here) = (0, std::num::Wrapping(first));
        for (press, &lit) in presses.iter_mut().zip(lit).take(self.rows) {
            *press = here.0;
            let below = lit ^ above ^ (here ^ here << 1 ^ here >> 1).0 & self.mask();
            (above, here.0) = (here.0, below);
        }
        (presses, here.0)
    }
}

/// `N` vectors of chases in progress. One chase is a chain of dependent steps, so it takes several
/// to keep the CPU busy.
struct Chases<V, const N: usize> {
    above: [V; N],
    here: [V; N],
    mask: V,
}

impl<V, const N: usize> Chases<V, N>
where
    V: Copy + Add<Output = V> + BitAnd<Output = V> + BitXor<Output = V> + Shr<u32, Output = V>,
{
    /// Moves vector `index` down a row. `p + p` is `p << 1` on more execution ports.
    #[inline(always)]
    fn step(&mut self, index: usize, lit: V) {
        let (above, p) = (self.above[index], self.here[index]);
        self.here[index] = (lit ^ above ^ p) ^ (((p + p) ^ (p >> 1)) & self.mask);
        self.above[index] = p;
    }
}

#[inline(always)]
pub(crate) fn weight(rows: &Rows) -> u32 {
    let word = |four: &[u16; 4]| four.iter().rfold(0, |word, &row| word << 16 | u64::from(row));
    rows.as_chunks().0.iter().map(|four| word(four).count_ones()).sum()
}

/// One size of Lights Out, prepared.
pub(crate) struct Lights {
    pub(crate) shape: Shape,
    cpu: Cpu,
    /// For each nibble of a residue, the low bytes and the high bytes of the first row that
    /// cancels it. The map is linear, so the four lookups add up.
    cancel: [[[u8; 16]; 2]; 4],
    /// Every quiet pattern but the empty one.
    quiet: Vec<Rows>,
}

impl Lights {
    pub(crate) fn new(cpu: Cpu, shape: Shape) -> Self {
        let cols = shape.cols;
        let from_dark = |first: u16| shape.chase(&[0; MAX], first);
        let residue_bit = |col: usize, bit: usize| (from_dark(1 << col).1 >> bit) as u8 & 1;
        let system = System::new(cpu, &Matrix::from_fn(&Ring::new(2), cols, cols, residue_bit));

        let mut cancel = [[[0; 16]; 2]; 4];
        for (row, pivot) in system.image.pivots.iter().enumerate() {
            let first = (system.image.matrix.row(row)[0].0[0] >> cols) as u16;
            for nibble in (0..16).filter(|nibble| nibble >> (pivot.col % 4) & 1 == 1) {
                for (table, byte) in cancel[pivot.col / 4].iter_mut().zip(first.to_le_bytes()) {
                    table[nibble] ^= byte;
                }
            }
        }
        let mut firsts = vec![0];
        for row in 0..system.kernel.pivots.len() {
            let generator = system.kernel.matrix.row(row)[0].0[0] as u16;
            firsts = firsts.iter().flat_map(|&first| [first, first ^ generator]).collect();
        }
        let quiet = firsts[1..].iter().map(|&first| from_dark(first).0).collect();
        Self { shape, cpu, cancel, quiet }
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.quiet.len() + 1
    }

    /// The least solution, by linear algebra.
    #[inline]
    pub(crate) fn direct(&self, lit: &Rows) -> Option<Rows> {
        let residue = self.shape.chase(lit, 0).1;
        let first = self.cancel.iter().enumerate().fold(0, |first, (index, [low, high])| {
            let nibble = usize::from(residue >> (4 * index) & 15);
            first ^ u16::from_le_bytes([low[nibble], high[nibble]])
        });
        let (presses, 0) = self.shape.chase(lit, first) else { return None };
        if self.quiet.is_empty() {
            return Some(presses);
        }
        dispatch!(self.cpu, _ => {
            let mut least = presses;
            for quiet in &self.quiet {
                let other = std::array::from_fn(|row| presses[row] ^ quiet[row]);
                if weight(&other) < weight(&least) {
                    least = other;
                }
            }
            Some(least)
        })
    }

    /// The least solution, by chasing every first row.
    pub(crate) fn sweep(&self, lit: &Rows) -> Option<Rows> {
        dispatch!(self.cpu, simd => sweep(simd, self.shape, lit))
    }

    /// The minima of the boards in `blocks`, which hold a [`Lanes`] for each row of each block.
    pub(crate) fn batch(&self, blocks: &[Lanes<u16>], counts: &mut [Count]) {
        dispatch!(self.cpu, simd => {
            let mut minima = Lanes::default();
            for (block, counts) in blocks.chunks(self.shape.rows).zip(counts.chunks_mut(BLOCK)) {
                self.solve_block(simd, block, &mut minima);
                for (count, &minimum) in counts.iter_mut().zip(&minima.0) {
                    *count = Count::from_lane((minimum as i16).into());
                }
            }
        });
    }

    /// Writes each board's minimum, or all ones if it has none.
    #[inline(always)]
    fn solve_block<S: Simd>(&self, simd: S, block: &[Lanes<u16>], minima: &mut Lanes<u16>) {
        const N: usize = 4;
        let lanes = S::u16s::LEN;
        let (zero, mask) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, self.shape.mask()));
        for start in (0..BLOCK).step_by(N * lanes) {
            let at = |index: usize| start + index * lanes..start + (index + 1) * lanes;

            let mut chases = Chases { above: [zero; N], here: [zero; N], mask };
            for row in block {
                for index in 0..N {
                    chases.step(index, S::u16s::from_slice(simd, &row.0[at(index)]));
                }
            }
            for index in 0..N {
                chases.here[index] = self.cancel_lanes(simd, chases.here[index]);
            }
            let firsts = chases.here;

            chases.above = [zero; N];
            let mut least = [zero; N];
            for row in block {
                for (index, least) in least.iter_mut().enumerate() {
                    *least += chases.here[index].count_ones();
                    chases.step(index, S::u16s::from_slice(simd, &row.0[at(index)]));
                }
            }
            for index in 0..N {
                if !self.quiet.is_empty() {
                    let other = self.least_other(simd, block, at(index), firsts[index]);
                    least[index] = least[index].min(other);
                }
                let solved = chases.here[index].simd_eq(zero);
                solved.select(least[index], !zero).store_slice(&mut minima.0[at(index)]);
            }
        }
    }

    /// The first row that cancels each lane's residue, by byte shuffles. A lane's other byte has
    /// index 0, and a linear map takes 0 to 0.
    #[inline(always)]
    fn cancel_lanes<S: Simd>(&self, simd: S, mut residue: S::u16s) -> S::u16s {
        let mut bytes = [S::u16s::splat(simd, 0); 2];
        for tables in &self.cancel[..self.shape.cols.div_ceil(4)] {
            let nibbles = (residue & 15).to_bytes();
            for (byte, table) in bytes.iter_mut().zip(tables) {
                *byte ^= S::u16s::from_bytes(lookup(simd, table, nibbles));
            }
            residue >>= 4;
        }
        bytes[0] | bytes[1] << 8
    }

    /// The least weight of each lane's solution plus a quiet pattern.
    #[inline(always)]
    fn least_other<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes<u16>],
        lanes: std::ops::Range<usize>,
        first: S::u16s,
    ) -> S::u16s {
        let (zero, mask) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, self.shape.mask()));
        let mut chase = Chases { above: [zero], here: [first], mask };
        let mut presses = [zero; MAX];
        for (press, row) in presses.iter_mut().zip(block) {
            *press = chase.here[0];
            chase.step(0, S::u16s::from_slice(simd, &row.0[lanes.clone()]));
        }
        let mut least = !zero;
        for quiet in &self.quiet {
            let mut weight = zero;
            for (&press, &quiet) in presses[..block.len()].iter().zip(quiet) {
                weight += (press ^ quiet).count_ones();
            }
            least = least.min(weight);
        }
        least
    }
}

/// Lane `i` of the whole sweep chases the first row `i`. Presses are counted only for the rare
/// lanes that end dark, by chasing those again.
#[inline(always)]
fn sweep<S: Simd>(simd: S, shape: Shape, lit: &Rows) -> Option<Rows> {
    // Two registers a chase: AVX-512 has 32 of them, and AVX2 only 16.
    if S::u16s::LEN == 32 {
        sweep_by::<S, 8>(simd, shape, lit)
    } else {
        sweep_by::<S, 4>(simd, shape, lit)
    }
}

#[inline(always)]
fn sweep_by<S: Simd, const N: usize>(simd: S, shape: Shape, lit: &Rows) -> Option<Rows> {
    let lanes = S::u16s::LEN;
    let (zero, mask) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, shape.mask()));
    let ramp = S::u16s::from_fn(simd, |lane| lane as u16);
    let (mut least, mut fewest) = (None, u32::MAX);
    for start in (0..1 << shape.cols).step_by(N * lanes) {
        let mut chases = Chases { above: [zero; N], here: [zero; N], mask };
        for index in 0..N {
            chases.here[index] = ramp + (start + index * lanes) as u16;
        }
        for &lit in &lit[..shape.rows] {
            let lit = S::u16s::splat(simd, lit);
            for index in 0..N {
                chases.step(index, lit);
            }
        }
        for index in 0..N {
            let dark = chases.here[index].simd_eq(zero);
            if dark.all_false() {
                continue;
            }
            let mut dark = dark.to_bitmask();
            while dark != 0 {
                let first = start + index * lanes + dark.trailing_zeros() as usize;
                dark &= dark - 1;
                // A narrow board has fewer first rows than there are lanes.
                if first >> shape.cols == 0 {
                    let (presses, _) = shape.chase(lit, first as u16);
                    if weight(&presses) < fewest {
                        (least, fewest) = (Some(presses), weight(&presses));
                    }
                }
            }
        }
    }
    least
}
