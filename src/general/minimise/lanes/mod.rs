//! Weighing many members of a coset at once, one to a byte lane, for any modulus and any costs.
//!
//! Columns are taken in [`Groups`] that fit a nibble, and a vector is a [`Word`] of a byte for each
//! group. A [`Panel`] holds many words across the lanes. Adding one more word to them all and pricing
//! the sums is then one byte shuffle for each group, since the added nibble only picks the table:
//!
//! ```text
//!                        lane 0   1   2  …  127
//! group 0 of the panel     │ 3 │ 0 │ 9 │ … │ 6 │ ── prices[word[0]] ──╮
//! group 1 of the panel     │ 1 │ 7 │ 0 │ … │ 2 │ ── prices[word[1]] ──+──▶ a cost for each lane
//! ```
//!
//! A [`Span`] runs an odometer of words past one panel, and so visits every sum of some generators.

mod groups;
mod panel;
mod prices;
mod span;

pub(super) use groups::{Groups, Word};
pub(super) use panel::Panel;
pub(super) use prices::Prices;
pub(super) use span::Span;

/// The nanoseconds that one group of one member takes: about three cycles for 128 of them.
pub(super) const GROUP_NS: f64 = 0.007;
