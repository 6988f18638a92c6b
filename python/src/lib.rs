//! The native half of the Python package, built with PyO3. It exposes the library's public API, with
//! boards as flat arrays of bytes. `python/douse/` wraps it in the API that users see, and
//! `python/_douse/native.pyi` declares its types.

mod answer;
mod array_view;
mod batch;
mod boards;
mod entry;
mod errors;
mod puzzle;
mod runner;
mod search;
mod settings;
mod solver;
mod stored;
mod symmetries;

#[pyo3::pymodule]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        answer::Answer,
        entry::Entry,
        puzzle::Puzzle,
        runner::Runner,
        search::{Checkpoint, advance, merge},
        settings::{Matrix, Settings, natural_order},
        solver::Solver,
        symmetries::Symmetries,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and returns its exit status. `python` is the interpreter that has this package.
    #[pyfunction]
    fn command(py: Python, python: Option<std::path::PathBuf>, args: Vec<OsString>) -> u8 {
        py.detach(|| douse::cli::run_as(python.as_deref(), args))
    }
}
