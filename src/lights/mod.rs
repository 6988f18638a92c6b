//! Lights Out up to 16×16, with a row in a `u16`.
//!
//! Pressing the cells `p` of a row changes that row by `p ^ p << 1 ^ p >> 1` and its two
//! neighbours by `p`. What stays lit in a row can only be put out from below, so it is the next
//! row's presses, and the first row decides everything. This is *chasing*. What stays lit in the
//! last row is the *residue*, and a solution is a first row whose residue is zero.
//!
//! - [`Lights::sweep`] chases every first row, one to a lane.
//! - [`Lights::batch`] uses that the residue is linear in the first row: with a board to a lane, it
//!   chases from zero, and again from the first row that cancels the residue.
//! - [`Lights::direct`] uses that those presses are linear in the board: it adds up the tabulated
//!   presses of each four cells.

pub(crate) mod records;

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16, u16x32};

use crate::general::algebra::{Matrix, Ring, System};
use crate::model::low_bits;
use crate::simd::lanes::{BLOCK, Lanes, load, lookup, widen_to_counts};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Count};

/// The most rows, and the most columns.
pub(crate) const MAX: usize = crate::general::problem::MAX_PACKED_SIDE;

/// The vectors that are chased side by side. WebAssembly is built for size, where a loop over several
/// is not unrolled, and they would live in memory.
const CHASES: usize = if cfg!(target_arch = "wasm32") { 1 } else { 4 };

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

    #[inline(always)]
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
struct Chases<S: Simd, const N: usize> {
    above: [S::u16s; N],
    here: [S::u16s; N],
    mask: S::u16s,
}

impl<S: Simd, const N: usize> Chases<S, N> {
    #[inline(always)]
    fn new(simd: S, shape: Shape, firsts: [S::u16s; N]) -> Self {
        let above = [S::u16s::splat(simd, 0); N];
        Self { above, here: firsts, mask: S::u16s::splat(simd, shape.mask()) }
    }

    /// Moves vector `index` down a row. `p + p` is `p << 1` on more execution ports.
    #[inline(always)]
    fn step(&mut self, index: usize, lit: S::u16s) {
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

/// A row of a block of boards, from a line for each of its cells.
#[inline(always)]
pub(crate) fn join<S: Simd>(simd: S, cells: &[Lanes<u8>]) -> Lanes<u16> {
    let mut row = Lanes::default();
    for (half, row) in row.0.chunks_exact_mut(64).enumerate() {
        let mut bytes = [u8x64::splat(simd, 0); 2];
        for (byte, eight) in bytes.iter_mut().zip(cells.chunks(8)) {
            for cell in eight.iter().rev() {
                *byte = *byte + *byte + load(simd, cell)[half];
            }
        }
        u16x32::from_bytes(bytes[0].zip_low(bytes[1])).store_slice(&mut row[..32]);
        u16x32::from_bytes(bytes[0].zip_high(bytes[1])).store_slice(&mut row[32..]);
    }
    row
}

/// The inverse of [`join`].
#[inline(always)]
fn split<S: Simd>(simd: S, row: &Lanes<u16>, cells: &mut [Lanes<u8>]) {
    for (half, row) in row.0.chunks_exact(64).enumerate() {
        let first = u16x32::from_slice(simd, &row[..32]).to_bytes();
        let second = u16x32::from_slice(simd, &row[32..]).to_bytes();
        let mut bytes = [first.unzip_low(second), first.unzip_high(second)];
        for (byte, eight) in bytes.iter_mut().zip(cells.chunks_mut(8)) {
            for cell in eight {
                (*byte & 1).store_slice(&mut cell.0[64 * half..][..64]);
                *byte >>= 1;
            }
        }
    }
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
    /// Made by the first board that is solved by itself.
    tables: OnceLock<Tables>,
}

/// The cells of a board in reading order, a bit each.
type Words = [u64; MAX * MAX / 64];

/// For each nibble of 16 cells in reading order, the presses of each of its values.
#[repr(align(32))]
struct Sixteen([[Rows; 16]; 4]);

/// What [`Lights::direct`] looks up. Cells past the end of the board count for nothing.
struct Tables {
    presses: Vec<Sixteen>,
    /// Generators of the quiet patterns. Since a press reaches the cells whose presses reach it, a board
    /// is solvable just if it has an even number of lit cells on each.
    checks: Vec<Words>,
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
        Self { shape, cpu, cancel, quiet, tables: OnceLock::new() }
    }

    /// The two chases of a batch, for a board with one lit cell.
    fn presses_for(&self, place: usize) -> Rows {
        let mut lit = [0; MAX];
        if place < self.shape.rows * self.shape.cols {
            lit[place / self.shape.cols] = 1 << (place % self.shape.cols);
        }
        let (_, residue) = self.shape.chase(&lit, 0);
        let first = self.cancel.iter().enumerate().fold(0, |first, (index, [low, high])| {
            let nibble = usize::from(residue >> (4 * index) & 15);
            first ^ u16::from_le_bytes([low[nibble], high[nibble]])
        });
        self.shape.chase(&lit, first).0
    }

    fn tabulate(&self) -> Tables {
        let nibble = |start: usize| {
            let mut sums = [[0; MAX]; 16];
            for bit in 0..4 {
                let more = self.presses_for(start + bit);
                for lower in 0..1 << bit {
                    sums[1 << bit | lower] =
                        std::array::from_fn(|row| sums[lower][row] ^ more[row]);
                }
            }
            sums
        };
        let sixteen = |start| Sixteen(std::array::from_fn(|index| nibble(start + 4 * index)));
        let check = |generator: u32| {
            let pattern = self.shape.unpack(&self.quiet[(1 << generator) - 1]);
            std::array::from_fn(|index| pattern.word(64 * index))
        };
        Tables {
            presses: (0..self.shape.rows * self.shape.cols).step_by(16).map(sixteen).collect(),
            checks: (0..self.solutions().ilog2()).map(check).collect(),
        }
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.quiet.len() + 1
    }

    /// The nibbles of a row.
    fn nibbles(&self) -> usize {
        self.shape.cols.div_ceil(4)
    }

    /// The least solution that puts out `lit`, by linear algebra, and its weight.
    pub(crate) fn direct(&self, lit: &Board) -> Option<(Rows, u32)> {
        dispatch!(self.cpu, simd => self.direct_in(simd, lit))
    }

    /// [`Self::direct`] as a part of another kernel, which gets the presses in a register.
    #[inline(always)]
    pub(crate) fn direct_in<S: Simd>(&self, simd: S, lit: &Board) -> Option<(Rows, u32)> {
        let tables = self.tables.get_or_init(|| self.tabulate());
        let mut words = Words::default();
        let mut presses = u16x16::splat(simd, 0);
        for (index, (word, sixteens)) in words.iter_mut().zip(tables.presses.chunks(4)).enumerate()
        {
            *word = lit.word(64 * index);
            let mut rest = *word;
            for sixteen in sixteens {
                for sums in &sixteen.0 {
                    presses ^= u16x16::from_slice(simd, &sums[rest as usize & 15]);
                    rest >>= 4;
                }
            }
        }
        for check in &tables.checks {
            let shared = check.iter().zip(words).fold(0, |sum, (check, word)| sum ^ check & word);
            if shared.count_ones() % 2 == 1 {
                return None;
            }
        }
        let mut least = (*presses, weight(&presses));
        for quiet in &self.quiet {
            let other = *(presses ^ u16x16::from_slice(simd, quiet));
            if weight(&other) < least.1 {
                least = (other, weight(&other));
            }
        }
        Some(least)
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
                widen_to_counts(&minima, counts);
            }
        });
    }

    /// Like [`Self::batch`], with the presses that [`Self::direct`] would give, a byte each.
    pub(crate) fn batch_presses(
        &self,
        blocks: &[Lanes<u16>],
        counts: &mut [Count],
        presses: &mut [u8],
    ) {
        let Shape { rows, cols } = self.shape;
        let mut lines = [Lanes::default(); MAX * MAX];
        let mut least = [Lanes::default(); MAX];
        let mut minima = Lanes::default();
        let answers = counts.chunks_mut(BLOCK).zip(presses.chunks_mut(BLOCK * rows * cols));
        for (block, (counts, presses)) in blocks.chunks(rows).zip(answers) {
            dispatch!(self.cpu, simd => {
                self.least_presses(simd, block, &mut least, &mut minima);
                widen_to_counts(&minima, counts);
                for (lines, row) in lines.chunks_mut(cols).zip(&least[..rows]) {
                    split(simd, row, lines);
                }
            });
            crate::simd::records::write(self.cpu, &lines[..rows * cols], presses);
        }
    }

    /// Writes each board's minimum, or all ones if it has none.
    #[inline(always)]
    fn solve_block<S: Simd>(&self, simd: S, block: &[Lanes<u16>], minima: &mut Lanes<u16>) {
        const N: usize = CHASES;
        let lanes = S::u16s::LEN;
        for start in (0..BLOCK).step_by(N * lanes) {
            let residues = self.chase_from_nothing::<S, N>(simd, block, start);
            let firsts = self.cancel_lanes(simd, residues);
            let counts = self.chase_and_count(simd, block, start, firsts);
            let minima = &mut minima.0[start..][..N * lanes];
            // With no quiet pattern, every board has just this solution.
            if self.quiet.is_empty() {
                for (index, count) in counts.iter().enumerate() {
                    count.store_slice(&mut minima[index * lanes..][..lanes]);
                }
                continue;
            }
            for (index, minima) in minima.chunks_exact_mut(lanes).enumerate() {
                let (presses, residue) =
                    self.chase_and_keep(simd, block, start + index * lanes, firsts[index]);
                let mut least = counts[index];
                for quiet in &self.quiet {
                    least = least.min(self.weigh_with(simd, &presses, quiet));
                }
                residue
                    .simd_eq(0)
                    .select(least, S::u16s::splat(simd, u16::MAX))
                    .store_slice(minima);
            }
        }
    }

    /// [`Self::solve_block`], keeping the rows of the first least solution.
    #[inline(always)]
    fn least_presses<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes<u16>],
        rows: &mut [Lanes<u16>; MAX],
        minima: &mut Lanes<u16>,
    ) {
        let lanes = S::u16s::LEN;
        for at in (0..BLOCK).step_by(lanes) {
            let residue = self.chase_from_nothing::<S, 1>(simd, block, at);
            let [first] = self.cancel_lanes(simd, residue);
            let (presses, residue) = self.chase_and_keep(simd, block, at, first);
            let mut best = presses;
            let mut least = self.weigh_with(simd, &presses, &[0; MAX]);
            for quiet in &self.quiet {
                let weight = self.weigh_with(simd, &presses, quiet);
                let is_better = weight.simd_lt(least);
                least = least.min(weight);
                for ((best, &press), &quiet) in
                    best[..block.len()].iter_mut().zip(&presses).zip(quiet)
                {
                    *best = is_better.select(press ^ quiet, *best);
                }
            }
            for (row, best) in rows[..block.len()].iter_mut().zip(best) {
                best.store_slice(&mut row.0[at..at + lanes]);
            }
            let minimum = residue.simd_eq(0).select(least, S::u16s::splat(simd, u16::MAX));
            minimum.store_slice(&mut minima.0[at..at + lanes]);
        }
    }

    /// The residues of `N` vectors of boards from lane `start` on, with no first row pressed.
    #[inline(always)]
    fn chase_from_nothing<S: Simd, const N: usize>(
        &self,
        simd: S,
        block: &[Lanes<u16>],
        start: usize,
    ) -> [S::u16s; N] {
        let mut chases = Chases::new(simd, self.shape, [S::u16s::splat(simd, 0); N]);
        for index in 0..N {
            chases.here[index] = vector(simd, &block[0], start, index);
        }
        for row in &block[1..] {
            for index in 0..N {
                chases.step(index, vector(simd, row, start, index));
            }
        }
        chases.here
    }

    /// The number of presses that follow from some first rows.
    #[inline(always)]
    fn chase_and_count<S: Simd, const N: usize>(
        &self,
        simd: S,
        block: &[Lanes<u16>],
        start: usize,
        firsts: [S::u16s; N],
    ) -> [S::u16s; N] {
        let mut chases = Chases::new(simd, self.shape, firsts);
        let mut counts = firsts;
        for count in &mut counts {
            *count = count.count_ones();
        }
        for row in &block[..block.len() - 1] {
            for (index, count) in counts.iter_mut().enumerate() {
                chases.step(index, vector(simd, row, start, index));
                *count += chases.here[index].count_ones();
            }
        }
        counts
    }

    /// The presses that follow from one vector of first rows, and their residues.
    #[inline(always)]
    fn chase_and_keep<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes<u16>],
        start: usize,
        first: S::u16s,
    ) -> ([S::u16s; MAX], S::u16s) {
        let mut chase = Chases::new(simd, self.shape, [first]);
        let mut presses = [first; MAX];
        for (press, row) in presses.iter_mut().zip(block) {
            *press = chase.here[0];
            chase.step(0, vector(simd, row, start, 0));
        }
        (presses, chase.here[0])
    }

    /// The weight of each lane's presses plus a quiet pattern.
    #[inline(always)]
    fn weigh_with<S: Simd>(&self, simd: S, presses: &[S::u16s; MAX], quiet: &Rows) -> S::u16s {
        let mut weight = S::u16s::splat(simd, 0);
        for (&press, &quiet) in presses[..self.shape.rows].iter().zip(quiet) {
            weight += (press ^ quiet).count_ones();
        }
        weight
    }

    /// The first row that cancels each lane's residue, by byte shuffles. A lane's other byte has
    /// index 0, and a linear map takes 0 to 0.
    #[inline(always)]
    fn cancel_lanes<S: Simd, const N: usize>(
        &self,
        simd: S,
        mut residues: [S::u16s; N],
    ) -> [S::u16s; N] {
        let mut lows = [S::u16s::splat(simd, 0); N];
        let mut highs = lows;
        for [low, high] in &self.cancel[..self.nibbles()] {
            for index in 0..N {
                let nibble = (residues[index] & 15).to_bytes();
                lows[index] ^= S::u16s::from_bytes(lookup(simd, low, nibble));
                highs[index] ^= S::u16s::from_bytes(lookup(simd, high, nibble));
                residues[index] >>= 4;
            }
        }
        for (low, high) in lows.iter_mut().zip(highs) {
            *low |= high << 8;
        }
        lows
    }
}

/// The vector of a row that is `index` vectors after lane `start`.
#[inline(always)]
fn vector<S: Simd>(simd: S, row: &Lanes<u16>, start: usize, index: usize) -> S::u16s {
    S::u16s::from_slice(simd, &row.0[start + index * S::u16s::LEN..][..S::u16s::LEN])
}

/// Lane `i` of the whole sweep chases the first row `i`. Presses are counted only for the rare
/// lanes that end dark, by chasing those again.
#[inline(always)]
fn sweep<S: Simd>(simd: S, shape: Shape, lit: &Rows) -> Option<Rows> {
    // Two registers a chase: AVX-512 has 32 of them, and AVX2 only 16.
    if S::u16s::LEN == 32 {
        sweep_by::<S, 8>(simd, shape, lit)
    } else {
        sweep_by::<S, CHASES>(simd, shape, lit)
    }
}

#[inline(always)]
fn sweep_by<S: Simd, const N: usize>(simd: S, shape: Shape, lit: &Rows) -> Option<Rows> {
    let lanes = S::u16s::LEN;
    let ramp = S::u16s::from_fn(simd, |lane| lane as u16);
    let mut least = None;
    for start in (0..1 << shape.cols).step_by(N * lanes) {
        let mut firsts = [ramp; N];
        for (index, first) in firsts.iter_mut().enumerate() {
            *first += (start + index * lanes) as u16;
        }
        let residues = chase_first_rows(simd, shape, lit, firsts);
        for (index, residue) in residues.into_iter().enumerate() {
            keep_least_dark::<S>(shape, lit, start + index * lanes, residue, &mut least);
        }
    }
    least
}

/// The residues of one board under many first rows.
#[inline(always)]
fn chase_first_rows<S: Simd, const N: usize>(
    simd: S,
    shape: Shape,
    lit: &Rows,
    firsts: [S::u16s; N],
) -> [S::u16s; N] {
    let mut chases = Chases::new(simd, shape, firsts);
    for &lit in &lit[..shape.rows] {
        let lit = S::u16s::splat(simd, lit);
        for index in 0..N {
            chases.step(index, lit);
        }
    }
    chases.here
}

/// Offers to `least` each first row, from `start` on, whose lane has no residue.
#[inline(always)]
fn keep_least_dark<S: Simd>(
    shape: Shape,
    lit: &Rows,
    start: usize,
    residue: S::u16s,
    least: &mut Option<Rows>,
) {
    let dark = residue.simd_eq(0);
    if dark.all_false() {
        return;
    }
    let mut dark = dark.to_bitmask();
    while dark != 0 {
        let first = start + dark.trailing_zeros() as usize;
        dark &= dark - 1;
        // A narrow board has fewer first rows than there are lanes.
        if first >> shape.cols == 0 {
            let (presses, _) = shape.chase(lit, first as u16);
            match least {
                Some(least) if weight(least) <= weight(&presses) => {}
                _ => *least = Some(presses),
            }
        }
    }
}
