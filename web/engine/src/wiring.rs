//! A wiring as the page edits it, and as the text of its setting.

use douse::Puzzle;
use serde::{Deserialize, Serialize};

use crate::errors::{Refusal, Result};
use crate::flags::{Flags, json_keys};

#[derive(Deserialize, Serialize, PartialEq)]
pub struct Wiring {
    cells: Vec<String>,
    buttons: Vec<Button>,
}

#[derive(Deserialize, Serialize, PartialEq)]
struct Button {
    name: String,
    /// For each cell. They are kept as typed, and not reduced, since the modulus may yet change.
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

    /// The text, such as `cells: A B; 1: A -B`. It is read back, so that no name can change its meaning.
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
            return Err(Refusal(advice.into()));
        }
        Ok(text)
    }
}
