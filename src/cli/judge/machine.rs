//! A machine's line: `[.##.] (3) (1,3) {3,5,4,7}`.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Result, bail};

use super::case::Case;
use super::symbols::Symbols;
use crate::{Count, Puzzle, Wiring, count_in_words};

/// Hands over the numbers of a list such as `1,3`, if it is one.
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

/// What is in the brackets that start a text, and what follows them and any space.
#[inline]
fn bracketed(text: &str, open: char, close: u8) -> Option<(&str, &str)> {
    let text = text.strip_prefix(open)?;
    let end = memchr::memchr(close, text.as_bytes())?;
    Some((&text[..end], text[end + 1..].trim_start()))
}

/// The lights and the buttons of a line. It keeps its memory from one line to the next.
///
/// Mod 2, reaching the lights from dark takes the same presses as putting them out.
#[derive(Default)]
pub struct Machine {
    lights: Vec<u8>,
    /// The lights of one button after another, and where each button is among them.
    indices: Vec<usize>,
    buttons: Vec<Range<usize>>,
    /// The highest index. If it is below 64, `words` has the buttons again, with a bit for each light.
    highest: usize,
    words: Vec<u64>,
}

impl Machine {
    /// Reads a line, and returns the braces at its end, which may hold anything.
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

    /// The machine as a case, with the counters in some braces if they are asked about.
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
