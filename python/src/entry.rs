//! A board with its puzzle and its claims, and the answer to one.

use douse::{Report, Solution, Turns, picture};
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use crate::array_view::integers;
use crate::boards::rectangle;
use crate::errors::{as_keyword, exception};
use crate::puzzle::{Flat, Given, Puzzle, board, check_room, flat};
use crate::runner::Running;

/// What a writer of the library writes, which is always UTF-8.
fn written(write: impl FnOnce(&mut Vec<u8>) -> douse::Result<()>) -> douse::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8_lossy(bytes.trim_ascii_end()).into_owned())
}

#[pyclass(frozen, module = "_douse.native")]
pub struct Entry(pub douse::Entry);

#[pymethods]
impl Entry {
    #[new]
    fn new(puzzle: &Puzzle, cells: Given, columns: Option<usize>) -> PyResult<Self> {
        let mut entry = douse::Entry::new(puzzle.0.clone(), board(&cells)?);
        entry.columns = columns;
        Ok(Self(entry))
    }

    fn with_claims(
        &self,
        name: Option<String>,
        par: Option<u64>,
        presses: Option<Given>,
    ) -> PyResult<Self> {
        let mut entry = self.0.clone();
        entry.name = name;
        entry.par = par;
        entry.presses = presses.as_ref().map(board).transpose()?;
        Ok(Self(entry))
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle(self.0.puzzle.clone())
    }

    fn board<'py>(&self, py: Python<'py>) -> PyResult<Flat<'py>> {
        flat(py, &self.0.board)
    }

    fn presses<'py>(&self, py: Python<'py>) -> PyResult<Option<Flat<'py>>> {
        self.0.presses.as_ref().map(|presses| flat(py, presses)).transpose()
    }

    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    fn par(&self) -> Option<u64> {
        self.0.par
    }

    fn line(&self) -> u64 {
        self.0.line
    }

    fn columns(&self) -> Option<usize> {
        self.0.columns
    }

    fn apply<'py>(&self, py: Python<'py>, presses: Given) -> PyResult<Flat<'py>> {
        flat(py, &self.0.puzzle.apply(&self.0.board, &board(&presses)?).map_err(exception)?)
    }

    fn is_solved(&self) -> bool {
        self.0.puzzle.is_solved(&self.0.board)
    }

    fn json(&self) -> PyResult<String> {
        written(|out| self.0.write_json(out)).map_err(exception)
    }
}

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
