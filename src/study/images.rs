//! Canonical forms of boards under rotations, reflections and shifts.
//!
//! Each symmetry is stored as a permutation of the places. A board's canonical form is the
//! lexicographically least of its images, so two boards are equivalent exactly if their forms are
//! equal.

use std::collections::HashMap;

use super::symmetry::{Isometry, MAX_WORK, check_has_isometries, rotation_order};
use crate::model::{Layout, fail};
use crate::simd::block::Block;
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle, Result};

/// A group of symmetries of a puzzle's board, such as its rotations and reflections.
#[derive(Clone, Debug)]
pub struct Images {
    puzzle: Puzzle,
    /// For each symmetry, the place to which each place goes.
    permutations: Vec<Vec<u32>>,
}

/// The multiset of the buttons' costs and effects, after the cells are permuted. A symmetry of the
/// rules leaves it unchanged.
fn buttons_after(puzzle: &Puzzle, permutation: &[u32]) -> HashMap<(u32, Vec<(u32, u8)>), usize> {
    let mut buttons = HashMap::new();
    for slot in puzzle.button_slots() {
        let reached = puzzle.reached(slot).into_iter();
        let mut effect = Vec::from_iter(reached.map(|(place, steps)| (permutation[place], steps)));
        effect.sort_unstable();
        *buttons.entry((puzzle.costs().map_or(1, |costs| costs[slot]), effect)).or_default() += 1;
    }
    buttons
}

impl Images {
    /// Every rotation and mirroring that keeps the holes in place, whatever the rules.
    ///
    /// Fails for a wiring, which has no shape, and for a giant board.
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        let layout = puzzle.layout();
        check_has_isometries(puzzle, "unique", rotation_order(layout))?;
        let isometries =
            Isometry::all(layout).filter(|isometry| isometry.keeps(|at| puzzle.has_cell(at)));
        let permutation =
            |isometry: Isometry| (0..layout.places()).map(|at| isometry.apply(at) as u32).collect();
        Ok(Self { puzzle: puzzle.clone(), permutations: isometries.map(permutation).collect() })
    }

    /// Every rotation, mirroring and shift round a torus that keeps the rules: the cells, the buttons,
    /// their costs and the target. A board's images then have its minimum.
    ///
    /// Fails for a wiring, and if the turns and shifts times the places are over 2^24.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 2)?;
    /// let images = douse::study::Images::of_rules(&puzzle)?;
    /// assert_eq!(images.first(&puzzle.parse("10/00")?), puzzle.parse("00/01")?);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn of_rules(puzzle: &Puzzle) -> Result<Self> {
        puzzle.refuse_stops("finding the symmetries of the rules")?;
        let (layout, places) = (puzzle.layout(), puzzle.places());
        if puzzle.is_wiring() {
            fail!(Invalid, "a wiring has no rotations or mirror images");
        }
        let is_torus = puzzle.0.wrap && matches!(layout, Layout::Grid { .. });
        let shifts = if is_torus { places } else { 1 };
        if places.saturating_mul(shifts).saturating_mul(rotation_order(layout)) > MAX_WORK {
            fail!(
                TooLarge,
                "the turns and shifts of {layout}, times its cells, are past the limit of 2^24"
            );
        }
        let (rows, cols) = (layout.rows(), layout.cols());
        let shifted = |place: usize, shift: usize| match shift {
            0 => place,
            _ => (place / cols + shift / cols) % rows * cols + (place + shift) % cols,
        };
        let mut permutations: Vec<Vec<u32>> = Vec::new();
        for isometry in Isometry::all(layout) {
            let moved = Vec::from_iter((0..places).map(|place| isometry.apply(place)));
            let permutation =
                |shift| moved.iter().map(|&place| shifted(place, shift) as u32).collect();
            permutations.extend((0..shifts).map(permutation));
        }
        permutations.sort_unstable();
        permutations.dedup();

        // Every named rule has all the symmetries of its layout, so only where its buttons are matters.
        let original = puzzle.rule().is_none().then(|| buttons_after(puzzle, &permutations[0]));
        let aim = puzzle.solved_board();
        let role = |place: usize| {
            let has_own = original.is_none() && puzzle.has_button(place);
            let cost = has_own.then(|| puzzle.costs().map(|costs| costs[place]));
            (puzzle.has_cell(place), puzzle.counts(place), aim.at(place), cost)
        };
        let roles = Vec::from_iter((0..places).map(role));
        permutations.retain(|permutation| {
            permutation.iter().zip(&roles).all(|(&place, role)| roles[place as usize] == *role)
                && original.as_ref().is_none_or(|own| *own == buttons_after(puzzle, permutation))
        });
        Ok(Self { puzzle: puzzle.clone(), permutations })
    }

    /// The first of a board's images in reading order, which all of them share.
    ///
    /// # Panics
    ///
    /// If the board is shorter than the puzzle's.
    pub fn first(&self, board: &Board) -> Board {
        let cells = board.to_vec();
        let value = |&place: &u32| cells[place as usize];
        let first =
            self.permutations.iter().min_by(|a, b| a.iter().map(value).cmp(b.iter().map(value)));
        Vec::from_iter(first.expect("one motion moves nothing").iter().map(value)).into()
    }

    /// [`Self::first`] for many boards of a byte a place, in place and in SIMD. It fails if one is no state
    /// of the puzzle.
    pub fn first_of_each(&self, boards: &mut [u8]) -> Result<()> {
        let (count, places) = (self.puzzle.count_boards(boards)?, self.puzzle.places());
        let (mut block, mut cells) = (Block::of_boards(&self.puzzle), Vec::new());
        for first in (0..count).step_by(BLOCK) {
            let end = count.min(first + BLOCK);
            let records = &mut boards[first * places..end * places];
            if block.read(records) {
                cells.clone_from(&block.lines);
                dispatch!(Cpu::best(), _simd => for permutation in &self.permutations {
                    keep_lesser(&mut block.lines, &cells, permutation);
                });
                block.write(records);
                continue;
            }
            for index in first..end {
                let image = self.first(&self.puzzle.nth_board(boards, index)?);
                image.copy_values(0, &mut boards[index * places..][..places]);
            }
        }
        Ok(())
    }
}

/// In each lane, replaces `best` by the permuted `cells` if those are lexicographically less.
#[inline(always)]
fn keep_lesser(best: &mut [Lanes<u8>], cells: &[Lanes<u8>], permutation: &[u32]) {
    // A mask for each lane: `open` while the two boards are equal so far, and `earlier` once the
    // image is known to be less.
    let (mut open, mut earlier) = ([u8::MAX; BLOCK], [0; BLOCK]);
    for (best, &place) in best.iter_mut().zip(permutation) {
        let mut any = 0;
        for (lane, &value) in cells[place as usize].0.iter().enumerate() {
            let old = best.0[lane];
            earlier[lane] |= open[lane] & u8::from(value < old).wrapping_neg();
            open[lane] &= u8::from(value == old).wrapping_neg();
            best.0[lane] = value & earlier[lane] | old & !earlier[lane];
            any |= open[lane] | earlier[lane];
        }
        if any == 0 {
            return;
        }
    }
}
