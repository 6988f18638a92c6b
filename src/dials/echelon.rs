//! A puzzle of dials after Gaussian elimination mod 4, which gives the *Howell form*.
//!
//! Each pivot is a combination of presses that turns one dial and none before it:
//!
//! ```text
//! dial        0 1 2 3 4 …
//! pivot       1 0 0 1 3 …
//! pivot         1 0 0 2 …
//! pivot           2 0 2 …     it turns its dial by 2, so the board is unsolvable if that dial needs 1 or 3
//!                   ↑ no pivot: the board is unsolvable unless this dial is right by now
//! ```
//!
//! So the dials can be put right in order. Every other solution is that one plus a quiet pattern.

/// A combination of presses that turns one dial and none before it.
pub(crate) struct Pivot {
    pub(crate) dial: usize,
    /// What it adds to all the dials. That is 1 or 2 for its own.
    pub(crate) effect: u32,
    pub(crate) presses: u32,
}

pub(crate) struct Echelon {
    pub(crate) dials: usize,
    pub(crate) buttons: usize,
    /// In the order of their dials.
    pub(crate) pivots: Vec<Pivot>,
    /// Every quiet pattern, the empty one first.
    pub(crate) quiet: Vec<u32>,
}
