//! Describes a puzzle for the page to draw, and plays moves on its boards. The TypeScript side has no
//! rules of its own.

use douse::{Board, Puzzle, Rule, Run, Target};
use serde::Serialize;

use crate::errors::{PageError, Result};
use crate::flags::Flags;
use crate::wiring::Wiring;

#[derive(Serialize)]
pub struct Rules {
    /// `grid`, `hex`, `ring` or `wiring`.
    form: &'static str,
    /// The value of the setting `size`.
    size: String,
    /// The number of places in each row.
    rows: Vec<usize>,
    symbols: Vec<String>,
    turns: String,
    stops: bool,
    target: &'static str,
    cells: Vec<Cell>,
    buttons: Vec<Button>,
    wiring: Option<Wiring>,
    /// The settings in an unambiguous form, for “Copy command”.
    flags: Flags,
    /// The same for any two spellings of one puzzle.
    canonical: String,
}

#[derive(Serialize)]
struct Cell {
    name: String,
    exists: bool,
    /// The value to reach, unless any will do.
    aim: Option<u8>,
}

#[derive(Serialize)]
struct Button {
    name: String,
    exists: bool,
    /// Whether the button would exist without the setting `pressable`.
    fits: bool,
    cost: Option<u32>,
}

/// The value that a cell must reach, unless any will do or the target is uniform.
fn aim(puzzle: &Puzzle, place: usize) -> Option<u8> {
    match puzzle.target() {
        _ if !puzzle.counts(place) => None,
        Target::Value(value) => Some(*value),
        Target::Board(values) | Target::Partial { values, .. } => values.get(place),
        _ => None,
    }
}

fn size_of(puzzle: &Puzzle) -> String {
    let width = puzzle.rows().next().map_or(0, |row| row.len());
    match puzzle.rule() {
        Some(Rule::Hex | Rule::Ring) => width.to_string(),
        _ => format!("{}x{width}", puzzle.rows().len()),
    }
}

pub fn describe(flags: &Flags) -> Result<Rules> {
    let puzzle = flags.puzzle()?;
    let mut unmasked = flags.clone();
    let whole = match unmasked.0.remove("pressable") {
        Some(_) => {
            unmasked.0.insert("size".into(), size_of(&puzzle));
            unmasked.puzzle()?
        }
        None => puzzle.clone(),
    };
    let cell = |place: usize| Cell {
        name: puzzle.cell_name(place),
        exists: puzzle.has_cell(place),
        aim: aim(&puzzle, place),
    };
    let button = |slot: usize| Button {
        name: puzzle.button_name(slot),
        exists: puzzle.has_button(slot),
        fits: whole.has_button(slot),
        cost: puzzle.costs().map(|costs| costs[slot]),
    };
    Ok(Rules {
        form: match puzzle.rule() {
            Some(Rule::Hex) => "hex",
            Some(Rule::Ring) => "ring",
            _ if puzzle.is_wiring() => "wiring",
            _ => "grid",
        },
        size: size_of(&puzzle),
        rows: puzzle.rows().map(|row| row.len()).collect(),
        symbols: (0..puzzle.modulus()).map(|value| puzzle.symbol(value)).collect(),
        turns: puzzle.turns().to_string(),
        stops: puzzle.has_stops(),
        target: match puzzle.target() {
            Target::Value(_) => "value",
            Target::Uniform => "uniform",
            _ => "board",
        },
        cells: (0..puzzle.places()).map(cell).collect(),
        buttons: (0..puzzle.slots()).map(button).collect(),
        wiring: if puzzle.is_wiring() { Wiring::of(&puzzle)? } else { None },
        flags: flags.unambiguous(true),
        canonical: puzzle.to_json(),
    })
}

#[derive(Serialize)]
pub struct Position {
    board: Vec<u8>,
    solved: bool,
    /// The board as the command reads it.
    text: String,
}

/// The places that a button turns.
pub fn reach(puzzle: &Puzzle, slot: usize) -> Vec<usize> {
    match puzzle.has_stops() {
        true => puzzle.steps(slot).into_iter().map(|(place, _)| place).collect(),
        false => puzzle.reached(slot).into_iter().map(|(place, _)| place).collect(),
    }
}

/// The position after some moves, each a slot and a signed amount.
pub fn play(puzzle: &Puzzle, start: Board, moves: &[Run]) -> Result<Position> {
    if let Some((slot, _)) = moves.iter().find(|&&(slot, _)| slot >= puzzle.slots()) {
        return Err(PageError(format!("there is no button {slot}")));
    }
    let board = if puzzle.has_stops() {
        puzzle.check(&start)?;
        puzzle.replay(&start, moves)?
    } else {
        // A long game is replayed at every click, so each button is pressed once, by its total.
        let mut presses = vec![0; puzzle.slots()];
        for &(slot, amount) in moves {
            presses[slot] = (i64::from(presses[slot]) + i64::from(amount))
                .rem_euclid(puzzle.modulus().into()) as u8;
        }
        puzzle.apply(&start, &presses.into())?
    };
    let text = puzzle.display(&board).to_string().replace('\n', "/");
    Ok(Position { solved: puzzle.is_solved(&board), board: board.to_vec(), text })
}

/// The board after each move.
pub fn trail(puzzle: &Puzzle, mut board: Board, moves: &[Run]) -> Result<Vec<Vec<u8>>> {
    let after = |&(slot, amount): &Run| {
        Ok(puzzle.press_by(&mut board, slot, amount).map(|()| board.to_vec())?)
    };
    moves.iter().map(after).collect()
}
