//! Names for the states of a cell, such as `NESW` or `red,green,blue`, and the check that a board
//! written with them can be parsed.

use std::fmt;

use crate::Result;
use crate::model::{excerpt, fail};

/// Characters that have their own meaning in a board.
const RESERVED: &str = ",;/|\"'[]{}()";
/// Words that have their own meaning: two for a hole, and one for a target.
const KEYWORDS: [&str; 3] = ["_", "null", "uniform"];

/// What stands in text for states 0, 1, and so on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct States(pub(crate) Vec<String>);

impl States {
    /// Splits the text at its commas or, if it has none, into characters.
    pub(super) fn new(text: &str) -> Self {
        Self(match text.contains(',') {
            true => text.split(',').map(|word| word.trim().to_owned()).collect(),
            false => text.chars().map(String::from).collect(),
        })
    }

    /// The character of each state, if every name is a single one. Only then can a board be written
    /// with no separators.
    pub(crate) fn symbols(&self) -> Option<Vec<char>> {
        self.0.iter().map(|name| name.parse().ok()).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        if !(2..=255).contains(&self.0.len()) {
            fail!(
                Invalid,
                "⟨states⟩ needs 2 to 255 symbols or words, such as NESW or red,green,blue"
            );
        }
        let typed = self.to_string();
        let words: Vec<&str> = typed.split_whitespace().collect();
        if words.len() > 1 && !typed.contains(',') {
            let listed = excerpt(&words.join(","));
            fail!(
                Invalid,
                "⟨states⟩ has spaces; part the names with commas, as in ⟨states={listed}⟩"
            );
        }
        for (index, name) in self.0.iter().enumerate() {
            let is_reserved =
                |&c: &char| c.is_whitespace() || c.is_control() || RESERVED.contains(c);
            if let Some(symbol) = name.chars().find(is_reserved) {
                fail!(
                    Invalid,
                    "⟨states⟩ cannot use {symbol:?}, which has its own meaning in a board"
                );
            }
            if name.is_empty() {
                fail!(Invalid, "⟨states⟩ has a comma with no word beside it");
            }
            if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(name)) {
                fail!(Invalid, "⟨states⟩ cannot use `{name}`, which has its own meaning");
            }
            if self.0[..index].contains(name) {
                fail!(Invalid, "⟨states⟩ names `{}` twice", excerpt(name));
            }
        }
        Ok(())
    }
}

/// Writes the names in the form that [`States::new`] parses.
impl fmt::Display for States {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(if self.symbols().is_some() { "" } else { "," }))
    }
}
