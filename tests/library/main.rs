//! Tests of the library. Every random choice is seeded.

mod big;
mod bulk;
mod choosing;
mod closest;
mod engines;
mod exports;
mod framed;
mod games;
mod locks;
mod misreading;
mod narrow;
mod packs;
mod playing;
mod reading;
mod repeats;
mod sliced;
mod spellings;
mod studying;
mod writing;
