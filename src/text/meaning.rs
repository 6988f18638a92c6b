//! Resolves ambiguous text, and never guesses.
//!
//! A parser lists every [`Meaning`] that fits the text. Facts, such as the board's number of cells,
//! then [rule some out](narrow). If those that are left all have the same value, it is
//! [taken](unique). If not, the text is refused, with advice on how to write each meaning.

use crate::{Error, Result};

/// One way that a text could be meant.
pub(crate) struct Meaning<T> {
    /// An error, if douse recognises this way of writing but does not read it.
    pub(crate) value: Result<T>,
    /// The number of cells that it gives the puzzle, if it says.
    pub(crate) cells: Option<usize>,
    /// What the text is in this meaning, such as "a matrix". Error messages quote it.
    description: String,
    /// How to write it so that it can mean nothing else.
    remedy: String,
}

impl<T> Meaning<T> {
    pub(crate) fn new(value: T, description: &str, remedy: &str) -> Self {
        Self {
            value: Ok(value),
            cells: None,
            description: description.into(),
            remedy: remedy.into(),
        }
    }

    pub(crate) fn with_cells(self, cells: usize) -> Self {
        Self { cells: Some(cells), ..self }
    }

    /// The same meaning, with its value mapped. Panics if the meaning is unsupported.
    pub(crate) fn and_then<U>(&self, make: impl FnOnce(T) -> Result<U>) -> Meaning<U>
    where
        T: Clone,
    {
        let value = make(self.value.as_ref().expect("the meaning is supported").clone());
        Meaning {
            value,
            cells: self.cells,
            description: self.description.clone(),
            remedy: self.remedy.clone(),
        }
    }

    /// A meaning that is refused even if no other is left.
    pub(crate) fn unsupported(cells: Option<usize>, description: &str, remedy: &str) -> Self {
        let value = Err(Error::invalid(format!("this looks like {description}; {remedy}")));
        Self { value, cells, description: description.into(), remedy: remedy.into() }
    }
}

/// Keeps the meanings that agree with a fact. If none agrees, all are kept: the fact itself is then
/// wrong, and a later check gives a better error for it.
pub(crate) fn narrow<T>(meanings: &mut Vec<T>, agrees: impl Fn(&T) -> bool) {
    if meanings.len() > 1 && meanings.iter().any(&agrees) {
        meanings.retain(agrees);
    }
}

/// The value that all the meanings share, or an error that says how to write two that differ.
pub(crate) fn unique<T: PartialEq>(mut meanings: Vec<Meaning<T>>) -> Result<T> {
    let first = meanings.remove(0);
    match meanings.iter().find(|other| other.value.as_ref().ok() != first.value.as_ref().ok()) {
        Some(second) if first.value.is_ok() => Err(Error::invalid(format!(
            "this could be {} or {}; for the first, {}; for the second, {}",
            first.description, second.description, first.remedy, second.remedy
        ))),
        _ => first.value,
    }
}
