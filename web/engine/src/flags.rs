//! A puzzle's settings as the page stores them, and the page's limits on the size of a puzzle.

use std::collections::BTreeMap;

use douse::text::Settings;
use douse::{Entry, ErrorKind, Puzzle};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::errors::{PageError, Result, past_limit};
use crate::stored;

/// A board has at most this many places, since each is a DOM element.
const MAX_PLACES: usize = 64 * 64;
/// A wiring has at most this many cells and this many buttons, so that a dense one fits in a link.
const MAX_WIRED: usize = 400;

/// The command's puzzle flags, each with its value. Links store them, so ambiguous text keeps
/// the meaning that douse 0.1 gave it. Newly typed text is checked by `paste::validate_settings`.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Flags(pub BTreeMap<String, String>);

impl Flags {
    pub fn settings(&self) -> douse::Result<Settings> {
        self.0.iter().try_fold(Settings::new(), |settings, (key, value)| settings.set(key, value))
    }

    /// Returns a copy in which ambiguous text is rewritten. With `lists_cells`, it also fixes the
    /// order of named cells; without, a pasted board whose order is in doubt is still refused.
    pub fn unambiguous(&self, lists_cells: bool) -> Self {
        let mut texts = self.0.clone();
        stored::upgrade(&mut texts);
        if lists_cells {
            stored::list_cells(&mut texts);
        }
        Self(texts)
    }

    pub fn puzzle(&self) -> Result<Puzzle> {
        let puzzle = match self.unambiguous(true).settings()?.puzzle() {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Err(too_many_cells()),
            puzzle => puzzle?,
        };
        check_limits(&puzzle)?;
        Ok(puzzle)
    }
}

fn too_many_cells() -> PageError {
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

/// The puzzle as the library writes it in JSON.
pub fn json_keys(puzzle: &Puzzle) -> Result<Map<String, Value>> {
    let mut json = Vec::new();
    Entry::new(puzzle.clone(), puzzle.all_on()).write_json(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}
