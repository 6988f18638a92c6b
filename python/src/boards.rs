//! One board as an array, on the shortest way in and out; and the first images of many.

use douse::Board;
use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyTuple};

use crate::array_view::Numbers;

/// The most entries of an array that is made. As `int64`, they take 2 GiB.
pub const MAX_ENTRIES: usize = 1 << 28;

/// A board or some presses on their way out, and on their way in.
pub type Flat<'py> = Bound<'py, PyArray1<u8>>;
pub type Given<'py> = PyReadonlyArray1<'py, u8>;

pub fn check_room(rows: usize, columns: usize) -> PyResult<()> {
    let entries = rows.saturating_mul(columns);
    if entries > MAX_ENTRIES {
        let message = format!("the array would have {entries} entries, past the limit of 2^28");
        return Err(PyValueError::new_err(message));
    }
    Ok(())
}

pub fn flat<'py>(py: Python<'py>, board: &Board) -> PyResult<Flat<'py>> {
    check_room(1, board.len())?;
    Ok(PyArray1::from_vec(py, board.to_vec()))
}

pub fn board(values: &Given) -> PyResult<Board> {
    Ok(values.as_slice()?.into())
}

/// Rows and columns, if boards are a rectangle.
pub fn rectangle(puzzle: &douse::Puzzle) -> Option<[usize; 2]> {
    let (rows, columns) = (puzzle.rows().len(), puzzle.columns());
    (!puzzle.is_list() && rows * columns == puzzle.places()).then_some([rows, columns])
}

/// The board and its shape, if a value is a plain array that holds one. Python sees to any other, and to faults.
pub fn plain<'a>(puzzle: &douse::Puzzle, value: &'a Bound<PyAny>) -> Option<(Board, &'a [usize])> {
    let array = value.cast_exact::<PyUntypedArray>().ok()?;
    let (numbers, shape) = (Numbers::new(array, false)?, array.shape());
    let is_shaped =
        shape.len() == 1 || puzzle.is_wiring() || rectangle(puzzle).is_some_and(|own| own == shape);
    (is_shaped && numbers.len() == puzzle.places()).then_some(())?;

    let mut room = Vec::new();
    let cells = numbers.by_records(0..1, &mut room);
    let are_states = cells.iter().fold(0, |most, &value| value.max(most)) < puzzle.modulus();
    let fits = |(place, &value): (usize, &u8)| value == 0 || puzzle.has_cell(place);
    let misses_holes = puzzle.cells() == cells.len() || cells.iter().enumerate().all(fits);
    (are_states && misses_holes).then(|| (cells.into(), shape))
}

/// A whole number that is no `bool`.
pub fn index(value: &Bound<PyAny>) -> Option<usize> {
    (!value.is_instance_of::<PyBool>()).then(|| value.extract().ok())?
}

/// The slot of a button that is given as an index, or as a row and a column.
pub fn slot(puzzle: &douse::Puzzle, button: &Bound<PyAny>) -> Option<usize> {
    let Ok(pair) = button.cast::<PyTuple>() else { return index(button) };
    let [rows, columns] = rectangle(puzzle).filter(|_| pair.len() == 2)?;
    let part = |at: usize, len: usize| index(&pair.get_item(at).ok()?).filter(|&part| part < len);
    Some(part(0, rows)? * columns + part(1, columns)?)
}
