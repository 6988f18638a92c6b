//! Connects the two home engines, [`lights`](crate::lights) and [`dials`](crate::dials), to puzzles and
//! boards.

use std::cell::RefCell;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::options::Engine;
use crate::dials::echelon::{Echelon, Pivot};
use crate::dials::sweep::Sweep;
use crate::dials::{self, Dials, word};
use crate::general::algebra::{Matrix, Ring, System};
use crate::general::problem::{Class, Problem};
use crate::lights::Lights;
use crate::lights::row::{self, Shape, Words};
use crate::model::{Presses, nonzero_bits};
use crate::simd::counter::padded;
use crate::simd::planes::{self, BOARDS, Plane, RUN};
use crate::simd::records::Format;
use crate::simd::{Cpu, dispatch};
use crate::{Board, Count};

/// The dials engine tries every quiet pattern, so it takes a puzzle only if there are at most 2^10.
const MAX_DIAL_SOLUTIONS_LOG2: f64 = 10.0;

pub(super) struct Home {
    cpu: Cpu,
    pub(super) kernel: Kernel,
    /// A board as bytes.
    format: Format,
    slots: usize,
    /// The fewest boards that are quicker as a block than one at a time.
    fewest_for_block: usize,
    /// The one board that solves the puzzle, as lit cells or as dials. It is unused if there are several.
    target: Words,
}

pub(super) enum Kernel {
    Lights(Lights),
    LightsSweep(Lights),
    LightsSliced(Lights),
    Dials(Dials),
    /// With the slot of each button.
    DialsSweep(Sweep, Vec<usize>),
}

thread_local! {
    /// The planes that a block is solved in. Clearing them would take as long as solving it.
    static SCRATCH: RefCell<Vec<Plane>> = RefCell::default();
    /// A block's boards as bytes, for a sweep.
    static UNSLICED: RefCell<Vec<u8>> = RefCell::default();
}
/// Those planes hold the boards, the presses, and the dials engine's own.
const BOARD_PLANES: usize = row::MAX * row::MAX;
const PRESS_PLANES: usize = padded(BOARD_PLANES);

impl Home {
    /// `None` if the problem is not for this engine.
    pub(super) fn new(cpu: Cpu, problem: &Problem, engine: Engine) -> Option<Self> {
        let target = || problem.puzzle().solved_board();
        let (kernel, target) = match problem.class {
            Class::Lights { rows, cols } => {
                let shape = Shape { rows, cols };
                let kernel = match engine {
                    Engine::Sweep => Kernel::LightsSweep,
                    Engine::Sliced => Kernel::LightsSliced,
                    _ => Kernel::Lights,
                };
                (kernel(Lights::new(cpu, shape)), shape.words(&target()))
            }
            Class::Dials => {
                let (matrix, slots) = (problem.matrix(), problem.buttons().collect::<Vec<_>>());
                let effects: Vec<u32> =
                    (0..slots.len()).map(|row| matrix.row(row)[0].0[0] as u32).collect();
                let kernel = match engine {
                    Engine::Sweep => {
                        Kernel::DialsSweep(Sweep::new(cpu, problem.places(), effects)?, slots)
                    }
                    Engine::Sliced => return None,
                    _ => Kernel::Dials(Dials::new(cpu, eliminate(cpu, problem, &effects, &slots)?)),
                };
                (kernel, [word::pack(target().iter()).into(), 0, 0, 0])
            }
            Class::Plus { .. } | Class::Torus { .. } | Class::General => return None,
        };
        Some(Self {
            cpu,
            fewest_for_block: Self::fewest_for_block(cpu, &kernel),
            kernel,
            format: Format::of_boards(problem.puzzle()),
            slots: problem.slots(),
            target,
        })
    }

    /// The least presses that take `board` to `target`, and their number.
    pub(super) fn solve(&self, board: &Board, target: &Board) -> Option<(Presses, u32)> {
        let need = match self.lights() {
            Some(lights) => xor(lights.shape().words(board), &lights.shape().words(target)),
            None => {
                [word::sub(word::pack(target.iter()), word::pack(board.iter())).into(), 0, 0, 0]
            }
        };
        dispatch!(self.cpu, simd => self.solve_need(simd, &need))
    }

    fn lights(&self) -> Option<&Lights> {
        match &self.kernel {
            Kernel::Lights(lights) | Kernel::LightsSweep(lights) | Kernel::LightsSliced(lights) => {
                Some(lights)
            }
            Kernel::Dials(_) | Kernel::DialsSweep(..) => None,
        }
    }

    /// The least presses that toggle some cells, or that add to the dials, and their number.
    #[inline(always)]
    fn solve_need<S: Simd>(&self, simd: S, need: &Words) -> Option<(Presses, u32)> {
        let of_rows = |lights: &Lights, (words, count)| {
            let Shape { rows, cols } = lights.shape();
            (Presses::Bits { words, rows: rows as u8, cols: cols as u8 }, count)
        };
        let of_dials =
            |dials| (Presses::Dials { dials, len: self.slots as u8 }, word::weight(dials));
        Some(match &self.kernel {
            Kernel::Lights(lights) => of_rows(lights, lights.solve(simd, need)?),
            Kernel::LightsSweep(lights) => of_rows(lights, lights.sweep(need)?),
            Kernel::LightsSliced(lights) => of_rows(lights, lights.sliced_sweep(need)?),
            Kernel::Dials(dials) => of_dials(dials.solve(need[0] as u32)?),
            Kernel::DialsSweep(sweep, slots) => {
                of_dials(to_slots(slots, sweep.solve(need[0] as u32)?))
            }
        })
    }

    /// Whether it solves a block of boards at a time. The sweeps fill their vectors with one board.
    pub(super) fn is_bit_sliced(&self) -> bool {
        matches!(self.kernel, Kernel::Lights(_) | Kernel::Dials(_))
    }

    /// About how long a board takes in a batch, in multiples of the time for a 10×10 board.
    pub(super) fn work(&self) -> usize {
        match &self.kernel {
            Kernel::Lights(lights) => lights.solutions(),
            Kernel::Dials(dials) => dials.solutions().div_ceil(16),
            _ => 256,
        }
    }

    /// The bits of a cell.
    fn bits(&self) -> usize {
        if self.lights().is_some() { 1 } else { 2 }
    }

    /// The bytes of a board, and those of its presses, which are 0 if none are wanted.
    fn strides(&self, presses: &[u8]) -> (usize, usize) {
        (self.format.stride(), if presses.is_empty() { 0 } else { self.slots })
    }

    /// A block takes as long however few boards it holds. These are measured ratios.
    fn fewest_for_block(cpu: Cpu, kernel: &Kernel) -> usize {
        let with_widest_vectors = match kernel {
            Kernel::Lights(lights) => 32 + lights.solutions() / 3,
            Kernel::Dials(dials) => 12 + dials.solutions() / 8,
            _ => return usize::MAX,
        };
        let parts = dispatch!(cpu, simd => Plane::parts(simd));
        (with_widest_vectors * (parts + 1) / 2).min(BOARDS)
    }

    /// Solves boards of a byte a cell. `presses` is empty, or gets a byte for each slot of each board.
    /// Returns false if some board is no state of the puzzle.
    pub(super) fn solve_bytes(
        &self,
        mut boards: &[u8],
        counts: &mut [Count],
        mut presses: &mut [u8],
    ) -> bool {
        let (places, slots) = self.strides(presses);
        counts.chunks_mut(BOARDS).all(|counts| {
            let boards = boards.split_off(..counts.len() * places).expect("each has a board");
            let presses = presses.split_off_mut(..counts.len() * slots).expect("each has room");
            if counts.len() < self.fewest_for_block {
                let is_valid = self.format.are_values(boards);
                if is_valid {
                    self.solve_singly(boards, counts, presses);
                }
                is_valid
            } else if counts.len() < RUN {
                self.solve_short_block(boards, counts, presses)
            } else {
                with_scratch(|own, scratch| {
                    let own = &mut own[..self.bits() * places];
                    let is_valid = planes::slice(self.cpu, &self.format, self.bits(), boards, own);
                    self.solve_in(own, scratch, counts, presses);
                    is_valid
                })
            }
        })
    }

    /// Pads the boards to the shortest block that there is.
    fn solve_short_block(&self, boards: &[u8], counts: &mut [Count], presses: &mut [u8]) -> bool {
        let mut padded = boards.to_vec();
        padded.resize(RUN * self.format.stride(), 0);
        let (mut all_counts, mut all_presses) =
            ([Count::default(); RUN], vec![0; presses.len() / counts.len() * RUN]);
        let is_valid = self.solve_bytes(&padded, &mut all_counts, &mut all_presses);
        counts.copy_from_slice(&all_counts[..counts.len()]);
        presses.copy_from_slice(&all_presses[..presses.len()]);
        is_valid
    }

    fn solve_singly(&self, boards: &[u8], counts: &mut [Count], mut presses: &mut [u8]) {
        let (places, slots) = self.strides(presses);
        dispatch!(self.cpu, simd => for (index, count) in counts.iter_mut().enumerate() {
            let (rest, mut need) = (&boards[index * places..], self.target);
            if self.lights().is_some() {
                for (word, need) in need.iter_mut().enumerate().take(places.div_ceil(64)) {
                    *need ^= lit_bits(simd, &rest[64 * word..]);
                }
            } else {
                need[0] = word::sub(need[0] as u32, word::pack(rest[..places].iter().copied())).into();
            }
            let found = self.solve_need(simd, &need);
            *count = found.as_ref().map_or(Count::UNSOLVABLE, |found| Count::from_wide_lane(found.1.into()));
            if slots > 0 {
                write_presses(found.map(|found| found.0), presses.split_off_mut(..slots).expect("each has room"));
            }
        });
    }

    /// [`Self::solve_bytes`] for full blocks that are sliced already.
    pub(super) fn solve_blocks(
        &self,
        blocks: &[Plane],
        counts: &mut [Count],
        mut presses: &mut [u8],
    ) {
        let (places, slots) = self.strides(presses);
        with_scratch(|_, scratch| {
            for (block, counts) in
                blocks.chunks(self.bits() * places).zip(counts.chunks_mut(BOARDS))
            {
                let presses = presses.split_off_mut(..BOARDS * slots).expect("each has room");
                if !self.is_bit_sliced() {
                    UNSLICED.with_borrow_mut(|boards| {
                        boards.resize(BOARDS * places, 0);
                        planes::unslice(self.cpu, self.bits(), block, boards);
                        self.solve_singly(boards, counts, presses);
                    });
                } else {
                    self.solve_in(block, scratch, counts, presses);
                }
            }
        });
    }

    fn solve_in(
        &self,
        block: &[Plane],
        scratch: &mut [Plane],
        counts: &mut [Count],
        presses: &mut [u8],
    ) {
        let (sliced, scratch) = scratch.split_at_mut(PRESS_PLANES);
        let wanted = if presses.is_empty() { 0 } else { self.bits() * self.slots };
        match &self.kernel {
            Kernel::Dials(dials) => dials.solve_block(
                (block, self.target[0] as u32),
                scratch,
                &mut sliced[..wanted],
                counts,
            ),
            Kernel::Lights(lights) if self.target == Words::default() => {
                lights.solve_block(block, (sliced, wanted > 0), counts)
            }
            Kernel::Lights(lights) => {
                for (cell, (lit, plane)) in scratch.iter_mut().zip(block).enumerate() {
                    let flip = (self.target[cell / 64] >> (cell % 64) & 1).wrapping_neg() as u8;
                    *lit = Plane(plane.0.map(|byte| byte ^ flip));
                }
                lights.solve_block(scratch, (sliced, wanted > 0), counts);
            }
            _ => unreachable!("a sweep takes one board at a time"),
        }
        if wanted > 0 {
            planes::unslice(self.cpu, self.bits(), &sliced[..wanted], presses);
        }
    }
}

/// Lends planes for a block of boards, and planes to solve it in.
fn with_scratch<T>(work: impl FnOnce(&mut [Plane], &mut [Plane]) -> T) -> T {
    SCRATCH.with_borrow_mut(|planes| {
        planes.resize(
            BOARD_PLANES + PRESS_PLANES + BOARD_PLANES.max(dials::batch::SCRATCH),
            Plane::ZERO,
        );
        let (boards, rest) = planes.split_at_mut(BOARD_PLANES);
        work(boards, rest)
    })
}

/// A bit for each of the first 64 cells.
#[inline(always)]
fn lit_bits<S: Simd>(simd: S, cells: &[u8]) -> u64 {
    match cells.first_chunk::<64>() {
        Some(cells) => u8x64::from_slice(simd, cells).simd_eq(1).to_bitmask(),
        None => nonzero_bits(cells),
    }
}

/// Writes presses, or zeros if there are none, a byte each.
#[inline(always)]
fn write_presses(presses: Option<Presses>, bytes: &mut [u8]) {
    match presses {
        Some(Presses::Bits { words, cols, .. }) => {
            for (bytes, row) in bytes.chunks_mut(cols.into()).zip(words) {
                (0..).zip(bytes).for_each(|(col, byte)| *byte = (row >> col) as u8 & 1);
            }
        }
        Some(Presses::Dials { dials, .. }) => {
            (0..).zip(bytes).for_each(|(slot, byte)| *byte = word::get(dials, slot) as u8)
        }
        _ => bytes.fill(0),
    }
}

fn xor(a: Words, b: &Words) -> Words {
    std::array::from_fn(|index| a[index] ^ b[index])
}

/// Moves each button's presses to its slot.
fn to_slots(slots: &[usize], presses: u32) -> u32 {
    slots.iter().enumerate().map(|(button, slot)| word::get(presses, button) << (2 * slot)).sum()
}

/// The Howell form of the buttons' effects. `None` if there are too many quiet patterns.
fn eliminate(cpu: Cpu, problem: &Problem, effects: &[u32], slots: &[usize]) -> Option<Echelon> {
    let entry = |button: usize, dial: usize| word::get(effects[button], dial) as u8;
    let System { image, kernel, .. } =
        System::new(cpu, &Matrix::from_fn(&Ring::new(4), slots.len(), word::MAX, entry));
    if kernel.size_log2() > MAX_DIAL_SOLUTIONS_LOG2 {
        return None;
    }
    // A row of the image is an effect, followed by the presses that have it.
    let pivots = image.pivots.iter().enumerate().map(|(row, pivot)| {
        let row = image.matrix.row(row)[0].0[0];
        Pivot { dial: pivot.col, effect: row as u32, presses: to_slots(slots, (row >> 32) as u32) }
    });
    let generator = |row: usize| to_slots(slots, kernel.matrix.row(row)[0].0[0] as u32);
    Some(Echelon {
        dials: problem.places(),
        buttons: problem.slots(),
        pivots: pivots.collect(),
        quiet: word::span((0..kernel.pivots.len()).map(generator).zip(kernel.orders())),
    })
}
