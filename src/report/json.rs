//! Puzzles, boards and levels as JSON, in the form that the reader parses. Answers are in
//! [`super::answer_json`].
//!
//! Arrays are streamed and never built in memory, since a giant board has billions of cells.

use std::io::{self, Write};
use std::ops::Range;

use serde::ser::{Serialize, Serializer};
use serde_json::Value as Json;

use super::board_formatter::{BoardFormatter, Notation};
use crate::model::settings::{TABLE, Value};
use crate::model::{Button, write_json};
use crate::{Board, Entry, Puzzle, Result, Wiring};

/// What the values of a board stand for.
#[derive(Clone, Copy)]
enum Kind {
    Numbers,
    /// Signed, if buttons turn both ways.
    Presses,
    /// Symbols if the states are named, null in a hole, and `"?"` where any value will do.
    Target,
}

/// Serialises a board as an array of rows for a grid, and otherwise as a flat array.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    puzzle: &'a Puzzle,
    values: &'a Board,
    kind: Kind,
}

impl<'a> Cells<'a> {
    pub(super) fn numbers(puzzle: &'a Puzzle, values: &'a Board) -> Self {
        Self { puzzle, values, kind: Kind::Numbers }
    }

    pub(super) fn presses(puzzle: &'a Puzzle, values: &'a Board) -> Self {
        Self { puzzle, values, kind: Kind::Presses }
    }
}

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.puzzle.is_list() || self.values.len() != self.puzzle.places() {
            return Row(*self, 0..self.values.len()).serialize(serializer);
        }
        serializer.collect_seq(self.puzzle.rows().map(|places| Row(*self, places)))
    }
}

/// Serialises a range of places as one array.
struct Row<'a>(Cells<'a>, Range<usize>);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Cells { puzzle, values, kind } = self.0;
        let places = self.1.clone();
        let is_named = puzzle.0.states.is_some();
        let state = |place: usize| match values.at(place) {
            _ if !puzzle.has_cell(place) => Json::Null,
            _ if !puzzle.counts(place) => "?".into(),
            value if is_named => puzzle.symbol(value).into(),
            value => value.into(),
        };
        match kind {
            Kind::Numbers => serializer.collect_seq(places.map(|place| values.at(place))),
            Kind::Presses => {
                serializer.collect_seq(places.map(|slot| puzzle.signed(values.at(slot))))
            }
            Kind::Target => serializer.collect_seq(places.map(state)),
        }
    }
}

/// Serialises a wiring as an array for each button. The function makes one such array, given the
/// number of cells.
struct Buttons<'a>(&'a Wiring, fn(&Button, usize) -> Vec<i64>);

impl Serialize for Buttons<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(wiring, numbers) = self;
        serializer.collect_seq(wiring.buttons.iter().map(|button| numbers(button, wiring.cells)))
    }
}

fn index_list(button: &Button, _: usize) -> Vec<i64> {
    button.terms().map(|term| term.cell() as i64).collect()
}

fn matrix_row(button: &Button, cells: usize) -> Vec<i64> {
    let mut row = vec![0; cells];
    button.terms().for_each(|term| row[term.cell()] += i64::from(term.steps));
    row
}

impl Puzzle {
    /// Writes presses or weights as JSON numbers: rows for a grid, and otherwise a flat list. They
    /// are written as they are, never [signed](Self::signed).
    pub fn write_json(&self, values: &Board, out: impl Write) -> Result<()> {
        let mut out = io::BufWriter::new(out);
        write_json(&Cells::numbers(self, values), &mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(())
    }

    /// The rules, as a JSON object that [`Settings::from_json`](crate::text::Settings::from_json) takes back.
    pub fn to_json(&self) -> String {
        let mut json = b"{".to_vec();
        write_settings(self, &mut json).expect("memory takes any write");
        json.pop_if(|last| *last == b',');
        String::from_utf8_lossy(&json).into_owned() + "}"
    }

    /// Presses for serde, in the shape that an answer's JSON gives them, and [signed](Self::signed).
    pub fn serialize_presses<'a>(&'a self, presses: &'a Board) -> impl Serialize + 'a {
        Cells::presses(self, presses)
    }

    /// Any values for serde, in the shape that [`Self::write_json`] gives them.
    pub fn serialize_values<'a>(&'a self, values: &'a Board) -> impl Serialize + 'a {
        Cells::numbers(self, values)
    }

    /// Writes a line for each board, as [`Entry::write_json`] does. This is far quicker for many.
    pub fn write_json_lines(
        &self,
        boards: impl IntoIterator<Item = Board>,
        out: impl Write,
    ) -> Result<()> {
        let mut head = b"{".to_vec();
        write_settings(self, &mut head)?;
        BoardFormatter::new(self, json_notation(self)).write_all(&head, boards, b"}\n", out)
    }
}

impl Entry {
    /// Writes a line of JSON that a [`Reader`](crate::text::Reader) takes back with no settings.
    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        let Self { puzzle, board, name, par, presses, moves, net_presses, .. } = self;
        puzzle.check(board)?;
        out.write_all(b"{")?;
        if let Some(name) = name {
            write_member("name", name, &mut out)?;
        }
        write_settings(puzzle, &mut out)?;
        BoardFormatter::new(puzzle, json_notation(puzzle)).write_all(
            b"",
            [board],
            b"",
            &mut out,
        )?;
        if let Some(par) = par {
            write!(out, ",\"par\":{par}")?;
        }
        if let Some(net) = net_presses {
            out.write_all(b",\"presses\":")?;
            write_json(&in_rows(puzzle, net), &mut out)?;
        }
        if let Some(moves) = moves {
            out.write_all(b",\"moves\":")?;
            write_json(moves, &mut out)?;
        }
        let Some(presses) = presses else { return Ok(out.write_all(b"}\n")?) };
        out.write_all(b",\"presses\":")?;
        write_json(&Cells::presses(puzzle, presses), &mut out)?;
        Ok(out.write_all(b"}\n")?)
    }
}

/// A number for each slot, in the shape that [`Cells`] gives presses.
pub(super) fn in_rows(puzzle: &Puzzle, amounts: &[i64]) -> Json {
    match puzzle.is_list() || amounts.len() != puzzle.places() {
        true => amounts.into(),
        false => puzzle.rows().map(|row| &amounts[row]).collect(),
    }
}

/// The notation of a level's `board` member: symbols if the states are named, and null in a hole.
fn json_notation(puzzle: &Puzzle) -> Notation {
    let word = |value: u8| match puzzle.0.states {
        Some(_) => {
            let mut json = Vec::new();
            write_json(&puzzle.symbol(value), &mut json).expect("memory takes any write");
            String::from_utf8_lossy(&json).into_owned()
        }
        None => value.to_string(),
    };
    let (open, close) =
        if puzzle.is_list() { ("\"board\":[", "]") } else { ("\"board\":[[", "]]") };
    let words = (0..puzzle.modulus()).map(word).collect();
    Notation { words, hole: "null", gap: ",", open, between_rows: "],[", close }
}

/// Writes a key, which needs no escapes, its value and a comma.
fn write_member(key: &str, value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    write!(out, "\"{key}\":")?;
    write_json(value, &mut *out)?;
    out.write_all(b",")
}

/// Writes a member for each setting that the puzzle needs.
fn write_settings(puzzle: &Puzzle, out: &mut impl Write) -> io::Result<()> {
    for setting in TABLE {
        let key = setting.key;
        match (setting.value)(puzzle) {
            None => {}
            Some(Value::Plain(value)) => write_member(key, &value, out)?,
            Some(Value::Mask(mask)) => write_member(key, &Cells::numbers(puzzle, mask), out)?,
            Some(Value::Costs(costs)) if puzzle.is_list() => write_member(key, &costs, out)?,
            Some(Value::Costs(costs)) => {
                write_member(key, &Vec::from_iter(puzzle.rows().map(|row| &costs[row])), out)?
            }
            Some(Value::Target(values)) => {
                write_member(key, &Cells { puzzle, values, kind: Kind::Target }, out)?
            }
            Some(Value::Lists(wiring)) => write_member(key, &Buttons(wiring, index_list), out)?,
            Some(Value::Matrix(wiring)) => write_member(key, &Buttons(wiring, matrix_row), out)?,
        }
    }
    Ok(())
}
