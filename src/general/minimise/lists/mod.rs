//! The least member of a coset whose columns split into a few parts, each of about half the rank.
//!
//! A part sees only about half of a codeword, its *key*, and two parts' keys fix the codeword, or nearly.
//! Scan each part alone and list its lightest keys. Then *pass* the lists a level at a time, pairing each
//! newly passed key with those already passed in the other lists, and weighing the codewords that have
//! both keys. A [`SplitCoset`] says how to scan and how to pair.
//!
//! # Why the pruning is sound
//!
//! Call the cost of a part's first level not yet passed its *frontier*. Frontiers only rise, and a
//! key that is not passed costs at least its frontier.
//!
//! Take any codeword, and the moment when the second of its keys is passed. Its other keys are not
//! passed yet, so it costs at least those two keys plus the other frontiers. A pair is skipped only
//! if that sum is above the best cost so far, so no better codeword is skipped at that moment.
//!
//! A codeword that has not had that moment has at most one passed key, say in part `i`. It costs at
//! least part `i`'s lightest key plus the other frontiers. The least such sum over `i` is a lower
//! bound on everything not yet weighed, and the search ends when it reaches the best cost.
//!
//! A list holds whole levels only, so ties need no care. When a frontier reaches the end of its
//! list, the list is widened by scanning again.
//!
//! A key may be listed below its true cost, as long as codewords are weighed exactly: that only weakens
//! each bound.

mod forecast;
mod join;
mod list;

pub(super) use join::{JoinStep, Limits, SplitCoset, search};
pub(super) use list::List;
