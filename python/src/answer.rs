//! The answer for one board. Its numbers are ready at once; its presses, witness, text and picture
//! are computed only when Python asks for them.

use douse::{Report, Run, Solution, Turns, picture};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;

use crate::array_view::int64_array;
use crate::boards::{ByteArray, check_array_size, rectangle, to_array};
use crate::entry::write_to_string;
use crate::errors::as_keyword;
use crate::runner::Runner;

/// The methods that take a `runner` may start threads, since they compute their result on demand.
#[pyclass(frozen, module = "_douse.native")]
pub struct Answer {
    pub entry: douse::Entry,
    pub answer: douse::Answer,
    /// Whether the puzzle is so small that its presses can be computed on the calling thread.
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

    fn moves(&self) -> Option<Vec<Run>> {
        self.answer.solution()?.moves().map(Vec::from)
    }

    fn fewest_runs(&self) -> Option<bool> {
        let solution = self.answer.solution()?;
        solution.moves().map(|_| solution.has_fewest_runs())
    }

    fn reason(&self) -> Option<&'static str> {
        let douse::Answer::Unsolvable(witness) = &self.answer else { return None };
        Some(witness.obstacle()?.name())
    }

    /// The presses, negative for a turn backwards. They have the board's shape, unless `is_flat` is
    /// set or the board is no rectangle.
    fn presses<'py>(
        &self,
        py: Python<'py>,
        is_flat: bool,
        runner: &Runner,
    ) -> PyResult<Option<Bound<'py, PyArrayDyn<i64>>>> {
        let (Some(solution), puzzle) = (self.answer.solution(), &self.entry.puzzle) else {
            return Ok(None);
        };
        check_array_size(1, puzzle.slots())?;
        let (rectangle, flat) = (rectangle(puzzle).filter(|_| !is_flat), [puzzle.slots()]);
        let shape = rectangle.as_ref().map_or(&flat[..], |shape| shape);
        if let Some(net) = solution.net_presses() {
            return PyArray1::from_vec(py, net).reshape(shape).map(Some);
        }
        let amounts =
            runner.run_unless_quick(self.is_quick, py, |_| Ok(solution.presses().to_vec()))?;
        Ok(Some(match puzzle.turns() {
            Turns::Up => int64_array(py, shape, &amounts, i64::from),
            _ => int64_array(py, shape, &amounts, |amount| puzzle.signed(amount).into()),
        }))
    }

    fn witness<'py>(&self, py: Python<'py>, runner: &Runner) -> PyResult<Option<ByteArray<'py>>> {
        let douse::Answer::Unsolvable(witness) = &self.answer else { return Ok(None) };
        let weights = runner.run_unless_quick(self.is_quick, py, |_| Ok(witness.weights()))?;
        weights.map(|weights| to_array(py, &weights)).transpose()
    }

    fn words(&self, py: Python, runner: &Runner) -> PyResult<String> {
        runner.run(py, |_| Ok(self.report()?.to_string().trim_end().to_owned()))
    }

    fn json(&self, py: Python, runner: &Runner) -> PyResult<String> {
        check_array_size(1, self.entry.puzzle.slots())?;
        runner.run(py, |_| write_to_string(|out| self.report()?.write_json(out)))
    }

    /// `None` if the board is too large to draw, or has stops.
    fn svg(&self, py: Python, runner: &Runner) -> PyResult<Option<String>> {
        runner.run(py, |_| {
            Ok(write_to_string(|out| picture::write_svg(&self.entry, &self.answer, out)).ok())
        })
    }
}
