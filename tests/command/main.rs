//! Tests of the `douse` command.
#![cfg(unix)]

mod contest;
mod costs;
mod judging;
mod manual;
mod process;
mod run;
mod solve;
mod tools;

// Compiled on its own by `contest`, and included here to be formatted and linted.
#[expect(dead_code)]
#[path = "../fixtures/solutions.rs"]
mod solutions;
