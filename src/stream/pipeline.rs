//! From a stream of boards to their answers, many at a time.
//!
//! ```text
//! records --gather by skeleton--> batches --solve--> answers in order --template--> text or verdicts
//! ```

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::time::Duration;

use web_time::Instant;

use super::answers::{AnswerWriter, Printing};
use super::gather::{Gatherer, Kind, Record, Stop};
use super::parallel::ParallelCounter;
use super::template::Role;
use crate::report::counts::{write_closest, write_counts};
use crate::simd::Cpu;
use crate::simd::threads;
use crate::solver::count_in_words;
use crate::study::{self, Verdict};
use crate::text::Reader;
use crate::{Control, Count, Entry, Puzzle, Result, Solver, Target};

/// Batches grow while they take less than this, so that slow boards are still printed promptly.
const TARGET_LATENCY: Duration = Duration::from_millis(50);
/// Text is written once there is this much, while it is still in the cache.
const FLUSH_BYTES: usize = 64 << 10;
/// The most skeletons that are kept.
const MAX_KINDS: usize = 128;
/// Once so many skeletons in a row were of no use, only one record in so many is learned from.
const MAX_MISSES: u64 = 64;
/// Bare records in an unbroken run that make it worth starting the threads.
const LONG_RUN: usize = 1 << 14;

/// Wraps each stretch of solving.
type Guard<'a> = Box<dyn Fn(&mut dyn FnMut()) + 'a>;

/// What answers the records of one skeleton.
struct KindSolver {
    solver: Solver,
    /// Made when it is first needed, since that takes as long as many boards.
    writer: OnceCell<Option<AnswerWriter>>,
    counts: Vec<Count>,
    /// For the closest boards, the cells that each leaves wrong.
    left: Vec<Count>,
}

impl KindSolver {
    /// Solves the batch of its kind, unless its boards are to be solved one by one as they are printed.
    fn solve(
        &mut self,
        kind: &Kind,
        printing: Printing,
        closest: bool,
        control: &Control,
    ) -> Result<()> {
        let (Self { solver, writer, counts, left }, batch) = (self, &kind.batch);
        counts.resize(batch.len(), Count::default());
        left.resize(if closest { batch.len() } else { 0 }, Count::default());
        // A printer finds the uniform value in one cell, which a closest board may leave wrong.
        let can_print = !closest || *solver.puzzle().target() != Target::Uniform;
        writer.get_or_init(|| {
            can_print.then(|| AnswerWriter::new(printing, solver, kind.columns))?
        });
        let mut solve = |counts: &mut [Count], presses: &mut [u8]| match closest {
            true => solver.solve_batch_closest(batch, left, counts, presses, control),
            false => solver.solve_batch_into(batch, counts, presses, control),
        };
        match (writer.get_mut(), printing) {
            (Some(Some(writer)), _) => writer.solve(solver.cpu(), batch, counts, solve),
            (_, Printing::Counts) => solve(counts, &mut []),
            _ => Ok(()),
        }
    }
}

/// Answers runs of boards from one [`Reader`], many at a time and in order.
///
/// The reader judges the first record of each shape, and the pipeline takes all that are like any that
/// was judged, whatever their cells and their names. It waits for input only when all that it has read
/// is answered and flushed.
///
/// ```
/// use douse::text::{Reader, Settings};
/// use douse::{Control, Pipeline, Printing, Solver};
///
/// let mut reader = Reader::new(&b"10/01\n11/10\n00/00\n"[..], &Settings::new())?;
/// let mut pipeline = Pipeline::new(&Control::new());
/// let mut out = Vec::new();
/// while let Some(entry) = reader.next().transpose()? {
///     let solver = Solver::new(&entry.puzzle)?;
///     out.extend(format!("{}\n", solver.solve(&entry.board)?.count()).bytes());
///     pipeline.print(&mut reader, &solver, Printing::Counts, &mut out)?;
/// }
/// assert_eq!(out, b"2\n1\n0\n");
/// # Ok::<(), douse::Error>(())
/// ```
pub struct Pipeline<'a> {
    control: Control,
    closest: bool,
    guard: Guard<'a>,
    /// The input, if it can be read at any offset, and the offset at which the reader started.
    file: Option<(&'a File, u64)>,
    gatherer: Gatherer,
    /// One for each of its kinds.
    solvers: Vec<KindSolver>,
    /// The puzzle of the reader's last entry.
    puzzle: Option<Puzzle>,
    /// The entries since any record was gathered, and the skeletons that have been learned.
    misses: u64,
    templates_built: usize,
    /// The most records in the next batch.
    limit: usize,
    bounds: u64,
    text: Vec<u8>,
}

impl<'a> Pipeline<'a> {
    /// `control` limits each board's search, and can cancel a run.
    pub fn new(control: &Control) -> Self {
        Self {
            control: control.clone(),
            closest: false,
            guard: Box::new(|work| work()),
            file: None,
            gatherer: Gatherer::new(Cpu::best()),
            solvers: Vec::new(),
            puzzle: None,
            misses: 0,
            templates_built: 0,
            limit: 1,
            bounds: 0,
            text: Vec::new(),
        }
    }

    /// Says that the reader's source is this file, and has not been read yet. If it is a regular one,
    /// batches can be larger, and threads may read parts of it.
    #[must_use]
    pub fn from_file(mut self, mut file: &'a File) -> Self {
        self.gatherer.never_blocks = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let start =
            file.stream_position().ok().filter(|_| cfg!(unix) && self.gatherer.never_blocks);
        Self { file: start.map(|start| (file, start)), ..self }
    }

    /// Has [`Self::print`] find the [closest](Solver::closest) boards.
    #[must_use]
    pub fn closest(self, closest: bool) -> Self {
        Self { closest, ..self }
    }

    /// Has `guard` run each stretch of solving. Only during those is a cancellation noticed, and not
    /// while waiting to read or to write.
    #[must_use]
    pub fn guarded(self, guard: impl Fn(&mut dyn FnMut()) + 'a) -> Self {
        Self { guard: Box::new(guard), ..self }
    }

    /// How many printed boards have got only a bound since this was last asked.
    pub fn take_bounds(&mut self) -> u64 {
        std::mem::take(&mut self.bounds)
    }

    /// Prints the answers to as many of the reader's next boards as it can. `solver` is that of its last
    /// entry. Afterwards, go on with the reader, and always with the same `printing`.
    pub fn print<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        solver: &Solver,
        printing: Printing,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_counts = matches!(printing, Printing::Counts);
        self.add_template(reader, solver, is_counts && !self.closest && solver.is_left_to_choose());
        let has_names = self.gatherer.kinds.iter().any(|kind| kind.skeleton.has(Role::Name));
        self.gatherer.has_details = has_names && !is_counts;
        let mut wirings = Vec::new();
        loop {
            wirings.clear();
            let mut solve = |buttons: &[u64], difference| {
                count_in_words(buttons, difference).map(|count| wirings.push(count)).is_some()
            };
            let stop = self.gather(reader, &mut solve)?;
            let start = Instant::now();
            match is_counts {
                true => self.print_counts(&wirings)?,
                false => self.print_in_full(printing, out)?,
            }
            let is_prompt = self.adapt_limit(start);
            let may_wait = stop != Stop::Full || !self.gatherer.never_blocks || !is_prompt;
            if may_wait || self.text.len() >= FLUSH_BYTES || self.control.is_cancelled() {
                out.write_all(&self.text)?;
                self.text.clear();
                out.flush()?;
            }
            if stop == Stop::Unmatched || self.control.is_cancelled() {
                return Ok(());
            }
            if is_counts && !self.closest {
                self.spread_over_threads(reader, out)?;
            }
        }
    }

    /// [Checks](study::check) as many of the reader's next levels as it can. `solver` is that of its last
    /// entry. `take` is shown each level in turn, and whether that is the last before a wait.
    pub fn check<R: Read, E: From<crate::Error>>(
        &mut self,
        reader: &mut Reader<R>,
        solver: &Solver,
        mut take: impl FnMut(&Entry, (Verdict, Count), bool) -> Result<(), E>,
    ) -> Result<(), E> {
        // A bound from a batch has no lower bound to judge a par by.
        if self.puzzle.replace(solver.puzzle().clone()).is_some() && solver.has_lanes() {
            self.add_template(reader, solver, false);
        }
        self.gatherer.has_details = true;
        loop {
            let stop = self.gather(reader, &mut |_, _| false)?;
            let start = Instant::now();
            self.solve(Printing::Counts, false)?;
            self.adapt_limit(start);
            for record in self.gatherer.records() {
                let level = self.gatherer.entry(record);
                let count = self.solvers[record.kind].counts[record.index];
                let is_last = record.order + 1 == self.gatherer.len();
                take(&level, (study::verdict(&level, count, 0), count), is_last)?;
            }
            if stop == Stop::Unmatched || self.control.is_cancelled() {
                return Ok(());
            }
        }
    }

    /// Learns the skeleton of the reader's last entry, unless that has seldom helped.
    fn add_template<R: Read>(&mut self, reader: &Reader<R>, solver: &Solver, takes_wirings: bool) {
        let wiring_varies = self
            .puzzle
            .replace(solver.puzzle().clone())
            .is_some_and(|last| last != *solver.puzzle());
        self.misses += 1;
        let is_due = self.misses <= MAX_MISSES || self.misses.is_multiple_of(MAX_MISSES);
        let kind = is_due.then(|| reader.kind(wiring_varies && takes_wirings)).flatten();
        let Some(kind) = kind.filter(|kind| kind.puzzle() == solver.puzzle()) else { return };
        let kind_solver = KindSolver {
            solver: solver.clone(),
            writer: OnceCell::new(),
            counts: Vec::new(),
            left: Vec::new(),
        };
        let index = self.templates_built % MAX_KINDS;
        if index == self.solvers.len() {
            self.gatherer.kinds.push(kind);
            self.solvers.push(kind_solver);
        } else {
            (self.gatherer.kinds[index], self.solvers[index]) = (kind, kind_solver);
        }
        self.templates_built += 1;
        self.gatherer.cpu = solver.cpu();
        self.limit = 1;
    }

    fn gather<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        wirings: &mut dyn FnMut(&[u64], u64) -> bool,
    ) -> Result<Stop> {
        self.gatherer.clear();
        let stop = reader.gather(&mut self.gatherer, self.limit, wirings)?;
        self.misses = self.misses.saturating_sub(self.gatherer.len() as u64 / 2);
        Ok(stop)
    }

    /// Lets the next batch be larger if the last, begun at `start`, was prompt. Returns whether it was.
    fn adapt_limit(&mut self, start: Instant) -> bool {
        let is_prompt = start.elapsed() < TARGET_LATENCY;
        if is_prompt && self.gatherer.len() == self.limit {
            self.limit = self.limit.saturating_mul(4);
        }
        is_prompt
    }

    /// Solves each batch that has no board to be solved by itself.
    fn solve(&mut self, printing: Printing, closest: bool) -> Result<()> {
        let mut outcome = Ok(());
        (self.guard)(&mut || {
            let solvers = self.solvers.iter_mut().zip(&self.gatherer.kinds);
            outcome = solvers.filter(|(_, kind)| !kind.batch.is_empty()).try_for_each(
                |(kind_solver, kind)| kind_solver.solve(kind, printing, closest, &self.control),
            );
        });
        outcome
    }

    fn print_counts(&mut self, wirings: &[Count]) -> Result<()> {
        self.solve(Printing::Counts, self.closest)?;
        let Self { gatherer, solvers, text, .. } = self;
        let in_order = |of: fn(&KindSolver) -> &[Count]| match gatherer.runs[..] {
            [(kind, _)] if wirings.is_empty() => Cow::from(of(&solvers[kind])),
            _ => {
                let mut wirings = wirings.iter();
                let count = |Record { kind, index, .. }| {
                    of(&solvers[kind]).get(index).or_else(|| wirings.next())
                };
                gatherer.records().filter_map(count).copied().collect()
            }
        };
        let mut counts = &in_order(|kind_solver| &kind_solver.counts)[..];
        if self.control.is_cancelled() {
            // The boards after the one that was interrupted were never really searched.
            counts = counts.split_inclusive(|count| count.is_bound()).next().unwrap_or_default();
        }
        self.bounds += match self.closest {
            true => write_closest(&in_order(|kind_solver| &kind_solver.left), counts, text)?,
            false => write_counts(counts, text)?,
        };
        Ok(())
    }

    fn print_in_full(&mut self, printing: Printing, out: &mut dyn Write) -> Result<()> {
        self.solve(printing, self.closest)?;
        let Self { gatherer, text, control, .. } = self;
        for record @ Record { kind, index, .. } in gatherer.records() {
            let KindSolver { solver, writer, counts, left } = &self.solvers[kind];
            if let Some(Some(writer)) = writer.get().filter(|_| !counts[index].is_bound()) {
                let counts = (left.get(index).copied(), counts[index]);
                let batch = &gatherer.kinds[kind].batch;
                writer.print(batch, index, counts, gatherer.name(record), text)?;
            } else {
                let entry = gatherer.entry(record);
                let solve = if self.closest { Solver::closest } else { Solver::solve_with };
                let mut answer = None;
                (self.guard)(&mut || answer = Some(solve(solver, &entry.board, control)));
                let answer = answer.expect("a guard runs its work")?;
                printing.write_single(&entry, &answer, text)?;
                self.bounds += u64::from(answer.count().is_bound());
                if control.is_cancelled() {
                    break;
                }
            }
            if text.len() >= FLUSH_BYTES {
                out.write_all(text)?;
                text.clear();
            }
        }
        Ok(())
    }

    /// After a long run of bare records in a regular file, lets every thread read on.
    fn spread_over_threads<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let Some(((mut file, origin), index)) = self.file.zip(self.gatherer.streak_of(LONG_RUN))
        else {
            return Ok(());
        };
        let (skeleton, solver) =
            (&self.gatherer.kinds[index].skeleton, &self.solvers[index].solver);
        let threads = threads::threads();
        if let Some(fixed) = skeleton.bare().filter(|_| threads > 1 && solver.has_lanes())
            && let Some(position) = reader.offset(file.stream_position()? - origin)
        {
            out.write_all(&std::mem::take(&mut self.text))?;
            let boards =
                ParallelCounter { file, fixed, solver }.answer(origin + position, threads, out)?;
            let position = position + boards * fixed.stride() as u64;
            file.seek(SeekFrom::Start(origin + position))?;
            reader.resume_at(position, boards, boards * skeleton.lines);
            self.gatherer.break_streak();
        }
        Ok(())
    }
}

impl std::fmt::Debug for Pipeline<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pipeline").field("control", &self.control).finish_non_exhaustive()
    }
}
