//! Parses and writes the machines of Advent of Code 2025, day 10: `[.##.] (3) (1,3) {3,5,4,7}`.
//!
//! The square brackets hold the lights to reach from all off. Each pair of parentheses is a button,
//! and lists the lights that it toggles. The braces hold the counter values for part 2.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result, bail};

use super::case::Case;
use super::symbols::Symbols;
use crate::{Count, Puzzle, Wiring, count_in_words};

/// Calls `each` on the numbers of a list such as `1,3`. Returns `None` if it is malformed.
#[inline]
fn parse_list<T: FromStr + From<u8>>(text: &str, mut each: impl FnMut(T)) -> Option<()> {
    for number in text.as_bytes().split(|&byte| byte == b',') {
        each(match number {
            [digit @ b'0'..=b'9'] => (digit - b'0').into(),
            _ => str::from_utf8(number).ok()?.trim().parse().ok()?,
        });
    }
    Some(())
}

pub fn list(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

/// Splits a text that starts with a bracket into the bracket's contents and the trimmed rest.
#[inline]
fn bracketed(text: &str, open: char, close: u8) -> Option<(&str, &str)> {
    let text = text.strip_prefix(open)?;
    let end = memchr::memchr(close, text.as_bytes())?;
    Some((&text[..end], text[end + 1..].trim_start()))
}

/// One parsed line. Its buffers are reused from line to line.
///
/// Mod 2, reaching the lights from all off takes the same presses as turning them off, so they
/// serve as the board.
#[derive(Default)]
pub struct Machine {
    lights: Vec<u8>,
    /// The light indices of all buttons, concatenated. `buttons` has each button's range in it.
    indices: Vec<usize>,
    buttons: Vec<Range<usize>>,
    /// The highest light index of any button.
    highest: usize,
    /// Each button as a bit mask of its lights. This is valid only if `highest` is below 64.
    words: Vec<u64>,
}

impl Machine {
    /// Parses a line. Returns the braces at its end unparsed, since part 1 ignores them.
    pub fn read<'a>(&mut self, text: &'a str, symbols: &Symbols) -> Result<&'a str> {
        let (lights, mut rest) = bracketed(text, '[', b']')
            .context("expected a machine, such as [.##.] (3) (1,3) {3,5,4,7}")?;
        self.indices.clear();
        self.buttons.clear();
        self.words.clear();
        self.highest = 0;
        while !(rest.is_empty()
            || bracketed(rest, '{', b'}').is_some_and(|parts| parts.1.is_empty()))
        {
            let (list, after) = bracketed(rest, '(', b')')
                .context("expected a button such as (1,3), or the closing {…}")?;
            let (start, mut word) = (self.indices.len(), 0);
            let parsed = parse_list(list, |index: usize| {
                self.indices.push(index);
                self.highest = self.highest.max(index);
                word ^= 1 << (index % 64);
            });
            parsed.with_context(|| {
                format!("button {} is not a list of indices", self.buttons.len())
            })?;
            self.buttons.push(start..self.indices.len());
            self.words.push(word);
            rest = after;
        }
        self.lights.clear();
        symbols.read(lights, &mut self.lights)?;
        Ok(rest)
    }

    /// Its fewest presses, if it is well formed and small enough to need no solver.
    pub fn count(&self) -> Option<Count> {
        if self.highest >= self.lights.len() || self.lights.len() > 64 {
            return None;
        }
        let lit = self.lights.iter().rfold(0, |word, &lit| word << 1 | u64::from(lit));
        count_in_words(&self.words, lit)
    }

    /// Builds the machine's case. `counters` is the text of its braces, if the judge asks about
    /// them.
    pub fn case(&self, counters: Option<&str>) -> Result<Case> {
        let buttons = self.buttons.iter().map(|button| self.indices[button.clone()].to_vec());
        let wiring = Wiring::new(self.lights.len(), buttons.collect());
        let puzzle = Puzzle::builder().wiring(wiring).build()?;
        let mut case = Case::new(&puzzle, self.lights[..].into());
        let Some(counters) = counters else { return Ok(case) };

        let repeats = |&slot: &usize| puzzle.reached(slot).len() != self.buttons[slot].len();
        if let Some(slot) = (0..self.buttons.len()).find(repeats) {
            bail!("button {slot} lists a counter twice");
        }
        let expected = || format!("expected counters such as {{3,5,4,7}}, from 0 to {}", u32::MAX);
        parse_list(counters.trim_matches(['{', '}']), |counter| case.counters.push(counter))
            .with_context(expected)?;
        if case.counters.len() != puzzle.places() {
            bail!("there are {} counters, but {} lights", case.counters.len(), puzzle.places());
        }
        Ok(case)
    }
}

/// The lights of each button.
pub fn buttons(machine: &Puzzle) -> Vec<Vec<usize>> {
    let lights = |slot| machine.reached(slot).into_iter().map(|(light, _)| light).collect();
    (0..machine.slots()).map(lights).collect()
}

/// What the counters show after some presses of each button.
pub fn counters_after(machine: &Puzzle, mut presses: impl FnMut(usize) -> u32) -> Vec<u32> {
    let mut counters = vec![0; machine.places()];
    for (slot, button) in buttons(machine).iter().enumerate() {
        let times = presses(slot);
        button.iter().for_each(|&counter| counters[counter] += times);
    }
    counters
}

/// Formats a case as a line. If it has no counters, it gets those of one press of every button, so
/// that the line is also valid for part 2.
pub fn write(lights: &str, Case { puzzle, counters, .. }: &Case) -> String {
    let counters = if counters.is_empty() { &counters_after(puzzle, |_| 1) } else { counters };
    let buttons: Vec<_> =
        buttons(puzzle).iter().map(|button| format!("({})", list(button))).collect();
    format!("[{lights}] {} {{{}}}", buttons.join(" "), list(counters))
}
