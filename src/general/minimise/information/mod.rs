//! Search by information sets, whose work depends on the size of the answer, and not only on the rank.
//!
//! An *information set* is a set of columns whose values fix a member of the coset: the pivots of one
//! basis. A member's *level* is what those columns cost, weights aside. A cheap member has a low level
//! in most sets, and there are few members of a low level.
//!
//! - To find one, *guess*: try the lowest levels of many random sets.
//! - To prove it least, take sets that share few columns, and try their levels in turn
//!   (Brouwer and Zimmermann).
//!
//! # Why the bound is sound
//!
//! Call a set's columns *fresh* if no earlier set has them, so that no column is fresh twice. Suppose
//! that every level below `p` of a set has been tried. A member that has not been seen has level `p` or
//! more there. The columns that are not fresh can account for no more than the set's *slack*: their
//! number, times the cost of the dearest amount. So the fresh columns cost at least `p - overlap`, times
//! the least of their weights. Since fresh columns are disjoint, these bounds add up over the sets.
//!
//! Mod a composite number, some generators may have no unit to pivot on. These *riders* are zero on
//! the set, so they change no level, and each level is tried with every sum of them.
//!
//! All effort is counted in estimated nanoseconds, never by the clock, and ties go to the first task. So
//! the result depends on neither the machine nor the threads.

mod levels;
mod search;
mod set;
mod shared;

pub(super) use search::{Effort, search};
