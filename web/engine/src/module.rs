//! The bindings of the JavaScript module. `web/module/douse.ts` wraps them in its public API.

use std::collections::BTreeMap;
use std::time::Duration;

use douse::text::{Reader, Settings};
use douse::{Answer, Control, Entry, Report, Solver, study};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::solving::solver;

/// A message that JavaScript receives as a thrown `Error`.
pub struct ModuleError(String);

type Result<T> = std::result::Result<T, ModuleError>;

impl From<douse::Error> for ModuleError {
    fn from(error: douse::Error) -> Self {
        Self(error.spelled(as_option))
    }
}

impl From<serde_json::Error> for ModuleError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<ModuleError> for JsValue {
    fn from(error: ModuleError) -> Self {
        JsError::new(&error.0).into()
    }
}

/// Writes a setting as a JavaScript option, such as `mod: 3`. It is a [`douse::Spelling`].
fn as_option(key: &str, value: Option<&str>) -> String {
    let key = if key == "time-limit" { "timeLimit" } else { key };
    match value {
        Some(number) if number.parse::<u8>().is_ok() => format!("`{key}: {number}`"),
        Some(text) => format!("`{key}: {}`", json!(text)),
        None => format!("`{key}`"),
    }
}

/// A prepared puzzle, and the board that is being asked about.
#[wasm_bindgen]
pub struct Game {
    entry: Entry,
    solver: Solver,
}

#[wasm_bindgen]
impl Game {
    /// `settings` is a JSON object. Without a `text`, it must give the size.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, text: Option<String>) -> Result<Self> {
        let settings = serde_json::from_str::<BTreeMap<String, Value>>(settings)?
            .iter()
            .try_fold(Settings::new(), |all, (key, value)| all.set_json(key, &value.to_string()))?;
        let entry = match text {
            Some(text) => only_entry(&text, &settings)?,
            None if settings.has_size()? => {
                let puzzle = settings.puzzle()?;
                Entry::new(puzzle.clone(), puzzle.solved_board())
            }
            None => {
                return Err(ModuleError("the puzzle has no size; give `size`, or a level".into()));
            }
        };
        Ok(Self { solver: solver(&entry.puzzle)?, entry })
    }

    /// Replaces the board by one that is parsed from `text`, and has no name, par or presses.
    pub fn set(&mut self, text: &str) -> Result<()> {
        let puzzle = self.solver.puzzle();
        self.entry = Entry::new(puzzle.clone(), puzzle.parse(without_bom(text))?);
        Ok(())
    }

    /// Whether the board is at its target.
    pub fn is_solved(&self) -> bool {
        self.entry.puzzle.is_solved(&self.entry.board)
    }

    /// The line of `douse solve --json`.
    pub fn solve(&self, seconds: f64, closest: bool) -> Result<String> {
        let answer = self.answer(seconds, closest)?;
        write_to_string(|out| Report::new(&self.entry, &answer)?.write_json(out))
    }

    /// The first move of the answer, in JSON.
    pub fn hint(&self, seconds: f64, closest: bool) -> Result<String> {
        let puzzle = &self.entry.puzzle;
        let answer = self.answer(seconds, closest)?;
        let solution = answer.solution();
        let first = solution.and_then(|solution| match solution.moves() {
            Some(runs) => runs.first().copied(),
            None => {
                let amounts = solution
                    .presses()
                    .to_vec()
                    .into_iter()
                    .map(|amount| puzzle.signed(amount).into());
                amounts.enumerate().find(|&(_, amount)| amount != 0)
            }
        });
        let first = first.filter(|_| !self.is_solved()).map(|(button, amount)| {
            // With stops, single steps that cost nothing could be hinted back and forth for ever.
            let is_free =
                puzzle.has_stops() && puzzle.costs().is_some_and(|costs| costs[button] == 0);
            let amount = if puzzle.turns() == douse::Turns::Any || is_free {
                amount
            } else {
                amount.signum()
            };
            json!({"button": button, "name": puzzle.button_name(button), "amount": amount})
        });
        let count = solution.map(|solution| solution.count());
        Ok(json!({"status": answer.count().status(), "count": count, "move": first}).to_string())
    }

    /// The verdict on the board's claims, in JSON.
    pub fn check(&self, seconds: f64) -> Result<String> {
        let (verdict, least) = study::check(&self.solver, &self.entry, &control(seconds))?;
        let Entry { puzzle, name, par, .. } = &self.entry;
        let mut reply =
            json!({"check": verdict.name(), "name": name, "par": par, "status": least.status()});
        reply[if puzzle.costs().is_some() { "cost" } else { "count" }] = least.presses().into();
        Ok(reply.to_string())
    }

    /// The level after one button has turned by an amount, in JSON.
    pub fn press(&self, button: usize, amount: i32) -> Result<String> {
        let Entry { puzzle, board, .. } = &self.entry;
        if !puzzle.has_button(button) {
            return Err(ModuleError(format!("there is no button {button}")));
        }
        let after = Entry::new(puzzle.clone(), puzzle.replay(board, &[(button, amount)])?);
        write_to_string(|out| after.write_json(out))
    }

    fn answer(&self, seconds: f64, closest: bool) -> douse::Result<Answer> {
        let solve = if closest { Solver::closest } else { Solver::solve_with };
        solve(&self.solver, &self.entry.board, &control(seconds))
    }
}

/// As in the command, 0 is no limit.
fn control(seconds: f64) -> Control {
    match Duration::try_from_secs_f64(seconds) {
        Ok(limit) if seconds > 0.0 => Control::new().time_limit(limit),
        _ => Control::new(),
    }
}

/// A file that was read into a string may still have its byte order mark.
fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn only_entry(text: &str, settings: &Settings) -> Result<Entry> {
    let mut reader = Reader::new(without_bom(text).as_bytes(), settings)?;
    match (reader.next().transpose()?, reader.next().transpose()?) {
        (Some(entry), None) => Ok(entry),
        (None, _) => Err(ModuleError("the text holds no board".into())),
        (_, Some(Entry { line, .. })) => {
            Err(ModuleError(format!("a second board starts on line {line}; give one at a time")))
        }
    }
}

fn write_to_string(write: impl FnOnce(&mut Vec<u8>) -> douse::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
