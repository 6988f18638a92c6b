//! A puzzle's settings, and text that is read with them.

use douse::text::Reader;
use pyo3::prelude::*;

use crate::entry::Entry;
use crate::puzzle::Puzzle;
use crate::running::Running;
use crate::wording::{as_keyword, exception, sentences};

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
    fn new(values: Vec<(String, Value)>) -> PyResult<Self> {
        let mut settings = douse::text::Settings::new();
        for (key, value) in values {
            settings = match value {
                Value::Json(json) => settings.set_json(&key, &json).map_err(exception)?,
                Value::File(bytes) => settings.set_from(&key, &bytes[..]).map_err(|error| {
                    let message = format!("{}: {error}", as_keyword(&key, None));
                    pyo3::exceptions::PyValueError::new_err(message)
                })?,
            };
        }
        Ok(Self(settings))
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        douse::text::Settings::keys().collect()
    }

    /// The puzzle and the remarks on it, if the settings fix its size.
    fn puzzle(&self, py: Python, running: &Running) -> PyResult<Option<(Puzzle, Vec<String>)>> {
        running.run(py, |_| {
            if !self.0.has_size()? {
                return Ok(None);
            }
            Ok(Some((Puzzle(self.0.puzzle()?), sentences(&self.0.notes()?))))
        })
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
