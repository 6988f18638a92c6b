//! Exit statuses.

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Answered = 0,
    FoundFault = 1,
    /// Bad usage, bad input or an I/O error.
    Refused = 2,
    Unproved = 3,
    /// By a signal, with no search to report on.
    Interrupted = 130,
}

/// The error of a search that ended with this bound, where only a minimum will do.
#[derive(Debug)]
pub struct OnlyBound(pub u64);

impl std::fmt::Display for OnlyBound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the search ended without a proof, at <={}", self.0)
    }
}

impl std::error::Error for OnlyBound {}

/// Whether an error says only that the time ran out.
pub fn is_unproved(error: &anyhow::Error) -> bool {
    let is_stopped = |error: &crate::Error| error.kind() == crate::ErrorKind::Stopped;
    error.is::<OnlyBound>() || error.downcast_ref().is_some_and(is_stopped)
}
