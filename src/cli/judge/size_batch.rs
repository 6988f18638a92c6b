//! Queues a judge's boards of one size, and solves them as one batch.

use anyhow::Result;

use crate::{Batch, Control, Count, Puzzle, Solvers};

pub struct SizeBatch {
    /// The rows and the columns.
    pub size: [usize; 2],
    /// The queued boards, with a byte for each cell.
    cells: Vec<u8>,
    batch: Batch,
    counts: Vec<Count>,
    /// The presses of each board, `slots` bytes for each. `slots` is 0 if the judge prints no
    /// presses.
    presses: Vec<u8>,
    slots: usize,
    /// How many answers [`Self::next_answer`] has returned since the last solve.
    taken: usize,
}

impl SizeBatch {
    pub fn new(puzzle: &Puzzle, size: [usize; 2], wants_presses: bool) -> Self {
        Self {
            size,
            cells: Vec::new(),
            batch: Batch::new(puzzle),
            counts: Vec::new(),
            presses: Vec::new(),
            slots: if wants_presses { puzzle.slots() } else { 0 },
            taken: 0,
        }
    }

    pub fn puzzle(&self) -> &Puzzle {
        self.batch.puzzle()
    }

    #[inline]
    pub fn push(&mut self, cells: &[u8]) {
        self.cells.extend_from_slice(cells);
    }

    /// Solves the queued boards and empties the queue.
    pub fn solve(&mut self, solvers: &mut Solvers, control: &Control) -> Result<()> {
        let Self { cells, batch, counts, presses, slots, taken, .. } = self;
        if cells.is_empty() {
            return Ok(());
        }
        batch.clear();
        batch.extend_from_bytes(cells)?;
        cells.clear();
        counts.resize(batch.len(), Count::default());
        presses.resize(batch.len() * *slots, 0);
        *taken = 0;
        let solver = solvers.get(batch.puzzle())?;
        Ok(match slots {
            0 => solver.solve_batch_with(batch, counts, control),
            _ => solver.solve_batch_presses(batch, counts, presses, control),
        }?)
    }

    /// The count and the presses of the next board, and its columns.
    #[inline]
    pub fn next_answer(&mut self) -> (Count, &[u8], usize) {
        let index = self.taken;
        self.taken += 1;
        (self.counts[index], &self.presses[index * self.slots..][..self.slots], self.size[1])
    }
}
