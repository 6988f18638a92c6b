//! What the two ways of hunting share.

use std::time::Duration;

use super::coverage::Coverage;
use super::failure::Failure;
use crate::cli::inputs::Inputs;
use crate::cli::subject::Subject;

/// A search for an input on which the subject is wrong.
pub struct Hunt<'a> {
    pub inputs: Inputs,
    pub subject: Subject<'a>,
    pub seed: u64,
    pub duration: Duration,
    pub cases: Option<u64>,
    pub coverage: Coverage,
}

impl Hunt<'_> {
    /// How long a slow subject is given to get through the extra cases.
    pub fn patience(&self) -> Duration {
        self.duration.saturating_mul(10)
    }
}

pub enum Ending {
    /// So many cases passed.
    Passed(u64),
    /// The right answer to the case with this name could not be proved in time.
    Unproved(String),
    Failed(Box<Failure>),
}
