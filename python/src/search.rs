//! Searches that are saved, and their parts.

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
use crate::runner::Running;
use crate::solver::Solver;

/// An error about a file, with its name.
fn about(path: &Path) -> impl Fn(douse::Error) -> PyErr {
    move |error| {
        let message = format!("{}: {}", path.display(), error.spelled(as_keyword));
        if error.kind() == ErrorKind::Io {
            PyOSError::new_err(message)
        } else {
            PyValueError::new_err(message)
        }
    }
}

fn bytes(search: &Search) -> douse::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    search.write(&mut bytes).map(|()| bytes)
}

/// The file of one part, which it holds until it is closed.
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
            .map_err(about(&self.path))
    }
}

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(py: Python, path: PathBuf, entry: &Entry, number: u32, count: u32) -> PyResult<Self> {
        let file =
            py.detach(|| search::Checkpoint::open(&path, &entry.0, Shard::new(number, count)?));
        Ok(Self { file: Mutex::new(Some(file.map_err(about(&path))?)), path })
    }

    fn is_redone(&self) -> PyResult<bool> {
        self.with(|file| Ok(file.search().is_redone()))
    }

    /// Its search as bytes, unless that is done.
    fn work(&self) -> PyResult<Option<Vec<u8>>> {
        self.with(|file| (!file.search().is_done()).then(|| bytes(file.search())).transpose())
    }

    fn store(&self, py: Python, state: &[u8]) -> PyResult<()> {
        py.detach(|| self.with(|file| file.store(Search::read(state)?)))
    }

    fn run(&self, py: Python, solver: &Solver, running: &Running) -> PyResult<Answer> {
        running.run(py, |job| {
            Ok(self.with(|file| {
                Ok(Answer {
                    answer: file.run(&solver.0, &job.control)?,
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

/// Runs a search from bytes to bytes. Also returns whether a proof is out of reach.
#[pyfunction]
pub fn advance(
    py: Python,
    state: &[u8],
    simd: &str,
    running: &Running,
) -> PyResult<(Vec<u8>, bool)> {
    running.run(py, |job| {
        let mut search = Search::read(state)?;
        let options =
            if simd == "auto" { Options::new() } else { Options::new().backend(simd.parse()?) };
        let solver = douse::Solver::with_options(&search.entry().puzzle, &options)?;
        search.run(&solver, &job.control, |_| Ok(()))?;
        Ok((bytes(&search)?, search.is_out_of_reach()))
    })
}

/// The answer from the files of all parts.
#[pyfunction]
pub fn merge(
    py: Python,
    solver: &Solver,
    entry: &Entry,
    paths: Vec<PathBuf>,
    running: &Running,
) -> PyResult<Answer> {
    let mut merge = Merge::new();
    for path in &paths {
        py.detach(|| merge.add(Search::read(File::open(path)?)?)).map_err(about(path))?;
    }
    let answer = running.run(py, |job| merge.answer(&solver.0, &job.control))?;
    Ok(Answer { entry: entry.0.clone(), answer, is_quick: false })
}
