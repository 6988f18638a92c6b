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
