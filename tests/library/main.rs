//! Tests of the library. Every random choice is seeded.

mod big;
mod engines;
mod reading;
mod studying;
