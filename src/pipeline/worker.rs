//! From a batch of boards to the text of their answers.

use std::ops::Range;

use crate::report::counts::write_counts;
use crate::report::minima::{CHUNK, MinimaAsJson};
use crate::text::fast::frame::Names;
use crate::{Batch, Control, Count, Entry, Report, Result, Solver};

/// What every board of a run is solved and printed with.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) solver: &'a Solver,
    pub(super) control: &'a Control,
    /// `None` to print counts alone.
    pub(super) json: Option<&'a MinimaAsJson>,
}

/// A batch, its answers and their text.
pub(super) struct Worker {
    pub(super) bytes: Vec<u8>,
    pub(super) batch: Batch,
    counts: Vec<Count>,
    presses: Vec<u8>,
    pub(super) text: Vec<u8>,
}

/// What came of a batch.
pub(super) struct Done {
    pub(super) boards: usize,
    pub(super) bounds: u64,
    pub(super) text: Range<usize>,
}

impl Worker {
    pub(super) fn new(solver: &Solver) -> Self {
        Self {
            bytes: Vec::new(),
            batch: Batch::new(solver.puzzle()),
            counts: Vec::new(),
            presses: Vec::new(),
            text: Vec::new(),
        }
    }

    /// Solves the batch, and appends a line for each board.
    pub(super) fn solve(&mut self, job: Job, names: Option<&Names>) -> Result<Done> {
        let start = self.text.len();
        self.counts.resize(self.batch.len(), Count::default());
        let bounds = match job.json {
            None => self.solve_to_counts(job)?,
            Some(json) => self.solve_to_json(job, json, names).map(|()| 0)?,
        };
        Ok(Done { boards: self.counts.len(), bounds, text: start..self.text.len() })
    }

    /// Returns how many are bounds.
    fn solve_to_counts(&mut self, Job { solver, control, .. }: Job) -> Result<u64> {
        solver.solve_batch_with(&self.batch, &mut self.counts, control)?;
        if control.is_cancelled() {
            // The boards after the one that was interrupted were never really searched.
            let interrupted = self.counts.iter().position(|count| count.is_bound());
            self.counts.truncate(interrupted.map_or(usize::MAX, |at| at + 1));
        }
        write_counts(&self.counts, &mut self.text)
    }

    fn solve_to_json(
        &mut self,
        job: Job,
        json: &MinimaAsJson,
        names: Option<&Names>,
    ) -> Result<()> {
        let Self { batch, counts, presses, text, .. } = self;
        let len = batch.len() * batch.puzzle().slots();
        presses.resize(len + CHUNK, 0);
        job.solver.solve_batch_presses(batch, counts, &mut presses[..len], job.control)?;
        for (index, count) in counts.iter().enumerate() {
            let name = names.map(|names| names.get(index));
            if let Some(minimum) = count.minimum() {
                json.write((batch, index), name, minimum, presses, text)?;
                continue;
            }
            // A witness is found for one board at a time.
            let board = batch.get(index).expect("there is a board for each count");
            let mut entry = Entry::new(batch.puzzle().clone(), board);
            entry.name = name.map(str::to_owned);
            Report::new(&entry, &job.solver.solve(&entry.board)?)?.write_json(&mut *text)?;
        }
        Ok(())
    }
}
