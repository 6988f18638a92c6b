//! Runs the steps, and traces the cheapest way back through them in bounded memory.
//!
//! Tracing needs the table before each step that has a choice. If those are too many to keep, the steps are cut
//! into *stretches*: the first table of each is kept, and the others are made again when its turn comes. If even
//! that is too much, a sweep from each end finds the entry at which the cheapest way crosses the middle, and each
//! half is a smaller problem (Hirschberg's method). That needs three tables.

use std::ops::Range;

use super::fold::{Folded, Group};
use super::order::MAX_WIDTH_LOG2;
use super::step::{Cost, Layout, Offsets, Step};
use crate::simd::Cpu;

/// The most bytes of all tables: 2 GiB, or a quarter of that in 32 bits.
const MAX_BYTES: usize = if usize::BITS > 32 { 1 << 31 } else { 1 << 29 };
/// So many entries are quicker kept than made again.
const FEW_ENTRIES: f64 = (1 << 22) as f64;
/// The entries between two looks at the clock: about a millisecond.
const BETWEEN_POLLS: usize = 1 << 21;

pub(super) struct Sweep {
    steps: Vec<Step>,
    /// The most bytes of all tables. Tests make it tiny.
    pub(super) room: usize,
}

fn peak(steps: &[Step]) -> f64 {
    steps.iter().flat_map(|step| step.lens).max().unwrap_or(1) as f64
}

/// The entries that tracing a step needs.
fn needed(step: &Step) -> f64 {
    if step.has_choice() { step.lens[0] as f64 } else { 0.0 }
}

/// The entries that a stretch should keep, unless the steps cannot be traced within so many in all.
fn stretch(steps: &[Step], room: f64) -> Option<f64> {
    let (all, peak) = (steps.iter().map(needed).sum::<f64>(), peak(steps));
    let stretch = (all * peak).sqrt().max(FEW_ENTRIES.min(room / 2.0)).min(all);
    let starts = if stretch < all { all / stretch + 1.0 } else { 1.0 };
    (stretch + (starts + 3.0) * peak <= room).then_some(stretch)
}

impl Sweep {
    pub(super) fn new(modulus: u8, folded: &Folded, order: &[usize]) -> Option<Self> {
        let groups = &folded.groups;
        let mut layout = Layout::new(modulus, folded.cells, groups, order);
        let steps =
            order.iter().map(|&group| layout.step(group, &groups[group])).collect::<Option<_>>()?;
        Some(Self { steps, room: MAX_BYTES })
    }

    /// It counts on 16-bit costs, and on 64-bit memory.
    pub(super) fn time_ns(&self) -> f64 {
        let (all, peak) = (self.steps.iter().map(needed).sum::<f64>(), peak(&self.steps));
        let sweeps = match stretch(&self.steps, (MAX_WIDTH_LOG2 + 2.0).exp2()) {
            Some(stretch) if stretch >= all => 1.0,
            Some(_) => 2.0,
            None => 2.0 + (all / peak).log2().max(0.0),
        };
        sweeps * self.steps.iter().map(Step::time_ns).sum::<f64>()
    }

    /// The move of each group on the cheapest way. `None` if it is stopped first, or has too little room.
    pub(super) fn run(
        &self,
        cpu: Cpu,
        groups: &[Group],
        costs: &[u64],
        stopped: &dyn Fn() -> bool,
    ) -> Option<Vec<usize>> {
        // Doing nothing is one way, so no higher cost matters.
        let idle: u64 = self.steps.iter().map(|step| costs[groups[step.group].moves.start]).sum();
        let cheapest = |group: &Group| {
            (0..group.moves.len()).min_by_key(|index| costs[group.moves.start + index])
        };
        let moves = groups.iter().map(cheapest).collect::<Option<_>>()?;
        let mut tracer = Tracer {
            cpu,
            groups,
            costs,
            stopped,
            room: self.room,
            worked: 0,
            offsets: Offsets::default(),
            moves,
        };
        if idle < u16::MAX.into() {
            tracer.trace::<u16>(&self.steps, [0, 0])
        } else if idle < u32::MAX.into() {
            tracer.trace::<u32>(&self.steps, [0, 0])
        } else {
            tracer.trace::<u64>(&self.steps, [0, 0])
        }?;
        Some(tracer.moves)
    }
}

/// Its methods return `None` if it is stopped, or has too little room.
struct Tracer<'a> {
    cpu: Cpu,
    groups: &'a [Group],
    costs: &'a [u64],
    stopped: &'a dyn Fn() -> bool,
    room: usize,
    worked: usize,
    offsets: Offsets,
    /// For each group.
    moves: Vec<usize>,
}

/// A table with one entry at no cost.
fn only<T: Cost>(len: usize, entry: usize) -> Option<Vec<T>> {
    let mut table = vec![T::NEVER; len];
    table[entry] = T::try_from(0).ok()?;
    Some(table)
}

impl Tracer<'_> {
    /// Chooses the moves of the cheapest way from an entry before some steps to one after them.
    fn trace<T: Cost>(&mut self, steps: &[Step], ends: [usize; 2]) -> Option<()> {
        let room = (self.room / size_of::<T>()) as f64;
        match steps {
            [] => Some(()),
            [step] => {
                let is_start = |before: usize| if before == ends[0] { 0 } else { u64::MAX };
                self.choose(step, ends[1], |before, cost| cost.saturating_add(is_start(before)))
                    .map(drop)
            }
            _ if 3.0 * peak(steps) > room => None,
            _ => match stretch(steps, room) {
                Some(entries) => self.trace_by_stretches::<T>(steps, ends, entries),
                None => self.trace_by_halves::<T>(steps, ends),
            },
        }
    }

    fn trace_by_halves<T: Cost>(&mut self, steps: &[Step], [start, end]: [usize; 2]) -> Option<()> {
        let mut left = steps.iter().map(Step::time_ns).sum::<f64>() / 2.0;
        let half = steps.iter().take_while(|step| {
            left -= step.time_ns();
            left > 0.0
        });
        let (first, second) = steps.split_at(half.count().clamp(1, steps.len() - 1));
        let middle = {
            let mut tables = [only::<T>(first[0].lens[0], start)?, Vec::new()];
            first.iter().try_for_each(|step| self.advance(step, 1, &mut tables))?;
            let forward = std::mem::replace(&mut tables[0], only(second.last()?.lens[1], end)?);
            second.iter().rev().try_for_each(|step| self.advance(step, 0, &mut tables))?;
            (0..forward.len()).min_by_key(|&entry| forward[entry].plus(tables[0][entry]))?
        };
        self.trace::<T>(first, [start, middle])?;
        self.trace::<T>(second, [middle, end])
    }

    fn trace_by_stretches<T: Cost>(
        &mut self,
        steps: &[Step],
        [start, mut entry]: [usize; 2],
        entries: f64,
    ) -> Option<()> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        let mut left = 0.0;
        for (index, step) in steps.iter().enumerate() {
            if stretches.is_empty() || left <= 0.0 && step.has_choice() {
                stretches.push(index..index);
                left = entries;
            }
            stretches.last_mut()?.end += 1;
            left -= needed(step);
        }

        let mut tables = [only::<T>(steps[0].lens[0], start)?, Vec::new()];
        let mut starts = Vec::new();
        for stretch in &stretches[..stretches.len() - 1] {
            starts.push(tables[0].clone());
            steps[stretch.clone()]
                .iter()
                .try_for_each(|step| self.advance(step, 1, &mut tables))?;
        }
        let mut kept: Vec<T> = Vec::new();
        for steps in stretches.into_iter().rev().map(|stretch| &steps[stretch]) {
            kept.reserve_exact(steps.iter().map(needed).sum::<f64>() as usize);
            for step in steps {
                kept.extend_from_slice(if step.has_choice() { &tables[0] } else { &[] });
                self.advance(step, 1, &mut tables)?;
            }
            for step in steps.iter().rev() {
                let first = kept.len() - needed(step) as usize;
                let so_far = |before: usize| kept.get(first + before).copied().unwrap_or(T::NEVER);
                entry = self.choose(step, entry, |before, cost| {
                    so_far(before).plus(T::try_from(cost).unwrap_or(T::NEVER))
                })?;
                kept.truncate(first);
            }
            tables[0] = starts.pop().unwrap_or_default();
        }
        Some(())
    }

    /// Takes the move to an entry that has the least `total`, given its entry before and its cost. Returns that entry.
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
        self.moves[step.group] = index;
        Some(before)
    }

    /// Replaces the first table with the one on side `to` of a step. The second is room to work in.
    fn advance<T: Cost>(&mut self, step: &Step, to: usize, tables: &mut [Vec<T>; 2]) -> Option<()> {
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
