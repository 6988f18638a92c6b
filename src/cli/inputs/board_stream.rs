//! Random boards by the million. Each is the sum of a few that were drawn before, which takes nanoseconds.

use super::source::{Input, pressed};
use crate::study::{Random, random_boards, solvable_board};
use crate::{Board, Puzzle};

/// The most changes of each kind that are kept, and the most bytes of them.
const KEPT: usize = 1 << 10;
const KEPT_BYTES: usize = 1 << 23;

/// Some differences between boards.
type Changes = Vec<Vec<u8>>;

pub struct BoardStream {
    puzzle: Puzzle,
    random: Random,
    /// The boards that come first. Later ones are made near them.
    opening: Vec<Vec<u8>>,
    drawn: usize,
    /// For solvable boards and for any: the last board, and changes that lead to another such.
    walks: [(Vec<u8>, Changes); 2],
    /// A press or two, or now and then a cell.
    nudges: Changes,
}

fn add(modulus: u8, board: &mut [u8], change: &[u8]) {
    for (value, &more) in board.iter_mut().zip(change) {
        let room = modulus - more;
        *value = if *value >= room { *value - room } else { *value + more };
    }
}

impl BoardStream {
    pub fn new(puzzle: &Puzzle, opening: Vec<Input>, random: Random) -> Self {
        let walk = (puzzle.solved_board().to_vec(), Vec::new());
        Self {
            puzzle: puzzle.clone(),
            random,
            opening: opening.into_iter().flatten().map(|case| case.board.to_vec()).collect(),
            drawn: 0,
            walks: [walk.clone(), walk],
            nudges: Vec::new(),
        }
    }

    /// The next boards, a byte a place.
    pub fn take(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count * self.puzzle.places());
        for _ in 0..count {
            match self.opening.get(self.drawn) {
                Some(board) => bytes.extend_from_slice(board),
                None => self.draw(&mut bytes),
            }
            self.drawn += 1;
        }
        bytes
    }

    /// Three in eight are solvable, three are any board, and two are near an opening one.
    fn draw(&mut self, bytes: &mut Vec<u8>) {
        if self.nudges.len() < KEPT.min(KEPT_BYTES / self.puzzle.places())
            || self.drawn.is_multiple_of(KEPT)
        {
            self.draw_changes();
        }
        let Self { puzzle, random, opening, walks, nudges, .. } = self;
        if let Some((board, changes)) = walks.get_mut(random.below(8) / 3) {
            add(puzzle.modulus(), board, &changes[random.below(changes.len())]);
            return bytes.extend_from_slice(board);
        }
        let start = bytes.len();
        bytes.extend_from_slice(&opening[random.below(opening.len())]);
        for _ in 0..2 {
            add(puzzle.modulus(), &mut bytes[start..], &nudges[random.below(nudges.len())]);
        }
    }

    /// Adds a change of each kind, in place of an old one if there are enough.
    fn draw_changes(&mut self) {
        let Self { puzzle, random, walks: [(_, solvable), (_, any)], nudges, .. } = self;
        let modulus = puzzle.modulus();
        let mut between = solvable_board(puzzle, random).to_vec();
        let back = puzzle
            .solved_board()
            .iter()
            .map(|value| (modulus - value) % modulus)
            .collect::<Vec<_>>();
        add(modulus, &mut between, &back);
        let anything =
            random_boards(puzzle, random.word()).next().expect("they never end").to_vec();

        let dark = Board::filled(puzzle.places(), 0);
        let slots = [0; 2].map(|_| random.below(puzzle.slots().max(1)));
        let amount = 1 + random.below(usize::from(modulus) - 1) as u8;
        let mut nudge =
            pressed(puzzle, &dark, |slot| amount * u8::from(slots.contains(&slot))).to_vec();
        if random.below(4) == 0 {
            let place = random.below(puzzle.places());
            nudge.fill(0);
            nudge[place] = amount * u8::from(puzzle.has_cell(place));
        }

        let is_full = nudges.len() >= KEPT.min(KEPT_BYTES / puzzle.places());
        for (changes, change) in [(solvable, between), (any, anything), (nudges, nudge)] {
            if is_full {
                changes.swap_remove(random.below(changes.len()));
            }
            changes.push(change);
        }
    }
}
