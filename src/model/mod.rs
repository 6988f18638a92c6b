//! The types that everything else shares: a puzzle, a board, an answer, an error, and the control
//! of a search. Nothing here solves, parses or prints.
//!
//! The crate uses these words throughout:
//!
//! - A *place* is an index into a board. It holds a cell or a hole.
//! - A *slot* is an index into a list of presses. It may hold a button. On a grid, slots are
//!   places.
//! - An *amount* is how far a button is turned, from 0 up to the modulus.
//! - A *move* is what an answer counts. [`Turns`] says how many moves an amount takes.
//! - An *aim* is a board that meets the target. A uniform target has one for each value.
//! - A *witness* is a vector of the left null space that proves a board unsolvable.

mod answer;
mod board;
mod builder;
mod button;
mod control;
mod costs;
mod entry;
mod error;
pub(crate) mod interrupt;
mod layout;
mod ledger;
mod message;
mod puzzle;
pub(crate) mod random;
mod rule;
pub(crate) mod settings;
mod stamp;
mod states;
mod steps;
mod stops;
mod watch;
mod wiring;

pub use answer::{Answer, Count, Solution, Witness};
pub(crate) use answer::{Bounds, Presses, Proof};
pub use board::Board;
pub(crate) use board::{BoardWriter, low_bits, nonzero_bits, transpose_bits, word_at};
pub use builder::PuzzleBuilder;
pub(crate) use builder::{MAX_SIDE, Size};
pub(crate) use button::{Button, Term};
pub use control::{Control, Estimate, Progress};
pub(crate) use costs::MAX_COST;
pub use entry::Entry;
pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{choose, fail, impl_names};
pub(crate) use layout::Layout;
pub use ledger::Shard;
pub(crate) use ledger::{Extent, Ledger, Record, Records, Words};
pub(crate) use message::default_spelling;
pub use message::{Message, Spelling, excerpt, printable, write_json};
pub use puzzle::Puzzle;
pub(crate) use puzzle::{Reach, Rules};
pub use rule::{Preset, Rule, Target, Turns};
pub(crate) use states::States;
pub use stops::{Obstacle, Run};
pub(crate) use watch::{Clock, Lazy, Watch};
pub use wiring::Wiring;
