//! Solves batches of any puzzle that has few solutions a board, with one board in each SIMD byte
//! lane.
//!
//! Solving is the same sequence of additions for every board of a puzzle. So [`compile`] turns it
//! once into a straight-line program, an arithmetic *circuit*, and [`run`] evaluates that on 128
//! boards at a time. The circuit's [`gates`] find one solution. [`weights`] then adds each of the
//! [`quiet`] patterns to it and counts the moves, so the minimum is proved by exhaustion. Where
//! every pattern has order 2, one [`transform`] counts the moves of them all.

mod compile;
mod gates;
mod quiet;
mod run;
mod transform;
mod weights;

pub(crate) use quiet::QuietPatterns;
pub(crate) use run::Circuit;
