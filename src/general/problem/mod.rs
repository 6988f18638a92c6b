//! The one lowering of a [`Puzzle`](crate::Puzzle) to what the engines work on. Nothing that
//! solves, other than the naive reference, looks at a puzzle's rules in any other way.

mod costs;
mod duplicates;
mod equations;
mod links;
mod lower;

pub(crate) use costs::{Costs, Tariff};
pub(crate) use duplicates::Merged;
pub(crate) use equations::Equations;
pub(crate) use links::{Link, Links};
pub(crate) use lower::{
    Class, MAX_DIALS, MAX_LINKS, MAX_PACKED_SIDE, MAX_PLACES, Problem, max_wired,
};
