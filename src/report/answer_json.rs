//! The JSON lines of a batch's answers: what [`super::json`] writes, as a template with holes.

use std::io::Write;
use std::ops::Range;

use super::counts::{Numeral, append, numeral};
use super::explain::Solved;
use crate::model::write_json;
use crate::{Puzzle, Result, Target};

/// Presses that are written at a time. As many bytes must follow a board's presses.
pub(crate) const CHUNK: usize = 16;

/// For a puzzle that fits the lanes.
pub(crate) struct JsonLines {
    slots: usize,
    has_costs: bool,
    /// `None` for a flat list.
    rows: Option<Vec<Range<usize>>>,
    /// The numeral of each amount, unless each is its own digit.
    amounts: Option<Box<[Numeral; 256]>>,
    /// An unsolvable board's line from its status on: for each witness, and then for none.
    unsolvable: Vec<Vec<u8>>,
}

/// Appends a line's start, up to its status.
fn open(text: &mut Vec<u8>, name: Option<&str>) -> Result<()> {
    text.push(b'{');
    if let Some(name) = name {
        text.extend_from_slice(b"\"name\":");
        write_json(name, &mut *text)?;
        text.push(b',');
    }
    Ok(())
}

impl JsonLines {
    pub(crate) fn new(puzzle: &Puzzle, witnesses: &[Vec<u8>]) -> Result<Self> {
        let is_flat = puzzle.is_list() || puzzle.slots() != puzzle.places();
        let are_digits =
            (0..puzzle.modulus()).all(|amount| (0..10).contains(&puzzle.signed(amount)));
        let amounts = || {
            Box::new(std::array::from_fn(|amount| {
                numeral(puzzle.signed(amount as u8).into(), b',')
            }))
        };
        let cost = if puzzle.costs().is_some() { "\"cost\":null," } else { "" };
        let target = if *puzzle.target() == Target::Uniform { "\"target\":null," } else { "" };
        let unsolvable = |weights: Option<&Vec<u8>>| {
            let mut line = format!(
                "\"status\":\"unsolvable\",\"count\":null,{cost}{target}\"presses\":null,\"witness\":"
            )
            .into_bytes();
            match weights {
                Some(weights) => puzzle.write_json(&weights[..].into(), &mut line)?,
                None => line.extend(b"null"),
            }
            Ok([&line[..], b"}\n"].concat())
        };
        Ok(Self {
            slots: puzzle.slots(),
            has_costs: puzzle.costs().is_some(),
            rows: (!is_flat).then(|| puzzle.rows().collect()),
            amounts: (!are_digits).then(amounts),
            unsolvable: witnesses
                .iter()
                .map(Some)
                .chain([None])
                .map(unsolvable)
                .collect::<Result<_>>()?,
        })
    }

    /// Appends the line of a board that has the witness with this index, or none.
    pub(crate) fn write_unsolvable(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        witness: Option<usize>,
    ) -> Result<()> {
        open(text, name)?;
        text.extend_from_slice(&self.unsolvable[witness.unwrap_or(self.unsolvable.len() - 1)]);
        Ok(())
    }

    /// Appends the line of a solved board. A [`CHUNK`] of bytes must follow its presses.
    pub(crate) fn write_minimum(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        Solved { bounds, left, moves, target, presses }: Solved,
    ) -> Result<()> {
        open(text, name)?;
        text.extend_from_slice(b"\"status\":\"minimum\",");
        if let Some(left) = left {
            text.extend_from_slice(b"\"left\":");
            append(text, numeral(left.best as i64, b','));
        }
        text.extend_from_slice(b"\"count\":");
        append(text, numeral(moves as i64, b','));
        if self.has_costs {
            write!(text, "\"cost\":{},", bounds.best)?;
        }
        if let Some(value) = target {
            text.extend_from_slice(b"\"target\":");
            append(text, numeral(value.into(), b','));
        }
        text.extend_from_slice(b"\"presses\":[");
        match &self.rows {
            None => self.write_amounts(presses, 0..self.slots, text),
            Some(rows) => {
                for row in rows {
                    text.push(b'[');
                    self.write_amounts(presses, row.clone(), text);
                    text.pop();
                    text.extend_from_slice(b"],");
                }
            }
        }
        text.pop_if(|last| *last == b',');
        text.extend_from_slice(b"]}\n");
        Ok(())
    }

    /// Appends some of the presses, each with a comma.
    #[inline(always)]
    fn write_amounts(&self, presses: &[u8], slots: Range<usize>, text: &mut Vec<u8>) {
        if let Some(numerals) = &self.amounts {
            // No amount has more than four bytes and a comma.
            let mut at = text.len();
            text.resize(at + 5 * slots.len() + 8, 0);
            let room = &mut text[..];
            for &amount in &presses[slots] {
                let (bytes, len) = numerals[usize::from(amount)];
                room[at..at + 8].copy_from_slice(&bytes);
                at += len;
            }
            return text.truncate(at);
        }
        let mut start = slots.start;
        while start < slots.end {
            let amounts: &[u8; CHUNK] = presses[start..].first_chunk().expect("there is slack");
            let mut pairs = [0; 2 * CHUNK];
            for (pair, &amount) in pairs.as_chunks_mut().0.iter_mut().zip(amounts) {
                *pair = (u16::from(amount) + u16::from_le_bytes(*b"0,")).to_le_bytes();
            }
            append(text, (pairs, 2 * CHUNK.min(slots.end - start)));
            start += CHUNK;
        }
    }
}
