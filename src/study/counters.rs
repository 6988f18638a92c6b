//! Counters that never wrap: the fewest presses that take each from 0 to an exact value.
//!
//! This is `A·x = b` over the non-negative integers. It is solved one binary digit of `x` at a
//! time, lowest first, by dynamic programming. The buttons that are pressed an odd number of times
//! solve the same system mod 2. Subtract one press of each, and all the remaining presses come in
//! pairs, so the counters can be halved and the question is the same again. Trying every solution
//! mod 2 at every digit therefore meets every solution. Two choices that leave the same counters
//! have the same future, so only the cheaper one is kept.

use std::collections::BTreeMap;

use super::analyze::quiet_patterns;
use crate::model::{Clock, fail};
use crate::{Board, Control, Result, Solver, Target};

/// A set of buttons must fit in a `u64`.
const MAX_BUTTONS: usize = 64;
/// All 2^nullity solutions mod 2 are tried for each state.
const MAX_NULLITY: usize = 16;
/// A limit on memory: the numbers that are stored for all the states of one digit.
const MAX_NUMBERS: usize = 1 << 25;

/// How often to press each button of a machine mod 2 with the target 0, so that its cells count up to
/// `counters`. `None` if nothing does.
pub fn count_up(machine: &Solver, counters: &[u32], control: &Control) -> Result<Option<Vec<u64>>> {
    let puzzle = machine.puzzle();
    if puzzle.modulus() != 2
        || *puzzle.target() != Target::Value(0)
        || counters.len() != puzzle.places()
    {
        fail!(
            Invalid,
            "counters need a puzzle mod 2 with the target 0, and a counter for each cell"
        );
    }
    puzzle.refuse_costs("counting up")?;
    puzzle.refuse_stops("counting up")?;
    let sets = ButtonSets::new(machine)?;
    let clock = Clock::new(control);
    let total = |presses: &[u64]| presses.iter().sum::<u64>();
    // Maps the counters that remain to the cheapest low digits of the presses that leave them.
    let mut cheapest = BTreeMap::from([(counters.to_vec(), vec![0; sets.buttons.len()])]);
    let highest = counters.iter().copied().max().unwrap_or(0);
    for digit in 0..u32::BITS - highest.leading_zeros() {
        let mut halved: BTreeMap<Vec<u32>, Vec<u64>> = BTreeMap::new();
        for (left, presses) in &cheapest {
            if clock.stopped() {
                fail!(Stopped, "the search ran out of time; try a longer ⟨time-limit⟩");
            }
            if halved.len() * (left.len() + presses.len()) > MAX_NUMBERS {
                fail!(TooLarge, "this machine has too many spare buttons for counters so high");
            }
            for set in sets.making_even(left)? {
                let Some(rest) = sets.halve(left, set) else { continue };
                let more = |(button, times): (usize, &u64)| times | (set >> button & 1) << digit;
                let presses: Vec<u64> = presses.iter().enumerate().map(more).collect();
                if halved.get(&rest).is_none_or(|known| total(&presses) < total(known)) {
                    halved.insert(rest, presses);
                }
            }
        }
        cheapest = halved;
    }
    // Every counter has been halved to 0, so at most one way is left.
    Ok(cheapest.into_values().next())
}

/// Finds and applies sets of buttons. A set is a `u64` with a bit for each button.
struct ButtonSets<'a> {
    machine: &'a Solver,
    /// The counters that each button adds to.
    buttons: Vec<Vec<(usize, u8)>>,
    /// Every set that changes no counter's parity.
    quiet: Vec<u64>,
}

fn as_set(presses: &Board) -> u64 {
    presses.iter().enumerate().map(|(button, odd)| u64::from(odd) << button).sum()
}

impl<'a> ButtonSets<'a> {
    fn new(machine: &'a Solver) -> Result<Self> {
        let puzzle = machine.puzzle();
        if puzzle.slots() > MAX_BUTTONS {
            fail!(TooLarge, "a machine with counters has at most {MAX_BUTTONS} buttons");
        }
        let basis = quiet_patterns(machine, usize::MAX);
        if basis.len() > MAX_NULLITY {
            fail!(TooLarge, "a machine with counters has at most {MAX_NULLITY} spare buttons");
        }
        let mut quiet = vec![0];
        for pattern in basis.iter().map(as_set) {
            quiet = quiet.iter().flat_map(|&set| [set, set ^ pattern]).collect();
        }
        let buttons = (0..puzzle.slots()).map(|slot| puzzle.reached(slot)).collect();
        Ok(Self { machine, buttons, quiet })
    }

    /// Every set whose presses leave all of these counters even. They are sorted, so that the
    /// result does not depend on the engine.
    fn making_even(&self, counters: &[u32]) -> Result<Vec<u64>> {
        let odd = counters.iter().map(|counter| (counter % 2) as u8).collect();
        let answer = self.machine.solve(&odd)?;
        let Some(one) = answer.solution().map(|solution| as_set(&solution.presses())) else {
            return Ok(Vec::new());
        };
        let mut sets: Vec<u64> = self.quiet.iter().map(|quiet| one ^ quiet).collect();
        sets.sort_unstable();
        Ok(sets)
    }

    /// Subtracts one press of each button in the set, and halves the counters. `None` if one would
    /// go below 0.
    fn halve(&self, counters: &[u32], set: u64) -> Option<Vec<u32>> {
        let mut left = counters.to_vec();
        let pressed = self.buttons.iter().enumerate().filter(|(button, _)| set >> button & 1 == 1);
        for &(counter, _) in pressed.flat_map(|(_, reached)| reached) {
            left[counter] = left[counter].checked_sub(1)?;
        }
        left.iter_mut().for_each(|counter| *counter /= 2);
        Some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Random;
    use crate::{Puzzle, Wiring};

    /// Tries every number of presses of every button.
    fn by_brute_force(buttons: &[Vec<usize>], counters: &[u32]) -> Option<u64> {
        let Some((first, others)) = buttons.split_first() else {
            return counters.iter().all(|&counter| counter == 0).then_some(0);
        };
        let most = first.iter().map(|&counter| counters[counter]).min().unwrap();
        let after = |times: u32| {
            let mut left = counters.to_vec();
            first.iter().for_each(|&counter| left[counter] -= times);
            Some(by_brute_force(others, &left)? + u64::from(times))
        };
        (0..=most).filter_map(after).min()
    }

    #[test]
    fn halving_agrees_with_trying_everything() {
        let mut random = Random::new(1);
        let mut solvable = 0;
        for _ in 0..600 {
            let cells = 1 + random.below(4);
            let count = 1 + random.below(6);
            let mut button = |_| {
                let mask = 1 + random.below((1 << cells) - 1);
                (0..cells).filter(|cell| mask >> cell & 1 == 1).collect()
            };
            let buttons: Vec<Vec<usize>> = (0..count).map(&mut button).collect();
            let counters: Vec<u32> = (0..cells).map(|_| random.below(12) as u32).collect();
            let puzzle = Puzzle::builder().wiring(Wiring::new(cells, buttons.clone())).build();
            let solver = Solver::new(&puzzle.unwrap()).unwrap();
            let presses = count_up(&solver, &counters, &Control::new()).unwrap();
            let total = presses.as_ref().map(|presses| presses.iter().sum());
            assert_eq!(total, by_brute_force(&buttons, &counters), "{buttons:?} {counters:?}");

            let Some(presses) = presses else { continue };
            let mut reached = vec![0; cells];
            for (button, times) in buttons.iter().zip(presses) {
                button.iter().for_each(|&cell| reached[cell] += times as u32);
            }
            assert_eq!(reached, counters);
            solvable += 1;
        }
        assert!(solvable > 200);
    }
}
