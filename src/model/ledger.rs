//! The record of the work done on one board, so that a resumed run or a merge need not repeat it.
//!
//! Solving a board runs the same sequence of *searches* on every machine. Each search is identified
//! by a hash of its inputs, and is a sequence of *stages* of numbered tasks. A run with a ledger
//! replays that sequence from the start, and takes from the ledger whatever is already there. So it
//! ends exactly as one uninterrupted run would.
//!
//! A [`Shard`] skips the other shards' tasks, and continues as if they had found nothing. Its best
//! cost is never below that of an undivided run, so it prunes no more and searches at least as far.
//! Its own lower bounds prove nothing, but the records of all shards together cover all that the
//! undivided run does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::{Error, Result, fail};
use super::message::excerpt;

/// One part of a search that is divided among runs that do not communicate. It is written `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// The only part of a search that is not divided.
    pub const WHOLE: Self = Self { number: 1, count: 1 };
    const MOST: u32 = 100_000;

    /// Part `number` of `count`, from 1.
    pub fn new(number: u32, count: u32) -> Result<Self> {
        if count > Self::MOST {
            fail!(TooLarge, "a search has at most {} parts", Self::MOST);
        }
        if !(1..=count).contains(&number) {
            fail!(Invalid, "there is no part {number} of {count}; parts are numbered from 1");
        }
        Ok(Self { number, count })
    }

    /// Which part it is, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Whether this shard does the piece of work with this number. Pieces go to the shards in
    /// rotation.
    pub(crate) fn owns(self, piece: u64) -> bool {
        piece % u64::from(self.count) == u64::from(self.number - 1)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = |(a, b): (&str, &str)| a.trim().parse().ok().zip(b.trim().parse().ok());
        let Some((number, count)) = text.split_once('/').and_then(numbers) else {
            fail!(Invalid, "`{}` is not a part such as 3/8", excerpt(text));
        };
        Self::new(number, count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// Saved state, in a layout that only its search knows. It may be large, so clones share it.
pub(crate) type Words = Arc<[u64]>;

/// How much of a search a record covers. Checkpoints store the discriminant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Extent {
    /// The search is under way, and has skipped no task.
    #[default]
    Begun,
    /// The search has left some tasks to other shards.
    Partial,
    /// The search is over, and its only note is its result.
    Finished,
}

/// How far one search has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) extent: Extent,
    /// The first unfinished stage, and the first unfinished task in it.
    pub(crate) position: [u64; 2],
    /// Numbered notes of saved state. The number is that of a stage, unless the search has no
    /// stages and numbers its own notes. After a merge, a number may have a note from each shard.
    pub(crate) notes: BTreeSet<(u64, Words)>,
}

impl Record {
    pub(crate) fn notes(&self, number: u64) -> Vec<Words> {
        let from = self.notes.range((number, Words::default())..);
        from.take_while(|note| note.0 == number).map(|note| note.1.clone()).collect()
    }

    /// Removes the notes with this number, and adds `words` in their place if it is given.
    pub(crate) fn replace(&mut self, number: u64, words: Option<Words>) {
        self.notes(number).into_iter().for_each(|old| _ = self.notes.remove(&(number, old)));
        self.notes.extend(words.map(|words| (number, words)));
    }
}

/// The record of each search, by the hash that identifies it.
pub(crate) type Records = BTreeMap<u64, Record>;

/// The records of one run, with the flags that its searches and its saving thread share.
pub(crate) struct Ledger {
    pub(crate) shard: Shard,
    /// Whether the records are those of all shards together, and so the run leaves nothing out.
    pub(crate) is_merge: bool,
    records: Mutex<Records>,
    /// Whether this run has skipped another shard's tasks. From then on, its lower bounds are not
    /// valid.
    pub(crate) is_partial: AtomicBool,
    /// Whether the run must stop, since it cannot be saved.
    pub(crate) is_halted: AtomicBool,
    /// Whether the run has finished its last scheduled round without a proof.
    pub(crate) is_out_of_reach: AtomicBool,
    /// A counter that rises whenever the run does work that was not already in the records.
    pub(crate) new_work: AtomicU64,
}

impl Ledger {
    pub(crate) fn new(shard: Shard, is_merge: bool, records: Records) -> Self {
        Self {
            shard,
            is_merge,
            records: records.into(),
            is_partial: false.into(),
            is_halted: false.into(),
            is_out_of_reach: false.into(),
            new_work: 0.into(),
        }
    }

    pub(crate) fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads or changes the record of a search.
    pub(crate) fn with_record<T>(&self, search: u64, work: impl FnOnce(&mut Record) -> T) -> T {
        let mut records = self.records();
        let record = records.entry(search).or_default();
        let result = work(record);
        self.is_partial.fetch_or(record.extent == Extent::Partial, Relaxed);
        result
    }

    /// The result of a search, if it has finished.
    pub(crate) fn result(&self, search: u64) -> Option<Words> {
        let records = self.records();
        records.get(&search).filter(|record| record.extent == Extent::Finished)?.notes(0).pop()
    }

    /// Replaces the record of a search by its result. A partial record stays as it is, since a
    /// merge needs its stages.
    pub(crate) fn finish(&self, search: u64, result: Words) {
        self.with_record(search, |record| {
            if record.extent == Extent::Begun {
                *record = Record {
                    extent: Extent::Finished,
                    position: [0; 2],
                    notes: [(0, result)].into(),
                };
            }
        });
    }
}
