//! Converts a wiring between the table that the page edits and the text of the setting `wiring`.

use douse::Puzzle;
use douse::text::excerpt;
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

    /// Writes the setting, such as `cells: A B; 1: A -B`. Fails if a name cannot stand in it.
    pub fn text(&self) -> Result<String> {
        let text = self.written();
        match self.is_meant_by(&text) {
            Ok(true) => Ok(text),
            Ok(false) => Err(self
                .faulty_name()
                .unwrap_or(PageError("these names would be misread together; change one".into()))),
            Err(error) => Err(self.faulty_name().unwrap_or(error)),
        }
    }

    fn is_meant_by(&self, text: &str) -> Result<bool> {
        let flags = Flags([("wiring".into(), text.into())].into());
        Ok(Self::of(&flags.puzzle()?)?.as_ref() == Some(self))
    }

    /// The error for the first name that is repeated, or that is misread even by itself. The user typed only the
    /// names, so the parser's own message would mean nothing.
    fn faulty_name(&self) -> Option<PageError> {
        let works = |cell: &str, button: &str| {
            let alone = Self {
                cells: vec![cell.into()],
                buttons: vec![Button { name: button.into(), steps: vec![-2] }],
            };
            alone.is_meant_by(&alone.written()).unwrap_or(false)
        };
        let fault = |names: Vec<&String>, works: &dyn Fn(&str) -> bool| {
            names.iter().enumerate().find_map(|(index, name)| match names[..index].contains(name) {
                true => Some(format!("the name “{}” is used twice", excerpt(name))),
                false => (!works(name)).then(|| {
                    format!(
                        "“{}” cannot be a name; keep it short, with no punctuation",
                        excerpt(name)
                    )
                }),
            })
        };
        fault(self.cells.iter().collect(), &|cell| works(cell, "1"))
            .or_else(|| {
                fault(self.buttons.iter().map(|button| &button.name).collect(), &|button| {
                    works("A", button)
                })
            })
            .map(PageError)
    }

    fn written(&self) -> String {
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
        text
    }
}
