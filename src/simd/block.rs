//! Boards or presses of a byte a place, turned on their side for a kernel to work on a block at a time.

use super::lanes::{BLOCK, Lanes};
use super::records::{self, Format};
use crate::Puzzle;
use crate::simd::{Cpu, dispatch};

/// The most lines of a block. It then takes 8 MiB.
const MAX_LINES: usize = 1 << 16;

/// Up to [`BLOCK`] records, each in a lane.
pub(crate) struct Block {
    /// `None` if a record is too long, or empty.
    format: Option<Format>,
    /// One for each byte of a record.
    pub(crate) lines: Vec<Lanes<u8>>,
}

impl Block {
    pub(crate) fn of_boards(puzzle: &Puzzle) -> Self {
        Self::new(puzzle.places(), |place| puzzle.has_cell(place), puzzle.modulus())
    }

    pub(crate) fn of_presses(puzzle: &Puzzle) -> Self {
        Self::new(puzzle.slots(), |slot| puzzle.has_button(slot), puzzle.modulus())
    }

    fn new(len: usize, exists: impl Fn(usize) -> bool, modulus: u8) -> Self {
        let format =
            (1..=MAX_LINES).contains(&len).then(|| Format::of_values(len, exists, modulus));
        let lines = vec![Lanes::default(); format.as_ref().map_or(0, Format::stride)];
        Self { format, lines }
    }

    /// Returns false if the records do not fit a block, or one has a bad value. The caller then takes them
    /// one by one, which names any fault.
    pub(crate) fn read(&mut self, records: &[u8]) -> bool {
        let Some(format) = &self.format else { return false };
        let count = records.len() / format.stride();
        debug_assert!(count <= BLOCK);
        dispatch!(Cpu::best(), simd => format.read(simd, records, count, &mut self.lines))
    }

    pub(crate) fn write(&self, records: &mut [u8]) {
        records::write(Cpu::best(), &self.lines, records);
    }
}
