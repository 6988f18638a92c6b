//! Mod-4 puzzles of up to 16 dials, such as the safe, with all the dials in a `u32`.
//!
//! ```text
//! bit    17 16  …  3 2  1 0
//! dial     8    …   1    0
//! ```
//!
//! [`add_dials`] turns them all at once, with no carry from one to the next. Presses are packed
//! the same way, since pressing a button four times does nothing.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::general::algebra::{Block, Matrix, Ring, System, add_dials};
use crate::general::problem::{Class, MAX_DIALS, Problem};
use crate::simd::lanes::{BLOCK, Lanes, load, lookup, store};
use crate::simd::records;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Count};

/// The most solutions a board for which the direct method tries them all.
const MAX_SOLUTIONS_LOG2: f64 = 10.0;
/// The most buttons that the sweep takes.
pub(crate) const MAX_SWEPT: usize = 12;
/// The buttons whose presses the sweep spreads across its lanes.
const INNER: usize = 5;

/// A batch holds each byte of its boards' dials in a line of its own.
pub(crate) const PLANES: usize = 4;

const LOW: u32 = 0x5555_5555;

#[inline(always)]
pub(crate) fn add(a: u32, b: u32) -> u32 {
    add_dials(a, b, LOW)
}

#[inline(always)]
pub(crate) fn neg(a: u32) -> u32 {
    a ^ (a & LOW) << 1
}

#[inline(always)]
pub(crate) fn weight(presses: u32) -> u32 {
    presses.count_ones() + (presses & !LOW).count_ones()
}

pub(crate) fn pack(values: impl Iterator<Item = u8>) -> u32 {
    values.enumerate().fold(0, |dials, (index, value)| dials | u32::from(value) << (2 * index))
}

pub(crate) fn unpack(dials: u32, len: usize) -> Board {
    Board::from_dials(dials, len)
}

/// Each button's slot and what it adds to the dials.
fn buttons(problem: &Problem) -> (Vec<usize>, Vec<u32>) {
    debug_assert_eq!(problem.class, Class::Dials);
    let matrix = problem.matrix();
    let effects = (0..matrix.rows()).map(|row| matrix.row(row)[0].0[0] as u32);
    (problem.buttons().collect(), effects.collect())
}

/// Every sum of multiples of the generators, each below its order. The first varies fastest.
fn span(generators: impl IntoIterator<Item = (u32, u8)>) -> Vec<u32> {
    let mut sums = vec![0];
    for (generator, order) in generators {
        for index in 0..sums.len() * usize::from(order - 1) {
            sums.push(add(sums[index], generator));
        }
    }
    sums
}

/// Moves each button's presses to its slot.
fn to_slots(slots: &[usize], presses: u32) -> u32 {
    let moved = slots.iter().enumerate().map(|(at, slot)| (presses >> (2 * at) & 3) << (2 * slot));
    moved.sum()
}

/// The needs of one board of a batch.
pub(crate) fn from_planes(planes: &[Lanes<u8>], index: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|plane| {
        planes[index / BLOCK * PLANES + plane].0[index % BLOCK]
    }))
}

/// A plane of a batch, from its byte of the aim and a line for each of its dials.
#[inline(always)]
pub(crate) fn needs<S: Simd>(simd: S, aim: u8, dials: &[Lanes<u8>]) -> Lanes<u8> {
    let mut need = [u8x64::splat(simd, 0); 2];
    for (index, line) in dials.iter().enumerate().rev() {
        let aim = u8x64::splat(simd, aim >> (2 * index));
        let [low, high] = load(simd, line);
        need = [need[0] << 2 | (aim - low) & 3, need[1] << 2 | (aim - high) & 3];
    }
    let mut plane = Lanes::default();
    store(need, &mut plane);
    plane
}

/// A bit for each way to press the first [`INNER`] buttons.
type Candidates = [Block; (1 << (2 * INNER)) / 512];

/// Tries every press vector: 4^9 of them for the safe, one to a bit of a vector.
///
/// The bits stand for the presses of the first buttons. For each way to press the other buttons,
/// every bit is tested, a pair of dials at a time, against what is then still needed.
pub(crate) struct Sweep {
    cpu: Cpu,
    slots: Vec<usize>,
    /// For each pair of dials and each value of it, the candidates that add just that.
    adding: Vec<[Candidates; 16]>,
    /// The opposite of the effect of each way to press the other buttons. An index into this, or
    /// into the candidates, is its presses, packed.
    outer: Vec<u32>,
}

impl Sweep {
    /// `None` if there are more than [`MAX_SWEPT`] buttons.
    pub(crate) fn new(cpu: Cpu, problem: &Problem) -> Option<Self> {
        let (slots, mut effects) = buttons(problem);
        if slots.len() > MAX_SWEPT {
            return None;
        }
        // Padding buttons do nothing, so a least solution never presses them.
        effects.resize(effects.len().max(INNER), 0);
        let inner = span(effects[..INNER].iter().map(|&effect| (effect, 4)));
        let outer = span(effects[INNER..].iter().map(|&effect| (neg(effect), 4)));
        let bits = Ring::new(2);
        let mut adding = vec![[Candidates::default(); 16]; problem.places().div_ceil(2)];
        for (presses, effect) in inner.into_iter().enumerate() {
            for (pair, adding) in adding.iter_mut().enumerate() {
                bits.set(&mut adding[effect as usize >> (4 * pair) & 15], presses, 1);
            }
        }
        Some(Self { cpu, slots, adding, outer })
    }

    /// The least presses that add `need` to the dials.
    pub(crate) fn solve(&self, need: u32) -> Option<u32> {
        let presses = dispatch!(self.cpu, simd => self.search(simd, need))?;
        Some(to_slots(&self.slots, presses))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, need: u32) -> Option<u32> {
        let (mut least, mut fewest) = (None, u32::MAX);
        for (outer, &undone) in self.outer.iter().enumerate() {
            let mut rest = add(need, undone) as usize;
            let mut alive = [u64x8::splat(simd, u64::MAX); 2];
            for adding in &self.adding {
                let [low, high] = &adding[rest & 15];
                (alive, rest) =
                    ([alive[0] & low.load(simd), alive[1] & high.load(simd)], rest >> 4);
            }
            if (alive[0] | alive[1]).simd_eq(0).all_true() {
                continue;
            }
            for (index, mut hits) in alive.into_iter().flat_map(|words| *words).enumerate() {
                while hits != 0 {
                    let presses =
                        (outer << (2 * INNER) | (64 * index)) as u32 | hits.trailing_zeros();
                    hits &= hits - 1;
                    if weight(presses) < fewest {
                        (least, fewest) = (Some(presses), weight(presses));
                    }
                }
            }
        }
        least
    }
}

/// A word for each value of a nibble.
struct Table {
    words: Box<[u32; 16]>,
    /// A shuffle for each of their bytes.
    planes: [[u8; 16]; PLANES],
}

impl Table {
    fn new(words: [u32; 16]) -> Self {
        let planes = std::array::from_fn(|plane| words.map(|word| word.to_le_bytes()[plane]));
        Self { words: Box::new(words), planes }
    }
}

/// The presses that clear a pair of dials and touch none before them, and what they add to the
/// need. The Howell form has such presses whenever the board is solvable.
struct Step {
    need: Table,
    presses: Table,
}

/// Clears the dials a pair at a time, then tries every quiet pattern.
///
/// A pair is a nibble, so in a batch each step and each weighing is a byte shuffle, with a board to
/// a byte lane.
pub(crate) struct Direct {
    cpu: Cpu,
    /// The nibbles that hold a dial or a button.
    nibbles: usize,
    steps: [Step; 2 * PLANES],
    quiet: Vec<u32>,
    /// For each quiet pattern and each nibble of some presses, the weight of their sum.
    weights: Vec<[[u8; 16]; 2 * PLANES]>,
}

impl Direct {
    /// `None` if there are too many quiet patterns to try them all.
    pub(crate) fn new(cpu: Cpu, problem: &Problem) -> Option<Self> {
        let (slots, effects) = buttons(problem);
        let dial = |button: usize, cell: usize| (effects[button] >> (2 * cell)) as u8 & 3;
        let system =
            System::new(cpu, &Matrix::from_fn(&Ring::new(4), slots.len(), MAX_DIALS, dial));
        let (image, kernel) = (&system.image, &system.kernel);
        if kernel.size_log2() > MAX_SOLUTIONS_LOG2 {
            return None;
        }

        let clear = |pair: usize, nibble: usize| {
            let start = (nibble as u32) << (4 * pair);
            let (mut need, mut presses) = (start, 0);
            for (row, pivot) in image.pivots.iter().enumerate().filter(|row| row.1.col / 2 == pair)
            {
                let word = image.matrix.row(row)[0].0[0];
                for _ in 0..(need >> (2 * pivot.col) & 3) / u32::from(pivot.value) {
                    (need, presses) =
                        (add(need, neg(word as u32)), add(presses, (word >> 32) as u32));
                }
            }
            (add(need, neg(start)), to_slots(&slots, presses))
        };
        let steps = std::array::from_fn(|pair| {
            let moves: [_; 16] = std::array::from_fn(|nibble| clear(pair, nibble));
            Step { need: Table::new(moves.map(|m| m.0)), presses: Table::new(moves.map(|m| m.1)) }
        });

        let generator = |row: usize| to_slots(&slots, kernel.matrix.row(row)[0].0[0] as u32);
        let quiet = span((0..kernel.pivots.len()).map(generator).zip(kernel.orders()));
        let weigh =
            |added: u32| std::array::from_fn(|nibble| weight(add(nibble as u32, added & 15)) as u8);
        let weights = quiet
            .iter()
            .map(|quiet| std::array::from_fn(|pair| weigh(quiet >> (4 * pair))))
            .collect();
        let nibbles = problem.places().max(problem.slots()).div_ceil(2);
        Some(Self { cpu, nibbles, steps, quiet, weights })
    }

    /// The number of solutions of a solvable board.
    pub(crate) fn solutions(&self) -> usize {
        self.quiet.len()
    }

    /// The least presses that add `need` to the dials.
    pub(crate) fn solve(&self, mut need: u32) -> Option<u32> {
        let mut presses = 0;
        for (pair, step) in self.steps[..self.nibbles].iter().enumerate() {
            let nibble = need as usize >> (4 * pair) & 15;
            need = add(need, step.need.words[nibble]);
            presses = add(presses, step.presses.words[nibble]);
        }
        if need != 0 {
            return None;
        }
        // With its index below each weight, the first least solution is a plain minimum, which vectorises.
        let mut least = u32::MAX;
        dispatch!(self.cpu, _ => for (index, &quiet) in self.quiet.iter().enumerate() {
            least = least.min(weight(add(presses, quiet)) << 16 | index as u32);
        });
        Some(add(presses, self.quiet[least as usize & 0xffff]))
    }

    /// The minima of the boards in `blocks`, which hold [`PLANES`] lines for each block.
    pub(crate) fn batch(&self, blocks: &[Lanes<u8>], counts: &mut [Count]) {
        dispatch!(self.cpu, simd => {
            let mut minima = Lanes::default();
            for (block, counts) in blocks.as_chunks().0.iter().zip(counts.chunks_mut(BLOCK)) {
                if self.nibbles <= 5 {
                    self.solve_block::<_, 5>(simd, block, &mut minima);
                } else {
                    self.solve_block::<_, 8>(simd, block, &mut minima);
                }
                widen_to_counts(&minima, counts);
            }
        });
    }

    /// Like [`Self::batch`], with the presses that [`Self::solve`] would give, a byte for each of
    /// `slots`.
    pub(crate) fn batch_presses(
        &self,
        blocks: &[Lanes<u8>],
        slots: usize,
        counts: &mut [Count],
        presses: &mut [u8],
    ) {
        let mut lines = [Lanes::default(); MAX_DIALS];
        let mut minima = Lanes::default();
        let answers = counts.chunks_mut(BLOCK).zip(presses.chunks_mut(BLOCK * slots));
        for (block, (counts, presses)) in blocks.as_chunks().0.iter().zip(answers) {
            dispatch!(self.cpu, simd => self.least_presses(simd, block, &mut lines, &mut minima));
            widen_to_counts(&minima, counts);
            records::write(self.cpu, &lines[..slots], presses);
        }
    }

    /// Writes each board's minimum, or all ones if it has none.
    #[inline(always)]
    fn solve_block<S: Simd, const NIBBLES: usize>(
        &self,
        simd: S,
        block: &[Lanes<u8>; PLANES],
        minima: &mut Lanes<u8>,
    ) {
        let lanes = S::u8s::LEN;
        let none = S::u8s::splat(simd, u8::MAX);
        for (start, minima) in (0..).step_by(lanes).zip(minima.0.chunks_exact_mut(lanes)) {
            let (presses, left) = self.clear_pairs::<S, NIBBLES>(simd, block, start);
            let nibbles = nibbles::<S, NIBBLES>(&presses);
            let mut least = none;
            for tables in &self.weights {
                least = least.min(weigh_with(simd, &nibbles, tables));
            }
            left.simd_eq(0).select(least, none).store_slice(minima);
        }
    }

    /// [`Self::solve_block`], keeping a line for each press of the first least solution.
    #[inline(always)]
    fn least_presses<S: Simd>(
        &self,
        simd: S,
        block: &[Lanes<u8>; PLANES],
        lines: &mut [Lanes<u8>; MAX_DIALS],
        minima: &mut Lanes<u8>,
    ) {
        const NIBBLES: usize = 2 * PLANES;
        let none = S::u8s::splat(simd, u8::MAX);
        for start in (0..BLOCK).step_by(S::u8s::LEN) {
            let lanes = start..start + S::u8s::LEN;
            let (presses, left) = self.clear_pairs::<S, NIBBLES>(simd, block, start);
            let nibbles = nibbles::<S, NIBBLES>(&presses);
            let mut least = none;
            let mut best = [none; PLANES];
            for (tables, quiet) in self.weights.iter().zip(&self.quiet) {
                let weight = weigh_with(simd, &nibbles, tables);
                let is_better = weight.simd_lt(least);
                least = least.min(weight);
                for (best, byte) in best.iter_mut().zip(quiet.to_le_bytes()) {
                    *best = is_better.select(S::u8s::splat(simd, byte), *best);
                }
            }
            for (plane, lines) in lines.chunks_mut(4).enumerate() {
                let mut four =
                    add_dials(presses[plane], best[plane], S::u8s::splat(simd, LOW as u8));
                for line in lines {
                    (four & 3).store_slice(&mut line.0[lanes.clone()]);
                    four >>= 2;
                }
            }
            left.simd_eq(0).select(least, none).store_slice(&mut minima.0[lanes]);
        }
    }

    /// Some presses for the vector of boards from lane `start`, and bytes that are 0 if they solve it.
    #[inline(always)]
    fn clear_pairs<S: Simd, const NIBBLES: usize>(
        &self,
        simd: S,
        block: &[Lanes<u8>; PLANES],
        start: usize,
    ) -> ([S::u8s; PLANES], S::u8s) {
        let planes = NIBBLES.div_ceil(2);
        let low = S::u8s::splat(simd, LOW as u8);
        let mut need = [S::u8s::splat(simd, 0); PLANES];
        let mut presses = need;
        for plane in 0..planes {
            need[plane] = S::u8s::from_slice(simd, &block[plane].0[start..start + S::u8s::LEN]);
        }
        for (pair, step) in self.steps[..NIBBLES].iter().enumerate() {
            let nibble = nibble::<S>(&need, pair);
            for plane in 0..planes {
                let more = lookup(simd, &step.presses.planes[plane], nibble);
                presses[plane] = add_dials(presses[plane], more, low);
                if plane >= pair / 2 {
                    let change = lookup(simd, &step.need.planes[plane], nibble);
                    need[plane] = add_dials(need[plane], change, low);
                }
            }
        }
        (presses, need[0] | need[1] | need[2] | need[3])
    }
}

/// Turns each board's minimum, or all ones if it has none, into its count.
#[inline(always)]
fn widen_to_counts(minima: &Lanes<u8>, counts: &mut [Count]) {
    for (count, &minimum) in counts.iter_mut().zip(&minima.0) {
        *count = Count::from_lane((minimum as i8).into());
    }
}

/// The weight of each lane's presses plus the quiet pattern of `tables`.
#[inline(always)]
fn weigh_with<S: Simd>(simd: S, nibbles: &[S::u8s], tables: &[[u8; 16]; 2 * PLANES]) -> S::u8s {
    let mut weight = S::u8s::splat(simd, 0);
    for (table, &nibble) in tables.iter().zip(nibbles) {
        weight += lookup(simd, table, nibble);
    }
    weight
}

#[inline(always)]
fn nibbles<S: Simd, const NIBBLES: usize>(planes: &[S::u8s; PLANES]) -> [S::u8s; NIBBLES] {
    let mut nibbles = [planes[0]; NIBBLES];
    for (pair, out) in nibbles.iter_mut().enumerate() {
        *out = nibble::<S>(planes, pair);
    }
    nibbles
}

#[inline(always)]
fn nibble<S: Simd>(planes: &[S::u8s; PLANES], pair: usize) -> S::u8s {
    if pair.is_multiple_of(2) { planes[pair / 2] & 15 } else { planes[pair / 2] >> 4 }
}
