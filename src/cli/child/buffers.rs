//! The two buffers that a library's `solve` gets, laid out so that a stray access is caught.
//!
//! ```text
//! | guard | boards, read-only  | guard |      | guard | canaries  minima  canaries | guard |
//! ```
//!
//! A guard is a stretch of pages that cannot be touched. Each call puts its buffers against one guard or at
//! some offset from it. A write beside `minima` that misses the guards changes a canary.

#![expect(unsafe_code, reason = "page protection and signal handlers have no safe interface")]

use std::fmt;
use std::io::Read;
use std::ops::Range;

use anyhow::{Context, Result};
use region::{Allocation, Protection};

use super::call::{Call, LINE, Position};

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

/// A bad access by `solve`.
#[derive(Clone, Copy)]
pub enum Misuse {
    /// The index of a byte, and the length of the buffer.
    Boards(isize, usize),
    /// The index of an entry, and the count.
    Minima(isize, usize),
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |index: isize| if index < 0 { "before the start" } else { "past the end" };
        match *self {
            Self::Boards(index, len) if (0..len as isize).contains(&index) => {
                write!(f, "`solve` wrote to its input, which is read-only: boards[{index}]")
            }
            Self::Boards(index, len) => {
                write!(
                    f,
                    "`solve` read {} of its input: boards[{index}], of {len} bytes",
                    side(index)
                )
            }
            Self::Minima(index, count) => write!(
                f,
                "`solve` went {} of its output: it read or wrote to minima[{index}], but count is {count}",
                side(index)
            ),
        }
    }
}

pub struct Buffers {
    boards: Guarded,
    minima: Guarded,
    /// The bytes of a board.
    places: usize,
}

impl Buffers {
    /// For calls of up to `most` boards.
    pub fn new(places: usize, most: usize) -> Result<Self> {
        let boards = Guarded::new(most.checked_mul(places).context("too many boards")?)?;
        Ok(Self { boards, minima: Guarded::new(most * size_of::<i32>())?, places })
    }

    /// Reads the boards of a call, and lends `work` them and room for their minima. Returns the minima.
    pub fn lend(
        &mut self,
        Call { count, placement }: Call,
        input: &mut impl Read,
        work: impl FnOnce(&[u8], &mut [i32]) -> Result<()>,
    ) -> Result<Result<&[i32], Misuse>> {
        let range = self.boards.range(placement.boards, count * self.places);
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

/// Names the cause of a segmentation fault from its address.
#[cfg(unix)]
mod handler {
    use std::ffi::{c_int, c_void};
    use std::io::Write;
    use std::ops::Range;
    use std::os::fd::OwnedFd;
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::Misuse;
    use crate::cli::child::MISUSE;
    use crate::cli::outcome::Outcome;

    const SIGNALS: [c_int; 2] = [libc::SIGSEGV, libc::SIGBUS];

    struct Installed {
        report: OwnedFd,
        /// The addresses of each buffer's pages, with its guards.
        boards: Range<usize>,
        minima: Range<usize>,
        /// What handled each signal before, such as a sanitizer.
        previous: [libc::sigaction; 2],
    }

    static INSTALLED: OnceLock<Installed> = OnceLock::new();
    /// The address and the length of the boards in this call, and then of the minima.
    static CALL: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];

    pub fn install(report: OwnedFd, boards: Range<usize>, minima: Range<usize>) {
        // SAFETY: all zeros is a valid `sigaction`, and `on_fault` has the type that `SA_SIGINFO` asks for.
        let previous = SIGNALS.map(|signal| unsafe {
            let [mut action, mut previous]: [libc::sigaction; 2] = std::mem::zeroed();
            action.sa_sigaction = (on_fault as *const ()).addr();
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, &mut previous);
            previous
        });
        INSTALLED.get_or_init(|| Installed { report, boards, minima, previous });
    }

    pub fn watch(boards: &[u8], minima: &[i32]) {
        let values = [boards.as_ptr().addr(), boards.len(), minima.as_ptr().addr(), minima.len()];
        CALL.iter().zip(values).for_each(|(shared, value)| shared.store(value, Relaxed));
    }

    /// It neither allocates nor locks, as a signal handler must not.
    extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        let Some(installed) = INSTALLED.get() else { std::process::abort() };
        // SAFETY: the system passes a valid `siginfo_t`, and these two signals have an address.
        let address = unsafe { (*info).si_addr() }.addr();
        let [boards, len, minima, count] = CALL.each_ref().map(|shared| shared.load(Relaxed));
        let misuse = if installed.boards.contains(&address) {
            Misuse::Boards(address.wrapping_sub(boards) as isize, len)
        } else if installed.minima.contains(&address) {
            Misuse::Minima((address.wrapping_sub(minima) as isize).div_euclid(4), count)
        } else {
            let previous = &installed.previous[usize::from(signal == SIGNALS[1])];
            // SAFETY: it restores the earlier action, which gets the signal when the instruction is retried. A
            // signal that was sent, and not caused by an instruction, has to be sent again.
            unsafe {
                libc::sigaction(signal, previous, std::ptr::null_mut());
                if (*info).si_code <= 0 {
                    libc::raise(signal);
                }
            }
            return;
        };
        let mut line = std::io::Cursor::new([0; 200]);
        let _ = writeln!(line, "{MISUSE}{misuse}");
        let _ = rustix::io::write(&installed.report, &line.get_ref()[..line.position() as usize]);
        // SAFETY: it only ends the process.
        unsafe { libc::_exit(Outcome::FoundFault as c_int) }
    }
}
