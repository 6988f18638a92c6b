//! Finds the cheapest solution of a board, given any one solution and the puzzle's quiet patterns.
//!
//! The quiet patterns are a linear code mod M, and the solutions are a coset of it. Finding the
//! cheapest member of a coset is minimum-weight decoding, which is NP-hard in general. So there are
//! several methods, and the structure of the code picks one. Nothing here sees a board.
//!
//! # From a kernel to a method
//!
//! A [`Plan`] is made once for a kernel, and then serves any number of boards:
//!
//! 1. Each button has a column in the kernel's generator matrix. A button whose column is zero is
//!    pressed alike in every solution, and is dropped.
//! 2. If every quiet pattern presses each button 0 or M/2 times, as it always does mod 2, the
//!    problem is binary ([`Flips`]). Equal columns then flip together, and merge into one weighted
//!    column.
//! 3. Columns that share no generator split into independent parts ([`parts`]).
//! 4. The [`planner`] asks each method how long a part would take, and picks the quickest.
//!
//! A puzzle whose equations are [`Sparse`] enough skips all this, and never writes out its kernel.
//!
//! # The methods
//!
//! - [`transform`] tries every member of a binary coset, by the Walsh–Hadamard transform.
//! - [`walk`] tries every member for any other modulus, and [`halves`] does so faster for an even
//!   one.
//! - [`narrow`] is Viterbi decoding, for equations of small pathwidth.
//! - [`pairs`] is minimum-weight matching, for buttons that each turn at most two cells.
//! - [`product`] and [`rowcol`] take codes that are a term for each row plus a term for each
//!   column.
//! - [`sublattice`] meets in the middle, on large Lights Out grids.
//! - [`information`] is information-set decoding, which is quick when the answer is small.
//! - [`local`] is local search, which improves a solution and proves nothing.
//!
//! # Words used throughout
//!
//! A *codeword* is a quiet pattern, a *member* of a coset is a solution, and a *column* is a button
//! or several merged ones. To *weigh* a member is to compute its cost. A name that ends in `_log2`
//! holds a base-2 logarithm, and times are in estimated nanoseconds.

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
