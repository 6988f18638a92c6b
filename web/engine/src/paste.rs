//! Reads pasted text: either boards, each with the settings of its puzzle, or a new wiring.

use douse::text::{Reader, Settings};
use douse::{Entry, Puzzle};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::errors::{PageError, Result, as_control, past_limit};
use crate::flags::{Flags, check_limits, json_keys};
use crate::wiring::Wiring;

/// Reading blocks the page's main thread, so the size of a paste is limited.
const MAX_BYTES: usize = 1 << 20;
const MAX_BOARDS: usize = 1000;

/// The settings that describe a text, and not its puzzle.
const TEXT_KEYS: [&str; 2] = ["on", "ignore-keys"];
/// The settings that can be seen from a board alone.
const OUTLINE_KEYS: [&str; 2] = ["size", "shape"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pasted {
    settings: Flags,
    board: Vec<u8>,
    columns: Option<usize>,
    name: Option<String>,
    /// Whether it says what a press does, and so is a whole puzzle.
    has_own_rules: bool,
}

pub fn read(flags: &Flags, text: &str) -> Result<Vec<Pasted>> {
    if text.len() > MAX_BYTES {
        return Err(past_limit(&format!("up to {} MiB of text", MAX_BYTES >> 20)));
    }
    let mut reader = Reader::new(
        text.trim_start_matches('\u{feff}').as_bytes(),
        &flags.unambiguous(false).settings()?,
    )?;
    let mut boards = Vec::new();
    while let Some(entry) = reader.next() {
        if boards.len() == MAX_BOARDS {
            return Err(past_limit(&format!("up to {MAX_BOARDS} boards at a time")));
        }
        boards.push(pasted(flags, entry?, reader.record())?);
    }
    if boards.is_empty() {
        return Err(PageError("the text holds no board".into()));
    }
    Ok(boards)
}

/// Checks a newly typed wiring, matrix or graph, and refuses an ambiguous one. Returns the flags to
/// store: those that were typed, or an explicit wiring if a link would read them differently.
pub fn validate_settings(typed: Flags) -> Result<Flags> {
    let spelling = |key: &str, value: Option<&str>| match (key, value) {
        ("size", Some(cells)) => format!("it in a JSON level whose board has {cells} cells"),
        _ => as_control(key, value),
    };
    let puzzle = typed.settings()?.puzzle().map_err(|error| PageError(error.spelled(spelling)))?;
    check_limits(&puzzle)?;
    match typed.puzzle() {
        Ok(stored) if Wiring::of(&stored)? == Wiring::of(&puzzle)? => Ok(typed),
        _ => flags_of(&puzzle),
    }
}

/// Whether a record is a Flip ID, or a JSON object with a key that says what a press does.
fn has_own_rules(record: &str) -> bool {
    const KEYS: [&str; 9] =
        ["preset", "rule", "stencil", "stamp", "wiring", "buttons", "matrix", "equations", "graph"];
    let Ok(object) = serde_json::from_str::<Map<String, Value>>(record) else { return true };
    object.iter().any(|(key, value)| !value.is_null() && KEYS.contains(&&*key.to_lowercase()))
}

/// Converts an entry that was read under the flags `given`.
fn pasted(given: &Flags, entry: Entry, record: Option<&str>) -> Result<Pasted> {
    let Entry { puzzle, board, name, columns, .. } = entry;
    check_limits(&puzzle)?;
    let mut settings = flags_of(&puzzle)?;
    // A Flip game is a wiring on a grid.
    let is_flip = settings.0.contains_key("wiring") && !puzzle.is_list();
    if record.is_none() {
        settings.0.retain(|key, _| OUTLINE_KEYS.contains(&key.as_str()));
        settings.0.extend(given.0.clone());
        settings.0.retain(|key, _| !TEXT_KEYS.contains(&key.as_str()));
    }
    Ok(Pasted {
        settings,
        board: board.to_vec(),
        columns: if is_flip { Some(puzzle.columns()) } else { columns },
        name,
        has_own_rules: record.is_some_and(has_own_rules),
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
