//! From a board to one solution and the kernel, or to a witness that there is no solution.

mod chase;
mod fibonacci;
mod ordering;
mod room;
mod rows;
mod schedule;
mod tile;

pub(crate) use chase::{Chase, Workspace};
pub(crate) use fibonacci::{Plus, torus_nullity};
#[cfg(feature = "tools")]
pub(crate) use rows::Chaser;
pub(crate) use tile::Tile;
