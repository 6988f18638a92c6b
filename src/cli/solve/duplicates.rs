//! Finds the levels of a pack that repeat an earlier one, exactly or as a rotation or a mirror
//! image.
//!
//! A level is looked up by the hash of its canonical form under the puzzle's symmetries. Only hashes
//! are stored, so memory does not depend on the size of a board.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::study::Images;
use crate::{Board, Entry, Puzzle};

/// Remember at most this many levels.
const MAX_LEVELS: usize = 1 << 20;
/// Skip a level that has more places than this.
const MAX_PLACES: usize = 1 << 20;

/// A map from 128-bit hashes, which are long enough that collisions can be ignored.
type ByHash<T> = HashMap<u128, T, BuildHasherDefault<Hashed>>;

/// Takes a key that is a hash already.
#[derive(Default)]
struct Hashed(u64);

impl Hasher for Hashed {
    fn write(&mut self, key: &[u8]) {
        self.0 = key.first_chunk().map_or(0, |&bytes| u64::from_ne_bytes(bytes));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// An earlier level that a level repeats.
#[derive(Clone, Copy)]
pub struct Duplicate {
    /// Its place in the pack, from 1.
    pub number: u64,
    /// Whether the boards are identical, rather than rotations or mirror images of each other.
    pub is_identical: bool,
}

#[derive(Default)]
pub struct Duplicates {
    /// The puzzle of the last level, with its hash and, if it has any, its symmetries.
    last: Option<(Puzzle, u64, Option<Images>)>,
    /// For each canonical form, the number of its first level, and a hash that tells which image that was.
    forms: ByHash<(u64, u64)>,
    /// The number of the first level with each other image. Few packs have any.
    other_images: ByHash<u64>,
}

impl Duplicates {
    /// Records a level under its number, and returns the earliest level that it repeats.
    pub fn add(&mut self, Entry { puzzle, board, .. }: &Entry, number: u64) -> Option<Duplicate> {
        if puzzle.places() > MAX_PLACES {
            return None;
        }
        self.last.take_if(|(last, ..)| last != puzzle);
        let (_, rules, images) = self.last.get_or_insert_with(|| {
            // The JSON of a level holds all of its rules.
            let mut json = Vec::new();
            let written = Entry::new(puzzle.clone(), puzzle.all_on()).write_json(&mut json);
            written.expect("all-on is a board of every puzzle, and a list takes any write");
            (puzzle.clone(), xxh3_64(&json), Images::new(puzzle).ok())
        });
        let hash = |board: &Board| xxh3_128_with_seed(&board.to_vec(), *rules);
        let own = hash(board);
        let form = images.as_ref().map_or(own, |images| hash(&images.first(board)));
        let (first, image) = earlier(&mut self.forms, form, (number, own as u64))?;
        let identical = match image == own as u64 {
            true => Some(first),
            false => earlier(&mut self.other_images, own, number),
        };
        Some(Duplicate { number: identical.unwrap_or(first), is_identical: identical.is_some() })
    }
}

/// The value that a hash has already. If it has none, it gets `value`, unless the map is full.
fn earlier<T: Copy>(known: &mut ByHash<T>, hash: u128, value: T) -> Option<T> {
    let is_full = known.len() >= MAX_LEVELS;
    match known.entry(hash) {
        Occupied(earlier) => return Some(*earlier.get()),
        Vacant(place) if !is_full => drop(place.insert(value)),
        Vacant(_) => {}
    }
    None
}
