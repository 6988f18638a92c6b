//! Long searches: checkpoint files, the slices that an executor's workers run, and the final merge.
//! `douse/_search.py` drives them.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use douse::search::{self, Merge, Search, Shard};
use douse::{ErrorKind, Options};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::entry::Entry;
use crate::errors::as_keyword;
use crate::runner::Runner;
use crate::solver::Solver;

/// Converts an error to an exception whose message starts with the file's path.
fn file_error(path: &Path) -> impl Fn(douse::Error) -> PyErr {
    move |error| {
        let message = format!("{}: {}", path.display(), error.spelled(as_keyword));
        if error.kind() == ErrorKind::Io {
            PyOSError::new_err(message)
        } else {
            PyValueError::new_err(message)
        }
    }
}

fn serialize(search: &Search) -> douse::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    search.write(&mut bytes).map(|()| bytes)
}

/// The checkpoint file of one shard. It stays locked until it is closed.
#[pyclass(frozen, module = "_douse.native")]
pub struct Checkpoint {
    path: PathBuf,
    file: Mutex<Option<search::Checkpoint>>,
}

impl Checkpoint {
    fn file(&self) -> MutexGuard<'_, Option<search::Checkpoint>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&mut search::Checkpoint) -> douse::Result<T>,
    ) -> PyResult<T> {
        let mut file = self.file();
        work(file.as_mut().ok_or_else(|| PyValueError::new_err("it is closed"))?)
            .map_err(file_error(&self.path))
    }
}

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(py: Python, path: PathBuf, entry: &Entry, number: u32, count: u32) -> PyResult<Self> {
        let file =
            py.detach(|| search::Checkpoint::open(&path, &entry.0, Shard::new(number, count)?));
        Ok(Self { file: Mutex::new(Some(file.map_err(file_error(&path))?)), path })
    }

    /// Whether another release saved the file, so that its work must be done again.
    fn is_redone(&self) -> PyResult<bool> {
        self.with(|file| Ok(file.search().is_redone()))
    }

    /// The serialised search for a worker to continue, or `None` if it has finished.
    fn unfinished_state(&self) -> PyResult<Option<Vec<u8>>> {
        self.with(|file| (!file.search().is_done()).then(|| serialize(file.search())).transpose())
    }

    fn store(&self, py: Python, state: &[u8]) -> PyResult<()> {
        py.detach(|| self.with(|file| file.store(Search::read(state)?)))
    }

    fn run(&self, py: Python, solver: &Solver, runner: &Runner) -> PyResult<Answer> {
        runner.run(py, |job| {
            Ok(self.with(|file| {
                Ok(Answer {
                    answer: file.run(&solver.inner, &job.control)?,
                    entry: file.search().entry().clone(),
                    is_quick: false,
                })
            }))
        })?
    }

    fn close(&self) {
        *self.file() = None;
    }
}

/// Continues a serialised search until the time limit. Returns its new state, and whether it found
/// that no exact method can finish.
#[pyfunction]
pub fn advance(py: Python, state: &[u8], simd: &str, runner: &Runner) -> PyResult<(Vec<u8>, bool)> {
    runner.run(py, |job| {
        let mut search = Search::read(state)?;
        let options =
            if simd == "auto" { Options::new() } else { Options::new().backend(simd.parse()?) };
        let solver = douse::Solver::with_options(&search.entry().puzzle, &options)?;
        search.run(&solver, &job.control, |_| Ok(()))?;
        Ok((serialize(&search)?, search.is_out_of_reach()))
    })
}

/// Merges the checkpoints of all shards into one answer.
#[pyfunction]
pub fn merge(
    py: Python,
    solver: &Solver,
    entry: &Entry,
    paths: Vec<PathBuf>,
    runner: &Runner,
) -> PyResult<Answer> {
    let mut merge = Merge::new();
    for path in &paths {
        py.detach(|| merge.add(Search::read(File::open(path)?)?)).map_err(file_error(path))?;
    }
    let answer = runner.run(py, |job| merge.answer(&solver.inner, &job.control))?;
    Ok(Answer { entry: entry.0.clone(), answer, is_quick: false })
}
