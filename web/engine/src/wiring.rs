//! Converts a wiring between the table that the page edits and the text of the setting `wiring`.

use douse::Puzzle;
use serde::{Deserialize, Serialize};

use crate::errors::{PageError, Result};
use crate::flags::{Flags, json_keys};

#[derive(Deserialize, Serialize, PartialEq)]
pub struct Wiring {
    cells: Vec<String>,
    buttons: Vec<Button>,
}

#[derive(Deserialize, Serialize, PartialEq)]
struct Button {
    name: String,
    /// How far a press turns each cell. These are not reduced, since the user may change the modulus.
    steps: Vec<i64>,
}

impl Wiring {
    /// `None` if the puzzle's buttons follow a rule or a stencil.
    pub fn of(puzzle: &Puzzle) -> Result<Option<Self>> {
        let mut keys = json_keys(puzzle)?;
        let row = |cells: Vec<usize>| {
            let mut steps = vec![0; puzzle.places()];
            cells.into_iter().for_each(|cell| steps[cell] += 1);
            steps
        };
        let matrix: Vec<Vec<i64>> = match (keys.remove("matrix"), keys.remove("buttons")) {
            (Some(matrix), _) => serde_json::from_value(matrix)?,
            (_, Some(lists)) => {
                serde_json::from_value::<Vec<_>>(lists)?.into_iter().map(row).collect()
            }
            _ => return Ok(None),
        };
        let button = |(slot, steps)| Button { name: puzzle.button_name(slot), steps };
        Ok(Some(Self {
            cells: (0..puzzle.places()).map(|place| puzzle.cell_name(place)).collect(),
            buttons: matrix.into_iter().enumerate().map(button).collect(),
        }))
    }

    /// Writes the setting, such as `cells: A B; 1: A -B`. It then parses that again, and fails if
    /// punctuation in a name has changed the meaning.
    pub fn text(&self) -> Result<String> {
        let mut text = format!("cells: {}", self.cells.join(" "));
        for Button { name, steps } in &self.buttons {
            text += &format!("; {name}:");
            for (cell, &steps) in self.cells.iter().zip(steps) {
                text += &match steps {
                    0 => continue,
                    1 => format!(" {cell}"),
                    -1 => format!(" -{cell}"),
                    _ => format!(" {steps}*{cell}"),
                };
            }
        }
        let flags = Flags([("wiring".into(), text.clone())].into());
        if Self::of(&flags.puzzle()?)?.as_ref() != Some(self) {
            let advice = "a name would be misread; keep names short, with no punctuation";
            return Err(PageError(advice.into()));
        }
        Ok(text)
    }
}
