//! The `douse` command, as a function.

mod analyze;
mod bench;
mod child;
mod command;
mod flags;
mod generate;
mod inputs;
mod judge;
mod outcome;
mod output;
mod program;
mod reaper;
mod signals;
mod solve;
mod stress;
mod subject;
mod test_files;

pub use command::run;
