//! The choices that a solver is prepared with.

use std::fmt;
use std::str::FromStr;

use crate::general::minimise::Policy;
use crate::model::choose;
use crate::{Backend, Error, Result};

/// A way of solving. They all give the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that applies.
    #[default]
    Auto,
    /// The reference: cell by cell. It takes any small puzzle.
    Naive,
    /// Every candidate, in SIMD batches. It takes Lights Out up to 16×16, and mod-4 puzzles of up
    /// to 12 buttons and 16 cells.
    Sweep,
    /// Linear algebra, then a search of the quiet patterns. It takes every puzzle.
    Direct,
    /// Every first row, one to a bit of a vector. It takes Lights Out up to 16×16.
    Sliced,
}

impl Engine {
    /// The name of each engine, as it is parsed and displayed.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMES.into_iter().map(|(name, _)| name)
    }

    const NAMES: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("naive", Self::Naive),
        ("sweep", Self::Sweep),
        ("direct", Self::Direct),
        ("sliced", Self::Sliced),
    ];
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("engine", name, &Self::NAMES)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// Settings for [`Solver::with_options`](crate::Solver::with_options).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) engine: Engine,
    pub(super) backend: Option<Backend>,
    pub(super) any: bool,
    pub(crate) policy: Policy,
}

impl Options {
    /// The fastest engine and backend, searching for the least solution.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Names the backend.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Any solution will do. The answer is still a minimum where that needs no search.
    pub fn any(self, any: bool) -> Self {
        Self { any, ..self }
    }
}
