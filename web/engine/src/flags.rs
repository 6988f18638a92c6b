//! A puzzle's settings as the page stores them, and the page's limits on the size of a puzzle.

use std::collections::BTreeMap;

use douse::text::Settings;
use douse::{Entry, ErrorKind, Puzzle};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::errors::{Refusal, Result, past_limit};
use crate::stored;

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
