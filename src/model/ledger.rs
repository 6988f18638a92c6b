//! What the searches of one board have done, so that a later run, or a merge of several, need not do it again.
//!
//! Solving a board is the same sequence of *searches* on every machine. Each is known by a hash of all that it starts
//! from, and is a sequence of *stages* of numbered tasks. A run that has a ledger goes through that sequence from the
//! start, and takes from the ledger whatever is there. So it ends just as one long run would.
//!
//! A [`Shard`] leaves out the tasks of the others, and goes on as if they had found nothing. Its best is never below
//! that of one long run, so it goes at least as far and prunes no more. Its bounds prove nothing, but the records of all
//! shards together cover what the long run does.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::{Error, Result, fail};
use super::message::excerpt;

/// One of some parts of a search, which share nothing while they run. It is written `3/8`.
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

    /// Whether a piece of work with this number is its own.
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

/// Whatever a search needs to go on. It may be large, so copies share it.
pub(crate) type Words = Arc<[u64]>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Extent {
    /// It has left nothing out so far.
    #[default]
    Begun,
    /// It has left tasks to other shards.
    Partial,
    /// Its only note is its result.
    Finished,
}

/// How far one search has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) extent: Extent,
    /// The first stage that is not done, and its first task that is not.
    pub(crate) position: [u64; 2],
    /// Each under a number: what was found in that stage, or else as the search likes. After a merge there may be several.
    pub(crate) notes: BTreeSet<(u64, Words)>,
}

impl Record {
    pub(crate) fn notes(&self, number: u64) -> Vec<Words> {
        let from = self.notes.range((number, Words::default())..);
        from.take_while(|note| note.0 == number).map(|note| note.1.clone()).collect()
    }

    /// Puts a note in place of any under its number, or only removes those.
    pub(crate) fn replace(&mut self, number: u64, words: Option<Words>) {
        self.notes(number).into_iter().for_each(|old| _ = self.notes.remove(&(number, old)));
        self.notes.extend(words.map(|words| (number, words)));
    }
}

pub(crate) type Records = BTreeMap<u64, Record>;

pub(crate) struct Ledger {
    pub(crate) shard: Shard,
    /// Whether the records are those of all shards together, and so the run leaves nothing out.
    pub(crate) is_merge: bool,
    records: Mutex<Records>,
    /// Whether this run has come to a search that leaves tasks out. From then on, its lower bounds are not true.
    pub(crate) is_partial: AtomicBool,
    /// Whether the run must stop, since it cannot be saved.
    pub(crate) is_halted: AtomicBool,
    /// Whether the run has come past every exact method without a proof.
    pub(crate) is_out_of_reach: AtomicBool,
    /// Rises whenever the run does work that the records do not have.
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

    /// What a finished search came to.
    pub(crate) fn result(&self, search: u64) -> Option<Words> {
        let records = self.records();
        records.get(&search).filter(|record| record.extent == Extent::Finished)?.notes(0).pop()
    }

    /// Keeps only the result of a search, unless a merge will need its stages.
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
