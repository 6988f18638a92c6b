//! A puzzle's settings, and text that is read with them.

use douse::text::Reader;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::entry::Entry;
use crate::errors::{as_keyword, exception};
use crate::puzzle::Puzzle;
use crate::runner::Running;
use crate::stored;

/// The setting `matrix` or `equations`, from numbers.
#[pyclass(frozen, module = "_douse.native")]
pub struct Matrix(douse::text::Settings);

#[pymethods]
impl Matrix {
    /// `blocks` gives the steps, in flat arrays of whole rows.
    #[new]
    fn new(
        rows: usize,
        columns: usize,
        mut blocks: Bound<PyIterator>,
        is_equations: bool,
    ) -> PyResult<Self> {
        let (mut block, mut used) = (Vec::new(), 0);
        let mut fault = None;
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
        let row = |_, steps: &mut [i32]| fault = fault.take().or_else(|| next_row(steps).err());
        let settings = match is_equations {
            true => douse::text::Settings::new().set_equations(rows, columns, row),
            false => douse::text::Settings::new().set_matrix(rows, columns, row),
        };
        fault.map_or_else(|| settings.map(Self).map_err(exception), Err)
    }

    fn steps<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i32>> {
        PyArray1::from_vec(py, douse::internals::matrix_steps(&self.0))
    }
}

/// The indices of some names of cells, in the order that the library puts those.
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

    /// The puzzle, if the settings fix its size. A board's number of `cells` may settle what they mean.
    fn puzzle(
        &self,
        py: Python,
        cells: Option<usize>,
        running: &Running,
    ) -> PyResult<Option<Puzzle>> {
        let puzzle = || cells.map_or_else(|| self.0.puzzle(), |cells| self.0.puzzle_for(cells));
        running.run(py, |_| self.0.has_size()?.then(|| puzzle().map(Puzzle)).transpose())
    }

    /// The text of each setting of a pickle from douse 0.1, rewritten to keep its meaning.
    fn upgraded(&self) -> stored::Texts {
        let text = |key: &str| Some((key.to_owned(), self.0.get(key)?.to_owned()));
        let mut texts = douse::text::Settings::keys().filter_map(text).collect();
        stored::upgrade(&mut texts);
        stored::list_cells(&mut texts);
        texts
    }

    /// Up to `most` entries of a text, each with its record if it has one.
    fn read(
        &self,
        py: Python,
        text: &[u8],
        most: usize,
        running: &Running,
    ) -> PyResult<Vec<(Entry, Option<String>)>> {
        running.run(py, |job| {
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
