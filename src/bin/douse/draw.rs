//! Boards on a terminal. Colour only adds to marks that are there without it.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use douse::{Board, Puzzle};

const LIT: Style = AnsiColor::Yellow.on_default().bold();
const DARK: Style = Style::new().dimmed();
pub const PRESS: Style = AnsiColor::Cyan.on_default().bold();
pub const WITNESS: Style = AnsiColor::Red.on_default().bold();

/// Whether a board of this puzzle is small enough to draw as text.
pub fn fits(puzzle: &Puzzle) -> bool {
    let widest = puzzle.rows().take(100).map(|row| row.len()).max().unwrap_or(0);
    puzzle.places() <= 4096 && (puzzle.is_list() || widest <= 64)
}

/// Whether cells are drawn as lights, not as digits or named states.
pub fn has_lights(puzzle: &Puzzle) -> bool {
    puzzle.modulus() == 2 && [puzzle.symbol(0), puzzle.symbol(1)] == ["0", "1"]
}

/// A cell with no mark, and its visible width. The space stands where a mark's bracket would.
fn bare(text: &str, ink: Style) -> (usize, String) {
    (1 + text.chars().count(), format!(" {ink}{text}{ink:#}"))
}

/// Draws a board. A marked cell is in brackets, with its mark if that can be more than 1.
pub fn board(
    out: &mut dyn Write,
    puzzle: &Puzzle,
    board: &Board,
    marks: Option<(&Board, Style)>,
) -> io::Result<()> {
    let cell = |place: usize| {
        let Some(value) = board.get(place).filter(|_| puzzle.has_cell(place)) else {
            return (0, String::new());
        };
        let symbol = if has_lights(puzzle) {
            [".", "O"][usize::from(value)].into()
        } else {
            puzzle.symbol(value)
        };
        let (ink, len) = (if value == 0 { DARK } else { LIT }, symbol.chars().count());
        match marks
            .and_then(|(marks, style)| Some((marks.get(place).filter(|&mark| mark > 0)?, style)))
        {
            None => bare(&symbol, ink),
            Some((mark, style)) => {
                let times = if puzzle.modulus() > 2 { format!("x{mark}") } else { String::new() };
                (
                    len + times.len() + 2,
                    format!("{style}[{style:#}{ink}{symbol}{ink:#}{style}{times}]{style:#}"),
                )
            }
        }
    };
    grid(out, puzzle, &(0..puzzle.places()).map(cell).collect::<Vec<_>>())
}

/// Draws presses by themselves.
pub fn presses(out: &mut dyn Write, puzzle: &Puzzle, presses: &Board) -> io::Result<()> {
    if puzzle.is_wiring() {
        return writeln!(out, "  {}", list(puzzle, presses));
    }
    let cell = |(place, times): (usize, u8)| match times {
        _ if !puzzle.has_cell(place) => (0, String::new()),
        0 => bare(".", DARK),
        _ => bare(&times.to_string(), PRESS),
    };
    grid(out, puzzle, &presses.iter().enumerate().map(cell).collect::<Vec<_>>())
}

/// "C once, D 3 times".
pub fn list(puzzle: &Puzzle, presses: &Board) -> String {
    let item = |(slot, times): (usize, u8)| match times {
        0 => None,
        1 => Some(format!("{} once", puzzle.button_name(slot))),
        _ => Some(format!("{} {times} times", puzzle.button_name(slot))),
    };
    presses.iter().enumerate().filter_map(item).collect::<Vec<_>>().join(", ")
}

/// Lays out cells, each with its visible width, under their column numbers or names.
fn grid(out: &mut dyn Write, puzzle: &Puzzle, cells: &[(usize, String)]) -> io::Result<()> {
    let widest = puzzle.rows().map(|row| row.len()).max().unwrap_or(0);
    let heading = |col: usize| {
        bare(&if puzzle.is_list() { puzzle.cell_name(col) } else { (col + 1).to_string() }, DARK)
    };
    let headings: Vec<_> = (0..widest).map(heading).collect();
    let is_hex = puzzle.rows().any(|row| row.len() < widest);
    // Half a column indents a hexagon.
    let pitch = cells.iter().chain(&headings).map(|cell| cell.0).max().unwrap_or(0).max(3);
    let pitch = if is_hex || pitch > 3 { (pitch + 1).next_multiple_of(2) } else { pitch };
    let mut line = |label: String, indent: usize, cells: &[(usize, String)]| {
        let mut text = format!("{DARK}{label:>3}{DARK:#} {:indent$}", "");
        for (len, cell) in cells {
            text += &format!("{cell}{:pad$}", "", pad = pitch - len);
        }
        writeln!(out, "{}", text.trim_end())
    };
    if puzzle.is_list() {
        let per_line = (76 / pitch).max(1);
        for (names, cells) in headings.chunks(per_line).zip(cells.chunks(per_line)) {
            line(String::new(), 0, names)?;
            line(String::new(), 0, cells)?;
        }
        return Ok(());
    }
    if !is_hex {
        line(String::new(), 0, &headings)?;
    }
    for (number, row) in (1_usize..).zip(puzzle.rows()) {
        line(number.to_string(), (widest - row.len()) * pitch / 2, &cells[row])?;
    }
    Ok(())
}
