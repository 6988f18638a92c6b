//! Writes a board as an integer program, in the CPLEX LP format.
//!
//! An equation mod M becomes a linear one with one more integer variable `k`, as
//! `a·x - M·k = need`.

use std::io::{self, BufWriter, Write};

use super::system::{Equation, LinearSystem};
use crate::{Board, Puzzle, Result, Turns};

/// The terms on one line. Some readers take no more than 255 characters.
const PER_LINE: usize = 8;

/// A coefficient, and a variable as its letter and its number.
type Term = (i64, char, usize);

/// Writes a named linear expression, followed by `end`, such as ` = 1`.
fn write_sum(name: &str, terms: &[Term], end: &str, out: &mut impl Write) -> io::Result<()> {
    write!(out, " {name}:")?;
    for (index, &(times, letter, number)) in terms.iter().enumerate() {
        let gap = if index > 0 && index % PER_LINE == 0 { "\n  " } else { "" };
        write!(
            out,
            "{gap} {} {} {letter}{number}",
            if times < 0 { '-' } else { '+' },
            times.abs()
        )?;
    }
    writeln!(out, "{end}")
}

/// Writes a board as an integer program, in the LP format that HiGHS, CPLEX, Gurobi, SCIP and GLPK share.
///
/// `x1` is how far to turn the first [slot](Puzzle::slots) forward, and so on. With [`Turns::Both`], `b1` is how far to turn
/// it back; with [`Turns::Any`], `u1` is whether it is used. `k1` counts the full turns of the first place, and `t0` is the
/// value of a uniform target.
pub fn write_lp(puzzle: &Puzzle, board: &Board, out: impl Write) -> Result<()> {
    let (system, out) = (LinearSystem::new(puzzle, board)?, &mut BufWriter::new(out));
    let (problem, turns, modulus) = (&system.problem, puzzle.turns(), i64::from(puzzle.modulus()));
    let max_amount = if turns == Turns::Both { modulus / 2 } else { modulus - 1 };
    let (letters, costed_letters): (&[char], &[char]) = match turns {
        Turns::Up => (&['x'], &['x']),
        Turns::Both => (&['x', 'b'], &['x', 'b']),
        Turns::Any => (&['x', 'u'], &['u']),
    };
    let each = |letters: &'static [char]| {
        problem.buttons().flat_map(move |slot| letters.iter().map(move |&letter| (letter, slot)))
    };
    // Each variable with its bounds. `t0` is always there, so that no section is empty.
    let highest_target = if problem.has_choice_of_aims { modulus - 1 } else { 0 };
    let mut variables = vec![('t', 0, [0, highest_target])];
    variables.extend(
        each(letters).map(|(letter, slot)| {
            (letter, slot + 1, [0, if letter == 'u' { 1 } else { max_amount }])
        }),
    );

    writeln!(out, "\\ The least cost that solves a toggle puzzle mod {modulus}, from douse.")?;
    system.write_names("\\ x", out)?;
    writeln!(out, "Minimize")?;
    let costs = each(costed_letters)
        .map(|(letter, slot)| (problem.cost_model.weight(slot) as i64, letter, slot + 1));
    write_sum("cost", &Vec::from_iter(costs.chain([(0, 't', 0)])), "", out)?;

    writeln!(out, "Subject To")?;
    for Equation { place, terms, need } in &system.equations {
        let mut sum =
            Vec::from_iter(terms.iter().map(|&(slot, steps)| (i64::from(steps), 'x', slot + 1)));
        let forward = max_amount * sum.iter().map(|term| term.0).sum::<i64>();
        if turns == Turns::Both {
            sum.extend(terms.iter().map(|&(slot, steps)| (-i64::from(steps), 'b', slot + 1)));
        }
        sum.extend(problem.has_choice_of_aims.then_some((-1, 't', 0)));
        sum.push((-modulus, 'k', place + 1));
        write_sum(&format!("cell{}", place + 1), &sum, &format!(" = {need}"), out)?;
        let back =
            highest_target + i64::from(*need) + if turns == Turns::Both { forward } else { 0 };
        variables.push(('k', place + 1, [-(back / modulus), forward / modulus]));
    }
    for number in problem.buttons().filter(|_| turns == Turns::Any).map(|slot| slot + 1) {
        write_sum(
            &format!("use{number}"),
            &[(1, 'x', number), (-max_amount, 'u', number)],
            " <= 0",
            out,
        )?;
    }
    if system.equations.is_empty() {
        write_sum("none", &[(1, 't', 0)], " >= 0", out)?;
    }

    writeln!(out, "Bounds")?;
    for (letter, number, [low, high]) in &variables {
        writeln!(out, " {low} <= {letter}{number} <= {high}")?;
    }
    writeln!(out, "General")?;
    for (letter, number, _) in &variables {
        writeln!(out, " {letter}{number}")?;
    }
    writeln!(out, "End")?;
    Ok(out.flush()?)
}
