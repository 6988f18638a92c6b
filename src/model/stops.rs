//! The rule of [end stops](crate::PuzzleBuilder::stops). A dial does not wrap round, and a move that would take
//! any dial past either end is illegal. So the order of the moves matters, and steps are whole numbers, not
//! residues.

use super::puzzle::Puzzle;
use super::rule::Turns;
use crate::model::fail;
use crate::{Board, Result};

/// Some steps of one button in one direction: the button's [slot](Puzzle::slots), and a signed amount.
pub type Run = (usize, i32);

/// Why a board with [stops](crate::PuzzleBuilder::stops) has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// No whole numbers of turns add up to the target, in any order.
    NoWholeTurns,
    /// Every order of moves that would reach the target hits a stop on the way.
    HitsAStop,
}

impl Obstacle {
    /// Its `reason` in JSON: `no_whole_turns` or `hits_a_stop`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoWholeTurns => "no_whole_turns",
            Self::HitsAStop => "hits_a_stop",
        }
    }
}

impl Puzzle {
    /// Whether its dials have end stops.
    pub fn has_stops(&self) -> bool {
        self.0.stops
    }

    /// Fails if the puzzle has stops. `work` names a feature that takes presses to commute.
    pub fn refuse_stops(&self, work: &str) -> Result<()> {
        if self.has_stops() {
            fail!(Unsupported, "{work} needs dials that wrap round, and cannot honour ⟨stops⟩");
        }
        Ok(())
    }

    /// Like [`Self::reached`], with each cell's steps as they were given: signed, and not reduced by the modulus.
    pub fn steps(&self, slot: usize) -> Vec<(usize, i64)> {
        let mut steps = Vec::new();
        match self.wiring() {
            _ if !self.has_button(slot) => {}
            Some(wiring) => steps
                .extend(wiring.buttons[slot].terms().map(|term| (term.cell(), term.steps.into()))),
            None => self.for_each_reached(slot, |cell, weight| steps.push((cell, weight.into()))),
        }
        steps.sort_unstable();
        steps.dedup_by(|(cell, more), (kept, total)| {
            *total += *more * i64::from(cell == kept);
            cell == kept
        });
        steps.retain(|&(_, steps)| steps != 0);
        steps
    }

    /// Turns one button by a signed amount, in place. After an error the board is as it was.
    ///
    /// With stops, it fails if that would take a cell past one, or if it goes backwards under [`Turns::Up`].
    ///
    /// ```
    /// let lock = douse::Puzzle::builder().preset(douse::Preset::Plates).matrix(&[[1, -1], [0, 1]]).build()?;
    /// let mut board = lock.parse("52")?;
    /// lock.press_by(&mut board, 0, -2)?;
    /// assert_eq!(board, lock.parse("34")?);
    /// assert!(lock.press_by(&mut board, 1, 4).is_err());
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn press_by(&self, board: &mut Board, slot: usize, amount: i32) -> Result<()> {
        self.check(board)?;
        self.check_button(slot)?;
        let modulus = self.modulus();
        if !self.has_stops() {
            let times = amount.rem_euclid(modulus.into()) as u8;
            self.for_each_reached(slot, |cell, steps| {
                board.set(cell, self.turned(board.at(cell), steps, times))
            });
            return Ok(());
        }
        if amount < 0 && self.turns() == Turns::Up {
            fail!(
                Invalid,
                "with ⟨stops⟩ and ⟨turns=up⟩, no button goes backwards; give ⟨turns=both⟩"
            );
        }
        let mut after = board.clone();
        for (cell, steps) in self.steps(slot) {
            let value = steps.saturating_mul(amount.into()).saturating_add(board.at(cell).into());
            if !(0..modulus.into()).contains(&value) {
                let [button, cell] = [self.button_name(slot), self.cell_name(cell)]
                    .map(|name| super::excerpt(&name));
                fail!(Invalid, "moving {button} by {amount:+} would take {cell} past its stop");
            }
            after.set(cell, value as u8);
        }
        *board = after;
        Ok(())
    }

    /// The board after some runs, in order. It fails at the first that is illegal.
    pub fn replay(&self, board: &Board, runs: &[Run]) -> Result<Board> {
        let mut board = board.clone();
        runs.iter().try_for_each(|&(slot, amount)| self.press_by(&mut board, slot, amount))?;
        Ok(board)
    }

    /// The moves that a run takes.
    pub(crate) fn moves_of_run(&self, amount: i32) -> u64 {
        if self.turns() == Turns::Any {
            u64::from(amount != 0)
        } else {
            amount.unsigned_abs().into()
        }
    }

    /// What a run of one of the puzzle's buttons costs: its moves, if the puzzle has no costs.
    pub(crate) fn cost_of_run(&self, (slot, amount): Run) -> u64 {
        self.moves_of_run(amount) * self.costs().map_or(1, |costs| costs[slot].into())
    }

    /// What some runs cost together. A level may claim any runs, so the sum saturates.
    pub(crate) fn cost_of_runs(&self, runs: &[Run]) -> u64 {
        runs.iter().fold(0, |cost, &run| cost.saturating_add(self.cost_of_run(run)))
    }

    /// The sum of the amounts at each slot, for runs of the puzzle's own buttons.
    pub(crate) fn net_presses(&self, runs: &[Run]) -> Vec<i64> {
        let mut net = vec![0; self.slots()];
        runs.iter().for_each(|&(slot, amount)| net[slot] += i64::from(amount));
        net
    }
}
