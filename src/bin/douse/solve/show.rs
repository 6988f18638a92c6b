//! Answers for people.

use std::io::{self, Write};

use douse::text::Entry;
use douse::{Answer, Board, Puzzle, Solution, Solutions, Target};

use crate::draw;
use crate::output::{counted, printable};

const TOO_LARGE: &str = "The board is too large to draw here; use --picture FILE.png or --json.";

/// States the aim, draws the presses over the board, and lists them.
pub fn answer(
    out: &mut dyn Write,
    entry: &Entry,
    answer: &Answer,
    after_another: bool,
) -> io::Result<()> {
    let (puzzle, board) = (&entry.puzzle, &entry.board);
    if after_another {
        writeln!(out)?;
    }
    if let Some(name) = &entry.name {
        writeln!(out, "{}", printable(name))?;
    }
    aim(out, puzzle, answer.solution().and_then(Solution::target))?;
    let Some(solution) = answer.solution() else { return unsolvable(out, entry, answer) };

    let count = counted(solution.count(), "press", "presses");
    match answer {
        _ if solution.count() == 0 => return writeln!(out, "Already solved: 0 presses."),
        Answer::Minimum(_) => writeln!(out, "Minimum: {count}.")?,
        _ => writeln!(
            out,
            "Found: {count}, not proved least; at least {} are needed.",
            solution.lower_bound()
        )?,
    }
    if !draw::fits(puzzle) {
        return writeln!(out, "{TOO_LARGE}");
    }
    let presses = solution.presses();
    draw::board(out, puzzle, board, (!puzzle.is_wiring()).then_some((&presses, draw::PRESS)))?;
    if !puzzle.is_wiring() {
        let key = if puzzle.modulus() > 2 {
            "[1x2] marks a cell at 1 to press twice"
        } else {
            "[ ] marks a press"
        };
        writeln!(out, "{key}{}.", if puzzle.is_list() { "" } else { "; r2c3 is row 2, column 3" })?;
    }
    writeln!(out, "Press, in any order: {}.", draw::list(puzzle, &presses))
}

fn aim(out: &mut dyn Write, puzzle: &Puzzle, chosen: Option<u8>) -> io::Result<()> {
    let state = |value: u8| match draw::has_lights(puzzle) {
        true => format!("every light {}", ["off", "on"][usize::from(value)]),
        false => format!("every cell to {}", puzzle.symbol(value)),
    };
    match (puzzle.target(), chosen) {
        (Target::Value(value), _) => writeln!(out, "Aim: turn {}.", state(*value)),
        (Target::Board(target), _) if draw::fits(puzzle) => {
            writeln!(out, "Aim: reach this board.")?;
            draw::board(out, puzzle, target, None)
        }
        (Target::Uniform, Some(value)) => {
            writeln!(out, "Aim: make all cells alike; the best way turns {}.", state(value))
        }
        (Target::Uniform, None) => writeln!(out, "Aim: make all cells alike."),
        _ => writeln!(out, "Aim: reach the target board."),
    }
}

/// Explains the witness in a sentence, with its cells marked.
fn unsolvable(out: &mut dyn Write, entry: &Entry, answer: &Answer) -> io::Result<()> {
    let (puzzle, modulus) = (&entry.puzzle, u64::from(entry.puzzle.modulus()));
    writeln!(out, "No solution (-1).")?;
    let (Answer::Unsolvable(witness), true) = (answer, draw::fits(puzzle)) else {
        return writeln!(out, "{TOO_LARGE}");
    };
    let Some(weights) = witness.weights() else {
        draw::board(out, puzzle, &entry.board, None)?;
        return writeln!(out, "No value can be reached; give one as --target to see why.");
    };
    draw::board(out, puzzle, &entry.board, Some((&weights, draw::WITNESS)))?;
    let sum = |board: &Board| {
        board.iter().zip(weights.iter()).map(|(a, b)| u64::from(a) * u64::from(b)).sum::<u64>()
    };
    let (here, wanted) = (sum(&entry.board), sum(&douse::internals::aim(puzzle)));
    if modulus == 2 {
        let (parity, on) = (
            ["even", "odd"][here as usize % 2],
            if draw::has_lights(puzzle) {
                "lit".into()
            } else {
                format!("at {}", puzzle.symbol(1))
            },
        );
        writeln!(
            out,
            "Every press flips an even number of the [marked] cells, so the number of them that are \
             {on} stays {parity}: it is {here} now, but {wanted} in the target."
        )
    } else {
        let (here, wanted) = (here % modulus, wanted % modulus);
        writeln!(
            out,
            "Add up the [marked] cells' states, counted from 0, each times its weight: no press \
             changes that sum mod {modulus}, and it is {here} now, but {wanted} in the target."
        )
    }
}

/// Lists the least solutions: drawn, or as rows of numbers.
pub fn all_solutions(
    out: &mut dyn Write,
    puzzle: &Puzzle,
    all: &Solutions,
    drawn: bool,
) -> anyhow::Result<()> {
    for presses in &all.presses {
        writeln!(out)?;
        if drawn && draw::fits(puzzle) {
            draw::presses(out, puzzle, presses)?;
            continue;
        }
        let rows: Vec<_> = if puzzle.is_wiring() {
            std::iter::once(0..presses.len()).collect()
        } else {
            puzzle.rows().collect()
        };
        for row in rows {
            let numbers: Vec<_> =
                row.filter_map(|slot| Some(presses.get(slot)?.to_string())).collect();
            writeln!(out, "{}", numbers.join(" "))?;
        }
    }
    let count = counted(all.presses.len() as u64, "least solution", "least solutions");
    let verdict = if all.complete {
        "the list is complete"
    } else {
        "the list is incomplete; raise --limit or --time-limit"
    };
    Ok(writeln!(out, "\n{count}: {verdict}.")?)
}
