//! Boards and levels as text that the reader takes back.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

use serde_json::Value;

use crate::model::{Layout, Reach};
use crate::{Board, Entry, Puzzle, Rule, Target};

impl Puzzle {
    /// Writes a board as bare rows, each on a line. Cells are packed unless they can take more than
    /// a digit, and `_` is a hole.
    pub fn write_board(&self, board: &Board, mut out: impl Write) -> crate::Result<()> {
        self.check(board)?;
        let plain = self.modulus() <= 10 && self.0.states.is_none() && self.0.shape.is_none();
        let gap = if self.modulus() > 10 && self.0.states.is_none() { " " } else { "" };
        let mut text = Vec::with_capacity((self.places() + self.rows().len()).min(1 << 16));
        for row in self.rows() {
            if plain {
                text.extend(row.map(|place| b'0' + board.at(place)));
            } else {
                let cell = |place: usize| {
                    if self.has_cell(place) { self.symbol(board.at(place)) } else { "_".into() }
                };
                text.extend(row.map(cell).collect::<Vec<_>>().join(gap).bytes());
            }
            text.push(b'\n');
            if text.len() >= 1 << 16 {
                out.write_all(&std::mem::take(&mut text))?;
            }
        }
        Ok(out.write_all(&text)?)
    }

    /// A board as [`Self::write_board`] writes it, less the last line break. A board that is no
    /// state of this puzzle shows the reason.
    pub fn display<'a>(&'a self, board: &'a Board) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            let mut text = Vec::new();
            match self.write_board(board, &mut text) {
                Ok(()) => f.write_str(String::from_utf8_lossy(&text).trim_end()),
                Err(error) => write!(f, "({error})"),
            }
        })
    }

    /// Writes presses or weights as JSON numbers: rows for a grid, and otherwise a flat list.
    pub fn write_json(&self, values: &Board, out: impl Write) -> crate::Result<()> {
        let is_grid = !self.is_list() && values.len() == self.places();
        let number = |out: &mut dyn Write, place: usize| match values.at(place) {
            digit @ 0..10 => out.write_all(&[b'0' + digit]),
            number => write!(out, "{number}"),
        };
        Ok(self.write_lists(is_grid, values.len(), &mut { out }, number)?)
    }

    fn write_lists(
        &self,
        is_grid: bool,
        len: usize,
        out: &mut dyn Write,
        cell: impl Fn(&mut dyn Write, usize) -> io::Result<()>,
    ) -> io::Result<()> {
        let list = |out: &mut dyn Write, places: Range<usize>| {
            let mut text = vec![b'['];
            for place in places.clone() {
                text.extend((place > places.start).then_some(b','));
                cell(&mut text, place)?;
            }
            text.push(b']');
            out.write_all(&text)
        };
        if !is_grid {
            return list(out, 0..len);
        }
        for row in self.rows() {
            out.write_all(if row.start == 0 { b"[" } else { b"," })?;
            list(out, row)?;
        }
        out.write_all(b"]")
    }

    /// Writes a state as JSON, with null in the holes.
    fn write_state(&self, board: &Board, out: &mut dyn Write) -> io::Result<()> {
        self.write_lists(!self.is_list(), board.len(), out, |out, place| match self.0.states {
            _ if !self.has_cell(place) => out.write_all(b"null"),
            Some(_) => write!(out, "{}", Value::from(self.symbol(board.at(place)))),
            None => write!(out, "{}", board.at(place)),
        })
    }

    /// Writes the keys that describe the puzzle, each followed by a comma.
    fn write_keys(&self, out: &mut dyn Write) -> crate::Result<()> {
        match (&self.0.reach, self.layout()) {
            (Reach::Wiring(wiring), _) => {
                write!(out, "\"buttons\":{},", Value::from(wiring.buttons.clone()))?
            }
            (_, Layout::Grid { rows, cols }) => write!(out, "\"size\":\"{rows}x{cols}\",")?,
            (_, Layout::Hex { side } | Layout::List { len: side }) => {
                write!(out, "\"size\":{side},")?
            }
        }
        match &self.0.reach {
            Reach::Wiring(_) => {}
            Reach::RowCol => write!(out, "\"rule\":\"rowcol\",")?,
            Reach::Steps { steps, rule: Some(Rule::Ring) } => {
                write!(out, "\"rule\":\"ring\",\"reach\":{},", steps.len() / 2)?
            }
            Reach::Steps { rule: Some(rule), .. } => write!(out, "\"rule\":\"{rule}\",")?,
            Reach::Steps { steps, rule: None } => {
                write!(out, "\"stencil\":\"{}\",", self.stencil(steps))?
            }
        }
        if self.0.wrap && !self.is_list() {
            write!(out, "\"wrap\":true,")?;
        }
        write!(out, "\"mod\":{},", self.modulus())?;
        if let Some(states) = &self.0.states {
            write!(out, "\"states\":{},", Value::from(states.iter().collect::<String>()))?;
        }
        let pressable = self.0.pressable.as_ref().filter(|_| self.0.pressable != self.0.shape);
        for (key, mask) in [("shape", self.0.shape.as_ref()), ("pressable", pressable)] {
            if let Some(mask) = mask {
                write!(out, "\"{key}\":")?;
                self.write_json(mask, &mut *out)?;
                write!(out, ",")?;
            }
        }
        match self.target() {
            Target::Value(0) => {}
            Target::Value(value) if self.0.states.is_none() => write!(out, "\"target\":{value},")?,
            Target::Value(value) => {
                write!(out, "\"target\":{},", Value::from(self.symbol(*value)))?
            }
            Target::Uniform => write!(out, "\"target\":\"uniform\",")?,
            Target::Board(board) => {
                write!(out, "\"target\":")?;
                self.write_state(board, out)?;
                write!(out, ",")?;
            }
        }
        Ok(())
    }

    /// The smallest stencil with these steps.
    fn stencil(&self, steps: &[(isize, isize)]) -> String {
        let nearest = |step: isize, len: usize| {
            if self.0.wrap && step > len as isize / 2 { step - len as isize } else { step }
        };
        let layout = self.layout();
        let steps: std::collections::HashSet<_> = steps
            .iter()
            .map(|step| (nearest(step.0, layout.rows()), nearest(step.1, layout.cols())))
            .collect();
        let (height, width) = steps
            .iter()
            .fold((0, 0), |far, step| (step.0.abs().max(far.0), step.1.abs().max(far.1)));
        let row = |down: isize| -> String {
            (-width..=width)
                .map(|right| if steps.contains(&(down, right)) { '1' } else { '0' })
                .collect()
        };
        (-height..=height).map(row).collect::<Vec<_>>().join("/")
    }
}

impl Entry {
    /// Writes a line of JSON that a [`Reader`](crate::text::Reader) takes back with no settings.
    pub fn write_json(&self, mut out: impl Write) -> crate::Result<()> {
        self.puzzle.check(&self.board)?;
        write!(out, "{{")?;
        if let Some(name) = &self.name {
            write!(out, "\"name\":{},", Value::from(&**name))?;
        }
        self.puzzle.write_keys(&mut out)?;
        write!(out, "\"board\":")?;
        self.puzzle.write_state(&self.board, &mut out)?;
        if let Some(par) = self.par {
            write!(out, ",\"par\":{par}")?;
        }
        if let Some(presses) = &self.presses {
            write!(out, ",\"presses\":")?;
            self.puzzle.write_json(presses, &mut out)?;
        }
        Ok(writeln!(out, "}}")?)
    }
}
