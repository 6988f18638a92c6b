//! Draws a lock's boards by par, without replacement, from the [table](super::table) of all their distances.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::Stops;
use super::table::{Table, digits};
use crate::model::random::Random;
use crate::model::{Clock, fail};
use crate::{Board, Result};

/// Boards are counted in blocks of this many, so that finding the nth of a par takes two short scans.
const BLOCK: usize = 1 << 14;

pub(crate) struct LockLevels {
    /// The bits of each board's par, inverted. It is 0 for a board that is unsolvable or has been drawn.
    nearness: Vec<u16>,
    /// The boards that are left of each par; and for the pars that have been drawn from, those in each block.
    left: Vec<u64>,
    left_by_block: HashMap<u16, Vec<u16>>,
    /// The place of each dial, the number of places, and the number of states.
    dials: Vec<usize>,
    places: usize,
    states: usize,
}

impl LockLevels {
    /// The lock must have no costs.
    pub(crate) fn new(Stops { cpu, lock, .. }: &Stops, clock: &Clock) -> Result<Self> {
        if lock.boards().is_none_or(|boards| boards > Table::MAX_BOARDS) {
            fail!(TooLarge, "with ⟨stops⟩, levels are made for puzzles of up to 7^10 boards");
        }
        let mut table = Table::new(*cpu, lock);
        while !table.advance(None, super::MAX_TURN) {
            if clock.stopped() {
                return Err(Clock::stopped_early());
            }
        }
        let (nearness, mut left) = (table.into_nearness(), vec![0; 1 << 16]);
        nearness
            .iter()
            .filter(|&&nearness| nearness > 0)
            .for_each(|nearness| left[usize::from(!nearness)] += 1);
        // A nearness of 1 stands for any distance from there on.
        if left[usize::from(!1_u16)] > 0 {
            fail!(TooLarge, "with ⟨stops⟩, levels are made only if every par is below {}", !1_u16);
        }
        left.truncate(left.iter().rposition(|&boards| boards > 0).map_or(0, |par| par + 1));
        let (dials, places) = (lock.places.clone(), lock.puzzle.places());
        Ok(Self {
            nearness,
            left,
            left_by_block: HashMap::new(),
            dials,
            places,
            states: lock.states,
        })
    }

    pub(crate) fn hardest_par(&self) -> u64 {
        self.left.len() as u64 - 1
    }

    /// How many boards of a par are left.
    pub(crate) fn left(&self, par: u64) -> u64 {
        self.left.get(par as usize).copied().unwrap_or(0)
    }

    /// `None` if the range has no board left. Each par that still has one is equally likely.
    pub(crate) fn draw(&mut self, pars: RangeInclusive<u64>, random: &mut Random) -> Option<Board> {
        let open = Vec::from_iter(pars.filter(|&par| self.left(par) > 0));
        let par = *open.get(random.below(open.len()))? as u16;
        let count = |block: &[u16]| block.iter().map(|&nearness| u16::from(nearness == !par)).sum();
        let blocks = self
            .left_by_block
            .entry(par)
            .or_insert_with(|| self.nearness.chunks(BLOCK).map(count).collect());
        let (mut rank, mut block) = (random.below(self.left[usize::from(par)] as usize), 0);
        while let Some(later) = rank.checked_sub(blocks[block].into()) {
            (rank, block) = (later, block + 1);
        }
        let number = (block * BLOCK..).filter(|&number| self.nearness[number] == !par).nth(rank)?;
        self.nearness[number] = 0;
        self.left[usize::from(par)] -= 1;
        blocks[block] -= 1;

        let mut board = vec![0; self.places];
        self.dials
            .iter()
            .zip(digits(number, self.states))
            .for_each(|(&place, value)| board[place] = value as u8);
        Some(board.into())
    }
}
