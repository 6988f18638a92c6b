//! The fast path from text to printed counts, for runs of boards that are typed alike.
//!
//! Such boards are all the same number of bytes apart. So in a regular file each thread can read,
//! parse, solve and format a stretch of its own, and the stretches are printed in order up to the
//! first one that is cut short.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::output::Output;
use crate::cli::signals::Signals;
use crate::parallel::{self, lock, share};
use crate::report::counts::write_counts;
use crate::text::Reader;
use crate::text::strict::Template;
use crate::{Backend, Batch, Control, Count, Solver};

/// The bytes of a stretch, which stay in the second-level cache from the read to the parse.
const STRETCH: usize = 128 << 10;
/// The most stretches for each thread in one round, and the most threads.
const ROUND: usize = 128;
const MAX_THREADS: usize = 16;
/// Batches grow while they take less than this, so that slow boards are still printed promptly.
const PROMPT: Duration = Duration::from_millis(20);

/// What every board of a run is solved with.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub solver: &'a Solver,
    pub control: &'a Control,
    pub signals: &'a Signals,
}

/// A batch, its counts and their text.
struct Worker {
    bytes: Vec<u8>,
    batch: Batch,
    counts: Vec<Count>,
    text: Vec<u8>,
}

/// What came of a stretch.
struct Done {
    boards: usize,
    bounds: u64,
    text: std::ops::Range<usize>,
}

impl Worker {
    fn new(solver: &Solver) -> Self {
        Self {
            bytes: Vec::new(),
            batch: Batch::new(solver.puzzle()),
            counts: Vec::new(),
            text: Vec::new(),
        }
    }

    /// Solves the batch, and appends a line for each board.
    fn solve(&mut self, Job { solver, control, signals }: Job) -> Result<Done> {
        self.counts.resize(self.batch.len(), Count::default());
        solver.solve_batch_with(&self.batch, &mut self.counts, control)?;
        if signals.raised() {
            // The boards after the one that was interrupted were never really searched.
            let interrupted = self.counts.iter().position(|count| count.is_bound());
            self.counts.truncate(interrupted.map_or(usize::MAX, |at| at + 1));
        }
        let start = self.text.len();
        let bounds = write_counts(&self.counts, &mut self.text)?;
        Ok(Done { boards: self.counts.len(), bounds, text: start..self.text.len() })
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> usize {
    // After an error, the ordinary reader meets it again and reports it.
    std::os::unix::fs::FileExt::read_at(file, bytes, offset).unwrap_or(0)
}

#[cfg(not(unix))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> usize {
    0
}

pub struct Stream<'a> {
    /// The input, if it can be read at any offset, and the offset at which the reader started.
    file: Option<(&'a File, u64)>,
    backend: Backend,
    workers: Vec<Worker>,
    /// How many boards got only a bound, printed or not.
    pub bounds: u64,
}

impl<'a> Stream<'a> {
    /// Nothing has been read from `file` yet.
    pub fn new(file: Option<&'a File>, backend: Backend) -> Self {
        let seekable =
            |file: &&File| cfg!(unix) && file.metadata().is_ok_and(|metadata| metadata.is_file());
        let file =
            file.filter(seekable).and_then(|mut file| Some((file, file.stream_position().ok()?)));
        Self { file, backend, workers: Vec::new(), bounds: 0 }
    }

    /// Answers the boards that are typed like the reader's last.
    pub fn run<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        job @ Job { solver, signals, .. }: Job,
        out: &mut Output,
    ) -> Result<()> {
        /// Boards in an unbroken run that make it worth starting the threads.
        const LONG_RUN: usize = 1 << 14;
        if self.workers.first().is_none_or(|worker| worker.batch.puzzle() != solver.puzzle()) {
            self.workers = vec![Worker::new(solver)];
        }
        if reader.template(self.backend)?.is_none() {
            return Ok(());
        }
        let mut limit = 1;
        let mut run = 0;
        while !signals.raised() {
            let worker = &mut self.workers[0];
            worker.batch.clear();
            worker.text.clear();
            if reader.read_batch(&mut worker.batch, limit)? == 0 {
                break;
            }
            let start = Instant::now();
            self.bounds += signals.shield(|| worker.solve(job))?.bounds;
            let quick = start.elapsed() < PROMPT;
            out.write_all(&worker.text)?;
            out.flush()?;
            // A slow board keeps the threads busy by itself.
            limit = if quick { (4 * limit).min(STRETCH) } else { limit };
            run = if quick { run + worker.batch.len() } else { 0 };

            if let Some((mut file, origin)) = self.file.filter(|_| run >= LONG_RUN)
                && let Some(position) = reader.offset(file.stream_position()? - origin)
                && let Some(template) = reader.template(self.backend)?
            {
                let boards = self.run_rounds(file, template, origin + position, job, out)?;
                let position = position + boards * template.stride() as u64;
                file.seek(SeekFrom::Start(origin + position))?;
                reader.resume_at(position, boards);
                run = 0;
            }
        }
        Ok(())
    }

    /// Answers the records from `position` on, on every thread. Returns how many there were.
    fn run_rounds(
        &mut self,
        file: &File,
        template: &Template,
        position: u64,
        job @ Job { solver, signals, .. }: Job,
        out: &mut Output,
    ) -> Result<u64> {
        let threads = parallel::threads().min(MAX_THREADS);
        self.workers.resize_with(threads, || Worker::new(solver));
        // Whole blocks of the batch engine, and few enough to bound the text of a round.
        let per_stretch = (STRETCH / template.stride()).next_multiple_of(128).min(2048);
        let stride = template.stride();
        let mut boards = 0;
        let mut round = 1;
        loop {
            let (start, next) = (Instant::now(), AtomicUsize::new(0));
            let work = |(id, worker): (usize, &mut Worker)| {
                let mut done = Vec::new();
                worker.text.clear();
                worker.bytes.resize(per_stretch * stride, 0);
                for stretch in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&n| n < round * threads)
                {
                    let offset =
                        position + (boards + (stretch * per_stretch) as u64) * stride as u64;
                    let len = read_at(file, &mut worker.bytes, offset);
                    worker.batch.clear();
                    let short =
                        template.parse(&worker.bytes[..len], &mut worker.batch) < per_stretch;
                    done.push((stretch, id, worker.solve(job)));
                    if short || signals.raised() {
                        next.store(usize::MAX / 2, Relaxed);
                    }
                }
                done
            };
            let done = Mutex::new(Vec::new());
            signals.shield(|| {
                share(self.workers.iter_mut().enumerate(), true, |workers| {
                    workers.map(work).for_each(|own| lock(&done).extend(own))
                });
            });
            let mut done = std::mem::take(&mut *lock(&done));
            done.sort_unstable_by_key(|stretch| stretch.0);
            round = if start.elapsed() < PROMPT { (2 * round).min(ROUND) } else { round };

            for (_, id, stretch) in done {
                let stretch = stretch?;
                boards += stretch.boards as u64;
                self.bounds += stretch.bounds;
                out.write_all(&self.workers[id].text[stretch.text])?;
                if stretch.boards < per_stretch || signals.raised() {
                    out.flush()?;
                    return Ok(boards);
                }
            }
            out.flush()?;
        }
    }
}
