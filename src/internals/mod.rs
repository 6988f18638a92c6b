//! What the benchmarks, the tests and the fuzz targets share. **Not part of the API**: anything here
//! may change in any release.

pub mod cases;
mod draws;
#[cfg(feature = "oracles")]
pub mod oracle;
#[cfg(feature = "oracles")]
mod readers;
mod verify;

pub use draws::everyday_puzzle;
pub use verify::verify;

pub use crate::random::Random;
pub use crate::study::solvable_board;
