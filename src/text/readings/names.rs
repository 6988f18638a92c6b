//! The names of cells, and the order that they are put in.

use std::collections::HashMap;

use crate::model::{excerpt, fail};
use crate::{Result, Wiring};

/// Names, each numbered as it first comes.
pub(crate) struct Names<'a> {
    pub(crate) as_typed: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
    most: usize,
}

impl<'a> Names<'a> {
    pub(crate) fn new(most: usize) -> Self {
        Self { as_typed: Vec::new(), numbers: HashMap::new(), most }
    }

    pub(crate) fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// A name's number, which is new if the name is.
    pub(crate) fn add(&mut self, name: &'a str) -> Result<usize> {
        let number = *self.numbers.entry(name).or_insert(self.as_typed.len());
        if number == self.as_typed.len() {
            check_limit(number + 1, self.most, "cells")?;
            self.as_typed.push(name);
        }
        Ok(number)
    }

    /// The names in natural order, and for each number its place in that order.
    pub(crate) fn sorted(&self) -> (Vec<&'a str>, Vec<usize>) {
        let order = natural_order(&self.as_typed);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &number)| places[number] = place);
        (order.into_iter().map(|number| self.as_typed[number]).collect(), places)
    }

    /// The natural order of a wiring's cells in words, unless nobody would expect another: the names
    /// differ only in their numbers, or are letters that run on or were typed in order.
    pub(crate) fn surprising_order(&self, wiring: &Wiring) -> Option<String> {
        let sorted = &wiring.cell_names;
        let stem = |name: &String| name.chars().filter(|c| !c.is_ascii_digit()).collect();
        let stems: Vec<Vec<char>> = sorted.iter().map(stem).collect();
        let is_as_typed = *sorted == self.as_typed;
        let runs_on = |pair: &[Vec<char>]| match (&pair[0][..], &pair[1][..]) {
            (&[a], &[b]) => is_as_typed || u32::from(a).abs_diff(b.into()) <= 1,
            (a, b) => a == b,
        };
        (!stems.windows(2).all(runs_on)).then(|| excerpt(&sorted.join(" ")))
    }
}

/// Refuses as soon as a wiring has more buttons or cells than any solver takes.
pub(crate) fn check_limit(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most {
        fail!(TooLarge, "there are more {what} than the limit of {most}");
    }
    Ok(())
}

/// The indices of some names, in the order that their cells are put in.
pub fn natural_order(names: &[&str]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_cached_key(|&index| (natural_key(names[index]), names[index]));
    order
}

/// Sorts `2` before `10`, and `a2` before `A10`.
fn natural_key(name: &str) -> Vec<(bool, usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        if run[0].is_ascii_digit() {
            (false, digits.len(), digits.to_vec())
        } else {
            (true, 0, run.to_ascii_lowercase())
        }
    };
    runs.map(key).collect()
}
