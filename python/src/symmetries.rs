//! Canonical forms: each board's least image under the symmetries of its puzzle. Two boards are
//! rotations, reflections or shifts of one another exactly if their canonical forms are equal.

use douse::study;
use numpy::{PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;

use crate::array_view::ArrayView;
use crate::batch::for_each_chunk;
use crate::puzzle::Puzzle;
use crate::runner::Runner;

/// The symmetries of a puzzle's rules.
#[pyclass(frozen, module = "_douse.native")]
pub struct Symmetries(douse::Puzzle, study::Images);

#[pymethods]
impl Symmetries {
    #[new]
    fn new(py: Python, puzzle: &Puzzle, runner: &Runner) -> PyResult<Self> {
        Ok(Self(puzzle.0.clone(), runner.run(py, |_| study::Images::of_rules(&puzzle.0))?))
    }

    /// Fills `out` with the canonical form of each board.
    fn canonicalize(
        &self,
        boards: &Bound<PyUntypedArray>,
        mut out: PyReadwriteArray1<u8>,
        runner: &Runner,
    ) -> PyResult<()> {
        let (Self(puzzle, images), out) = (self, out.as_slice_mut()?);
        let numbers = ArrayView::many(boards, out.len() / puzzle.places(), puzzle.places())?;
        runner.run(boards.py(), |job| {
            for_each_chunk(puzzle, out, puzzle.places(), job, |range, out, _| {
                numbers.write(range, out);
                images.first_of_each(out)
            })
        })
    }
}
