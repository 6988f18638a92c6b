//! Finds the levels of a pack that repeat an earlier one, exactly or as a rotation or a mirror
//! image.
//!
//! Each level is hashed twice: as it is, and in its canonical form under the puzzle's symmetries.
//! Only the hashes are stored, so memory does not depend on the size of a board.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::study::Images;
use crate::{Board, Entry, Puzzle};

/// Remember at most this many levels.
const MAX_LEVELS: usize = 1 << 20;
/// Skip a level that has more places than this.
const MAX_PLACES: usize = 1 << 20;

/// The number of the first level with each 128-bit hash. That is long enough that collisions can be ignored.
type FirstLevels = HashMap<u128, u64, BuildHasherDefault<Hashed>>;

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
    /// The number of the first level with each board.
    boards: FirstLevels,
    /// The number of the first level with each canonical form.
    images: FirstLevels,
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
        let first_with = |board: &Board, known: &mut FirstLevels| {
            let hash = xxh3_128_with_seed(&board.to_vec(), *rules);
            if known.len() >= MAX_LEVELS {
                return known.get(&hash).copied();
            }
            Some(*known.entry(hash).or_insert(number)).filter(|&first| first != number)
        };
        if let Some(number) = first_with(board, &mut self.boards) {
            return Some(Duplicate { number, is_identical: true });
        }
        let number = first_with(&images.as_ref()?.first(board), &mut self.images)?;
        Some(Duplicate { number, is_identical: false })
    }
}
