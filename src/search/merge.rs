//! Combines the shards of a search into its answer.
//!
//! A merge is a resumed run whose ledger is the union of the shards' records. So it breaks ties as
//! an undivided run does, and any task that no shard did is just work left to do, never a gap in
//! the proof.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::known::KnownBounds;
use super::run::{Search, solve_with_ledger};
use crate::model::{Extent, Ledger, Record, Shard, fail};
use crate::simd::threads::lock;
use crate::{Answer, Control, Entry, Error, Result, Solver};

/// The parts of one search, gathered one at a time.
#[derive(Clone, Default)]
pub struct Merge {
    known: Option<KnownBounds>,
    /// For each part: `None` if it is missing, or else whether it is done.
    parts: Vec<Option<bool>>,
    /// The result of a part that proved the minimum by itself.
    proved_by_one_part: Option<KnownBounds>,
    /// The merged record of each search, after the number of parts that reached it.
    records: BTreeMap<u64, (usize, Record)>,
}

impl Merge {
    /// No parts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a part, unless it is there already or belongs to another search.
    pub fn add(&mut self, part: Search) -> Result<()> {
        let (shard, count) = (part.shard, part.shard.count() as usize);
        if self.known.as_ref().is_some_and(|known| known.question != part.known.question) {
            fail!(Invalid, "it is for another puzzle or board than the parts before it");
        }
        if !self.parts.is_empty() && self.parts.len() != count {
            fail!(
                Invalid,
                "it is part {shard}, but those before it are parts of {}",
                self.parts.len()
            );
        }
        self.parts.resize(count, None);
        let place = &mut self.parts[shard.number() as usize - 1];
        if place.is_some() {
            fail!(Invalid, "part {shard} is given twice");
        }
        *place = Some(part.is_done);

        let known = self.known.get_or_insert_with(|| part.known.clone());
        known.lower = known.lower.max(part.known.lower);
        part.known
            .best
            .clone()
            .into_iter()
            .for_each(|(cost, presses)| known.offer(cost, || presses));
        if part.known.is_proved() {
            self.proved_by_one_part.get_or_insert(part.known);
        }
        for (name, record) in part.records {
            let (parts, merged) = self.records.entry(name).or_insert_with(|| (0, record.clone()));
            *parts += 1;
            if record.extent == Extent::Finished {
                *merged = record;
            } else if merged.extent != Extent::Finished {
                (merged.extent, merged.position) =
                    (Extent::Begun, [merged.position[0].min(record.position[0]), 0]);
                merged.notes.extend(record.notes);
            }
        }
        Ok(())
    }

    /// The puzzle and the board, once there is a part.
    pub fn entry(&self) -> Option<&Entry> {
        self.known.as_ref().map(|known| &known.entry)
    }

    /// The parts that have not been added.
    pub fn missing(&self) -> Vec<Shard> {
        self.parts_that_are(None)
    }

    /// The parts that have been added, but have work left.
    pub fn unfinished(&self) -> Vec<Shard> {
        self.parts_that_are(Some(false))
    }

    fn parts_that_are(&self, state: Option<bool>) -> Vec<Shard> {
        let numbers = (1..).zip(&self.parts).filter(|(_, part)| **part == state);
        numbers.filter_map(|(number, _)| Shard::new(number, self.parts.len() as u32).ok()).collect()
    }

    /// The answer that one long run would give. While a part is missing or unfinished, it is only a
    /// bound.
    ///
    /// It replays that run from the parts' records, which takes about as long as preparing the
    /// puzzle. The time limit applies only to work that the parts left undone, which is rare.
    pub fn answer(&self, solver: &Solver, control: &Control) -> Result<Answer> {
        let Some(mut known) = self.known.clone() else {
            fail!(Invalid, "there are no parts to merge")
        };
        if self.parts.iter().any(|&part| part != Some(true)) {
            // A part may have been killed before it had a solution.
            if known.best.is_none() {
                let answer = solver
                    .solve_with(&known.entry.board, &Control::new().time_limit(Duration::ZERO))?;
                let Some(solution) = answer.solution() else { return Ok(answer) };
                known.offer(solution.cost(), || solution.presses());
            }
            known.lower =
                known.lower.min(known.best.as_ref().map_or(0, |best| best.0.saturating_sub(1)));
            return known.answer()?.ok_or_else(|| Error::internal("a solution was lost"));
        }
        if let Some(answer) =
            self.proved_by_one_part.as_ref().map(KnownBounds::answer).transpose()?.flatten()
        {
            return Ok(answer);
        }

        // A stage is done only if every part has done its share.
        let is_whole = |(parts, record): &(usize, Record)| {
            *parts == self.parts.len() || record.extent == Extent::Finished
        };
        let records = self
            .records
            .iter()
            .filter(|(_, found)| is_whole(found))
            .map(|(&name, found)| (name, found.1.clone()));
        let ledger =
            Arc::new(Ledger::new(Shard::new(1, self.parts.len() as u32)?, true, records.collect()));
        // Some searches run only under a limit, and the parts may have had one.
        let control = control.clone().time_limit(control.time_limit.unwrap_or(Duration::MAX));
        let known = Arc::new(Mutex::new(known));
        let answer = solve_with_ledger(solver, &control, &ledger, &known)?;
        let mut known = lock(&known);
        if let Some((_, presses)) = known.best.take() {
            known.replay(presses).map_err(Error::internal)?;
        }
        Ok(known.answer()?.unwrap_or(answer))
    }
}

impl std::fmt::Debug for Merge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Merge").field("parts", &self.parts).finish_non_exhaustive()
    }
}
