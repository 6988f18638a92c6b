//! Pressing and judging many boards at once.

use crate::model::fail;
use crate::simd::block::Block;
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::{Cpu, dispatch};
use crate::{Board, Puzzle, Result, Target};

#[inline(always)]
fn add(sums: &mut Lanes<u8>, terms: &Lanes<u8>, modulus: u8) {
    for (sum, &term) in sums.0.iter_mut().zip(&terms.0) {
        let room = modulus - term;
        *sum = if *sum >= room { *sum - room } else { *sum + term };
    }
}

impl Puzzle {
    /// How many boards some values make, a byte a place.
    pub(crate) fn count_boards(&self, values: &[u8]) -> Result<usize> {
        let (len, places) = (values.len(), self.places());
        if !len.is_multiple_of(places) {
            fail!(Invalid, "{len} values are no whole number of boards of {places}");
        }
        Ok(len / places)
    }

    /// One of many boards, if it is a state of the puzzle.
    pub(crate) fn nth_board(&self, boards: &[u8], index: usize) -> Result<Board> {
        let board = boards[index * self.places()..][..self.places()].into();
        self.check(&board).map_err(|error| error.within(&format!("board {index}")))?;
        Ok(board)
    }

    /// [`Self::apply`] for many boards, in place and in SIMD. Each has a byte a place, and its presses a
    /// byte a slot. After an error, the boards before the bad one have been pressed.
    ///
    /// ```
    /// let mut boards = [0, 0, 0, 1, 1, 1];
    /// douse::Puzzle::lights(1, 3)?.apply_each(&mut boards, &[1, 0, 0, 0, 1, 0])?;
    /// assert_eq!(boards, [1, 1, 0, 0, 0, 0]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn apply_each(&self, boards: &mut [u8], presses: &[u8]) -> Result<()> {
        self.refuse_stops("applying presses in no order")?;
        let (count, places, slots) = (self.count_boards(boards)?, self.places(), self.slots());
        if Some(presses.len()) != count.checked_mul(slots) {
            fail!(
                Invalid,
                "{count} boards have {slots} presses each, but there are {}",
                presses.len()
            );
        }
        let (mut cells, mut times) = (Block::of_boards(self), Block::of_presses(self));
        for first in (0..count).step_by(BLOCK) {
            let end = count.min(first + BLOCK);
            let block = &mut boards[first * places..end * places];
            if cells.read(block) && times.read(&presses[first * slots..end * slots]) {
                dispatch!(Cpu::best(), _simd => self.press_lines(&mut cells.lines, &times.lines));
                cells.write(block);
                continue;
            }
            for index in first..end {
                let own = presses[index * slots..][..slots].into();
                let after = self.apply(&self.nth_board(boards, index)?, &own);
                let after = after.map_err(|error| error.within(&format!("board {index}")))?;
                after.copy_values(0, &mut boards[index * places..][..places]);
            }
        }
        Ok(())
    }

    /// A product is a sum of doublings, one for each bit of the steps.
    #[inline(always)]
    fn press_lines(&self, cells: &mut [Lanes<u8>], times: &[Lanes<u8>]) {
        let modulus = self.modulus();
        let mut doublings = [Lanes::default(); 8];
        for slot in self.button_slots() {
            doublings[0] = times[slot];
            for bit in 1..=(modulus - 1).ilog2() as usize {
                let half = doublings[bit - 1];
                doublings[bit] = half;
                add(&mut doublings[bit], &half, modulus);
            }
            self.for_each_reached(
                slot,
                #[inline(always)]
                |cell, mut steps| {
                    while steps > 0 {
                        add(&mut cells[cell], &doublings[steps.trailing_zeros() as usize], modulus);
                        steps &= steps - 1;
                    }
                },
            );
        }
    }

    /// [`Self::is_solved`] for many boards of a byte a place, in SIMD. It fails if one is no state of the
    /// puzzle, or `solved` has another length.
    ///
    /// ```
    /// let mut solved = [false; 2];
    /// douse::Puzzle::lights(1, 3)?.judge_each(&[0, 0, 0, 1, 1, 1], &mut solved)?;
    /// assert_eq!(solved, [true, false]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn judge_each(&self, boards: &[u8], solved: &mut [bool]) -> Result<()> {
        let (count, places) = (self.count_boards(boards)?, self.places());
        if solved.len() != count {
            fail!(Invalid, "there are {count} boards, but room for {} verdicts", solved.len());
        }
        let (mut cells, aim) = (Block::of_boards(self), self.solved_board());
        for (first, solved) in (0..).step_by(BLOCK).zip(solved.chunks_mut(BLOCK)) {
            if cells.read(&boards[first * places..][..solved.len() * places]) {
                let wrong = dispatch!(Cpu::best(), _simd => self.wrong_bits(&cells.lines, &aim));
                solved.iter_mut().zip(wrong).for_each(|(solved, wrong)| *solved = wrong == 0);
                continue;
            }
            for (index, solved) in (first..).zip(solved) {
                *solved = self.is_solved(&self.nth_board(boards, index)?);
            }
        }
        Ok(())
    }

    /// For each lane, the bits in which any cell differs from its aim.
    #[inline(always)]
    fn wrong_bits(&self, cells: &[Lanes<u8>], aim: &Board) -> [u8; BLOCK] {
        let mut wrong = [0; BLOCK];
        let mut first = None;
        for place in (0..self.places()).filter(|&place| self.counts(place)) {
            let wanted = match self.target() {
                Target::Uniform => cells[*first.get_or_insert(place)].0,
                _ => [aim.at(place); BLOCK],
            };
            for ((wrong, value), wanted) in wrong.iter_mut().zip(&cells[place].0).zip(wanted) {
                *wrong |= value ^ wanted;
            }
        }
        wrong
    }
}
