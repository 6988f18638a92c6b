//! Counts the presses for a regular file of fixed-width records, on every thread.
//!
//! Every record has the same length, so the offset of each is known without reading those before
//! it. A thread takes a chunk of the file, and reads, parses, solves and formats it alone. After
//! each round the chunks are written in order, up to the first record that does not match. Rounds
//! double in length, so little work is wasted if that comes early.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::template::Fixed;
use crate::report::counts::write_counts;
use crate::simd::threads::{lock, share};
use crate::{Batch, Count, Result, Solver};

/// A chunk of this size stays in the second-level cache from the read to the parse.
const CHUNK_BYTES: usize = 128 << 10;
/// The most boards in a chunk.
const MAX_BOARDS: usize = 2048;
/// The most chunks for each thread in one round, which bounds the output that is held in memory.
const MAX_CHUNKS_PER_ROUND: usize = 32;
const MAX_THREADS: usize = 16;

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> usize {
    // After an error, the ordinary reader meets it again and reports it.
    std::os::unix::fs::FileExt::read_at(file, bytes, offset).unwrap_or(0)
}

#[cfg(not(unix))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> usize {
    0
}

/// The buffers of one thread.
struct Worker {
    bytes: Vec<u8>,
    batch: Batch,
    counts: Vec<Count>,
    text: Vec<u8>,
}

/// A file, the format of its records, and a solver for them that runs in SIMD lanes.
pub(super) struct ParallelCounter<'a> {
    pub(super) file: &'a File,
    pub(super) fixed: &'a Fixed,
    pub(super) solver: &'a Solver,
}

impl ParallelCounter<'_> {
    /// Answers the records from `position` on. Returns how many there were.
    pub(super) fn answer(&self, position: u64, threads: usize, out: &mut dyn Write) -> Result<u64> {
        let stride = self.fixed.stride();
        let empty = self.solver.new_batch();
        let per_chunk =
            (CHUNK_BYTES / stride).clamp(1, MAX_BOARDS).next_multiple_of(empty.block_len());
        let worker = |_| Worker {
            bytes: vec![0; per_chunk * stride],
            batch: empty.clone(),
            counts: Vec::new(),
            text: Vec::new(),
        };
        let mut workers: Vec<Worker> = (0..threads.min(MAX_THREADS)).map(worker).collect();
        let mut boards = 0;
        let mut chunks = workers.len();
        loop {
            let next = AtomicUsize::new(0);
            let done = Mutex::new(Vec::new());
            let work = |(id, worker): (usize, &mut Worker)| {
                worker.text.clear();
                for chunk in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&n| n < chunks)
                {
                    let first = boards + (chunk * per_chunk) as u64;
                    let answered = self.answer_chunk(worker, position + first * stride as u64);
                    if !answered.as_ref().is_ok_and(|(boards, _)| *boards == per_chunk) {
                        // The run ends in this chunk, so no thread should start a later one.
                        next.store(usize::MAX / 2, Relaxed);
                    }
                    lock(&done).push((chunk, id, answered));
                }
            };
            share(workers.iter_mut().enumerate(), true, |workers| workers.for_each(work));

            let mut done = std::mem::take(&mut *lock(&done));
            done.sort_unstable_by_key(|chunk| chunk.0);
            for (_, id, answered) in done {
                let (count, text) = answered?;
                boards += count as u64;
                out.write_all(&workers[id].text[text])?;
                if count < per_chunk {
                    return Ok(boards);
                }
            }
            chunks = (2 * chunks).min(MAX_CHUNKS_PER_ROUND * workers.len());
        }
    }

    /// Answers the chunk at `offset`. Returns how many records matched, and the range of their
    /// answers in the worker's text.
    fn answer_chunk(
        &self,
        Worker { bytes, batch, counts, text }: &mut Worker,
        offset: u64,
    ) -> Result<(usize, Range<usize>)> {
        let len = read_at(self.file, bytes, offset);
        batch.clear();
        counts.resize(self.fixed.push(self.solver.cpu(), &bytes[..len], batch), Count::default());
        self.solver.solve_batch(batch, counts)?;
        let start = text.len();
        write_counts(counts, text)?;
        Ok((counts.len(), start..text.len()))
    }
}
