//! An array of boards to arrays of answers, a piece at a time.
//!
//! Packing a board takes longer than solving it, so each thread packs its own pieces, and solves
//! them while they are still in its cache.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use douse::{Batch, Count, Puzzle, Solver};
use rayon::prelude::*;

use crate::array_view::Numbers;
use crate::runner::Job;

/// The most bytes of boards in a piece. With their packed form and their answers, they fit the
/// second-level cache.
const PIECE_BYTES: usize = 1 << 18;
/// Pieces start at one board and grow while they take less than this, so that Ctrl-C is soon seen.
const BRISK: Duration = Duration::from_millis(5);
const GROWTH: usize = 8;

/// Boards that are still to solve, and where their answers go.
pub struct Work<'a> {
    pub boards: Numbers<'a>,
    /// The index of the first.
    pub first: usize,
    /// Empty unless the closest boards are wanted.
    pub left: &'a mut [i64],
    pub counts: &'a mut [i64],
    pub proved: &'a mut [bool],
    /// Empty if none are wanted.
    pub presses: &'a mut [u8],
}

impl Work<'_> {
    /// Takes off up to `most` boards, unless none are left.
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

/// The most boards of a piece. A power of two leaves no lane empty.
fn piece_of(puzzle: &Puzzle) -> usize {
    1 << (PIECE_BYTES / puzzle.places()).max(1).ilog2()
}

/// Shares out work that takes the same time for any board. `work` is given some boards' indices, their part
/// of `out`, which has `each` items a board, and memory to reuse.
pub fn in_pieces<T: Send>(
    puzzle: &Puzzle,
    out: &mut [T],
    each: usize,
    job: &Job,
    work: impl Fn(Range<usize>, &mut [T], &mut Vec<u8>) -> douse::Result<()> + Sync,
) -> douse::Result<()> {
    let boards = piece_of(puzzle);
    let pieces = out.par_chunks_mut(boards * each).enumerate().filter(|_| !job.is_cancelled());
    pieces.try_for_each_init(Vec::new, |room, (index, out)| {
        work(index * boards..index * boards + out.len() / each, out, room)
    })
}

pub fn solve(solver: &Solver, work: Work, job: &Job) -> douse::Result<()> {
    let bytes = work.counts.len() * work.boards.len();
    let threads = rayon::current_num_threads().min(bytes.div_ceil(PIECE_BYTES));
    let work = Mutex::new(work);
    (0..threads).into_par_iter().try_for_each(|_| solve_pieces(solver, &work, job))
}

fn solve_pieces(solver: &Solver, work: &Mutex<Work>, job: &Job) -> douse::Result<()> {
    let lock = || work.lock().unwrap_or_else(PoisonError::into_inner);
    let is_transposed = lock().boards.is_transposed();
    // There a piece is a short run of memory for each place, and the prefetcher needs longer ones.
    let largest = piece_of(solver.puzzle()) * if is_transposed { 4 } else { 1 };
    let take = |most| lock().take(most);
    let mut batch = Batch::new(solver.puzzle());
    let (mut left, mut counts, mut room) = (Vec::new(), Vec::new(), Vec::new());
    let mut size = 1;
    while let Some(piece) = take(size).filter(|_| !job.is_cancelled()) {
        let start = Instant::now();
        batch.clear();
        let boards = piece.first..piece.first + piece.counts.len();
        match is_transposed {
            true => batch.extend_from_places(piece.boards.by_places(boards, &mut room))?,
            false => batch.extend_from_bytes(piece.boards.by_records(boards, &mut room))?,
        }
        counts.resize(batch.len(), Count::default());
        left.resize(piece.left.len(), Count::default());
        if !left.is_empty() {
            solver.solve_batch_closest(
                &batch,
                &mut left,
                &mut counts,
                piece.presses,
                &job.control,
            )?;
        } else if piece.presses.is_empty() {
            solver.solve_batch_with(&batch, &mut counts, &job.control)?;
        } else {
            solver.solve_batch_presses(&batch, &mut counts, piece.presses, &job.control)?;
        }
        for ((count, number), proved) in counts.iter().zip(piece.counts).zip(piece.proved) {
            *number = count.presses().map_or(-1, u64::cast_signed);
            *proved = !count.is_bound();
        }
        for (left, number) in left.iter().zip(piece.left) {
            *number = left.presses().map_or(-1, u64::cast_signed);
        }
        if start.elapsed() < BRISK {
            size = (size * GROWTH).min(largest);
        }
    }
    Ok(())
}
