//! Finds one solution of a board and the kernel (the quiet patterns), or a *witness* that there is
//! no solution: a weighted sum of the cells that no press changes, and that differs between the
//! board and the target.
//!
//! Both methods build on *light chasing*: once the first row of presses is chosen, each later press
//! is forced, because it is the last one that can fix the cell above it. That leaves a system about
//! as large as one row.
//!
//! - [`chase`] takes any puzzle. It follows a [`schedule`], and solves what is left by elimination.
//! - [`fibonacci`] takes plain Lights Out of any size. It chases packed [`rows`], and solves what
//!   is left with polynomials. [`tile`] then shrinks the search for the fewest presses.

mod chase;
mod fibonacci;
mod ordering;
mod rows;
mod schedule;
mod tile;

pub(crate) use chase::{Chase, Workspace};
pub(crate) use fibonacci::{FibonacciChase, torus_nullity};
#[cfg(feature = "tools")]
pub(crate) use rows::Chaser;
pub(crate) use tile::Tile;
