//! An endless stream of test boards that takes nanoseconds for each.
//!
//! The planned boards come first. After them, drawing every cell at random would be slower than the
//! solvers under test, so the stream takes random walks: it adds a stored difference to the
//! previous board, mod M. The pools of differences are refreshed as it goes.

use super::source::{Input, pressed};
use crate::study::{Random, random_boards, solvable_board};
use crate::{Board, Puzzle};

/// Each pool holds at most this many differences.
const POOL_LEN: usize = 1 << 10;
/// Each pool holds at most this many bytes.
const POOL_BYTES: usize = 1 << 23;

/// A pool of differences solvable_change boards.
type Pool = Vec<Vec<u8>>;

pub struct BoardStream {
    puzzle: Puzzle,
    random: Random,
    /// The boards that come first. Some later boards are small changes to these.
    planned: Vec<Vec<u8>>,
    drawn: usize,
    /// Two random walks, one over solvable boards and one over all boards. Each has its current
    /// board and its pool of steps.
    walks: [(Vec<u8>, Pool); 2],
    /// Small differences: one or two presses, or one time in four a single cell.
    small_changes: Pool,
}

/// Adds `change` to `board`, cell by cell, without overflowing a byte.
fn add(modulus: u8, board: &mut [u8], change: &[u8]) {
    for (value, &more) in board.iter_mut().zip(change) {
        let room = modulus - more;
        *value = if *value >= room { *value - room } else { *value + more };
    }
}

impl BoardStream {
    pub fn new(puzzle: &Puzzle, planned: Vec<Input>, random: Random) -> Self {
        let walk = (puzzle.solved_board().to_vec(), Vec::new());
        Self {
            puzzle: puzzle.clone(),
            random,
            planned: planned.into_iter().flatten().map(|case| case.board.to_vec()).collect(),
            drawn: 0,
            walks: [walk.clone(), walk],
            small_changes: Vec::new(),
        }
    }

    /// Returns the next `count` boards, with a byte for each place.
    pub fn take(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count * self.puzzle.places());
        for _ in 0..count {
            match self.planned.get(self.drawn) {
                Some(board) => bytes.extend_from_slice(board),
                None => self.draw(&mut bytes),
            }
            self.drawn += 1;
        }
        bytes
    }

    /// Appends a random board. Three in eight are solvable, three are arbitrary, and two are near a
    /// planned board.
    fn draw(&mut self, bytes: &mut Vec<u8>) {
        if self.small_changes.len() < POOL_LEN.min(POOL_BYTES / self.puzzle.places())
            || self.drawn.is_multiple_of(POOL_LEN)
        {
            self.refresh_pools();
        }
        let Self { puzzle, random, planned, walks, small_changes, .. } = self;
        if let Some((board, changes)) = walks.get_mut(random.below(8) / 3) {
            add(puzzle.modulus(), board, &changes[random.below(changes.len())]);
            return bytes.extend_from_slice(board);
        }
        let start = bytes.len();
        bytes.extend_from_slice(&planned[random.below(planned.len())]);
        for _ in 0..2 {
            add(
                puzzle.modulus(),
                &mut bytes[start..],
                &small_changes[random.below(small_changes.len())],
            );
        }
    }

    /// Adds a new difference to each pool. In a full pool it replaces a random one.
    fn refresh_pools(&mut self) {
        let Self { puzzle, random, walks: [(_, solvable), (_, any)], small_changes, .. } = self;
        let modulus = puzzle.modulus();
        let mut solvable_change = solvable_board(puzzle, random).to_vec();
        let negated_target = puzzle
            .solved_board()
            .iter()
            .map(|value| (modulus - value) % modulus)
            .collect::<Vec<_>>();
        add(modulus, &mut solvable_change, &negated_target);
        let any_change =
            random_boards(puzzle, random.word()).next().expect("they never end").to_vec();

        let dark = Board::filled(puzzle.places(), 0);
        let slots = [0; 2].map(|_| random.below(puzzle.slots().max(1)));
        let amount = 1 + random.below(usize::from(modulus) - 1) as u8;
        let mut small_change =
            pressed(puzzle, &dark, |slot| amount * u8::from(slots.contains(&slot))).to_vec();
        if random.below(4) == 0 {
            let place = random.below(puzzle.places());
            small_change.fill(0);
            small_change[place] = amount * u8::from(puzzle.has_cell(place));
        }

        let is_full = small_changes.len() >= POOL_LEN.min(POOL_BYTES / puzzle.places());
        for (changes, change) in
            [(solvable, solvable_change), (any, any_change), (small_changes, small_change)]
        {
            if is_full {
                changes.swap_remove(random.below(changes.len()));
            }
            changes.push(change);
        }
    }
}
