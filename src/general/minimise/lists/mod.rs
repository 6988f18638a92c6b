//! Meet-in-the-middle search of a coset whose columns split into a few parts, each of about half
//! the rank.
//!
//! The columns of one part depend on only about half of a codeword's coefficients, the part's
//! *key*, and the keys of any two parts determine the codeword, or nearly. So scan each part alone,
//! and list its cheapest keys in *levels* of equal cost. Then *join* the lists a level at a time:
//! pair each key of the new level with the keys already joined in the other lists, and weigh the
//! codewords that have both. A [`SplitCoset`] supplies the scan and the pairing.
//!
//! # Why the pruning is sound
//!
//! Call the cost of a part's first level that is not yet joined its *frontier*. Frontiers only
//! rise, and a key that is not joined costs at least its part's frontier.
//!
//! Take any codeword, at the moment when the second of its keys is joined. Its other keys are not
//! joined yet, so it costs at least those two keys plus the other frontiers. A pair is skipped only
//! if that sum is above the best cost so far, so no better codeword is skipped.
//!
//! A codeword that has not reached that moment has at most one joined key, say in part `i`. It
//! costs at least part `i`'s cheapest key plus the other frontiers. The least such sum over `i` is
//! a lower bound on everything not yet weighed, and the search ends when it reaches the best cost.
//!
//! A list holds whole levels only, so ties need no care. When a frontier reaches the end of its
//! list, the list is widened by scanning again.
//!
//! A key may be listed below its true cost, as long as codewords are weighed exactly: that only
//! weakens each bound.

mod forecast;
mod join;
mod list;

pub(super) use join::{JoinStep, Limits, SplitCoset, search};
pub(super) use list::List;
