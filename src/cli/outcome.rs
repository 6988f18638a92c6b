//! The command's exit statuses, and the errors that mean "no proof in time".

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Answered = 0,
    FoundFault = 1,
    /// Bad usage, bad input or an I/O error.
    Refused = 2,
    Unproved = 3,
    /// Stopped by a signal, with no partial answer to print.
    Interrupted = 130,
}

/// The error for a search that found only this upper bound, when a proved minimum is required.
#[derive(Debug)]
pub struct OnlyBound(pub u64);

impl std::fmt::Display for OnlyBound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the search ended without a proof, at <={}", self.0)
    }
}

impl std::error::Error for OnlyBound {}

/// The error for a user's solver that went wrong. The fault has been reported.
#[derive(Debug)]
pub struct Faulty;

impl std::fmt::Display for Faulty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the solver is faulty")
    }
}

impl std::error::Error for Faulty {}

/// Whether an error says only that the time ran out.
pub fn is_unproved(error: &anyhow::Error) -> bool {
    let is_stopped = |error: &crate::Error| error.kind() == crate::ErrorKind::Stopped;
    error.is::<OnlyBound>() || error.downcast_ref().is_some_and(is_stopped)
}
