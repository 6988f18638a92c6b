//! The JSON lines of a batch's minima: what [`super::json`] writes, as a template with holes.

use std::io::Write;
use std::ops::Range;

use crate::problem::Problem;
use crate::{Batch, Puzzle, Result, Target};

/// Presses that are written at a time. As many bytes must follow a board's presses.
pub(crate) const CHUNK: usize = 16;

/// A number and a comma, and how many bytes they are.
type Numeral = ([u8; 8], usize);

fn numeral(number: i64) -> Numeral {
    let mut text = [0; 8];
    let mut rest = &mut text[..];
    write!(rest, "{number},").expect("a count in a lane has few digits");
    let len = 8 - rest.len();
    (text, len)
}

/// Appends the first `len` bytes. A copy of them all is quicker than one of a varying length.
#[inline(always)]
fn append<const N: usize>(text: &mut Vec<u8>, (bytes, len): ([u8; N], usize)) {
    text.extend_from_slice(&bytes);
    text.truncate(text.len() - (N - len));
}

/// For a puzzle that fits the lanes.
pub(crate) struct MinimaAsJson {
    modulus: u8,
    /// `None` for a flat list.
    rows: Option<Vec<Range<usize>>>,
    /// The numeral of each amount, unless each is its own digit; and of the smaller counts.
    amounts: Option<Vec<Numeral>>,
    counts: Vec<Numeral>,
    /// For a uniform target, some cell and what each slot adds to it.
    gauge: Option<(usize, Vec<(usize, u8)>)>,
}

impl MinimaAsJson {
    pub(crate) fn new(problem: &Problem) -> Self {
        /// No count of the home ground is higher.
        const TABULATED: i64 = 100;
        let puzzle: &Puzzle = problem.puzzle();
        let modulus = puzzle.modulus();
        let is_flat = puzzle.is_list() || puzzle.slots() != puzzle.places();
        let are_digits = (0..modulus).all(|amount| (0..10).contains(&puzzle.signed(amount)));
        let amounts = (0..modulus).map(|amount| numeral(puzzle.signed(amount).into()));
        let gauge = || {
            let cell = (0..puzzle.places()).find(|&place| puzzle.has_cell(place))?;
            let adds = |slot| {
                let reached = puzzle.reached(slot).into_iter();
                reached
                    .filter(move |&(other, _)| other == cell)
                    .map(move |(_, steps)| (slot, steps))
            };
            Some((cell, problem.buttons().flat_map(adds).collect()))
        };
        Self {
            modulus,
            rows: (!is_flat).then(|| puzzle.rows().collect()),
            amounts: (!are_digits).then(|| amounts.collect()),
            counts: (0..=TABULATED).map(numeral).collect(),
            gauge: (*puzzle.target() == Target::Uniform).then(gauge).flatten(),
        }
    }

    /// Appends the line of a board of a batch. `presses` are those of the whole batch.
    pub(crate) fn write(
        &self,
        (batch, index): (&Batch, usize),
        name: Option<&str>,
        minimum: u64,
        presses: &[u8],
        text: &mut Vec<u8>,
    ) -> Result<()> {
        let slots = batch.puzzle().slots();
        let presses = &presses[index * slots..][..slots + CHUNK];
        if let Some(name) = name {
            text.extend_from_slice(b"{\"name\":");
            serde_json::to_writer(&mut *text, name).map_err(std::io::Error::from)?;
            text.extend_from_slice(b",\"status\":\"minimum\",\"count\":");
        } else {
            text.extend_from_slice(b"{\"status\":\"minimum\",\"count\":");
        }
        let count = self.counts.get(minimum as usize).copied();
        append(text, count.unwrap_or_else(|| numeral(minimum as i64)));
        if let Some((cell, adds)) = &self.gauge {
            let added =
                adds.iter().map(|&(slot, steps)| usize::from(presses[slot]) * usize::from(steps));
            let value = usize::from(batch.value(index, *cell)) + added.sum::<usize>();
            text.extend_from_slice(b"\"target\":");
            append(text, self.counts[value % usize::from(self.modulus)]);
        }

        text.extend_from_slice(b"\"presses\":[");
        match &self.rows {
            None => self.write_amounts(presses, 0..slots, text),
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
            return presses[slots]
                .iter()
                .for_each(|&amount| append(text, numerals[usize::from(amount)]));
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
