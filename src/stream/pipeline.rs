//! The loop that answers a stream of boards: gather records, solve their batches, write the
//! answers.
//!
//! Batches start with one record and grow fourfold while they are solved promptly. So a program that
//! sends a board and waits gets its answer at once, and a large file still fills the SIMD lanes.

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

/// Batches grow only while solving one takes less than this, so that slow boards are still printed
/// promptly.
const TARGET_LATENCY: Duration = Duration::from_millis(50);
/// Output is written once this much has built up, while it is still in the cache.
const FLUSH_BYTES: usize = 64 << 10;
/// The most templates that are kept. After that, a new one replaces the oldest.
const MAX_KINDS: usize = 128;
/// Building a template is slow, and in some files no two records are alike. After this many misses,
/// only one missed record in every `MAX_MISSES` gets a template.
const MAX_MISSES: u64 = 64;
/// Threads start once this many records in a row have matched one fixed-width template.
const LONG_RUN: usize = 1 << 14;

/// A caller's wrapper around each call to a solver. See [`Pipeline::guarded`].
type Guard<'a> = Box<dyn Fn(&mut dyn FnMut()) + 'a>;

/// The solver for one [`Kind`] of record, and its results for the current batch.
struct KindSolver {
    solver: Solver,
    /// Built on first use, since that costs as much as solving many boards. It holds `None` if the
    /// boards must be answered one by one.
    writer: OnceCell<Option<AnswerWriter>>,
    counts: Vec<Count>,
    /// For the closest boards, the cells that each leaves wrong.
    left: Vec<Count>,
}

impl KindSolver {
    /// Solves the batch. Does nothing if full answers are wanted and there is no writer for them,
    /// since [`Pipeline::print_in_full`] then solves each board by itself.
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
        // A writer reads a uniform target's value from one cell, and a closest board may leave that
        // cell wrong.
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
/// The reader parses the first record of each shape, and the pipeline builds a template from it. It
/// then takes every record that differs from an earlier one only in its cells and its name. It
/// waits for input only when all that it has read is answered and flushed.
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
    /// One for each of the gatherer's kinds, in the same order.
    solvers: Vec<KindSolver>,
    /// The puzzle of the reader's last entry.
    puzzle: Option<Puzzle>,
    /// Goes up for each record that is left to the reader, and down for every two that match a
    /// template.
    misses: u64,
    templates_built: usize,
    /// The most records in the next batch.
    limit: usize,
    /// See [`Self::take_bounds`].
    bounds: u64,
    /// Output that has not been written yet.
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

    /// Runs each call to a solver through `guard`. A cancellation is noticed only during those
    /// calls, and not while waiting to read or to write.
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
        let has_names = self.gatherer.kinds.iter().any(|kind| kind.template.has(Role::Name));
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
        // Checking a par against an unproved count takes a lower bound, which a batch does not
        // give. So only solvers that run in lanes, whose counts are always proved, get templates.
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

    /// Builds a template from the reader's last record, unless templates have seldom helped.
    /// `takes_wirings` allows one that matches records with a [small
    /// wiring](super::template::SmallWiring) of their own.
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

    /// Replaces the gathered records with the next ones.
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

    /// Raises the limit on a batch if the last one, begun at `start`, was full and was solved
    /// promptly. Returns whether it was prompt.
    fn adapt_limit(&mut self, start: Instant) -> bool {
        let is_prompt = start.elapsed() < TARGET_LATENCY;
        if is_prompt && self.gatherer.len() == self.limit {
            self.limit = self.limit.saturating_mul(4);
        }
        is_prompt
    }

    /// Solves the batch of each kind.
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

    /// Solves the batches, and appends a count for each record. `wirings` has the counts of the
    /// small wirings, which were solved as they were gathered and are in no batch.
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

    /// Solves the batches, and writes a full answer for each record. A board for which the batch
    /// has no proved answer is solved by itself.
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

    /// After a long run of fixed-width records in a regular file, answers the rest of that run on
    /// all threads, and moves the reader past it.
    fn spread_over_threads<R: Read>(
        &mut self,
        reader: &mut Reader<R>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let Some(((mut file, origin), index)) = self.file.zip(self.gatherer.streak_of(LONG_RUN))
        else {
            return Ok(());
        };
        let (template, solver) =
            (&self.gatherer.kinds[index].template, &self.solvers[index].solver);
        let threads = threads::threads();
        if let Some(fixed) = template.fixed_width().filter(|_| threads > 1 && solver.has_lanes())
            && let Some(position) = reader.offset(file.stream_position()? - origin)
        {
            out.write_all(&std::mem::take(&mut self.text))?;
            let boards =
                ParallelCounter { file, fixed, solver }.answer(origin + position, threads, out)?;
            let position = position + boards * fixed.stride() as u64;
            file.seek(SeekFrom::Start(origin + position))?;
            reader.resume_at(position, boards, boards * template.lines);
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
