//! Boards and puzzles as text: as people type them, and as programs write them.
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

// A board passes through these modules in order:
//
//   lex       bytes to lines, tokens and brackets
//   cells     tokens to rows of cells, and rows to a board
//   segment   lines to blocks, each a board with its titles, size line and labels
//   context   a board and the settings to a puzzle
//   reader    all that, as an iterator of entries
//
// `resolve` parses the settings, and `formats` has the parsers for wirings, matrices, graphs, costs
// and JSON. Three rules are shared by boards and settings: `labels` finds a table's header, `titles`
// says which lines may be skipped, and `meaning` refuses what is ambiguous.

pub(crate) mod cells;
mod context;
pub(crate) mod formats;
pub(crate) mod labels;
pub(crate) mod lex;
mod meaning;
mod reader;
mod resolve;
pub(crate) mod segment;
pub(crate) mod titles;

pub use crate::model::settings::{Setting, Settings, Takes};
pub use crate::model::{Entry, excerpt, printable, write_json};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use formats::names::natural_order;
pub use lex::lines::Lines;
pub use reader::Reader;
