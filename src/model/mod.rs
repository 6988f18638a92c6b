//! What a puzzle, a board and an answer are. Nothing here solves, reads or prints.

mod answer;
mod board;
mod builder;
mod control;
mod costs;
mod entry;
mod error;
mod layout;
mod message;
mod puzzle;
mod rule;
mod states;
mod steps;
mod watch;
mod wiring;

pub use answer::{Answer, Count, Solution, Witness};
pub(crate) use answer::{Bounds, Presses};
pub use board::Board;
pub(crate) use board::{BoardWriter, low_bits, transpose_bits, word_at};
pub use builder::PuzzleBuilder;
pub(crate) use builder::{MAX_SIDE, Size};
pub use control::{Control, Progress};
pub(crate) use costs::MAX_COST;
pub use entry::Entry;
pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{choose, fail};
pub(crate) use layout::Layout;
pub(crate) use message::plainly;
pub use message::{Message, Spelling, excerpt, printable};
pub use puzzle::Puzzle;
pub(crate) use puzzle::{Reach, Rules};
pub use rule::{Preset, Rule, Target, Turns};
pub(crate) use states::States;
pub(crate) use watch::{Clock, Lazy, Watch};
pub(crate) use wiring::Term;
pub use wiring::Wiring;
