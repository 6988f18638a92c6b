//! Tests of the `douse` command.
#![cfg(unix)]

mod contest;
mod costs;
mod judge_batches;
mod locks;
mod manual;
mod own_solver;
mod process;
mod run;
mod searches;
mod solve;
mod tools;

// These are compiled on their own, and included here to be formatted and linted.
#[expect(dead_code)]
#[path = "../fixtures/planted.rs"]
mod planted;
#[expect(dead_code)]
#[path = "../fixtures/solutions.rs"]
mod solutions;
