//! Converts one board or one button between Python and the library.
//!
//! A training loop calls `solve` or `press` millions of times, so the common argument types are read
//! here with no Python code in between. Anything unusual gives `None`, and takes the slow path in
//! `douse/_boards.py`, which also words the errors.

use douse::Board;
use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyTuple};

use crate::array_view::ArrayView;

/// An array that this module allocates has at most this many entries: 2 GiB as `int64`.
pub const MAX_ENTRIES: usize = 1 << 28;

/// A board or its presses, as returned to Python.
pub type ByteArray<'py> = Bound<'py, PyArray1<u8>>;
/// A board or its presses, as passed from Python.
pub type ByteArrayRef<'py> = PyReadonlyArray1<'py, u8>;

/// Fails if an array of this shape would have more than [`MAX_ENTRIES`].
pub fn check_array_size(rows: usize, columns: usize) -> PyResult<()> {
    let entries = rows.saturating_mul(columns);
    if entries > MAX_ENTRIES {
        let message = format!("the array would have {entries} entries, past the limit of 2^28");
        return Err(PyValueError::new_err(message));
    }
    Ok(())
}

pub fn to_array<'py>(py: Python<'py>, board: &Board) -> PyResult<ByteArray<'py>> {
    check_array_size(1, board.len())?;
    Ok(PyArray1::from_vec(py, board.to_vec()))
}

pub fn to_board(values: &ByteArrayRef) -> PyResult<Board> {
    Ok(values.as_slice()?.into())
}

/// The numbers of rows and columns, if the puzzle's boards are rectangles.
pub fn rectangle(puzzle: &douse::Puzzle) -> Option<[usize; 2]> {
    let (rows, columns) = (puzzle.rows().len(), puzzle.columns());
    (!puzzle.is_list() && rows * columns == puzzle.places()).then_some([rows, columns])
}

/// Reads a board and its shape. Returns `None` unless `value` is exactly an `ndarray`, not a
/// subclass such as a masked array, and holds a valid board of `puzzle`.
pub fn read_array<'a>(
    puzzle: &douse::Puzzle,
    value: &'a Bound<PyAny>,
) -> Option<(Board, &'a [usize])> {
    let array = value.cast_exact::<PyUntypedArray>().ok()?;
    let (numbers, shape) = (ArrayView::new(array, false)?, array.shape());
    let is_shaped =
        shape.len() == 1 || puzzle.is_wiring() || rectangle(puzzle).is_some_and(|own| own == shape);
    (is_shaped && numbers.len() == puzzle.places()).then_some(())?;

    let mut scratch = Vec::new();
    let board = Board::from(numbers.by_records(0..1, &mut scratch));
    puzzle.check(&board).ok().map(|()| (board, shape))
}

/// Reads a non-negative integer. Python counts `True` as one, but this does not.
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
