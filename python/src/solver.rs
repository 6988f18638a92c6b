//! A prepared puzzle, and the operations that need one: solving, listing solutions and making levels.

use std::time::Instant;

use douse::{Board, Options, study};
use numpy::{PyArray1, PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::array_view::ArrayView;
use crate::batch::{self, Work};
use crate::boards::{ByteArray, check_array_size, to_array};
use crate::entry::Entry;
use crate::puzzle::{MAX_DIGITS, Puzzle};
use crate::runner::Runner;

/// Whether every board is solved so quickly that it needs neither another thread nor a check for Ctrl-C.
fn is_quick(solver: &douse::Solver) -> bool {
    /// The work is a board's number of solutions times the number of buttons. 2^20 counts as quick.
    const MAX_WORK_LOG2: f64 = 20.0;
    let puzzle = solver.puzzle();
    let most = if puzzle.is_wiring() { 512 } else { 4096 };
    // With stops, even a small puzzle may need a long search.
    !puzzle.has_stops()
        && puzzle.places().max(puzzle.slots()) <= most
        && douse::internals::solutions_log2(solver) + (puzzle.slots() as f64).log2()
            <= MAX_WORK_LOG2
}

/// Concatenates boards into one flat array.
fn stacked<'py>(py: Python<'py>, boards: &[Board]) -> ByteArray<'py> {
    PyArray1::from_vec(py, boards.iter().flat_map(Board::iter).collect())
}

#[pyclass(frozen, module = "_douse.native")]
pub struct Solver {
    pub inner: douse::Solver,
    /// The result of [`is_quick`].
    is_quick: bool,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        py: Python,
        puzzle: &Puzzle,
        engine: &str,
        simd: &str,
        any: bool,
        runner: &Runner,
    ) -> PyResult<Self> {
        runner.run(py, |job| {
            let start = Instant::now();
            let mut options = Options::new().any(any);
            options = options.engine(engine.parse()?);
            if simd != "auto" {
                options = options.backend(simd.parse()?);
            }
            let solver = douse::Solver::prepare(&puzzle.0, &options, &job.control)?;
            let is_quick = matches!(engine, "auto" | "direct") && is_quick(&solver);
            runner.preparation_time.lock().iter_mut().for_each(|used| **used = start.elapsed());
            Ok(Self { inner: solver, is_quick })
        })
    }

    fn is_quick(&self) -> bool {
        self.is_quick
    }

    fn solve(&self, py: Python, entry: &Entry, closest: bool, runner: &Runner) -> PyResult<Answer> {
        let solve = if closest { douse::Solver::closest } else { douse::Solver::solve_with };
        let is_quick = self.is_quick && !closest;
        let answer = runner.run_unless_quick(is_quick, py, |control| {
            solve(&self.inner, &entry.0.board, control)
        })?;
        Ok(Answer { entry: entry.0.clone(), answer, is_quick })
    }

    /// Writes the results into the given arrays. `numbers` is the pair `(left, counts)`. An empty
    /// `presses` asks for no presses, and a `left` that is not empty asks for the closest boards.
    fn solve_batch(
        &self,
        py: Python,
        boards: &Bound<PyUntypedArray>,
        numbers: (PyReadwriteArray1<i64>, PyReadwriteArray1<i64>),
        mut proved: PyReadwriteArray1<bool>,
        mut presses: PyReadwriteArray1<u8>,
        runner: &Runner,
    ) -> PyResult<()> {
        let (mut left, mut counts) = numbers;
        let counts = counts.as_slice_mut()?;
        let work = Work {
            boards: ArrayView::many(boards, counts.len(), self.inner.puzzle().places())?,
            first: 0,
            left: left.as_slice_mut()?,
            counts,
            proved: proved.as_slice_mut()?,
            presses: presses.as_slice_mut()?,
        };
        runner.run(py, |job| batch::solve(&self.inner, work, job))
    }

    /// Returns the answer, up to `limit` solutions, and whether that list is complete.
    fn all_solutions<'py>(
        &self,
        py: Python<'py>,
        entry: &Entry,
        only_least: bool,
        limit: usize,
        runner: &Runner,
    ) -> PyResult<(Answer, ByteArray<'py>, bool)> {
        let list =
            if only_least { douse::Solver::all_solutions } else { douse::Solver::every_solution };
        let all = runner.run(py, |job| list(&self.inner, &entry.0.board, limit, &job.control))?;
        let answer = Answer { entry: entry.0.clone(), answer: all.answer, is_quick: false };
        Ok((answer, stacked(py, &all.presses), all.complete))
    }

    /// Checks a level's claims. Returns the verdict, and the status and count of its real answer.
    fn check(
        &self,
        py: Python,
        entry: &Entry,
        runner: &Runner,
    ) -> PyResult<(&'static str, &'static str, Option<u64>)> {
        let (verdict, count) =
            runner.run(py, |job| study::check(&self.inner, &entry.0, &job.control))?;
        Ok((verdict.name(), count.status(), count.presses()))
    }

    fn quiet_patterns<'py>(
        &self,
        py: Python<'py>,
        most: usize,
        runner: &Runner,
    ) -> PyResult<ByteArray<'py>> {
        check_array_size(most, self.inner.puzzle().slots())?;
        Ok(stacked(py, &runner.run(py, |_| Ok(study::quiet_patterns(&self.inner, most)))?))
    }

    /// Returns the number of boards of each par, and one hardest board.
    fn distribution<'py>(
        &self,
        py: Python<'py>,
        runner: &Runner,
    ) -> PyResult<(Vec<u64>, ByteArray<'py>)> {
        let found = runner.run(py, |job| study::distribution_with(&self.inner, &job.control))?;
        Ok((found.counts, to_array(py, &found.hardest)?))
    }

    /// Returns the number of boards at each distance from a solvable board, and one farthest board.
    /// The numbers are in decimal, or `None` if they have over [`MAX_DIGITS`] digits.
    fn distance_distribution<'py>(
        &self,
        py: Python<'py>,
        runner: &Runner,
    ) -> PyResult<(Option<Vec<String>>, ByteArray<'py>)> {
        let found = runner.run(py, |job| study::remoteness(&self.inner, &job.control))?;
        let counts =
            found.counts(MAX_DIGITS).map(|counts| counts.iter().map(ToString::to_string).collect());
        Ok((counts, to_array(py, &found.worst)?))
    }

    /// Fills `out` with random boards whose pars are spread evenly over the inclusive range `par`.
    fn fill_by_par(
        &self,
        py: Python,
        par: (u64, u64),
        seed: u64,
        mut out: PyReadwriteArray1<u8>,
        runner: &Runner,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        runner
            .run(py, |job| study::fill_by_par(&self.inner, par.0..=par.1, seed, out, &job.control))
    }

    fn levels(
        &self,
        py: Python,
        par: (u64, u64),
        count: u64,
        seed: u64,
        pack: (bool, bool, Option<String>),
        runner: &Runner,
    ) -> PyResult<Vec<Entry>> {
        runner.run(py, |job| {
            let (ramp, unique, symmetry) = &pack;
            let symmetry = symmetry.as_deref().map(str::parse::<study::Symmetry>).transpose()?;
            let pack = study::LevelOptions::new().ramp(*ramp).unique(*unique).symmetry(symmetry);
            let levels =
                study::levels_with(&self.inner, par.0..=par.1, count, seed, &pack, &job.control)?;
            levels.take_while(|_| !job.is_cancelled()).map(|level| level.map(Entry)).collect()
        })
    }
}
