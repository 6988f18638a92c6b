//! A puzzle from the page's settings, and what the page needs to draw and play it.

use std::collections::BTreeMap;

use douse::text::Settings;
use douse::{Board, Entry, ErrorKind, Puzzle, Rule, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::errors::{Refusal, Result, past_limit};
use crate::stored;
use crate::wiring::Wiring;

/// The most places of a board. Each is an element of the page.
const MAX_PLACES: usize = 64 * 64;
/// The most cells, and buttons, of a wiring. A dense one must still fit in a link.
const MAX_WIRED: usize = 400;

/// The command's puzzle flags, each with its value. Links hold them, so a text keeps the meaning that it had in the
/// first release. [`crate::paste::adopt`] checks new text.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Flags(pub BTreeMap<String, String>);

impl Flags {
    pub fn settings(&self) -> douse::Result<Settings> {
        self.0.iter().try_fold(Settings::new(), |settings, (key, value)| settings.set(key, value))
    }

    /// The same, with only one meaning. Unless `lists_cells`, a typed board may still be in either of two orders.
    pub fn explicit(&self, lists_cells: bool) -> Self {
        let mut texts = self.0.clone();
        stored::upgrade(&mut texts);
        if lists_cells {
            stored::list_cells(&mut texts);
        }
        Self(texts)
    }

    pub fn puzzle(&self) -> Result<Puzzle> {
        let puzzle = match self.explicit(true).settings()?.puzzle() {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Err(too_many_cells()),
            puzzle => puzzle?,
        };
        check_limits(&puzzle)?;
        Ok(puzzle)
    }
}

fn too_many_cells() -> Refusal {
    past_limit(&format!("boards of up to {MAX_PLACES} cells"))
}

pub fn check_limits(puzzle: &Puzzle) -> Result<()> {
    if puzzle.is_wiring() && puzzle.places().max(puzzle.slots()) > MAX_WIRED {
        return Err(past_limit(&format!("wirings of up to {MAX_WIRED} cells and buttons")));
    }
    if puzzle.places() > MAX_PLACES {
        return Err(too_many_cells());
    }
    Ok(())
}

/// The keys that the library writes for a puzzle, with their values.
pub fn json_keys(puzzle: &Puzzle) -> Result<Map<String, Value>> {
    let mut json = Vec::new();
    Entry::new(puzzle.clone(), puzzle.all_on()).write_json(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

#[derive(Serialize)]
pub struct Rules {
    form: &'static str,
    /// As the setting `size` has it.
    size: String,
    /// The places of each row.
    rows: Vec<usize>,
    symbols: Vec<String>,
    turns: String,
    target: &'static str,
    cells: Vec<Cell>,
    buttons: Vec<Button>,
    wiring: Option<Wiring>,
    /// The settings, as the command must be given them.
    flags: Flags,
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
    /// Whether it would exist if no button had been taken away.
    fits: bool,
    cost: Option<u32>,
}

/// The value that a cell must reach, unless any will do or the target is uniform.
pub fn aim(puzzle: &Puzzle, place: usize) -> Option<u8> {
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
        target: match puzzle.target() {
            Target::Value(_) => "value",
            Target::Uniform => "uniform",
            _ => "board",
        },
        cells: (0..puzzle.places()).map(cell).collect(),
        buttons: (0..puzzle.slots()).map(button).collect(),
        wiring: if puzzle.is_wiring() { Wiring::of(&puzzle)? } else { None },
        flags: flags.explicit(true),
    })
}

#[derive(Serialize)]
pub struct Position {
    board: Vec<u8>,
    solved: bool,
    /// The board as the command reads it.
    text: String,
}

/// The position after some moves, each a slot and a signed amount.
pub fn play(puzzle: &Puzzle, start: Board, moves: &[(usize, i16)]) -> Result<Position> {
    let mut presses = vec![0_u8; puzzle.slots()];
    for &(slot, amount) in moves {
        let Some(total) = presses.get_mut(slot) else {
            return Err(Refusal(format!("there is no button {slot}")));
        };
        *total = (i32::from(*total) + i32::from(amount)).rem_euclid(puzzle.modulus().into()) as u8;
    }
    let board = puzzle.apply(&start, &presses.into())?;
    let text = puzzle.display(&board).to_string().replace('\n', "/");
    Ok(Position { solved: puzzle.is_solved(&board), board: board.to_vec(), text })
}
