//! An array of boards to arrays of answers, a piece at a time.
//!
//! Packing a board takes longer than solving it, so each thread packs its own pieces, and solves
//! them while they are still in its cache.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use douse::{Batch, Count, Solver};
use rayon::prelude::*;

use crate::running::Job;

/// The most bytes of boards in a piece. With their packed form and their answers, they fit the
/// second-level cache.
const PIECE_BYTES: usize = 1 << 18;
/// Pieces start at one board and grow while they take less than this, so that Ctrl-C is soon seen.
const BRISK: Duration = Duration::from_millis(5);
const GROWTH: usize = 8;

/// Boards that are still to solve, and where their answers go.
pub struct Work<'a> {
    pub boards: &'a [u8],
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
        let places = self.boards.len().checked_div(boards)?;
        let slots = self.presses.len() / boards;
        Some(Self {
            boards: self.boards.split_off(..taken * places)?,
            left: self.left.split_off_mut(..taken.min(self.left.len()))?,
            counts: self.counts.split_off_mut(..taken)?,
            proved: self.proved.split_off_mut(..taken)?,
            presses: self.presses.split_off_mut(..taken * slots)?,
        })
    }
}

pub fn solve(solver: &Solver, work: Work, job: &Job) -> douse::Result<()> {
    let threads = rayon::current_num_threads().min(work.boards.len().div_ceil(PIECE_BYTES));
    let work = Mutex::new(work);
    (0..threads).into_par_iter().try_for_each(|_| solve_pieces(solver, &work, job))
}

fn solve_pieces(solver: &Solver, work: &Mutex<Work>, job: &Job) -> douse::Result<()> {
    let largest = (PIECE_BYTES / solver.puzzle().places()).max(1);
    // A power of two leaves no lane empty.
    let largest = 1 << largest.ilog2();
    let take = |most| work.lock().unwrap_or_else(PoisonError::into_inner).take(most);
    let mut batch = Batch::new(solver.puzzle());
    let (mut left, mut counts) = (Vec::new(), Vec::new());
    let mut size = 1;
    while let Some(piece) = take(size).filter(|_| !job.is_cancelled()) {
        let start = Instant::now();
        batch.clear();
        batch.extend_from_bytes(piece.boards)?;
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
