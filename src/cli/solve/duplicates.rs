//! Finds the levels of a pack that repeat an earlier one, exactly or as a rotation or a mirror
//! image.
//!
//! Each level is hashed twice: as it is, and in its canonical form under the puzzle's symmetries.
//! Only the hashes are stored, so memory does not depend on the size of a board.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::study::Images;
use crate::{Board, Entry, Puzzle};

/// Remember at most this many levels.
const MAX_LEVELS: usize = 1 << 20;
/// Skip a level that has more places than this.
const MAX_PLACES: usize = 1 << 20;

/// A 128-bit hash of a puzzle or a level. It is long enough that collisions can be ignored.
type Fingerprint = [u64; 2];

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
    hashers: [RandomState; 2],
    /// The puzzle of the last level, with its fingerprint and, if it has any, its symmetries.
    last: Option<(Puzzle, Fingerprint, Option<Images>)>,
    /// The number of the first level with each board.
    boards: HashMap<Fingerprint, u64>,
    /// The number of the first level with each canonical form.
    images: HashMap<Fingerprint, u64>,
}

impl Duplicates {
    /// Records a level under its number, and returns the earliest level that it repeats.
    pub fn add(&mut self, Entry { puzzle, board, .. }: &Entry, number: u64) -> Option<Duplicate> {
        if puzzle.places() > MAX_PLACES {
            return None;
        }
        let hashers = self.hashers.each_ref();
        self.last.take_if(|(last, ..)| last != puzzle);
        let (_, rules, images) = self.last.get_or_insert_with(|| {
            // The JSON of a level holds all of its rules.
            let mut json = Vec::new();
            let written = Entry::new(puzzle.clone(), puzzle.all_on()).write_json(&mut json);
            written.expect("all-on is a board of every puzzle, and a list takes any write");
            (puzzle.clone(), hashers.map(|hasher| hasher.hash_one(&json)), Images::new(puzzle).ok())
        });
        let first_with = |board: &Board, known: &mut HashMap<Fingerprint, u64>| {
            let cells = board.to_vec();
            let fingerprint = hashers.map(|hasher| hasher.hash_one((*rules, &cells)));
            let first = known.get(&fingerprint).copied();
            if first.is_none() && known.len() < MAX_LEVELS {
                known.insert(fingerprint, number);
            }
            first
        };
        if let Some(number) = first_with(board, &mut self.boards) {
            return Some(Duplicate { number, is_identical: true });
        }
        let number = first_with(&images.as_ref()?.first(board), &mut self.images)?;
        Some(Duplicate { number, is_identical: false })
    }
}
