//! A prepared puzzle, and everything that needs one.

use std::time::Instant;

use douse::{Board, Options, study};
use numpy::{PyArray1, PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::array_view::Numbers;
use crate::batch::{self, Work};
use crate::boards::{Flat, check_room, flat};
use crate::entry::Entry;
use crate::puzzle::{MAX_DIGITS, Puzzle};
use crate::runner::Running;

/// Whether any board takes so little time that it is not worth another thread, nor watching for Ctrl-C.
fn is_quick(solver: &douse::Solver) -> bool {
    /// The power of two of the solutions of a board times the buttons.
    const MAX_WORK_LOG2: f64 = 20.0;
    let puzzle = solver.puzzle();
    let most = if puzzle.is_wiring() { 512 } else { 4096 };
    puzzle.places().max(puzzle.slots()) <= most
        && douse::internals::solutions_log2(solver) + (puzzle.slots() as f64).log2()
            <= MAX_WORK_LOG2
}

/// Boards, one after another.
fn stacked<'py>(py: Python<'py>, boards: &[Board]) -> Flat<'py> {
    PyArray1::from_vec(py, boards.iter().flat_map(Board::iter).collect())
}

#[pyclass(frozen, module = "_douse.native")]
pub struct Solver(
    pub douse::Solver,
    /// Whether it is [quick](is_quick).
    bool,
);

#[pymethods]
impl Solver {
    #[new]
    fn new(
        py: Python,
        puzzle: &Puzzle,
        engine: &str,
        simd: &str,
        any: bool,
        running: &Running,
    ) -> PyResult<Self> {
        running.run(py, |job| {
            let start = Instant::now();
            let mut options = Options::new().any(any);
            options = options.engine(engine.parse()?);
            if simd != "auto" {
                options = options.backend(simd.parse()?);
            }
            let solver = douse::Solver::prepare(&puzzle.0, &options, &job.control)?;
            let is_quick = matches!(engine, "auto" | "direct") && is_quick(&solver);
            running.used.lock().iter_mut().for_each(|used| **used = start.elapsed());
            Ok(Self(solver, is_quick))
        })
    }

    fn is_quick(&self) -> bool {
        self.1
    }

    fn solve(
        &self,
        py: Python,
        entry: &Entry,
        closest: bool,
        running: &Running,
    ) -> PyResult<Answer> {
        let solve = if closest { douse::Solver::closest } else { douse::Solver::solve_with };
        let is_quick = self.1 && !closest;
        let answer =
            running.run_unless(is_quick, py, |control| solve(&self.0, &entry.0.board, control))?;
        Ok(Answer { entry: entry.0.clone(), answer, is_quick })
    }

    /// Fills the arrays that it is given. `presses` is empty if none are wanted, and `left` unless the closest
    /// boards are.
    fn solve_batch(
        &self,
        py: Python,
        boards: &Bound<PyUntypedArray>,
        numbers: (PyReadwriteArray1<i64>, PyReadwriteArray1<i64>),
        mut proved: PyReadwriteArray1<bool>,
        mut presses: PyReadwriteArray1<u8>,
        running: &Running,
    ) -> PyResult<()> {
        let (mut left, mut counts) = numbers;
        let counts = counts.as_slice_mut()?;
        let work = Work {
            boards: Numbers::many(boards, counts.len(), self.0.puzzle().places())?,
            first: 0,
            left: left.as_slice_mut()?,
            counts,
            proved: proved.as_slice_mut()?,
            presses: presses.as_slice_mut()?,
        };
        running.run(py, |job| batch::solve(&self.0, work, job))
    }

    /// The answer, the solutions, and whether those are all.
    fn all_solutions<'py>(
        &self,
        py: Python<'py>,
        entry: &Entry,
        only_least: bool,
        limit: usize,
        running: &Running,
    ) -> PyResult<(Answer, Flat<'py>, bool)> {
        let list =
            if only_least { douse::Solver::all_solutions } else { douse::Solver::every_solution };
        let all = running.run(py, |job| list(&self.0, &entry.0.board, limit, &job.control))?;
        let answer = Answer { entry: entry.0.clone(), answer: all.answer, is_quick: false };
        Ok((answer, stacked(py, &all.presses), all.complete))
    }

    /// The verdict, the status and the count.
    fn check(
        &self,
        py: Python,
        entry: &Entry,
        running: &Running,
    ) -> PyResult<(&'static str, &'static str, Option<u64>)> {
        let (verdict, count) =
            running.run(py, |job| study::check(&self.0, &entry.0, &job.control))?;
        Ok((verdict.name(), count.status(), count.presses()))
    }

    fn quiet_patterns<'py>(
        &self,
        py: Python<'py>,
        most: usize,
        running: &Running,
    ) -> PyResult<Flat<'py>> {
        check_room(most, self.0.puzzle().slots())?;
        Ok(stacked(py, &running.run(py, |_| Ok(study::quiet_patterns(&self.0, most)))?))
    }

    /// The boards of each par, and a hardest one.
    fn distribution<'py>(
        &self,
        py: Python<'py>,
        running: &Running,
    ) -> PyResult<(Vec<u64>, Flat<'py>)> {
        let found = running.run(py, |job| study::distribution_with(&self.0, &job.control))?;
        Ok((found.counts, flat(py, &found.hardest)?))
    }

    /// In decimal, the boards that leave each number of cells wrong, unless they are too many; and a worst one.
    fn remoteness<'py>(
        &self,
        py: Python<'py>,
        running: &Running,
    ) -> PyResult<(Option<Vec<String>>, Flat<'py>)> {
        let found = running.run(py, |job| study::remoteness(&self.0, &job.control))?;
        let counts =
            found.counts(MAX_DIGITS).map(|counts| counts.iter().map(ToString::to_string).collect());
        Ok((counts, flat(py, &found.worst)?))
    }

    /// Fills `out` with boards, one after another.
    fn fill_by_par(
        &self,
        py: Python,
        par: (u64, u64),
        seed: u64,
        mut out: PyReadwriteArray1<u8>,
        running: &Running,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        running.run(py, |job| study::fill_by_par(&self.0, par.0..=par.1, seed, out, &job.control))
    }

    fn levels(
        &self,
        py: Python,
        par: (u64, u64),
        count: u64,
        seed: u64,
        pack: (bool, bool, Option<String>),
        running: &Running,
    ) -> PyResult<Vec<Entry>> {
        running.run(py, |job| {
            let (ramp, unique, symmetry) = &pack;
            let symmetry = symmetry.as_deref().map(str::parse::<study::Symmetry>).transpose()?;
            let pack = study::LevelOptions::new().ramp(*ramp).unique(*unique).symmetry(symmetry);
            let levels =
                study::levels_with(&self.0, par.0..=par.1, count, seed, &pack, &job.control)?;
            levels.take_while(|_| !job.is_cancelled()).map(|level| level.map(Entry)).collect()
        })
    }
}
