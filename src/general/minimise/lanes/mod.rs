//! SIMD kernels that compute the costs of 128 members of a coset at once, for any modulus and
//! costs.
//!
//! Columns are packed into [`Groups`] that fit a nibble, and a vector becomes a [`Word`] with a
//! byte for each group. A [`Panel`] stores many words transposed, one in each byte lane. To add one
//! more word to all of them and get the cost of each sum takes one byte shuffle (`pshufb`) per
//! group: the added nibble picks a 16-entry table from [`Prices`], and the panel's nibbles index
//! it.
//!
//! ```text
//!                        lane 0   1   2  …  127
//! group 0 of the panel     │ 3 │ 0 │ 9 │ … │ 6 │ ── prices[word[0]] ──╮
//! group 1 of the panel     │ 1 │ 7 │ 0 │ … │ 2 │ ── prices[word[1]] ──+──▶ a cost for each lane
//! ```
//!
//! A [`Span`] visits every sum of some generators, by adding one word after another to one panel.

mod groups;
mod panel;
mod prices;
mod span;

pub(super) use groups::{Groups, Word};
pub(super) use panel::Panel;
pub(super) use prices::Prices;
pub(super) use span::Span;

/// The time to price one group of one member: about three cycles for 128 members.
pub(super) const GROUP_NS: f64 = 0.007;
