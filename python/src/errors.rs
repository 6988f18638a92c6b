//! Turns the library's errors into Python exceptions, whose messages name keywords instead of flags.

use douse::ErrorKind;
use pyo3::PyErr;
use pyo3::exceptions::{PyTimeoutError, PyValueError};

/// Writes a setting as a keyword argument, such as `mod=3`. It is a [`douse::Spelling`].
pub fn as_keyword(key: &str, value: Option<&str>) -> String {
    let keyword = key.replace('-', "_");
    match (key, value) {
        ("picture", _) => "the command's --picture".into(),
        ("json", _) => "`presses`".into(),
        ("states" | "on", Some(text)) => format!("{keyword}={text:?}"),
        (_, Some(number)) if number.parse::<u64>().is_ok() => format!("{keyword}={number}"),
        (_, Some(text)) => format!("{keyword}={text:?}"),
        (_, None) => format!("`{keyword}`"),
    }
}

pub fn exception(error: douse::Error) -> PyErr {
    let message = error.spelled(as_keyword);
    match error.kind() {
        ErrorKind::Stopped => PyTimeoutError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
