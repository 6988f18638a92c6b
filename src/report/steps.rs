//! Explains the answer of a puzzle with end stops in words: its runs as numbered steps, or why it has none.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::explain::counted;
use crate::model::{Obstacle, printable};
use crate::{Board, Puzzle, Solution, Turns};

pub(super) fn describe_obstacle(puzzle: &Puzzle, obstacle: Obstacle) -> &'static str {
    match (obstacle, puzzle.turns()) {
        (Obstacle::NoWholeTurns, Turns::Up) => {
            "No whole numbers of forward turns fit, in any order."
        }
        (Obstacle::NoWholeTurns, _) => "No whole numbers of turns fit, in any order.",
        (Obstacle::HitsAStop, _) => {
            "Every order of moves hits a stop before it reaches the target."
        }
    }
}

/// Writes a line for the start and for each run, with the dials after it.
pub(super) fn tell_steps(
    text: &mut Vec<u8>,
    puzzle: &Puzzle,
    board: &Board,
    solution: &Solution,
) -> io::Result<()> {
    let runs = solution.moves().unwrap_or_default();
    if runs.is_empty() {
        return Ok(());
    }
    let fewest = if solution.has_fewest_runs() { "" } else { ", which may not be the fewest" };
    writeln!(text, "In this order, in {}{fewest}:", counted(runs.len() as u64, "step", "steps"))?;
    let dials = |board: &Board| {
        let symbol = |place| {
            if puzzle.has_cell(place) {
                printable(&puzzle.symbol(board.at(place)))
            } else {
                "_".into()
            }
        };
        Vec::from_iter(puzzle.rows().map(|row| Vec::from_iter(row.map(symbol)).join(" ")))
            .join(" / ")
    };
    let number_width = runs.len().to_string().len();
    let mut lines = vec![(format!("{:number_width$}  start", ""), dials(board))];
    let mut board = board.clone();
    for (number, &(slot, amount)) in (1..).zip(runs) {
        puzzle.press_by(&mut board, slot, amount).map_err(io::Error::other)?;
        let (button, way) =
            (printable(&puzzle.button_name(slot)), if amount > 0 { "forward" } else { "back" });
        let kind = if button.bytes().all(|byte| byte.is_ascii_digit()) { "button " } else { "" };
        lines.push((
            format!("{number:number_width$}. {kind}{button}: {way} {}", amount.unsigned_abs()),
            dials(&board),
        ));
    }
    let width = lines.iter().map(|(step, _)| step.width()).max().unwrap_or(0);
    lines.iter().try_for_each(|(step, dials)| {
        writeln!(text, "  {step}{:1$}   {dials}", "", width - step.width())
    })
}
