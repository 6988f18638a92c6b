//! The two buffers that a library's `solve` gets, laid out so that a stray access is caught.
//!
//! ```text
//! | guard | boards, read-only  | guard |      | guard | canaries  minima  canaries | guard |
//! ```
//!
//! A guard is a stretch of pages that cannot be touched. Each call puts its buffers against one guard or at
//! some offset from it. A write beside `minima` that misses the guards changes a canary.

#![expect(unsafe_code, reason = "page protection has no safe interface")]

use std::io::Read;
use std::ops::Range;

use anyhow::{Context, Result};
use region::{Allocation, Protection};

use super::call::{Call, LINE, Position};
#[cfg(unix)]
use super::handler;
use super::misuse::Misuse;

/// The bytes of a guard. It is a multiple of every system's page size.
const GUARD: usize = 1 << 20;
/// Fills `minima` and its surroundings before a call, to show which entries were written.
pub const CANARY: i32 = i32::MIN + 0x5eed;
/// The most canaries on each side of `minima`.
const MARGIN: usize = 512;

/// Pages between two guards.
struct Guarded {
    pages: Allocation,
    /// The bytes between the guards.
    room: usize,
}

impl Guarded {
    /// With room for `len` bytes at any position, and for canaries.
    fn new(len: usize) -> Result<Self> {
        let room = (len + LINE + 4 * MARGIN).next_multiple_of(region::page::size());
        let mut guarded = Self { pages: region::alloc(room + 2 * GUARD, Protection::NONE)?, room };
        guarded.protect(0..room, Protection::READ_WRITE)?;
        Ok(guarded)
    }

    /// Which of the bytes between the guards a buffer takes.
    fn range(&self, position: Position, len: usize) -> Range<usize> {
        match position {
            Position::Offset(offset) => offset..offset + len,
            Position::End => self.room - len..self.room,
        }
    }

    fn start(&mut self) -> *mut u8 {
        self.pages.as_mut_ptr::<u8>().wrapping_add(GUARD)
    }

    fn protect(&mut self, range: Range<usize>, protection: Protection) -> Result<()> {
        assert!(range.end <= self.room);
        // SAFETY: these pages are our own, and nothing borrows them.
        Ok(unsafe { region::protect(self.start().add(range.start), range.len(), protection) }?)
    }
}

pub struct Buffers {
    boards: Guarded,
    minima: Guarded,
    /// The bytes of a board.
    board_len: usize,
}

impl Buffers {
    /// For calls of up to `most` boards.
    pub fn new(board_len: usize, most: usize) -> Result<Self> {
        let boards = Guarded::new(most.checked_mul(board_len).context("too many boards")?)?;
        Ok(Self { boards, minima: Guarded::new(most * size_of::<i32>())?, board_len })
    }

    /// Reads the boards of a call, and lends `work` them and room for their minima. Returns the minima.
    pub fn lend(
        &mut self,
        Call { count, placement }: Call,
        input: &mut impl Read,
        work: impl FnOnce(&[u8], &mut [i32]) -> Result<()>,
    ) -> Result<Result<&[i32], Misuse>> {
        let range = self.boards.range(placement.boards, count * self.board_len);
        self.boards.protect(range.clone(), Protection::READ_WRITE)?;
        let start = self.boards.start().wrapping_add(range.start);
        // SAFETY: the range lies between the guards, and is writable.
        input.read_exact(unsafe { std::slice::from_raw_parts_mut(start, range.len()) })?;
        self.boards.protect(range.clone(), Protection::READ)?;
        // SAFETY: the same range is still readable. All of `minima`'s room is writable, and aligned to a page.
        let (boards, room) = unsafe {
            (
                std::slice::from_raw_parts(start, range.len()),
                std::slice::from_raw_parts_mut(
                    self.minima.start().cast::<i32>(),
                    self.minima.room / 4,
                ),
            )
        };

        let first = self.minima.range(placement.minima, 4 * count).start / 4;
        let before = first.saturating_sub(MARGIN)..first;
        let after = first + count..room.len().min(first + count + MARGIN);
        room[before.start..after.end].fill(CANARY);
        let minima = &mut room[first..first + count];
        #[cfg(unix)]
        handler::watch(boards, minima);
        work(boards, minima)?;
        Ok(match after.chain(before).find(|&index| room[index] != CANARY) {
            Some(index) => Err(Misuse::Minima(index as isize - first as isize, count)),
            None => Ok(&room[first..first + count]),
        })
    }

    /// From now on, a fault in a guard or in the boards ends the process, after writing a line to `report`.
    #[cfg(unix)]
    pub fn report_faults_to(&mut self, report: std::os::fd::OwnedFd) {
        let extent = |guarded: &Guarded| guarded.pages.as_range();
        handler::install(report, extent(&self.boards), extent(&self.minima));
    }
}
