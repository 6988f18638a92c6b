//! An entry: one board with its puzzle, and with the name, par and solution that a level claims.

use douse::Run;
use douse::text::Lines;
use pyo3::prelude::*;

use crate::boards::{self, ByteArray, ByteArrayRef, to_array, to_board};
use crate::errors::exception;
use crate::puzzle::Puzzle;

/// Collects the output of one of the library's writers, without its final newline.
pub fn write_to_string(
    write: impl FnOnce(&mut Vec<u8>) -> douse::Result<()>,
) -> douse::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8_lossy(bytes.trim_ascii_end()).into_owned())
}

#[pyclass(frozen, module = "_douse.native")]
pub struct Entry(pub douse::Entry);

#[pymethods]
impl Entry {
    #[new]
    fn new(puzzle: &Puzzle, cells: ByteArrayRef, columns: Option<usize>) -> PyResult<Self> {
        let mut entry = douse::Entry::new(puzzle.0.clone(), to_board(&cells)?);
        entry.columns = columns;
        Ok(Self(entry))
    }

    /// Reads a board straight from a NumPy array. Returns `None` for any other value and for an
    /// invalid board, which the Python side then converts or reports.
    #[staticmethod]
    fn from_array(puzzle: &Puzzle, value: &Bound<PyAny>) -> Option<Self> {
        let (board, shape) = boards::read_array(&puzzle.0, value)?;
        let mut entry = douse::Entry::new(puzzle.0.clone(), board);
        entry.columns = shape.get(1).copied().filter(|_| puzzle.0.is_wiring());
        Some(Self(entry))
    }

    #[staticmethod]
    fn parse(puzzle: &Puzzle, text: &[u8]) -> PyResult<Self> {
        let board = Lines::new(text).into_text().and_then(|text| puzzle.0.parse(&text));
        Ok(Self(douse::Entry::new(puzzle.0.clone(), board.map_err(exception)?)))
    }

    #[staticmethod]
    fn all_on(puzzle: &Puzzle) -> Self {
        Self(douse::Entry::new(puzzle.0.clone(), puzzle.0.all_on()))
    }

    /// The board on which only the named cells are lit.
    #[staticmethod]
    fn lit(puzzle: &Puzzle, names: &str) -> PyResult<Self> {
        Ok(Self(douse::Entry::new(puzzle.0.clone(), puzzle.0.lit(names).map_err(exception)?)))
    }

    fn with_claims(
        &self,
        name: Option<String>,
        par: Option<u64>,
        presses: Option<ByteArrayRef>,
    ) -> PyResult<Self> {
        let mut entry = self.0.clone();
        entry.name = name;
        entry.par = par;
        entry.presses = presses.as_ref().map(to_board).transpose()?;
        Ok(Self(entry))
    }

    /// Adds the solution that a level with stops claims.
    fn with_moves(&self, moves: Vec<Run>, net_presses: Option<Vec<i64>>) -> Self {
        let mut entry = self.0.clone();
        entry.moves = Some(moves);
        entry.net_presses = net_presses;
        Self(entry)
    }

    fn puzzle(&self) -> Puzzle {
        Puzzle(self.0.puzzle.clone())
    }

    fn board<'py>(&self, py: Python<'py>) -> PyResult<ByteArray<'py>> {
        to_array(py, &self.0.board)
    }

    fn presses<'py>(&self, py: Python<'py>) -> PyResult<Option<ByteArray<'py>>> {
        self.0.presses.as_ref().map(|presses| to_array(py, presses)).transpose()
    }

    fn moves(&self) -> Option<Vec<Run>> {
        self.0.moves.clone()
    }

    fn net_presses(&self) -> Option<Vec<i64>> {
        self.0.net_presses.clone()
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

    fn apply<'py>(&self, py: Python<'py>, presses: ByteArrayRef) -> PyResult<ByteArray<'py>> {
        to_array(py, &self.0.puzzle.apply(&self.0.board, &to_board(&presses)?).map_err(exception)?)
    }

    fn press_by<'py>(&self, py: Python<'py>, slot: usize, amount: i32) -> PyResult<ByteArray<'py>> {
        to_array(py, &self.0.puzzle.replay(&self.0.board, &[(slot, amount)]).map_err(exception)?)
    }

    fn is_solved(&self) -> bool {
        self.0.puzzle.is_solved(&self.0.board)
    }

    fn json(&self) -> PyResult<String> {
        write_to_string(|out| self.0.write_json(out)).map_err(exception)
    }
}
