//! Boards and puzzles as text: a forgiving reader for what people type, with a strict SIMD one in
//! front of it for what programs write.
//!
//! ```
//! use douse::Solver;
//! use douse::text::{Reader, Settings};
//!
//! let settings = Settings::new().set("mod", "3")?;
//! for entry in Reader::new("Level 1\n2 2\n2 0\n".as_bytes(), &settings)? {
//!     let entry = entry?;
//!     let answer = Solver::new(&entry.puzzle)?.solve(&entry.board)?;
//!     assert_eq!((entry.name.as_deref(), answer.minimum()), (Some("Level 1"), Some(1)));
//! }
//! # Ok::<(), douse::Error>(())
//! ```

mod brackets;
mod context;
mod doubts;
mod draft;
mod flip;
#[cfg(feature = "tools")]
pub(crate) mod frame;
#[cfg(feature = "tools")]
mod framing;
mod graph;
mod heading;
mod indices;
mod json;
mod level;
pub(crate) mod lines;
mod lists;
#[cfg(feature = "tools")]
mod machine;
mod matrix;
mod names;
mod reader;
mod remarks;
mod row;
mod scanner;
mod settings;
mod size;
pub(crate) mod strict;
mod symbols;
pub(crate) mod table;
mod terms;
mod title;
mod units;
mod wiring;

pub use crate::model::Entry;
pub use reader::Reader;
pub use settings::Settings;
