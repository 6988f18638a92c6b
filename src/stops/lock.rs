//! A lock's boards as integers, and its legal moves.
//!
//! Each dial takes a few bits of a `u128`. A legal step carries out of none of them, so it is one addition:
//!
//! ```text
//! dial          2    1    0
//! board       011  101  000      3 5 0
//! step        +1   -1   +1       the one number 64 - 8 + 1
//! sum         100  100  001      4 4 1
//! ```

use crate::model::fail;
use crate::{Board, Puzzle, Result, Turns};

/// The most buttons.
const MAX_BUTTONS: usize = 1024;
/// Directions are handled this many at a time, a byte each.
const LANES: usize = 32;

/// One button, turned forwards or backwards. Directions `2n` and `2n + 1` undo each other.
pub(super) struct Direction {
    /// The button, by its index in the puzzle's presses.
    pub(super) slot: usize,
    /// 1 or -1.
    pub(super) sign: i32,
    /// What one move costs.
    pub(super) cost: u64,
    /// What one step adds to a board.
    pub(super) change: u128,
}

pub(super) struct Lock {
    pub(super) puzzle: Puzzle,
    pub(super) states: usize,
    /// The place of each dial.
    pub(super) places: Vec<usize>,
    /// For each button, what a step forwards adds to each dial.
    pub(super) steps: Vec<Vec<i64>>,
    pub(super) directions: Vec<Direction>,
    /// The bits of a dial.
    bits: usize,
    /// For each dial and value, how many steps that dial allows in each direction.
    room: Vec<[u8; LANES]>,
    /// The boards that meet the target, and a mask of the dials that count.
    pub(super) aims: Vec<u128>,
    counted: u128,
}

impl Lock {
    pub(super) fn new(puzzle: &Puzzle) -> Result<Self> {
        let states = usize::from(puzzle.modulus());
        let bits = states.next_power_of_two().ilog2() as usize;
        let (cells, buttons) = (puzzle.cells(), puzzle.buttons());
        if cells > 128 / bits || buttons > MAX_BUTTONS {
            fail!(
                TooLarge,
                "with ⟨stops⟩, the limit is {} cells of {states} states and {MAX_BUTTONS} buttons, but this has {cells} and {buttons}",
                128 / bits
            );
        }
        let places = Vec::from_iter((0..puzzle.places()).filter(|&place| puzzle.has_cell(place)));
        let chunks = (2 * buttons).div_ceil(LANES).max(1);
        let mut lock = Self {
            puzzle: puzzle.clone(),
            states,
            steps: Vec::with_capacity(buttons),
            directions: Vec::with_capacity(2 * buttons),
            bits,
            room: vec![[u8::MAX; LANES]; cells * states * chunks],
            aims: Vec::new(),
            counted: 0,
            places,
        };
        puzzle.button_slots().for_each(|slot| lock.add_button(slot, chunks));
        for (dial, &place) in lock.places.iter().enumerate() {
            lock.counted |= (u128::from(puzzle.counts(place)) * ((1 << bits) - 1)) << (dial * bits);
        }
        lock.aims = puzzle.aims().map(|(_, aim)| lock.pack(&aim)).collect();
        Ok(lock)
    }

    fn add_button(&mut self, slot: usize, chunks: usize) {
        let (forwards, top) = (self.directions.len(), self.states - 1);
        let (mut row, mut change) = (vec![0; self.places.len()], 0_u128);
        let mut steps = self.puzzle.steps(slot);
        steps
            .iter_mut()
            .for_each(|(cell, _)| *cell = self.places.partition_point(|place| place < cell));
        let mut limit = |dial: usize, value: usize, direction: usize, steps: u8| {
            self.room[(dial * self.states + value) * chunks + direction / LANES]
                [direction % LANES] = steps;
        };
        for &(dial, steps) in &steps {
            row[dial] = steps;
            change = change.wrapping_add((steps as u128) << (dial * self.bits));
            let (upwards, size) =
                (forwards + usize::from(steps < 0), steps.unsigned_abs().min(255) as u8);
            for value in 0..=top {
                let fitting = if size == 1 { value as u8 } else { value as u8 / size };
                limit(dial, top - value, upwards, fitting);
                limit(dial, value, upwards ^ 1, fitting);
            }
        }
        // A button that turns nothing is never worth a move.
        for value in 0..if steps.is_empty() { self.states } else { 0 } {
            limit(0, value, forwards, 0);
            limit(0, value, forwards + 1, 0);
        }
        let cost = self.puzzle.cost_of_run((slot, 1));
        self.directions.push(Direction { slot, sign: 1, cost, change });
        self.directions.push(Direction { slot, sign: -1, cost, change: change.wrapping_neg() });
        self.steps.push(row);
    }

    /// The most steps that a button can ever take in one run.
    pub(super) fn longest_run(&self, button: usize) -> u8 {
        let largest = self.steps[button].iter().map(|steps| steps.unsigned_abs()).max();
        (self.states as u64 - 1).checked_div(largest.unwrap_or(0)).unwrap_or(0) as u8
    }

    /// The number of boards, unless it overflows.
    pub(super) fn boards(&self) -> Option<u64> {
        (self.states as u64).checked_pow(self.places.len() as u32)
    }

    /// The indices of the directions that a move may take.
    pub(super) fn allowed(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.directions.len()).step_by(if self.puzzle.turns() == Turns::Up { 2 } else { 1 })
    }

    pub(super) fn pack(&self, board: &Board) -> u128 {
        self.places
            .iter()
            .rfold(0, |packed, &place| packed << self.bits | u128::from(board.at(place)))
    }

    /// The value of each dial.
    #[inline(always)]
    pub(super) fn dials(&self, mut board: u128) -> impl Iterator<Item = usize> + use<> {
        let bits = self.bits % 64;
        (0..self.places.len()).map(move |_| {
            let value = board as usize & ((1 << bits) - 1);
            board >>= bits;
            value
        })
    }

    pub(super) fn is_solved(&self, board: u128) -> bool {
        self.aims.contains(&(board & self.counted))
    }

    /// Writes how many steps are legal in each direction, as far as these dials with these values decide.
    #[inline(always)]
    pub(super) fn legal_steps(
        &self,
        dials: impl Iterator<Item = (usize, usize)>,
        legal: &mut LegalSteps,
    ) {
        let chunks = self.directions.len().div_ceil(LANES).max(1);
        legal.clear();
        legal.resize(chunks, [u8::MAX; LANES]);
        for (dial, value) in dials {
            for (legal, room) in
                legal.iter_mut().zip(&self.room[(dial * self.states + value) * chunks..])
            {
                *legal = std::array::from_fn(|lane| legal[lane].min(room[lane]));
            }
        }
    }
}

/// The buffer that [`Lock::legal_steps`] fills.
pub(super) type LegalSteps = Vec<[u8; LANES]>;
