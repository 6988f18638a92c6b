//! Pasted text, as boards with the settings of their puzzles.

use douse::text::{Reader, Settings};
use douse::{Entry, Puzzle};
use serde::Serialize;

use crate::errors::{Refusal, Result, as_control, past_limit};
use crate::flags::{Flags, check_limits, json_keys};
use crate::wiring::Wiring;

/// Reading holds up the page, so it is kept short.
const MAX_BYTES: usize = 1 << 20;
const MAX_BOARDS: usize = 1000;

/// The settings that describe a text, and not its puzzle.
const TYPING: [&str; 2] = ["on", "ignore-keys"];
/// The settings that a bare board brings with it.
const OUTLINE: [&str; 2] = ["size", "shape"];

#[derive(Serialize)]
pub struct Pasted {
    settings: Flags,
    board: Vec<u8>,
    columns: Option<usize>,
    name: Option<String>,
    /// Whether it is a JSON object or a Flip ID, which carry their own puzzle.
    record: bool,
}

pub fn read(flags: &Flags, text: &str) -> Result<Vec<Pasted>> {
    if text.len() > MAX_BYTES {
        return Err(past_limit(&format!("up to {} MiB of text", MAX_BYTES >> 20)));
    }
    let mut reader = Reader::new(
        text.trim_start_matches('\u{feff}').as_bytes(),
        &flags.explicit(false).settings()?,
    )?;
    let mut boards = Vec::new();
    while let Some(entry) = reader.next() {
        if boards.len() == MAX_BOARDS {
            return Err(past_limit(&format!("up to {MAX_BOARDS} boards at a time")));
        }
        boards.push(pasted(flags, entry?, reader.record().is_some())?);
    }
    if boards.is_empty() {
        return Err(Refusal("the text holds no board".into()));
    }
    Ok(boards)
}

/// Refuses a new wiring, matrix or graph that has two meanings. Otherwise gives the flags to store, which are
/// the same unless a link would read them in another way.
pub fn adopt(typed: Flags) -> Result<Flags> {
    let spelling = |key: &str, value: Option<&str>| match (key, value) {
        ("size", Some(cells)) => format!("it in a JSON level whose board has {cells} cells"),
        _ => as_control(key, value),
    };
    let puzzle = typed.settings()?.puzzle().map_err(|error| Refusal(error.spelled(spelling)))?;
    check_limits(&puzzle)?;
    match typed.puzzle() {
        Ok(stored) if Wiring::of(&stored)? == Wiring::of(&puzzle)? => Ok(typed),
        _ => flags_of(&puzzle),
    }
}

fn pasted(given: &Flags, entry: Entry, record: bool) -> Result<Pasted> {
    let Entry { puzzle, board, name, columns, .. } = entry;
    check_limits(&puzzle)?;
    let mut settings = flags_of(&puzzle)?;
    // A Flip game is a wiring on a grid.
    let is_flip = settings.0.contains_key("wiring") && !puzzle.is_list();
    if !record {
        settings.0.retain(|key, _| OUTLINE.contains(&key.as_str()));
        settings.0.extend(given.0.clone());
        settings.0.retain(|key, _| !TYPING.contains(&key.as_str()));
    }
    Ok(Pasted {
        settings,
        board: board.to_vec(),
        columns: if is_flip { Some(puzzle.columns()) } else { columns },
        name,
        record,
    })
}

/// Flags that describe a puzzle. Every kind of wiring becomes a `wiring`, which keeps its names.
fn flags_of(puzzle: &Puzzle) -> Result<Flags> {
    let mut flags = Flags::default();
    for (key, value) in json_keys(puzzle)? {
        if !["board", "buttons", "matrix", "equations"].contains(&key.as_str()) {
            let settings = Settings::new().set_json(&key, &value.to_string())?;
            let text = settings.get(&key).unwrap_or_default().to_owned();
            flags.0.insert(key, text);
        }
    }
    if let Some(wiring) = Wiring::of(puzzle)? {
        flags.0.insert("wiring".into(), wiring.text()?);
    }
    Ok(flags)
}
