//! Finds the levels of a pack that repeat an earlier one.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::study::Images;
use crate::{Board, Entry, Puzzle};

/// The most levels that are remembered, and the most places of one.
const MAX_LEVELS: usize = 1 << 20;
const MAX_PLACES: usize = 1 << 20;

/// A hash of 128 bits, which stands for a puzzle or a level without its memory.
type Print = [u64; 2];

/// An earlier level that a level repeats.
#[derive(Clone, Copy)]
pub struct Twin {
    /// Its place in the pack, from 1.
    pub number: u64,
    /// Whether it is the very board, and not a rotation or a mirror image.
    pub is_same: bool,
}

#[derive(Default)]
pub struct Twins {
    hashers: [RandomState; 2],
    /// The puzzle of the last level, with its print and its motions, if it has any.
    last: Option<(Puzzle, Print, Option<Images>)>,
    /// The first level with each board, and with each set of images.
    boards: HashMap<Print, u64>,
    images: HashMap<Print, u64>,
}

impl Twins {
    /// Remembers a level by its number, and returns the first that it repeats.
    pub fn add(&mut self, Entry { puzzle, board, .. }: &Entry, number: u64) -> Option<Twin> {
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
        let first_with = |board: &Board, known: &mut HashMap<Print, u64>| {
            let cells = board.to_vec();
            let print = hashers.map(|hasher| hasher.hash_one((*rules, &cells)));
            let first = known.get(&print).copied();
            if first.is_none() && known.len() < MAX_LEVELS {
                known.insert(print, number);
            }
            first
        };
        if let Some(number) = first_with(board, &mut self.boards) {
            return Some(Twin { number, is_same: true });
        }
        let number = first_with(&images.as_ref()?.first(board), &mut self.images)?;
        Some(Twin { number, is_same: false })
    }
}
