//! Solves a NumPy array of boards in parallel, one cache-sized chunk at a time.
//!
//! Packing a board into bits takes longer than solving it. So each thread takes a chunk from a shared
//! queue, packs it, and solves it while it is still in that thread's cache.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use douse::{Batch, Count, Puzzle, Solver};
use rayon::prelude::*;

use crate::array_view::ArrayView;
use crate::runner::Job;

/// A chunk has at most this many bytes of boards, so that they fit the L2 cache together with their
/// packed form and their answers.
const CHUNK_BYTES: usize = 1 << 18;
/// Chunks start at one board, and grow only while one takes less than this. Ctrl-C is checked
/// between chunks, so it is noticed soon even if each board is slow.
const MAX_CHUNK_TIME: Duration = Duration::from_millis(5);
/// The factor by which chunks grow.
const GROWTH: usize = 8;

/// Boards that are still to solve, and where their answers go.
pub struct Work<'a> {
    pub boards: ArrayView<'a>,
    /// The index in `boards` of the first board that is still to solve.
    pub first: usize,
    /// The cells that each board leaves wrong. Empty unless the closest boards are wanted.
    pub left: &'a mut [i64],
    pub counts: &'a mut [i64],
    pub proved: &'a mut [bool],
    /// Empty if the caller wants no presses.
    pub presses: &'a mut [u8],
}

impl Work<'_> {
    /// Splits off the next `most` boards or fewer. Returns `None` if none are left.
    fn take(&mut self, most: usize) -> Option<Self> {
        let boards = self.counts.len();
        let taken = most.min(boards);
        let slots = self.presses.len().checked_div(boards)?;
        self.first += taken;
        Some(Self {
            boards: self.boards,
            first: self.first - taken,
            left: self.left.split_off_mut(..taken.min(self.left.len()))?,
            counts: self.counts.split_off_mut(..taken)?,
            proved: self.proved.split_off_mut(..taken)?,
            presses: self.presses.split_off_mut(..taken * slots)?,
        })
    }
}

/// The number of boards in a full chunk. It is a power of two, so that no SIMD lane is left empty.
fn chunk_len(puzzle: &Puzzle) -> usize {
    1 << (CHUNK_BYTES / puzzle.places()).max(1).ilog2()
}

/// Runs `work` on equal chunks in parallel, which suits jobs that take the same time for any board.
///
/// `out` has `each` items for each board. `work` gets the indices of a chunk's boards, their part of
/// `out`, and a scratch buffer.
pub fn for_each_chunk<T: Send>(
    puzzle: &Puzzle,
    out: &mut [T],
    each: usize,
    job: &Job,
    work: impl Fn(Range<usize>, &mut [T], &mut Vec<u8>) -> douse::Result<()> + Sync,
) -> douse::Result<()> {
    let boards = chunk_len(puzzle);
    let chunks = out.par_chunks_mut(boards * each).enumerate().filter(|_| !job.is_cancelled());
    chunks.try_for_each_init(Vec::new, |scratch, (index, out)| {
        work(index * boards..index * boards + out.len() / each, out, scratch)
    })
}

/// Solves all of `work`, on at most one thread for each full chunk.
pub fn solve(solver: &Solver, work: Work, job: &Job) -> douse::Result<()> {
    let bytes = work.counts.len() * work.boards.len();
    let threads = rayon::current_num_threads().min(bytes.div_ceil(CHUNK_BYTES));
    let work = Mutex::new(work);
    (0..threads).into_par_iter().try_for_each(|_| solve_chunks(solver, &work, job))
}

/// One thread's loop: takes chunks from `work` and solves them, until none are left.
fn solve_chunks(solver: &Solver, work: &Mutex<Work>, job: &Job) -> douse::Result<()> {
    let lock = || work.lock().unwrap_or_else(PoisonError::into_inner);
    let is_transposed = lock().boards.is_transposed();
    // In a transposed array, a chunk is one short run of memory for each cell. Larger chunks make
    // the runs long enough for the prefetcher.
    let largest = chunk_len(solver.puzzle()) * if is_transposed { 4 } else { 1 };
    let take = |most| lock().take(most);
    let mut batch = Batch::new(solver.puzzle());
    let (mut left, mut counts, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
    let mut size = 1;
    while let Some(chunk) = take(size).filter(|_| !job.is_cancelled()) {
        let start = Instant::now();
        batch.clear();
        let boards = chunk.first..chunk.first + chunk.counts.len();
        match is_transposed {
            true => batch.extend_from_places(chunk.boards.by_places(boards, &mut scratch))?,
            false => batch.extend_from_bytes(chunk.boards.by_records(boards, &mut scratch))?,
        }
        counts.resize(batch.len(), Count::default());
        left.resize(chunk.left.len(), Count::default());
        if !left.is_empty() {
            solver.solve_batch_closest(
                &batch,
                &mut left,
                &mut counts,
                chunk.presses,
                &job.control,
            )?;
        } else if chunk.presses.is_empty() {
            solver.solve_batch_with(&batch, &mut counts, &job.control)?;
        } else {
            solver.solve_batch_presses(&batch, &mut counts, chunk.presses, &job.control)?;
        }
        for ((count, number), proved) in counts.iter().zip(chunk.counts).zip(chunk.proved) {
            *number = count.presses().map_or(-1, u64::cast_signed);
            *proved = !count.is_bound();
        }
        for (left, number) in left.iter().zip(chunk.left) {
            *number = left.presses().map_or(-1, u64::cast_signed);
        }
        if start.elapsed() < MAX_CHUNK_TIME {
            size = (size * GROWTH).min(largest);
        }
    }
    Ok(())
}
