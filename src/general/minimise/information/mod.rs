//! Information-set decoding, whose work depends on the cost of the answer and not only on the rank.
//!
//! An *information set* is a set of columns whose values determine a member of the coset: the
//! pivots of one basis. A member's *level* in a set is the cost of those columns, ignoring their
//! weights. A cheap member has a low level in most sets, and few members have a low level.
//!
//! - To find a cheap member, *guess*: try the lowest levels of many random sets (Lee–Brickell).
//! - To prove it the cheapest, take sets that share few columns, and try their levels in turn
//!   (Brouwer–Zimmermann).
//!
//! # Why the bound is sound
//!
//! Call a set's column *fresh* if no earlier set has it, so that no column is fresh twice. Suppose
//! that every level below `p` of a set has been tried. A member that has not been seen has level
//! `p` or more there. The columns that are not fresh account for at most the set's *overlap*: their
//! number times the highest cost of a value. So the fresh columns cost at least `p - overlap` times
//! the least of their weights. Fresh columns are disjoint, so these bounds add up over the sets.
//!
//! Mod a composite number, some generators may have no unit to pivot on. These *unpivoted*
//! generators are zero on the set, so they change no level, and each level is tried with every sum
//! of them.
//!
//! All effort is counted in estimated nanoseconds, never by the clock, and ties go to the first
//! task. So the result depends on neither the machine nor the threads.

mod levels;
mod search;
mod set;
mod shared;

pub(super) use search::{Effort, search};
