//! A puzzle's rules, and the operations on its boards that need no solver.

use douse::study;
use numpy::{PyArray1, PyArrayDyn, PyReadwriteArray1, PyUntypedArray};
use pyo3::prelude::*;

use crate::array_view::{ArrayView, int64_array};
use crate::batch::for_each_chunk;
use crate::boards::{self, ByteArrayRef, MAX_ENTRIES, check_array_size, to_board};
use crate::errors::exception;
use crate::runner::Runner;

/// A count is passed to Python only up to this many digits, since `int()` refuses over 4,300.
pub const MAX_DIGITS: usize = 4000;

/// What `analyze` finds: the rank, the nullity, the size of a basis, and three counts in decimal.
type Analysis = (Option<u64>, Option<u64>, u64, [Option<String>; 3]);

#[pyclass(frozen, eq, module = "_douse.native")]
#[derive(PartialEq)]
pub struct Puzzle(pub douse::Puzzle);

#[pymethods]
impl Puzzle {
    fn modulus(&self) -> u8 {
        self.0.modulus()
    }

    fn turns(&self) -> String {
        self.0.turns().to_string()
    }

    fn cells(&self) -> usize {
        self.0.cells()
    }

    fn buttons(&self) -> usize {
        self.0.buttons()
    }

    fn places(&self) -> usize {
        self.0.places()
    }

    fn slots(&self) -> usize {
        self.0.slots()
    }

    fn has_costs(&self) -> bool {
        self.0.costs().is_some()
    }

    fn has_stops(&self) -> bool {
        self.0.has_stops()
    }

    fn refuse_stops(&self, work: &str) -> PyResult<()> {
        self.0.refuse_stops(work).map_err(exception)
    }

    fn check_cell_order(&self, cells: Option<ByteArrayRef>) -> PyResult<()> {
        self.0
            .check_cell_order(cells.as_ref().map(to_board).transpose()?.as_ref())
            .map_err(exception)
    }

    fn is_wiring(&self) -> bool {
        self.0.is_wiring()
    }

    /// The NumPy shape of a board: rows and columns for a rectangle, and otherwise flat.
    fn shape(&self) -> Vec<usize> {
        boards::rectangle(&self.0).map_or_else(|| vec![self.0.places()], Vec::from)
    }

    fn symbols(&self) -> Vec<String> {
        (0..self.0.modulus()).map(|value| self.0.symbol(value)).collect()
    }

    /// A table from a forward amount to its signed form. It covers every byte, since a level may
    /// claim more presses of a button than there are states.
    fn signed_amounts(&self) -> Vec<i16> {
        (0..=u8::MAX).map(|amount| self.0.signed(amount)).collect()
    }

    fn cell_name(&self, place: usize) -> String {
        self.0.cell_name(place)
    }

    fn button_name(&self, slot: usize) -> String {
        self.0.button_name(slot)
    }

    /// The fast path of `Puzzle.press`. Returns `None` unless the board is a valid NumPy array, and
    /// `button` and `times` are integers in range, and no stop is hit.
    fn press<'py>(
        &self,
        board: &Bound<'py, PyAny>,
        button: &Bound<PyAny>,
        times: &Bound<PyAny>,
    ) -> Option<Bound<'py, PyArrayDyn<i64>>> {
        let (mut cells, shape) = boards::read_array(&self.0, board)?;
        let slot = boards::slot(&self.0, button).filter(|&slot| self.0.has_button(slot))?;
        let times = boards::index(times).filter(|&times| times < self.0.modulus().into())?;
        self.0.press_by(&mut cells, slot, times.try_into().ok()?).ok()?;
        (cells.len() <= MAX_ENTRIES)
            .then(|| int64_array(board.py(), shape, &cells.to_vec(), i64::from))
    }

    /// Fills `out` with each board after its presses.
    fn apply_each(
        &self,
        boards: &Bound<PyUntypedArray>,
        presses: &Bound<PyUntypedArray>,
        mut out: PyReadwriteArray1<u8>,
        runner: &Runner,
    ) -> PyResult<()> {
        let (puzzle, out) = (&self.0, out.as_slice_mut()?);
        let count = out.len() / puzzle.places();
        let cells = ArrayView::many(boards, count, puzzle.places())?;
        let amounts = ArrayView::many(presses, count, puzzle.slots())?;
        runner.run(boards.py(), |job| {
            for_each_chunk(puzzle, out, puzzle.places(), job, |range, out, scratch| {
                cells.write(range.clone(), out);
                puzzle.apply_each(out, amounts.by_records(range, scratch))
            })
        })
    }

    /// Fills `out` with whether each board is solved.
    fn is_solved_each(
        &self,
        boards: &Bound<PyUntypedArray>,
        mut out: PyReadwriteArray1<bool>,
        runner: &Runner,
    ) -> PyResult<()> {
        let (puzzle, out) = (&self.0, out.as_slice_mut()?);
        let cells = ArrayView::many(boards, out.len(), puzzle.places())?;
        runner.run(boards.py(), |job| {
            for_each_chunk(puzzle, out, 1, job, |range, out, scratch| {
                puzzle.judge_each(cells.by_records(range, scratch), out)
            })
        })
    }

    /// The press matrix in row-major order, with a row for each slot and a column for each place.
    /// Its steps are residues, unless the puzzle has stops.
    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let places = self.0.places();
        check_array_size(self.0.slots(), places)?;
        let mut matrix = vec![0; self.0.slots() * places];
        for (slot, row) in matrix.chunks_mut(places).enumerate() {
            if self.0.has_stops() {
                self.0.steps(slot).into_iter().for_each(|(at, steps)| row[at] = steps);
            } else {
                self.0.reached(slot).into_iter().for_each(|(at, steps)| row[at] = steps.into());
            }
        }
        Ok(PyArray1::from_vec(py, matrix))
    }

    fn analyze(&self, py: Python, runner: &Runner) -> PyResult<Analysis> {
        let found = runner.run(py, |_| study::analyze(&self.0))?;
        let counts = [found.solutions_per_board, found.solvable_boards, found.solvable_one_in];
        let counts = counts.map(|count| count.decimal(MAX_DIGITS));
        Ok((found.rank, found.nullity, found.basis_size, counts))
    }

    /// Fills `out` with boards, one after another.
    fn random_boards(
        &self,
        py: Python,
        seed: u64,
        solvable: bool,
        mut out: PyReadwriteArray1<u8>,
        runner: &Runner,
    ) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        runner.run(py, |job| {
            if solvable {
                return study::fill_solvable(&self.0, seed, out, &job.control);
            }
            let rows = out.chunks_mut(self.0.places()).take_while(|_| !job.is_cancelled());
            for (row, board) in rows.zip(study::random_boards(&self.0, seed)) {
                row.copy_from_slice(&board.to_vec());
            }
            Ok(())
        })
    }
}
