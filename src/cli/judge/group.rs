//! The boards of one size, which are solved together.

use anyhow::Result;

use crate::{Batch, Control, Count, Puzzle, Solvers};

pub struct Group {
    /// The rows and the columns.
    pub size: [usize; 2],
    /// The boards that wait, a byte a cell.
    cells: Vec<u8>,
    batch: Batch,
    counts: Vec<Count>,
    /// The presses of each board, which has `slots` of them. That is 0 if none are wanted.
    presses: Vec<u8>,
    slots: usize,
    /// The answers that have been taken.
    taken: usize,
}

impl Group {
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

    /// Turns the boards that wait into answers.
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
