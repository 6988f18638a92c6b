//! The fast path from text to printed answers, for runs of boards that are typed alike.
//!
//! Bare boards are all the same number of bytes apart. So in a regular file each thread can read,
//! parse, solve and format a stretch of its own, and the stretches are printed in order up to the
//! first one that is cut short.

mod worker;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use self::worker::{Job, Worker};
use crate::packed::BLOCK;
use crate::parallel::{self, lock, share};
use crate::report::counts::write_counts;
use crate::report::minima::MinimaAsJson;
use crate::solver::count_in_words;
use crate::text::Reader;
use crate::text::fast::frame::{Frame, Names};
use crate::text::fast::strict::Template;
use crate::{Backend, Control, Entry, Puzzle, Result, Solver};

/// The bytes of a stretch, which stay in the second-level cache from the read to the parse.
const STRETCH: usize = 128 << 10;
/// The most stretches for each thread in one round, and the most threads.
const ROUND: usize = 128;
const MAX_THREADS: usize = 16;
/// Batches grow while they take less than this, so that slow boards are still printed promptly, and
/// while their text is shorter than this, so that it is still in the cache when it is written.
const PROMPT: Duration = Duration::from_millis(20);
const TEXT: usize = 256 << 10;
/// A run of fewer boards than this was not worth setting up, so the next few entries try for none: twice
/// as many each time, up to a limit.
const SHORT_RUN: u64 = 4;
const MAX_PAUSE: u32 = 64;

/// What a [`Pipeline`] prints for each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Printing {
    /// Its [`Count`](crate::Count), on a line.
    Counts,
    /// A line of [JSON](crate::Report::write_json).
    Json,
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

/// Wraps each stretch of solving.
type Guard<'a> = Box<dyn Fn(&mut dyn FnMut()) + 'a>;

/// Answers runs of boards from a [`Reader`], many at a time and in order.
///
/// ```
/// use douse::text::{Reader, Settings};
/// use douse::{Control, Pipeline, Printing, Solver};
///
/// let mut reader = Reader::new(&b"10/01\n11/10\n00/00\n"[..], &Settings::new())?;
/// let mut pipeline = Pipeline::new(Printing::Counts, &Control::new());
/// let mut out = Vec::new();
/// while let Some(entry) = reader.next().transpose()? {
///     let solver = Solver::new(&entry.puzzle)?;
///     out.extend(format!("{}\n", solver.solve(&entry.board)?.count()).bytes());
///     pipeline.follow(&mut reader, &entry, &solver, &mut out)?;
/// }
/// assert_eq!(out, b"2\n1\n0\n");
/// # Ok::<(), douse::Error>(())
/// ```
pub struct Pipeline<'a> {
    control: Control,
    guard: Guard<'a>,
    /// The input, if it can be read at any offset, and the offset at which the reader started.
    file: Option<(&'a File, u64)>,
    backend: Backend,
    printing: Printing,
    workers: Vec<Worker>,
    /// The puzzle of the last entry.
    puzzle: Option<Puzzle>,
    /// The entries left in the pause after a short run, and how long the last pause was.
    waiting: u32,
    pause: u32,
    bounds: u64,
}

impl<'a> Pipeline<'a> {
    /// `control` limits each board's search, and can cancel a run.
    pub fn new(printing: Printing, control: &Control) -> Self {
        Self {
            control: control.clone(),
            guard: Box::new(|work| work()),
            file: None,
            backend: Backend::best(),
            printing,
            workers: Vec::new(),
            puzzle: None,
            waiting: 0,
            pause: 0,
            bounds: 0,
        }
    }

    /// Says that the reader's source is this file, and has not been read yet. If it is a regular one,
    /// every thread reads a part of it.
    #[must_use]
    pub fn from_file(self, mut file: &'a File) -> Self {
        let is_regular = cfg!(unix) && file.metadata().is_ok_and(|metadata| metadata.is_file());
        let start = file.stream_position().ok().filter(|_| is_regular);
        Self { file: start.map(|start| (file, start)), ..self }
    }

    /// Has `guard` run each stretch of solving. Only during those is a cancellation noticed, and not
    /// while waiting to read or to write.
    #[must_use]
    pub fn guarded(self, guard: impl Fn(&mut dyn FnMut()) + 'a) -> Self {
        Self { guard: Box::new(guard), ..self }
    }

    /// How many boards have got only a bound since this was last asked.
    pub fn take_bounds(&mut self) -> u64 {
        std::mem::take(&mut self.bounds)
    }

    /// Answers the boards that are typed like `entry`, the reader's last, whose solver is given.
    /// Afterwards, go on with the reader.
    pub fn follow<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        entry: &Entry,
        solver: &Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        let control = self.control.clone();
        let job = Job { solver, control: &control, json: None };
        self.backend = solver.backend();
        let is_rewired =
            self.puzzle.replace(entry.puzzle.clone()).is_some_and(|last| last != entry.puzzle);
        let boards = if self.printing != Printing::Json && reader.template(self.backend)?.is_some()
        {
            return self.run_batches(reader, None, job, out).map(drop);
        } else if self.waiting > 0 {
            self.waiting -= 1;
            return Ok(());
        } else {
            match reader.frame(entry, is_rewired, self.backend) {
                Some(frame) if frame.has_machines() => {
                    self.run_machines(reader, &frame, job, out)?
                }
                None if reader.template(self.backend)?.is_none() => 0,
                frame => self.run_batches(reader, frame.as_ref(), job, out)?,
            }
        };
        self.waiting = if boards < SHORT_RUN { self.pause } else { 0 };
        self.pause = (2 * self.waiting + 1).min(MAX_PAUSE) * u32::from(boards < SHORT_RUN);
        Ok(())
    }

    /// Answers JSON lines that each have their own wiring. Returns how many there were.
    fn run_machines<R: Read>(
        &self,
        reader: &mut Reader<R>,
        frame: &Frame,
        job: Job,
        out: &mut dyn Write,
    ) -> Result<u64> {
        /// So many take no longer than [`PROMPT`], as a rule.
        const LIMIT: usize = 1024;
        let mut counts = Vec::new();
        let mut text = Vec::new();
        let mut machines = 0;
        while self.printing == Printing::Counts
            && job.solver.is_left_to_choose()
            && !job.control.is_cancelled()
        {
            counts.clear();
            text.clear();
            let solve = |buttons: &[u64], need| {
                count_in_words(buttons, need).map(|count| counts.push(count)).is_some()
            };
            if reader.read_machines(frame, LIMIT, solve)? == 0 {
                break;
            }
            machines += counts.len() as u64;
            write_counts(&counts, &mut text)?;
            out.write_all(&text)?;
            out.flush()?;
        }
        Ok(machines)
    }

    /// Answers boards of one puzzle, bare or in a frame. Returns how many there were.
    fn run_batches<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        frame: Option<&Frame>,
        job @ Job { solver, control, .. }: Job,
        out: &mut dyn Write,
    ) -> Result<u64> {
        /// Boards in an unbroken run that make it worth starting the threads.
        const LONG_RUN: usize = 1 << 14;
        if self.workers.first().is_none_or(|worker| worker.batch.puzzle() != solver.puzzle()) {
            self.workers = vec![Worker::new(solver)];
        }
        // Only in lanes is every count a minimum. Finding out takes as long as some dozens of boards.
        if self.printing == Printing::Json && !solver.has_lanes() {
            return Ok(0);
        }
        let json = (self.printing == Printing::Json).then(|| MinimaAsJson::new(solver.problem()));
        let job = Job { json: json.as_ref(), ..job };
        let mut names = Names::default();
        let mut limit = 1;
        let mut run = 0;
        let mut total = 0;
        while !control.is_cancelled() {
            let worker = &mut self.workers[0];
            worker.batch.clear();
            worker.text.clear();
            let boards = match frame {
                None => reader.read_batch(&mut worker.batch, limit)?,
                Some(frame) => reader.read_framed(frame, &mut worker.batch, &mut names, limit)?,
            };
            if boards == 0 {
                break;
            }
            total += boards as u64;
            let names = frame.is_some_and(Frame::has_names).then_some(&names);
            let start = Instant::now();
            let mut done = None;
            (self.guard)(&mut || done = Some(worker.solve(job, names)));
            self.bounds += done.expect("a guard runs its work")?.bounds;
            let quick = start.elapsed() < PROMPT;
            out.write_all(&worker.text)?;
            out.flush()?;
            // A slow board keeps the threads busy by itself.
            if quick {
                let fitting = (TEXT * boards / worker.text.len().max(1)).next_multiple_of(BLOCK);
                limit = (4 * limit).min(fitting.max(1));
            }
            run = if quick { run + boards } else { 0 };

            if let Some((mut file, origin)) = self.file.filter(|_| run >= LONG_RUN)
                && let Some(position) = reader.offset(file.stream_position()? - origin)
                && let Some(template) = reader.template(self.backend)?
            {
                let boards = self.run_rounds(file, template, origin + position, limit, job, out)?;
                let position = position + boards * template.stride() as u64;
                file.seek(SeekFrom::Start(origin + position))?;
                reader.resume_at(position, boards);
                run = 0;
            }
        }
        Ok(total)
    }

    /// Answers the records from `position` on, on every thread. Returns how many there were.
    fn run_rounds(
        &mut self,
        file: &File,
        template: &Template,
        position: u64,
        limit: usize,
        job @ Job { solver, control, .. }: Job,
        out: &mut dyn Write,
    ) -> Result<u64> {
        let threads = parallel::threads().min(MAX_THREADS);
        self.workers.resize_with(threads, || Worker::new(solver));
        // Whole blocks of the batch engine, and few enough to bound the text of a round.
        let per_stretch =
            (STRETCH / template.stride()).min(limit).clamp(1, 2048).next_multiple_of(BLOCK);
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
                    done.push((stretch, id, worker.solve(job, None)));
                    if short || control.is_cancelled() {
                        next.store(usize::MAX / 2, Relaxed);
                    }
                }
                done
            };
            let done = Mutex::new(Vec::new());
            (self.guard)(&mut || {
                share(self.workers.iter_mut().enumerate(), true, |workers| {
                    workers.map(work).for_each(|own| lock(&done).extend(own))
                });
            });
            let mut done = std::mem::take(&mut *lock(&done));
            done.sort_unstable_by_key(|stretch| stretch.0);
            if start.elapsed() < PROMPT
                && self.workers.iter().all(|worker| worker.text.len() < TEXT)
            {
                round = (2 * round).min(ROUND);
            }

            for (_, id, stretch) in done {
                let stretch = stretch?;
                boards += stretch.boards as u64;
                self.bounds += stretch.bounds;
                out.write_all(&self.workers[id].text[stretch.text])?;
                if stretch.boards < per_stretch || control.is_cancelled() {
                    out.flush()?;
                    return Ok(boards);
                }
            }
            out.flush()?;
        }
    }
}

impl std::fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline").field("printing", &self.printing).finish_non_exhaustive()
    }
}
