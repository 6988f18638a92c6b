//! A machine's line: `[.##.] (3) (1,3) {3,5,4,7}`.

use std::str::FromStr;

use anyhow::{Context, Result, bail};

use super::case::Case;
use crate::{Puzzle, Wiring};

fn parse_list<T: FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

pub fn list(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// Reads a line, whose lights `cells` reads. Without `counting`, the braces may hold anything.
///
/// Mod 2, reaching the lights from dark takes the same presses as putting them out.
pub fn read(text: &str, cells: impl Fn(&str) -> Result<Vec<u8>>, counting: bool) -> Result<Case> {
    let parts = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let (lights, rest) = parts.context("expected a machine, such as [.##.] (3) (1,3) {3,5,4,7}")?;
    let mut rest = rest.trim_start();
    let mut buttons: Vec<Vec<usize>> = Vec::new();
    while !(rest.is_empty() || rest.starts_with('{') && rest.find('}') == Some(rest.len() - 1)) {
        let button = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (list, after) =
            button.context("expected a button such as (1,3), or the closing {…}")?;
        let not_a_list = || format!("button {} is not a list of indices", buttons.len());
        buttons.push(parse_list(list).with_context(not_a_list)?);
        rest = after.trim_start();
    }
    let lights = cells(lights)?;
    let puzzle = Puzzle::builder().wiring(Wiring::new(lights.len(), buttons.clone())).build()?;
    let mut case = Case::new(&puzzle, lights.into());
    if !counting {
        return Ok(case);
    }

    let repeats = |&slot: &usize| puzzle.reached(slot).len() != buttons[slot].len();
    if let Some(slot) = (0..buttons.len()).find(repeats) {
        bail!("button {slot} lists a counter twice");
    }
    let expected = || format!("expected counters such as {{3,5,4,7}}, from 0 to {}", u32::MAX);
    case.counters = parse_list(rest.trim_matches(['{', '}'])).with_context(expected)?;
    if case.counters.len() != puzzle.places() {
        bail!("there are {} counters, but {} lights", case.counters.len(), puzzle.places());
    }
    Ok(case)
}

/// The lights of each button.
pub fn buttons(machine: &Puzzle) -> Vec<Vec<usize>> {
    let lights = |slot| machine.reached(slot).into_iter().map(|(light, _)| light).collect();
    (0..machine.slots()).map(lights).collect()
}

/// What the counters show after some presses of each button.
pub fn counted(machine: &Puzzle, mut presses: impl FnMut(usize) -> u32) -> Vec<u32> {
    let mut counters = vec![0; machine.places()];
    for (slot, button) in buttons(machine).iter().enumerate() {
        let times = presses(slot);
        button.iter().for_each(|&counter| counters[counter] += times);
    }
    counters
}

/// A case with no counters gets those of one press of every button, which can be reached.
pub fn write(lights: &str, Case { puzzle, counters, .. }: &Case) -> String {
    let counters = if counters.is_empty() { &counted(puzzle, |_| 1) } else { counters };
    let buttons: Vec<_> =
        buttons(puzzle).iter().map(|button| format!("({})", list(button))).collect();
    format!("[{lights}] {} {{{}}}", buttons.join(" "), list(counters))
}
