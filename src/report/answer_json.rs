//! An answer as a line of JSON.
//!
//! ```text
//! {"name":"a","status":"minimum","count":1,"presses":[[1,0],[0,0]]}
//! └───name───┘└────────────────summary──────────────┘└───array───┘
//! ```
//!
//! [`append_summary`] alone decides which keys an answer has, and their order. Its two callers differ
//! only in where the arrays come from. [`write_answer`] streams them from a [`Board`],
//! which may have billions of cells. [`JsonLines`] copies them from the bytes of a batch.

use std::io::Write;
use std::ops::Range;

use super::counts::{Numeral, append, append_number, numeral};
use super::json::{Cells, in_rows};
use super::outcome::Solved;
use crate::model::{Bounds, write_json};
use crate::{Answer, Board, Entry, Puzzle, Result, Solutions, Target};

/// Appends the opening brace, and the name if there is one.
fn append_name(text: &mut Vec<u8>, name: Option<&str>) -> Result<()> {
    text.push(b'{');
    if let Some(name) = name {
        text.extend_from_slice(b"\"name\":");
        write_json(name, &mut *text)?;
        text.push(b',');
    }
    Ok(())
}

/// Appends every member from the status up to the key of the last array. The caller writes that array:
/// the presses or, if `solved` is `None`, the witness.
#[inline(always)]
fn append_summary(text: &mut Vec<u8>, puzzle: &Puzzle, solved: Option<&Solved>) {
    let unproved =
        solved.filter(|solved| !(solved.bounds.proved() && solved.left.is_none_or(Bounds::proved)));
    match (solved, unproved) {
        (None, _) => text.extend_from_slice(b"\"status\":\"unsolvable\","),
        (_, None) => text.extend_from_slice(b"\"status\":\"minimum\","),
        _ => text.extend_from_slice(b"\"status\":\"bound\","),
    }
    if let Some(left) = solved.and_then(|solved| solved.left) {
        append_member(text, b"\"left\":", Some(left.best));
    }
    append_member(text, b"\"count\":", solved.map(|solved| solved.moves));
    if puzzle.0.costs.is_some() {
        append_member(text, b"\"cost\":", solved.map(|solved| solved.bounds.best));
    }
    if let Some(Solved { bounds, left, .. }) = unproved {
        append_member(text, b"\"lower_bound\":", Some(bounds.lower));
        if let Some(left) = left {
            append_member(text, b"\"left_lower_bound\":", Some(left.lower));
        }
    }
    if matches!(puzzle.0.target, Target::Uniform) {
        append_member(text, b"\"target\":", solved.and_then(|solved| solved.target).map(u64::from));
    }
    text.extend_from_slice(b"\"presses\":");
    if solved.is_none() {
        text.extend_from_slice(b"null,\"witness\":");
    }
}

/// Appends a key, a number or `null`, and a comma.
#[inline(always)]
fn append_member(text: &mut Vec<u8>, key: &[u8], number: Option<u64>) {
    text.extend_from_slice(key);
    match number {
        Some(number) => append_number(text, number, b','),
        None => text.extend_from_slice(b"null,"),
    }
}

/// Writes the line of one answer, with `all` of its solutions if those were asked for.
pub(super) fn write_answer(
    entry: &Entry,
    answer: &Answer,
    all: Option<&Solutions>,
    mut out: impl Write,
) -> Result<()> {
    let puzzle = &entry.puzzle;
    let solved = answer.solution().map(|solution| Solved::new(solution, &[]));
    let mut head = Vec::with_capacity(128);
    append_name(&mut head, entry.name.as_deref())?;
    append_summary(&mut head, puzzle, solved.as_ref());
    out.write_all(&head)?;
    match answer {
        Answer::Minimum(solution) | Answer::Bound(solution) => match solution.net_presses() {
            None => write_json(&Cells::presses(puzzle, &solution.presses()), &mut out)?,
            Some(net) => {
                write!(out, "{},\"moves\":", in_rows(puzzle, &net))?;
                write_json(&solution.moves(), &mut out)?;
                if !solution.has_fewest_runs() {
                    out.write_all(b",\"fewest_runs\":false")?;
                }
            }
        },
        Answer::Unsolvable(witness) => {
            write_witness(puzzle, witness.weights(), &mut out)?;
            if let Some(obstacle) = witness.obstacle() {
                write!(out, ",\"moves\":null,\"reason\":\"{}\"", obstacle.name())?;
            }
        }
    }
    if let Some(all) = all {
        write!(out, ",\"complete\":{},\"solutions\":", all.complete)?;
        let each = all.presses.iter().map(|presses| Cells::presses(puzzle, presses));
        write_json(&Vec::from_iter(each), &mut out)?;
    }
    Ok(out.write_all(b"}\n")?)
}

/// Writes the weights of a witness, or `null`.
fn write_witness(puzzle: &Puzzle, weights: Option<Board>, out: impl Write) -> Result<()> {
    Ok(write_json(&weights.as_ref().map(|weights| Cells::numbers(puzzle, weights)), out)?)
}

/// Presses are turned into digits this many at a time. So this many bytes of padding must follow them.
pub(crate) const CHUNK: usize = 16;

/// Writes the answers of a batch, with everything that its boards share prepared once.
pub(crate) struct JsonLines {
    puzzle: Puzzle,
    slots: usize,
    /// The slots of each row of presses. `None` if the presses are a flat list.
    rows: Option<Vec<Range<usize>>>,
    /// The text of each amount, with its comma. `None` if every amount is a single digit.
    amounts: Option<Box<[Numeral; 256]>>,
    /// The rest of an unsolvable board's line, after its name: one for each witness, and last one for none.
    unsolvable: Vec<Vec<u8>>,
}

impl JsonLines {
    /// `witnesses` has the weights of every witness that a board of the puzzle can get.
    pub(crate) fn new(puzzle: &Puzzle, witnesses: &[Vec<u8>]) -> Result<Self> {
        let is_flat = puzzle.is_list() || puzzle.slots() != puzzle.places();
        let are_digits =
            (0..puzzle.modulus()).all(|amount| (0..10).contains(&puzzle.signed(amount)));
        let amount = |amount: usize| numeral(puzzle.signed(amount as u8).into(), b',');
        let unsolvable = |weights: Option<Board>| {
            let mut line = Vec::new();
            append_summary(&mut line, puzzle, None);
            write_witness(puzzle, weights, &mut line)?;
            line.extend_from_slice(b"}\n");
            Ok(line)
        };
        let witnesses = witnesses.iter().map(|weights| Some(weights[..].into())).chain([None]);
        Ok(Self {
            puzzle: puzzle.clone(),
            slots: puzzle.slots(),
            rows: (!is_flat).then(|| puzzle.rows().collect()),
            amounts: (!are_digits).then(|| Box::new(std::array::from_fn(amount))),
            unsolvable: witnesses.map(unsolvable).collect::<Result<_>>()?,
        })
    }

    /// Appends the line of an unsolvable board, given the index of its witness if it has one.
    pub(crate) fn write_unsolvable(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        witness: Option<usize>,
    ) -> Result<()> {
        append_name(text, name)?;
        text.extend_from_slice(&self.unsolvable[witness.unwrap_or(self.unsolvable.len() - 1)]);
        Ok(())
    }

    /// Appends the line of a solved board. Its presses must end with [`CHUNK`] bytes of padding.
    pub(crate) fn write_minimum(
        &self,
        text: &mut Vec<u8>,
        name: Option<&str>,
        solved: Solved,
    ) -> Result<()> {
        append_name(text, name)?;
        append_summary(text, &self.puzzle, Some(&solved));
        text.push(b'[');
        match &self.rows {
            None => self.write_amounts(solved.presses, 0..self.slots, text),
            Some(rows) => {
                for row in rows {
                    text.push(b'[');
                    self.write_amounts(solved.presses, row.clone(), text);
                    text.pop();
                    text.extend_from_slice(b"],");
                }
            }
        }
        text.pop_if(|last| *last == b',');
        text.extend_from_slice(b"]}\n");
        Ok(())
    }

    /// Appends the presses of a range of slots, each followed by a comma.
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
        // Widen each amount to two bytes, and add "0," to make a digit and a comma. This
        // vectorises.
        let mut start = slots.start;
        while start < slots.end {
            let amounts: &[u8; CHUNK] = presses[start..].first_chunk().expect("padding follows");
            let mut pairs = [0; 2 * CHUNK];
            for (pair, &amount) in pairs.as_chunks_mut().0.iter_mut().zip(amounts) {
                *pair = (u16::from(amount) + u16::from_le_bytes(*b"0,")).to_le_bytes();
            }
            append(text, (pairs, 2 * CHUNK.min(slots.end - start)));
            start += CHUNK;
        }
    }
}
