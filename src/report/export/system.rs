//! A board as the linear system `A·x = b (mod M)`, stored by rows, from which both formats are
//! written.

use std::io::{self, Write};

use crate::general::problem::Problem;
use crate::model::fail;
use crate::{Board, Puzzle, Result};

/// The most characters of a name in a comment. Some readers limit a line.
const MAX_NAME: usize = 24;

/// The equation of one cell that counts towards the target.
pub(super) struct Equation {
    pub(super) place: usize,
    /// Each slot that turns it, and by how much.
    pub(super) terms: Vec<(usize, u8)>,
    /// The right-hand side. For a uniform target, the value at which all cells end is added to it.
    pub(super) need: u8,
}

pub(super) struct LinearSystem {
    pub(super) problem: Problem,
    pub(super) equations: Vec<Equation>,
}

impl LinearSystem {
    pub(super) fn new(puzzle: &Puzzle, board: &Board) -> Result<Self> {
        puzzle.refuse_stops("exporting a question")?;
        puzzle.check(board)?;
        let problem = Problem::new(puzzle);
        let Some(matrix) = problem.equations() else {
            fail!(
                TooLarge,
                "a question is written out only if its buttons reach at most 2^22 cells in all"
            );
        };
        let aim = problem.only_aim().unwrap_or_else(|| Board::filled(puzzle.places(), 0));
        let need = problem.need(board, &aim);
        let mut equations = Vec::from_iter(need.iter().enumerate().map(|(place, need)| Equation {
            place,
            terms: Vec::new(),
            need,
        }));
        for slot in problem.buttons() {
            matrix
                .column(slot)
                .iter()
                .for_each(|&(place, steps)| equations[place as usize].terms.push((slot, steps)));
        }
        equations.retain(|equation| problem.counts(equation.place));
        Ok(Self { problem, equations })
    }

    /// Writes a comment for each button: `lead`, its number from 1, and its name in plain ASCII.
    pub(super) fn write_names(&self, lead: &str, out: &mut impl Write) -> io::Result<()> {
        for slot in self.problem.buttons() {
            let plain =
                |c: char| if c.is_ascii_alphanumeric() || "-_.".contains(c) { c } else { '?' };
            let name: String =
                self.problem.puzzle().button_name(slot).chars().take(MAX_NAME).map(plain).collect();
            writeln!(out, "{lead}{} is button {name}", slot + 1)?;
        }
        Ok(())
    }
}
