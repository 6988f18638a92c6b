//! From one solution and the kernel to the least solution.
//!
//! This is nearest-codeword search, NP-hard in general, so the structure of the kernel picks the
//! method. Nothing here sees a board. A [`Plan`] is made once for a kernel:
//!
//! 1. Each button gets its column of the kernel's generators. A zero column never changes.
//! 2. If every quiet pattern presses a button 0 or M/2 times, as it always does mod 2, the problem
//!    is one of [`Flips`]. Equal columns then flip together, and merge into one with a weight.
//! 3. Columns that share no generator split into independent parts.
//! 4. The planner offers each part to every method, and takes the quickest that accepts.
//!
//! A puzzle that is [`Sparse`] enough needs none of this.

mod best;
mod classes;
mod coset;
mod enumerate;
mod flips;
mod halves;
mod information;
mod lanes;
mod lists;
mod local;
mod method;
mod narrow;
mod pairs;
mod parts;
mod plan;
mod planner;
mod policy;
mod product;
mod rowcol;
mod sink;
mod sparse;
mod sublattice;
mod task_log;
mod transform;
mod walk;

#[cfg(test)]
mod tests;

pub(crate) use enumerate::Enumerator;
pub(crate) use flips::Flips;
pub(crate) use method::Hints;
pub(crate) use parts::Workspace;
pub(crate) use plan::Plan;
#[cfg(feature = "oracles")]
pub(crate) use planner::trials;
pub(crate) use policy::Policy;
pub(crate) use sparse::Sparse;
