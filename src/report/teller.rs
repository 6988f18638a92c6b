//! The names by which the pipeline imports [`super::explain`] and [`super::outcome`].

pub(crate) use super::explain::Explainer as Teller;
pub(crate) use super::outcome::{Outcome as Told, Solved, WitnessSums as Weighed};
