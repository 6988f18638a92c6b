//! The keyword arguments that describe a puzzle, and the reading of text under them.

use douse::text::Reader;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::entry::Entry;
use crate::errors::{as_keyword, exception};
use crate::puzzle::Puzzle;
use crate::runner::Runner;
use crate::stored;

/// The setting `matrix` or `equations`, copied from an array without going through text.
#[pyclass(frozen, module = "_douse.native")]
pub struct Matrix(douse::text::Settings);

#[pymethods]
impl Matrix {
    /// `blocks` yields the entries as flat arrays of whole rows, so no full-size copy is needed.
    #[new]
    fn new(
        rows: usize,
        columns: usize,
        mut blocks: Bound<PyIterator>,
        is_equations: bool,
    ) -> PyResult<Self> {
        let (mut block, mut used) = (Vec::new(), 0);
        let mut error = None;
        let mut next_row = |steps: &mut [i32]| -> PyResult<()> {
            if used == block.len() {
                let next =
                    blocks.next().ok_or_else(|| PyValueError::new_err("a row is missing"))??;
                (block, used) = (next.extract::<PyReadonlyArray1<i32>>()?.to_vec()?, 0);
            }
            steps.copy_from_slice(&block[used..][..columns]);
            used += columns;
            Ok(())
        };
        let row = |_, steps: &mut [i32]| error = error.take().or_else(|| next_row(steps).err());
        let settings = match is_equations {
            true => douse::text::Settings::new().set_equations(rows, columns, row),
            false => douse::text::Settings::new().set_matrix(rows, columns, row),
        };
        error.map_or_else(|| settings.map(Self).map_err(exception), Err)
    }

    fn steps<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i32>> {
        PyArray1::from_vec(py, douse::internals::matrix_steps(&self.0))
    }
}

/// The permutation that sorts names as the library sorts cells: `c2` comes before `c10`.
#[pyfunction]
pub fn natural_order(names: Vec<String>) -> Vec<usize> {
    douse::internals::natural_order(&Vec::from_iter(names.iter().map(String::as_str)))
}

/// A setting's value: JSON, or the contents of a file.
#[derive(FromPyObject)]
enum Value {
    Json(String),
    File(Vec<u8>),
}

#[pyclass(frozen, module = "_douse.native")]
pub struct Settings(douse::text::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(values: Vec<(String, Value)>, matrix: Option<&Matrix>) -> PyResult<Self> {
        let mut settings = matrix.map(|matrix| matrix.0.clone()).unwrap_or_default();
        for (key, value) in values {
            settings = match value {
                Value::Json(json) => settings.set_json(&key, &json).map_err(exception)?,
                Value::File(bytes) => settings.set_from(&key, &bytes[..]).map_err(|error| {
                    let message = format!("{}: {error}", as_keyword(&key, None));
                    PyValueError::new_err(message)
                })?,
            };
        }
        Ok(Self(settings))
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        douse::text::Settings::keys().collect()
    }

    /// The puzzle, or `None` if the settings give no size. If a board is at hand, its number of
    /// `cells` can decide between two readings of the settings.
    fn puzzle(
        &self,
        py: Python,
        cells: Option<usize>,
        runner: &Runner,
    ) -> PyResult<Option<Puzzle>> {
        let puzzle = || cells.map_or_else(|| self.0.puzzle(), |cells| self.0.puzzle_for(cells));
        runner.run(py, |_| self.0.has_size()?.then(|| puzzle().map(Puzzle)).transpose())
    }

    /// The text of each setting of a pickle from douse 0.1, rewritten to keep its meaning.
    fn upgraded(&self) -> stored::Texts {
        let text = |key: &str| Some((key.to_owned(), self.0.get(key)?.to_owned()));
        let mut texts = douse::text::Settings::keys().filter_map(text).collect();
        stored::upgrade(&mut texts);
        stored::list_cells(&mut texts);
        texts
    }

    /// Reads up to `most` entries. Each comes with its JSON object or Flip ID, if it was given as one.
    fn read(
        &self,
        py: Python,
        text: &[u8],
        most: usize,
        runner: &Runner,
    ) -> PyResult<Vec<(Entry, Option<String>)>> {
        runner.run(py, |job| {
            let mut reader = Reader::new(text, &self.0)?;
            let mut entries = Vec::new();
            while entries.len() < most && !job.is_cancelled() {
                let Some(entry) = reader.next() else { break };
                entries.push((Entry(entry?), reader.record().map(str::to_owned)));
            }
            Ok(entries)
        })
    }
}
