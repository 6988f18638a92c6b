//! One board as an array, on the shortest way in and out; and the first images of many.

use douse::{Board, study};
use numpy::prelude::*;
use numpy::{PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyTuple};

use crate::array_view::Numbers;
use crate::batch::in_pieces;
use crate::puzzle::Puzzle;
use crate::runner::Running;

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

/// The symmetries of a puzzle's rules.
#[pyclass(frozen, module = "_douse.native")]
pub struct Images(douse::Puzzle, study::Images);

#[pymethods]
impl Images {
    #[new]
    fn new(py: Python, puzzle: &Puzzle, running: &Running) -> PyResult<Self> {
        Ok(Self(puzzle.0.clone(), running.run(py, |_| study::Images::of_rules(&puzzle.0))?))
    }

    /// Fills `out` with the first image of each board.
    fn first_of_each(
        &self,
        boards: &Bound<PyUntypedArray>,
        mut out: PyReadwriteArray1<u8>,
        running: &Running,
    ) -> PyResult<()> {
        let (Self(puzzle, images), out) = (self, out.as_slice_mut()?);
        let numbers = Numbers::many(boards, out.len() / puzzle.places(), puzzle.places())?;
        running.run(boards.py(), |job| {
            in_pieces(puzzle, out, puzzle.places(), job, |range, out, _| {
                numbers.write(range, out);
                images.first_of_each(out)
            })
        })
    }
}
