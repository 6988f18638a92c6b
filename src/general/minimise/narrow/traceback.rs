//! Runs the steps and recovers the cheapest path through them, in bounded memory.
//!
//! The traceback needs the table before each step that has a choice. There are three ways to get
//! them:
//!
//! 1. Keep them all, if they are small.
//! 2. Cut the steps into *segments*, keep only the first table of each, and recompute the others
//!    when the traceback reaches that segment (square-root checkpointing).
//! 3. Sweep from both ends to find the entry where the cheapest path crosses the middle, and
//!    recurse on each half (Hirschberg's algorithm). This needs only three tables.
//!
//! A ledger receives the first table of each segment, the middle entries, the moves traced so far,
//! and occasionally the current table.

use std::ops::Range;

use super::fold::Group;
use super::step::{AFTER, BEFORE, Cost, Offsets, Step};
use crate::general::minimise::task_log::TaskLog;
use crate::model::{Words, low_bits};
use crate::simd::Cpu;

/// Up to this many entries are quicker to keep than to recompute.
const FEW_ENTRIES: f64 = (1 << 22) as f64;
/// The entries between two looks at the clock: about a millisecond. Tests stop small sweeps too.
const BETWEEN_POLLS: usize = if cfg!(test) { 1 << 8 } else { 1 << 21 };

/// The current table is saved after no less than this much work.
const SNAPSHOT_NS: f64 = if cfg!(test) { 0.0 } else { 5e7 };
/// Nor is it saved before this many times the work of copying it.
const SNAPSHOT_COPIES: f64 = 16.0;
/// The number of the note that holds the moves traced so far.
const TRACED: u64 = 0;
/// The number of the note that holds the work done so far.
const SPENT: u64 = 1;
/// The kind of note that holds the entry at which the cheapest path crosses the middle.
const MIDDLE: usize = 2;

pub(super) fn largest_table(steps: &[Step]) -> f64 {
    steps.iter().flat_map(|step| step.lens).max().unwrap_or(1) as f64
}

/// The number of entries that must be kept to trace back through a step.
pub(super) fn entries_to_keep(step: &Step) -> f64 {
    if step.has_choice() { step.lens[BEFORE] as f64 } else { 0.0 }
}

/// How many entries each segment should keep, or `None` if segments cannot fit `memory` entries in
/// all.
pub(super) fn segment_size(steps: &[Step], memory: f64) -> Option<f64> {
    let (all, peak) = (steps.iter().map(entries_to_keep).sum::<f64>(), largest_table(steps));
    let entries = (all * peak).sqrt().max(FEW_ENTRIES.min(memory / 2.0)).min(all);
    let starts = if entries < all { all / entries + 1.0 } else { 1.0 };
    (entries + (starts + 3.0) * peak <= memory).then_some(entries)
}

/// The state of one traceback. Its methods return `None` if it is stopped, or has too little
/// memory.
pub(super) struct Traceback<'a> {
    cpu: Cpu,
    groups: &'a [Group],
    costs: &'a [u64],
    stopped: &'a dyn Fn() -> bool,
    memory: usize,
    worked: usize,
    offsets: Offsets,
    /// For each group whose step is traced, its move and the entry before.
    pub(super) traced: Vec<Option<(usize, usize)>>,
    log: &'a TaskLog<'a>,
    spent_ns: f64,
    total_ns: f64,
}

/// The number of a note about these steps. `kind` is [`BEFORE`] or [`AFTER`] for the table on that
/// side, or [`MIDDLE`].
fn note_number(steps: &[Step], kind: usize) -> u64 {
    (steps.len() as u64) << 32 | (steps[0].group as u64) << 2 | kind as u64
}

/// A table in which `entry` costs nothing and every other is unreachable.
fn start_table<T: Cost>(len: usize, entry: usize) -> Option<Vec<T>> {
    let mut table = vec![T::INFINITE; len];
    table[entry] = T::try_from(0).ok()?;
    Some(table)
}

/// A table as words, for a ledger.
fn packed<T: Cost>(table: &[T]) -> impl Iterator<Item = u64> {
    let word = |costs: &[T]| {
        costs
            .iter()
            .rfold(0_u64, |word, &cost| word.unbounded_shl(8 * size_of::<T>() as u32) | cost.into())
    };
    table.chunks(8 / size_of::<T>()).map(word)
}

/// The inverse of [`packed`].
fn unpacked<T: Cost>(words: &[u64], len: usize) -> Option<Vec<T>> {
    let (per_word, bits) = (8 / size_of::<T>(), 8 * size_of::<T>());
    let cost = |at: usize| {
        T::try_from(words.get(at / per_word)? >> (at % per_word * bits) & low_bits(bits)).ok()
    };
    (0..len).map(cost).collect()
}

impl<'a> Traceback<'a> {
    /// A traceback that may use `memory` bytes and is expected to take `total_ns`. It resumes from
    /// the log's notes, if there are any.
    pub(super) fn new(
        cpu: Cpu,
        (groups, costs): (&'a [Group], &'a [u64]),
        (memory, total_ns): (usize, f64),
        stopped: &'a dyn Fn() -> bool,
        log: &'a TaskLog<'a>,
    ) -> Self {
        let recalled =
            |words: Words| {
                Vec::from_iter(words.as_chunks().0.iter().map(|&[index, before]| {
                    Some((index.checked_sub(1)? as usize, before as usize))
                }))
            };
        let traced =
            log.load_note(TRACED).map(recalled).filter(|traced| traced.len() == groups.len());
        Self {
            cpu,
            groups,
            costs,
            stopped,
            memory,
            worked: 0,
            offsets: Offsets::default(),
            traced: traced.unwrap_or_else(|| vec![None; groups.len()]),
            log,
            spent_ns: log.load_note(SPENT).and_then(|words| words.first().copied()).unwrap_or(0)
                as f64,
            total_ns,
        }
    }

    /// Chooses the moves of the cheapest path from entry `ends[BEFORE]` of the first table to entry
    /// `ends[AFTER]` of the last.
    pub(super) fn trace<T: Cost>(&mut self, steps: &[Step], ends: [usize; 2]) -> Option<()> {
        let memory = (self.memory / size_of::<T>()) as f64;
        match steps {
            _ if self.is_traced(steps) => Some(()),
            [step] => {
                let is_start = |before: usize| if before == ends[BEFORE] { 0 } else { u64::MAX };
                self.choose(step, ends[AFTER], |before, cost| cost.saturating_add(is_start(before)))
                    .map(drop)
            }
            _ if 3.0 * largest_table(steps) > memory => None,
            _ => match segment_size(steps, memory) {
                Some(entries) => self.trace_by_segments::<T>(steps, ends, entries),
                None => self.trace_by_halves::<T>(steps, ends),
            },
        }
    }

    fn is_traced(&self, steps: &[Step]) -> bool {
        steps.iter().all(|step| self.traced[step.group].is_some())
    }

    /// Computes the table on side `to` of some steps, from the `start` table on their other side or
    /// from a saved snapshot. The result is saved in the ledger.
    fn sweep<T: Cost>(
        &mut self,
        steps: &[Step],
        to: usize,
        start: impl FnOnce() -> Option<Vec<T>>,
    ) -> Option<Vec<T>> {
        let step_at = |done: usize| &steps[if to == AFTER { done } else { steps.len() - 1 - done }];
        let recalled = self.log.load_note(note_number(steps, to)).and_then(|words| {
            let (&done, words) = words.split_first()?;
            let last = (done as usize).checked_sub(1).filter(|&last| last < steps.len())?;
            Some((last + 1, unpacked(words, step_at(last).lens[to])?))
        });
        let (done, table) = recalled.or_else(|| Some((0, start()?)))?;
        let (mut tables, mut noted_ns) = ([table, Vec::new()], self.spent_ns);
        for done in done..steps.len() {
            let step = step_at(done);
            self.advance(step, to, &mut tables)?;
            let table = &tables[0][..step.lens[to]];
            if done + 1 == steps.len()
                || self.spent_ns - noted_ns >= SNAPSHOT_NS.max(SNAPSHOT_COPIES * table.len() as f64)
            {
                self.log.save_note(note_number(steps, to), || {
                    [done as u64 + 1].into_iter().chain(packed(table)).collect()
                });
                self.log.save_note(SPENT, || [self.spent_ns as u64].into());
                noted_ns = self.spent_ns;
            }
        }
        Some(std::mem::take(&mut tables[0]))
    }

    fn trace_by_halves<T: Cost>(&mut self, steps: &[Step], [start, end]: [usize; 2]) -> Option<()> {
        let mut left = steps.iter().map(Step::time_ns).sum::<f64>() / 2.0;
        let half = steps.iter().take_while(|step| {
            left -= step.time_ns();
            left > 0.0
        });
        let (first, second) = steps.split_at(half.count().clamp(1, steps.len() - 1));
        let middle = match self.log.load_note(note_number(steps, MIDDLE)).as_deref() {
            Some(&[middle]) => middle as usize,
            _ => {
                let forward =
                    self.sweep::<T>(first, AFTER, || start_table(first[0].lens[BEFORE], start))?;
                let back = self
                    .sweep::<T>(second, BEFORE, || start_table(second.last()?.lens[AFTER], end))?;
                (0..forward.len()).min_by_key(|&entry| forward[entry].plus(back[entry]))?
            }
        };
        self.log.save_note(note_number(steps, MIDDLE), || [middle as u64].into());
        [note_number(first, AFTER), note_number(second, BEFORE)]
            .into_iter()
            .for_each(|table| self.log.remove_note(table));
        self.trace::<T>(first, [start, middle])?;
        self.trace::<T>(second, [middle, end])
    }

    fn trace_by_segments<T: Cost>(
        &mut self,
        steps: &[Step],
        [start, mut entry]: [usize; 2],
        entries: f64,
    ) -> Option<()> {
        let mut segments: Vec<Range<usize>> = Vec::new();
        let mut left = 0.0;
        for (index, step) in steps.iter().enumerate() {
            if segments.is_empty() || left <= 0.0 && step.has_choice() {
                segments.push(index..index);
                left = entries;
            }
            segments.last_mut()?.end += 1;
            left -= entries_to_keep(step);
        }

        while let Some(last) = segments.pop_if(|last| self.is_traced(&steps[last.clone()])) {
            entry = self.traced[steps[last.start].group]?.1;
        }

        let mut starts = vec![start_table::<T>(steps[0].lens[BEFORE], start)?];
        for segment in &segments[..segments.len() - 1] {
            let table = self.sweep(&steps[segment.clone()], AFTER, || starts.last().cloned())?;
            starts.push(table);
        }
        let (mut tables, mut kept) = ([Vec::new(), Vec::new()], Vec::<T>::new());
        while let Some(segment) = segments.pop() {
            let before = segments.last().map(|before| note_number(&steps[before.clone()], AFTER));
            let steps = &steps[segment];
            tables[0] = starts.pop()?;
            kept.reserve_exact(steps.iter().map(entries_to_keep).sum::<f64>() as usize);
            for step in steps {
                kept.extend_from_slice(if step.has_choice() { &tables[0] } else { &[] });
                self.advance(step, AFTER, &mut tables)?;
            }
            for step in steps.iter().rev() {
                let first = kept.len() - entries_to_keep(step) as usize;
                let so_far =
                    |before: usize| kept.get(first + before).copied().unwrap_or(T::INFINITE);
                entry = self.choose(step, entry, |before, cost| {
                    so_far(before).plus(T::try_from(cost).unwrap_or(T::INFINITE))
                })?;
                kept.truncate(first);
            }
            let words = |traced: &Option<(usize, usize)>| {
                traced.map_or([0; 2], |(index, before)| [index as u64 + 1, before as u64])
            };
            self.log.save_note(TRACED, || self.traced.iter().flat_map(words).collect());
            self.log.save_note(SPENT, || [self.spent_ns as u64].into());
            before.inspect(|&table| self.log.remove_note(table));
        }
        Some(())
    }

    /// Records the move into entry `after` that minimises `total(entry before, cost of the move)`,
    /// and returns that entry before.
    fn choose<T: Ord>(
        &mut self,
        step: &Step,
        after: usize,
        total: impl Fn(usize, u64) -> T,
    ) -> Option<usize> {
        let group = &self.groups[step.group];
        let costs = &self.costs[group.moves.clone()];
        let (index, before) = step
            .sources(group, after)
            .min_by_key(|&(index, before)| total(before, costs[index]))?;
        self.traced[step.group] = Some((index, before));
        Some(before)
    }

    /// Replaces `tables[0]` with the table on side `to` of a step. `tables[1]` is scratch space.
    fn advance<T: Cost>(&mut self, step: &Step, to: usize, tables: &mut [Vec<T>; 2]) -> Option<()> {
        if self.log.is_active() {
            // The estimate may be too low, so always report at least 1% as left.
            self.log.report_work(Some([
                self.spent_ns,
                (self.total_ns - self.spent_ns).max(self.total_ns / 100.0),
            ]));
            self.spent_ns += step.time_ns();
        }
        let Self { cpu, groups, costs, stopped, worked, offsets, .. } = self;
        let group = &groups[step.group];
        step.relax(
            *cpu,
            (group, &costs[group.moves.clone()]),
            to,
            tables.each_mut(),
            offsets,
            &mut |entries| {
                *worked += entries;
                (*worked < BETWEEN_POLLS || (std::mem::take(worked) > 0 && !stopped()))
                    .then_some(())
            },
        )?;
        tables.swap(0, 1);
        Some(())
    }
}
