//! The answer for one board. Its numbers are ready at once; its presses, witness, text and picture
//! are computed only when Python asks for them.

use douse::{Report, Solution, Turns, picture};
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use crate::array_view::integers;
use crate::boards::{Flat, check_room, flat, rectangle};
use crate::entry::written;
use crate::errors::as_keyword;
use crate::runner::Running;

/// Presses and witnesses are worked out when they are asked for, which can take threads.
#[pyclass(frozen, module = "_douse.native")]
pub struct Answer {
    pub entry: douse::Entry,
    pub answer: douse::Answer,
    /// Whether its solver is.
    pub is_quick: bool,
}

impl Answer {
    fn report(&self) -> douse::Result<Report<'_>> {
        Ok(Report::new(&self.entry, &self.answer)?.spelled(as_keyword))
    }
}

#[pymethods]
impl Answer {
    fn status(&self) -> &'static str {
        self.answer.count().status()
    }

    fn count(&self) -> Option<u64> {
        self.answer.solution().map(Solution::count)
    }

    fn cost(&self) -> Option<u64> {
        self.entry.puzzle.costs().and(self.answer.count().presses())
    }

    fn left(&self) -> Option<u64> {
        self.answer.left()?.presses()
    }

    fn left_lower_bound(&self) -> Option<u64> {
        self.answer.solution().filter(|_| self.answer.count().is_bound())?.left_lower_bound()
    }

    fn lower_bound(&self) -> Option<u64> {
        self.answer.solution().filter(|_| self.answer.count().is_bound()).map(Solution::lower_bound)
    }

    fn target(&self) -> Option<u8> {
        self.answer.solution()?.target()
    }

    /// Signed. They are flat for a wiring, and otherwise have the board's shape.
    fn presses<'py>(
        &self,
        py: Python<'py>,
        is_flat: bool,
        running: &Running,
    ) -> PyResult<Option<Bound<'py, PyArrayDyn<i64>>>> {
        let (Some(solution), puzzle) = (self.answer.solution(), &self.entry.puzzle) else {
            return Ok(None);
        };
        check_room(1, puzzle.slots())?;
        let amounts = running.run_unless(self.is_quick, py, |_| Ok(solution.presses().to_vec()))?;
        let (rectangle, flat) = (rectangle(puzzle).filter(|_| !is_flat), [amounts.len()]);
        let shape = rectangle.as_ref().map_or(&flat[..], |shape| shape);
        Ok(Some(match puzzle.turns() {
            Turns::Up => integers(py, shape, &amounts, i64::from),
            _ => integers(py, shape, &amounts, |amount| puzzle.signed(amount).into()),
        }))
    }

    fn witness<'py>(&self, py: Python<'py>, running: &Running) -> PyResult<Option<Flat<'py>>> {
        let douse::Answer::Unsolvable(witness) = &self.answer else { return Ok(None) };
        let weights = running.run_unless(self.is_quick, py, |_| Ok(witness.weights()))?;
        weights.map(|weights| flat(py, &weights)).transpose()
    }

    fn words(&self, py: Python, running: &Running) -> PyResult<String> {
        running.run(py, |_| Ok(self.report()?.to_string().trim_end().to_owned()))
    }

    fn json(&self, py: Python, running: &Running) -> PyResult<String> {
        check_room(1, self.entry.puzzle.slots())?;
        running.run(py, |_| written(|out| self.report()?.write_json(out)))
    }

    /// `None` if the board is too large to draw.
    fn svg(&self, py: Python, running: &Running) -> PyResult<Option<String>> {
        running
            .run(py, |_| Ok(written(|out| picture::write_svg(&self.entry, &self.answer, out)).ok()))
    }
}
