//! The `douse` command, as a function.
//!
//! [`run`] parses the arguments and runs a subcommand. The binary and the Python package both call
//! it. This module uses only the library's public API.

mod analyze;
mod answer;
mod bench;
mod board_flags;
mod child;
mod command;
mod export;
mod flags;
mod generate;
mod inputs;
mod judge;
mod merge;
mod outcome;
mod output;
mod program;
mod progress;
mod reaper;
mod signals;
mod solve;
mod stress;
mod subject;
mod test_files;

pub use command::{run, run_as};
