//! Interns the names of a wiring's cells, and puts the cells in order.
//!
//! A board gives its cells in that order: the one in a `cells:` entry, or else natural sort order.

use std::collections::{HashMap, HashSet};

use crate::model::{excerpt, fail};
use crate::text::lex::tokens::words;
use crate::{Result, Wiring};

/// What programs write for a missing value.
const MISSING: [&str; 10] =
    ["NaN", "nan", "NA", "<NA>", "N/A", "n/a", "null", "NULL", "None", "#N/A"];

/// The names of cells, each numbered as it first comes.
#[derive(Clone)]
pub(crate) struct Names<'a> {
    pub(crate) as_typed: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
    most: usize,
    /// Whether a `cells:` entry has given them all, in order.
    pub(crate) are_listed: bool,
}

impl<'a> Names<'a> {
    pub(crate) fn new(most: usize) -> Self {
        Self { as_typed: Vec::new(), numbers: HashMap::new(), most, are_listed: false }
    }

    /// The names in a `cells:` entry. No others can be added.
    pub(crate) fn listed(list: &'a str, most: usize) -> Result<Self> {
        let mut names = Self { are_listed: true, ..Self::new(most) };
        for name in words(list) {
            if names.get(name).is_some() {
                fail!(Invalid, "`cells:` lists `{}` twice", excerpt(name));
            }
            names.add(name)?;
        }
        Ok(names)
    }

    pub(crate) fn get(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    fn add(&mut self, name: &'a str) -> Result<usize> {
        check_limit(self.as_typed.len() + 1, self.most, "cells")?;
        self.numbers.insert(name, self.as_typed.len());
        self.as_typed.push(name);
        Ok(self.as_typed.len() - 1)
    }

    /// A name's number. A name that has not been seen gets the next one.
    pub(crate) fn number(&mut self, name: &'a str) -> Result<usize> {
        match self.get(name) {
            Some(number) => Ok(number),
            None if self.are_listed => {
                fail!(Invalid, "cell `{}` is not in the `cells:` list", excerpt(name))
            }
            None if MISSING.contains(&name) => fail!(
                Invalid,
                "`{name}` looks like a missing value; mend it, or list it in a `cells:` entry if it is a name"
            ),
            None if name.chars().all(|c| ('０'..='９').contains(&c)) => {
                fail!(
                    Invalid,
                    "`{}` is in full-width digits; type it with ordinary ones",
                    excerpt(name)
                )
            }
            None => self.add(name),
        }
    }

    /// Puts the cells in order, calls `wire` to build the wiring, and names its cells. `wire` is
    /// given the number of cells, and a table from each name's number to its place. `key` is the
    /// setting to name in errors.
    pub(crate) fn wire(
        &self,
        key: &'static str,
        wire: impl FnOnce(usize, &[usize]) -> Wiring,
    ) -> Wiring {
        let typed = Vec::from_iter(0..self.as_typed.len());
        let order = if self.are_listed { typed.clone() } else { natural_order(&self.as_typed) };
        let mut places = typed.clone();
        order.iter().enumerate().for_each(|(place, &number)| places[number] = place);
        let mut wiring = wire(order.len(), &places);
        wiring.cell_names = order.iter().map(|&number| excerpt(self.as_typed[number])).collect();
        // If sorting changed the order, the user may have meant the order as typed, so keep that
        // for checking boards. Single letters, and names that differ only in their numbers, leave
        // no such doubt.
        let stem = |name: &&str| name.replace(|c: char| c.is_ascii_digit(), "");
        let stems: HashSet<String> = self.as_typed.iter().map(stem).collect();
        let is_natural = stems.len() == 1 || stems.iter().all(|stem| stem.chars().count() <= 1);
        wiring.typed_order = (!is_natural && places != typed).then_some((key, places));
        wiring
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
