//! Canonical forms: each board's least image under the symmetries of its puzzle. Two boards are
//! rotations, reflections or shifts of one another exactly if their canonical forms are equal.

use douse::study;
use numpy::{PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;

use crate::array_view::Numbers;
use crate::batch::in_pieces;
use crate::puzzle::Puzzle;
use crate::runner::Running;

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
