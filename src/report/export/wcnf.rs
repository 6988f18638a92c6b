//! Writes a board mod 2 as weighted MaxSAT, in the format that the MaxSAT Evaluation has used since
//! 2022.
//!
//! Each cell is a hard XOR constraint, and each button is a soft clause that prefers not to press
//! it. A long XOR is cut into short ones that are joined by new variables, as in the Tseitin
//! encoding.

use std::io::{self, BufWriter, Write};

use super::system::LinearSystem;
use crate::model::fail;
use crate::{Board, Puzzle, Result};

/// The longest XOR that is encoded directly. One of n variables takes 2^(n - 1) clauses.
const MAX_XOR_LEN: usize = 3;

/// Writes the clauses for `xor(variables) = parity`: one to rule out each assignment of the wrong
/// parity.
fn write_xor(variables: &[usize], parity: u8, out: &mut impl Write) -> io::Result<()> {
    for wrong in
        (0..1_u32 << variables.len()).filter(|way| way.count_ones() % 2 != u32::from(parity))
    {
        write!(out, "h")?;
        for (index, variable) in variables.iter().enumerate() {
            write!(out, " {}{variable}", if wrong >> index & 1 == 1 { "-" } else { "" })?;
        }
        writeln!(out, " 0")?;
    }
    Ok(())
}

/// Writes a board mod 2 as weighted MaxSAT, with `h` before each hard clause.
///
/// Variable 1 is whether to press the first [slot](Puzzle::slots), and so on. The next is the value of a uniform target, and
/// the rest are partial sums.
pub fn write_wcnf(puzzle: &Puzzle, board: &Board, out: impl Write) -> Result<()> {
    puzzle.refuse_stops("exporting a question")?;
    if puzzle.modulus() != 2 {
        fail!(
            Unsupported,
            "wcnf takes only puzzles mod 2, and this is mod {}; lp takes any",
            puzzle.modulus()
        );
    }
    let (system, out) = (LinearSystem::new(puzzle, board)?, &mut BufWriter::new(out));
    let (problem, target) = (&system.problem, puzzle.slots() + 1);
    writeln!(out, "c The least cost that solves a toggle puzzle mod 2, from douse.")?;
    system.write_names("c ", out)?;

    let mut last = target;
    for equation in &system.equations {
        let mut variables = Vec::from_iter(equation.terms.iter().map(|term| term.0 + 1));
        variables.extend(problem.has_choice_of_aims.then_some(target));
        if variables.is_empty() {
            // Some solvers refuse an empty clause, so an empty XOR becomes a new variable that is
            // fixed at 0.
            last += 1;
            write_xor(&[last], 0, out)?;
            variables.push(last);
        }
        variables.reverse();
        while variables.len() > MAX_XOR_LEN {
            let mut part = variables.split_off(variables.len() - (MAX_XOR_LEN - 1));
            last += 1;
            part.push(last);
            write_xor(&part, 0, out)?;
            variables.push(last);
        }
        variables.reverse();
        write_xor(&variables, equation.need, out)?;
    }
    for slot in problem.buttons().filter(|&slot| problem.cost_model.weight(slot) > 0) {
        writeln!(out, "{} -{} 0", problem.cost_model.weight(slot), slot + 1)?;
    }
    Ok(out.flush()?)
}
